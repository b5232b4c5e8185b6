package temporal

import (
	"context"
	"iter"
	"math"
	"slices"

	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/components"
	"ken.example/ken/internal/support/meter"
)

// The shortest lasso takes quadratic time to find, so the search is rationed, in edges followed.
const (
	improvementWork = 1 << 20 // on bettering one lasso
	blockWork       = 1 << 25 // after which no new search begins in a block
)

// lassos finds short winning plays of a solitaire block, in which the refuter has no say: a stem, and then
// an exit from the block or a loop through its top level.
type lassos struct {
	*Result
	block *block
	// pinned gives the next vertex on the plays found so far. A play may switch from the prover's
	// general strategy to these and still win, but switching back and forth might loop and lose. So once
	// the general strategy has been used, the search is closed and pins nothing more.
	pinned map[vertex]vertex
	closed bool

	stem, loop tree
	recurrent  []bitset.Set // nil until a search for a loop has failed
	meter      meter.Meter  // counts edges
}

const noParent = -1

// tree is the outcome of a breadth-first search, by the numbers of a block's vertices.
type tree struct {
	seen    bitset.Set
	reached []int32 // what is seen, in order
	parents []int32 // of each of those, as a place in reached
	current int     // the place of the vertex whose edges are being followed
}

// arc is an edge met by a search.
type arc struct {
	to    vertex
	moves int  // from the start to the end of the edge
	fresh bool // it is the first edge to that vertex of the block
}

func newLassos(r *Result, b *block) *lassos {
	suitable := b.levels[0].winner == prover && b.equations[0].scope.kind == path &&
		len(b.equations)*r.model.graph.States <= components.MaxVertices
	return &lassos{
		Result: r, block: b, pinned: map[vertex]vertex{}, closed: !suitable,
		meter: meter.New(context.Background(), meter.Options{Interval: 1 << 10}), // pin gives it a context
	}
}

// next returns the successor of a vertex on a short play, if one is found.
func (l *lassos) next(ctx context.Context, v vertex) (vertex, bool, error) {
	if _, ok := l.pinned[v]; !ok && !l.closed && l.meter.Spent() < blockWork {
		if err := l.pin(ctx, v); err != nil {
			return vertex{}, false, err
		}
	}
	w, ok := l.pinned[v]
	l.closed = l.closed || !ok
	return w, ok, nil
}

// pin finds a short winning play from a vertex, and records its steps in pinned.
func (l *lassos) pin(ctx context.Context, start vertex) error {
	var stem, loop []vertex
	shortest, deadline := math.MaxInt, int64(math.MaxInt64)
	l.meter.Resume(ctx)
	for a := range l.search(&l.stem, start) {
		if a.moves > shortest || l.meter.Spent() > deadline {
			break
		}
		if _, joins := l.pinned[a.to]; joins || a.to.eq.block != l.block {
			stem, loop = l.trace(&l.stem, a.to), nil
			break
		}
		if !a.fresh || !l.mayLoop(a.to) {
			continue
		}
		if found, moves := l.loopAt(a.to, shortest-a.moves); found != nil {
			stem, loop = l.trace(&l.stem, a.to), found
			shortest = a.moves + moves
			deadline = min(deadline, l.meter.Spent()+improvementWork)
		} else if loop == nil && l.recurrent == nil {
			var err error
			if l.recurrent, err = l.model.recurrent(ctx, l.block, l.solitaireEdge); err != nil {
				return err
			}
		}
	}
	for _, play := range [...][]vertex{loop, stem} {
		for i := 1; i < len(play); i++ {
			if _, ok := l.pinned[play[i-1]]; !ok {
				l.pinned[play[i-1]] = play[i]
			}
		}
	}
	return ctx.Err()
}

func (l *lassos) mayLoop(v vertex) bool {
	return slices.Contains(l.block.levels[0].equations, v.eq) &&
		(l.recurrent == nil || l.recurrent[v.eq.place].Has(int(v.state)))
}

