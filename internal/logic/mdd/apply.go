package mdd

import (
	"cmp"
	"slices"
)

// Change is a value of a level before a step, and after it.
type Change struct{ From, To int }

// Changes returns the relation that makes one of some distinct changes to a level, and leaves the rest alone.
func (s *Store) Changes(level int, changes []Change) Relation {
	base := len(s.stack)
	for _, c := range changes {
		s.push(change(c.From, c.To), arc{node: All})
	}
	sortEdges(s.stack[base:])
	return Relation(s.build(level, base).node)
}

func sortEdges(edges []edge) {
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Compare(a.label, b.label) })
}

// Among returns the states in which a level has one of some values, which are in ascending order.
func (s *Store) Among(level int, values ...int) Set {
	base := len(s.stack)
	for _, value := range values {
		s.push(change(value, value), arc{node: All})
	}
	return Set(s.build(level, base).node)
}

// And, Or, Minus and Not are the operations on sets.
func (s *Store) And(a, b Set) Set   { return Set(s.join(id(a), id(b)).node) }
func (s *Store) Or(a, b Set) Set    { return Set(s.union(arc{node: id(a)}, arc{node: id(b)}).node) }
func (s *Store) Minus(a, b Set) Set { return Set(s.minus(id(a), id(b)).node) }
func (s *Store) Not(a Set) Set      { return s.Minus(All, a) }

// Both returns the relation that takes a step of each at once. Both read the state before, and no level may be
// changed by both. So a set, as one of them, is a guard.
func (s *Store) Both(a, b Relation) Relation { return Relation(s.join(id(a), id(b)).node) }

// Either returns the union of some relations, by a balanced tree of unions.
func (s *Store) Either(relations ...Relation) Relation {
	switch len(relations) {
	case 0:
		return Empty
	case 1:
		return relations[0]
	}
	half := len(relations) / 2
	return Relation(s.Or(Set(s.Either(relations[:half]...)), Set(s.Either(relations[half:]...))))
}

// AtLeast returns the states that are in so many of the sets, or more. It reorders them.
func (s *Store) AtLeast(need int, sets []Set) Set {
	if need <= 0 {
		return All
	}
	// Building from the bottom up adds to the top of the diagram and copies nothing.
	slices.SortStableFunc(sets, func(a, b Set) int { return cmp.Compare(s.level(id(b)), s.level(id(a))) })
	reached := make([]Set, need+1) // by count, among the sets so far
	reached[0] = All
	for i, set := range sets {
		for count := min(need, i+1); count >= max(1, need-(len(sets)-1-i)); count-- {
			reached[count] = s.Or(reached[count], s.And(set, reached[count-1]))
		}
	}
	return reached[need]
}

// union gives each path the least of its weights.
func (s *Store) union(a, b arc) arc {
	switch {
	case a.node == Empty:
		return b
	case b.node == Empty:
		return a
	case b.weight < a.weight || b.weight == a.weight && b.node < a.node:
		a, b = b, a
	}
	if a.node == b.node {
		return a
	}
	more := b.weight - a.weight
	key := call{op: opUnion, a: a.node, b: b.node, c: id(more)}
	if result, ok := s.recall(key); ok {
		return result.plus(a.weight)
	}
	level, outer := min(s.level(a.node), s.level(b.node)), len(s.stack)
	as, bs := s.edgesAt(level, a.node), s.edgesAt(level, b.node)
	base := len(s.stack)
	for len(as)+len(bs) > 0 {
		switch {
		case len(bs) == 0 || len(as) > 0 && as[0].label < bs[0].label:
			s.push(as[0].label, as[0].arc)
			as = as[1:]
		case len(as) == 0 || bs[0].label < as[0].label:
			s.push(bs[0].label, bs[0].plus(more))
			bs = bs[1:]
		default:
			s.push(as[0].label, s.union(as[0].arc, bs[0].plus(more)))
			as, bs = as[1:], bs[1:]
		}
	}
	result := s.build(level, base)
	s.stack = s.stack[:outer]
	return s.remember(key, result).plus(a.weight)
}

// join is Both. It keeps the weights of one operand, if the other has none.
func (s *Store) join(a, b id) arc {
	if a > b {
		a, b = b, a
	}
	switch a {
	case Empty:
		return arc{}
	case All, b:
		return arc{node: b}
	}
	key := call{op: opJoin, a: a, b: b}
	if result, ok := s.recall(key); ok {
		return result
	}
	if s.level(b) < s.level(a) {
		a, b = b, a
	}
	level, as, base := s.level(a), s.edges(a), len(s.stack)
	if s.level(b) > level {
		for _, e := range as {
			s.push(e.label, s.join(e.node, b).plus(e.weight))
		}
		return s.remember(key, s.build(level, base))
	}
	bs := s.edges(b)
	if len(bs) < len(as) {
		as, bs = bs, as
	}
	for _, e := range as {
		for _, f := range leaving(bs, e.label.from()) {
			l := e.label
			if f.label.from() != f.label.to() {
				l = f.label
			}
			s.push(l, s.join(e.node, f.node).plus(e.weight+f.weight))
		}
	}
	return s.remember(key, s.build(level, base))
}

func (s *Store) minus(a, b id) arc {
	if a == Empty || b == All || a == b {
		return arc{}
	} else if b == Empty {
		return arc{node: a}
	}
	key := call{op: opMinus, a: a, b: b}
	if result, ok := s.recall(key); ok {
		return result
	}
	level, outer := min(s.level(a), s.level(b)), len(s.stack)
	edges := s.edgesAt(level, a)
	base := len(s.stack)
	for _, e := range edges {
		s.push(e.label, s.minus(e.node, s.child(level, b, e.label.from()).node))
	}
	result := s.build(level, base)
	s.stack = s.stack[:outer]
	return s.remember(key, result)
}

// Given returns the cofactor of a set: the states that would be in it if a level had a value.
func (s *Store) Given(set Set, level, value int) Set {
	if s.level(id(set)) >= level {
		return Set(s.child(level, id(set), value).node)
	}
	key := call{op: opGiven, a: id(set), b: id(s.Among(level, value))}
	if result, ok := s.recall(key); ok {
		return Set(result.node)
	}
	base := len(s.stack)
	for _, e := range s.edges(id(set)) {
		s.push(e.label, arc{node: id(s.Given(Set(e.node), level, value))})
	}
	return Set(s.remember(key, s.build(s.level(id(set)), base)).node)
}

// inverse swaps the states of each pair.
func (s *Store) inverse(r id) id {
	if r <= All {
		return r
	}
	key := call{op: opInverse, a: r}
	if result, ok := s.recall(key); ok {
		return result.node
	}
	base := len(s.stack)
	for _, e := range s.edges(r) {
		s.push(change(e.label.to(), e.label.from()), arc{node: s.inverse(e.node)})
	}
	sortEdges(s.stack[base:])
	return s.remember(key, s.build(s.level(r), base)).node
}
