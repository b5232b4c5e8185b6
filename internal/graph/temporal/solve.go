package temporal

import (
	"context"
	"fmt"
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/components"
	"ken.example/ken/internal/support/limit"
)

// column is the state of the game for one equation.
type column struct {
	won [2]bitset.Set // by player

	// While its block is being solved:
	open      bitset.Set
	remaining int      // the size of open
	escape    []uint32 // by state: the first move that may still avoid the present attractor

	// rank is the round in which each state was won, if that is being recorded. Always going to
	// the won successor of least rank is a winning strategy.
	rank []uint32
}

// solver solves the game, block by block.
type solver struct {
	model   *Model
	env     Environment
	columns []column // by equation id
	round   uint32

	decided  frontier // to be won in the next round
	current  frontier // won in this round
	crossing frontier // won, but not yet followed back along moves
}

// newSolver returns a solver that writes to the columns.
func (r *Result) newSolver(columns []column) *solver {
	empty := func() frontier { return frontier{states: make([][]space.State, len(columns))} }
	return &solver{model: r.model, env: r.checker.env, columns: columns, decided: empty(), current: empty(), crossing: empty()}
}

// begin opens every vertex of the equations.
func (sv *solver) begin(equations []*equation, ranked bool) {
	n := sv.model.graph.States
	for _, e := range equations {
		c := column{won: [2]bitset.Set{bitset.New(n), bitset.New(n)}, open: slices.Clone(sv.model.all), remaining: n}
		if ranked {
			c.rank = make([]uint32, n)
		}
		sv.columns[e.id] = c
	}
}

// finish gives p whatever is still open, and frees what only solving needs.
func (sv *solver) finish(equations []*equation, p player) {
	for _, e := range equations {
		c := sv.columns[e.id]
		c.won[p].AddAll(c.open)
		sv.columns[e.id] = column{won: c.won, rank: c.rank}
		sv.decided.states[e.id], sv.current.states[e.id], sv.crossing.states[e.id] = nil, nil, nil
	}
}

// solve decides a block, given those that it reads.
func (sv *solver) solve(ctx context.Context, b *block, ranked bool) error {
	sv.begin(b.equations, ranked)
	byDefault := b.levels[0].winner
	var err error
	switch e := b.equations[0]; {
	case b.iterated:
		err = sv.iterate(ctx, b, b.levels)
	case e.op == enabled || e.op == disabled:
		err = sv.readEnabled(ctx, e)
	case e.op.literal():
		sv.read(e)
	case e.op.searches():
		err = sv.search(ctx, e)
	case e.op.plays():
		var won bitset.Set
		if won, err = sv.solveEnsure(ctx, e); err == nil {
			sv.settle(e, won)
		}
	case len(b.levels) == 1:
		err = sv.attract(ctx, byDefault.opponent(), b.equations)
	default:
		err = sv.solveAlternating(ctx, b)
	}
	sv.finish(b.equations, byDefault)
	return err
}

// settle gives the prover some states of an equation, and the refuter the others.
func (sv *solver) settle(e *equation, won bitset.Set) {
	c := &sv.columns[e.id]
	copy(c.won[prover], won)
	copy(c.won[refuter], sv.model.all)
	c.won[refuter].RemoveAll(won)
	clear(c.open)
}

// read decides an atom, or its negation, from the labels of the graph.
func (sv *solver) read(literal *equation) {
	known := sv.model.graph.Holds
	if literal.op == atomFails {
		known = sv.model.graph.Fails
	}
	c := &sv.columns[literal.id]
	copy(c.won[prover], known[literal.index])
	c.won[prover].KeepOnly(c.open)
	c.open.RemoveAll(c.won[prover])
}

// readEnabled decides that a pattern is enabled, or that it is not, from the labels of the edges.
func (sv *solver) readEnabled(ctx context.Context, e *equation) error {
	g := &sv.model.graph
	enabling := bitset.New(g.Labels())
	for number := range g.Labels() {
		if g.Label(space.Mark(number)).Enables(e.index) {
			enabling.Add(number)
		}
	}
	decides := func(mark space.Mark) bool {
		return selection(enabling).has(mark) && (e.op == disabled || mark&space.MayMove == 0)
	}
	won := bitset.New(g.States)
	work := stateMeter(ctx)
	for s := 0; s < g.States && work.Spend(1); s++ {
		if _, marks := g.Edges(space.State(s)); slices.ContainsFunc(marks, decides) == (e.op == enabled) {
			won.Add(s)
		}
	}
	sv.settle(e, won)
	return work.Err()
}

// solveAlternating decides a block with both least and greatest fixpoints. It first attracts for each player
// what the blocks below decide.
func (sv *solver) solveAlternating(ctx context.Context, b *block) error {
	for _, p := range [...]player{prover, refuter} {
		if err := sv.attractAfresh(ctx, b, p, b.equations); err != nil {
			return err
		}
	}
	recurrent, err := sv.model.recurrent(ctx, b, sv.openEdge)
	if err != nil {
		return err
	}
	return sv.zielonka(ctx, b, b.levels, recurrent)
}

