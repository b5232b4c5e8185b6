package mdd

import "slices"

// Events is a union of relations, kept in parts by their top levels. It lasts as long as its store.
type Events struct {
	store     *Store
	byLevel   []id
	all       id
	first     operation // of those that its saturations cache: two for each variant and level
	inverse   *Events
	isCoupled bool // the relations span more than half of the levels, on average
}

// NewEvents merges some relations.
func (s *Store) NewEvents(relations []Relation) *Events {
	levels := len(s.sizes)
	e := &Events{store: s, byLevel: make([]id, levels), first: s.cache.reserve(2 * variants * levels)}
	parts := make([][]Relation, levels+1)
	file := func(r Relation) { parts[s.level(id(r))] = append(parts[s.level(id(r))], r) }
	spans, bottoms := 0, map[id]int{}
	for _, r := range relations {
		file(r)
		spans += max(0, s.bottom(id(r), bottoms)-s.level(id(r)))
	}
	e.isCoupled = 2*spans > levels*len(relations)
	for level := range e.byLevel {
		if merged := s.Either(parts[level]...); s.level(id(merged)) == level {
			e.byLevel[level] = id(merged)
			s.Pin(merged)
		} else {
			file(merged) // together they do not depend on this level
		}
	}
	all := s.Either(parts[levels]...)
	for _, part := range slices.Backward(e.byLevel) {
		all = s.Either(Relation(part), all)
	}
	e.all = id(all)
	s.Pin(all)
	return e
}

// bottom returns the lowest level of a diagram, or -1, and notes that of each of its nodes.
func (s *Store) bottom(n id, known map[id]int) int {
	if n <= All {
		return -1
	} else if _, isKnown := known[n]; !isKnown {
		lowest := s.level(n)
		for _, e := range s.edges(n) {
			lowest = max(lowest, s.bottom(e.node, known))
		}
		known[n] = lowest
	}
	return known[n]
}

// Inverse returns the events that undo these.
func (e *Events) Inverse() *Events {
	if s := e.store; e.inverse == nil {
		inverse := &Events{store: s, all: s.inverse(e.all), first: s.cache.reserve(2 * variants * len(s.sizes)), inverse: e, isCoupled: e.isCoupled}
		s.Pin(Relation(inverse.all))
		for _, part := range e.byLevel {
			undone := s.inverse(part)
			inverse.byLevel = append(inverse.byLevel, undone)
			s.Pin(Relation(undone))
		}
		if s.meter.Err() != nil {
			return inverse
		}
		e.inverse = inverse
	}
	return e.inverse
}

// Image returns the states of a bound to which one event leads from a set.
func (e *Events) Image(set, bound Set) Set {
	return Set(e.store.image(0, id(set), e.all, id(bound)).node)
}

// Closure returns the states to which some events lead from a set, by paths that lie wholly within a bound.
//
// Saturation is far quicker where events are local. Where most of them span most levels, it closes many nodes that are
// not needed in the end, and within a bound chaining is often a few times quicker. So once it has taken long, the two take
// turns.
func (e *Events) Closure(set, bound Set) Set {
	const firstTry = 1 << 22
	s, chainingWork := e.store, firstTry/8
	if e.isCoupled && bound != All {
		chainingWork = 2 * firstTry
	}
	region, chained := s.Begin(), s.And(set, bound)
	for work := firstTry; s.meter.Err() == nil; work, chainingWork = 4*work, 4*chainingWork {
		var saturated arc
		if s.meter.Attempt(work, func() { saturated = e.saturate(set, bound, 0) }) {
			return Set(saturated.node)
		}
		if s.meter.Attempt(chainingWork, func() { e.chain(&chained, bound) }) {
			return chained
		}
		region.Keep(chained)
	}
	return Empty
}

// chain closes a set by sweeps, in which each part of the events is fired on all that has been found so far (Roig,
// Cortadella and Pastor, "Verification of asynchronous circuits by BDD-based model checking of Petri nets", 1995). If it
// is stopped, the set has what it had found.
func (e *Events) chain(set *Set, bound Set) {
	s := e.store
	region := s.Begin()
	for isGrowing := true; isGrowing && *set != bound; {
		isGrowing = false
		for _, part := range slices.Backward(e.byLevel) {
			wider := s.Or(*set, Set(s.image(0, id(*set), part, id(bound)).node))
			if s.meter.Err() != nil {
				return
			}
			*set, isGrowing = wider, isGrowing || wider != *set
			region.Keep(*set)
		}
	}
}
