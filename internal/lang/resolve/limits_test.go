package resolve_test

import (
	"fmt"
	"strings"
	"testing"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
)

// numbered writes a line for each i below n, with i and i+1 as its arguments.
func numbered(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format+"\n", i, i+1)
	}
	return b.String()
}

func TestLimits(t *testing.T) {
	deep := func(open string) string { return strings.Repeat(open, 5000) }
	for name, c := range map[string]struct{ text, want string }{
		"parentheses":        {"init " + deep("("), "levels deep"},
		"negations":          {"init " + deep("!"), "levels deep"},
		"quantifiers":        {"init " + deep("exists x. "), "levels deep"},
		"blocks":             {"action a {" + deep("when true {") + deep("}") + "}", "levels deep"},
		"modalities":         {"property p: " + deep("<-> "), "levels deep"},
		"until":              {"property p: E(" + deep("true U "), "levels deep"},
		"letters":            {"property p: " + deep("AG") + " true", "levels deep"},
		"power":              {"property p: EX^999999999 true", "levels deep"},
		"doubling":           {numbered(60, "def D%d := D%d & D%[2]d") + "def D60 := true", "adds more than"},
		"counts":             {"init " + strings.Repeat("count(x. ", 60) + "true" + strings.Repeat(") = 1", 60), "adds more than"},
		"sums":               {"init 0 = " + deep("1 + "), "levels deep"},
		"signs":              {"init 0 = " + deep("-"), "levels deep"},
		"functions":          {"init 0 = " + deep("abs("), "levels deep"},
		"else when":          {"action a {" + deep("when true { } else ") + "{ } }", "levels deep"},
		"arguments":          {"fluent X: 0..1  def D(n) := n % 2 + n % 2  init X = " + strings.Repeat("D(", 60) + "X" + strings.Repeat(")", 60), "adds more than"},
		"instances":          {"property p: forall a: 1..1000, b: 1..1000. true", "instances"},
		"wide range":         {"property p: forall a: 1..1000000000. true", "instances"},
		"large instances":    {"property p: forall a: 1..50000. true" + deep(" & true"), "adds more than"},
		"temporal defs":      {numbered(60, "def D%d := AX D%d & D%[2]d") + "def D60 := true", "adds more than"},
		"temporal depth":     {numbered(2000, "def D%d := AX D%d") + "def D2000 := true  property p: D0", "levels deep"},
		"temporal arguments": {numbered(60, "def D%d(n) := D%d(n + n)") + "def D60(n) := holds(n = 0)  property p: D0(1)", "adds more than"},
		"commands":           {"program p {" + deep("loop {") + deep("}") + "}", "levels deep"},
		"else if":            {"program p {" + deep("if true { } else ") + "{ } }", "levels deep"},
		"calls":              {numbered(60, "program p%d { do p%d  do p%[2]d }") + "program p60 { }", "commands, subformulas and arguments"},
		"chained calls":      {numbered(1500, "program p%d { do p%d }") + "program p1500 { }", "more than 1000 deep"},
		"threads":            {"program p { parallel a: 1..1000000000, b: 1..1000000000 { } }", "commands, subformulas and arguments"},
		"equivalences":       {"program p { test " + strings.Repeat("(holds(true) <=> ", 60) + "true" + strings.Repeat(")", 60) + " }", "adds more than"},
		"chained defs":       {numbered(20_000, "def D%d := !D%d") + "def D20000 := true", "operators deep"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := load(c.text)
			checkOneError(t, err, c.want)
		})
	}
	mustLoad(t, "property p: EX^1000 true  init "+strings.Repeat("(", 1000)+"true"+strings.Repeat(")", 1000))
}

func TestNestedSumsAreCheckedWithinABudget(t *testing.T) {
	mustLoad(t, "fluent P(x), F(x): 0..1?  init P = {} & F = {}  next P(x) := "+strings.Repeat("sum(n: 0..0. ", 80)+"F(x)"+strings.Repeat(")", 80)+" > 0 & P(x)")
}

func TestErrorsAreCapped(t *testing.T) {
	_, err := load(numbered(50_000, "init P%d(C%d)"))
	if got := len(errorsOf(t, err)); got != source.MaxErrors+1 {
		t.Errorf("got %d errors", got)
	}
}

func depth(f *property.Formula) int {
	if f == nil {
		return 0
	}
	return 1 + max(depth(f.Left), depth(f.Right))
}

func TestLongChainsStayShallow(t *testing.T) {
	const n = 100_000
	m := mustLoad(t, "const "+numbered(n, "C%[1]d,")+"C  fluent P(x), Q"+
		" init P = {"+numbered(n, "C%[1]d,")+"C}"+
		" init Q"+strings.Repeat(" & Q", n)+
		" property all: true"+strings.Repeat(" & true", n)+
		" property implied: true"+strings.Repeat(" -> true", n))
	if got := len(m.Theory.Init[0].Formula.(theory.Extension).Tuples); got != n+1 {
		t.Errorf("got %d tuples", got)
	}
	if got := len(m.Theory.Init[1].Formula.(theory.And)); got != n+1 {
		t.Errorf("got %d conjuncts", got)
	}
	for _, p := range m.Theory.Properties {
		if d, leaves := depth(p.Formula), strings.Count(p.Formula.String(), "true"); d > 1000 || leaves != n+1 {
			t.Errorf("%s has depth %d and %d operands", p.Name, d, leaves)
		}
		checkRoundTrip(t, m, p)
	}
}
