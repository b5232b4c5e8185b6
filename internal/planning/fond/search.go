package fond

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/planning/forward"
	"ken.example/ken/internal/support/heap"
)

// search is greedy best-first search for any state that a node serves, with deferred evaluation and a boosted queue of
// preferred actions (Richter and Helmert, ICAPS 2009). It looks at an action's outcomes together, so it forbids one
// that risks a plain dead end before it builds on it.
type search struct {
	*planner
	manner manner
	aim    []task.Literal

	states   forward.Registry
	arrivals []arrival // by state
	queues   [2]queue
	turns    [2]int // that each queue has had, less its boosts
	pushes   int
	least    int       // of the estimates
	unlisted []listing // the actions with outcomes yet to be tried

	end   *node // once a state has reached one
	last  int32 // that state
	moves []int32
}

type manner int

const (
	globally manner = iota // to the goal; only then does the lack of a relaxed plan prove a dead end
	locally                // to the aim
	surely                 // to the goal, by actions that make no choice
)

type arrival struct {
	move
	outcome outcome
	isDead  bool
}

type move struct{ from, action int32 }

type queue = heap.Binary[int, [2]int, move]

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
	preferred []int32
	end       *node
}

const (
	boost     = 1000
	maxListed = 32 // outcomes of one action at a time
)

func (p *planner) newSearch(start forward.State, how manner, aim []task.Literal) *search {
	s := &search{planner: p, manner: how, aim: aim, least: forward.DeadEnd}
	if first, dead := s.sight(start); dead == nil {
		s.admit(move{from: -1}, first)
	}
	return s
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
	for ; hasMore && len(steps) < maxListed; next, hasMore = s.nextStep(next) {
		steps = append(steps, next)
	}
	var sightings []sighting
	isSafe := true
	look := func(taken step) int {
		seen, dead := s.sight(s.after(taken))
		if dead != nil {
			s.backtrack(from, taken, dead)
			isSafe = false
		}
		seen.outcome = taken.outcome
		sightings = append(sightings, seen)
		return seen.additive
	}
	if hasMore && isFirstTry {
		next = first
		s.climb(first, look, &isSafe)
	} else {
		for i := 0; i < len(steps) && isSafe; i++ {
			look(steps[i])
		}
	}
	if !isSafe {
		return
	} else if hasMore {
		s.unlisted = append(s.unlisted, listing{from: from, next: next})
	}
	for _, seen := range sightings {
		s.admit(move{from: from, action: first.action}, seen)
	}
}

// climb looks for the best outcome one choice at a time, which takes the sum of their branches and not the product.
func (s *search) climb(best step, look func(step) (estimate int), isSafe *bool) {
	least := look(best)
	for i, made := 0, s.choicesMade(best); i < len(made); i, made = i+1, s.choicesMade(best) {
		for branch := 1; branch < s.task.Actions[best.action].Choices[made[i]]; branch++ {
			if !*isSafe || !s.meter.Spend(1) {
				return
			}
			other := step{state: best.state, action: best.action, outcome: best.outcome.with(made[i], branch)}
			if estimate := look(other); estimate < least {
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
		s.relaxation.AimAt(s.aim)
		seen.estimate = s.relaxation.Estimate(state)
	case surely:
		seen.estimate = s.relaxation.Estimate(state)
	}
	if seen.estimate != forward.DeadEnd {
		seen.additive, seen.preferred = s.relaxation.Additive(), slices.Clone(s.relaxation.Preferred())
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
	s.moves = s.space.Applicable(s.moves, seen.state)
	for _, action := range s.moves {
		if s.manner != surely || s.isSure(action) {
			s.push(regular, seen.estimate, move{from: id, action: action})
		}
	}
	s.prefer(id, seen.estimate, seen.preferred)
}

func (s *search) prefer(id int32, estimate int, actions []int32) {
	for _, action := range actions {
		if s.states.State(id).Satisfies(&s.task.Actions[action].Pre) {
			s.push(preferred, estimate, move{from: id, action: action})
		}
	}
}

func (s *search) push(which, estimate int, m move) {
	s.pushes++
	s.meter.Add(32)
	s.queues[which].Push([2]int{estimate, s.pushes}, m)
}

// backtrack forbids a step into a dead end. That may leave the state before it with no relaxed plan, and so on back.
func (s *search) backtrack(from int32, taken step, dead *partial) {
	for s.forbid(taken, dead); s.manner == globally && s.meter.Spend(1); s.forbid(taken, dead) {
		var estimate int
		if estimate, dead = s.estimate(taken.state); dead == nil {
			s.prefer(from, estimate, s.relaxation.Preferred())
			return
		}
		if s.arrivals[from].isDead = true; from == 0 {
			return
		}
		from, taken = s.arrivals[from].from, s.stepTo(from)
	}
}
