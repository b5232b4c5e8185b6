package contingent

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/testkit/testtask"
)

func quiet(int, int) error { return nil }

// solvable takes the least fixpoint over all reachable beliefs, unless they are too many.
func solvable(t *task.Task) (answer, decided bool) {
	beliefs, numbers := []testtask.Belief{testtask.Initial(t)}, map[string]int{}
	var moves [][][]int
	var won []bool
	for i := 0; i < len(beliefs); i++ {
		if i > 300 {
			return false, false
		}
		moves, won = append(moves, nil), append(won, beliefs[i].Knows(t.Goal))
		for _, a := range t.Actions {
			if won[i] || !beliefs[i].Knows(a.Pre) {
				continue
			}
			var outcomes []int
			for _, o := range beliefs[i].Outcomes(a) {
				key := fmt.Sprint(o.Belief)
				if numbers[key] == 0 {
					numbers[key], beliefs = len(beliefs), append(beliefs, o.Belief)
				}
				outcomes = append(outcomes, numbers[key])
			}
			moves[i] = append(moves[i], outcomes)
		}
	}
	wins := func(outcomes []int) bool { return !slices.ContainsFunc(outcomes, func(o int) bool { return !won[o] }) }
	for changed := true; changed; {
		changed = false
		for i := range beliefs {
			if !won[i] && slices.ContainsFunc(moves[i], wins) {
				won[i], changed = true, true
			}
		}
	}
	return won[0], true
}

func works(t *task.Task, p task.Policy, at, depth int, b testtask.Belief) bool {
	n := p[at]
	if len(n.Next) == 0 {
		return b.Knows(t.Goal)
	}
	if depth > len(p) || !b.Knows(t.Actions[n.Action].Pre) {
		return false
	}
	for _, o := range b.Outcomes(t.Actions[n.Action]) {
		i := slices.IndexFunc(n.Next, func(e task.Edge) bool { return len(e.Sensed) == 0 || slices.Equal(e.Sensed, o.Sensed) })
		if i < 0 || !works(t, p, n.Next[i].To, depth+1, o.Belief) {
			return false
		}
	}
	return true
}

func randomTask(r *rand.Rand) *task.Task {
	t := &task.Task{Atoms: make([]string, 3+r.IntN(4))}
	atoms := func(n int) (atoms []task.Atom) {
		for range n {
			atoms = append(atoms, task.Atom(r.IntN(len(t.Atoms))))
		}
		return atoms
	}
	var formula func(depth int) task.Formula
	formula = func(depth int) task.Formula {
		if depth == 0 || r.IntN(2) == 0 {
			return atoms(1)[0].Is(r.IntN(2) == 0).Formula()
		}
		operands := []task.Formula{formula(depth - 1), formula(depth - 1), formula(depth - 1)}[:2+r.IntN(2)]
		return task.AtLeast(1+r.IntN(len(operands)), operands...)
	}
	for a := range task.Atom(len(t.Atoms)) {
		if kind := r.IntN(4); kind == 0 {
			t.True = append(t.True, a)
		} else if kind > 1 {
			t.Open = append(t.Open, a)
		}
	}
	if r.IntN(3) == 0 {
		t.Constraints = append(t.Constraints, formula(2))
	}
	for range 3 + r.IntN(7) {
		var a task.Action
		if r.IntN(4) > 0 {
			a.Pre = formula(1)
		}
		for r.IntN(4) == 0 && len(a.Choices) < 2 {
			a.Choices = append(a.Choices, 1+r.IntN(3))
		}
		for range r.IntN(4) {
			e := task.Effect{Adds: atoms(r.IntN(2)), Dels: atoms(r.IntN(2))}
			if r.IntN(2) == 0 {
				e.Cond = formula(2)
			}
			for c, n := range a.Choices {
				if r.IntN(3) > 0 {
					e.Branches = append(e.Branches, task.Branch{Choice: c, Number: r.IntN(n)})
				}
			}
			a.Effects = append(a.Effects, e)
		}
		for range r.IntN(3) {
			a.Senses = append(a.Senses, task.Sense{Formula: formula(1), After: r.IntN(2) == 0})
		}
		t.Actions = append(t.Actions, a)
	}
	t.Goal = task.All(formula(1), formula(1))
	return t
}

