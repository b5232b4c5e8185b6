package fond

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/planning/forward"
	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/heap"
)

// search is greedy best-first search for any state that a node serves, with deferred evaluation and a boosted queue of
// preferred actions (Richter and Helmert, ICAPS 2009). Novel states go first. It looks at an action's outcomes together,
// so it forbids one that risks a plain dead end before it builds on it.
type search struct {
	*planner
	manner manner
	aim    []task.Literal

	states    forward.Registry
	arrivals  []arrival // by state
	queues    [2]queue
	turns     [2]int             // that each queue has had, less its boosts
	novelties *forward.Novelties // among the states with one estimate
	pushes    int
	least     int       // of the estimates
	outlooks  []outlook // the states to look ahead from
	unlisted  []listing // the actions with outcomes yet to be tried

	end   *node // once a state has reached one
	last  int32 // that state
	moves []int32
}

type manner int

const (
	globally manner = iota // to the goal; only then does the lack of a relaxed plan prove a dead end
	locally                // to the aim
	blindly                // breadth first
	surely                 // to the goal, by actions that make no choice
)

type arrival struct {
	move
	outcome outcome
	isDead  bool
}

type move struct{ from, action int32 }

// queue is in order of novelty, estimate and age.
type queue = heap.Binary[int, [3]int, move]

// The queues.
const (
	preferred = iota
	regular
)

type listing struct {
	from int32
	next step
}

// sighting is a state that is not yet part of the search, since a sibling may prove to be dead.
type sighting struct {
	state     forward.State
	outcome   outcome
	estimate  int
	additive  int
	plan      []int32 // the relaxed plan, if it is to be followed
	preferred []int32
	end       *node
}

// boost is how many turns the preferred queue gains when the estimate falls.
const boost = 1000

func (p *planner) newSearch(start forward.State, how manner, aim []task.Literal) *search {
	s := &search{planner: p, manner: how, aim: aim, least: forward.DeadEnd}
	s.novelties = forward.NewNovelties(bitset.Full(len(p.task.Atoms)), p.meter)
	if first, dead := s.sight(start); dead == nil {
		s.admit(move{from: -1}, first)
	}
	return s
}

// within searches for about so much work.
func (s *search) within(work int) (plan weakPlan, found bool) {
	end := s.meter.Spent() + int64(work)
	return s.while(func() bool { return s.meter.Spent() < end })
}

func (s *search) while(isWorthwhile func() bool) (plan weakPlan, found bool) {
	for goesOn := true; goesOn; {
		goesOn = isWorthwhile() && s.advance()
	}
	return s.plan()
}

// plan returns what the search has found, unless it has since forbidden or removed a part of that.
func (s *search) plan() (plan weakPlan, found bool) {
	if s.end == nil || s.end.isRemoved {
		return weakPlan{}, false
	}
	for id := s.last; id > 0; id = s.arrivals[id].from {
		taken := s.stepTo(id)
		if s.isForbidden(taken.state, taken.action) {
			return weakPlan{}, false
		}
		taken.state = slices.Clone(taken.state) // or a node would keep a whole block of the registry
		plan.steps = append(plan.steps, taken)
	}
	slices.Reverse(plan.steps)
	plan.end = s.end
	return plan, true
}

func (s *search) stepTo(id int32) step {
	a := &s.arrivals[id]
	return step{state: s.states.State(a.from), action: a.action, outcome: a.outcome}
}

// advance tries one action, and reports whether there is reason to go on.
func (s *search) advance() bool {
	if s.end != nil || len(s.arrivals) == 0 || s.arrivals[0].isDead || !s.meter.Spend(64) {
		return false
	}
	turn := regular
	if len(s.queues[preferred]) > 0 && (s.turns[preferred] <= s.turns[regular] || len(s.queues[regular]) == 0) {
		turn = preferred
	}
	switch {
	case len(s.outlooks) > 0:
		last := s.outlooks[len(s.outlooks)-1]
		s.outlooks = s.outlooks[:len(s.outlooks)-1]
		s.lookAhead(last)
	case len(s.queues[turn]) > 0:
		s.turns[turn]++
		_, m := s.queues[turn].Pop()
		s.try(m.from, s.firstStep(s.states.State(m.from), m.action), true)
	case len(s.unlisted) > 0:
		rest := s.unlisted[0]
		s.unlisted = s.unlisted[1:]
		s.try(rest.from, rest.next, false)
	default:
		return false
	}
	return true
}

// try follows the outcomes of an action, from one on. If there are many, the rest wait until all else has failed.
func (s *search) try(from int32, first step, isFirstTry bool) {
	if s.arrivals[from].isDead || s.isForbidden(first.state, first.action) {
		return
	}
	var steps []step
	next, hasMore := first, true
	for ; hasMore && len(steps) < s.maxListed; next, hasMore = s.nextStep(next) {
		steps = append(steps, next)
	}
	t := &trial{search: s, from: from}
	if hasMore && isFirstTry {
		t.climb(first)
		next = first
	} else {
		for i := 0; i < len(steps) && !t.isFatal && s.meter.Spend(1); i++ {
			t.look(steps[i])
		}
	}
	if t.isFatal {
		return
	} else if hasMore {
		s.unlisted = append(s.unlisted, listing{from: from, next: next})
	}
	for _, seen := range t.sightings {
		s.admit(move{from: from, action: first.action}, seen)
	}
}

