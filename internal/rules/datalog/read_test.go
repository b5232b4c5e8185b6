package datalog

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/recheck/perfect"
	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/randomrules"
)

// extension lists what follows for one relation, by the plain semantics.
func extension(t *testing.T, p *ruleset.Program, relation int) string {
	t.Helper()
	model, err := perfect.Evaluate(t.Context(), p, 1<<24)
	if err != nil {
		t.Fatal(err)
	}
	var facts []string
	for _, a := range model.Facts {
		if a.Relation == relation {
			facts = append(facts, p.Spell(a))
		}
	}
	slices.Sort(facts)
	return strings.Join(facts, " ")
}

// outcome is the extension of the goal's relation, or else the errors with their hints.
func outcome(t *testing.T, files folder, text, goal string) string {
	t.Helper()
	files = maps.Clone(files)
	files["t.dl"] = text
	q, err := Read(t.Context(), &source.File{Name: "t.dl", Text: text}, goal, files)
	if errs, ok := errors.AsType[source.Errors](err); ok {
		return "error " + errs.Error() + " / " + errs[0].Hint
	} else if err != nil {
		t.Fatal(err)
	}
	return extension(t, q.Program, q.Atoms[0].Relation)
}

// expect takes a want that starts with "error " as a part of an error.
func expect(t *testing.T, text, got, want string) {
	t.Helper()
	if part, isError := strings.CutPrefix(want, "error "); got != want && (!isError || !strings.Contains(got, part)) {
		t.Errorf("%.200s\n got %.300s\nwant %s", text, got, want)
	}
}

func TestRandomProgramsKeepTheirMeaning(t *testing.T) {
	for seed := range uint64(200) {
		p := randomrules.Generate(seed, randomrules.Options{})
		goal := p.Goal(seed)
		q, err := Read(t.Context(), &source.File{Text: p.Text()}, p.Atom(goal), nil)
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, p.Text())
		}
		if got, want := extension(t, q.Program, q.Atoms[0].Relation), extension(t, &p.Program, goal.Relation); got != want {
			t.Fatalf("seed %d: got %s, want %s\n%s", seed, got, want, p.Text())
		}
	}
}

func TestArithmetic(t *testing.T) {
	for text, want := range map[string]string{
		`1 + 2 * 3`: "7", `(1 + 2) * 3`: "9", `7 - 2 - 1`: "4", `7 -2`: "5", `2 ^ 3 ^ 2`: "512", `-2 ^ 2`: "-4", `(-2) ^ 2`: "4",
		`2 * -3`: "-6", `- - 3`: "3", `-7 / 2`: "-3", `-7 % 2`: "-1", `1 bshl 1 + 1`: "4", `1 bor 6 band 2`: "3", `1 bor 1 bxor 1`: "1",
		`1 lor 0 land 0`: "1", `1 lxor 1 land 0`: "1", `lnot 0 + 1`: "2", `bnot 0`: "-1", `0x1b + 0b11 + 010`: "40", `8u bshru 1u`: "4",
		`max(1, 5, 3) - min(4, 2)`: "3", `to_number("12") + 1`: "13", `to_number(to_string(5))`: "5", `as(3, number)`: "3",
		`utoi(itou(3))`: "3", `-9223372036854775808`: "-9223372036854775808", `2 ^ 40`: "1099511627776",
	} {
		expect(t, text, outcome(t, folder{}, ".decl m(x: number) m("+text+").", "m(0)"), "m("+want+")")
	}
}

const prelude = `.decl n, m, k(x: number) .decl u(x: unsigned) .decl s(x: symbol) .decl e(x: number, y: number) ` +
	`.decl i(x: number, y: number) inline n(1). n(2). n(3). e(1, 2). e(2, 2). s("7").` + "\n"

