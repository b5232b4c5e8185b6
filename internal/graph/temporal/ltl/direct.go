package ltl

import (
	"context"
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal/fair"
	"ken.example/ken/internal/support/bitset"
)

// findDirect reports whether a search can run on the graph itself: apart from fairness to states, it only keeps
// the path to some states and to some steps. It sets within and taking.
func (s *Search) findDirect() bool {
	ts := s.terms
	s.within, s.taking = always, always
	if len(s.responses) > 0 || ts.ofStep[s.fairness] {
		return false
	}
	for _, invariant := range ts.conjuncts(s.rest) {
		if !ts.isInvariant(invariant) {
			return false
		}
		for _, c := range ts.conjuncts(ts.shapes[invariant].right) {
			switch {
			case !ts.ofStep[c]:
				s.within = ts.and(s.within, c)
			case !slices.ContainsFunc(ts.subterms(c, ts.isLetter), func(letter term) bool { return !ts.ofStep[letter] }):
				s.taking = ts.and(s.taking, c)
			default:
				return false
			}
		}
	}
	return true
}

// BytesPerState estimates the memory of a search, apart from any product, which asks for its own.
func (s *Search) BytesPerState() int {
	if s.isDirect {
		return fair.BytesPerVertex
	}
	return 0
}

// system returns the part of the graph to which a direct search keeps, and its condition.
func (r *reader) system() (*fair.System, *fair.Condition) {
	s := &fair.System{Graph: fair.Itself(r.Graph), Space: r.Graph, Environment: r.Environment, Within: slices.Clone(r.states(r.within))}
	if !r.Optimistic {
		s.Within.Remove(int(space.Chaos))
	}
	if r.holds(r.taking, space.Chaos, r.sortOf(0)) {
		s.Stays = r.Stays
	}
	for mark := range r.marks {
		s.Barred = append(s.Barred, r.Graph.Label(mark).Kind == space.Choice || !r.holds(r.taking, space.Chaos, r.sortOf(mark)))
	}
	if !slices.Contains(s.Barred, true) {
		s.Barred = nil
	}
	return s, r.condition(r.vertices)
}

// vertices returns the states in which a propositional term holds, as vertices of the graph itself.
func (r *reader) vertices(t term) fair.Set {
	set := r.states(t)
	return func(v fair.Vertex) bool { return set.Has(int(v)) }
}

func (s *Search) fromDirectly(ctx context.Context, g Structure) (bitset.Set, error) {
	system, condition := newReader(s, g).system()
	return fair.Starts(ctx, system, condition)
}

func (s *Search) lassoDirectly(ctx context.Context, g Structure, from space.State) (path []Position, loop int, err error) {
	r := newReader(s, g)
	system, condition := r.system()
	lasso, err := fair.LassoFrom(ctx, system, from, condition)
	if err != nil {
		return nil, 0, err
	}
	accepts, recurring := s.remains(s.terms.conjuncts(s.rest)), s.recurring(lasso.Loop, r.vertices)
	for i, step := range slices.Concat(lasso.Stem, lasso.Loop) {
		needed := []term{s.within}
		if i >= len(lasso.Stem) {
			needed = append(needed, recurring...)
		}
		path = append(path, Position{State: step.From, Edge: step.Edge, Accepts: accepts, Letters: r.reasons(step.From, 0, needed)})
	}
	return path, len(lasso.Stem), nil
}
