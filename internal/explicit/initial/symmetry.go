package initial

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/sat"
)

// swap exchanges the anonymous objects low and low+1 of a sort.
type swap struct {
	sort *theory.Sort
	low  int
}

// breakSymmetry adds lex-leader constraints (Crawford, Ginsberg, Luks and Roy, "Symmetry-breaking predicates for
// search problems", KR 1996), for swaps of neighbouring objects only, so some renamings of a world remain. It reads
// a model as a word: the selectors of the pinned witnesses, then the atoms of the kept fluents. No swap may make
// the word greater, and the greatest renaming of each world satisfies that.
func (g *grounder) breakSymmetry(pinned []*witness, fluents []*theory.Fluent) {
	tied := map[swap]sat.Lit{} // the word and its image agree so far
	compare := func(s swap, letter, image sat.Lit) {
		before, ok := tied[s]
		if !ok {
			before = sat.True
		}
		g.circuit.Require(g.circuit.Or(before.Not(), letter, image.Not()))
		tied[s] = g.circuit.And(before, g.circuit.Or(letter.Not(), image))
	}
	for _, w := range pinned {
		v := g.witnesses[w]
		for low := len(w.sort.Constants); low+1 < g.size(w.sort) && g.meter.Spend(1); low++ {
			compare(swap{sort: w.sort, low: low}, g.is(v, low), g.is(v, low+1))
		}
	}
	for _, f := range fluents {
		t := g.tables[f]
		swaps, moved := g.movedTuples(f)
		for _, s := range swaps {
			slices.SortFunc(moved[s], slices.Compare)
			for _, tuple := range slices.CompactFunc(moved[s], slices.Equal) {
				if tied[s] == sat.False || !g.meter.Spend(1) {
					break
				}
				images := g.letters(f, t.row(s.apply(f, tuple)))
				for i, letter := range g.letters(f, t.row(tuple)) {
					compare(s, letter, images[i])
				}
			}
		}
	}
}

// movedTuples lists the swaps that move rows of f and, for each, the lesser of every such row and
// its image.
func (g *grounder) movedTuples(f *theory.Fluent) (swaps []swap, moved map[swap][][]int) {
	moved = map[swap][][]int{}
	for _, r := range g.tables[f].rows {
		for i, object := range r.tuple {
			sort := f.Params[i].Sort
			if sort.Finite {
				continue
			}
			for low := max(object-1, len(sort.Constants)); low <= object && low+1 < g.size(sort) && g.meter.Spend(1); low++ {
				s := swap{sort: sort, low: low}
				if moved[s] == nil {
					swaps = append(swaps, s)
				}
				moved[s] = append(moved[s], slices.MinFunc([][]int{r.tuple, s.apply(f, r.tuple)}, slices.Compare))
			}
		}
	}
	return swaps, moved
}

func (s swap) apply(f *theory.Fluent, tuple []int) []int {
	image := slices.Clone(tuple)
	for i, object := range tuple {
		if f.Params[i].Sort == s.sort && (object == s.low || object == s.low+1) {
			image[i] = 2*s.low + 1 - object
		}
	}
	return image
}
