package ken_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"ken.example/ken"
	"ken.example/ken/internal/recheck/perfect"
	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/randomrules"
	"ken.example/ken/result"
)

// Each has places for two formulas.
var propertyForms = []string{
	"EF (believes(%s) & believes(%s))", "EX^3 believes(%s) | EX^4 believes(%s)", "AG (believes(%s) -> EX believes(%s))",
	"AG (believes(%s) -> AX !believes(%s))", "AG (believes(%s) -> EX^3 believes(%s))", "E(!believes(%s) U believes(%s))",
	"AG EF believes(%s) & EG !believes(%s)", "EF (believes(%s) & AX AX !believes(%s))",
}

// The whole of K is ground by the plain semantics, and written out as a .kb file.
func TestAProgramHasTheVerdictsOfItsWholeK(t *testing.T) {
	verdicts := map[result.Verdict]int{}
	for seed := uint64(0); verdicts[result.True]+verdicts[result.False] < 40*len(propertyForms); seed++ {
		p := randomrules.Generate(seed, randomrules.Options{})
		model := must.Get(perfect.Evaluate(t.Context(), &p.Program, 1<<24))(t)
		if len(model.Instances) < 2 || len(model.Instances)+len(p.Facts) > 20 {
			continue
		}
		instances := func(spell func(ruleset.Atom) string) []string {
			return seq.Map(model.Instances, func(i ruleset.Instance) string {
				rule, ground := p.Rules[i.Rule], func(a ruleset.Atom) string { return spell(a.In(i.Values)) }
				return strings.TrimPrefix(strings.Join(seq.Map(rule.Body, ground), " & ")+" -> "+ground(rule.Head), " -> ")
			})
		}
		formulas := func(spell func(ruleset.Atom) string) []string {
			random := rand.New(rand.NewPCG(seed, 0))
			head := func() string {
				i := model.Instances[random.IntN(len(model.Instances))]
				return spell(p.Rules[i.Rule].Head.In(i.Values))
			}
			return seq.Map(propertyForms, func(form string) string {
				others := [][]string{seq.Map(model.Facts, spell), instances(spell), {spell(p.Goal(seed))}}[random.IntN(3)]
				return fmt.Sprintf(form, others[random.IntN(len(others))], head())
			})
		}
		check := func(name, text string, formulas []string) []result.Property {
			r := must.Get(must.Get(ken.ParseBase(name, []byte(text)))(t).WithCells(2 + int(seed%4/3)))(t)
			return must.Get(r.Check(t.Context(), ken.CheckOptions{Formulas: formulas}))(t).Properties
		}
		plainly := func(a ruleset.Atom) string { return fmt.Sprintf("a%x", p.Atom(a)) }
		want := check("t.kb", strings.Join(append(seq.Map(p.Facts, plainly), instances(plainly)...), "\n"), formulas(plainly))
		for i, got := range check("t.dl", p.Text(), formulas(p.Atom)) {
			if verdicts[got.Verdict]++; got.Verdict != want[i].Verdict {
				t.Fatalf("seed %d: %s is %s, and %s on the whole K of\n%s", seed, got.Name, got.Verdict, want[i].Verdict, p.Text())
			}
		}
	}
	if min(verdicts[result.True], verdicts[result.False]) < 50 {
		t.Errorf("the verdicts are lopsided: %v", verdicts)
	}
}

func TestAFormulaWhosePartCannotBeGroundKeepsItsPlace(t *testing.T) {
	const program = ".decl a, some()\n.decl n(x: number)\na(). n(1). n(2 * x) :- n(x). some() :- n(_)."
	r := must.Get(must.Get(ken.ParseBase("t.dl", []byte(program)))(t).WithCells(2))(t)
	got := must.Get(r.Check(t.Context(), ken.CheckOptions{Formulas: []string{"EF believes(some)", "EF believes(a)"}}))(t).Properties
	if len(got) != 2 || got[0].Verdict != result.Unknown || !strings.Contains(got[0].Reason, "64 bits") || got[1].Verdict != result.True {
		t.Errorf("got %+v", got)
	}
}

func TestTheWholeCurveAgreesWithEachDerivation(t *testing.T) {
	for name, lastCells := range map[string]int{"business-rules.kb": 27, "cases.kb": 5, "must-forget.kb": 5} {
		base := must.Get(ken.LoadBase("examples/" + name))(t)
		curve := must.Get(base.Tradeoff(t.Context(), ken.TradeoffOptions{All: true}))(t).Curve
		if len(curve) != lastCells-curve[0].Cells+1 {
			t.Errorf("%s: got %v, which should run to %d cells", name, curve, lastCells)
		}
		for _, p := range curve {
			if d := must.Get(base.Derive(t.Context(), ken.DeriveOptions{Cells: p.Cells}))(t); d.Steps != p.Steps || d.Steps+d.Overwrites != p.WithOverwrites {
				t.Errorf("%s: got %+v, but a derivation has %d steps and %d overwrites", name, p, d.Steps, d.Overwrites)
			}
		}
	}
}
