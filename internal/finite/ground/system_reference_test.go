package ground_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/randomtheory"
	"ken.example/ken/internal/testkit/testtask"
	"ken.example/ken/internal/testkit/testtheory"
)

func TestSystemsAgreeWithTheReference(t *testing.T) {
	seeds := uint64(150)
	if testing.Short() {
		seeds = 60
	}
	compared := map[task.Naming]int{}
	for seed := range seeds {
		r := rand.New(rand.NewPCG(seed, 1))
		text := randomtheory.Generate(r, randomtheory.Options{
			FiniteSorts: seed%5 == 0, Unknowns: seed%3 == 0, Either: true, Numbers: seed%2 == 0, Environment: true, Programs: seed%4 == 1,
		}).Text
		th := testtheory.Parse(t, text)
		for _, s := range newSubject(t, th, th.Properties[r.IntN(len(th.Properties))]).underEachNaming() {
			states, err := s.compare(t, 20)
			if _, isLimit := errors.AsType[limit.Reached](err); err != nil && !isLimit {
				t.Fatalf("seed %d, naming %d: %v\n%s", seed, s.supply.Naming(), err, text)
			}
			compared[s.supply.Naming()] += states
		}
	}
	t.Log(compared)
	if least := slices.Min(slices.Collect(maps.Values(compared))); len(compared) < 3 || least < int(seeds) {
		t.Errorf("too few states were compared under some naming: %v", compared)
	}
}

// subject is a problem, with its plain semantics.
type subject struct {
	*ground.Problem
	semantics *reference.Semantics
	supply    *ground.Supply
	table     *reference.Table
}

// newSubject makes the problem of a property, or of the whole theory if that is nil.
func newSubject(t testing.TB, th *theory.Theory, p *theory.Property) subject {
	t.Helper()
	original, problem := th, &ground.Problem{Theory: th, Actions: th.Actions, Kept: th.AllFluents()}
	if p != nil {
		// The reference runs a lowered action as if it were written, which is wrong for an axiom.
		mayLower := !slices.ContainsFunc(th.Fluents, func(f *theory.Fluent) bool { return f.Next != nil })
		if mayLower && len(th.Programs) > 0 && !th.Programs[0].IsEpistemic {
			c := must.Get(th.Under(th.Programs[0], true))(t)
			problem.Actions = slices.Concat(c.Moves, slices.DeleteFunc(slices.Clone(th.Actions), func(a *theory.Action) bool { return a.Kind == theory.Plain }))
			th, problem.Start = c.Theory, c.Start
		}
		if len(p.Variables) > 0 && mayLower {
			pinned := th.WithPins(p)
			th, p, problem.Actions = pinned.Theory, pinned.Property, slices.Concat(problem.Actions, pinned.Actions)
		}
		if len(p.Variables) == 0 {
			problem.Queries, problem.Patterns = seq.Map(p.Atoms, func(q theory.Query) theory.Formula { return q.Formula }), p.Patterns
		}
		for _, f := range th.Fairness {
			problem.Patterns = slices.AppendSeq(slices.Clip(problem.Patterns), f.Pattern.Instances(nil))
		}
		problem.Theory, problem.Kept = th, th.Slice(problem.Queries...)
		for _, f := range th.Fluents {
			problem.Kept[f.Index] = problem.Kept[f.Index] || f.IsAuxiliary
		}
	}
	problem.Worlds = func(ctx context.Context, yield func(theory.World) bool) error {
		initial, err := must.Get(reference.New(original, problem.Kept[:len(original.Fluents)]))(t).Initial(ctx)
		for i := 0; i < len(initial.Worlds) && yield(slices.Concat(initial.Worlds[i], problem.Start)); {
			i++
		}
		return err
	}
	return subject{Problem: problem, semantics: must.Get(reference.New(th, problem.Kept))(t), supply: ground.NewSupply(problem), table: new(reference.Table)}
}

func (s subject) underEachNaming() []subject {
	if s.supply.Naming() != task.ByRoles {
		return []subject{s}
	}
	pooled := s
	pooled.supply = ground.NewSupply(s.Problem)
	pooled.supply.UsePool()
	return []subject{s, pooled}
}

// settle grows the supply until none of the first states has a shortage.
func (s subject) settle(t testing.TB, maxStates int) (*task.System, []testtask.State, error) {
	for {
		system, err := s.supply.System(new(meter.New(t.Context(), meter.Options{Interval: 1 << 10})))
		if err != nil {
			return nil, nil, err
		}
		states := testtask.Reachable(system, maxStates)
		short := slices.DeleteFunc(seq.Range(0, len(system.Shortages)), func(i int) bool {
			return !slices.ContainsFunc(states, func(state testtask.State) bool { return state.Satisfies(system.Shortages[i]) })
		})
		if len(short) == 0 {
			return system, states, nil
		} else if err := s.supply.Grow(short); err != nil {
			return nil, nil, err
		}
	}
}