// rules each give the extension of m.
var rules = []struct{ text, want string }{
	// Negation.
	{`m(x) :- n(x), !e(x, _).`, "m(3)"},
	{`m(x) :- n(x), !e(x + 1, 2), !(x = 3).`, "m(2)"},
	{`m(x) :- n(x), !(e(x, _), x > 1).`, "m(1) m(3)"},
	{`m(x) :- n(x), !(x < 2; !e(x, _)).`, "m(2)"},
	{`m(0) :- !false, !k(_). m(1) :- !true.`, "m(0)"},
	{`m(x) :- n(x), !k(x). k(x) :- n(x), !e(x, x).`, "m(2)"},
	{`m(x) :- n(x), !e(x, y).`, "error 2:21: variable `y` gets no value from an atom of the body / a negated atom"},
	{`m(x) :- n(x), !m(x).`, "error 2:16: `m` depends on its own negation: `m` needs `!m`"},
	{`m(x) :- k(x). k(x) :- n(x), !e(x, x). e(x, x) :- m(x).`, "error `k` needs `!e`, `e` needs `m`, `m` needs `k`"},
	// Equations.
	{`m(z) :- z = y * 2, y = x + 1, n(x), (x) < 2.`, "m(4)"},
	{`m(x) :- n(x), n(x + 2), (x + 1) * 2 = 4, max(x, 0) = 1.`, "m(1)"},
	{`m(6 / (x - 1)) :- n(x).`, "m(3) m(6)"},
	{`m(y) :- y = x, x = y + 0, y = 2.`, "m(2)"},
	{`m(x) :- n(as(x, number)), x > 2. m(to_number(x)) :- s(x).`, "m(3) m(7)"},
	{`m(x) :- n(x + 1).`, "error 2:3: variable `x` gets no value"},
	{`m(x) :- x = y + 1, y = x - 1.`, "error variable `x` gets no value"},
	{`m(x) :- n(x), _ < x.`, "error variable `_` gets no value"},
	{`m(2 * x) :- s(x).`, "error 2:7: `*` takes numbers"},
	{`m(1) :- s(x), x + x = x.`, "error `+` of symbols"},
	{`m(as(x, number)) :- s(x).`, "error `as` between a symbol and a number"},
	{"m(1" + strings.Repeat("+1", 2000) + ").", "error nested more than"},
	// Unsigned numbers.
	{`u(2). u(x - 1) :- u(x), x != 0. m(to_number(x) - 1) :- u(x).`, "m(-1) m(0) m(1)"},
	{`u(x - y) :- e(y, x), y <= x. m(utoi(x)) :- u(x).`, "m(0) m(1)"},
	{`u(0). m(1) :- u(x), y = x, y - 1 > 5.`, "error 2:30: an unsigned subtraction"},
	{`u(1). m(1) :- u(x), x > 0, x - 2 > 5.`, "error an unsigned subtraction"},
	{`m(1) :- bnot 1u > 0.`, "error `bnot` of an unsigned"},
	{`m(1) :- n(x), to_unsigned(x) > 0.`, "error `to_unsigned` of a number that may be negative"},
	{`m(x bshru 1) :- n(x).`, "error `bshru` of a number that may be negative"},
	{`m(x bshru 1) :- n(x), x > 1.`, "m(1)"},
	// Inline relations.
	{`i(x, y) :- x < y. m(y) :- n(y), i(y + 1, 3).`, "m(1)"},
	{`i(x, y) :- x < y. i(3, 2). m(x) :- n(x), !i(x, 2).`, "m(2)"},
	{`i(x, x + 1). m(y) :- n(x), i(x, y), i(y, _).`, "m(2) m(3) m(4)"},
	{`i(x, x). m(x) :- n(x), !i(x, 2).`, "m(1) m(3)"},
	{`i(x, y) :- e(x, z), z < y. m(z) :- n(z), i(z, 3), i(1, z + 1).`, "m(2)"},
	{`.decl j(x: number) inline j(x) :- i(x, 2). i(x, y) :- x < y. m(x) :- n(x), !j(x).`, "m(2) m(3)"},
	{`i(x, y) :- e(x, z), z < y. m(x) :- n(x), !i(x, 3).`, "error the negation of an inline rule"},
	{`i(x, y) :- x < y. i(x, y) :- i(y, x). m(x) :- n(x), i(x, 2).`, "error gets no value"},
	{`i(x, y) :- x < y. m(x) :- i(x, 2).`, "error variable `x` gets no value"},
	// What the goal does not use.
	{`m(1). k(x) :- n(y). k(x) :- n(x), !k(x). k(1) :- nn(1). k(1) :- n(1 2). k(c) :- c = count : { n(_) }. u(0 - 1).`, "m(1)"},
	{`k(1) :- n(1) m(1).`, "error 2:14: expected `,` or `.`"},
	{`k(1) :- n(1 m(1).`, "error 2:13: expected `,` or `)`"},
	{`k(1) :- n(1, m(1).`, "error leaves a parenthesis open"},
	{`m(1). u(18446744073709551615).`, "m(1)"},
	{`m(1). mm(2) :- n(1 2).`, "error relation `mm` is not declared"},
	{`.comp C<T> { .decl m(x: T) m(5). .type R = [a: T] } .init c = C<number> c.m(6). k(x) :- c.m(x). m(1). .output c.m`, "m(1)"},
	{`.comp C { .comp D { m(5). } .init d = D } .init c = C`, "error 2:1: a component is not supported"},
	{`.comp C { .decl r(x: number) } .init c = C m(x) :- c.r(x).`, "error `c.r` belongs to one"},
	{`.lattice T<> { Bottom -> 0, Lub -> @lub(_, _) } .decl l(x: number<>) m(1).`, "m(1)"},
	{`m(x) :- n(y), y < 2, x = y.m(7).m(8) :- true.m(9).`, "m(1) m(7) m(8) m(9)"},
	{".pragma \"legacy\"\n.inptu m", "error 3:1: expected a relation, found `.`"},
	{`.type R = [a: number] m 1.`, "error expected a relation, found `.`"},
	// Included files.
	{"#include \"once.dl\"\n.include \"once.dl\"\n#include \"guard.dl\"\n#include \"guard.dl\"", "m(1) m(2)"},
	{`#include "fault.dl"`, "error fault.dl:2:3: variable `x`"},
	{`#include "t.dl"`, "error t.dl includes itself"},
	{`#include "none.dl"`, "error t.dl:2:10: no none.dl"},
	{`#include <x.dl>`, "error only a local file"},
	{"#ifndef A\n#define A\n", "error has no `#endif`"},
	{"#ifndef A\n#define A 1\n#endif", "error 2:1: this preprocessor line"},
	{"#ifndef A\n#define A\n#else\nm(1).\n#endif", "error 4:1: this preprocessor line"},
}

