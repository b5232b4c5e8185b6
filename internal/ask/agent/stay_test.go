package agent

import (
	"testing"

	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

func TestEvidenceWithStaysReplays(t *testing.T) {
	for name, c := range map[string]struct {
		theory string
		want   result.Verdict
	}{
		"a lasso and its letter stay in one state": {want: result.True, theory: `
			fluent P  init !P
			exogenous action on { add P }
			exogenous action off { del P }
			fair on, off
			property p: EG EX holds(P)`},
		"a loop closes by a stay, under other names": {want: result.False, theory: `
			fluent P  init !P
			exogenous action e(x) { add P }
			fair e
			property p: AF exists o: Object. AX holds(!P)`},
		"two choices reach one dead end, under different names": {want: result.False, theory: `
			sort O  fluent H: O?, J: O?  init H = none & J = none
			action a(x: O) { pre H = J  either y: O { H := y } }
			property p: AF exists o: O. AG EF holds(J != none)`},
		"a path too large for a tableau stays beside the events of its letters": {want: result.True, theory: `
			fluent C: 1..30  init C = 1
			exogenous action go(n: 1..30) { C := n }
			property p: E ((forall n. F (holds(C = n) & !does go)) & G <go> holds(C = 3))`},
	} {
		t.Run(name, func(t *testing.T) {
			s := &sample{Model: load(t, c.theory)}
			check := must.Get(s.Check(t.Context(), s.Theory.Properties, upTo(0)))(t)
			if p := check.Properties[0]; p.Verdict != c.want || p.Evidence == nil || len(p.Evidence.Nodes) == 0 || s.replayed(t, check) != result.True {
				t.Errorf("got %+v, want %v and steps that replay", p, c.want)
			}
		})
	}
}

func TestEvidenceSaysWhatIsEnabled(t *testing.T) {
	m := load(t, `fluent P  init !P  exogenous action e { add P }  property p: !enabled e`)
	e := must.Get(m.Check(t.Context(), m.Theory.Properties, upTo(0)))(t).Properties[0].Evidence
	if atoms := e.Nodes[0].Atoms; len(atoms) != 1 || atoms[0].Formula != "enabled e" || !atoms[0].Holds {
		t.Errorf("got %+v", atoms)
	}
}
