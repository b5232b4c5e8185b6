package resolve_test

import (
	"strings"
	"testing"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/testkit/must"
)

const acrossStates = `
	sort Loc = {Dock, Hold}
	fluent At(x: Object, l: Loc), E(x, y), Level: -1..1
	action move(x, l: Loc)  action set(n: 0..1)
	init At = {} & E = {} & Level = 0
	def Linked(t) := holds(exists x. E(x, t))
	def All(t) := forall x. holds(E(x, t))
	def Scaled(n) := holds(Level = -n * 2)
	def Soon(l) := F does move(_, l)
	def Sets := does set
	def Unset := holds(Level = none)
`

// leaves lists the texts of the instances, atoms and patterns of a property.
func leaves(p *theory.Property) string {
	var texts []string
	for f := range p.Formula.Subformulas() {
		if f.Op == property.Instance || f.Op == property.Atom || f.HasPattern() {
			texts = append(texts, f.Text)
		}
	}
	return strings.Join(texts, "; ")
}

func TestValuesAndArgumentsAreWrittenIntoAtoms(t *testing.T) {
	m := mustLoad(t, acrossStates)
	for text, want := range map[string]string{
		"forall l. holds(At(_,l))":                    "l = Dock; holds(At(_, Dock)); l = Hold; holds(At(_, Hold))",
		"exists n. enabled set(n) & holds(n-1<Level)": "n = 0; set(0); holds(0 - 1 < Level); n = 1; set(1); holds(1 - 1 < Level)",
		"forall n: -1..-1. Scaled(n) & Scaled(n + 1)": "n = -1; holds(Level = --1 * 2); holds(Level = -(-1 + 1) * 2)",
		"A forall l. Soon(l) W Sets":                  "l = Dock; move(_, Dock); set; l = Hold; move(_, Hold); set",
		"forall l: 1..1. holds(exists l. At(_, l))":   "l = 1; holds(exists l. At(_, l))",
		"forall x. Linked(x) & All(x)":                "holds(exists x_1. E(x_1, x)); holds(E(x_1, x))",
		"forall x. holds(E(x, x)) & forall x. All(x)": "holds(E(x, x)); holds(E(x_2, x_1))",
		"forall none. holds(E(none, _)) | Unset":      "holds(E(none_1, _)); holds(Level = none)",
		"mu Z. exists x, l. <move(x, l)> Z":           "l = Dock; move(x, Dock); l = Hold; move(x, Hold)",
		"(exists l, x. holds(At(x, l))) & true":       "l = Dock; holds(At(x, Dock)); l = Hold; holds(At(x, Hold))",
	} {
		p, err := m.Property("p", text)
		switch {
		case err != nil:
			t.Errorf("%s: %v", text, err)
		case leaves(p) != want:
			t.Errorf("%s:\ngot  %s\nwant %s", text, leaves(p), want)
		default:
			checkRoundTrip(t, m, p)
		}
	}
}

func TestOnlyATermHidesNone(t *testing.T) {
	for _, other := range []string{"action none", "sort none", "fluent none  init none", "def none := true"} {
		p := must.Get(mustLoad(t, acrossStates+other).Property("p", "holds(none = Level) & forall none. Unset"))(t)
		if len(p.Atoms) != 2 || p.Atoms[1].Formula.(theory.Equal).Right != (theory.None{}) {
			t.Errorf("with %s: got %+v", other, p.Atoms)
		}
	}
}

func TestEachQuantifierOverAnInfiniteSortHasItsVariable(t *testing.T) {
	m := mustLoad(t, acrossStates)
	for text, want := range map[string][3]int{ // variables, atoms and patterns
		"(forall x. <move(x, _)> holds(E(x, x))) & exists x. <move(x, _)> holds(E(x, x))": {2, 2, 2},
		"holds(E(_, _)) & forall x. holds(E(_, _)) & holds(E(x, _)) & holds(E(x, _))":     {1, 2, 0},
		"forall l. exists x. holds(At(x, l)) & holds(E(x, x))":                            {1, 3, 0},
		"forall x. All(x) & All(x)": {3, 2, 0},
	} {
		p := must.Get(m.Property("p", text))(t)
		if got := [3]int{len(p.Variables), len(p.Atoms), len(p.Patterns)}; got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
		checkRoundTrip(t, m, p)
	}
}

func TestEachPatternOfAFairnessListStandsAlone(t *testing.T) {
	fairness := mustLoad(t, acrossStates+"strongly fair forall l. move(_, l), set(1)  fair set").Theory.Fairness
	if len(fairness) != 3 || !fairness[1].Strong || fairness[2].Strong {
		t.Fatalf("got %+v", fairness)
	}
	moves, sets := fairness[0].Pattern.Args, fairness[1].Pattern.Args
	if moves[0] != nil || theory.SortOf(moves[1]).Name != "Loc" || sets[0] != theory.Number(1) || fairness[2].Pattern.Args[0] != nil {
		t.Errorf("got %+v", fairness)
	}
}
