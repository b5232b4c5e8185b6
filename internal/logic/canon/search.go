package canon

import (
	"bytes"
	"slices"
)

// leaf is the least labelling so far. Leaves are ordered by the invariants of the levels above them, and then by
// their encodings. While the search descends to a better leaf, only the invariants are up to date.
type leaf struct {
	invariants []uint64
	complete   bool    // the other fields belong to these invariants
	path       []Label // the objects individualised on the way
	order      []Label
	labels     []Label
	encoding   []byte
}

// search explores the subtree of the refined level at depth. It returns the depth at which to carry on, which is
// less if an automorphism lets the search jump back.
func (l *Labeller) search(depth int) int {
	lv := l.levels[depth]
	if !l.best.admits(depth, lv.invariant()) {
		return depth
	}
	l.breakTies(lv)
	l.encoding = l.structure.Encode(l.encoding[:0], lv.labels)
	target := l.findTwins(lv)
	if target == nil {
		return l.visitLeaf(depth)
	}
	lv.resetOrbits()
	merged := 0
	for _, v := range target {
		merged = l.mergeOrbits(depth, merged)
		if lv.orbit.Find(v) != v {
			continue // in the orbit of an object that has been tried
		}
		lv.chosen = v
		child := l.level(depth+1, len(lv.colours))
		copy(child.colours, lv.colours)
		child.colours[v] = Mix(child.colours[v] + uint64(depth) + 1)
		l.refine(child)
		if v == target[0] {
			lv.firstChild = append(lv.firstChild[:0], child.colours...)
		} else if l.guessAutomorphism(lv, child) {
			merged = l.mergeOrbits(depth, merged)
			if lv.orbit.Find(v) != v {
				continue
			}
		}
		if resume := l.search(depth + 1); resume < depth {
			return resume
		}
	}
	return depth
}

// guessAutomorphism tries the renaming that turns a child's colours into the first child's and moves
// the fewest objects. It swaps interchangeable parts, such as two of k pairs, without a descent to
// a leaf, which makes their search linear in k and not quadratic.
func (l *Labeller) guessAutomorphism(lv, child *level) bool {
	start := len(l.automorphisms)
	l.unmatched = l.unmatched[:0]
	for v, colour := range child.colours {
		l.automorphisms = append(l.automorphisms, Label(v))
		if colour != lv.firstChild[v] {
			l.unmatched = append(l.unmatched, Label(v))
		}
	}
	image := l.automorphisms[start:]
	l.automorphisms = l.automorphisms[:start]
	for v, colour := range child.colours {
		if colour != lv.firstChild[v] {
			i := slices.IndexFunc(l.unmatched, func(w Label) bool { return lv.firstChild[w] == colour })
			if i < 0 {
				return false
			}
			image[v] = l.unmatched[i]
			l.unmatched = slices.Delete(l.unmatched, i, i+1)
		}
		l.trial[v] = lv.labels[image[v]]
	}
	l.encoding = l.structure.Encode(l.encoding[:0], lv.labels)
	if !l.isAutomorphism(l.trial) {
		return false
	}
	l.automorphisms = append(l.automorphisms, image...)
	return true
}

// invariant is the node invariant: a hash of the partition that does not depend on the numbering.
func (lv *level) invariant() (sum uint64) {
	for _, colour := range lv.colours {
		sum += Mix(colour)
	}
	return sum
}

// admits reports whether a level with this invariant can lead to the least leaf. If it is sure to lead to a lesser
// one than best, best starts again from it.
func (best *leaf) admits(depth int, invariant uint64) bool {
	switch {
	case depth < len(best.invariants) && invariant >= best.invariants[depth]:
		return invariant == best.invariants[depth]
	case depth > 0 && depth == len(best.invariants) && best.complete:
		return false // a shorter branch comes first
	}
	best.invariants, best.complete = append(best.invariants[:depth], invariant), false
	return true
}

// visitLeaf compares the leaf at depth with the best one, and returns the depth at which to carry on.
func (l *Labeller) visitLeaf(depth int) int {
	lv, best := l.levels[depth], &l.best
	order := -1
	if best.complete && len(best.path) == depth {
		order = bytes.Compare(l.encoding, best.encoding)
	}
	switch {
	case order == 0:
		return l.recordAutomorphism(depth)
	case order < 0:
		best.invariants, best.complete = best.invariants[:depth+1], true
		best.encoding = append(best.encoding[:0], l.encoding...)
		best.labels = append(best.labels[:0], lv.labels...)
		best.order = append(best.order[:0], lv.order...)
		best.path = best.path[:0]
		for _, above := range l.levels[:depth] {
			best.path = append(best.path, above.chosen)
		}
	}
	return depth
}

// recordAutomorphism notes the renaming from this leaf to the best one. If it maps the branch to the
// best one's where they part, all that is left below that point is a copy of what has been searched.
func (l *Labeller) recordAutomorphism(depth int) (resume int) {
	start := len(l.automorphisms)
	for _, label := range l.levels[depth].labels {
		l.automorphisms = append(l.automorphisms, l.best.order[label])
	}
	image := l.automorphisms[start:]
	for d, above := range l.levels[:depth] {
		if image[above.chosen] != l.best.path[d] {
			break
		}
		if above.chosen != l.best.path[d] {
			return d
		}
	}
	return depth
}

// mergeOrbits joins a level's orbits by the automorphisms from offset on that fix every object individualised above
// it. It returns the offset for the next call.
func (l *Labeller) mergeOrbits(depth, offset int) int {
	lv := l.levels[depth]
	for image := range slices.Chunk(l.automorphisms[offset:], len(lv.cell)) {
		moved := func(above *level) bool { return image[above.chosen] != above.chosen }
		if slices.ContainsFunc(l.levels[:depth], moved) {
			continue
		}
		for v, w := range image {
			lv.orbit.Union(Label(v), w)
		}
	}
	return len(l.automorphisms)
}

func (lv *level) resetOrbits() {
	lv.orbit = resize(lv.orbit, len(lv.cell))
	lv.orbit.Reset()
}
