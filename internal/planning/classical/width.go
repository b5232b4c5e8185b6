package classical

import (
	"math/bits"

	"ken.example/ken/internal/planning/forward"
	"ken.example/ken/internal/support/bitset"
)

// width is best-first width search, BFWS(f5) (Lipovetzky and Geffner, AAAI 2017). It takes the most novel state, and
// among those the one with the fewest unmet goals. States are in one class for novelty if they have as many unmet goals,
// and have come as far along the last relaxed plan. That is made only when a goal is met, so a state costs very little.
type width struct {
	*problem
	tree
	relaxation *forward.Relaxation
	novelties  *forward.Novelties
	queue      buckets[edge]
	progress   []progress   // by state
	ahead      forward.Sets // by state, the atoms of the last relaxed plan that the path has yet to make true

	next    forward.State
	actions []int32
}

type progress struct {
	unmet  int32 // goals
	passed int32 // atoms of the last relaxed plan
}

func newWidth(p *problem) *width {
	s := &width{
		problem: p, relaxation: forward.NewRelaxation(p.task, p.graph, p.meter),
		novelties: p.newNovelties(), ahead: forward.Sets{Size: len(p.task.Atoms)}, next: p.space.NewState(),
	}
	s.add(p.start, edge{}, p.meter)
	s.progress = append(s.progress, progress{unmet: s.unmet(p.start)})
	if s.ahead.Add(nil); s.aim(root) {
		s.expand(root)
	}
	return s
}

// step expands one state. The search is over with a plan, or when no state is left.
func (s *width) step() (isOver bool) {
	if s.plan != nil || s.queue.size == 0 {
		return true
	}
	by := s.queue.pop()
	s.apply(s.next, s.State(by.from), by.action)
	id, isNew := s.add(s.next, by, s.meter)
	if !isNew {
		return false
	}
	s.progress = append(s.progress, s.measure(by.from, s.next))
	s.ahead.At(s.ahead.Add(s.ahead.At(by.from))).RemoveAll(bitset.Set(s.next))
	if s.progress[id].unmet >= s.progress[by.from].unmet || s.aim(id) {
		s.expand(id)
	}
	return s.plan != nil
}

// aim makes a new relaxed plan from a state, and reports whether there is one.
func (s *width) aim(id int32) bool {
	state, ahead := s.State(id), s.ahead.At(id)
	if s.relaxation.Estimate(state) == forward.DeadEnd {
		return false
	}
	clear(ahead)
	for _, action := range s.relaxation.Plan() {
		for _, e := range s.task.Actions[action].Effects {
			for _, a := range e.Adds {
				ahead.Add(int(a))
			}
		}
	}
	ahead.RemoveAll(bitset.Set(state))
	s.progress[id].passed = 0
	return true
}

// expand queues the successors of a state. Most are never taken, so only the edges are kept.
func (s *width) expand(id int32) {
	state := s.State(id)
	s.actions = s.space.Applicable(s.actions, state)
	for _, action := range s.actions {
		if !s.meter.Spend(64 + 2*len(state)) {
			return
		} else if _, isViable := s.apply(s.next, state, action); !isViable {
			continue
		} else if _, isKnown := s.Find(s.next); isKnown {
			continue
		}
		now := s.measure(id, s.next)
		if now.unmet == 0 {
			s.plan = append(s.planTo(id), int(action))
			return
		} else if now.unmet < s.progress[id].unmet {
			now.passed = 0
		}
		novelty := s.novelties.Record(uint32(now.unmet)<<16^uint32(now.passed), s.next, state)
		s.queue.push(novelty*(s.task.Goal.Need+1)+int(now.unmet), edge{from: id, action: action})
	}
}

func (s *width) measure(parent int32, state forward.State) progress {
	now := progress{unmet: s.unmet(state), passed: s.progress[parent].passed}
	for i, word := range s.ahead.At(parent) {
		now.passed += int32(bits.OnesCount64(word & state[i]))
	}
	return now
}

// unmet returns how many more of the goal's operands must hold.
func (s *width) unmet(state forward.State) int32 {
	goal, missing := &s.task.Goal, s.task.Goal.Need
	for _, l := range goal.Literals {
		if state.Holds(l) {
			missing--
		}
	}
	for i := range goal.Parts {
		if s.meter.Add(4 * goal.Parts[i].Operands()); state.Satisfies(&goal.Parts[i]) {
			missing--
		}
	}
	s.meter.Add(len(goal.Literals))
	return int32(max(0, missing))
}
