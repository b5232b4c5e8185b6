// Package layout lays the atoms of a ground system out as the levels of a multi-valued decision diagram.
//
// A level is some atoms that change together, such as those about one object, and a local state is the part of a state
// that lies in one level. Only the size of the diagrams depends on how atoms are grouped and levels ordered. Verdicts
// depend on one promise: no level lacks a local state that is reachable.
//
// group.go proposes levels, by which relations are functions in disguise (mutex.go) and whom facts belong to
// (anchor.go). local.go lists their local states, or finds that they are too many. graph.go says which levels should be
// near each other, and order.go and sift.go put them so.
package layout

import (
	"fmt"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
)

// MaxStates bounds the local states of a level.
const MaxStates = 1 << 15

// Layout has each atom of a system in exactly one level, and each cell within one. The first level is the top of the
// diagram.
type Layout struct {
	Levels  []Level
	LevelOf []int // by atom
}

// Level is some atoms that change together, such as those about one object.
type Level struct {
	Atoms []task.Atom // in ascending order
	// States are the local states: each lists its true atoms, in ascending order. They include the part of every
	// reachable state, and perhaps more. There is at least one, and they are in the order of their facts.
	States [][]task.Atom
}

// New lays out a system. Its error is that of m, or a limit.Reached.
func New(m *meter.Meter, s *task.System) (*Layout, error) {
	if slices.ContainsFunc(s.Cells, func(cell []task.Atom) bool { return len(cell) >= MaxStates }) {
		return nil, limit.Reached(fmt.Sprintf("a function or counter has more than %d values", MaxStates-1))
	}
	unordered := arrange(group(m, s), len(s.Facts))
	if m.Err() != nil {
		return nil, m.Err()
	}
	order := newGraph(m, s, unordered).order(m)
	if m.Err() != nil {
		return nil, m.Err()
	}
	return arrange(seq.Map(order, func(i int) Level { return unordered.Levels[i] }), len(s.Facts)), nil
}

// Reversed returns the same levels, from the bottom up.
func (l *Layout) Reversed() *Layout {
	return arrange(reversed(l.Levels), len(l.LevelOf))
}

func arrange(levels []Level, atoms int) *Layout {
	l := &Layout{Levels: levels, LevelOf: make([]int, atoms)}
	for i, level := range levels {
		for _, atom := range level.Atoms {
			l.LevelOf[atom] = i
		}
	}
	return l
}
