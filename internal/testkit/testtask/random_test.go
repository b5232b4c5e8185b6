package testtask

import (
	"math/rand/v2"
	"testing"

	"ken.example/ken/internal/finite/task"
)

// Three searches that share little must agree where their questions are the same.
func TestTheSearchesAgreeOnClassicalTasks(t *testing.T) {
	const seeds = 400
	solved := 0
	for seed := range uint64(seeds) {
		problem := Random(rand.New(rand.NewPCG(seed, 0)), Options{Axioms: seed%2 == 0, Strips: seed%3 == 0})
		plans := Plans(problem, 1<<10)
		cost, found := Cheapest(problem)
		if found != (len(plans) > 0) || found != HasStrongCyclicPolicy(problem) || found && cost != Cost(problem, plans[0]) {
			t.Fatalf("seed %d: the least cost is %d (%v), but the plans are %v", seed, cost, found, plans)
		}
		if found {
			solved++
		}
	}
	if solved < seeds/4 || solved > seeds*9/10 {
		t.Errorf("%d of %d tasks have a plan", solved, seeds)
	}
}

func TestAPolicyMustRetryUntilTheGoal(t *testing.T) {
	heads := task.Atom(0).Is(true)
	toss := task.Action{Choices: []int{2}, Effects: []task.Effect{{Branches: []task.Branch{{Number: 1}}, Adds: []task.Atom{0}}}}
	problem := &task.Task{Atoms: []string{"heads"}, Actions: []task.Action{toss}, Goal: heads.Formula()}
	stop, retry := task.Edge{When: []task.Literal{heads}, To: 1}, task.Edge{To: 0}
	for i, edges := range [][]task.Edge{{stop, retry}, {stop}, {retry, stop}, {{To: 1}}} {
		if got := IsStrongCyclic(problem, task.Policy{{Next: edges}, {}}); got != (i == 0) {
			t.Errorf("with the edges %v: got %v", edges, got)
		}
	}
}