// attractAfresh attracts within a block in which an earlier attractor may have left its escapes.
func (sv *solver) attractAfresh(ctx context.Context, b *block, p player, unseen []*equation) error {
	for _, e := range b.equations {
		clear(sv.columns[e.id].escape)
	}
	return sv.attract(ctx, p, unseen)
}

// zielonka decides the open vertices of a block by Zielonka's algorithm ("Infinite games on finitely coloured
// graphs with applications to automata on infinite trees", TCS 1998). It supposes that the top level wins
// wherever a play can be forced through it, and solves the rest; whatever the opponent wins even so is
// final, and the supposition is tried again without it.
//
// The priority of a vertex on no cycle cannot matter, so only recurrent vertices are supposed to win.
// In a solitaire game, where one player has all the choices, as for E G F p, the first supposition is then
// right, and the time is linear.
func (sv *solver) zielonka(ctx context.Context, b *block, levels []level, recurrent []bitset.Set) error {
	p := levels[0].winner
	if len(levels) == 1 {
		for _, e := range b.equations {
			sv.decideSet(e, sv.model.all)
		}
		return sv.attract(ctx, p, nil)
	}
	for slices.ContainsFunc(b.equations, func(e *equation) bool { return sv.columns[e.id].remaining > 0 }) {
		contested := make([]bitset.Set, len(b.equations))
		for i, e := range b.equations {
			contested[i] = slices.Clone(sv.columns[e.id].open)
		}
		for _, e := range levels[0].equations {
			sv.decideSet(e, recurrent[e.place])
		}
		if err := sv.attractAfresh(ctx, b, p, nil); err != nil {
			return err
		}
		if err := sv.zielonka(ctx, b, levels[1:], recurrent); err != nil {
			return err
		}
		if !sv.retract(b, p, contested) {
			break
		}
		if err := sv.attractAfresh(ctx, b, p.opponent(), nil); err != nil {
			return err
		}
	}
	return nil
}

func (sv *solver) decideSet(e *equation, states bitset.Set) {
	for i, word := range states {
		sv.decideWord(e, i, word)
	}
}

// retract reports whether the opponent won any contested vertex. If so it reopens those that p won,
// and queues the opponent's for attraction.
func (sv *solver) retract(b *block, p player, contested []bitset.Set) bool {
	for i, e := range b.equations {
		for s := range contested[i].All() {
			if !sv.columns[e.id].won[p].Has(s) {
				sv.decided.add(e, space.State(s))
			}
		}
	}
	if len(sv.decided.equations) == 0 {
		return false
	}
	for i, e := range b.equations {
		c := &sv.columns[e.id]
		copy(c.open, contested[i])
		c.open.KeepOnly(c.won[p])
		c.won[p].RemoveAll(contested[i])
		c.remaining = c.open.Count()
	}
	return true
}

// edges gives the ith edge of a vertex, and false past the last. The zero vertex stands for an edge
// that is left out.
type edges func(v vertex, i int) (vertex, bool)

// openEdge gives every edge that a play between open vertices might take.
func (sv *solver) openEdge(v vertex, i int) (vertex, bool) {
	isOpen := func(v vertex) bool {
		c := &sv.columns[v.eq.id]
		return c.remaining > 0 && c.open.Has(int(v.state))
	}
	if !isOpen(v) {
		return vertex{}, false
	}
	if v.eq.op.connective() {
		if i == len(v.eq.operands) {
			return vertex{}, false
		}
		if w := (vertex{eq: v.eq.operands[i], state: v.state}); isOpen(w) {
			return w, true
		}
		return vertex{}, true
	}
	switch t := sv.model.turn(v.eq, v.state); {
	case i < len(t.targets) && t.playable(i):
		return vertex{eq: v.eq.operands[0], state: t.targets[i]}, true
	case i == len(t.targets) && t.repeats:
		return vertex{eq: v.eq.operands[0], state: v.state}, true
	default:
		return vertex{}, i < len(t.targets)
	}
}

// recurrent returns, for each equation of a block, the states in which it lies on a cycle.
func (m *Model) recurrent(ctx context.Context, b *block, edge edges) ([]bitset.Set, error) {
	n := len(b.equations) * m.graph.States
	if n > components.MaxVertices {
		return nil, limit.Reached(fmt.Sprintf("%d equations over %d states are past the limit of %d pairs",
			len(b.equations), m.graph.States, components.MaxVertices))
	}
	sets := make([]bitset.Set, len(b.equations))
	for i := range sets {
		sets[i] = bitset.New(m.graph.States)
	}
	numbered := func(v, i int) (int, bool) {
		w, ok := edge(b.vertex(v), i)
		if w.eq == nil || w.eq.block != b {
			return components.Skip, ok
		}
		return b.number(w), ok
	}
	return sets, components.Walk(ctx, n, numbered, func(members []int32, cyclic bool) {
		if !cyclic {
			return
		}
		for _, member := range members {
			v := b.vertex(int(member))
			sets[v.eq.place].Add(int(v.state))
		}
	})
}
