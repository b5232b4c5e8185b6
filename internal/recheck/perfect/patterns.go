package perfect

import (
	"iter"
	"slices"

	"ken.example/ken/internal/rules/ruleset"
)

// patterns files items under atoms, in which each variable stands for `_`. The zero value is empty.
type patterns[T any] struct {
	items map[string][]T
	// shapes has, for each relation, the sets of columns in which some pattern has its constants.
	shapes map[int][]uint64
}

func (p *patterns[T]) add(pattern ruleset.Atom, item T) {
	if p.items == nil {
		p.items, p.shapes = map[string][]T{}, map[int][]uint64{}
	}
	shape := constantColumns(pattern)
	if !slices.Contains(p.shapes[pattern.Relation], shape) {
		p.shapes[pattern.Relation] = append(p.shapes[pattern.Relation], shape)
	}
	k := string(appendKey(nil, pattern, shape))
	p.items[k] = append(p.items[k], item)
}

// covering yields the items of the patterns of which an atom is an instance.
func (p *patterns[T]) covering(a ruleset.Atom) iter.Seq[T] {
	return func(yield func(T) bool) {
		given, buffer := constantColumns(a), make([]byte, 0, 32)
		for _, shape := range p.shapes[a.Relation] {
			if shape&^given != 0 {
				continue
			}
			for _, item := range p.items[string(appendKey(buffer, a, shape))] {
				if !yield(item) {
					return
				}
			}
		}
	}
}

func (p *patterns[T]) covers(a ruleset.Atom) bool {
	for range p.covering(a) {
		return true
	}
	return false
}

func constantColumns(a ruleset.Atom) (columns uint64) {
	for i, t := range a.Args {
		if !isVariable(t) {
			columns |= 1 << i
		}
	}
	return columns
}