// trial gathers the outcomes of one action in one state.
type trial struct {
	*search
	from      int32
	sightings []sighting
	isFatal   bool // one is a dead end
}

// look returns the additive estimate after a step.
func (t *trial) look(taken step) int {
	seen, dead := t.sight(t.after(taken))
	if dead != nil {
		t.backtrack(t.from, taken, dead)
		t.isFatal = true
	}
	seen.outcome = taken.outcome
	t.sightings = append(t.sightings, seen)
	return seen.additive
}

// climb looks for the best outcome one choice at a time, which takes the sum of their branches and not the product.
func (t *trial) climb(best step) {
	least, sizes := t.look(best), t.task.Actions[best.action].Choices
	for i, made := 0, t.choicesMade(best); i < len(made); i, made = i+1, t.choicesMade(best) {
		for branch := 1; branch < sizes[made[i]]; branch++ {
			if t.isFatal || !t.meter.Spend(1) {
				return
			}
			other := step{state: best.state, action: best.action, outcome: best.outcome.with(made[i], branch)}
			if estimate := t.look(other); estimate < least {
				best, least = other, estimate
			}
		}
	}
}

// sight evaluates a state. One that is not worth admitting has the estimate DeadEnd.
func (s *search) sight(state forward.State) (seen sighting, dead *partial) {
	seen = sighting{state: state, estimate: forward.DeadEnd, additive: forward.DeadEnd}
	if id, isKnown := s.states.Find(state); isKnown && !s.arrivals[id].isDead {
		return seen, nil
	} else if dead = s.knownDeadEnd(state); dead != nil {
		return seen, dead
	} else if seen.end = s.match(state, anyRank); seen.end != nil {
		seen.estimate, seen.additive = 0, 0
		return seen, nil
	}
	s.meter.States++
	switch s.manner {
	case globally:
		seen.estimate, dead = s.estimate(state)
	case locally:
		seen.estimate = s.guide.to(s.aim, state)
	case blindly:
		seen.estimate = 1
		return seen, nil
	case surely:
		seen.estimate = s.guide.toGoal(state)
	}
	if seen.estimate != forward.DeadEnd {
		seen.additive, seen.preferred = s.guide.Additive(), slices.Clone(s.guide.Preferred())
		if s.isHurried() {
			seen.plan = slices.Clone(s.guide.Plan())
		}
	}
	return seen, dead
}

func (s *search) admit(by move, seen sighting) {
	if seen.estimate == forward.DeadEnd {
		return
	}
	id, isNew := s.states.Intern(seen.state)
	if !isNew {
		return
	}
	s.arrivals = append(s.arrivals, arrival{move: by, outcome: seen.outcome})
	if seen.end != nil {
		if s.end == nil || seen.end.rank < s.end.rank {
			s.end, s.last = seen.end, id
		}
		return
	}
	if seen.estimate < s.least {
		s.least, s.turns[preferred] = seen.estimate, s.turns[preferred]-boost
	}
	grade := forward.NewLiteral
	if id > 0 && s.manner != blindly {
		grade = s.novelties.Record(uint32(seen.estimate), seen.state, s.states.State(by.from))
	}
	s.moves = s.space.Applicable(s.moves, seen.state)
	for _, action := range s.moves {
		if s.manner != surely || s.isSure(action) {
			s.push(regular, grade, seen.estimate, move{from: id, action: action})
		}
	}
	s.prefer(id, grade, seen.estimate, seen.preferred)
	if len(seen.plan) > 1 && s.end == nil {
		s.outlooks = append(s.outlooks, outlook{id: id, estimate: seen.estimate, plan: seen.plan})
	}
}

func (s *search) prefer(id int32, grade, estimate int, actions []int32) {
	for _, action := range actions {
		if s.states.State(id).Satisfies(&s.task.Actions[action].Pre) {
			s.push(preferred, max(grade, forward.NewPair), estimate, move{from: id, action: action})
		}
	}
}

func (s *search) push(which, grade, estimate int, m move) {
	s.pushes++
	s.meter.Add(32)
	s.queues[which].Push([3]int{grade, estimate, s.pushes}, m)
}

// backtrack forbids a step into a dead end. That may leave the state before it with no relaxed plan, and so on back.
func (s *search) backtrack(from int32, taken step, dead *partial) {
	for s.forbid(taken, dead); s.manner == globally && s.meter.Spend(1); s.forbid(taken, dead) {
		var estimate int
		if estimate, dead = s.estimate(taken.state); dead == nil {
			s.prefer(from, forward.NewPair, estimate, s.guide.Preferred())
			return
		}
		if s.arrivals[from].isDead = true; from == 0 {
			return
		}
		from, taken = s.arrivals[from].from, s.stepTo(from)
	}
}
