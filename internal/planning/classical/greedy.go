package classical

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/planning/forward"
)

// greedy is the first search of LAMA (Richter and Westphal, JAIR 2010): lazy greedy best-first search, in which several
// queues take turns. One more queue puts novel states first (Corrêa and Seipp, ICAPS 2025).
type greedy struct {
	*problem
	tree
	marks      *landmarks
	relaxation *forward.Relaxation
	novelties  *novelties
	reached    sets // by state, the landmarks on the path to it

	queues                [queueKinds]buckets[fan]
	turns                 [queueKinds]int
	leastSteps, leastLeft int // the best estimates so far
	next                  forward.State
	actions               []int32
	plan                  task.Plan
}

// fan is the actions that a queue has yet to try in a state.
type fan struct {
	from    int32
	actions []int32
}

const (
	preferredByRelaxedPlan = iota
	preferredByLandmarks
	allByRelaxedPlan
	allByLandmarks
	allByNovelty
	queueKinds
)

// boost is how many turns the queues of preferred actions gain when an estimate reaches a new low.
const boost = 1000

func newGreedy(p *problem) *greedy {
	marks := newLandmarks(p)
	s := &greedy{
		problem: p, marks: marks, relaxation: forward.NewRelaxation(p.task, p.graph, p.meter), novelties: newNovelties(p),
		reached: sets{size: len(marks.all)}, leastSteps: forward.DeadEnd, leastLeft: forward.DeadEnd, next: p.space.NewState(),
	}
	s.add(p.start, edge{}, p.meter)
	s.expand(s.reached.add(nil), s.next)
	return s
}

// step tries one action in one state. The search is over with a plan, or when a queue of all actions is empty.
func (s *greedy) step() (isOver bool) {
	if s.queues[allByRelaxedPlan].size == 0 {
		return true
	}
	by := s.pop()
	before := s.State(by.from)
	if _, isViable := s.apply(s.next, before, by.action); !isViable {
		return false
	}
	id, isNew := s.add(s.next, by, s.meter)
	if !isNew {
		return false
	} else if s.space.IsGoal(s.next) {
		s.plan = s.planTo(id)
		return true
	}
	s.reached.add(s.reached.at(by.from))
	s.expand(id, before)
	return false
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
	left := s.marks.advance(s.reached.at(id), state)
	s.meter.Add(128 + 6*len(s.marks.all))
	if steps < s.leastSteps || left < s.leastLeft {
		s.leastSteps, s.leastLeft = min(s.leastSteps, steps), min(s.leastLeft, left)
		s.turns[preferredByRelaxedPlan] -= boost
		s.turns[preferredByLandmarks] -= boost
	}
	s.actions = s.space.Applicable(s.actions, state)
	all := slices.Clone(s.actions)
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
	push(allByNovelty, s.novelties.record(uint32(left), state, before)*(len(s.marks.all)+1)+left, all)
}