// loopAt returns a shortest play from v back to v, if it has fewer moves than the limit.
func (l *lassos) loopAt(v vertex, limit int) (loop []vertex, moves int) {
	for a := range l.search(&l.loop, v) {
		if a.moves >= limit {
			break
		}
		if a.to == v && !a.fresh {
			return l.trace(&l.loop, v), a.moves
		}
	}
	return nil, 0
}

// trace returns the play from the start of a search to the end of its latest edge.
func (l *lassos) trace(t *tree, end vertex) []vertex {
	play := []vertex{end}
	for i := t.current; i != noParent; i = int(t.parents[i]) {
		play = append(play, l.block.vertex(int(t.reached[i])))
	}
	slices.Reverse(play)
	return play
}

// search yields the start, as a fresh edge from nowhere, and then the edges that it reaches, in order
// of moves. It ends early if the context does.
func (l *lassos) search(t *tree, start vertex) iter.Seq[arc] {
	if t.seen == nil {
		t.seen = bitset.New(len(l.block.equations) * l.model.graph.States)
	}
	for _, n := range t.reached {
		t.seen.Remove(int(n))
	}
	t.reached, t.parents = t.reached[:0], t.parents[:0]
	t.current = noParent
	return func(yield func(arc) bool) {
		meet := func(v vertex, moves int) bool {
			fresh := v.eq.block == l.block && !t.seen.Has(l.block.number(v))
			if fresh {
				t.seen.Add(l.block.number(v))
				t.reached = append(t.reached, int32(l.block.number(v)))
				t.parents = append(t.parents, int32(t.current))
			}
			return yield(arc{to: v, moves: moves, fresh: fresh})
		}
		follow := func(v vertex, moves int) bool {
			for i := 0; ; i++ {
				l.meter.Add(1)
				w, ok := l.solitaireEdge(v, i)
				if !ok || w.eq != nil && !meet(w, moves) {
					return !ok && l.meter.Spend(0)
				}
			}
		}
		if !meet(start, 0) {
			return
		}
		for from, moves := 0, 0; from < len(t.reached); moves++ {
			for t.current = from; t.current < len(t.reached); t.current++ {
				if v := l.block.vertex(int(t.reached[t.current])); !v.eq.op.modal() && !follow(v, moves) {
					return
				}
			}
			to := len(t.reached)
			for t.current = from; t.current < to; t.current++ {
				if v := l.block.vertex(int(t.reached[t.current])); v.eq.op.modal() && !follow(v, moves+1) {
					return
				}
			}
			from = to
		}
	}
}

// solitaireEdge gives the edges between winning vertices at which the refuter has no choice within the block.
func (l *lassos) solitaireEdge(v vertex, i int) (vertex, bool) {
	if !l.wins(v) {
		return vertex{}, false
	}
	var w vertex
	switch operands := v.eq.operands; v.eq.op {
	case or:
		if i == len(operands) {
			return vertex{}, false
		}
		w = vertex{eq: operands[i], state: v.state}
	case and:
		inside := func(e *equation) bool { return e.block == l.block }
		first := slices.IndexFunc(operands, inside)
		return vertex{eq: operands[first], state: v.state}, i == 0 && !slices.ContainsFunc(operands[first+1:], inside)
	default:
		t := l.model.turn(v.eq, v.state)
		if t.repeats && l.model.isDeadEnd(v.state) {
			return vertex{eq: operands[0], state: v.state}, i == 0
		}
		switch {
		case t.mover != prover || !t.someOutcome || i > len(t.marks):
			return vertex{}, false
		case i == len(t.marks) && t.repeats:
			w = vertex{eq: operands[0], state: v.state}
		case i == len(t.marks):
			return vertex{}, false
		case !t.playable(i) || !sure(t.marks[i]):
			return vertex{}, true
		default:
			w = vertex{eq: operands[0], state: t.targets[i]}
		}
	}
	if !l.wins(w) {
		return vertex{}, true
	}
	return w, true
}
