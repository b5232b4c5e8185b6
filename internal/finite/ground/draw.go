package ground

import (
	"slices"

	"ken.example/ken/internal/finite/task"
)

// Draw says which moves are wanted.
type Draw struct {
	// Twins are disjoint sets of peers of one sort, each in ascending order. Moves that differ by a permutation of twins
	// count as the same.
	Twins [][]Peer
	// MayHold may rule out a part of a precondition, in the same way in every draw.
	MayHold func(*task.Formula) bool
	// GoOn may break the search off.
	GoOn func() bool
}

// Moves returns at least one of each set of moves that are the same, and about how many moves they stand for.
//
// It tries only those that may be the least of their set, in lexicographic order (Crawford, Ginsberg, Luks and Roy,
// "Symmetry-breaking predicates for search problems", KR 1996). Such a move has ascending values for parameters that can be
// swapped, and takes the twins of each set in their order.
func (c *Catalogue) Moves(draw Draw) (moves []int, instances float64) {
	d := &moveSearch{Catalogue: c, Draw: draw, twins: make([]twin, len(c.members))}
	for _, set := range draw.Twins {
		for i, p := range set {
			if d.twins[p].later = len(set) - i - 1; i > 0 {
				d.twins[p].before = &d.twins[set[i-1]]
			}
		}
	}
	for _, e := range c.entries {
		d.extend(e, 0, task.Const(true), 1)
	}
	return d.found, d.instances
}

type moveSearch struct {
	*Catalogue
	Draw
	twins     []twin // by peer
	found     []int
	instances float64
}

type twin struct {
	before *twin // in its set
	later  int   // how many come after it
	places []int // the parameters that now have it
}

// extend gives values to the parameters after the bound ones, which stand for so many ways to give them theirs.
func (d *moveSearch) extend(e *entry, bound int, pre task.Formula, ways float64) {
	if pre = d.test(e, bound, pre, d.MayHold); pre.IsFalse() {
		return
	} else if bound == len(e.slots) {
		d.found, d.instances = append(d.found, d.number(e)), d.instances+ways
		return
	}
	sort := e.action.Params[bound].Sort
	first := sort.Range.Low
	if earlier := e.follows[bound]; earlier >= 0 {
		first = *e.slots[earlier]
	}
	for value := first; value < sort.Range.Low+sort.Size() && d.g.running() && d.GoOn(); value++ {
		*e.slots[bound] = value
		if p, isPeer := d.peerOf[member{sort: sort, value: value}]; !isPeer {
			d.extend(e, bound+1, pre, ways)
		} else if t := &d.twins[p]; t.mayTake(e, bound) {
			more := ways
			if t.places = append(t.places, bound); len(t.places) == 1 {
				more *= float64(1 + t.later)
			}
			d.extend(e, bound+1, pre, more)
			t.places = t.places[:len(t.places)-1]
		}
	}
}

// mayTake reports false if giving the twin to a parameter makes a move that is less with the twin before it in its place.
// That is so if it would have more places than that one, and all their places can be swapped.
func (t *twin) mayTake(e *entry, place int) bool {
	if t.before == nil || len(t.places) < len(t.before.places) {
		return true
	}
	isApart := func(other int) bool { return e.firstAlike(other) != e.firstAlike(place) }
	return slices.ContainsFunc(t.places, isApart) || slices.ContainsFunc(t.before.places, isApart)
}

// firstAlike returns the first parameter with which one can be swapped, or else itself.
func (e *entry) firstAlike(place int) int {
	for e.follows[place] >= 0 {
		place = e.follows[place]
	}
	return place
}

// test extends a part of a precondition by the conjuncts that so many parameters complete. It is false if it cannot hold.
func (c *Catalogue) test(e *entry, bound int, pre task.Formula, mayHold func(*task.Formula) bool) task.Formula {
	if len(e.tests[bound]) == 0 {
		return pre
	} else if known, isKnown := c.tested[string(c.encode(e, bound))]; isKnown {
		return known
	}
	c.g.size = 0
	var open []task.Formula
	for _, test := range e.tests[bound] {
		if f := test(); f.IsFalse() {
			return f
		} else if !f.IsTrue() {
			open = append(open, f)
		}
	}
	if open != nil {
		if pre = task.All(append(open, pre)...); !mayHold(&pre) {
			pre = task.Const(false)
		}
		c.tested[string(c.code)] = pre
	}
	return pre
}
