package task_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/testtask"
)

func TestAnUnfoldedTaskHasTheSameStepsInEveryWorld(t *testing.T) {
	for seed := range uint64(500) {
		given := testtask.Random(rand.New(rand.NewPCG(seed, 0)), testtask.Options{Axioms: true, Choices: true, Costs: true})
		given.Actions[0].Senses = []task.Sense{{Formula: given.Goal}}
		plain := must.Get(given.Unfolded(t.Context()))(t)
		if len(plain.Axioms) > 0 || len(plain.Atoms) != len(given.Atoms)-len(given.Axioms) {
			t.Fatalf("seed %d: derived atoms are left", seed)
		}
		basic := testtask.World(1)<<len(plain.Atoms) - 1
		for w := range basic + 1 {
			derived := testtask.Derive(given, w)
			if want := derived.Satisfies(given.Goal); w.Satisfies(plain.Goal) != want || w.Satisfies(plain.Actions[0].Senses[0].Formula) != want {
				t.Fatalf("seed %d: in %b the goal should be %v", seed, w, want)
			}
			for action := range given.Actions {
				want := seq.Map(testtask.Steps(given, derived, action), func(s testtask.Step) testtask.Step { s.To &= basic; return s })
				if got := testtask.Steps(plain, w, action); !slices.Equal(got, want) {
					t.Fatalf("seed %d: in %b action %d has the steps %v, want %v", seed, w, action, got, want)
				}
			}
		}
	}
}

// reachability has an atom for each edge between some nodes, and then a derived one for each node that the first leads to.
func reachability(nodes int) *task.Task {
	reached := func(node int) task.Atom { return task.Atom(nodes*nodes + node) }
	problem := &task.Task{Atoms: make([]string, nodes*nodes+nodes), Axioms: []task.Axiom{{Head: reached(0)}}}
	for to := 1; to < nodes; to++ {
		ways := seq.Map(seq.Range(0, nodes), func(from int) task.Formula {
			return task.All(reached(from).Is(true).Formula(), task.Atom(from*nodes+to).Is(true).Formula())
		})
		problem.Axioms = append(problem.Axioms, task.Axiom{Head: reached(to), Body: task.AtLeast(1, ways...)})
		problem.Actions = append(problem.Actions, task.Action{Pre: reached(to).Is(true).Formula()})
	}
	return problem
}

func TestReachabilityInASmallGraphIsUnfolded(t *testing.T) {
	const nodes = 7
	given := reachability(nodes)
	plain := must.Get(given.Unfolded(t.Context()))(t)
	r := rand.New(rand.NewPCG(1, 0))
	for range 300 {
		w := testtask.World(r.Uint64() & r.Uint64() % (1 << (nodes * nodes)))
		for i, a := range given.Actions {
			if want := testtask.Derive(given, w).Satisfies(a.Pre); w.Satisfies(plain.Actions[i].Pre) != want {
				t.Fatalf("in %b, whether node %d is reached should be %v", w, i+1, want)
			}
		}
	}
}

func TestReachabilityInADenseGraphIsNotUnfolded(t *testing.T) {
	if _, err := reachability(20).Unfolded(t.Context()); !errors.Is(err, task.ErrTooDeep) {
		t.Errorf("got error %v", err)
	}
}
