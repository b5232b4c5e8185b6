package shorten

import (
	"context"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/meter"
)

var ample = Budget{Steps: 100_000, Literals: 10_000}

// factorOf returns the factor of a truth table. Its facts are those of two relations, each with two arguments.
func factorOf(n int, holds func(uint) bool) *theory.Factor {
	f, fluents := new(theory.Factor), []*theory.Fluent{{Name: "P"}, {Name: "Q", Index: 1}}
	for i := range n {
		f.Facts = append(f.Facts, theory.Fact{Fluent: fluents[i/9], Args: []theory.Object{theory.Integer(i / 3), theory.Integer(i % 3)}})
	}
	s := newStore(f, meter.New(context.Background(), meter.Options{}))
	var build func(fact int, set uint) theory.Branch
	build = func(fact int, set uint) theory.Branch {
		if fact < n {
			return s.decide(fact, build(fact+1, set), build(fact+1, set|1<<fact))
		} else if holds(set) {
			return theory.Accept
		}
		return theory.Reject
	}
	if build(0, 0) == theory.Reject {
		return nil
	}
	return &s.all
}

func meets(set uint, all ...Constraint) bool {
	return !slices.ContainsFunc(all, func(c Constraint) bool {
		n := 0
		for _, t := range c.Terms {
			if !slices.ContainsFunc(t, func(l Literal) bool { return set>>l.Fact&1 == 1 != l.Value }) {
				n++
			}
		}
		return n < c.Least || n > c.Most || c.Parity && (n-c.Least)%2 != 0
	})
}

func randomConstraint(r *rand.Rand, n int) (c Constraint) {
	signs, width := r.IntN(3) == 0, 1+r.IntN(4)/3*2
	for _, fact := range r.Perm(n)[:2+r.IntN(n-1)] {
		t := Term{{Fact: fact, Value: !signs || r.IntN(2) == 0}}
		for len(t) < width {
			t = append(t, Literal{Fact: r.IntN(n), Value: r.IntN(2) == 0})
		}
		c.Terms = append(c.Terms, t)
	}
	c.Least, c.Parity = r.IntN(3), r.IntN(5) == 0
	c.Most = []int{c.Least, c.Least + 1, n}[r.IntN(3)]
	return c
}

func TestRandomFactors(t *testing.T) {
	inexact := 0
	for seed := range uint64(600) {
		r := rand.New(rand.NewPCG(seed, 0))
		n := 2 + r.IntN(10)
		var given []Constraint
		for range 1 + r.IntN(3) {
			given = append(given, randomConstraint(r, n))
		}
		f := factorOf(n, func(set uint) bool { return meets(set, given...) })
		if f == nil {
			continue
		}
		// The second budget runs out at any point of the search.
		for _, budget := range []Budget{ample, {Steps: r.IntN(600) - 32*len(f.Decisions), Literals: r.IntN(20)}} {
			got := Factor(t.Context(), f, budget)
			if !got.IsExact {
				inexact++
			}
			if !got.IsExact && budget == ample || !reflect.DeepEqual(got, Factor(t.Context(), f, budget)) {
				t.Fatalf("seed %d: %+v is not exact, or not found again", seed, got)
			}
			for set := range uint(1 << n) {
				if is, want := meets(set, got.Constraints...), meets(set, given...); is != want && (want || got.IsExact) {
					t.Fatalf("seed %d: %+v is %t of %b", seed, got, is, set)
				}
			}
		}
	}
	if inexact < 20 {
		t.Errorf("only %d searches ran out", inexact)
	}
}

func TestFormulasAreAsShortAsTheirSources(t *testing.T) {
	count := func(set, among uint) int { return bits.OnesCount(set & among) }
	for name, c := range map[string]struct {
		holds func(uint) bool
		want  []string // of each constraint, its bounds and its number of terms
	}{
		"a clause":                  {holds: func(s uint) bool { return s != 5 }, want: []string{"1..12/12"}},
		"one-hot":                   {holds: func(s uint) bool { return count(s, 0xfff) == 1 }, want: []string{"1..1/12"}},
		"flipped one-hot":           {holds: func(s uint) bool { return count(s^0x124, 0xfff) == 1 }, want: []string{"1..1/12"}},
		"a threshold":               {holds: func(s uint) bool { return count(s, 0xfff) <= 4 }, want: []string{"0..4/12"}},
		"parity":                    {holds: func(s uint) bool { return count(s, 0xfff)%2 == 1 }, want: []string{"1..12/12"}},
		"overlapping clauses":       {holds: func(s uint) bool { return s&0xf > 0 && s&0x78 > 0 && s&0xfc0 > 0 }, want: []string{"1..4/4", "1..4/4", "1..6/6"}},
		"overlapping tallies":       {holds: func(s uint) bool { return count(s, 0x7f) == 2 && count(s, 0xff0) == 3 }, want: []string{"2..2/7", "3..3/8"}},
		"tallies that overlap much": {holds: func(s uint) bool { return count(s, 0x1ff) == 3 && count(s, 0xff8) == 3 }, want: []string{"3..3/9", "3..3/9"}},
		"two cases":                 {holds: func(s uint) bool { return s&0x3f == 0x15 || s&0xfc0 == 0xfc0 }, want: []string{"1..2/2"}},
	} {
		var got []string
		for _, c := range Factor(t.Context(), factorOf(12, c.holds), ample).Constraints {
			got = append(got, fmt.Sprintf("%d..%d/%d", c.Least, c.Most, len(c.Terms)))
		}
		if slices.Sort(got); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
