package anytime_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ken.example/ken/internal/rules/anytime"
	"ken.example/ken/internal/rules/datalog"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/kbfile"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
)

var arities = []int{0, 1, 1, 2, 2, 3}

// rule is spelled with the variables x, y and z, over the constants 0, 1 and 2.
type rule struct {
	head       string
	body       []string
	comparison []string // empty, or two terms around an operator
}

func randomAtom(r *rand.Rand, terms string) string {
	relation := r.IntN(len(arities))
	args := make([]string, arities[relation])
	for i := range args {
		args[i] = string(terms[r.IntN(len(terms))])
	}
	return kb.AtomName(string(rune('a'+relation)), args)
}

func randomRules(r *rand.Rand, forDatalog bool) []rule {
	var rules []rule
	for range 8 + r.IntN(14) {
		rules = append(rules, rule{head: randomAtom(r, "012")})
	}
	for range 4 + r.IntN(7) {
		var next rule
		for range 1 + r.IntN(3) {
			next.body = append(next.body, randomAtom(r, "xxyyzz012"))
		}
		terms := "012"
		for _, v := range []string{"x", "y", "z"} {
			if !forDatalog || strings.Contains(strings.Join(next.body, ""), v) {
				terms += v + v + v
			}
		}
		if next.head = randomAtom(r, terms); forDatalog && r.IntN(2) == 0 {
			next.comparison = []string{string(terms[r.IntN(len(terms))]), []string{"=", "!=", "<", ">="}[r.IntN(4)], string(terms[r.IntN(len(terms))])}
		}
		rules = append(rules, next)
	}
	return rules
}

func (r rule) formula() string {
	return strings.TrimPrefix(strings.Join(r.body, " & ")+" -> "+r.head, " -> ")
}

// naive writes out every instance.
func naive(rules []rule) string {
	var text strings.Builder
	for i := range 27 {
		values := strings.NewReplacer("x", strconv.Itoa(i%3), "y", strconv.Itoa(i/3%3), "z", strconv.Itoa(i/9))
		for _, r := range rules {
			if c := r.comparison; c != nil {
				a, b := values.Replace(c[0]), values.Replace(c[2])
				if !map[string]bool{"=": a == b, "!=": a != b, "<": a < b, ">=": a >= b}[c[1]] {
					continue
				}
			}
			text.WriteString(values.Replace(r.formula()) + "\n")
		}
	}
	return text.String()
}

func asDatalog(rules []rule) string {
	var text strings.Builder
	for i, arity := range arities {
		fmt.Fprintf(&text, ".decl %c(%s)\n", 'a'+i, strings.Join([]string{"p:number", "q:number", "r:number"}[:arity], ","))
	}
	for _, r := range rules {
		parts := append([]string{r.head}, r.body...)
		for i, part := range parts {
			if part == "a" {
				parts[i] = "a()"
			}
		}
		if r.comparison != nil {
			parts = append(parts, strings.Join(r.comparison, " "))
		}
		text.WriteString(strings.TrimSuffix(parts[0]+" :- "+strings.Join(parts[1:], ", "), " :- ") + ".\n")
	}
	return text.String()
}

// asBase starts with a formula that has too many instances to make.
func asBase(rules []rule) string {
	variables := strings.Join(strings.Split("hijklmnopqrstuv", ""), ", ")
	text := "Constants(0, 1, 2)\nforall " + variables + ". Idle(" + variables + ")\n"
	for _, r := range rules {
		text += "forall x, y, z. " + r.formula() + "\n"
	}
	return text
}

func readBase(t *testing.T, text, goal string) *kb.Base {
	t.Helper()
	b, err := kbfile.Read(t.Context(), &source.File{Text: text}, goal, nil)
	if err != nil {
		t.Fatal(err, "\n", text)
	}
	return b
}

// useful lists the formulas of K that some proof of the goal reads, if it derives nothing that it could read.
func useful(t *testing.T, b *kb.Base) (texts []string) {
	inferences, err := b.Inferences(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	held := map[kb.ID]bool{}
	fires := func(i kb.Inference) bool {
		return !slices.ContainsFunc(i.Premises, func(p kb.ID) bool { return !held[p] })
	}
	for before := -1; before < len(held); {
		before = len(held)
		for _, i := range inferences {
			if fires(i) {
				held[i.Conclusion] = true
			}
		}
	}
	seen := map[kb.ID]bool{}
	for pending := []kb.ID{b.Goal}; len(pending) > 0; pending = pending[1:] {
		id := pending[0]
		if seen[id] {
			continue
		}
		if seen[id] = true; slices.Contains(b.Known, id) {
			texts = append(texts, b.Text(id))
			continue
		}
		for _, i := range inferences {
			if i.Conclusion == id && fires(i) {
				pending = append(pending, i.Premises...)
			}
		}
	}
	slices.Sort(texts)
	return texts
}

func TestAgreesWithNaiveGrounding(t *testing.T) {
	derived := 0
	for seed := range uint64(400) {
		r, forDatalog := rand.New(rand.NewPCG(seed, 0)), seed%2 == 0
		rules, goal := randomRules(r, forDatalog), randomAtom(r, "012")
		if seed%7 != 0 { // aim at the head of a rule
			goal = strings.NewReplacer("x", "1", "y", strconv.Itoa(r.IntN(3)), "z", "2").Replace(rules[len(rules)-1].head)
		}
		if seed%5 == 0 {
			goal += " & " + randomAtom(r, "012")
		}
		var got *kb.Base
		var err error
		text := asBase(rules)
		if forDatalog {
			text = asDatalog(rules)
			got, err = anytime.Whole(t.Context(), must.Get(datalog.Read(t.Context(), &source.File{Text: text}, goal, nil))(t).Source())
		} else {
			got = readBase(t, text, goal)
		}
		if err != nil {
			t.Fatal(err, "\n", text)
		}
		all := naive(rules)
		want := useful(t, readBase(t, all, goal))
		if have := useful(t, got); !slices.Equal(have, want) {
			t.Fatalf("seed %d, goal %s:\n%s\ngot  %q\nwant %q", seed, goal, text, have, want)
		}
		for _, id := range got.Known {
			if known := got.Text(id); !strings.Contains("\nConstants(0, 1, 2)\n"+all, "\n"+known+"\n") {
				t.Fatalf("seed %d: %s is no instance of\n%s", seed, known, text)
			}
		}
		if len(want) > 2 {
			derived++
		}
	}
	if derived < 60 {
		t.Errorf("only %d goals needed rules", derived)
	}
}
