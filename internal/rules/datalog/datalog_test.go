package datalog

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"ken.example/ken/internal/rules/anytime"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/support/source"
)

const decls = ".type T <: symbol .decl e, p(x: T, y: symbol) .decl n, m(x: number) .output p\n"

var factFiles = folder{
	"e.facts": "\ufeffa b\tc\t\r\n\r\nc\t\"d\"", "n.csv": "size,\n 007\n", "m.facts": "one\n", "p.facts": "a b\n",
}

func read(ctx context.Context, text, goal string) (*kb.Base, error) {
	q, err := Read(ctx, &source.File{Name: "t.dl", Text: text}, goal, factFiles)
	if err != nil {
		return nil, err
	}
	return anytime.Whole(ctx, q.Source())
}

// folder has the text of each file.
type folder map[string]string

func (f folder) Facts(_, name string) (*source.File, error) {
	if data, found := f[name]; found {
		return source.Decode(name, []byte(data))
	}
	return nil, errors.New("no " + name)
}

func (f folder) Include(_ *source.File, name string) (*source.File, error) { return f.Facts("", name) }

var programs = []struct{ text, goal, known string }{
	{`.input e p(x, y) :- e(x, z), e(z, y).`, `p("a b", "\"d\"")`, `e("a b", "c"); e("a b", "c") & e("c", "\"d\"") -> p("a b", "\"d\""); e("c", "\"d\"")`},
	{`.input n(IO=file, filename="n.csv", delimiter=",", headers=true) .input e(filename="absent")`, `n(7)`, `n(7)`},
	{`n(9).n(10).n(-0x2). m(0) :- n(x), x < 10, x > -2. /* c */ // d`, `m(0)`, `n(9); n(9) -> m(0)`},
	{`n(1). m(2), m(3) :- (n(1); n(_), false; e(_, _)), true.`, `m(3)`, `n(1); n(1) -> m(3)`},
	{`m(x) :- y = x, 4 = y.`, `m(4).`, `m(4)`},
	{`n(1). m(x + 1) :- n(x). p(x, x) :- e(x, _), !e(x, x). .plan 0:(1)`, `n(1)`, `n(1)`},
	{`n(1). m(1). m(x) :- n(x).`, `n(1) -> m(1)`, `m(1); n(1); n(1) -> m(1)`},
}

func TestGrounding(t *testing.T) {
	for _, c := range programs {
		b, err := read(t.Context(), decls+c.text, c.goal)
		if err != nil {
			t.Errorf("%s: %v", c.text, err)
			continue
		}
		var known []string
		for _, id := range b.Known {
			known = append(known, b.Text(id))
		}
		if slices.Sort(known); strings.Join(known, "; ") != c.known {
			t.Errorf("%s: got %s", c.text, strings.Join(known, "; "))
		}
	}
}

var faults = []struct{ text, goal, want string }{
	{``, ``, `the goal p("x", "y")`},
	{`m(c) :- c = count : { n(_) }.`, `m(1)`, "2:13: an aggregate"},
	{`m(1) :- e(x, _), strlen(x) > 1.`, `m(1)`, "2:18: the functor `strlen`"},
	{`.decl q(x: T, y: T) eqrel`, `q("a", "a")`, "2:21: `eqrel`"},
	{"m(1) :- n([1])\nn(1) :- n(2).", `n(1)`, "2:1: this clause has no `.`"},
	{"n(1)\nn(2).", `n(1)`, "2:5: expected `.`"},
	{`n(. m(.`, `n(1)`, "2:7: expected a variable"},
	{`n("1").`, `n(1)`, "2:3: `n` takes a number"},
	{`m(x) :- n(x), x < "a".`, `m(1)`, "2:17: this compares a number with a symbol"},
	{`m(x) :- n(y).`, `m(1)`, "2:3: variable `x` gets no value"},
	{`m(1, 2).`, `m(1)`, "2:1: `m` is declared with arity 1"},
	{`.input m`, `m(1)`, "m.facts:1:1: `m` takes a whole number"},
	{`.input p`, `p("a", "b")`, "p.facts:1:1: `p` has arity 2"},
	{``, `p(a, b)`, "goal:1:3: a goal has no variables"},
	{``, `q(1)`, "goal:1:1: relation `q` is not declared"},
	{"m(1) :- " + strings.Repeat("(", 2000), `n(1)`, "nested more than"},
}

func TestFaults(t *testing.T) {
	for _, c := range faults {
		_, err := read(t.Context(), decls+c.text, c.goal)
		var errs source.Errors
		if !errors.As(err, &errs) || !strings.Contains(errs.Error()+errs[0].Hint, c.want) {
			t.Errorf("%.60s: got %v, want %s", c.text, err, c.want)
		}
	}
}

// FuzzBase checks that a formula's text, as a goal, reads back as itself.
func FuzzBase(f *testing.F) {
	for _, c := range slices.Concat(programs, []struct{ text, goal, known string }{{`.type R = [a: T] .decl r(x: R) choice-domain x`, "n(1)", ""}}) {
		f.Add(decls+c.text, c.goal)
	}
	for _, c := range faults {
		f.Add(decls+c.text, c.goal)
	}
	f.Fuzz(func(t *testing.T, text, goal string) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		b, err := read(ctx, text, goal)
		if err != nil {
			return
		}
		for id := range kb.ID(min(len(b.Formulas), 20)) {
			if again, err := read(ctx, text, b.Text(id)); ctx.Err() == nil && (err != nil || again.Text(again.Goal) != b.Text(id)) {
				t.Fatalf("%s does not read back: %v", b.Text(id), err)
			}
		}
	})
}
