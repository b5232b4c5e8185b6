package reasoner

import (
	"slices"
	"testing"

	"ken.example/ken/internal/ask/modelcheck"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/testkit/must"
)

// plainGraph explores a reasoner by the plain semantics, up to about most states.
func plainGraph(t *testing.T, r *replay.Reasoner, most int) (model *reference.Model, complete bool) {
	t.Helper()
	states := []replay.State{r.Start()}
	model = &reference.Model{Atom: func(state, atom int) property.Truth { return states[state].Atom(atom) }}
	for from := states[0].Number(); from < len(states); from++ {
		state := reference.State{AllMoves: len(states) < most}
		if state.AllMoves {
			for _, action := range states[from].Moves(property.AnyMove) {
				move := reference.Move{AllOutcomes: true}
				for _, o := range must.Get(states[from].Do(action))(t) {
					if move.Outcomes = append(move.Outcomes, o.Number()); o.Number() == len(states) {
						states = append(states, o)
					}
				}
				state.Moves = append(state.Moves, move)
			}
		}
		model.States = append(model.States, state)
	}
	return model, len(states) < most
}

// compare checks random properties of a base, and returns those that the plain semantics could judge.
func compare(t *testing.T, g generator, text string, cells, most int) (b *kb.Base, judged []*kb.Property) {
	t.Helper()
	b = load(t, text)
	var formulas []string
	for range 10 {
		formulas = append(formulas, g.temporal(b, 1+g.IntN(3)))
	}
	b = load(t, text, formulas...)
	plain := &replay.Reasoner{Base: b, Cells: cells}
	model, _ := plainGraph(t, plain, most)
	few := limits
	few.MaxStates = 10 * most
	for i, got := range must.Get(Check(t.Context(), "test.kb", everyProperty(t, b), cells, few))(t).Properties {
		p := b.Properties[i]
		plain.Atoms = p.Atoms
		want := must.Get(model.Check(t.Context(), p.Formula))(t)[0]
		if want == property.Unknown {
			continue
		}
		if judged = append(judged, p); got.Verdict != modelcheck.Verdict(want) || got.Evidence == nil {
			t.Fatalf("%s is %s (%s), and should be %s with %d cells in\n%s", p.Name, got.Verdict, got.Reason, want, cells, text)
		}
	}
	return b, judged
}

const schemas = "rule left: P & Q |- P\nrule tollens: P -> Q, !Q |- !P\nrule widen: P |- P | Q\nrule explode: false |- P"

func TestRuleReasonerAgreesWithThePlainSemantics(t *testing.T) {
	for seed := range 60 {
		g := seeded(seed)
		if _, judged := compare(t, g, g.base(g.pick("", schemas), 4, 2, "A", "B", g.third()), 1+g.IntN(3), 5000); len(judged) < 10 {
			t.Errorf("seed %d: only %d properties were compared", seed, len(judged))
		}
	}
}

func TestClassicalReasonerAgreesWithTheSetsOfAlternatives(t *testing.T) {
	var single, lifted, sets int
	for seed := range 36 {
		g := seeded(seed)
		b, properties := compare(t, g, g.base("reasoner classical", 1, 1, "A", "A", g.third()), 1+g.IntN(2), 300)
		for _, p := range properties {
			switch f, ofSets := restate(b, p); {
			case !ofSets:
				single++
			case len(liftable(f, p.Atoms)) > 0:
				lifted++
			default:
				sets++
			}
		}
	}
	if min(single, lifted, sets) < 25 {
		t.Errorf("compared only %d properties of single alternatives, %d lifted and %d of sets", single, lifted, sets)
	}
}

func TestGraphsHaveThePlainSize(t *testing.T) {
	for seed := range 40 {
		g := seeded(seed)
		text, cells := g.base(g.pick("", schemas, "reasoner classical", "reasoner classical"), 2, 2, "A", "B", g.third()), 1+g.IntN(3)
		b := load(t, text)
		model, complete := plainGraph(t, &replay.Reasoner{Base: b, Cells: cells, Apart: true}, 800)
		if !complete {
			continue
		}
		var transitions int64
		for _, state := range model.States {
			var targets []int
			for _, move := range state.Moves {
				targets = append(targets, move.Outcomes...)
			}
			transitions += int64(len(slices.Compact(slices.Sorted(slices.Values(targets)))))
		}
		got := must.Get(Graph(t.Context(), "test.kb", b, cells, 5, limits))(t)
		if !got.Complete || got.States != len(model.States) || got.Transitions != transitions || len(got.Drawing.States) != min(5, got.States) {
			t.Errorf("%+v should have %d states and %d transitions in\n%s", got, len(model.States), transitions, text)
		}
	}
}
