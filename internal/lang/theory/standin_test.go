package theory_test

import (
	"strings"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/testkit/testtheory"
)

func TestOnlyInertActionsWithOnePreconditionShareAStandIn(t *testing.T) {
	th := testtheory.Parse(t, `
		sort S = {A, B}
		fluent Kept, Watched, Other, Link(x: S, y: S)
		next Watched := does watched
		action first   { add Other }
		action second  { del Other }
		action changes { when Link(A, A) { either { } or { add Kept } } }
		action sensing { senses Kept }
		action watched
		action named
		action loop(x)    { pre Link(x, x) }
		action again(y)   { pre Link(y, y) }
		action edge(x, y) { pre Link(x, y) }
		action some(x)    { pre exists y. Link(x, y) }
		action all(x)     { pre forall y. Link(x, y) }
		action fromA      { pre Link(A, B) }
		action fromB      { pre Link(B, A) }
		init !Kept & !Watched & !Other & unknown Link
		property p: <named> holds(Kept & Watched)`)
	p := th.Properties[0]
	var got []string
	for _, a := range theory.NewStandIns(th).On(th.Slice(p.Atoms[0].Formula), p.Patterns) {
		got = append(got, a.Name)
	}
	if want := "first first changes sensing watched named loop loop edge some all fromA fromB"; strings.Join(got, " ") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, " "), want)
	}
}

func TestKindsTermsAndMisfiresKeepActionsApart(t *testing.T) {
	th := testtheory.Parse(t, `
		fluent X: 0..9, Y: 0..9
		action first  { pre X + 1 < 5 }
		action second { pre X + 1 < 5 }
		action other  { pre X + 2 < 5 }
		action equal  { pre X + 1 <= 5 }
		action risky  { pre X + 1 < 5  Y := X - 1 }
		exogenous action event { pre X + 1 < 5 }
		hidden action unseen   { pre X + 1 < 5 }
		init X = 0 & Y = 0`)
	var got []string
	for _, a := range theory.NewStandIns(th).On(th.Slice(), nil) {
		got = append(got, a.Name)
	}
	if want := "first first other equal risky event unseen"; strings.Join(got, " ") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, " "), want)
	}
}
