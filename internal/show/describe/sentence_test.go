package describe_test

import (
	"reflect"
	"testing"

	"ken.example/ken/internal/lang/resolve"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
)

func TestSentencesOfFunctions(t *testing.T) {
	for _, c := range []struct{ declarations, init, want string }{
		{"fluent Level: -5..5", "Level + 3 = 0", "init Level = -3\n"},
		{"fluent Level: -5..5", "Level < -2", "init Level >= -5 & Level <= -3\n"},
		{"fluent Level: -5..5", "abs(Level) = 1", "init Level = -1\n   | Level = 1\n"},
		{"fluent Level: 0..2?", "Level = none | Level < 9", "init unknown Level\n"},
		{"fluent Level: 0..2?", "Level != none", "init Level >= 0 & Level <= 2\n"},
		{"fluent Level: 0..3?", "Level != 3", "init Level = none\n   | Level = 0\n   | Level = 1\n   | Level = 2\n"},
		{"fluent Holder: Object?", "count(Holder) = 0", "init Holder = none\n"},
		{"sort Kind = {none} fluent Holder: Object?", "count(Holder) = 0", "init Holder = {}\n"},
		{"def none := 1 fluent Level: 0..2?", "count(Level) = 0", "init Level = {}\n"},
		{"const Ada fluent Holder: Object", "Holder != Ada", "init exists w1: Object.\n    w1 != Ada\n  & Holder = w1\n"},
		{"sort Step = {Idle, Busy} fluent Pc(p: -1..0): Step", "forall p. Pc(p) = Idle", "init Pc = {(-1, Idle), (0, Idle)}\n"},
		{"fluent X: 0..1, Y: 0..1", "X != Y", "init X = 0 & Y = 1\n   | X = 1 & Y = 0\n"},
	} {
		worlds := func(init string) (*resolve.Module, theory.Belief) {
			m := must.Get(resolve.Theory(&source.File{Text: c.declarations + "\n" + init}))(t)
			return m, must.Get(reference.NewInit(m.Theory).Belief(t.Context(), m.Theory.AllFluents()))(t)
		}
		m, belief := worlds("init " + c.init)
		got := must.Get(describe.Sentences(t.Context(), m, belief, map[string]bool{}))(t).Text
		if got != c.want {
			t.Errorf("%s: got\n%swant\n%s", c.init, got, c.want)
		}
		if _, reread := worlds(got); !reflect.DeepEqual(describe.Belief(reread), describe.Belief(belief)) {
			t.Errorf("%s reads back as %v, want %v", got, reread, belief)
		}
	}
}
