package temporal

import (
	"context"
	"math"
	"slices"
)

// cost orders the successors of a vertex: the prover wins by always taking the cheapest.
type cost uint64

const losing cost = math.MaxUint64

// chooser makes the prover's choices. They depend on distances and on the order of edges and
// operands, never on the numbers of states.
type chooser struct {
	*Result
	side   side
	ranks  [][]uint32 // by equation id; computed when first needed
	lassos map[*block]*lassos
}

// costs returns the cost of each successor of a vertex that the prover wins.
func (ch *chooser) costs(ctx context.Context, v vertex) (func(vertex) cost, error) {
	b := v.eq.block
	if b.inductive() {
		return ch.depth, ch.rankInductive(ctx, v.eq)
	}
	if ch.lassos[b] == nil {
		ch.lassos[b] = newLassos(ch.Result, b)
	}
	next, ok, err := ch.lassos[b].next(ctx, v)
	if err != nil {
		return nil, err
	}
	if ok {
		return func(w vertex) cost {
			if w == next {
				return 0
			}
			return losing
		}, nil
	}
	return func(w vertex) cost {
		switch {
		case !ch.wins(w):
			return losing
		case w.eq.block != b:
			return 0
		case len(b.levels) == 1:
			return 1
		}
		return cost(ch.ranks[w.eq.id][w.state])
	}, ch.rankAlternating(ctx, b)
}

// depth grows with the number of moves that it takes to reach atoms or greatest fixpoints. Of
// those two, an atom is the better reason.
func (ch *chooser) depth(v vertex) cost {
	switch {
	case !ch.wins(v):
		return losing
	case v.eq.op.literal():
		return 0
	case !v.eq.block.inductive():
		return 1
	}
	return 1 + cost(ch.ranks[v.eq.id][v.state])
}

// rankInductive solves all the inductive blocks again as one, so that a path through several of
// them is shortest as a whole.
func (ch *chooser) rankInductive(ctx context.Context, needed *equation) error {
	if ch.ranks[needed.id] != nil {
		return nil
	}
	var equations []*equation
	for _, b := range ch.side.blocks {
		if b.inductive() && !b.equations[0].op.literal() {
			equations = append(equations, b.equations...)
		}
	}
	sv := ch.newSolver(slices.Clone(ch.columns))
	sv.begin(equations, true)
	defer ch.keepRanks(sv, equations)
	return sv.attract(ctx, prover, equations)
}

func (ch *chooser) rankAlternating(ctx context.Context, b *block) error {
	if len(b.levels) == 1 || ch.ranks[b.equations[0].id] != nil {
		return nil
	}
	sv := ch.newSolver(slices.Clone(ch.columns))
	defer ch.keepRanks(sv, b.equations)
	return sv.solve(ctx, b, true)
}

func (ch *chooser) keepRanks(sv *solver, equations []*equation) {
	for _, e := range equations {
		ch.ranks[e.id] = sv.columns[e.id].rank
	}
}

// cheapest returns the first of the candidates that has the least cost, and that cost.
func cheapest(from, to int, costOf func(int) cost) (best int, least cost) {
	best, least = from, losing
	for i := from; i < to; i++ {
		if c := costOf(i); c < least {
			best, least = i, c
		}
	}
	return best, least
}

// needs returns the edges of a move that the prover has to answer for, and the cost of the worst.
func (t *turn) needs(move int, costOf func(edge int) cost) (from, to int, worst cost) {
	end := t.end(move)
	if t.picker(move, end) == prover {
		best, least := cheapest(move, end, func(edge int) cost {
			if !sure(t.marks[edge]) {
				return losing
			}
			return costOf(edge)
		})
		return best, best + 1, least
	}
	for edge := move; edge < end; edge++ {
		worst = max(worst, costOf(edge))
	}
	return move, end, worst
}

// bestMove returns the move that the prover picks, and its cost.
func (t *turn) bestMove(costOf func(edge int) cost) (int, cost) {
	return cheapest(0, len(t.marks), func(edge int) cost {
		if !t.starts(edge) || !t.playable(edge) {
			return losing
		}
		_, _, worst := t.needs(edge, costOf)
		return worst
	})
}
