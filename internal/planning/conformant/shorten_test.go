package conformant

import (
	"slices"
	"testing"

	"ken.example/ken/internal/finite/task"
)

func TestShorteningNeverMakesAPlanDearer(t *testing.T) {
	const hasTicket, hasArrived = task.Atom(0), task.Atom(1)
	for fine, want := range []task.Plan{{1}, {1}, {1}, {0, 1}} {
		problem := &task.Task{
			Atoms: make([]string, 2), Open: []task.Atom{hasTicket}, Goal: hasArrived.Is(true).Formula(), HasCosts: true,
			Actions: []task.Action{
				{Effects: []task.Effect{{Adds: []task.Atom{hasTicket}, Cost: 2}}},
				{Effects: []task.Effect{{Adds: []task.Atom{hasArrived}}, {Cond: hasTicket.Is(false).Formula(), Cost: fine}}},
			},
		}
		factors, err := factorise(t.Context(), problem)
		if err != nil {
			t.Fatal(err)
		}
		p := newPlanner(problem, factors, newAllowance(t.Context(), nil))
		if got := p.improve(t.Context(), task.Plan{0, 1}); !slices.Equal(got, want) {
			t.Errorf("with a fine of %d: got %v, want %v", fine, got, want)
		}
	}
}
