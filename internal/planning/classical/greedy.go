package classical

import (
	"math/rand/v2"
	"slices"

	"ken.example/ken/internal/planning/forward"
)

// greedy is the first search of LAMA (Richter and Westphal, JAIR 2010): lazy greedy best-first search, in which several
// queues take turns. One more queue puts novel states first (Corrêa and Seipp, ICAPS 2025).
type greedy struct {
	*problem
	tree
	marks      *landmarks
	relaxation *forward.Relaxation
	novelties  *forward.Novelties
	reached    forward.Sets // by state, the landmarks on the path to it
	isExpanded []bool       // by state; a lookahead passes states without expanding them

	// A search that is hasty has both of these. It looks ahead from each state, and tries actions in a random order.
	lookahead *lookahead
	random    *rand.Rand

	queues                [queueKinds]buckets[fan]
	turns                 [queueKinds]int
	leastSteps, leastLeft int // the best estimates so far
	next                  forward.State
	actions               []int32
}

// fan is the actions that a queue has yet to try in a state.
type fan struct {
	from    int32
	actions []int32
}

const (
	lookaheads = iota
	preferredByRelaxedPlan
	preferredByLandmarks
	allByRelaxedPlan
	allByLandmarks
	allByNovelty
	queueKinds
)

// boost is how many turns the queues of preferred actions gain when an estimate reaches a new low.
const boost = 1000

func newGreedy(p *problem, marks *landmarks, isHasty bool) *greedy {
	s := &greedy{
		problem: p, marks: marks, relaxation: forward.NewRelaxation(p.task, p.graph, p.meter), novelties: p.newNovelties(),
		reached: forward.Sets{Size: len(marks.all)}, isExpanded: []bool{true},
		leastSteps: forward.DeadEnd, leastLeft: forward.DeadEnd, next: p.space.NewState(),
	}
	if isHasty {
		s.lookahead, s.random = newLookahead(p), rand.New(rand.NewPCG(0, 0))
	}
	s.add(p.start, edge{}, p.meter)
	s.expand(s.reached.Add(nil), p.space.NewState())
	return s
}

// step tries one action in one state. The search is over with a plan, or when a queue of all actions is empty.
func (s *greedy) step() (isOver bool) {
	if s.queues[allByRelaxedPlan].size == 0 {
		return true
	}
	by := s.pop()
	id, isViable := s.follow(by)
	if !isViable || s.isExpanded[id] {
		return false
	} else if s.space.IsGoal(s.next) {
		s.plan = s.planTo(id)
		return true
	}
	s.isExpanded[id] = true
	s.expand(id, s.State(by.from))
	return false
}

// follow numbers the state that an edge leads to.
func (s *greedy) follow(by edge) (id int32, isViable bool) {
	if _, isViable = s.apply(s.next, s.State(by.from), by.action); !isViable {
		return 0, false
	}
	id, isNew := s.add(s.next, by, s.meter)
	if isNew {
		s.reached.Add(s.reached.At(by.from))
		s.isExpanded = append(s.isExpanded, false)
	}
	return id, true
}

// lookAhead follows the last relaxed plan from its state, and queues the last step, so that its end is expanded.
func (s *greedy) lookAhead(id int32, steps int) {
	s.lookahead.begin(s.relaxation.Plan())
	var last edge
	taken := 0
	for ; s.meter.Spend(16) && !s.space.IsGoal(s.State(id)); taken++ {
		action, found := s.lookahead.next(s.State(id))
		if !found {
			break
		}
		by := edge{from: id, action: action}
		to, isViable := s.follow(by)
		if !isViable {
			break
		}
		id, last = to, by
		s.marks.advance(s.reached.At(id), s.State(id))
		s.meter.Add(6 * len(s.marks.all))
	}
	if taken > 1 {
		s.queues[lookaheads].push(steps, fan{from: last.from, actions: []int32{last.action}})
	}
}

func (s *greedy) pop() edge {
	kind := allByRelaxedPlan
	for k := queueKinds - 1; k >= 0; k-- {
		if s.queues[k].size > 0 && s.turns[k] <= s.turns[kind] {
			kind = k
		}
	}
	s.turns[kind]++
	f := s.queues[kind].top()
	by := edge{from: f.from, action: f.actions[0]}
	if f.actions = f.actions[1:]; len(f.actions) == 0 {
		s.queues[kind].pop()
	}
	s.meter.Queue = s.queues[allByRelaxedPlan].size
	return by
}

// expand queues the actions of a state under its own estimates.
func (s *greedy) expand(id int32, before forward.State) {
	state := s.State(id)
	steps := s.relaxation.Estimate(state)
	if steps == forward.DeadEnd {
		return
	}
	left := s.marks.advance(s.reached.At(id), state)
	s.meter.Add(128 + 6*len(s.marks.all))
	if steps < s.leastSteps || left < s.leastLeft {
		s.leastSteps, s.leastLeft = min(s.leastSteps, steps), min(s.leastLeft, left)
		s.turns[preferredByRelaxedPlan] -= boost
		s.turns[preferredByLandmarks] -= boost
		s.turns[lookaheads] -= boost
	}
	s.actions = s.space.Applicable(s.actions, state)
	all := slices.Clone(s.actions)
	if s.random != nil {
		s.random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	}
	var preferred []int32
	for _, action := range s.relaxation.Plan() {
		if state.Satisfies(&s.task.Actions[action].Pre) {
			preferred = append(preferred, action)
		}
	}
	push := func(kind, key int, actions []int32) {
		if len(actions) > 0 {
			s.queues[kind].push(key, fan{from: id, actions: actions})
		}
	}
	push(preferredByRelaxedPlan, steps, preferred)
	push(preferredByLandmarks, left, preferred)
	push(allByRelaxedPlan, steps, all)
	push(allByLandmarks, left, all)
	push(allByNovelty, s.novelties.Record(uint32(left), state, before)*(len(s.marks.all)+1)+left, all)
	if s.lookahead != nil {
		s.lookAhead(id, steps)
	}
}
