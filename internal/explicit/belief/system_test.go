package belief_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"ken.example/ken/internal/explicit/belief"
	"ken.example/ken/internal/explicit/initial"
	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/testtheory"
)

func newSystem(t *testing.T, th *theory.Theory, patterns []theory.Pattern, offline bool, limits limit.Limits) *belief.System {
	t.Helper()
	init := must.Get(initial.Analyse(t.Context(), th))(t)
	program := must.Get(world.NewPacking(th, init.Worlds).NewProgram(t.Context(), th.AllFluents(), th.Actions, patterns))(t)
	limits.Workers = 1
	return belief.NewSystem(program, nil, offline, limits.WithDefaults())
}

// explore goes on until the graph is complete, or has more than some states.
func explore(t *testing.T, system space.System, states int) *space.Explorer {
	t.Helper()
	explorer := must.Get(space.NewExplorer(t.Context(), system, space.Options{Workers: 1}))(t)
	for explorer.Stats().Queue > 0 && explorer.Stats().States <= states {
		if err := explorer.Step(t.Context(), states, 1<<12); err != nil {
			t.Fatal(err)
		}
	}
	return explorer
}

// start returns an agent of the online system, and its first belief.
func start(t *testing.T, th *theory.Theory, patterns ...theory.Pattern) (*belief.Agent, online.State) {
	t.Helper()
	agent := newSystem(t, th, patterns, false, limit.Limits{}).Agent()
	return agent, must.Get(agent.Starts(t.Context()))(t)[0]
}

func named(sort *theory.Sort, n int) theory.Object {
	return theory.Object{Sort: sort, Kind: theory.Named, Index: n}
}

func TestASensedIndividualTakesTheNameThatItIsGiven(t *testing.T) {
	th := testtheory.Parse(t, `
		fluent Left: Object, Right: Object
		action look { senses Left  senses Right }
		init unknown Left & unknown Right`)
	agent, s := start(t, th)
	look, sort := theory.Move{Action: th.Actions[0]}, th.Fluents[0].Value().Sort
	sensed := seq.Map(must.Get(agent.Do(t.Context(), s, look, 7))(t), func(o online.Outcome) []theory.Object { return o.Sensed })
	if got := fmt.Sprint(sensed); got != "[[#7 #7] [#7 #8]]" {
		t.Errorf("sensed %s", got)
	}
	values := []theory.Object{named(sort, 9), named(sort, 2)}
	s = must.Get(agent.Observe(t.Context(), s, look, values))(t)
	if got := fmt.Sprint(agent.Belief(s).Worlds); got != "[[Left = #9 Right = #2]]" {
		t.Errorf("the worlds are %s", got)
	}
	for _, impossible := range [][]theory.Object{{values[1], values[0]}, {values[0], named(sort, 3)}, {theory.Nothing, values[1]}, values[:1]} {
		if must.Get(agent.Observe(t.Context(), s, look, impossible))(t) != nil {
			t.Errorf("%v can be sensed", impossible)
		}
	}
}

func TestASensedNameKeepsItsSort(t *testing.T) {
	th := testtheory.Parse(t, `
		sort Person
		sort Room
		fluent Guest: Person
		action peep(r: Room) { senses Guest }
		init unknown Guest`)
	agent, s := start(t, th)
	peep := theory.Move{Action: th.Actions[0], Args: []theory.Object{named(th.Actions[0].Params[0].Sort, 1)}}
	_, err := agent.Observe(t.Context(), s, peep, []theory.Object{named(th.Fluents[0].Value().Sort, 1)})
	if _, clash := errors.AsType[*online.SortError](err); !clash {
		t.Errorf("got %v", err)
	}
}

func TestWhatCannotBeSeenToHappenIsRefused(t *testing.T) {
	th := testtheory.Parse(t, `
		fluent Broken, On
		exogenous action ring { pre On }
		hidden action fail { add Broken }
		init !Broken & !On`)
	agent, s := start(t, th)
	for _, a := range th.Actions {
		_, err := agent.Do(t.Context(), s, theory.Move{Action: a}, 1)
		if refusal, ok := errors.AsType[*online.Refusal](err); !ok || refusal.World != nil {
			t.Errorf("%s: got %v", a.Name, err)
		}
	}
}

