package reference

import (
	"context"
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// Graph has a state for each belief reached, up to renaming.
type Graph struct {
	Beliefs  []theory.Belief
	States   []State
	Moves    [][]theory.Move // Moves[s][m] is the ground action of States[s].Moves[m]
	Starts   []int
	Complete bool

	semantics *Semantics
}

// Starts lists the beliefs at which a property is judged: the initial one or, offline, each of its
// worlds by itself.
func Starts(initial theory.Belief, offline bool) []theory.Belief {
	if !offline {
		return []theory.Belief{initial}
	}
	return seq.Map(initial.Worlds, Name)
}

// Explore searches breadth first, until it would exceed maxStates; the starts are always states.
// Offline, each start must be one world with all its individuals named.
func (s *Semantics) Explore(ctx context.Context, starts []theory.Belief, offline bool, maxStates int) (*Graph, error) {
	g := &Graph{Complete: true, semantics: s}
	var table Table
	for _, b := range starts {
		g.Starts = append(g.Starts, table.Intern(b))
	}
	for i := 0; i < len(table.Beliefs); i++ {
		state := State{AllMoves: g.Complete}
		var moves []theory.Move
		if g.Complete {
			moves = s.Moves(table.Beliefs[i], offline)
		}
		for _, m := range moves {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			move := Move{AllOutcomes: true}
			successors, err := s.Successors(table.Beliefs[i], m, offline)
			if err != nil {
				return nil, err
			}
			for _, b := range successors {
				if len(table.Beliefs) < maxStates {
					move.Outcomes = append(move.Outcomes, table.Intern(b))
				} else if known, found := table.Find(b); found {
					move.Outcomes = append(move.Outcomes, known)
				} else {
					move.AllOutcomes, g.Complete = false, false
				}
			}
			state.Moves = append(state.Moves, move)
		}
		g.States, g.Moves = append(g.States, state), append(g.Moves, moves)
	}
	g.Beliefs = table.Beliefs
	return g, nil
}

// Transitions counts the pairs of states joined by an outcome of a move.
func (g *Graph) Transitions() int {
	n := 0
	for _, state := range g.States {
		n += len(state.successors())
	}
	return n
}

// Bounds gives, by Fluent.Index, the most tuples that each fluent has in a world of the graph.
func (g *Graph) Bounds() []int {
	bounds := make([]int, len(g.semantics.theory.Fluents))
	for _, b := range g.Beliefs {
		for _, w := range b.Worlds {
			for _, f := range g.semantics.theory.Fluents {
				bounds[f.Index] = max(bounds[f.Index], len(factsOf(w, f)))
			}
		}
	}
	return bounds
}

// Model reads the atoms and patterns of a property on the graph. It fails if they are not kept.
func (g *Graph) Model(p *theory.Property) (*Model, error) {
	for _, q := range p.Atoms {
		if err := g.semantics.Covers(q.Formula); err != nil {
			return nil, err
		}
	}
	return &Model{
		States: g.States,
		Atom: func(state, atom int) property.Truth {
			return property.Definite(g.semantics.Answer(g.Beliefs[state], p.Atoms[atom], nil))
		},
		Matches: func(state, move, pattern int) bool { return Matches(p.Patterns[pattern], g.Moves[state][move], nil) },
	}, nil
}

// Verdict says whether a property is true at every start.
func (g *Graph) Verdict(ctx context.Context, p *theory.Property) (property.Truth, error) {
	model, err := g.Model(p)
	if err != nil {
		return property.Unknown, err
	}
	values, err := model.Check(ctx, p.Formula)
	if err != nil {
		return property.Unknown, err
	}
	for _, verdict := range []property.Truth{property.No, property.Unknown} {
		if slices.ContainsFunc(g.Starts, func(start int) bool { return values[start] == verdict }) {
			return verdict, nil
		}
	}
	return property.Yes, nil
}
