package tptp

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/kbfile"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
)

var files = map[string]string{
	"pq.ax":   "fof(1, axiom, p). fof('two', axiom, q). fof(three, conjecture, r).",
	"loop.ax": "include('t.p').",
	"t.p":     "",
	"bad.ax":  "\nfof(a, axiom, ).",
}

// include also has a file for each number from 1, which includes the one before it twice.
func include(_ *source.File, name string) (*source.File, error) {
	var n int
	text, exists := files[name]
	if _, err := fmt.Sscan(name, &n); err == nil {
		text, exists = "fof(a, axiom, p).", true
		if n > 1 {
			text = fmt.Sprintf("include('%d'). include('%[1]d').", n-1)
		}
	}
	if !exists {
		return nil, nil
	}
	return &source.File{Name: name, Text: text}, nil
}

func read(ctx context.Context, text string) (*kb.Base, error) {
	file, err := source.Decode("t.p", []byte(text))
	if err != nil {
		return nil, err
	}
	return Read(ctx, file, include)
}

func axiom(formula string) string { return "fof(a, axiom, " + formula + ")." }

var problems = map[string]string{
	axiom("~ p & q & ~ ~ r"):                                       "!p & q & !!r |- false",
	axiom("(p => q) | (p <= q) | (p <=> q)"):                       "(p -> q) | (q -> p) | (p <=> q) |- false",
	axiom("(p <~> q) & (p ~| q) & (p ~& q)"):                       "!(p <=> q) & !(p | q) & !(p & q) |- false",
	axiom("$true & true & ($false | 'false')"):                     "true & 'true' & (false | 'false') |- false",
	axiom("not | and | forall | holds | goal"):                     "not | and | forall | holds | goal |- false",
	axiom(`'p' | 'P' | 'a  b' | 'a b' | '/* \' \\ %' | '' | '!p'`): `p | 'P' | 'a  b' | 'a b' | '/* \' \\ %' | '' | '!p' |- false`,
	axiom(`p( 'a',"a",+01,'1',-0,-2,f(g( b)) )`):                   `p(a, "a", 1, '1', 0, -2, f(g(b))) |- false`,
	axiom(`'p(a)' | p(a) | p('a, b') | p(a, b)`):                   `'p(a)' | p(a) | p('a, b') | p(a, b) |- false`,

	"% a\n/* b */ cnf(1, negated_conjecture, ( ~ p | q )). cnf(2, plain, ~ p | q).":         "!p | q |- false",
	"fof(a, conjecture, p). fof(b, lemma-step, q). fof(c, question, r | p).":                "q |- p & (r | p)",
	"fof(a, axiom, p, inference(r, [status(thm), $fof(! [X] : X = 1.5)], ['a).']), [x:y]).": "p |- false",
	"include('pq.ax').":             "p; q |- r",
	"include('pq.ax', [two]).":      "q |- false",
	"include('pq.ax', [three, 1]).": "p |- r",
	"include('60').":                "p |- false",
}

func TestProblems(t *testing.T) {
	for text, want := range problems {
		b := must.Get(read(t.Context(), text))(t)
		if got := strings.Join(seq.Map(b.Known, b.Text), "; ") + " |- " + b.Text(b.Goal); got != want || !b.Classical {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestOmegaHasOnlyWhatIsSelectedAndTheGoalAsked(t *testing.T) {
	b := must.Get(read(t.Context(), "include('pq.ax', [two, three])."))(t)
	posed := must.Get(kbfile.Pose(b, Atom, "$false", nil))(t)
	if len(b.Formulas) != 2 || len(posed.Formulas) != 2 || posed.Text(posed.Goal) != "false" {
		t.Errorf("got %v, and then %v", b.Formulas, posed.Formulas)
	}
}

var faults = map[string]string{
	axiom("! [X] : p(X)"):    "1:15: the quantifier `!` is not",
	axiom("p(X)"):            "1:17: the variable `X` is not",
	axiom("a = b"):           "1:17: equality is not",
	axiom(`"a" != b`):        "1:19: equality is not",
	axiom("$less(1, 2)"):     "the interpreted symbol `$less`",
	axiom("p(1/2)"):          "a number that is not whole",
	axiom("p & q | r"):       "`|` cannot follow `&`",
	axiom("p => q => r"):     "`=>` cannot follow `=>`",
	axiom("p -> q"):          "expected a connective or `)`, found `-`",
	axiom("'a\u200bb'"):      "invisible",
	axiom(`'a\b'`):           "can only come before",
	axiom("'p"):              "never closed",
	"tff(a, type, p: $o).":   "1:1: the language `tff` is not",
	"fof(a, axoim, p).":      "there is no role `axoim`",
	"fof(a, axiom, p, [x.":   "the rest of the annotation",
	"fof(a, axiom, p)":       "1:17: expected `.`, found the end",
	"include('none.ax').":    "1:9: there is no file none.ax",
	"include('loop.ax').":    "t.p includes itself",
	"include('bad.ax').":     "bad.ax:2:15: expected a formula",
	"include('pq.ax', [x]).": "pq.ax has no formula `x`",
	"include('99').":         "nested more than 64",

	axiom("X") + "\n" + axiom("Y"):           "2:15: the variable `Y`",
	axiom(strings.Repeat("~", 2000) + "p"):   "nested more than 1000",
	axiom(strings.Repeat("p | ", 2e4) + "p"): "more than 10000 connectives deep",
}

func TestFaults(t *testing.T) {
	for text, want := range faults {
		if _, err := read(t.Context(), text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %s", text, err, want)
		}
	}
}

func TestStopsWithinAFormula(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := read(ctx, axiom(strings.Repeat("p | ", 9000)+"p")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// FuzzRead requires that what is printed reads back as the same formula, in a goal and in a property as that is saved.
func FuzzRead(f *testing.F) {
	for text := range problems {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		b, err := read(t.Context(), text)
		if _, isInput := errors.AsType[source.Errors](err); isInput || len(text) > 500 {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		for i, id := range b.Known {
			once := must.Get(kbfile.Pose(b, Atom, "", []string{"EF believes(" + b.Text(id) + ")"}))(t)
			again := must.Get(kbfile.Pose(b, Atom, b.Text(id), []string{once.Properties[0].Formula.String()}))(t)
			if again.Goal != again.Known[i] || again.Properties[0].Atoms[0].Condition.Formula != again.Goal {
				t.Fatalf("%s reads back as %s, and in %s", b.Text(id), again.Text(again.Goal), again.Properties[0].Formula)
			}
		}
	})
}
