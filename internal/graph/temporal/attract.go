package temporal

import (
	"context"
	"math/bits"
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/scratch"
)

const (
	// A frontier with more than one state in denseFrontier is cheaper to follow by one pass over
	// the edges in their order than through the predecessor index.
	denseFrontier = 4
	// A state with at most fewEdges is evaluated afresh whenever a successor is decided. For others
	// the edge is looked up, which takes a second index but keeps the time linear.
	fewEdges = 64
)

// frontier is a set of vertices, grouped by equation.
type frontier struct {
	equations []*equation
	states    [][]space.State // by equation id
}

func (f *frontier) add(e *equation, states ...space.State) {
	if len(f.states[e.id]) == 0 {
		f.equations = append(f.equations, e)
	}
	f.states[e.id] = append(scratch.Room(f.states[e.id], len(states)), states...)
}

func (f *frontier) clear() {
	for _, e := range f.equations {
		f.states[e.id] = f.states[e.id][:0]
	}
	f.equations = f.equations[:0]
}

// decide closes an open vertex. It counts as won from the next round on, so that the outcome of a
// round does not depend on the order within it.
func (sv *solver) decide(e *equation, s space.State) {
	c := &sv.columns[e.id]
	c.open.Remove(int(s))
	c.remaining--
	sv.decided.add(e, s)
}

// decideWord decides the open states among one word of a set.
func (sv *solver) decideWord(e *equation, i int, word uint64) {
	for word &= sv.columns[e.id].open[i]; word != 0; word &= word - 1 {
		sv.decide(e, space.State(i<<6|bits.TrailingZeros64(word)))
	}
}

// attract gives p the vertices just decided, and every open one from which p can force the play
// into what p has won. The unseen equations have yet to be evaluated at all. Connectives are followed
// to the end before each move, so vertices are won in order of their distance in moves.
func (sv *solver) attract(ctx context.Context, p player, unseen []*equation) error {
	for _, e := range unseen {
		if e.op.connective() {
			for i := range sv.model.all {
				sv.decideWord(e, i, sv.combine(p, e, i))
			}
		}
	}
	for {
		for len(sv.decided.equations) > 0 {
			if err := ctx.Err(); err != nil {
				return err
			}
			sv.followConnectives(p)
		}
		if err := sv.followMoves(ctx, p, unseen); err != nil {
			return err
		}
		unseen = nil
		if len(sv.decided.equations) == 0 {
			return nil
		}
	}
}

// combine returns one word of the states in which p wins a connective by what is won so far.
func (sv *solver) combine(p player, e *equation, i int) uint64 {
	some, every := uint64(0), ^uint64(0)
	for _, operand := range e.operands {
		word := sv.columns[operand.id].won[p][i]
		some, every = some|word, every&word
	}
	if e.op.dualUnless(p == prover) == or {
		return some
	}
	return every
}

// followConnectives plays one round within states.
func (sv *solver) followConnectives(p player) {
	sv.round++
	sv.current, sv.decided = sv.decided, sv.current
	for _, e := range sv.current.equations {
		c := &sv.columns[e.id]
		for _, s := range sv.current.states[e.id] {
			if c.rank != nil && !c.won[p].Has(int(s)) {
				c.rank[s] = sv.round
			}
			c.won[p].Add(int(s))
		}
	}
	for _, e := range sv.current.equations {
		states, crosses := sv.current.states[e.id], false
		for _, user := range e.users {
			switch c := &sv.columns[user.id]; {
			case c.remaining == 0:
			case user.op.modal():
				crosses = true
			default:
				for _, s := range states {
					if c.open.Has(int(s)) && sv.combine(p, user, int(s>>6))>>(s&63)&1 != 0 {
						sv.decide(user, s)
					}
				}
			}
		}
		if crosses {
			sv.crossing.add(e, states...)
		}
	}
	sv.current.clear()
}

