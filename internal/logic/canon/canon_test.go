package canon

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// digraph counts its encodings, which is the work of a search. A blind one refines nothing, as if
// every hash collided.
type digraph struct {
	n         int
	arcs      [][2]int
	blind     bool
	encodings int
}

func (g *digraph) Refine(colours, next []uint64) {
	for _, arc := range g.arcs {
		if !g.blind {
			next[arc[0]] += Mix(colours[arc[1]] + 1)
			next[arc[1]] += Mix(colours[arc[0]] + 2)
		}
	}
}

func (g *digraph) Encode(dst []byte, labels []Label) []byte {
	g.encodings++
	matrix := make([]byte, g.n*g.n)
	for _, arc := range g.arcs {
		matrix[int(labels[arc[0]])*g.n+int(labels[arc[1]])] = 1
	}
	return append(dst, matrix...)
}

func (g *digraph) form(l *Labeller) string { return string(l.Label(g, make([]uint64, g.n)).Bytes) }

func (g *digraph) shuffled(r *rand.Rand) *digraph {
	to, h := r.Perm(g.n), &digraph{n: g.n}
	for _, arc := range g.arcs {
		h.arcs = append(h.arcs, [2]int{to[arc[0]], to[arc[1]]})
	}
	return h
}

func TestCountsDigraphsUpToIsomorphism(t *testing.T) {
	for _, blind := range []bool{false, true} {
		var l Labeller
		for n, want := range []int{1, 2, 10, 104, 3044} { // OEIS A000595
			forms := map[string]bool{}
			for mask := range 1 << (n * n) {
				g := &digraph{n: n, blind: blind}
				for i := range n * n {
					if mask>>i&1 != 0 {
						g.arcs = append(g.arcs, [2]int{i / n, i % n})
					}
				}
				forms[g.form(&l)] = true
			}
			if len(forms) != want {
				t.Errorf("blind %v, %d nodes: %d forms, want %d", blind, n, len(forms), want)
			}
		}
	}
}

func cycles(lengths ...int) *digraph {
	g := new(digraph)
	for _, length := range lengths {
		for i := range length {
			a, b := g.n+i, g.n+(i+1)%length
			g.arcs = append(g.arcs, [2]int{a, b}, [2]int{b, a})
		}
		g.n += length
	}
	return g
}

func TestSymmetricStructuresAreCanonicalAndCheap(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for name, c := range map[string]struct {
		graph    *digraph
		symmetry Symmetry
		work     int
	}{
		"twins":        {&digraph{n: 64}, OnlyTwins, 3},
		"pairs":        {cycles(slices.Repeat([]int{2}, 20)...), General, 300},
		"ring":         {cycles(40), General, 200},
		"mixed cycles": {cycles(3, 3, 3, 4, 4, 5, 5, 6, 6, 7), General, 200000},
	} {
		var l Labeller
		want := c.graph.form(&l)
		for range 5 {
			g := c.graph.shuffled(r)
			form := l.Label(g, make([]uint64, g.n))
			if string(form.Bytes) != want || form.Symmetry != c.symmetry || g.encodings > c.work {
				t.Errorf("%s: same form %v, symmetry %d, %d encodings", name, string(form.Bytes) == want, form.Symmetry, g.encodings)
			}
			if string(g.Encode(nil, form.Labels)) != want {
				t.Errorf("%s: the labels do not give the form", name)
			}
		}
	}
}

// Refinement alone can tell nothing apart in a union of permutations.
func TestRegularGraphsAreCanonical(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	var l Labeller
	for range 1000 {
		g := &digraph{n: 2 + r.IntN(18)}
		for range 1 + r.IntN(2) {
			for from, to := range r.Perm(g.n) {
				g.arcs = append(g.arcs, [2]int{from, to})
			}
		}
		slices.SortFunc(g.arcs, func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
		g.arcs = slices.Compact(g.arcs)
		if g.form(&l) != g.shuffled(r).form(&l) {
			t.Fatalf("two forms for %v", g.arcs)
		}
	}
}
