package symbolic

import (
	"slices"

	"ken.example/ken/internal/logic/mdd"
)

// force returns the states in which some move has all its outcomes in a set.
func (s *Space) force(set mdd.Set) mdd.Set {
	forced, elsewhere := s.before(plainSteps, set, s.reachable), s.outside(set)
	region := s.Begin()
	for _, move := range s.bundle(choosingSteps).relations {
		may := s.Before(move, set, s.reachable)
		forced = s.Or(forced, s.Minus(may, s.Before(move, elsewhere, may)))
		region.Keep(forced)
	}
	return forced
}

// isSolitaire reports whether the environment has no say, so that ensure is mere reachability.
func (s *Space) isSolitaire() bool {
	return len(s.bundle(plainSteps).steps) == len(s.bundle(timeSteps).steps)
}

// ensure returns the states from which the agent can make every fair path reach a goal.
//
// It also wins a play in which the environment neglects a duty: to let the agent act, or to be fair to an event.
// That is a Rabin game with a pair for each duty, solved by the recursion of Piterman and Pnueli ("Faster solutions of
// Rabin and Streett games", LICS 2006).
func (c *checker) ensure(goal mdd.Set) mdd.Set {
	if c.isSolitaire() {
		return c.leadingTo(timeSteps, goal, c.reachable)
	}
	g := &game{Space: c.Space, stuck: c.outside(c.enabled(agentSteps))}
	if len(c.bundle(eventSteps).steps) == 0 {
		return g.win(goal, nil, c.reachable, 0)
	}
	duties := []duty{{binds: c.reachable, steps: agentSteps}} // to let the agent move or stay
	for _, r := range c.fairness {
		if r.OfEvent {
			duties = append(duties, c.dutyOf(r))
		}
	}
	// The recursion tries the strong duties in every order, but not for states already won. So it deepens step by step.
	won, depth := g.win(goal, duties, c.reachable, 0), 0
	for _, d := range duties {
		if d.strong {
			depth++
			won = g.win(won, duties, c.reachable, depth)
		}
	}
	return won
}

type game struct {
	*Space
	stuck mdd.Set // where the agent has no move
}

// win returns the states from which the agent can reach a won one, or stay for ever while a duty is neglected.
// Until it has won it keeps within an arena.
//
// A weak duty is neglected if it always binds. A strong one need only bind again and again, so the way back to where
// it does is a game of its own, which the neglect of any other duty also wins. If only won states are there to go
// back to, those duties win as much without it. Games nest only to a depth; the number of strong duties is enough.
func (g *game) win(won mdd.Set, duties []duty, arena mdd.Set, depth int) mdd.Set {
	return g.fixpoint(won, func(won mdd.Set) mdd.Set {
		won = g.Or(won, g.controls(won, arena))
		region := g.Begin()
		for i, d := range duties {
			inner := g.neglecting(d, won, arena)
			won = g.fixpoint(g.reachable, func(safe mdd.Set) mdd.Set {
				again := g.Or(won, g.And(d.binds, g.controls(safe, inner)))
				if !d.strong || depth == 0 || again == won {
					return again
				}
				return g.win(again, slices.Concat(duties[:i], duties[i+1:]), inner, depth-1)
			})
			region.Keep(won)
		}
		return won
	})
}

// neglecting returns the part of an arena in which a step that discharges a duty leads to a won state.
func (g *game) neglecting(d duty, won, arena mdd.Set) mdd.Set {
	if d.steps == agentSteps { // the agent picks its move, and a stay counts as one
		return g.And(arena, g.moves(won))
	}
	return g.Minus(arena, g.before(d.steps, g.outside(won), arena))
}

// controls returns the states of an arena from which the agent can make the next state be in a set.
func (g *game) controls(set, arena mdd.Set) mdd.Set {
	able := g.And(arena, g.moves(set))
	return g.Minus(able, g.before(eventSteps, g.outside(set), able))
}

// moves returns the states from which the agent's own step, a move or a stay, surely leads into a set.
func (g *game) moves(set mdd.Set) mdd.Set { return g.Or(g.force(set), g.And(g.stuck, set)) }
