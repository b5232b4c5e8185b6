package mdd

import (
	"cmp"
	"slices"
)

// prefix is the values of a successor down to some level, with what is then left of a set and of a relation.
type prefix struct {
	set, relation id
	weight        uint32
	value         uint16
	shorter       int // the place of the prefix that it extends
}

// Step returns a successor of a state within a set, which must have one. Of a diagram with weights, it is the lightest.
//
// It goes down level by level, and keeps the lightest prefix for each pair of nodes. So it builds no node, as an image
// would for each level at each step of a path.
func (e *Events) Step(from State, into Set) State {
	s := e.store
	prefixes, first := append(s.prefixes[:0], prefix{set: id(into), relation: e.all}), 0
	byNodes := func(a, b prefix) int { return cmp.Or(cmp.Compare(a.set, b.set), cmp.Compare(a.relation, b.relation)) }
	for level, value := range from {
		end := len(prefixes)
		for i := first; i < end; i++ {
			p := prefixes[i]
			edges := []edge{{label: change(int(value), int(value)), arc: arc{node: p.relation}}}
			if s.level(p.relation) == level {
				edges = leaving(s.edges(p.relation), int(value))
			}
			for _, step := range edges {
				if rest := s.child(level, p.set, step.label.to()); rest.node != Empty {
					prefixes = append(prefixes, prefix{set: rest.node, relation: step.node, weight: rest.plus(p.weight).weight, value: uint16(step.label.to()), shorter: i})
				}
			}
		}
		longer := prefixes[end:]
		slices.SortStableFunc(longer, func(a, b prefix) int { return cmp.Or(byNodes(a, b), cmp.Compare(a.weight, b.weight)) })
		longer = slices.CompactFunc(longer, func(a, b prefix) bool { return byNodes(a, b) == 0 })
		prefixes, first = prefixes[:end+len(longer)], end
	}
	s.meter.Add(len(prefixes))
	s.prefixes = prefixes
	to := slices.Clone(from)
	for level, i := len(to)-1, first; level >= 0 && i < len(prefixes); level, i = level-1, prefixes[i].shorter {
		to[level] = prefixes[i].value
	}
	return to
}
