package initial

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/testkit/testtheory"
)

// termGrammar expands each $word to one of its alternatives. Past a depth it takes one of the first two, which do not
// recurse. The ranges overlap in part, so that terms often fall outside a sort.
var termGrammar = map[string][]string{
	"object": {"C", "u", "H", "H"},
	"number": {"$leaf", "$leaf", "$leaf", "G($number)", "F($object)", "($number $operator $number)", "max($number, $number)", "abs($number)",
		"sum(§i: 0..2. $number)", "count(§i: -1..1. $formula)", "sum(§x. F(§x))", "count(§x. P(§x) & $formula)"},
	"leaf":     {"X", "X", "k", "k", "0", "1", "-1", "2"},
	"operator": {"+", "-", "*", "/", "%"},
	"formula": {"$leaf = $leaf", "P($object)", "$number = $number", "$number < $number", "$number >= $number", "$number = none", "$object = $object",
		"H = none", "!($formula)", "($formula | $formula)", "($formula & $formula)", "($formula <=> $formula)", "(exists §i: 0..2. $formula)",
		"(forall §i: -1..0. $formula)", "(exists §x: Object. $formula)", "(forall §x: Object. $formula)", "G = {(0, $number), ($number, $number)}",
		"F = {($object, $number)}", "P = {$object}", "(exists §i: 0..1. §i = $number & $formula)"},
	"boundsP": {"P = {}", "P = {$object}", "count(P) <= 1", "(forall §x. P(§x) -> §x = $object)", "(forall §x. P(§x) -> F(§x) >= $number)",
		"count(P) < $number", "($boundsP | $boundsP)", "(forall §x. P(§x) -> $formula)"},
	"boundsF": {"F = {}", "count(F) <= 1", "F = {($object, $number)}", "(forall §x. F(§x) != none -> P(§x))", "(forall §x. F(§x) = none | §x = $object)",
		"count(§x. F(§x) != none) + count(P) <= 1", "($boundsF | $boundsF)", "(forall §x. F(§x) != none -> $formula)",
		"(forall §x. F(§x) = none | $formula) & count(F) <= 1"},
	"boundsG": {"G = {(0, 1), (1, 0)}", "(forall §i: 0..1. G(§i) = $number)", "G = {(0, $number), (1, $number)}", "G(0) = 0"},
}

// derive expands a word. In an alternative, §i and §x are new variables, which then serve as k and u within it.
func derive(r *rand.Rand, word string, depth int, k, u string) string {
	alternatives := termGrammar[word]
	if depth <= 0 && word != "leaf" && word != "operator" && word != "object" {
		alternatives = alternatives[:2]
	}
	text := alternatives[r.IntN(len(alternatives))]
	switch {
	case text == "k":
		return k
	case text == "u":
		return u
	case strings.Contains(text, "§i"):
		k = fmt.Sprint("i", 10+depth)
	case strings.Contains(text, "§x"):
		u = fmt.Sprint("x", 10+depth)
	}
	return os.Expand(strings.NewReplacer("§i", k, "§x", u).Replace(text), func(inner string) string { return derive(r, inner, depth-1, k, u) })
}

func sampleWithTerms(seed uint64) string {
	r := rand.New(rand.NewPCG(seed, 2))
	var conjuncts []string
	for _, word := range []string{"boundsP", "boundsF", "boundsG", "formula"} {
		conjuncts = append(conjuncts, derive(r, word, 1+r.IntN(3), "n", "w"))
	}
	return "const C fluent P(x), F(x): 0..1?, G(i: 0..1): 0..1, H: Object?, X: -1..1\n" +
		"init unknown H & unknown X & exists w: Object, n: 0..1. " + strings.Join(conjuncts, " & ")
}

// everyWorld lists the worlds of a sample that have at most two anonymous objects.
func everyWorld(t *theory.Theory) (worlds []theory.World) {
	members := func(v *theory.Variable) (objects []theory.Object) {
		if !v.Sort.Finite {
			return domain(v.Sort, 2)
		}
		return seq.Map(seq.Range(0, v.Sort.Size()), v.Sort.Member)
	}
	var places [][]*theory.Fact // what each may have, with nil for nothing
	for _, f := range t.Fluents {
		for args := range product(seq.Map(arguments(f), members)) {
			facts := []*theory.Fact{{Fluent: f, Args: slices.Clone(args)}}
			if f.IsFunction {
				facts = seq.Map(members(f.Value()), func(value theory.Object) *theory.Fact {
					return &theory.Fact{Fluent: f, Args: append(slices.Clone(args), value)}
				})
			}
			if !f.IsFunction || f.IsPartial {
				facts = append(facts, nil)
			}
			places = append(places, facts)
		}
	}
	for facts := range product(places) {
		var w theory.World
		for _, fact := range facts {
			if fact != nil {
				w = append(w, *fact)
			}
		}
		worlds = append(worlds, w)
	}
	return worlds
}

func TestRandomInitsWithTermsAgainstPlainEvaluation(t *testing.T) {
	compared := 0
	for seed := range *seeds / 8 {
		text := sampleWithTerms(seed)
		th := testtheory.Parse(t, text)
		in, err := Analyse(t.Context(), th)
		if err != nil && strings.Contains(err.Error(), "does not bound") {
			continue
		}
		init := theory.And(seq.Map(th.Init, func(init theory.Init) theory.Formula { return init.Formula }))
		var got map[string]theory.World
		if err == nil {
			compared++
			got = classes(t, in, th.AllFluents())
		}
		for form, w := range got {
			if !reference.Holds(w, init) {
				t.Fatalf("seed %d: {%s} is no world of\n%s", seed, form, text)
			}
		}
		for _, w := range everyWorld(th) {
			if reference.Holds(w, init) && got[canonical(w)] == nil {
				t.Fatalf("seed %d: %v is missing (error: %v) from\n%s", seed, w, err, text)
			}
		}
	}
	if compared < int(*seeds)/32 {
		t.Errorf("only %d inits were bounded and had a world", compared)
	}
}
