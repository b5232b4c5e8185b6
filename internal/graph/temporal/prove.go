package temporal

import (
	"context"
	"errors"
	"math"
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal/rabin"
	"ken.example/ken/internal/lang/property"
)

// maxInvariantNodes is the most nodes that are worth reading to see that an invariant holds.
const maxInvariantNodes = 5

var (
	// ErrUnknown is the answer to a request for the proof of an unknown verdict.
	ErrUnknown = errors.New("an unknown verdict has no proof")

	errTooLarge   = errors.New("the proof is too large")
	errUnexplored = errors.New("the proof leaves the explored graph")
	errNested     = errors.New("the proof has too many lassos within lassos")
)

// Prove explains the verdict in a state. Paths to a goal are shortest and strategies least deep,
// counting the moves of nested goals; lassos are short. The proof does not depend on how the states
// are numbered.
func (r *Result) Prove(ctx context.Context, s space.State, opts Options) (*Proof, error) {
	r = r.deciding(s)
	verdict, side := r.At(s), r.checker.holds
	switch verdict {
	case property.Unknown:
		return nil, ErrUnknown
	case property.No:
		side = r.checker.fails
	case property.Yes:
	}
	if err := r.solve(ctx, side); err != nil { // on an exact graph, Check has solved only one side
		other, err := r.checker.retry(ctx, r.model, err)
		if err != nil {
			return nil, err
		}
		return other.Prove(ctx, s, opts)
	}
	b := &builder{
		chooser: chooser{Result: r, side: side, ranks: make([][]uint32, len(r.columns)), lassos: map[*block]*lassos{}},
		opts:    opts,
		index:   map[link]int{},

		strategies: map[*equation]*rabin.Strategy{},
	}
	whole := &attempt{limit: math.MaxInt}
	if _, err := b.node(whole, vertex{eq: side.root, state: s}); err != nil {
		return nil, err
	}
	if err := b.drain(ctx, whole); err != nil {
		return nil, err
	}
	return &Proof{Holds: verdict == property.Yes, Nodes: b.nodes}, nil
}

// Refuting returns the place of the state, among some, at which the formula is false for the shortest reason. It is -1
// if the formula is false at none.
func (r *Result) Refuting(ctx context.Context, states []space.State) (int, error) {
	isFalse := func(s space.State) bool { return r.At(s) == property.No }
	first := slices.IndexFunc(states, isFalse)
	if first < 0 || !slices.ContainsFunc(states[first+1:], isFalse) {
		return first, nil
	}
	r = r.deciding(states[first])
	ch := &chooser{Result: r, side: r.checker.fails, ranks: make([][]uint32, len(r.columns))}
	if r.solve(ctx, ch.side) != nil || !ch.side.root.block.inductive() { // Prove knows what to do about a limit
		return first, context.Cause(ctx)
	} else if err := ch.rankInductive(ctx, ch.side.root); err != nil {
		return 0, err
	}
	nearest, _ := cheapest(first, len(states), func(i int) cost { return ch.depth(vertex{eq: ch.side.root, state: states[i]}) })
	return nearest, nil
}

// builder writes down the prover's strategy. It attempts each scope where it enters it, and if
// that takes too many nodes, takes them back and writes a claim.
type builder struct {
	chooser
	opts    Options
	nodes   []Node
	index   map[link]int // a node that shows the vertex
	indexed []link       // the keys of index, oldest first

	strategies map[*equation]*rabin.Strategy // of each ensures, once it is needed
	inLasso    bool                          // the letters of a search's lasso are being shown
}

// link is the target of a step: a vertex, and whether the step enters its scope from outside. Only then may
// its node be a claim, since a claim is about a whole subformula and not about its unfolding.
type link struct {
	vertex
	enters bool
}

// attempt is the expansion of one scope from one state.
type attempt struct {
	scope   *scope
	limit   int    // on the length of the whole proof
	pending []link // whose nodes are still blank
}

