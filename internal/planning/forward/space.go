// Package forward is the machinery of a forward search on single worlds, for a task with no Open atoms and no Choices.
//
// A Space (space.go) runs the task on packed states, which a Registry numbers (state.go). It finds the applicable
// actions in a trie of their preconditions (successors.go), and the derived atoms by counting (axioms.go). A Graph
// (graph.go) is the task's delete relaxation over literals, on which a Relaxation finds relaxed plans (relaxation.go).
// Novelties (novelty.go) lead a search off the plateaus of those.
//
// Each of these serves one goroutine. They add their work to a meter, in units of a nanosecond or two, and only their
// constructors stop when it does.
package forward

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/meter"
)

// Space is the state space of a task.
type Space struct {
	task       *task.Task
	meter      *meter.Meter
	successors successors
	axioms     axioms
	enabled    []*task.Effect // scratch
}

// NewSpace fails only if the meter stops.
func NewSpace(t *task.Task, m *meter.Meter) (*Space, error) {
	s := &Space{task: t, meter: m, successors: newSuccessors(t, m), axioms: newAxioms(t, m)}
	return s, m.Err()
}

// NewState returns a state in which no atom is true, not even a derived one.
func (s *Space) NewState() State { return State(bitset.New(len(s.task.Atoms))) }

// Start returns the initial state.
func (s *Space) Start() State {
	state := s.NewState()
	for _, a := range s.task.True {
		state.Set(a, true)
	}
	s.Derive(state)
	return state
}

// IsGoal reports whether the task's goal holds.
func (s *Space) IsGoal(state State) bool { return state.Satisfies(&s.task.Goal) }

// Applicable lists the actions whose preconditions hold, in the buffer's memory.
func (s *Space) Applicable(buffer []int32, state State) []int32 {
	actions, work := s.successors.applicable(buffer[:0], state)
	s.meter.Add(work)
	return actions
}

// Apply writes the state after an action to next, which must not be the same memory, and returns what the step costs.
// It does not test the precondition.
func (s *Space) Apply(next, state State, action int) (cost int) {
	copy(next, state)
	effects := s.task.Actions[action].Effects
	s.enabled = s.enabled[:0]
	for i := range effects {
		if e := &effects[i]; state.Satisfies(&e.Cond) {
			s.enabled, cost = append(s.enabled, e), cost+e.Cost
			for _, a := range e.Dels {
				next.Set(a, false)
			}
		}
	}
	for _, e := range s.enabled {
		for _, a := range e.Adds {
			next.Set(a, true)
		}
	}
	s.meter.Add(16 + 4*len(effects) + len(state)/2)
	s.Derive(next)
	if !s.task.HasCosts {
		return 1
	}
	return cost
}

// Derive gives the derived atoms of a state the values that the others imply.
func (s *Space) Derive(state State) { s.meter.Add(s.axioms.derive(state)) }

// Cost returns what a plan costs, or its length if the task has no costs.
func (s *Space) Cost(plan task.Plan) (cost int) {
	state := s.Start()
	next := slices.Clone(state)
	for _, action := range plan {
		cost += s.Apply(next, state, action)
		state, next = next, state
	}
	return cost
}

// LeastCost returns what an action costs in every state: that of its unconditional effects, or 1 if the task has no costs.
func LeastCost(t *task.Task, action int) (cost int) {
	if !t.HasCosts {
		return 1
	}
	for i := range t.Actions[action].Effects {
		if e := &t.Actions[action].Effects[i]; e.Cond.IsTrue() {
			cost += e.Cost
		}
	}
	return cost
}
