package whynot_test

import (
	"context"
	"testing"

	"ken.example/ken/internal/rules/datalog"
	"ken.example/ken/internal/rules/horn"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
)

// The comparison settles the goal at once, while the explanation also asks about a premise that no amount of work decides.
const endless = `.decl even, odd, goal(x: number)
even(0). even(x + 2) :- even(x).
odd(y) :- even(x), x % 2 = 1, y = x % 7.
goal(x) :- x < 0, odd(x).`

func TestAnEndlessPremiseTakesLittleWork(t *testing.T) {
	q := must.Get(datalog.Read(t.Context(), &source.File{Name: "p.dl", Text: endless}, "goal(3)", nil))(t)
	model := horn.NewModel(q.Program)
	why := q.WhyNot(t.Context(), model)
	if len(why.Causes) != 1 || len(why.Causes[0].Misses) != 1 || why.Causes[0].Misses[0].Comparison != "3 < 0" || model.Spent() > 2_000_000 {
		t.Errorf("got %+v, after %d units of work", why, model.Spent())
	}
}

func TestAStoppedExplanationClaimsNothing(t *testing.T) {
	q := must.Get(datalog.Read(t.Context(), &source.File{Name: "p.dl", Text: endless}, "goal(3)", nil))(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if why := q.WhyNot(ctx, horn.NewModel(q.Program)); why == nil || len(why.Causes)+len(why.Facts) > 0 {
		t.Errorf("got %+v", why)
	}
}