// draft is a node being written.
type draft struct {
	node  int
	state space.State
	shown []*equation
}

// node returns the node that shows a vertex, and adds a blank one if there is none.
func (b *builder) node(in *attempt, v vertex) (int, error) {
	l := link{vertex: v, enters: v.eq.scope != in.scope}
	for _, known := range [...]link{{vertex: v}, l} {
		if n, ok := b.index[known]; ok {
			return n, nil
		}
	}
	if v.state == space.Chaos {
		return 0, errUnexplored
	}
	if len(b.nodes) >= in.limit {
		return 0, errTooLarge
	}
	b.register(l, len(b.nodes))
	b.nodes = append(b.nodes, Node{State: v.state, Shows: v.eq.shows})
	in.pending = append(in.pending, l)
	return len(b.nodes) - 1, nil
}

func (b *builder) register(l link, node int) {
	if _, ok := b.index[l]; !ok {
		b.index[l] = node
		b.indexed = append(b.indexed, l)
	}
}

// drain fills in the blank nodes of an attempt, and those that they add.
func (b *builder) drain(ctx context.Context, in *attempt) error {
	for ; len(in.pending) > 0; in.pending = in.pending[1:] {
		if err := ctx.Err(); err != nil {
			return err
		}
		l := in.pending[0]
		if err := b.show(ctx, in, &draft{node: b.index[l], state: l.state}, l.eq); err != nil {
			return err
		}
	}
	return nil
}

// show adds the reasons for an equation to a node.
func (b *builder) show(ctx context.Context, in *attempt, d *draft, e *equation) error {
	if slices.Contains(d.shown, e) {
		return nil
	}
	d.shown = append(d.shown, e)
	if e.scope == in.scope || e.scope.kind == local {
		return b.expand(ctx, in, d, e)
	}

	// Note how far the proof has come, in case the scope has to be taken back.
	nodes, indexed, shown := len(b.nodes), len(b.indexed), len(d.shown)
	before := b.nodes[d.node]
	inner := &attempt{scope: e.scope, limit: nodes - 1 + min(b.allowance(e.scope.kind), in.limit-nodes+1)}
	err := b.expand(ctx, inner, d, e)
	if err == nil {
		err = b.drain(ctx, inner)
	}
	if claim := errors.Is(err, errUnexplored) || errors.Is(err, errNested) || errors.Is(err, errTooLarge) && e.scope.kind != path; !claim {
		return err
	}
	for _, l := range b.indexed[indexed:] {
		delete(b.index, l)
	}
	b.nodes = b.nodes[:nodes]
	b.indexed = b.indexed[:indexed]
	d.shown = d.shown[:shown]
	before.Claims = append(before.Claims, e.scope.claim)
	b.nodes[d.node] = before
	return nil
}

// allowance is how many nodes a scope may take, the one where it begins included.
func (b *builder) allowance(kind scopeKind) int {
	switch kind {
	case strategy:
		return b.opts.MaxNodes
	case universal:
		return b.opts.Branching
	case invariant:
		return min(maxInvariantNodes, b.opts.Branching)
	default:
		return math.MaxInt
	}
}

