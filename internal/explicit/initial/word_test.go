package initial

import (
	"slices"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/sat"
	"ken.example/ken/internal/support/seq"
)

func TestCircuitsComputeAsTheOperatorsDo(t *testing.T) {
	ranges := []theory.Interval{{Low: 0, High: 0}, {Low: -1, High: 0}, {Low: 0, High: 8}, {Low: -9, High: 7}, {Low: -4, High: -4}}
	for op := theory.Plus; op <= theory.Distance; op++ {
		for pair := range product([][]theory.Interval{ranges, ranges}) {
			c := arithmetic{sat.New()}
			a, b := c.unknown(pair[0]), c.unknown(pair[1])
			result, defined := c.apply(op, a, b)
			models := amount(0)
			err := c.Models(t.Context(), slices.Concat([]sat.Lit{defined, c.less(a, b)}, a, b, result), func(values []bool) bool {
				models++
				bits := values[2:]
				x, y, got := numberOf(bits[:len(a)]), numberOf(bits[len(a):len(a)+len(b)]), numberOf(bits[len(a)+len(b):])
				if want, ok := op.Of(x, y); ok != values[0] || ok && got != want || x < y != values[1] {
					t.Errorf("operator %d of %d and %d: %d, defined and less: %v", op, x, y, got, values[:2])
				}
				return true
			})
			if want := extent(pair[0]).times(extent(pair[1])); err != nil || models != want {
				t.Errorf("%v: %d models, want %d (error: %v)", pair, models, want, err)
			}
		}
	}
}

func TestWordsReachTheLargestNumbers(t *testing.T) {
	c := arithmetic{sat.New()}
	const large = 3_037_000_499 // its square just fits
	for _, n := range []int{large, -large} {
		square := c.times(constantWord(n), constantWord(large))
		root, _ := c.divide(square, constantWord(n))
		got := seq.Map([]word{square, root}, func(w word) int { return c.bounds(w).High })
		if want := []int{n * large, large}; !slices.Equal(got, want) {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}