// followMoves plays one round between states.
func (sv *solver) followMoves(ctx context.Context, p player, unseen []*equation) error {
	defer sv.crossing.clear()
	if unseen != nil {
		for _, e := range unseen {
			if e.op.modal() {
				if err := sv.sweep(ctx, p, e); err != nil {
					return err
				}
			}
		}
		return nil
	}
	for _, e := range sv.crossing.equations {
		states := sv.crossing.states[e.id]
		sortIfMany(states, sv.model.graph.States)
		for _, user := range e.users {
			var err error
			switch {
			case !user.op.modal() || sv.columns[user.id].remaining == 0:
			case len(states) > sv.model.graph.States/denseFrontier:
				err = sv.sweep(ctx, p, user)
			default:
				err = sv.stepBack(ctx, p, user, states)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// sortIfMany sorts distinct states below n if that takes linear time. The predecessor index is then
// read in order, which spares most cache misses.
func sortIfMany(states []space.State, n int) {
	if len(states) < n/256 {
		return
	}
	set := bitset.New(n)
	for _, s := range states {
		set.Add(int(s))
	}
	states = states[:0]
	for s := range set.All() {
		states = append(states, space.State(s))
	}
}

// sweep evaluates a modal equation in all its open states.
func (sv *solver) sweep(ctx context.Context, p player, e *equation) error {
	m, goal := sv.model, sv.columns[e.operands[0].id].won[p]
	anyEdge, empty := m.picksAnyEdge(e, p), goal.Count() == 0
	work := stateMeter(ctx)
	for i := range sv.columns[e.id].open.All() {
		if !work.Spend(1) {
			return work.Err()
		}
		s, wins := space.State(i), false
		if !anyEdge || m.irregular.Has(i) {
			t := m.turn(e, s)
			wins, _ = t.reaches(p, goal, 0)
		} else if !empty {
			targets, _ := m.graph.Edges(s)
			wins = slices.ContainsFunc(targets, func(t space.State) bool { return goal.Has(int(t)) })
		}
		if wins {
			sv.decide(e, s)
		}
	}
	return nil
}

// stepBack evaluates a modal equation in the predecessors of states where its operand is newly won.
func (sv *solver) stepBack(ctx context.Context, p player, e *equation, states []space.State) error {
	m := sv.model
	if err := m.index(ctx, &m.sources); err != nil {
		return err
	}
	open, goal := sv.columns[e.id].open, sv.columns[e.operands[0].id].won[p]
	anyEdge := m.picksAnyEdge(e, p)
	work := stateMeter(ctx)
	for _, target := range states {
		if !work.Spend(1) {
			return work.Err()
		}
		if e.op >= someNext && m.mayDeadEnd.Has(int(target)) && open.Has(int(target)) {
			if t := m.turn(e, target); t.repeats && (p == t.mover || sv.trapped(p, e, &t, goal)) {
				sv.decide(e, target)
			}
		}
		first := m.first[target]
		for i, source := range m.sources[first:m.first[target+1]] {
			s := space.State(source)
			if !open.Has(int(s)) {
				continue
			}
			if anyEdge && !m.irregular.Has(int(s)) {
				sv.decide(e, s)
			} else if err := sv.reconsider(ctx, p, vertex{eq: e, state: s}, goal, first+uint32(i)); err != nil {
				return err
			}
		}
	}
	return nil
}

// reconsider decides a vertex if it is won now that one of its edges, an entry of the predecessor
// index, leads into the goal.
func (sv *solver) reconsider(ctx context.Context, p player, v vertex, goal bitset.Set, entry uint32) error {
	var wins bool
	switch t := sv.model.turn(v.eq, v.state); {
	case t.mover != p:
		wins = sv.trapped(p, v.eq, &t, goal)
	case len(t.marks) <= fewEdges:
		wins, _ = t.reaches(p, goal, 0)
	default:
		if err := sv.model.index(ctx, &sv.model.places); err != nil {
			return err
		}
		move := t.start(int(sv.model.places[entry]))
		wins = t.playable(move) && t.moveReaches(p, goal, move, t.end(move))
	}
	if wins {
		sv.decide(v.eq, v.state)
	}
	return nil
}

// trapped reports whether p's opponent has run out of moves that avoid the goal.
func (sv *solver) trapped(p player, e *equation, t *turn, goal bitset.Set) bool {
	c := &sv.columns[e.id]
	if c.escape == nil {
		c.escape = make([]uint32, sv.model.graph.States)
	}
	wins, stop := t.reaches(p, goal, int(c.escape[t.state]))
	c.escape[t.state] = uint32(stop)
	return wins
}
