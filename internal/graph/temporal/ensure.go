package temporal

import (
	"context"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal/rabin"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/bitset"
)

// newGame returns the game of reaching a goal. The fairness of moves has no part in it, as the strategy picks them.
func newGame(env Environment, g *space.Graph, goal bitset.Set) rabin.Game {
	game := rabin.Game{Graph: g, Goal: goal}
	for _, r := range env.Fairness {
		switch {
		case !r.OfEvent:
		case r.PerObject: // never strong, for an event
			game.PerObject = append(game.PerObject, r.Pattern)
		case r.Strong:
			game.Strong = append(game.Strong, r.Pattern)
		default:
			game.Weak = append(game.Weak, r.Pattern)
		}
	}
	return game
}

// solveEnsure returns the states in which the prover wins an ensures or an eludes, given where it wins the operand.
// The agent surely loses where it does even with all doubt in its favour.
func (sv *solver) solveEnsure(ctx context.Context, e *equation) (bitset.Set, error) {
	game := newGame(sv.env, &sv.model.graph, sv.columns[e.operands[0].id].won[prover])
	if e.op == eludes {
		game.Goal, game.Optimistic = sv.model.complement(game.Goal), true
	}
	solution, err := rabin.Solve(ctx, game)
	switch {
	case err != nil:
		return nil, err
	case e.op == eludes:
		return sv.model.complement(solution.Won), nil
	}
	return solution.Won, nil
}

// showEnsure adds the strategy of an ensures.
func (b *builder) showEnsure(ctx context.Context, in *attempt, d *draft, e *equation) error {
	goal := b.columns[e.operands[0].id].won[prover]
	if goal.Has(int(d.state)) {
		return b.show(ctx, in, d, e.operands[0])
	}
	if b.strategies[e] == nil {
		solution, err := rabin.Solve(ctx, newGame(b.checker.env, &b.model.graph, goal))
		if err != nil {
			return err
		}
		b.strategies[e] = solution
	}
	p := &policy{builder: b, Strategy: b.strategies[e], in: in, eq: e, places: map[rabin.Position]int{}}
	p.enqueue(p.Start(d.state), d.node)
	for i := 0; i < len(p.queue); i++ {
		at, err := p.queue[i], ctx.Err()
		switch {
		case err != nil:
		case goal.Has(int(at.State)):
			err = b.show(ctx, in, &draft{node: p.places[at], state: at.State}, e.operands[0])
		default:
			err = p.addSteps(at)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// policy writes a strategy down, with a node for each position that a play can reach.
type policy struct {
	*builder
	*rabin.Strategy
	in     *attempt
	eq     *equation
	places map[rabin.Position]int // among the nodes
	queue  []rabin.Position       // those whose nodes this policy writes
}

func (p *policy) enqueue(at rabin.Position, node int) {
	p.places[at], p.queue = node, append(p.queue, at)
}

// place returns the node of a position. One at which a play could begin is shared with the rest of the proof.
func (p *policy) place(at rabin.Position) (int, error) {
	if n, ok := p.places[at]; ok {
		return n, nil
	}
	l, isShared := link{vertex: vertex{eq: p.eq, state: at.State}}, at == p.Start(at.State)
	if n, ok := p.index[l]; ok && isShared {
		return n, nil
	}
	n := len(p.nodes)
	switch {
	case at.State == space.Chaos:
		return 0, errUnexplored
	case n >= p.in.limit:
		return 0, errTooLarge
	case isShared:
		p.register(l, n)
	}
	p.nodes = append(p.nodes, Node{State: at.State, Shows: p.eq.shows})
	p.enqueue(at, n)
	return n, nil
}

// addSteps gives a position its move and every event, or says that it has no steps but events and a stay.
func (p *policy) addSteps(at rabin.Position) error {
	g, node := &p.model.graph, p.places[at]
	events := Step{Pattern: property.AnyEvent, Every: true, Repeats: NoNode}
	if edge := p.Move(at); edge == space.Stay {
		events.Pattern, events.Repeats = property.AnyMove, node
	} else {
		move, err := p.wholeMove(at, edge)
		if err != nil {
			return err
		}
		p.nodes[node].Steps = append(p.nodes[node].Steps, Step{Pattern: property.AnyMove, Moves: []Move{move}, Repeats: NoNode})
	}
	_, marks := g.Edges(at.State)
	for edge, mark := range marks {
		if mark&space.SameMove == 0 && g.Label(mark).Kind == space.Event {
			event, err := p.wholeMove(at, edge)
			if err != nil {
				return err
			}
			events.Moves = append(events.Moves, event)
		}
	}
	p.nodes[node].Steps = append(p.nodes[node].Steps, events)
	return nil
}

// wholeMove returns the move or event that begins at an edge, with all its outcomes.
func (p *policy) wholeMove(at rabin.Position, first int) (Move, error) {
	t := p.model.moves(at.State)
	move := Move{Edge: first, Mark: t.marks[first], Every: true}
	for edge, end := first, t.end(first); edge < end; edge++ {
		n, err := p.place(p.After(at, edge))
		if err != nil {
			return move, err
		}
		move.Outcomes = append(move.Outcomes, Outcome{Edge: edge, Node: n})
	}
	return move, nil
}
