package initial

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/testtheory"
)

func analyse(t *testing.T, text string) *Init {
	t.Helper()
	in, err := Analyse(t.Context(), testtheory.Parse(t, text))
	if err != nil {
		t.Fatal(err)
	}
	return in
}

// series joins n copies of format, with 1 to n in place of #.
func series(n int, format, separator string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(format, "#", fmt.Sprint(i+1))
	}
	return strings.Join(items, separator)
}

func TestWorldsOfModels(t *testing.T) {
	for index, dir := range map[string]string{"examples.json": "examples", "random/expected.json": "testdata/random"} {
		data, err := os.ReadFile(filepath.Join("../../../testdata", index))
		if err != nil {
			t.Fatal(err)
		}
		var expected map[string]struct{ Worlds int } // 0 where no number is recorded
		if err := json.Unmarshal(data, &expected); err != nil {
			t.Fatal(err)
		}
		for name, want := range expected {
			text, err := os.ReadFile(filepath.Join("../../..", dir, name))
			if err != nil {
				t.Fatal(err)
			}
			in := analyse(t, string(text))
			if got := len(classes(t, in, in.theory.AllFluents())); want.Worlds > 0 && got != want.Worlds {
				t.Errorf("%s: %d worlds, want %d", name, got, want.Worlds)
			}
		}
	}
}

func TestBoundingForms(t *testing.T) {
	const (
		unary  = "fluent P(x), Q(x)\ninit "
		placed = "sort Loc = {L, M}\nfluent At(x: Object, l: Loc)\ninit "
		binary = "fluent Q(x), R(x, y)\ninit "
	)
	for text, want := range map[string]int{
		unary + "count(x. P(x) | Q(x)) <= 2":                                                                10,
		unary + "count(x. P(x) & x != C) <= 2 & Q = {} const C":                                             6,
		unary + "(P = {} | Q = {}) & forall x. P(x) <=> Q(x)":                                               1,
		unary + "Q = {} & forall x, y. P(x) & P(y) -> x = y":                                                2,
		unary + "Q = {} & exists x. forall y. P(y) <=> y = x":                                               1,
		unary + "count(Q) = 1 & forall x. P(x) -> exists y. Q(y) & x = y":                                   2,
		unary + "!(count(Q) > 1 | exists x. P(x) & !Q(x))":                                                  3,
		unary + "Q = {} & (B -> P = {}) & (!B -> count(P) = 1) fluent B":                                    2,
		unary + "Q = {} & (B <=> P = {}) & (B | count(P) = 1) fluent B":                                     2,
		placed + "forall l. count(x. At(x, l)) <= 1":                                                        5,
		placed + "count(x. At(x, L)) <= 1 & !At(_, M)":                                                      2,
		placed + "count(x. At(x, _)) <= 1":                                                                  4,
		placed + "forall x, y, l. At(x, l) & At(y, l) -> x = y":                                             5,
		placed + "forall l. exists x. forall y. At(y, l) <=> y = x":                                         2,
		binary + "count(Q) = 1 & forall x, y. R(x, y) -> Q(x) & y = x":                                      2,
		binary + "count(Q) = 1 & (forall x. R(x, _) -> Q(x)) & forall x. Q(x) -> count(y. R(x, y)) <= 2":    5,
		binary + "count(Q) = 1 & (forall x, y. R(x, y) -> x = y) & forall x. R(x, x) -> Q(x)":               2,
		binary + "Q = {} & count(R) <= 3":                                                                   1 + 2 + 9 + 37,
		binary + "Q = {} & R = {(C, C)} | (exists u. Q = {u} & R = {}) & !(exists x. Q(x) & x = C) const C": 2,
	} {
		t.Run(text, func(t *testing.T) {
			in := analyse(t, text)
			if got := len(classes(t, in, in.theory.AllFluents())); got != want {
				t.Errorf("%d worlds, want %d", got, want)
			}
		})
	}
}

func queens(n int) string {
	var attacks []string
	for a := range n * n {
		for b := range a {
			if dx, dy := a/n-b/n, a%n-b%n; dx == dy || dx == -dy {
				attacks = append(attacks, fmt.Sprintf("(N%d, N%d, N%d, N%d)", a/n+1, a%n+1, b/n+1, b%n+1))
			}
		}
	}
	return permutation(n) + "\nrigid Attacks(a: N, b: N, c: N, d: N)\ninit Attacks = {" + strings.Join(attacks, ", ") + "}" +
		"\ninit forall a, b, c, d. Attacks(a, b, c, d) -> !(P(a, b) & P(c, d))"
}