// expand shows an equation by its operands, where show might have claimed it.
func (b *builder) expand(ctx context.Context, in *attempt, d *draft, e *equation) error {
	v, operands := vertex{eq: e, state: d.state}, e.operands
	if !e.block.inductive() && e.shows != nil {
		b.register(link{vertex: v}, d.node) // a loop may close here, where it began
	}
	if n := &b.nodes[d.node]; e.instance != "" && !slices.Contains(n.Instances, e.instance) {
		n.Instances = append(n.Instances, e.instance)
	}
	switch {
	case e.block.iterated:
		return errTooLarge // iteration leaves no strategy
	case e.op.literal():
		known, atom := &b.nodes[d.node].Atoms, e.scope.claim
		if atom.Formula.Op == property.Enabled {
			known = &b.nodes[d.node].Enabled
		} else if atom.Formula.Op != property.Atom { // it is given
			b.nodes[d.node].Claims = append(b.nodes[d.node].Claims, atom)
			return nil
		}
		if !slices.ContainsFunc(*known, func(c Claim) bool { return c.Formula.Index == atom.Formula.Index }) {
			*known = append(*known, atom)
		}
		return nil
	case e.op == somePath:
		return b.showPath(ctx, in, d, e)
	case e.op == ensures:
		return b.showEnsure(ctx, in, d, e)
	case e.op == noPath || e.op == eludes:
		return errTooLarge // it rests on all that the state reaches
	case e.op.modal():
		step, err := b.step(ctx, in, v)
		b.nodes[d.node].Steps = append(b.nodes[d.node].Steps, step)
		return err
	case e.op == or && len(operands) > 1:
		costOf, err := b.costs(ctx, v)
		if err != nil {
			return err
		}
		best, _ := cheapest(0, len(operands), func(i int) cost { return costOf(vertex{eq: operands[i], state: d.state}) })
		operands = operands[best : best+1]
	}
	for _, operand := range operands {
		if err := b.show(ctx, in, d, operand); err != nil {
			return err
		}
	}
	return nil
}

// step shows a modal equation, by the prover's best move or by all of the refuter's.
func (b *builder) step(ctx context.Context, in *attempt, v vertex) (Step, error) {
	t, then := b.model.turn(v.eq, v.state), v.eq.operands[0]
	step := Step{Pattern: v.eq.index, Choice: v.eq.choice, Every: t.mover == refuter, Repeats: NoNode}
	var err error
	costOf := func(vertex) cost { return 0 }
	if t.mover == prover || t.someOutcome {
		if costOf, err = b.costs(ctx, v); err != nil {
			return step, err
		}
	}
	edgeCost := func(edge int) cost { return costOf(vertex{eq: then, state: t.targets[edge]}) }

	first, last := 0, len(t.marks)-1
	if t.mover == prover {
		best, least := t.bestMove(edgeCost)
		first, last = best, best
		if t.repeats = t.repeats && costOf(vertex{eq: then, state: v.state}) <= least; t.repeats {
			last = -1
		}
	}
	for edge := first; edge <= last; edge = t.end(edge) {
		if !t.playable(edge) {
			if b.model.matching(step.Pattern).has(t.marks[edge]) {
				move, err := b.aside(in, &t, edge)
				if err != nil {
					return step, err
				}
				step.Moves = append(step.Moves, move)
			}
			continue
		}
		move := Move{Edge: edge, Mark: t.marks[edge], Every: t.picker(edge, t.end(edge)) == refuter}
		for from, to, _ := t.needs(edge, edgeCost); from < to; from++ {
			n, err := b.node(in, vertex{eq: then, state: t.targets[from]})
			if err != nil {
				return step, err
			}
			move.Outcomes = append(move.Outcomes, Outcome{Edge: from, Node: n})
		}
		step.Moves = append(step.Moves, move)
	}
	if t.repeats {
		step.Every = step.Every || b.model.isDeadEnd(v.state)
		step.Repeats, err = b.node(in, vertex{eq: then, state: v.state})
	}
	return step, err
}

// aside lists a move that is not in play, for a step that says that it has them all. Nothing is shown after it.
func (b *builder) aside(in *attempt, t *turn, first int) (Move, error) {
	move := Move{Edge: first, Mark: t.marks[first], Every: true}
	for edge := first; edge < t.end(first); edge++ {
		switch {
		case t.targets[edge] == space.Chaos:
			return move, errUnexplored
		case len(b.nodes) >= in.limit:
			return move, errTooLarge
		}
		move.Outcomes = append(move.Outcomes, Outcome{Edge: edge, Node: len(b.nodes)})
		b.nodes = append(b.nodes, Node{State: t.targets[edge], Shows: &property.Formula{Op: property.True}})
	}
	return move, nil
}