func TestAgreesWithExplicitSearch(t *testing.T) {
	var branching, impossible int
	for seed := range uint64(5000) {
		problem := randomTask(rand.New(rand.NewPCG(seed, 0)))
		want, decided := solvable(problem)
		if !decided {
			continue
		}
		policy, found, err := Solve(t.Context(), problem, quiet)
		switch {
		case err != nil || found != want:
			t.Fatalf("seed %d: found %v, error %v; want %v", seed, found, err, want)
		case !found:
			impossible++
		case !works(problem, policy, 0, 0, testtask.Initial(problem)):
			t.Fatalf("seed %d: %v does not work", seed, policy)
		case slices.ContainsFunc(policy, func(n task.Node) bool { return len(n.Next) > 1 }):
			branching++
		}
	}
	if branching < 100 || impossible < 100 {
		t.Errorf("only %d tasks branch and %d have no policy", branching, impossible)
	}
}

// locks is a row of locks, each with two keys of which one fits, or at most one if they may be jammed.
// Only the next lock can be examined.
func locks(n int, jammed bool) *task.Task {
	t := &task.Task{Atoms: make([]string, 3*n+1), True: []task.Atom{0}, Goal: task.Atom(3 * n).Is(true).Formula()}
	for i := range task.Atom(n) {
		at, left, right := 3*i, 3*i+1, 3*i+2
		t.Open = append(t.Open, left, right)
		t.Constraints = append(t.Constraints, task.AtLeast(1, left.Is(false).Formula(), right.Is(false).Formula()))
		if !jammed || int(i) < n-1 {
			t.Constraints = append(t.Constraints, task.AtLeast(1, left.Is(true).Formula(), right.Is(true).Formula()))
		}
		for _, key := range []task.Atom{left, right} {
			here, fits := at.Is(true).Formula(), key.Is(true).Formula()
			t.Actions = append(t.Actions,
				task.Action{Pre: here, Senses: []task.Sense{{Formula: fits}}},
				task.Action{Pre: task.All(here, fits), Effects: []task.Effect{{Adds: []task.Atom{at + 3}, Dels: []task.Atom{at}}}})
		}
	}
	return t
}

func TestBranchesMeetAgain(t *testing.T) {
	const n = 100
	policy, found, err := Solve(t.Context(), locks(n, false), quiet)
	if err != nil || !found || len(policy) != 3*n+1 {
		t.Errorf("%d nodes, found %v, error %v; want %d nodes", len(policy), found, err, 3*n+1)
	}
}

func TestRefutesWithoutListingWorlds(t *testing.T) {
	if _, found, err := Solve(t.Context(), locks(40, true), quiet); found || err != nil {
		t.Errorf("found %v, error %v; want a proof of none", found, err)
	}
}

func TestStopsWhenTold(t *testing.T) {
	stop := errors.New("stop")
	for calls := range 10 {
		_, found, err := Solve(t.Context(), locks(60, false), func(int, int) error {
			if calls--; calls < 0 {
				return stop
			}
			return nil
		})
		if found || !errors.Is(err, stop) {
			t.Fatalf("found %v, error %v; want the report's error", found, err)
		}
	}
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(stop)
	if _, found, err := Solve(ctx, locks(3, false), quiet); found || !errors.Is(err, stop) {
		t.Errorf("found %v, error %v; want the context's cause", found, err)
	}
}

func equal(a, b task.Atom) task.Formula {
	both := func(value bool) task.Formula { return task.All(a.Is(value).Formula(), b.Is(value).Formula()) }
	return task.AtLeast(1, both(true), both(false))
}

func TestEstimateLeadsToTheSensingThatTells(t *testing.T) {
	const noise, clue, link, key = 0, 1, 2, 3
	sense := func(atom task.Atom) task.Action {
		return task.Action{Senses: []task.Sense{{Formula: atom.Is(true).Formula()}}}
	}
	problem := &task.Task{
		Atoms: make([]string, 4), Open: []task.Atom{noise, clue, link, key},
		Constraints: []task.Formula{equal(clue, link), equal(link, key)},
		Actions:     []task.Action{noise: sense(noise), clue: sense(clue)},
		Goal:        task.Atom(key).Is(true).Formula(),
	}
	e := newRelaxation(problem).estimate(newLiterals(problem))
	if e.all != 1+2*deductionCost || !slices.Equal(e.helpful, []int{clue}) {
		t.Errorf("estimate %+v; want one sensing of the clue, and two deductions", e)
	}
}

func TestOrdersAChainFromOneEnd(t *testing.T) {
	chain := []task.Atom{5, 3, 1, 0, 2, 4, 6}
	problem := &task.Task{Atoms: make([]string, len(chain)), Open: chain}
	for i := range chain[1:] {
		problem.Constraints = append(problem.Constraints, equal(chain[i], chain[i+1]))
	}
	got := order(t.Context(), problem, uncertainAtoms(t.Context(), problem))
	if got[0] != chain[0] {
		slices.Reverse(got)
	}
	if !slices.Equal(got, chain) {
		t.Errorf("order %v; want %v", got, chain)
	}
}
