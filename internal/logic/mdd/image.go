package mdd

import "slices"

// row is a node whose edges are found in any order, and grow. An operation that fills a row calls itself only on
// lower levels, so each level needs just one.
type row struct {
	arcs []arc // by value
	used []int // the values whose arcs are not Empty

	// For saturation:
	source    id    // the operand, if no row above leads to it
	waiting   []int // the values from which events must be fired again
	isWaiting []bool
}

// widen adds to the arc of a value, and reports whether that changed it.
func (s *Store) widen(r *row, value int, more arc) bool {
	old := r.arcs[value]
	wider := s.union(old, more)
	if wider == old || wider.node == Empty {
		return false
	}
	if r.arcs[value] = wider; old.node == Empty {
		r.used = append(r.used, value)
	}
	return true
}

// finish returns the node in the row of a level, and clears the row.
func (s *Store) finish(level int) arc {
	r, base := &s.rows[level], len(s.stack)
	slices.Sort(r.used)
	for _, value := range r.used {
		s.push(change(value, value), r.arcs[value])
		r.arcs[value] = arc{}
	}
	r.used = r.used[:0]
	return s.build(level, base)
}

// below finds the image of what is left of a set under what is left of a relation, within what is left of a bound.
// Only saturation needs the level, since it may skip none.
type below func(level int, set, relation, bound id) arc

// fill puts into the row of a level the image of a set under a relation, within a bound.
func (s *Store) fill(level int, set, relation, bound id, next below) {
	r, outer := &s.rows[level], len(s.stack)
	follow := func(from arc, rest id, to int) {
		if room := s.child(level, bound, to); room.node != Empty && r.arcs[to] != room {
			s.widen(r, to, next(level+1, from.node, rest, room.node).plus(from.weight))
		}
	}
	for _, e := range s.edgesAt(level, set) {
		if s.level(relation) > level {
			follow(e.arc, relation, e.label.from())
			continue
		}
		for _, step := range leaving(s.edges(relation), e.label.from()) {
			follow(e.arc, step.node, step.label.to())
		}
	}
	s.stack = s.stack[:outer]
}

// image returns the states of a bound to which a relation leads from a set. It is the relational product.
func (s *Store) image(_ int, set, relation, bound id) arc {
	if set == Empty || relation == Empty || bound == Empty {
		return arc{}
	} else if relation == All {
		return s.join(set, bound)
	}
	key := call{op: opImage, a: set, b: relation, c: bound}
	if result, ok := s.recall(key); ok {
		return result
	}
	level := min(s.level(set), s.level(relation), s.level(bound))
	s.fill(level, set, relation, bound, s.image)
	return s.remember(key, s.finish(level))
}

// Before returns the states of a bound from which a relation leads to a set.
func (s *Store) Before(r Relation, set, bound Set) Set {
	return Set(s.image(0, id(set), s.inverse(id(r)), id(bound)).node)
}
