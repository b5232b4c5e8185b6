package forward

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/testkit/testtask"
)

func randomTask(seed uint64) *task.Task {
	return testtask.Random(rand.New(rand.NewPCG(seed, 0)), testtask.Options{Axioms: seed%2 == 0, Costs: seed%3 == 0, Strips: seed%5 == 0})
}

func newTestMeter(t *testing.T) *meter.Meter {
	return new(meter.New(t.Context(), meter.Options{Interval: 1 << 20}))
}

func relax(t *testing.T, problem *task.Task, others ...task.Literal) *Relaxation {
	m := newTestMeter(t)
	g, err := NewGraph(problem, m, others...)
	if err != nil {
		t.Fatal(err)
	}
	return NewRelaxation(problem, g, m)
}

func TestStepsAgreeWithThePlainSemantics(t *testing.T) {
	for seed := range uint64(1000) {
		problem := randomTask(seed)
		space, err := NewSpace(problem, newTestMeter(t))
		if err != nil {
			t.Fatal(err)
		}
		var states Registry
		states.Intern(space.Start())
		next := space.NewState()
		for id := int32(0); int(id) < states.Len(); id++ {
			state := states.State(id)
			applicable := space.Applicable(nil, state)
			for action := range problem.Actions {
				var got []testtask.Step
				if slices.Contains(applicable, int32(action)) {
					cost := space.Apply(next, state, action)
					got = append(got, testtask.Step{To: testtask.World(next[0]), Cost: cost})
					states.Intern(next)
				}
				if want := testtask.Steps(problem, testtask.World(state[0]), action); !slices.Equal(got, want) {
					t.Fatalf("seed %d, action %d in %b: got %v, want %v", seed, action, state[0], got, want)
				}
			}
		}
		if want := len(testtask.Distances(problem)); states.Len() != want {
			t.Fatalf("seed %d: %d states, want %d", seed, states.Len(), want)
		}
	}
}

func TestRegistryKeepsNumbersAsItGrows(t *testing.T) {
	var states Registry
	for round := range 2 {
		for i := range uint64(5000) {
			state := State{i % 7, i / 7}
			_, found := states.Find(state)
			if id, isNew := states.Intern(state); id != int32(i) || isNew != (round == 0) || found == isNew || !slices.Equal(states.State(id), state) {
				t.Fatalf("round %d: state %d has the number %d, new %v, found %v", round, i, id, isNew, found)
			}
		}
	}
}

func TestWhatARunReachesIsNoDeadEnd(t *testing.T) {
	deadEnds := 0
	for seed := range uint64(2000) {
		problem := randomTask(seed)
		literals := seq.Range(0, task.Literal(2*len(problem.Atoms)))
		r, start := relax(t, problem, literals...), State{uint64(testtask.Initial(problem)[0])}
		r.SetWeight(0, Excluded)
		without := *problem
		without.Actions = problem.Actions[1:]
		if _, found := testtask.Cheapest(&without); r.Estimate(start) == DeadEnd {
			if deadEnds++; found {
				t.Fatalf("seed %d: a task with a plan is a dead end", seed)
			}
		}
		for w := range testtask.Distances(&without) {
			r.AimAt(slices.DeleteFunc(slices.Clone(literals), func(l task.Literal) bool { return !State{uint64(w)}.Holds(l) }))
			if steps := r.Estimate(start); steps != len(r.Plan()) || slices.Contains(r.Plan(), 0) {
				t.Fatalf("seed %d: the estimate for %b is %d, by %v", seed, w, steps, r.Plan())
			}
		}
	}
	if deadEnds < 200 {
		t.Errorf("only %d dead ends", deadEnds)
	}
}

func TestRelaxationCounts(t *testing.T) {
	const atoms = 6
	for need := 1; need <= atoms; need++ {
		problem := &task.Task{Atoms: make([]string, atoms), Goal: task.Formula{Need: need}}
		for a := range task.Atom(atoms) {
			problem.Goal.Literals = append(problem.Goal.Literals, a.Is(true))
			problem.Actions = append(problem.Actions, task.Action{Effects: []task.Effect{{Adds: []task.Atom{a}}}})
		}
		r := relax(t, problem)
		for w := range uint64(1 << atoms) {
			if got, want := r.Estimate(State{w}), max(0, need-bits.OnesCount64(w)); got != want || len(r.Preferred()) != want {
				t.Fatalf("%d of %b: got %d, with %v preferred; want %d", need, w, got, r.Preferred(), want)
			}
		}
	}
}
