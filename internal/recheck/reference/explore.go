package reference

import (
	"context"
	"math"
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// Graph has a state for each belief reached, with what is left of the program if there is one, up to renaming.
type Graph struct {
	Beliefs  []theory.Belief
	States   []State
	Moves    [][]theory.Move // Moves[s][m] is the ground action of States[s].Moves[m]
	Starts   []int
	Complete bool

	view      *View
	maxStates int
}

// Starts lists the beliefs at which a property is judged: the initial one or, offline, each of its
// worlds by itself.
func Starts(initial theory.Belief, offline bool) []theory.Belief {
	if !offline {
		return []theory.Belief{initial}
	}
	return seq.Map(initial.Worlds, Name)
}

// Explore searches breadth first, until it would exceed maxStates; the starts are always states. Online, it closes
// them under hidden actions. Offline, each must be one world with all its individuals named.
func (s *Semantics) Explore(ctx context.Context, starts []theory.Belief, offline bool, maxStates int) (*Graph, error) {
	return s.ExploreUnder(ctx, nil, starts, offline, maxStates)
}

// ExploreUnder is Explore for an agent that follows a program, which may be nil.
func (s *Semantics) ExploreUnder(ctx context.Context, p *theory.Program, starts []theory.Belief, offline bool, maxStates int) (*Graph, error) {
	return s.explore(ctx, starts, &theory.Property{Offline: offline, Program: p}, maxStates)
}

// explore builds the graph for the program and the quantifiers of a property.
func (s *Semantics) explore(ctx context.Context, starts []theory.Belief, p *theory.Property, maxStates int) (*Graph, error) {
	v, err := s.View(p)
	if err != nil {
		return nil, err
	}
	g := &Graph{Complete: true, view: v, maxStates: maxStates}
	for _, b := range starts {
		if !p.Offline {
			if b, err = s.Close(b); err != nil {
				return nil, err
			}
		}
		g.Starts = append(g.Starts, v.Locate(v.Start(b)).State)
	}
	for i := 0; i < len(v.Points); i++ {
		g.Beliefs, g.States, g.Moves = append(g.Beliefs, v.Points[i].Belief), append(g.States, State{}), append(g.Moves, nil)
		if !g.Complete {
			continue
		} else if err := g.expand(ctx, i); err != nil {
			return nil, err
		}
	}
	return g, nil
}

func (g *Graph) expand(ctx context.Context, number int) error {
	v, at := g.view, g.view.Points[number]
	state := State{AllMoves: true, Choices: map[int]Move{}}
	for _, s := range v.allSteps(at) {
		if err := ctx.Err(); err != nil {
			return err
		}
		arrivals, _, err := v.Take(at, s)
		if err != nil {
			return err
		}
		g.Moves[number] = append(g.Moves[number], s.Move)
		state.Moves = append(state.Moves, g.reach(number, v.Link(Place{State: number}, s.Move), arrivals))
	}
	for q := range at.Chosen {
		if !slices.ContainsFunc(v.around[q], func(outer int) bool { return at.Chosen[outer] == theory.Nothing }) {
			state.Choices[q] = g.reach(number, Move{AllOutcomes: true}, v.AllChoices(at, q))
		}
	}
	g.States[number] = state
	return nil
}

// reach gives a move those of its outcomes for which the graph has room.
func (g *Graph) reach(from int, m Move, arrivals []Arrival) Move {
	for _, a := range arrivals {
		if len(g.view.Points) >= g.maxStates {
			if _, found := g.view.table.FindWith(a.Belief, a.bound()); !found {
				m.AllOutcomes, g.Complete = false, false
				continue
			}
		}
		g.view.AddOutcome(&m, Place{State: from}, g.view.Locate(a.Point), a.Carry)
	}
	return m
}

// Transitions counts the pairs of states joined by an outcome of a move or an event.
func (g *Graph) Transitions() int {
	n := 0
	for _, state := range g.States {
		n += len(state.successors())
	}
	return n
}

// Bounds gives, by Fluent.Index, the most tuples that each fluent has in a world of the graph.
func (g *Graph) Bounds() []int {
	bounds := make([]int, len(g.view.theory.Fluents))
	for _, b := range g.Beliefs {
		for _, w := range b.Worlds {
			w = g.view.WithDerived(w)
			for _, f := range g.view.theory.Fluents {
				bounds[f.Index] = max(bounds[f.Index], len(factsOf(w, f)))
			}
		}
	}
	return bounds
}

// Model reads the atoms and patterns of a property on the graph. It fails if they are not kept.
func (g *Graph) Model(p *theory.Property) (*Model, error) {
	asked := *p
	asked.Offline, asked.Program = g.view.Property.Offline, g.view.Property.Program
	v, err := g.view.View(&asked)
	if err != nil {
		return nil, err
	}
	v.Points, v.duties = g.view.Points, g.view.duties
	m := &Model{States: g.States}
	m.Matches = func(state, move, pattern int) bool { return v.Matches(v.Points[state], g.Moves[state][move], pattern) }
	v.Describe(m)
	return m, nil
}

// Verdict says whether a property is true at every start. For quantifiers across states, or another program than the
// graph's, it explores again, and without a limit if this graph shows that the new one is finite.
func (g *Graph) Verdict(ctx context.Context, p *theory.Property) (verdict property.Truth, err error) {
	if program := g.view.Property.Program; len(p.Variables) > 0 || p.Program != program {
		most := g.maxStates
		if g.Complete && (program == nil || program == p.Program) {
			most = math.MaxInt
		}
		starts := seq.Map(g.Starts, func(s int) theory.Belief { return g.Beliefs[s] })
		if g, err = g.view.explore(ctx, starts, p, most); err != nil {
			return property.Unknown, err
		}
	}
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

// HasPlan says whether the agent of an online graph can ensure that it comes to know a goal, with its program done.
func (g *Graph) HasPlan(ctx context.Context, goal theory.Formula) (property.Truth, error) {
	reached := &property.Formula{Op: property.Atom}
	p := &theory.Property{Program: g.view.Property.Program, Atoms: []theory.Query{{Formula: goal}}}
	if p.Program != nil {
		p.Atoms = append(p.Atoms, theory.Query{Formula: theory.Bool(true), Done: true})
		reached = &property.Formula{Op: property.And, Left: reached, Right: &property.Formula{Op: property.Atom, Index: 1}}
	}
	p.Formula = property.Apply(reached, property.Ensure)
	return g.Verdict(ctx, p)
}

// PlanDepth returns the fewest steps on the longest branch of such a plan, in a complete graph with no events. The
// ending of a program is no step.
func (g *Graph) PlanDepth(goal theory.Formula) (steps int, found bool) {
	won := seq.Map(g.view.Points, func(p Point) bool { return (p.Left == nil || p.Left.IsDone()) && Knows(p.Belief, goal) })
	wins := func(m Move) bool { return !slices.ContainsFunc(m.Outcomes, func(to int) bool { return !won[to] }) }
	for s, state := range g.States {
		end := slices.IndexFunc(g.Moves[s], func(m theory.Move) bool { return m.Action == End })
		won[s] = won[s] || end >= 0 && wins(state.Moves[end])
	}
	for ; !won[g.Starts[0]]; steps++ {
		more := slices.Clone(won)
		for s, state := range g.States {
			more[s] = won[s] || slices.ContainsFunc(state.Moves, wins)
		}
		if slices.Equal(more, won) {
			return 0, false
		}
		won = more
	}
	return steps, true
}