var included = folder{
	"once.dl":  "#pragma once\n.decl o(x: number) m(1).\n#include \"once.dl\"",
	"guard.dl": "#ifndef G\n#define G\n.decl g(x: number)\n#include \"guard.dl\"\nm(2).\n#endif // G",
	"fault.dl": "\nm(x).",
}

func TestRules(t *testing.T) {
	for _, c := range rules {
		expect(t, c.text, outcome(t, included, prelude+c.text, "m(0)"), c.want)
	}
}

func TestCheckReportsWhatAnyGoalWouldMeet(t *testing.T) {
	err := Check(t.Context(), &source.File{Name: "t.dl", Text: prelude + ".input n\nk(x) :- n(y).\nm(1.5).\ni(x, y) :- x < y."}, nil)
	want := "t.dl:3:3: variable `x` gets no value from an atom of the body\nt.dl:4:3: a floating-point number is not supported"
	if err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestParsingStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	text := prelude + strings.Repeat("n(1). ", 1000) + "a fault that is never reached"
	if err := Check(ctx, &source.File{Text: text}, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestFactFormats(t *testing.T) {
	for _, c := range []struct{ parameters, rows, want string }{
		{``, "a\tb\tc\nd\te\n", `r("a", "b") r("d", "e")`},
		{`delimiter=","`, "a,b,c\nd,e,\n", `r("a", "b") r("d", "e")`},
		{`columns="2:0"`, "a\tb\tc\td\n", `r("c", "a")`},
		{`columns="2:0"`, "a\tb\n", "error r.facts:1:1: `r` reads field 2"},
		{`columns="1:1"`, "", "error a different field for each attribute"},
		{`rfc4180=true, headers=true`, "x,y\n\n\"a, \"\"b\"\"\",\"c\nd\",e\n", `r("a, \"b\"", "c\nd")`},
		{`rfc4180=true, delimiter=";", columns="1:0"`, "a;\"b;\"", `r("b;", "a")`},
		{`rfc4180=true`, "a,b\n\nc,\"d\n", "error r.facts:3:1: this row is not RFC 4180"},
		{`rfc4180=true, delimiter=", "`, "", "error must be one character"},
		{``, "a,b,c\n", "error `r` has arity 2"},
		{``, "a\t\tb\tc\n5\" nail\t[B\tc\n", `r("5\" nail", "[B") r("a", "")`},
		{``, "a\t\tb\n", "error is lined up with more than one delimiter"},
		{`columns="0:1"`, "a\t\tb\n", `r("a", "")`},
		{``, "a\tb\nc\td\r", `r("a", "b") r("c", "d")`},
		{``, "a\tb\rc\td\n", "error end in CR alone"},
		{`delimiter=","`, "a,b\n5\" nail,d,a note, with a comma\n", `r("5\" nail", "d") r("a", "b")`},
		{`delimiter=","`, "a,m[1,2]\n", "error a delimiter inside quotes or brackets"},
		{`delimiter=","`, "\"Smith, J.\",ops\n", "error `rfc4180=true` reads quoted fields"},
	} {
		text := ".decl r(x: symbol, y: symbol) .input r(" + c.parameters + ")"
		expect(t, text+" "+c.rows, outcome(t, folder{"r.facts": c.rows}, text, `r("a", "b")`), c.want)
	}
}

// FuzzRead looks for a program that is accepted, but whose rules the plain semantics cannot run.
func FuzzRead(f *testing.F) {
	for _, c := range rules {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		q, err := Read(t.Context(), &source.File{Name: "t.dl", Text: prelude + text}, "m(0)", included)
		if err != nil {
			return
		}
		if _, err := perfect.Evaluate(t.Context(), q.Program, 1000); err != nil && !errors.Is(err, perfect.ErrWork) && !errors.Is(err, perfect.ErrOverflow) {
			t.Fatal(err)
		}
	})
}
