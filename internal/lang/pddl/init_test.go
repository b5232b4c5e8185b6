package pddl

import (
	"maps"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/explicit/initial"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

var groundAtoms = []string{"(p)", "(q)", "(r a)", "(r b)", "(s a a)", "(s a b)", "(s b a)", "(s b b)"}

// worlds returns the worlds of an :init in order, each with one bit for each of groundAtoms.
func worlds(t *testing.T, init string) []uint {
	t.Helper()
	task := mustRead(t, "(:predicates (p) (q) (r ?x) (s ?x ?y))", "(:objects a b) (:init "+init+") (:goal ())")
	in, err := initial.Analyse(t.Context(), task.Module.Theory)
	if err != nil {
		return nil // there is no world
	}
	found := map[uint]bool{}
	err = in.Worlds(t.Context(), task.Module.Theory.AllFluents(), func(w theory.World) bool {
		var world uint
		for _, f := range w {
			world |= 1 << slices.Index(groundAtoms, task.Spell(f.Fluent.Name, f.Args))
		}
		found[world] = true
		return true
	})
	if err != nil {
		t.Fatal(err)
	}
	return slices.Sorted(maps.Keys(found))
}

func TestWorldCounts(t *testing.T) {
	for init, want := range map[string]int{
		"":                          1,
		"(oneof (p) (not (p)))":     2,
		"(invariant (p) (q))":       3,
		"(invariant (not (p)) (q))": 2,
		"(invariant (not (p)) (q)) (unknown (p))":         3,
		"(at-least-one (p) (not (p)))":                    2,
		"(exactly-one (p) (q) (r a))":                     3,
		"(at-most-one (p) (q) (r a) (p))":                 4,
		"(oneof (p) (p) (q))":                             2,
		"(oneof (p) (not (p)) (q))":                       2,
		"(oneof (p) (q)) (oneof (q) (r a))":               2,
		"(p) (oneof (p) (q))":                             1,
		"(not (r a)) (or (r a) (r b) (p))":                3,
		"(or (and (p) (q)) (not (r a)))":                  5,
		"(oneof (and (p) (q)) (p) (and))":                 3,
		"(unknown (r a)) (and (unknown (p)))":             4,
		"(oneof (s a a) (s b b)) (s a b)":                 2,
		"(p) (q) (oneof (p) (q))":                         0,
		"(oneof (and (p) (not (q))) (and (not (p)) (q)))": 2,
	} {
		if got := len(worlds(t, init)); got != want {
			t.Errorf("%s has %d worlds, want %d", init, got, want)
		}
	}
}

// item is a part of :init, the atoms that it lets be true, and its meaning.
type item struct {
	text  string
	open  uint
	holds func(world uint) bool
}

func randomItem(rng *rand.Rand) item {
	some := func() uint { return rng.UintN(256)&rng.UintN(256) | 1<<rng.IntN(8) }
	spell := func(atoms, negated uint) string {
		var literals []string
		for i, atom := range groundAtoms {
			if negated>>i&1 == 1 {
				atom = "(not " + atom + ")"
			}
			if atoms>>i&1 == 1 {
				literals = append(literals, atom)
			}
		}
		return strings.Join(literals, " ")
	}
	atoms, negated, one := some(), some()*rng.UintN(2), uint(1)<<rng.IntN(8)
	switch rng.IntN(6) {
	case 0:
		return item{spell(one, negated), one &^ negated, func(w uint) bool { return (w^negated)&one != 0 }}
	case 1:
		return item{"(unknown " + spell(one, 0) + ")", one, func(uint) bool { return true }}
	case 2:
		return item{"(or " + spell(atoms, negated) + ")", atoms, func(w uint) bool { return (w^negated)&atoms != 0 }}
	case 3:
		cases := []uint{atoms, some(), some() | 3}
		all := cases[0] | cases[1] | cases[2]
		text := strings.Join(seq.Map(cases, func(c uint) string { return "(and " + spell(c, 0) + ")" }), " ")
		return item{"(oneof " + text + ")", all, func(w uint) bool { return slices.Contains(cases, w&all) }}
	case 4: // all of one predicate
		atoms, negated = rng.UintN(16)<<4|16<<rng.IntN(4), 0
	}
	return item{"(oneof " + spell(atoms, negated) + ")", atoms, func(w uint) bool { return bits.OnesCount((w^negated)&atoms) == 1 }}
}

func TestRandomInits(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 600 {
		var items []item
		var open uint
		for i := range 1 + rng.IntN(4) {
			items = append(items, randomItem(rng))
			open |= items[i].open
		}
		var want []uint
		for w := range uint(256) {
			if w&^open == 0 && !slices.ContainsFunc(items, func(it item) bool { return !it.holds(w) }) {
				want = append(want, w)
			}
		}
		init := strings.Join(seq.Map(items, func(it item) string { return it.text }), " ")
		if _, err := readTexts(t.Context(), domainOf("(:predicates (p) (q) (r ?x) (s ?x ?y))"),
			problemOf("(:objects a b) (:init "+init+") (:goal ())")); err != nil && want == nil {
			continue // an atom is listed and denied
		}
		if got := worlds(t, init); !slices.Equal(got, want) {
			t.Fatalf("%s has worlds %b, want %b", init, got, want)
		}
	}
}
