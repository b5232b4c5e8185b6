package canon

import (
	"math/bits"
	"slices"

	"ken.example/ken/internal/support/scratch"
	"ken.example/ken/internal/support/unionfind"
)

// level is a node on the current branch of the search: an ordered partition of the objects.
type level struct {
	colours []uint64
	cell    []Label // how many objects have a smaller colour

	labels []Label // cell, with ties broken arbitrarily
	order  []Label // the inverse of labels
	twin   []bool
	orbit  unionfind.Forest[Label] // under the automorphisms that fix the branch so far
	chosen Label                   // the object that the level below individualises
	_      scratch.Pad

	firstChild []uint64 // the colours after individualising the first object of the target cell
}

func (l *Labeller) level(depth, n int) *level {
	if depth == len(l.levels) {
		l.levels = append(l.levels, new(level))
	}
	lv := l.levels[depth]
	lv.colours, lv.cell = resize(lv.colours, n), resize(lv.cell, n)
	return lv
}

// refine splits cells until none splits, and reports whether every object is then alone in its cell.
func (l *Labeller) refine(lv *level) bool {
	n := len(lv.colours)
	cells := l.rank(lv)
	for before := 0; before < cells && cells < n; {
		l.next = resize(l.next, n)
		for v, colour := range lv.colours {
			l.next[v] = Mix(colour)
		}
		l.structure.Refine(lv.colours, l.next)
		lv.colours, l.next = l.next, lv.colours
		before, cells = cells, l.rank(lv)
		if cells <= before {
			lv.colours, l.next = l.next, lv.colours // a round that splits nothing leaves the order alone
			cells = l.rank(lv)
		}
	}
	return cells == n
}

// rank fills in lv.cell and returns the number of cells.
func (l *Labeller) rank(lv *level) int {
	if len(lv.colours) > 16 {
		return l.rankMany(lv)
	}
	// For a few objects, counting beats sorting: it has no branch to mispredict.
	var starts uint32
	for v, colour := range lv.colours {
		var smaller uint64
		for _, other := range lv.colours {
			_, borrow := bits.Sub64(other, colour, 0)
			smaller += borrow
		}
		lv.cell[v] = Label(smaller)
		starts |= 1 << (smaller & 31)
	}
	return bits.OnesCount32(starts)
}

func (l *Labeller) rankMany(lv *level) int {
	l.sorted = append(l.sorted[:0], lv.colours...)
	slices.Sort(l.sorted)
	for v, colour := range lv.colours {
		smaller, _ := slices.BinarySearch(l.sorted, colour)
		lv.cell[v] = Label(smaller)
	}
	return len(slices.Compact(l.sorted))
}

// breakTies numbers the objects of each cell in their present order.
func (l *Labeller) breakTies(lv *level) {
	n := len(lv.cell)
	lv.labels, lv.order, l.trial = resize(lv.labels, n), resize(lv.order, n), resize(l.trial, n)
	taken := l.trial
	clear(taken)
	for v, cell := range lv.cell {
		label := cell + taken[cell]
		taken[cell]++
		lv.labels[v], lv.order[label] = label, Label(v)
	}
}

// findTwins marks the cells of twins, and returns the target cell to branch on: the first other one with several
// objects. It returns nil at a leaf. l.encoding must be that of lv.labels.
func (l *Labeller) findTwins(lv *level) (target []Label) {
	lv.twin = resize(lv.twin, len(lv.cell))
	for rest := lv.order; len(rest) > 0; {
		size := 1
		for size < len(rest) && lv.cell[rest[size]] == lv.cell[rest[0]] {
			size++
		}
		cell := rest[:size]
		rest = rest[size:]
		// One swap and one rotation generate every permutation of a cell.
		twins := size > 1 && l.rotates(lv, cell[:2]) && (size == 2 || l.rotates(lv, cell))
		for _, v := range cell {
			lv.twin[v] = twins
		}
		if size > 1 && !twins && target == nil {
			target = cell
		}
	}
	return target
}

// rotates reports whether moving each of the objects to the next one is an automorphism.
func (l *Labeller) rotates(lv *level, objects []Label) bool {
	copy(l.trial, lv.labels)
	for i, v := range objects {
		l.trial[v] = lv.labels[objects[(i+1)%len(objects)]]
	}
	return l.isAutomorphism(l.trial)
}
