package temporal

import (
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal/ltl"
	"ken.example/ken/internal/support/bitset"
)

// turn is how a modal equation is played in one state: one player picks a move, then one picks an
// outcome. All doubt counts against the prover, who may pick only what is sure, while the refuter
// may pick whatever is possible. A move is named by the place of its first edge.
type turn struct {
	state   space.State
	targets []space.State
	marks   []space.Mark

	model       *Model
	labels      selection // of the moves in play
	guard       []ltl.Letter
	mover       player
	someOutcome bool // the prover picks the outcome, if the move has a sure one
	repeats     bool // the mover may also stay in the state
}

func (m *Model) turn(e *equation, s space.State) turn {
	t := turn{state: s, model: m, labels: m.selectionOf(e), guard: e.guard, mover: refuter}
	t.targets, t.marks = m.graph.Edges(s)
	mayStay := e.op >= someNext && m.mayDeadEnd.Has(int(s)) && m.passes(e.guard, 0)
	switch {
	case mayStay && (e.op == everyNext || e.guard == nil && !m.eventful.Has(int(s))):
		t.repeats = true // a path has some next step, so it is enough for someNext that every one will do
	case e.op == diamond || e.op == someNext:
		t.mover, t.someOutcome, t.repeats = prover, true, mayStay && m.stays.Has(int(s))
	case e.op == force:
		t.mover = prover
	case e.op == evade:
		t.someOutcome = true
	}
	return t
}

// picksAnyEdge reports whether p's turn at an equation, in a regular state, comes to picking any one edge.
func (m *Model) picksAnyEdge(e *equation, p player) bool {
	op := e.op.dualUnless(p == prover)
	return (op == diamond || op == someNext) && e.guard == nil && m.selectionOf(e) == nil
}

func (t *turn) starts(edge int) bool { return t.marks[edge]&space.SameMove == 0 }

// start returns the move that an edge belongs to.
func (t *turn) start(edge int) int {
	for !t.starts(edge) {
		edge--
	}
	return edge
}

// end returns the place after the last edge of a move.
func (t *turn) end(move int) int {
	end := move + 1
	for end < len(t.marks) && !t.starts(end) {
		end++
	}
	return end
}

// playable reports whether the mover may pick the move that an edge belongs to.
func (t *turn) playable(edge int) bool {
	mark := t.marks[edge]
	return t.labels.has(mark) && (t.mover == refuter || mark&space.MayMove == 0) && (t.guard == nil || t.model.passes(t.guard, mark))
}

func sure(mark space.Mark) bool { return mark&space.MayOutcome == 0 }

// picker returns who picks the outcome of a move.
func (t *turn) picker(move, end int) player {
	if t.someOutcome && slices.ContainsFunc(t.marks[move:end], sure) {
		return prover
	}
	return refuter
}

// moveReaches reports whether p can make a move end in the goal.
func (t *turn) moveReaches(p player, goal bitset.Set, move, end int) bool {
	if end == move+1 {
		return goal.Has(int(t.targets[move]))
	}
	picker := t.picker(move, end)
	for edge := move; edge < end; edge++ {
		if (picker == refuter || sure(t.marks[edge])) && goal.Has(int(t.targets[edge])) == (picker == p) {
			return picker == p
		}
	}
	return picker != p
}

// reaches reports whether p can make the turn end in the goal, given the moves from one on. It also
// returns the move at which it stopped: the earlier ones need no second look while the goal grows,
// if the mover is p's opponent.
func (t *turn) reaches(p player, goal bitset.Set, from int) (ok bool, stop int) {
	own := t.mover == p
	for move := from; move < len(t.marks); {
		end := t.end(move)
		if t.playable(move) && t.moveReaches(p, goal, move, end) == own {
			return own, move
		}
		move = end
	}
	if t.repeats {
		return goal.Has(int(t.state)), len(t.marks)
	}
	return !own, len(t.marks)
}
