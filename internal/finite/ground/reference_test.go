package ground_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/randomtheory"
	"ken.example/ken/internal/testkit/testtask"
	"ken.example/ken/internal/testkit/testtheory"
)

// Pruning drops atoms and actions, so the task is compared with the theory as seen on the atoms that are left.
// That view must be a bisimulation, in which a dropped action changes nothing.
func TestAgreesWithTheReferenceAlongRandomWalks(t *testing.T) {
	var kept, dropped int
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 0))
		options := randomtheory.Options{FiniteSorts: true, Unknowns: true, Either: true, Senses: seed%2 == 0, Numbers: seed >= 200}
		c := walkAtRandom(t, r, randomtheory.Generate(r, options).Text)
		kept += c.kept
		dropped += c.dropped
	}
	if min(kept, dropped) < 500 {
		t.Errorf("only %d moves of kept actions and %d of dropped ones were compared", kept, dropped)
	}
}

func TestAxiomsAndCostsAgreeWithTheRechecks(t *testing.T) {
	var axioms, priced int
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 3))
		options := randomtheory.Options{FiniteSorts: true, Either: seed%3 == 0, Numbers: seed%2 == 0, Derived: true, Costs: true}
		c := walkAtRandom(t, r, randomtheory.Generate(r, options).Text)
		axioms += len(c.task.Axioms)
		priced += c.priced
	}
	if min(axioms, priced) < 100 {
		t.Errorf("only %d axioms and %d costs were compared", axioms, priced)
	}
}

// walkAtRandom compares a theory with its task along one run, unless the task is too large for testtask.
func walkAtRandom(t *testing.T, r *rand.Rand, text string) comparison {
	t.Helper()
	th := testtheory.Parse(t, text)
	if !ground.IsFinite(th, th.Goal) {
		t.Fatalf("this is not finite:\n%s", text)
	}
	c := comparison{
		theory:    th,
		semantics: must.Get(reference.New(th, th.AllFluents()))(t),
		task:      must.Get(ground.Task(t.Context(), th, th.Goal, theory.Call))(t),
		compared:  th.AllFluents(),
	}
	if len(c.task.Atoms) > 64 || len(c.task.Open) > 12 {
		return c
	}
	if err := c.walk(t.Context(), r, must.Get(c.semantics.Initial(t.Context()))(t).Worlds); err != nil {
		t.Fatalf("with atoms %v: %v\n%s", c.task.Atoms, err, text)
	}
	return c
}

type comparison struct {
	theory    *theory.Theory
	semantics *reference.Semantics
	task      *task.Task
	compared  theory.FluentSet

	kept, dropped int // executable moves that were compared
	priced        int // those of them that cost something
}

// walk compares the initial worlds, and then the goal and every ground action at each step of one random run.
func (c *comparison) walk(ctx context.Context, r *rand.Rand, worlds []theory.World) error {
	if got, want := testtask.Initial(c.task), c.project(worlds...); !slices.Equal(got, want) {
		return fmt.Errorf("the initial worlds are %b, want %b", got, want)
	}
	// From here on only the goal's slice counts: the task keeps other atoms just to state the initial constraints.
	c.compared = c.theory.CostedSlice(c.theory.Goal)
	moves := groundActions(c.theory)
	for step := 0; step < 8 && len(worlds) > 0; step++ {
		w := worlds[r.IntN(len(worlds))]
		if want := reference.Holds(w, c.theory.Goal); c.project(w).Knows(c.task.Goal) != want {
			return fmt.Errorf("in %v the goal should be %v", w, want)
		}
		worlds = nil
		for _, m := range moves {
			outcomes, _, _ := c.semantics.Do(theory.Belief{Worlds: []theory.World{w}}, m)
			if err := c.compare(c.project(w), m, outcomes); err != nil {
				return fmt.Errorf("in %v, %v %w", w, m, err)
			}
			if err := c.compareCost(ctx, w, m); err != nil {
				return fmt.Errorf("in %v, %v %w", w, m, err)
			}
			for _, o := range outcomes {
				worlds = append(worlds, o.Belief.Worlds...)
			}
		}
	}
	return nil
}

