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
func (m *Model) structure(e *equation, columns []column) ltl.Structure {
	g := ltl.Structure{States: m.graph.States, Successors: m.possibleSuccessors, Optimistic: e.op == noPath}
	if e.op == somePath {
		g.Successors = m.sureSuccessors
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

func (m *Model) possibleSuccessors(s space.State, buffer []space.State) []space.State {
	if m.mayDeadEnd.Has(int(s)) {
		buffer = append(buffer, s)
	}
	targets, _ := m.graph.Edges(s)
	return append(buffer, targets...)
}

// sureSuccessors returns the must-successors, plus Chaos, so that a prefix that already satisfies the formula counts
// as a path. A dead end is its own successor.
func (m *Model) sureSuccessors(s space.State, buffer []space.State) []space.State {
	buffer = append(buffer, space.Chaos)
	t := m.moves(s)
	if len(t.targets) == 0 {
		return append(buffer, s)
	}
	for edge, target := range t.targets {
		if t.certain(edge) {
			buffer = append(buffer, target)
		}
	}
	return buffer
}

// moves returns the turn at a state in which the prover may pick any move.
func (m *Model) moves(s space.State) turn {
	t := turn{state: s, pattern: property.AnyMove, labels: m.steps, mover: prover, someOutcome: true}
	t.targets, t.marks = m.graph.Edges(s)
	return t
}

// certain reports whether the mover can surely take an edge: as a sure outcome, or as the only one.
func (t *turn) certain(edge int) bool {
	return t.playable(edge) && (sure(t.marks[edge]) || t.starts(edge) && t.end(edge) == edge+1)
}

// search decides a somePath or a noPath.
func (sv *solver) search(ctx context.Context, e *equation) error {
	found, err := e.search.From(ctx, sv.model.structure(e, sv.columns))
	if err != nil {
		return err
	}
	c := &sv.columns[e.id]
	finder := prover
	if e.op == noPath {
		finder = refuter
	}
	c.open.RemoveAll(found)
	c.won[finder].AddAll(found)
	c.won[finder.opponent()].AddAll(c.open)
	clear(c.open)
	return nil
}

// showPath adds the lasso of a somePath, or the part of it that matters. After its first node, the path is
// the first step of each node, which lets a replay follow it without a search.
func (b *builder) showPath(ctx context.Context, in *attempt, d *draft, e *equation) error {
	path, loop, err := e.search.Lasso(ctx, b.model.structure(e, b.columns), d.state)
	if err != nil {
		return err
	}
	path, loop = b.model.trim(path, loop)
	if loop == 0 && len(b.nodes[d.node].Steps) > 0 && !b.model.mayDeadEnd.Has(int(d.state)) {
		path, loop = append(path, path[0]), 1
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
		n.Steps = append(n.Steps, b.model.stepTo(n.State, next))
	}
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
		if targets, _ := m.graph.Edges(at.State); len(targets) == 0 && i+1 < len(path) && path[i+1].State == at.State {
			for _, later := range path[i+1:] {
				path[i].Letters = append(path[i].Letters, later.Letters...)
			}
			return path[:i+1], i
		}
	}
	return path, loop
}

// stepTo returns the step from a state to the node of a sure successor.
func (m *Model) stepTo(s space.State, next *draft) Step {
	t := m.moves(s)
	for edge, target := range t.targets {
		if target == next.state && t.certain(edge) {
			first := t.start(edge)
			move := Move{Edge: first, Mark: t.marks[first], Every: !sure(t.marks[edge]), Outcomes: []Outcome{{Edge: edge, Node: next.node}}}
			return Step{Pattern: property.AnyMove, Moves: []Move{move}, Repeats: NoNode}
		}
	}
	return Step{Pattern: property.AnyMove, Every: true, Repeats: next.node}
}