func permutation(n int) string {
	return "sort N = {" + series(n, "N#", ", ") + "}\nfluent P(a: N, b: N)\n" +
		"init forall a. count(b. P(a, b)) = 1 & count(b. P(b, a)) = 1"
}

func sudoku(grid string) string {
	text := "sort N = {" + series(9, "N#", ", ") + "}\nfluent S(r: N, c: N, d: N)\nrigid Box(b: N, r: N, c: N)\n" +
		"init forall a, b. count(x. S(a, b, x)) = 1 & count(x. S(a, x, b)) = 1 & count(x. S(x, a, b)) = 1\n" +
		"init forall b, d. count(r, c. Box(b, r, c) & S(r, c, d)) = 1\n"
	var boxes []string
	for i, digit := range grid {
		boxes = append(boxes, fmt.Sprintf("(N%d, N%d, N%d)", i/27*3+i%9/3+1, i/9+1, i%9+1))
		if digit != '.' {
			text += fmt.Sprintf("init S(N%d, N%d, N%c)\n", i/9+1, i%9+1, digit)
		}
	}
	return text + "init Box = {" + strings.Join(boxes, ", ") + "}"
}

// TestLargeInits would not end in good time if any of these were searched or grounded naively. None
// of them has a world repeated.
func TestLargeInits(t *testing.T) {
	var triples, parity, distinct, chain []string
	for i := range 5000 {
		triples = append(triples, fmt.Sprintf("(C%d, C%d, C%d)", i%300+1, i/300+1, i*7%300+1))
	}
	for i := 1; i < 200; i++ {
		parity = append(parity, fmt.Sprintf("(B%d <=> !B%d)", i, i+1))
	}
	for i := 2; i <= 12; i++ {
		distinct, chain = append(distinct, series(i-1, fmt.Sprintf("u# != u%d", i), " & ")), append(chain, fmt.Sprintf("(u%d, u%d)", i-1, i))
	}
	const diagonalGone = ".234567894.678912378.123456234.678915678.123489123.567345678.126789123.591234567."
	for name, c := range map[string]struct {
		text string
		want int
	}{
		"queens":      {queens(8), 92},
		"sudoku":      {sudoku(diagonalGone), 1},
		"permutation": {permutation(40) + " & " + series(37, "P(N#, N#)", " & "), 6},
		"parity":      {"fluent " + series(200, "B#", ", ") + " init " + strings.Join(parity, " & "), 2},
		"free":        {"sort N = {" + series(16, "N#", ", ") + "} fluent P(n: N) init unknown P", 1 << 16},
		"count":       {"fluent P(x) init count(P) <= 30", 31},
		"witnesses":   {"fluent P(x) init exists " + series(20, "u#", ", ") + ". P = {" + series(20, "u#", ", ") + "}", 20},
		"chain": {"fluent R(x, y) init exists " + series(12, "u#", ", ") + ". " + strings.Join(distinct, " & ") +
			" & R = {" + strings.Join(chain, ", ") + "}", 1},
		"extension": {"const " + series(300, "C#", ", ") + " fluent R(x, y, z) init R = {" + strings.Join(triples, ", ") + "}" +
			" & forall x, y, z. R(x, y, z) -> y != C300", 1},
		"definition": {"const " + series(200, "C#", ", ") + " fluent R(x, y, z), S(x, y, z) init (forall x, y, z. S(x, y, z) -> R(x, y, z) & x = C1)" +
			" & forall x, y, z. R(x, y, z) <=> " + series(200, "x = C# & y = C1 & z = C#", " | "), 2},
		"cases": {"const " + series(1000, "C#", ", ") + " fluent P(x), Q(x, y) init " +
			series(1000, "(exists u. u = C# & P = {u, C1} & Q = {(u, C2)})", " | "), 1000},
		"anonymous cases": {"sort N = {" + series(1000, "N#", ", ") + "} const C fluent P(x), Q(x, y), T(n: N) init " +
			series(1000, "(exists u, v. u != v & u != C & v != C & P = {u, C} & Q = {(u, v)} & T = {N#})", " | "), 1000},
	} {
		t.Run(name, func(t *testing.T) {
			in, got := analyse(t, c.text), 0
			if each(t, in, in.theory.AllFluents(), func(theory.World) { got++ }); got != c.want {
				t.Errorf("%d worlds, want %d", got, c.want)
			}
		})
	}
}