// compare checks a move against its outcomes in the theory, which are none if its precondition fails.
func (c *comparison) compare(before testtask.Belief, m theory.Move, outcomes []reference.Outcome) error {
	got, want := map[string]testtask.Belief{}, map[string]testtask.Belief{} // by what is sensed
	for _, o := range outcomes {
		want[fmt.Sprint(o.Sensed)] = c.project(o.Belief.Worlds...)
	}
	i := slices.IndexFunc(c.task.Actions, func(a task.Action) bool { return a.Name == m.String() })
	switch {
	case i >= 0 && before.Knows(c.task.Actions[i].Pre):
		c.kept++
		for _, o := range before.Outcomes(c.task.Actions[i]) {
			got[fmt.Sprint(c.task.Actions[i].Observation(o.Sensed))] = o.Belief.Derived(c.task)
		}
	case i < 0 && len(outcomes) > 0:
		c.dropped++
		got[fmt.Sprint(outcomes[0].Sensed)] = before
	}
	if !maps.EqualFunc(got, want, slices.Equal) {
		return fmt.Errorf("leads to %v, want %v", got, want)
	}
	return nil
}

// compareCost checks the most that a move of the task costs in a world.
func (c *comparison) compareCost(ctx context.Context, w theory.World, m theory.Move) error {
	action := slices.IndexFunc(c.task.Actions, func(a task.Action) bool { return a.Name == m.String() })
	if action < 0 || !c.theory.HasCosts() {
		return nil
	}
	steps := testtask.Steps(c.task, c.project(w)[0], action)
	if len(steps) == 0 {
		return nil
	}
	got := slices.Max(seq.Map(steps, func(s testtask.Step) int { return s.Cost }))
	if got > 0 {
		c.priced++
	}
	want, err := certify.Cost(ctx, startingIn(c.theory, w), certify.Chain([]certify.Step{{Move: m}}))
	if err == nil && got != want {
		return fmt.Errorf("costs %d, want %d", got, want)
	}
	return err
}

func startingIn(th *theory.Theory, w theory.World) *theory.Theory {
	there := *th
	there.Init = nil
	for _, f := range th.Fluents {
		extension := theory.Extension{Fluent: f}
		for _, fact := range w {
			if fact.Fluent == f {
				extension.Tuples = append(extension.Tuples, seq.Map(fact.Args, theory.Object.Term))
			}
		}
		if !f.IsDerived() {
			there.Init = append(there.Init, theory.Init{Formula: extension})
		}
	}
	return &there
}

// project restricts worlds of the theory to the task's atoms of the compared fluents.
func (c *comparison) project(worlds ...theory.World) (b testtask.Belief) {
	for _, w := range worlds {
		var bits testtask.World
		for _, fact := range c.semantics.WithDerived(w) {
			if atom := slices.Index(c.task.Atoms, fact.String()); atom >= 0 && c.compared.Has(fact.Fluent) {
				bits |= 1 << atom
			}
		}
		b = append(b, bits)
	}
	slices.Sort(b)
	return slices.Compact(b)
}

func groundActions(th *theory.Theory) (moves []theory.Move) {
	for _, a := range th.Actions {
		for _, args := range tuplesOf(a.Params) {
			moves = append(moves, theory.Move{Action: a, Args: args})
		}
	}
	return moves
}

func tuplesOf(params []*theory.Variable) (tuples [][]theory.Object) {
	if len(params) == 0 {
		return [][]theory.Object{nil}
	}
	last := params[len(params)-1].Sort
	for _, tuple := range tuplesOf(params[:len(params)-1]) {
		for place := range last.Size() {
			tuples = append(tuples, append(slices.Clip(tuple), last.Member(place)))
		}
	}
	return tuples
}
