package agent

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/testkit/must"
)

// tangler writes programs over a small fixed theory, so that they can nest deeper than those of random theories.
type tangler struct {
	*rand.Rand
	variables int
}

func (g *tangler) among(options ...string) string { return options[g.IntN(len(options))] }

func (g *tangler) object(scope []string) string {
	return g.among(slices.Concat(scope, scope, []string{"K", "Held"})...)
}

func (g *tangler) condition(scope []string) string {
	f := g.among("P", "!P", g.object(scope)+" = "+g.object(scope), g.object(scope)+" != "+g.object(scope))
	return fmt.Sprintf(g.among("%s", "%s", "%s", "%s", "%s", "%s", "possible(%s)", "!holds(%s)"), f)
}

func (g *tangler) command(depth int, scope []string) string {
	part := func() string { return g.command(depth-1, scope) }
	if depth == 0 {
		return g.among("do flip", "do look", "do on", "do take("+g.object(scope)+")", "do show("+g.object(scope)+")", "test "+g.condition(scope), "")
	}
	switch g.IntN(10) {
	case 0, 1:
		g.variables++
		x := fmt.Sprint("x", g.variables)
		return fmt.Sprintf("pick %s: O { %s }", x, g.command(depth-1, append(slices.Clip(scope), x)))
	case 2:
		return fmt.Sprintf("%s { %s }", g.among("repeat", "loop", "while "+g.condition(scope)), part())
	case 3:
		return fmt.Sprintf("choose { %s } or { %s }", part(), part())
	case 4:
		return fmt.Sprintf("parallel { %s } and { %s }", part(), part())
	case 5:
		return fmt.Sprintf("priority { %s } else { %s }", part(), part())
	case 6:
		return g.command(0, scope)
	case 7:
		return "repeat { " + part() + " }"
	}
	return part() + "\n" + part()
}

func TestNestedProgramsAgreeWithReference(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		g := &tangler{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
		text := fmt.Sprintf(`%s  fluent P, Held: O  init %s
			action flip { when P { del P } else { add P } }  action on { pre !P  add P }  action look { senses Held }
			action take(x: O) { pre Held != x  Held := x }  action show(x: O)
			program main { %s }`,
			g.among("sort O = {K, L}", "sort O  const K: O"), g.among("!P & Held = K", "!P & unknown Held", "unknown P & Held = K"), g.command(3+g.IntN(3), nil))
		m := must.Get(load(t, text).Under("main"))(t)
		semantics := must.Get(reference.New(m.Theory, m.Theory.AllFluents()))(t)
		initial := must.Get(semantics.Initial(t.Context()))(t)
		for _, offline := range []bool{false, true} {
			if offline && m.program.IsEpistemic {
				continue
			}
			want := must.Get(semantics.ExploreUnder(t.Context(), m.program, reference.Starts(initial, offline), offline, 200))(t)
			got := must.Get(m.Graph(t.Context(), offline, 0, upTo(400)))(t)
			if want.Complete && (got.States != len(want.States) || got.Transitions != int64(want.Transitions())) {
				t.Errorf("seed %d, offline %v: got %+v, want %d states and %d transitions of\n%s", seed, offline, got, len(want.States), want.Transitions(), text)
			}
		}
	}
}
