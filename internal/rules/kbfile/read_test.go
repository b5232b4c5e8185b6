package kbfile

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"ken.example/ken/internal/rules/horn"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

func readBase(ctx context.Context, text, goal string, formulas ...string) (*kb.Base, error) {
	return Read(ctx, &source.File{Name: "t.kb", Text: text}, goal, formulas)
}

func spell(b *kb.Base, ids []kb.ID) string { return strings.Join(seq.Map(ids, b.Text), "; ") }

var bases = []struct{ text, known string }{
	{"W\nproperty p: A(believes(W) W\n disbelieves(W))\nfair & param", "W; fair & param"},
	{"A & B & C\nA & (B & C)\n(A & B) & C", "A & B & C; A & (B & C)"},
	{"A -> B -> C\n(A -> B) -> C", "A -> B -> C; (A -> B) -> C"},
	{"~A ∧ ¬B or not C <-> D", "!A & !B | !C <=> D"},
	{"A & // more\n\n B ->\n C\n(D\n| E)\nP\n(Q)", "A & B -> C; D | E; P; Q"},
	{"P( a,1 )\nQ()\ninit & holds -> goal1\ngoal -> rule\nproperty(next)", "P(a, 1); Q; init & holds -> goal1; goal -> rule; property(next)"},
	{"P(a)\nforall x, y.\n P(x) -> Q(x, b)\ngoal P(c)", "P(a); P(a) -> Q(a, b); P(b) -> Q(b, b); P(c) -> Q(c, b)"},
	{"A\nrule r: P,\n Q |-\n P\nproperty p: AG\n EF believes(A) &\n E[true U\n possible(!disbelieves(A))]\nB", "A; B"},
}

func TestBaseSyntax(t *testing.T) {
	for _, c := range bases {
		if b, err := readBase(t.Context(), c.text, ""); err != nil {
			t.Errorf("%q: %v", c.text, err)
		} else if got := spell(b, b.Known); got != c.known {
			t.Errorf("%q: got %s", c.text, got)
		}
	}
}

func wideBase() string {
	text := "forall w, x, y, z. E(w, x) & E(x, y) & E(y, z) -> Far(w, z)\n"
	for i := range 200 {
		text += fmt.Sprintf("E(c%d, c%d)\n", i, i+1)
	}
	return text
}

var baseFaults = []struct {
	text string
	want []string
}{
	{"A B\nC &\ngoal D\n(E\nF\nG.\nH\n& I", []string{"1:3: expected an operator", "3:1: expected a formula", "4:3: expected an operator or `)`", "6:2:", "8:1:"}},
	{"goal\nA", []string{"1:5: expected a formula, found the end of the line"}},
	{"goal A\ngoal B", []string{"2:1: there is already a goal"}},
	{"reasoner clever", []string{"1:10: there is no reasoner"}},
	{"rule mp: P |- P\nrule r: P(x) |- P", []string{"1:6: `mp` is a built-in", "2:9: in a rule"}},
	{"forall p. p -> A", []string{"1:11: variable `p`"}},
	{"property p: EF C\nproperty q: holds(C)\nproperty r: <read> true\nproperty s: F believes(A)", []string{"1:16:", "2:19: expected `believes`", "3:14: a reasoner has no", "4:13: path operator"}},
	{"property p: forall x. true\nproperty q: E does read\nproperty r: enabled read\nproperty s: true W false\nA + B",
		[]string{"1:13: a property of a reasoner has no quantifiers", "2:15: a reasoner has no named", "3:13: a reasoner has no named", "4:18: path operator `W`", "5:3: unexpected character"}},
	{strings.Repeat("A & ", 10_001) + "A", []string{"1:1: this formula is more than"}},
	{strings.Repeat("!", 1001) + "A", []string{"nested more than"}},
	{wideBase() + "reasoner classical", []string{"1:1: over 201 constants"}},
}

func TestBaseFaults(t *testing.T) {
	for _, c := range baseFaults {
		_, err := readBase(t.Context(), c.text, "")
		if err == nil || !slices.EqualFunc(strings.Split(err.Error(), "\n"), c.want, strings.Contains) {
			t.Errorf("%.60q: got\n%v\nwant %q", c.text, err, c.want)
		}
	}
}

func TestGoalDecidesOmega(t *testing.T) {
	b, err := readBase(t.Context(), "A\ngoal B", "A & A", "believes(B)", "possible(disbelieves(A & A))")
	if err != nil {
		t.Fatal(err)
	}
	outside, inside := b.Properties[0].Atoms[0], b.Properties[1].Atoms[0]
	if len(b.Formulas) != 2 || outside.Possible || outside.Condition.Formula != kb.None ||
		!inside.Possible || inside.Condition.Formula != b.Goal || inside.Condition.Value {
		t.Errorf("Ω is %v, with %+v and %+v", b.Formulas, outside.Condition, inside.Condition)
	}
}

func TestMissing(t *testing.T) {
	for _, c := range []struct{ text, goal, want string }{
		{"A\nA -> B", "B & A", ""},
		{"B\nA & B -> H\nA & H -> I", "I & H", "A"},
		{"A & B -> G\nC -> D\nD -> G", "G", "C"},
		{"A -> B\nB -> A\nB -> G", "G", "B"},
		{"!A -> G", "G", "!A"},
		{"A", "G", "G"},
		{"A & B\nrule left: P & Q |- P", "A", ""},
		{wideBase(), "Far(c7, c10)", ""},
	} {
		b, err := readBase(t.Context(), c.text, c.goal)
		if err != nil {
			t.Fatal(err)
		}
		inferences, err := b.Inferences(t.Context())
		if follows, facts := b.Missing(inferences); err != nil || follows != (c.want == "") || spell(b, facts) != c.want {
			t.Errorf("%.40q, goal %s: got %v, %s, %v", c.text, c.goal, follows, spell(b, facts), err)
		}
	}
}

func TestWhyNotOnDemand(t *testing.T) {
	for goal, want := range map[string]struct{ premise, missing string }{
		"Far(c198, c0)": {premise: "E(c200, c0)", missing: "E(c200, c0)"},
		"Far(c200, c1)": {premise: "E(c200, _)"},
	} {
		_, s, err := ReadLazily(t.Context(), &source.File{Name: "wide.kb", Text: wideBase()}, goal, nil)
		if err != nil {
			t.Fatal(err)
		}
		why := s.WhyNot(t.Context(), horn.NewModel(s.Program))
		if why.Causes[0].Misses[0].Premise.Formula != want.premise || strings.Join(why.Facts, ", ") != want.missing {
			t.Errorf("%s: got %+v", goal, why)
		}
	}
}

// FuzzBase checks that a formula's text, as a goal, reads back as itself.
func FuzzBase(f *testing.F) {
	for _, c := range bases {
		f.Add(c.text)
	}
	for _, c := range baseFaults[:8] {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		file, err := source.Decode("t.kb", []byte(text))
		if err != nil {
			return
		}
		b, err := Read(ctx, file, "", nil)
		if err != nil {
			return
		}
		for id := range kb.ID(min(len(b.Formulas), 20)) {
			if again, err := readBase(t.Context(), "", b.Text(id)); err != nil || again.Text(again.Goal) != b.Text(id) {
				t.Fatalf("%s does not read back: %v", b.Text(id), err)
			}
		}
	})
}