// kinds numbers some worlds up to renaming, and returns the set of the numbers.
func (s subject) kinds(worlds ...theory.World) []int {
	kinds := seq.Map(worlds, func(w theory.World) int { return s.table.Intern(reference.Name(w)) })
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

func worldsOf(system *task.System, states []testtask.State) []theory.World {
	return seq.Map(states, func(state testtask.State) theory.World { return system.World(state) })
}

// compare checks the initial states, and all about the first states that are reached, whose number it returns.
func (s subject) compare(t testing.TB, maxStates int) (int, error) {
	system, states, err := s.settle(t, maxStates)
	if err != nil {
		return 0, err
	}
	var initial []theory.World
	if err := s.Worlds(t.Context(), func(w theory.World) bool { initial = append(initial, w); return true }); err != nil {
		return 0, err
	}
	if got := worldsOf(system, testtask.Starts(system)); !slices.Equal(s.kinds(got...), s.kinds(initial...)) {
		return 0, fmt.Errorf("the initial worlds are %v, want %v", got, initial)
	}
	if worlds := worldsOf(system, states); system.Naming != task.ByPool && len(s.kinds(worlds...)) < len(states) {
		return 0, fmt.Errorf("two states are one world among %v", worlds)
	}
	for _, state := range states {
		if err := errors.Join(s.compareFacts(system, state), s.compareSteps(system, state)); err != nil {
			return 0, fmt.Errorf("in %v: %w", system.World(state), err)
		}
	}
	return len(states), nil
}

func (s subject) compareFacts(system *task.System, state testtask.State) error {
	w := system.World(state)
	for _, cell := range system.Cells {
		if len(slices.DeleteFunc(slices.Clone(cell), func(a task.Atom) bool { return !state.Has(a) })) > 1 {
			return fmt.Errorf("the cell %v has two true atoms", cell)
		}
	}
	for i, query := range s.Queries {
		if want := reference.Holds(w, query); state.Satisfies(system.Queries[i]) != want {
			return fmt.Errorf("query %d should be %v", i, want)
		}
	}
	misfires := false
	for _, m := range system.Misfires {
		misfires = misfires || state.Satisfies(m.When)
	}
	// Under a program the reference also tries the actions that it controls.
	if want := s.semantics.Misfire(w); misfires && want == nil || !misfires && want != nil && len(s.Actions) == len(s.Theory.Actions) {
		return fmt.Errorf("misfiring is %v, but the reference finds %v", misfires, want)
	}
	return nil
}

func (s subject) compareSteps(system *task.System, state testtask.State) error {
	w := system.World(state)
	got, want := map[string]bool{}, map[string]bool{}
	label := func(m theory.Move, patterns, outcomes []int) string {
		return fmt.Sprint(m.Action.Name, m.Action.Index, patterns, outcomes)
	}
	for _, m := range s.semantics.Moves(reference.Name(w), true) {
		if slices.Contains(s.Actions, m.Action) {
			want[label(m, s.matched(w, m), s.kinds(s.semantics.DoOffline(w, m)...))] = true
		}
	}
	for i, step := range system.Steps {
		if outcomes := worldsOf(system, state.After(&system.Steps[i])); len(outcomes) > 0 {
			own, want := label(step.Move, step.Patterns, s.kinds(outcomes...)), s.semantics.DoOffline(w, step.Move)
			if got[own] = true; own != label(step.Move, s.matched(w, step.Move), s.kinds(want...)) {
				return fmt.Errorf("%v matches %v and leads to %v, want %v and %v", step.Move, step.Patterns, outcomes, s.matched(w, step.Move), want)
			}
		}
	}
	if !maps.Equal(got, want) {
		return fmt.Errorf("the steps are %v, want %v", got, want)
	}
	return nil
}

// matched lists the patterns that a move matches in a world.
func (s subject) matched(w theory.World, m theory.Move) (numbers []int) {
	for number, p := range s.Patterns {
		plain, matches := theory.Pattern{Action: p.Action, Args: slices.Clone(p.Args)}, p.Action == m.Action.Original()
		for i := 0; matches && i < len(p.Args); i++ {
			if pin, ok := p.Args[i].(*theory.Apply); ok {
				plain.Args[i], matches = nil, w.Has(theory.Fact{Fluent: pin.Function, Args: m.Args[i : i+1]})
			} else if v, ok := p.Args[i].(*theory.Variable); ok && !v.Sort.Finite {
				matches = m.Args[i].Kind != theory.Declared
			}
		}
		if matches && reference.Matches(plain, m.Original(), nil) {
			numbers = append(numbers, number)
		}
	}
	return numbers
}
