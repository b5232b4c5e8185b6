package belief_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/explicit/belief"
	"ken.example/ken/internal/explicit/initial"
	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/testtheory"
)

// under returns the online system of a theory's first program.
func under(t *testing.T, text string, certain bool) (*theory.Controlled, *belief.System) {
	t.Helper()
	th := testtheory.Parse(t, text)
	init, c := must.Get(initial.Analyse(t.Context(), th))(t), must.Get(th.Under(th.Programs[0], certain))(t)
	packing := world.NewPacking(c.Theory, func(ctx context.Context, _ theory.FluentSet, yield func(theory.World) bool) error {
		return init.Worlds(ctx, th.AllFluents(), func(w theory.World) bool { return yield(slices.Concat(w, c.Start)) })
	})
	program := must.Get(packing.NewProgram(t.Context(), c.Theory.AllFluents(), c.Moves, nil))(t)
	return c, belief.NewSystem(program, nil, false, limit.Limits{Workers: 1}.WithDefaults())
}

// runs spells each longest run of up to some moves, with the variables that are live after each.
func runs(t *testing.T, c *theory.Controlled, agent online.Agent, s online.State, moves int) (all []string) {
	t.Helper()
	for _, move := range must.Get(agent.Moves(t.Context(), s, len(s.Names())+1, true))(t) {
		for _, o := range must.Get(agent.Do(t.Context(), s, move, 1))(t) {
			step, rests := move.Original().String(), []string(nil)
			_, variables, done := c.Strip(agent.Belief(o.State))
			if done {
				step = "end"
			}
			if len(variables) > 0 {
				step += strings.ReplaceAll(fmt.Sprint(variables), " = ", "=")
			}
			if moves > 1 {
				rests = runs(t, c, agent, o.State, moves-1)
			}
			if rests == nil {
				all = append(all, step)
			}
			for _, rest := range rests {
				all = append(all, step+" "+rest)
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

type programCase struct {
	program       string
	moves, states int
	runs          string
}

func (p programCase) check(t *testing.T, declarations string, certain bool) {
	t.Helper()
	c, system := under(t, declarations+"\nprogram main { "+p.program+" }", certain)
	agent := system.NewAgent()
	got := strings.Join(runs(t, c, agent, must.Get(agent.Starts(t.Context()))(t)[0], p.moves), "; ")
	if states := explore(t, system, 1000).Stats().States; got != p.runs || states != p.states {
		t.Errorf("%s, certain %v: got %d states and %q, want %d and %q", p.program, certain, states, got, p.states, p.runs)
	}
}

func TestRunsOfPrograms(t *testing.T) {
	const declarations = `sort N = 1..2
		fluent At: N  init At = 1
		action a  action b  action c  action p(n: N)  action q(n: N)  action go(n: N) { pre At != n  At := n }`
	for _, p := range []programCase{
		{"", 2, 2, "end"},
		{"repeat { repeat { do a } }", 2, 3, "a a; a end; end"},
		{"repeat { test true }  do a", 3, 3, "a end"},
		{"do go(At + 1)  do go(At + 1)", 3, 2, "go(2)"},
		{"pick x: 0..5 { do go(x)  do p(x) }", 3, 4, "go(2)[x=2] p(2) end"},
		// A variable is picked with a step that does not read it, and dies in a test.
		{"pick x: N { do a  test x = 2  do b }", 3, 5, "a[x=1]; a[x=2] b end"},
		// The old value is tested in the step that picks the new one.
		{"loop { pick x: N { do p(x)  test x = 1 } }", 2, 3, "p(1)[x=1] p(1)[x=1]; p(1)[x=1] p(2)[x=2]; p(2)[x=2]"},
		// A variable lives while any thread needs it.
		{"pick x: N where x = 2 { parallel { do p(x) } and { do a  do q(x)  do b } }", 4, 9,
			"a[x=2] p(2)[x=2] q(2) b; a[x=2] q(2)[x=2] b[x=2] p(2); a[x=2] q(2)[x=2] p(2) b; p(2)[x=2] a[x=2] q(2) b"},
		// One step leaves the threads, forgets their variables, and starts them again.
		{"loop { parallel { pick x: N where x = 1 { do a  test x = 1 } } and { do b } }", 3, 4,
			"a[x=1] b[x=1] a[x=1]; a[x=1] b[x=1] b; b a[x=1] a[x=1]; b a[x=1] b"},
		{"parallel { parallel { do a } and { do b }  do c } and { test At = 1 }", 4, 6, "a b c end; b a c end"},
		{"priority { do go(1)  do a } else { do go(2)  do b }", 5, 6, "go(2) go(1) a b end"},
		{"priority { priority { test false } else { do go(_) } } else { do b }", 2, 3, "go(2) b"},
		// Priority is among the threads for one value.
		{"pick x: N { priority { do go(x) } else { do p(x) } }", 1, 5, "go(2)[x=2]; p(1)[x=1]"},
	} {
		p.check(t, declarations, true)
		p.check(t, declarations, false)
	}
}

func TestGuardsAreAboutTheWholeBelief(t *testing.T) {
	const declarations = `sort N = 1..3  sort Person
		rigid Secret: N, AtDoor: Person, Other: Person
		init Secret < 3 & unknown AtDoor & Other != AtDoor
		action a  action b  action p(n: N)  action greet(x: Person)  action look { senses AtDoor }`
	for _, p := range []programCase{
		{"pick n: N where Secret = n { do a }", 1, 1, ""},
		{"if holds(Secret = 1) { do a } else { do b }", 1, 3, "b"},
		// Nothing but the guard reads the argument.
		{"pick n: N where possible(Secret = n - 1) { do p(n) }", 1, 3, "p(2); p(3)"},
		{"do greet(AtDoor)", 1, 1, ""},
		{"do look  do greet(AtDoor)", 2, 4, "look greet(#1)"},
		{"priority { do greet(AtDoor) } else { do look  do a }", 3, 5, "look greet(#1) a"},
		// A new name may be any unknown individual, but only one.
		{"pick x: Person where possible(AtDoor = x) & possible(Other = x) { do a }", 1, 3, "a"},
		{"pick x: Person where possible(AtDoor = x & Other = x) { do a }", 1, 1, ""},
		{"pick x: Person, y: Person where possible(AtDoor = x & Other = y) { do greet(x) }", 1, 3, "greet(#1)"},
		{"pick x: Person where AtDoor != x { do a }", 1, 1, ""},
		{"do look  pick x: Person where holds(Other != x) & !possible(AtDoor != x) { do a }", 2, 4, "look a"},
	} {
		p.check(t, declarations, false)
	}
}

func TestAxiomsSeeTheOriginalActionAndNoEnding(t *testing.T) {
	c, system := under(t, `sort N = 1..2
		fluent Last(n: N)  init Last = {}
		action p(n: N)
		next Last(n) := does p(n)
		program main { pick x: N, y: N where x = 2 & y = 1 { do p(x)  test y = 1 } }`, true)
	agent := system.NewAgent()
	s := must.Get(agent.Starts(t.Context()))(t)[0]
	for range 2 {
		move := must.Get(agent.Moves(t.Context(), s, 1, true))(t)[0]
		s = must.Get(agent.Do(t.Context(), s, move, 1))(t)[0].State
		if b, _, _ := c.Strip(agent.Belief(s)); fmt.Sprint(b.Worlds) != "[[Last(2)]]" {
			t.Errorf("after %s: %v", move, b.Worlds)
		}
	}
}

func TestAFalseGuardIsARefusal(t *testing.T) {
	c, system := under(t, "fluent P  init !P  action a  program main { test possible(P)  do a }", false)
	agent := system.NewAgent()
	_, err := agent.Do(t.Context(), must.Get(agent.Starts(t.Context()))(t)[0], theory.Move{Action: c.Moves[0]}, 1)
	if _, ok := errors.AsType[*online.Refusal](err); !ok {
		t.Errorf("got %v", err)
	}
}