func TestAPatternMatchesWhatIsPinned(t *testing.T) {
	th := testtheory.Parse(t, `
		fluent At(x), Pinned: Object?
		action pin(x) { Pinned := x }
		exogenous action call(x) { pre At(x) }
		init count(At) = 1 & Pinned = none`)
	pin, call := th.Actions[0], th.Actions[1]
	pin.Kind = theory.Pin
	agent, s := start(t, th, theory.Pattern{Action: call, Args: []theory.Term{&theory.Apply{Function: th.Fluents[1]}}})
	for _, step := range []struct {
		action *theory.Action
		name   int
		label  space.Label
		taken  bool
	}{
		{action: call, name: 1, label: space.Label{Kind: space.Event}},
		{action: pin, name: 1, label: space.Label{Kind: space.Choice}, taken: true},
		{action: call, name: 2, label: space.Label{Kind: space.Event}},
		{action: call, name: 1, label: space.Label{Kind: space.Event, Patterns: []int{0}, Unsure: []int{0}}, taken: true},
		{action: call, name: 1, label: space.Label{Kind: space.Event, Patterns: []int{0}}},
	} {
		move := theory.Move{Action: step.action, Args: []theory.Object{named(pin.Params[0].Sort, step.name)}}
		if got := must.Get(agent.Label(t.Context(), s, move))(t); fmt.Sprint(got) != fmt.Sprint(step.label) {
			t.Errorf("%v in %v has the label %v, want %v", move, agent.Belief(s), got, step.label)
		}
		if step.taken {
			s = must.Get(agent.Do(t.Context(), s, move, 1))(t)[0].State
		}
	}
}

func TestAClosureWithoutEndMeetsTheLimitOnObjects(t *testing.T) {
	th := testtheory.Parse(t, "fluent In(x)\nhidden action enter(x) { add In(x) }\ninit In = {}")
	_, err := newSystem(t, th, nil, false, limit.Limits{}).Roots(t.Context())
	if _, crowded := errors.AsType[limit.Crowded](err); !crowded {
		t.Errorf("got %v", err)
	}
}

func TestWorldsAreTalliedByTerms(t *testing.T) {
	th := testtheory.Parse(t, `
		fluent Owner: Object?, N: 0..3
		action ask(x) { pre Owner = x & N + 1 > 2 }
		action check { pre N * N < 2 }
		init unknown Owner & unknown N`)
	agent, s := start(t, th)
	ask := th.Actions[0]
	satisfying, worlds, err := agent.Tally(t.Context(), s, ask.Pre, ask.Params, []theory.Object{named(ask.Params[0].Sort, 1)})
	if err != nil || satisfying.Int64() != 2 || worlds.Int64() != 12 {
		t.Errorf("got %d of %d, %v", satisfying, worlds, err)
	}
	if places := must.Get(agent.Where(t.Context(), s, th.Actions[1].Pre, true))(t); len(places) != 4 {
		t.Errorf("got the worlds %v", places)
	}
}

func TestWhichGraphsMayGrowAndCanBeAbstracted(t *testing.T) {
	const declarations = "fluent F: Object?, N: 0..2\ninit F = none & N = 0\n"
	for _, c := range []struct {
		actions           string
		mayGrow, abstract bool
	}{
		{"action set(x) { F := x  N := N + 1 }", false, true},
		{"action set(x) { either n: 0..2 where n > 0 { N := n  F := x }  senses N = 1 }", true, true},
		{"action set(x) { F := x }\nfair set", false, false},
		{"exogenous action set(x) { F := x }", false, false},
		{"hidden action set(x) { F := x }", true, false},
		{"action draw { either x { F := x } }", false, false},
		{"action draw { either x { F := x }  senses F }", true, false},
		{"action set(x) { either { F := x } or { }  senses N }", true, false},
	} {
		system := newSystem(t, testtheory.Parse(t, declarations+c.actions), nil, false, limit.Limits{})
		if got, want := []bool{system.MayGrow(), system.CanAbstract()}, []bool{c.mayGrow, c.abstract}; !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", c.actions, got, want)
		}
	}
}
