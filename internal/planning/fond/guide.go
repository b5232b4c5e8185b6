package fond

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/planning/forward"
	"ken.example/ken/internal/support/meter"
)

// guide finds relaxed plans. In a large task most actions often come from the few schemas with many parameters, and are
// mere short cuts. So it first tries a relaxation without the actions that have the longest preconditions, as PR2 first
// tries with fewer objects.
type guide struct {
	graph       *forward.Graph
	relaxations []*forward.Relaxation // the last is of the whole graph
	// Relaxation is the one that made the last estimate. After DeadEnd that is the last, so it is a proof.
	*forward.Relaxation
}

// leastThinning is the factor by which the actions must be fewer.
const leastThinning = 4

func newGuide(t *task.Task, start forward.State, largeTask int, m *meter.Meter) (*guide, error) {
	graph, err := forward.NewGraph(t, m, twoSided(t)...)
	if err != nil {
		return nil, err
	}
	g := &guide{graph: graph}
	if len(t.Actions) >= largeTask {
		thin := thinned(t)
		thinGraph, err := forward.NewGraph(thin, m, graph.Literals...)
		if err != nil {
			return nil, err
		}
		if r := forward.NewRelaxation(thin, thinGraph, m); r.Estimate(start) != forward.DeadEnd {
			g.relaxations = append(g.relaxations, r)
		}
	}
	g.relaxations = append(g.relaxations, forward.NewRelaxation(t, graph, m))
	return g, nil
}

// twoSided lists the literals that regression may require, though no condition does: an effect or an axiom can
// matter by not applying. The graph must track them all, or a guard with one would seem never to hold.
func twoSided(t *task.Task) (literals []task.Literal) {
	add := func(l task.Literal) { literals = append(literals, l, l.Not()) }
	for i := range t.Actions {
		for j := range t.Actions[i].Effects {
			t.Actions[i].Effects[j].Cond.Each(add)
		}
	}
	for _, x := range t.Axioms {
		add(x.Head.Is(true))
		x.Body.Each(add)
	}
	return literals
}

// thinned returns a task in which only the actions with short preconditions do anything.
func thinned(t *task.Task) *task.Task {
	lengths := make([]int, len(t.Actions))
	for i := range t.Actions {
		lengths[i] = t.Actions[i].Pre.Operands()
	}
	slices.Sort(lengths)
	thin, tooLong := *t, lengths[len(lengths)/leastThinning]
	thin.Actions = make([]task.Action, len(t.Actions))
	for i := range t.Actions {
		if t.Actions[i].Pre.Operands() < tooLong {
			thin.Actions[i] = t.Actions[i]
		}
	}
	return &thin
}

// toGoal returns the length of a relaxed plan, or DeadEnd.
func (g *guide) toGoal(s forward.State) int { return g.estimate(s, (*forward.Relaxation).AimAtGoal) }

// to is toGoal for some literals.
func (g *guide) to(aim []task.Literal, s forward.State) int {
	return g.estimate(s, func(r *forward.Relaxation) { r.AimAt(aim) })
}

func (g *guide) estimate(s forward.State, aim func(*forward.Relaxation)) (length int) {
	for _, g.Relaxation = range g.relaxations {
		aim(g.Relaxation)
		if length = g.Estimate(s); length != forward.DeadEnd {
			break
		}
	}
	return length
}

func (g *guide) guard(action int32, c clause) {
	for _, r := range g.relaxations {
		r.Guard(int(action), c)
	}
}

func (g *guide) weigh(actions []int32, weight int) {
	for _, r := range g.relaxations {
		for _, action := range actions {
			r.SetWeight(int(action), weight)
		}
	}
}
