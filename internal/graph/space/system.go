// Package space explores transition systems in parallel and holds their graphs. A state is an opaque
// key: two states are the same exactly if their keys are.
//
// A graph may be partial or abstract: its moves are must or may transitions, as in a modal transition system
// (Larsen and Thomsen, "A modal process logic", LICS 1988), and its atoms have three values.
//
// An agent implements system.go. explorer.go and worker.go search it breadth first, level by level, and number
// its keys in a concurrent hash table (store.go, table.go, arena.go). graph.go and edges.go hold the result,
// and label.go what its edges say of their steps.
package space

import (
	"context"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/limit"
)

// System is an agent, seen as a transition system.
type System interface {
	// Roots returns the keys of the initial states.
	Roots(ctx context.Context) ([][]byte, error)
	// Atoms returns how many atoms label a state.
	Atoms() int
	// NewExpander returns an Expander for one goroutine.
	NewExpander() Expander
}

// Expander computes what a state holds and where it leads.
type Expander interface {
	// Expand appends the moves of a state. An error that wraps limit.ErrTooLarge leaves just this state
	// unexplored; any other stops the exploration.
	Expand(ctx context.Context, key []byte, out *Successors) error
	// Label sets the value of each atom in a state.
	Label(ctx context.Context, key []byte, atoms []property.Truth) error
}

// Successors collects the moves of some states.
type Successors struct {
	keys  []byte
	edges []successor
	move  int // where the last move starts
	first int // where the last state starts
	room  int // in bytes; 0 is no limit
	full  bool
	spent int64

	interner   *interner // made when first needed, unless a worker has set it
	manyLabels bool      // some label has no number
}

type successor struct {
	from, to int // the key's place in keys
	mark     Mark
	trail    uint32
}

// Reset empties the list.
func (s *Successors) Reset() {
	*s = Successors{keys: s.keys[:0], edges: s.edges[:0], room: s.room, interner: s.interner}
}

// ErrManyMoves says that the successors of one state would fill the memory.
const ErrManyMoves = limit.TooLarge("one state has too many successors for the memory")

// successorBytes is what looking a successor up takes, apart from its key.
const successorBytes = 128

// Full reports whether outcomes are being dropped for lack of room. The state will be left unexplored, so
// an Expander may as well return.
func (s *Successors) Full() bool { return s.full }

// Add appends an outcome, which starts a new move unless it is marked SameMove. It copies the key.
func (s *Successors) Add(key []byte, mark Mark) {
	if s.room > 0 && len(s.keys)+successorBytes*len(s.edges) > s.room && len(s.edges) > s.first {
		s.keys = s.keys[:s.edges[s.first].from]
		s.edges = s.edges[:s.first]
		s.move, s.full = s.first, true
	}
	if mark&SameMove == 0 {
		s.move = len(s.edges)
	}
	s.edges = append(s.edges, successor{from: len(s.keys), to: len(s.keys) + len(key), mark: mark})
	s.keys = append(s.keys, key...)
}

// Label labels the last move, once all its outcomes are added. It copies what it keeps. A move without a label
// is the agent's, and matches no pattern.
// It returns a mark with which Add gives later moves of the state the same label.
func (s *Successors) Label(l Label) Mark {
	if l.Kind == Move && len(l.Patterns) == 0 {
		return 0
	}
	number := s.intern().label(l)
	if number >= uint32(EveryPattern) {
		s.manyLabels = true
		return 0
	}
	for i := s.move; i < len(s.edges); i++ {
		s.edges[i].mark = s.edges[i].mark&^EveryPattern | Mark(number)
	}
	return Mark(number)
}

// Follow records the trail of the last outcome. It copies what it keeps.
func (s *Successors) Follow(t Trail) { s.edges[len(s.edges)-1].trail = s.intern().trail(t) }

func (s *Successors) intern() *interner {
	if s.interner == nil {
		s.interner = newInterner(new(catalogs))
	}
	return s.interner
}

// failure says why the last state must be left unexplored, if it must.
func (s *Successors) failure() error {
	switch {
	case s.full:
		return ErrManyMoves
	case s.manyLabels:
		return ErrManyLabels
	}
	return nil
}

// Spend counts work that the length of the keys does not show, in the units of Stats.
func (s *Successors) Spend(work int64) { s.spent += work }

// Len returns the number of outcomes.
func (s *Successors) Len() int { return len(s.edges) }

// Key returns the key of the i-th outcome.
func (s *Successors) Key(i int) []byte { return s.keys[s.edges[i].from:s.edges[i].to] }

// mayRepeat reports whether the i-th outcome is the only one of its move and has no trail, so that another with
// its target and mark makes it needless.
func (s *Successors) mayRepeat(i int) bool {
	return s.edges[i].mark&SameMove == 0 && s.edges[i].trail == 0 && (i+1 == len(s.edges) || s.edges[i+1].mark&SameMove == 0)
}
