package reference_test

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/testkit/testtheory"
)

// A valuation gives numbers, as floats with NaN for none, to the variables and to the places of these fluents.
type valuation map[string]float64

var sentences = flag.Int("sentences", 300, "how many random sentences over numbers to try")

const numericFluents = "fluent X: -1..2, F(i: 0..1): -1..1?, P(i: 1..2) "

func eachValuation(visit func(valuation)) {
	values := []float64{-1, 0, 1, math.NaN()}
	for code := range 256 {
		visit(valuation{"X": float64(code&3 - 1), "F0": values[code>>2&3], "F1": values[code>>4&3], "P1": float64(code >> 6 & 1), "P2": float64(code >> 7)})
	}
}

// expression is a term or a formula, with a meaning that owes nothing to the package. True is 1.
type expression struct {
	text  string
	value func(valuation) float64
}

func one(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func same(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }

func quotient(a, b float64) float64 {
	if b == 0 {
		return math.NaN()
	}
	return math.Floor(a / b)
}

type operation struct {
	format string
	apply  func(a, b float64) float64
}

var (
	arithmetic = []operation{
		{"(%s + %s)", func(a, b float64) float64 { return a + b }},
		{"(%s - %s)", func(a, b float64) float64 { return a - b }},
		{"(%s * %s)", func(a, b float64) float64 { return a * b }},
		{"(%s / %s)", quotient},
		{"(%s %% %s)", func(a, b float64) float64 { return a - b*quotient(a, b) }},
		{"min(%s, %s)", math.Min},
		{"max(%s, %s)", math.Max},
		{"abs(%s - %s)", func(a, b float64) float64 { return math.Abs(a - b) }},
	}
	comparisons = []operation{
		{"%s = %s", func(a, b float64) float64 { return one(same(a, b)) }},
		{"%s != %s", func(a, b float64) float64 { return one(!same(a, b)) }},
		{"%s < %s", func(a, b float64) float64 { return one(a < b) }},
		{"%s >= %s", func(a, b float64) float64 { return one(a >= b) }},
	}
	connectives = []operation{
		{"(%s & %s)", math.Min},
		{"(%s | %s)", math.Max},
		{"(%s -> %s)", func(a, b float64) float64 { return one(a <= b) }},
		{"(%s <=> %s)", func(a, b float64) float64 { return one(a == b) }},
	}
)

// writer makes random expressions over some variables.
type writer struct {
	*rand.Rand
	vars []string
}

func (w writer) combine(ops []operation, a, b expression) expression {
	op := ops[min(w.IntN(len(ops)), w.IntN(len(ops)))]
	return expression{fmt.Sprintf(op.format, a.text, b.text), func(v valuation) float64 { return op.apply(a.value(v), b.value(v)) }}
}

// over binds a variable, and gives result the sum of the body's values and their number.
func (w writer) over(format string, body func(writer, int) expression, depth int, result func(sum, n float64) float64) expression {
	x, low := fmt.Sprint("x", len(w.vars)), w.IntN(3)-1
	high := low + w.IntN(3)
	e := body(writer{w.Rand, append(slices.Clip(w.vars), x)}, depth-1)
	return expression{fmt.Sprintf(format, fmt.Sprintf("%s: %d..%d. %s", x, low, high, e.text)), func(v valuation) float64 {
		sum := 0.0
		for n := low; n <= high; n++ {
			v[x] = float64(n)
			if value := e.value(v); !math.IsNaN(value) {
				sum += value
			}
		}
		return result(sum, float64(high-low+1))
	}}
}

// lookUp applies a fluent, which has another value outside its sort.
func lookUp(fluent string, arg expression, outside float64) expression {
	return expression{fluent + "(" + arg.text + ")", func(v valuation) float64 {
		if value, ok := v[fmt.Sprint(fluent, arg.value(v)+0)]; ok {
			return value
		}
		return outside
	}}
}

func (w writer) term(depth int) expression {
	total := func(sum, _ float64) float64 { return sum }
	switch kind := w.IntN(10); {
	case kind < 3 && len(w.vars) > 0:
		x := w.vars[w.IntN(len(w.vars))]
		return expression{x, func(v valuation) float64 { return v[x] }}
	case depth <= 0 && kind%2 == 0:
		return expression{"X", func(v valuation) float64 { return v["X"] }}
	case depth <= 0 || kind == 0:
		n := w.IntN(2)
		return expression{fmt.Sprint(n), func(valuation) float64 { return float64(n) }}
	case kind < 5:
		return lookUp("F", w.term(depth-1), math.NaN())
	case kind == 5:
		return w.over("count(%s)", writer.formula, depth, total)
	case kind == 6:
		return w.over("sum(%s)", writer.term, depth, total)
	}
	return w.combine(arithmetic, w.term(depth-1), w.term(w.IntN(depth)))
}

func (w writer) formula(depth int) expression {
	switch kind := w.IntN(10); {
	case depth > 0 && kind < 3:
		return w.combine(connectives, w.formula(depth-1), w.formula(depth-1))
	case depth > 0 && kind < 5:
		return w.over("(forall %s)", writer.formula, depth, func(sum, n float64) float64 { return one(sum == n) })
	case depth > 0 && kind == 5:
		return w.over("(exists %s)", writer.formula, depth, func(sum, _ float64) float64 { return one(sum > 0) })
	case kind == 6:
		return lookUp("P", w.combine(arithmetic[:1], w.term(depth), w.term(0)), 0)
	case kind == 7:
		none := expression{"none", func(valuation) float64 { return math.NaN() }}
		return w.combine(comparisons[:2], lookUp("F", w.term(depth-1), math.NaN()), none)
	}
	return w.combine(comparisons, w.term(w.IntN(depth+2)), w.term(w.IntN(depth+1)))
}

func TestTermsMeanTheSameInWorldsAndInInit(t *testing.T) {
	const mention = "init unknown X & unknown F & unknown P "
	every := load(t, numericFluents+mention).initial.Worlds
	if len(every) != 256 {
		t.Fatalf("%d worlds, want 256", len(every))
	}
	unlisted := 0
	for seed := range uint64(*sentences) {
		sentence := writer{Rand: rand.New(rand.NewPCG(seed, 0))}.formula(3)
		want := 0
		eachValuation(func(v valuation) { want += int(sentence.value(v)) })
		s := subject{theory: testtheory.Parse(t, numericFluents+mention+"& "+sentence.text+" goal "+sentence.text)}
		var err error
		if s.initial, err = reference.NewInit(s.theory).Belief(t.Context(), s.theory.AllFluents()); errors.As(err, new(reference.TooLarge)) {
			unlisted++ // nested sums can be too much
			continue
		}
		holding := 0
		for _, w := range every {
			if reference.Holds(s.adopt(w), s.theory.Goal) {
				holding++
			}
		}
		if holding != want || len(s.initial.Worlds) != want || !reference.Knows(s.initial, s.theory.Goal) {
			t.Errorf("%s holds in %d worlds and has %d, want %d", sentence.text, holding, len(s.initial.Worlds), want)
		}
	}
	if unlisted > *sentences/100 {
		t.Errorf("the worlds of %d sentences were not listed", unlisted)
	}
}

// adopt takes over a world, whose objects are numbers, from a theory with the same fluents.
func (s subject) adopt(w theory.World) theory.World {
	w = slices.Clone(w)
	for i, f := range w {
		w[i].Fluent = s.theory.Fluents[f.Fluent.Index]
	}
	return w
}

func TestInitialWorldsOfFunctions(t *testing.T) {
	const wide, rooms = "fluent X: 0..1000000000, Y: -1000000000..1000000000 ", "sort Room = 1..12 sort Person const Ann: Person "
	for text, want := range map[string]int{
		wide + "init X = 0 & Y = -5":                                                                 1,
		wide + "init X = Y + 1 & Y = 7":                                                              1,
		wide + "init (X = 0 | X = 999999999) & Y = X - 1":                                            2,
		wide + "init X < 3 & -2 < Y & Y <= X":                                                        9,
		wide + "init X = 7 & exists n: 0..1000000000. n + 2 = X & Y = 2 * n":                         1,
		wide + "fluent Seen(n: 0..1000000000) init X = 1 & Y = 2 & Seen = {X, Y}":                    1,
		"fluent F(i: 1..50): 0..1000000000 init forall i. F(i) = i * i":                              1,
		"fluent F(i: 0..1000000000): 0..1? init F = {(5, 1)}":                                        1,
		"fluent F(i: 0..1000000000): 0..1? init forall i. i > 1 -> F(i) = none":                      9,
		wide + "fluent F(i: 1..3): 0..1000000 init (forall i. F(i) = 20) & X = sum(i. F(i)) & Y = X": 1,
		"fluent F(i: 1..3): 0..4 init sum(i. F(i)) = 4":                                              15,
		"fluent F(i: 0..1): 0..1 init F = {(0, 1)}":                                                  0,
		"fluent F(i: 0..1): 0..1? init F = {(0, 1), (0, 0)}":                                         0,
		"fluent X: 0..1 init X = 1 / 0":                                                              0,
		rooms + "fluent Owner: Person? init unknown Owner":                                           3,
		rooms + "fluent Owner(r: 1..3): Person init unknown Owner":                                   15,
		rooms + "fluent Owner(r: Room): Person init forall r. Owner(r) = Owner(1)":                   2,
		rooms + "fluent Age(p: Person): 0..1? init count(Age) <= 2":                                  12,
		rooms + "fluent N: 0..2, In(p: Person) init count(In) <= 2 & count(In) = N & !In(Ann)":       3,
		rooms + "fluent Owner: Person, In(p: Person) init In = {Owner}":                              2,
		rooms + "fluent Boss(p: Person): Person? init count(Boss) <= 1 & Boss(Boss(Ann)) != none":    1,
	} {
		if got := len(load(t, text).initial.Worlds); got != want {
			t.Errorf("%s: %d worlds, want %d", text, got, want)
		}
	}
}

func TestWhatASliceLeavesOutCannotMisfire(t *testing.T) {
	safe := 0
	for seed := range uint64(*sentences) {
		w := writer{Rand: rand.New(rand.NewPCG(seed, 0))}
		term, low := w.term(3), -w.IntN(4)
		high, partial := w.IntN(5), w.IntN(2) == 0
		text := fmt.Sprintf("%s fluent Q, Y: %d..%d%s init unknown X & unknown F & unknown P & Q & Y = 0 action a { when Q { Y := %s } }",
			numericFluents, low, high, map[bool]string{true: "?"}[partial], term.text)
		th := testtheory.Parse(t, text)
		if _, err := reference.New(th, th.Slice()); err != nil {
			t.Errorf("%s: %v", text, err)
		}
		if _, err := reference.New(th, make(theory.FluentSet, len(th.Fluents))); err != nil {
			continue
		}
		safe++
		eachValuation(func(v valuation) {
			if y := term.value(v); y < float64(low) || y > float64(high) || math.IsNaN(y) && !partial {
				t.Fatalf("%s passes for safe, but may write %v", text, y)
			}
		})
	}
	if safe < *sentences/20 {
		t.Errorf("only %d statements were safe", safe)
	}
}
