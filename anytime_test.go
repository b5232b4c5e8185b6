package ken_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ken.example/ken"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

// ringProgram has a million instances that can fire, and each bears on every goal.
func ringProgram() string {
	var text strings.Builder
	text.WriteString(".decl e, p(a: number, b: number)\np(x, y) :- e(x, y).\np(x, z) :- p(x, y), p(y, z).\n")
	for i := range 100 {
		fmt.Fprintf(&text, "e(%d, %d).\n", i, (i+1)%100)
	}
	return text.String()
}

func TestOptimaOfBasesTooLargeToGround(t *testing.T) {
	const endless = ".decl nat, even(x: number)\nnat(0).\nnat(x + 1) :- nat(x).\neven(x) :- nat(x), x % 2 = 0.\n"
	for _, c := range []struct {
		program, goal string
		cells, steps  int // 0 if the goal does not follow
	}{
		{program: ringProgram(), goal: "p(0, 1)", cells: 2, steps: 3},
		{program: ringProgram(), goal: "p(0, 2)", cells: 3, steps: 9},
		{program: endless, goal: "nat(5)", cells: 2, steps: 11},
		{program: endless, goal: "nat(1) & (nat(0) -> nat(1))", cells: 2, steps: 4},
		{program: endless, goal: "nat(-2) -> even(-2)", cells: 1, steps: 1},
		{program: endless, goal: "nat(3) -> even(3)"},
	} {
		d := must.Get(must.Get(ken.ParseBase("t.dl", []byte(c.program)))(t).Derive(t.Context(), ken.DeriveOptions{Goal: c.goal}))(t)
		if d.Cells != c.cells || d.Steps != c.steps || d.Optimal != (c.steps > 0) || d.Result == result.Unsettled {
			t.Errorf("%s: got %+v", c.goal, d)
		}
	}
}

func TestALimitLeavesADerivationAndBounds(t *testing.T) {
	const goal, cells, steps = "p(0, 5)", 3, 27
	base, limits := must.Get(ken.ParseBase("t.dl", []byte(ringProgram())))(t), ken.Limits{MaxStates: 1}
	for _, asked := range []int{0, cells} {
		d := must.Get(base.Derive(t.Context(), ken.DeriveOptions{Limits: limits, Goal: goal, Cells: asked}))(t)
		if d.Optimal || d.Reason == "" || d.Steps < steps || d.AtLeast < 3 || d.AtLeast > steps || d.CellsAtLeast > cells {
			t.Errorf("in %d cells: got %+v", asked, d)
		}
	}
	curve := must.Get(base.Tradeoff(t.Context(), ken.TradeoffOptions{Limits: limits, Goal: goal}))(t)
	if curve.Complete || len(curve.Curve) == 0 || curve.StepsAtLeast < 3 || curve.StepsAtLeast > steps {
		t.Errorf("got %+v", curve)
	}
}

func TestGroundingOnDemandKeepsTheShapeOfFormulas(t *testing.T) {
	const small = `E(a, b)
E(b, c)
forall x. Thing(x)
forall x, y. E(x, y) -> Near(x, y)
forall x, y, z. (Near(x, y) & Thing(x)) & (Near(y, z) & Thing(x)) -> Far(x, z)
forall x, y. Thing(y) & (Far(x, c) & Near(x, b)) -> Sees(x, y)
goal Sees(a, d) & Far(a, c)
`
	const variables, grouped = "h, i, j, k, l, m, n, o, p, q, r, s", "Near(a, b) & Thing(a) & (Near(b, c) & Thing(a)) -> Far(a, c)"
	derive := func(text string) *result.Derivation {
		return must.Get(must.Get(ken.ParseBase("t.kb", []byte(text)))(t).Derive(t.Context(), ken.DeriveOptions{}))(t)
	}
	eager, lazy := derive(small), derive(small+"forall "+variables+". Idle("+variables+")")
	isRead := slices.ContainsFunc(lazy.Derivation, func(step result.DerivationStep) bool { return step.Writes[0] == grouped })
	if !isRead || !lazy.Optimal || lazy.Cells != eager.Cells || lazy.Steps != eager.Steps {
		t.Errorf("got %+v, want %+v", lazy, eager)
	}
}
