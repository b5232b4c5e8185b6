package temporal

import (
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal/ltl"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/bitset"
)

// selection is a set of labels, by number. Every selection has EveryPattern, and nil has all labels.
type selection bitset.Set

func (s selection) has(mark space.Mark) bool {
	label := int(mark & space.EveryPattern)
	return s == nil || label == int(space.EveryPattern) || label < 64*len(s) && bitset.Set(s).Has(label)
}

// selections sort the labels of a graph by what the operators range over.
type selections struct {
	steps, agents, events selection // moves and events, moves alone, and events alone
	patterns              []selection
}

func newSelections(g *space.Graph) selections {
	n := g.Labels()
	kinds := [...]bitset.Set{space.Move: bitset.New(n), space.Event: bitset.New(n), space.Choice: bitset.New(n)}
	var s selections
	for number := range n {
		label := g.Label(space.Mark(number))
		kinds[label.Kind].Add(number)
		for _, pattern := range label.Patterns {
			for len(s.patterns) <= pattern {
				s.patterns = append(s.patterns, selection(bitset.New(n)))
			}
			bitset.Set(s.patterns[pattern]).Add(number)
		}
	}
	s.events = selection(kinds[space.Event])
	if kinds[space.Move].Count() < n {
		s.agents = selection(kinds[space.Move])
	}
	if kinds[space.Choice].Count() > 0 {
		s.steps = selection(bitset.Full(n))
		bitset.Set(s.steps).RemoveAll(kinds[space.Choice])
	}
	return s
}

// matching returns the labels that match a pattern, which may be property.AnyMove or property.AnyEvent.
func (s *selections) matching(pattern int) selection {
	switch {
	case pattern == property.AnyMove:
		return s.steps
	case pattern == property.AnyEvent:
		return s.events
	case pattern < len(s.patterns):
		return s.patterns[pattern]
	}
	return selection{}
}

// passes reports whether a step may pass a guard.
func (s *selections) passes(guard []ltl.Letter, mark space.Mark) bool {
	return mark&space.EveryPattern == space.EveryPattern ||
		!slices.ContainsFunc(guard, func(l ltl.Letter) bool { return s.matching(l.Formula.Index).has(mark) != l.Holds })
}

// selectionOf returns the labels that a modal equation ranges over.
func (s *selections) selectionOf(e *equation) selection {
	if e.op == force || e.op == evade {
		return s.agents
	}
	return s.matching(e.index)
}
