// Package minimax finds policies that ask the most informative question first, and proves them to have the least depth.
// It serves tasks that sense and have few enough worlds to list, however many actions they have.
//
// A world is a secret, which is its rigid atoms, and a state, which is the rest. A formula is evaluated in one state for
// all secrets at once, as a bit set (world.go). So is a move, which gives a table of what it does to each secret
// (step.go). A belief lists its worlds (belief.go). Of the moves that it cannot tell apart, only one is tried (twins.go).
//
// Moves are ranked by the largest outcome that they leave (rank.go), as in Knuth, "The computer as Master Mind", 1977.
// A greedy search follows that ranking to a first policy, or proves that there is none (greedy.go). A depth-first AND-OR
// search then closes the gap between the best policy and a lower bound (deepen.go), and is pruned by counting how many
// secrets a policy of some depth can serve (count.go). policy.go merges the branches that do the same.
package minimax

import (
	"math"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
)

// MaxWorlds is the most initial worlds that a search takes.
const MaxWorlds = 1 << 14

const (
	maxBelief   = 1 << 16 // worlds
	maxVariants = 1 << 10 // of a step
	keptMoves   = 1 << 11
	surveyWork  = 1 << 25

	errUnsuited = limit.TooLarge("the beliefs or their moves are too many to list")
)

// Search keeps what it has found from one call to the next. A unit of its work is about that of grounding one literal.
// Its meter may stop with a limit.TooLarge, which says that the task does not suit it.
type Search struct {
	*worlds
	moves   []*move
	beliefs map[string]*belief
	root    *belief
	menus   map[string][]int // the moves to try, by the twins of a belief
	tallies []tally          // by observation; a buffer for weigh
	census

	deadline   int64 // in work
	isDoubtful bool  // the greedy search may have failed a belief that has a policy
}

// New prepares a search on a catalogue with at least one world, which shares the meter.
func New(c *ground.Catalogue, m *meter.Meter) (*Search, error) {
	s := &Search{worlds: newWorlds(c, m), beliefs: map[string]*belief{}, menus: map[string][]int{}, deadline: math.MaxInt64}
	isReady := m.Attempt(surveyWork, func() {
		s.survey(s.initial)
		s.root = s.belief(s.initial)
	})
	if !isReady {
		m.Stop(errUnsuited)
		return nil, m.Err()
	}
	return s, nil
}

// AtLeast returns a depth that no policy is below.
func (s *Search) AtLeast() int { return s.root.lower }

// HasPolicy reports whether one has been found.
func (s *Search) HasPolicy() bool { return s.root.isSolved() }

// Err returns what has stopped the search for good, if anything has.
func (s *Search) Err() error { return s.meter.Err() }

// allow sets the deadline.
func (s *Search) allow(work int64) {
	s.deadline = s.meter.Spent() + min(work, math.MaxInt64-s.meter.Spent())
}

// running reports whether to go on. Once it is false, no failure means anything. Unlike the meter, the deadline never
// breaks off the making of a table, so all that is stored stays right for the next call.
func (s *Search) running() bool { return s.meter.Spend(0) && s.meter.Spent() < s.deadline }
