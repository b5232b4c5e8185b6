package dimacs

import (
	"context"
	"errors"
	"strings"
	"testing"

	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/kbfile"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
)

func read(ctx context.Context, text string) (*kb.Base, error) {
	return Read(ctx, &source.File{Name: "t.cnf", Text: text})
}

var formulas = map[string]string{
	"p cnf 3 2\n1 -2 3 0\n-1 0\n":                    "x1 | !x2 | x3; !x1",
	"c a\n p  cnf 2 2 \n1\nc between\n 2 0 -1\t-2 0": "x1 | x2; !x1 | !x2",
	"p cnf 2 1\n1 2 0\n%\n0\n\n":                     "x1 | x2",
	"p cnf 2 1\n1 2\n0\n":                            "x1 | x2",
	"p cnf 2 2\n1 0 c unit\n+02 1":                   "x1; x2 | x1",
	"p cnf 1 2\n1 0\n0\n":                            "x1; false",
	"p cnf 1 0\n0 1 0":                               "false; x1",
	"p cnf 1 1\n7 0 8 0 7 0":                         "x7; x8",
	"p cnf 9 9\n1 1 0":                               "x1 | x1",
	"1 -2 0":                                         "x1 | !x2",
	"p cnf 0 0":                                      "",
}

func TestFormulas(t *testing.T) {
	for text, want := range formulas {
		b := must.Get(read(t.Context(), text))(t)
		if got := strings.Join(seq.Map(b.Known, b.Text), "; "); got != want || b.Text(b.Goal) != "false" || !b.Classical {
			t.Errorf("%q: got %s, with the goal %s", text, got, b.Text(b.Goal))
		}
	}
}

var faults = map[string]string{
	"p wcnf 1 1 9":             "1:1: the format `wcnf`",
	"p cnf 1":                  "1:1: expected two numbers",
	"p cnf 2 3\n1 2\n-1\n-2\n": "2:1: this clause has no `0` at its end, and is number 1 of the 3",
	"p cnf 1 -1":               "1:1: `-1` is no count",
	"1 0\np cnf 1 1":           "2:1: a file has one header",
	"p cnf 1 1\na 1 0":         "2:1: `a` starts a quantifier",
	"x-1 2 0":                  "1:1: `x-1` starts an XOR clause",
	"1 2, 0":                   "1:3: expected a literal or `0`, found `2,`",
	"1 -0":                     "1:3: expected a literal",
	"99999999999 0":            "1:1: expected a literal",
	"1 0\n%\n-1 0":             "3:1: found `-1` after the `%`",
	"p cnf 1 1\n1 0\n0\n":      "3:1: this `0` comes after all the clauses",
	strings.Repeat("1 ", 1e5):  "more than 10000 literals",
}

func TestFaults(t *testing.T) {
	for text, want := range faults {
		if _, err := read(t.Context(), text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestStopsWithinALine(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := read(ctx, strings.Repeat("1 2 0 ", 1e4)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// FuzzRead requires that what is printed reads back as the same formula.
func FuzzRead(f *testing.F) {
	for text := range formulas {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		b, err := read(t.Context(), text)
		if _, isInput := errors.AsType[source.Errors](err); isInput {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		for i, id := range b.Known[:min(len(b.Known), 20)] {
			if again := must.Get(kbfile.Pose(b, Atom, b.Text(id), nil))(t); again.Goal != again.Known[i] {
				t.Fatalf("%s reads back as %s", b.Text(id), again.Text(again.Goal))
			}
		}
	})
}
