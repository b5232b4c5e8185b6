package shortest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/testkit/testtask"
)

const testAtoms = 6

func randomTask(r *rand.Rand) *task.Task {
	atom := func() task.Atom { return task.Atom(r.IntN(testAtoms)) }
	formula := func(size, among int) task.Formula {
		var operands []task.Formula
		for range size {
			operands = append(operands, task.Atom(r.IntN(among)).Is(r.IntN(2) == 0).Formula())
		}
		return task.AtLeast(size-r.IntN(4)/3, operands...)
	}
	t := &task.Task{Atoms: make([]string, testAtoms), Open: []task.Atom{0, 1, 2, 3}[:1+r.IntN(4)], Goal: formula(2+r.IntN(4), testAtoms)}
	t.Constraints = []task.Formula{formula(r.IntN(3), len(t.Open))}
	for range 5 + r.IntN(6) {
		a := task.Action{Pre: formula(r.IntN(2), testAtoms), Choices: []int{2}}
		for range 1 + r.IntN(3) {
			e := task.Effect{Cond: formula(r.IntN(5)/2, testAtoms), Adds: []task.Atom{atom()}[:r.IntN(2)], Dels: []task.Atom{atom()}[:r.IntN(2)]}
			if r.IntN(8) == 0 {
				e.Branches = []task.Branch{{Number: r.IntN(2)}}
			}
			a.Effects = append(a.Effects, e)
		}
		t.Actions = append(t.Actions, a)
	}
	return t
}

func goOn(int, int) error { return nil }

func TestAgreesWithBreadthFirstSearch(t *testing.T) {
	improved := 0
	for seed := range uint64(3000) {
		problem := randomTask(rand.New(rand.NewPCG(seed, 0)))
		all := testtask.Plans(problem, 400)
		if len(all) == 0 {
			continue
		}
		shortest, known := len(all[0]), all[len(all)-1]
		plan, atLeast, err := Improve(t.Context(), problem, known, goOn)
		if err != nil || len(plan) != shortest || atLeast != shortest || !testtask.IsValid(problem, plan) {
			t.Fatalf("seed %d: got %v, at least %d, %v; want %v", seed, plan, atLeast, err, all[0])
		}
		if shortest > 2 && shortest < len(known) {
			improved++
		}
	}
	if improved < 50 {
		t.Errorf("only %d plans of some length were improved", improved)
	}
}

// The pattern databases of small tasks are exact, and would leave the search and the state equation untested.
func TestWeightedDemandsNeverOverestimate(t *testing.T) {
	for seed := range uint64(1500) {
		problem := randomTask(rand.New(rand.NewPCG(seed, 1)))
		all := testtask.Plans(problem, 400)
		if len(all) == 0 {
			continue
		}
		if p := withoutDatabases(t, problem, all[len(all)-1]); p.atLeast != len(all[0]) || len(p.best) != p.atLeast {
			t.Fatalf("seed %d: got %v, at least %d; want %v", seed, p.best, p.atLeast, all[0])
		}
	}
}

// withoutDatabases runs a prover that has no database of a whole sample and, on half the tasks, none at all.
func withoutDatabases(t *testing.T, problem *task.Task, known task.Plan) *prover {
	p, err := newProver(newMeter(t.Context(), goOn), problem, known)
	if err != nil {
		t.Fatal(err)
	}
	h, err := newHeuristic(problem, p.space, p.prices)
	for _, each := range h.projections {
		each.jointTooLarge, each.singleTooLarge = true, len(problem.Actions)%2 == 0
	}
	for err = errors.Join(err, p.try(task.Plan{})); err == nil && p.atLeast < p.cost; {
		err = errors.Join(h.fit(p.sample), p.search(h))
	}
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// laundry has loads that may be dirty, and machines that must be emptied after each. Its plan uses only
// the first machine.
func laundry(loads, machines int) (t *task.Task, plan task.Plan) {
	t = &task.Task{Atoms: make([]string, machines+loads)}
	for m := range task.Atom(machines) {
		t.Actions = append(t.Actions, task.Action{Effects: []task.Effect{{Dels: []task.Atom{m}}}})
	}
	for load := task.Atom(machines); int(load) < len(t.Atoms); load++ {
		t.Open, t.Goal, plan = append(t.Open, load), task.All(t.Goal, load.Is(false).Formula()), append(plan, len(t.Actions), 0)
		for m := range task.Atom(machines) {
			t.Actions = append(t.Actions, task.Action{Pre: m.Is(false).Formula(), Effects: []task.Effect{{Adds: []task.Atom{m}, Dels: []task.Atom{load}}}})
		}
	}
	return t, plan
}

func TestCountsWhatIsUsedUp(t *testing.T) {
	problem, known := laundry(30, 4)
	plan, atLeast, err := Improve(t.Context(), problem, known, func(states, _ int) error {
		if states > 100_000 {
			return fmt.Errorf("%d states", states)
		}
		return nil
	})
	if len(plan) != 56 || atLeast != 56 || err != nil {
		t.Errorf("got %d steps, at least %d, %v; want 56", len(plan), atLeast, err)
	}
}

func TestClaimsHoldWhenStopped(t *testing.T) {
	problem, known := laundry(12, 3)
	stop := errors.New("stop")
	for allowed, err := 0, stop; err != nil; allowed = 2*allowed + 1 {
		calls := 0
		var plan task.Plan
		var atLeast int
		plan, atLeast, err = Improve(t.Context(), problem, known, func(int, int) error {
			if calls++; calls > allowed {
				return stop
			}
			return nil
		})
		if len(plan) < 21 || atLeast > 21 || (calls > allowed) != errors.Is(err, stop) {
			t.Fatalf("after %d reports: %d steps, at least %d, %v", calls, len(plan), atLeast, err)
		}
	}
}