func TestProjectionSkipsWhatIsLeftOut(t *testing.T) {
	in := analyse(t, "sort N = {"+series(100, "N#", ", ")+"} fluent P(x), Q(n: N), "+series(20, "R#(x)", ", ")+
		" init count(P) <= 2 & (P = {} | Q(_)) & "+series(20, "(exists u. R# = {u} & (Q(N#) | !R#(C)))", " & ")+" const C")
	kept, got := make(theory.FluentSet, len(in.theory.Fluents)), 0
	kept[0] = true
	if each(t, in, kept, func(theory.World) { got++ }); got != 5 {
		t.Errorf("%d worlds, want 5", got)
	}
}

func TestWorldsStops(t *testing.T) {
	in := analyse(t, "sort N = {"+series(100, "N#", ", ")+"} fluent P(n: N) init unknown P")
	calls := 0
	if err := in.Worlds(t.Context(), in.theory.AllFluents(), func(theory.World) bool { calls++; return false }); err != nil || calls != 1 {
		t.Errorf("%d calls and error %v after yield returned false", calls, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := in.Worlds(ctx, in.theory.AllFluents(), func(theory.World) bool { cancel(); return true }); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v after cancellation", err)
	}
}

func TestErrors(t *testing.T) {
	pigeons := "sort B = {" + series(8, "B#", ", ") + "} sort H = {" + series(7, "H#", ", ") + "} fluent In(b: B, h: H)\n"
	for _, c := range []struct {
		text    string
		line    int
		message string
	}{
		{"fluent Q(x)\nfluent P(x)\ninit Q = {} & unknown P", 2, "does not bound P"},
		{"fluent P(x)\ninit P = {} | count(P) >= 2", 1, "does not bound P"},
		{"fluent P(x)\ninit forall x. exists y. P(x) -> x = y", 1, "does not bound P"},
		{"fluent R(x, y)\ninit forall x. count(y. R(x, y)) <= 1", 1, "does not bound R"},
		{"fluent P(x)\ninit count(P) >= 9\ninit count(P) <= 8\ninit P = {}", 3, "no world: this contradicts"},
		{"fluent P(x)\ninit P = {}\ninit forall x. P(x)", 3, "no world: this cannot be true"},
		{"fluent B\ninit B\ninit false", 3, "no world"},
		{pigeons + "init forall b. In(b, _)\ninit forall h. count(b. In(b, h)) <= 1", 3, "no world"},
		{"fluent X: 0..3\nfluent F(x): 0..3?\ninit X = 0 & forall x. F(x) != 2", 2, "does not bound F"},
		{"fluent F(x): 0..3?\ninit sum(x. F(x)) = 0", 1, "does not bound F"},
		{"fluent P(x: Object, i: 0..2)\ninit forall i: 0..1. count(x. P(x, i)) <= 1", 1, "does not bound P"},
		{"fluent X: 0..3\ninit X = 4", 2, "no world: this cannot be true"},
		{"fluent X: 0..3\ninit X = 1\ninit X = 2", 3, "no world: this contradicts"},
		{"fluent F(i: 0..1): 0..3\ninit F = {(0, 1)}", 2, "no world"},
		{"fluent F(i: 0..1): 0..3?\ninit F = {(0, 1), (0, 2)}", 2, "no world"},
		{"fluent F(i: 0..9999999): 0..3\ninit F(0) = 0", 2, "too large"},
		{"fluent P(x)\ninit count(P) <= 1000000", 2, "too large"},
		{"sort N = {" + series(200, "N#", ", ") + "} fluent R(a: N, b: N, c: N)\ninit R(N1, N1, N1)", 2, "too large"},
	} {
		_, err := Analyse(t.Context(), testtheory.Parse(t, c.text))
		var errs source.Errors
		if !errors.As(err, &errs) || errs[0].Line != c.line || errs[0].Hint == "" || !strings.Contains(errs[0].Message, c.message) {
			t.Errorf("%s\ngot %v, want %q at line %d", c.text, err, c.message, c.line)
		}
	}
}
