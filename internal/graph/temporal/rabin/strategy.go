package rabin

import (
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/support/bitset"
)

// Strategy says how the agent wins.
type Strategy struct {
	// Won has the states from which it does, the goals included.
	Won bitset.Set

	graph   *space.Graph
	moves   []int32               // by state
	watches map[space.State]watch // for the states where the move depends on a thread
}

// dominion is a set of pairs among which the agent can keep the play, each with the move that does so.
type dominion struct{ moves map[pair]int32 }

type pair struct {
	state  space.State
	thread thread
}

// watch is a thread that the agent means to starve while the play is in a dominion.
type watch struct {
	dominion *dominion
	thread   thread
}

func (s *Strategy) set(state space.State, move int32) {
	s.moves[state] = move
	delete(s.watches, state)
}

// Position is a state with what the strategy remembers there. Positions can be compared.
type Position struct {
	State space.State
	watch watch
}

// Start returns the position of a play that begins in a state.
func (s *Strategy) Start(state space.State) Position {
	return Position{State: state, watch: s.watches[state]}
}

// Move returns the place, among the Edges of the state, of the first edge of the move to make; or space.Stay. The state must
// be won, and neither a goal nor in doubt.
func (s *Strategy) Move(at Position) int {
	if d := at.watch.dominion; d != nil {
		return int(d.moves[pair{state: at.State, thread: at.watch.thread}])
	}
	return int(s.moves[at.State])
}

// After returns the position that an edge of the move, or of an event, leads to. A stay leaves the position as it is.
func (s *Strategy) After(at Position, edge int) Position {
	targets, _ := s.graph.Edges(at.State)
	next := s.Start(targets[edge])
	if d := at.watch.dominion; d != nil && d == next.watch.dominion {
		next.watch.thread = at.watch.thread.renamed(s.graph.Trail(at.State, edge).Renaming)
	}
	return next
}
