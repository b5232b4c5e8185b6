package temporal

import (
	"context"
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal/ltl"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/bitset"
)

// structure returns the graph that the search of an equation sees. Doubt counts against the prover: somePath
// sees only the sure steps and letters, and noPath all that are possible.
func (m *Model) structure(e *equation, env Environment, columns []column) ltl.Structure {
	g := ltl.Structure{Graph: &m.graph, Environment: env, Steps: m.possibleSteps, Stays: m.mayDeadEnd, Optimistic: true}
	if e.op == somePath {
		g.Steps, g.Stays, g.Optimistic = m.sureSteps, m.stays, false
	}
	for _, letter := range e.operands {
		var holds bitset.Set
		if won := columns[letter.id].won; e.op == somePath {
			holds = slices.Clone(won[prover])
			holds.Remove(int(space.Chaos)) // no proof could show it there
		} else {
			holds = won[refuter]
		}
		g.Holds = append(g.Holds, holds)
	}
	return g
}

func (m *Model) possibleSteps(s space.State, buffer []ltl.Step) []ltl.Step {
	if m.mayDeadEnd.Has(int(s)) {
		buffer = append(buffer, ltl.Step{To: s, Edge: space.Stay})
	}
	targets, marks := m.graph.Edges(s)
	for edge, target := range targets {
		if m.steps.has(marks[edge]) {
			buffer = append(buffer, ltl.Step{To: target, Mark: marks[edge], Edge: edge})
		}
	}
	return buffer
}

// sureSteps returns the must-steps, plus one to Chaos, so that a prefix that already satisfies the formula counts
// as a path.
func (m *Model) sureSteps(s space.State, buffer []ltl.Step) []ltl.Step {
	buffer = append(buffer, ltl.Step{To: space.Chaos, Mark: space.EveryPattern, Edge: space.Stay})
	t := m.moves(s)
	for edge, target := range t.targets {
		if t.certain(edge) {
			buffer = append(buffer, ltl.Step{To: target, Mark: t.marks[edge], Edge: edge})
		}
	}
	if m.stays.Has(int(s)) {
		buffer = append(buffer, ltl.Step{To: s, Edge: space.Stay})
	}
	return buffer
}

// moves returns the turn at a state in which the prover may pick any move.
func (m *Model) moves(s space.State) turn {
	t := turn{state: s, model: m, labels: m.steps, mover: prover, someOutcome: true}
	t.targets, t.marks = m.graph.Edges(s)
	return t
}

// certain reports whether the mover can surely take an edge: as a sure outcome, or as the only one.
func (t *turn) certain(edge int) bool {
	return t.playable(edge) && (sure(t.marks[edge]) || t.starts(edge) && t.end(edge) == edge+1)
}

// search decides a somePath or a noPath.
func (sv *solver) search(ctx context.Context, e *equation) error {
	found, err := e.search.From(ctx, sv.model.structure(e, sv.env, sv.columns))
	if err != nil {
		return err
	}
	if e.op == noPath {
		found = sv.model.complement(found)
	}
	sv.settle(e, found)
	return nil
}

// showPath adds the lasso of a somePath, or the part of it that matters. After its first node, the path is
// the first step of each node, which lets a replay follow it without a search.
func (b *builder) showPath(ctx context.Context, in *attempt, d *draft, e *equation) error {
	if b.inLasso && len(b.nodes) > b.opts.MaxNodes {
		return errNested
	}
	path, loop, err := e.search.Lasso(ctx, b.model.structure(e, b.checker.env, b.columns), d.state)
	if err != nil {
		return err
	}
	path, loop = b.model.trim(path, loop)
	if loop == 0 && len(b.nodes[d.node].Steps) > 0 && !b.model.isDeadEnd(d.state) {
		loop = 1
		if b.checker.env.FollowsObjects() { // the loop is fair as written only from its own first state
			loop = len(path)
		}
		path = append(path, path[:loop]...)
	}
	drafts := []*draft{d}
	for _, at := range path[1:] {
		if len(b.nodes) >= in.limit {
			return errTooLarge
		}
		drafts = append(drafts, &draft{node: len(b.nodes), state: at.State})
		b.nodes = append(b.nodes, Node{State: at.State, Shows: &property.Formula{Op: property.SomePath, Left: at.Accepts}})
	}
	if loop != NoNode {
		drafts = append(drafts, drafts[loop])
	}
	for i, next := range drafts[1:] {
		n := &b.nodes[drafts[i].node]
		n.Steps = append(n.Steps, b.model.stepTo(path[i], next.node))
	}
	defer func(outer bool) { b.inLasso = outer }(b.inLasso)
	b.inLasso = true
	for i, at := range path {
		for _, letter := range at.Letters {
			if err := b.show(ctx, in, drafts[i], e.operands[letter]); err != nil {
				return err
			}
		}
	}
	return nil
}

// trim ends a path before Chaos, with NoNode for its loop, or else at a dead end.
func (m *Model) trim(path []ltl.Position, loop int) ([]ltl.Position, int) {
	for i, at := range path {
		if at.State == space.Chaos {
			return path[:i], NoNode
		}
		if m.isDeadEnd(at.State) && i+1 < len(path) && path[i+1].State == at.State {
			for _, later := range path[i+1:] {
				path[i].Letters = append(path[i].Letters, later.Letters...)
			}
			return path[:i+1], i
		}
	}
	return path, loop
}

// stepTo returns the step from a position of a path to the node of the next.
func (m *Model) stepTo(at ltl.Position, next int) Step {
	if at.Edge == space.Stay {
		return Step{Pattern: property.AnyMove, Every: m.isDeadEnd(at.State), Repeats: next}
	}
	t := m.moves(at.State)
	first := t.start(at.Edge)
	move := Move{Edge: first, Mark: t.marks[first], Every: !sure(t.marks[at.Edge]), Outcomes: []Outcome{{Edge: at.Edge, Node: next}}}
	return Step{Pattern: property.AnyMove, Moves: []Move{move}, Repeats: NoNode}
}
