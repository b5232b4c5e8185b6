package ltl

import (
	"context"
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal/fair"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/seq"
)

// Position is a state on a path that satisfies a formula.
type Position struct {
	State   space.State
	Edge    int               // the place of the step from here among the state's edges, or space.Stay
	Accepts *property.Formula // true of the path from here
	Letters []int             // those that the formula relies on here, by place in Search.Letters
}

// Lasso returns a short path from a state at which one begins. After its last position, it goes on at loop.
// It does not depend on how the states are numbered.
func (s *Search) Lasso(ctx context.Context, g Structure, from space.State) (path []Position, loop int, err error) {
	find := s.lassoInProduct
	if s.isDirect {
		find = s.lassoDirectly
	}
	if path, loop, err = find(ctx, g, from); err != nil || g.Environment.FollowsObjects() {
		return path, loop, err // a loop that began elsewhere might not discharge every thread on its first turn
	}
	// The steps may begin to repeat before the tableau does. The loop then begins earlier.
	for ; loop > 0 && path[loop-1].State == path[len(path)-1].State && path[loop-1].Edge == path[len(path)-1].Edge; loop-- {
		path[loop-1].Letters = append(path[loop-1].Letters, path[len(path)-1].Letters...)
		path = path[:len(path)-1]
	}
	return path, loop, nil
}

func (s *Search) lassoInProduct(ctx context.Context, g Structure, from space.State) (path []Position, loop int, err error) {
	p, paths, err := s.find(ctx, g, []space.State{from})
	if err != nil {
		return nil, 0, err
	}
	lasso, err := paths.Lasso(ctx, paths.Nearest(seq.Range(0, fair.Vertex(p.starts))))
	if err != nil {
		return nil, 0, err
	}
	recurring := s.recurring(lasso.Loop, p.vertices)
	for i, step := range slices.Concat(lasso.Stem, lasso.Loop) {
		at := p.pairs[step.From]
		options := p.options(at)
		targets, _ := p.Edges(step.From)
		taken := slices.IndexFunc(options, func(o option) bool { return o.to == p.pairs[targets[step.Edge]].obligation })
		needed := slices.Clone(options[taken].letters)
		for _, r := range s.responses {
			needed = append(needed, r.noRequest, r.answer)
		}
		if i >= len(lasso.Stem) {
			needed = append(needed, recurring...)
		}
		path = append(path, Position{
			State:   at.state,
			Edge:    p.Place(step.From, step.Edge),
			Accepts: s.remains(p.obligations[at.obligation].terms),
			Letters: p.reasons(at.state, at.sort, needed),
		})
	}
	return path, len(lasso.Stem), nil
}

// recurring returns the propositional terms under the GF and FG that are true of a loop.
func (s *Search) recurring(loop []fair.Step, vertices func(term) fair.Set) []term {
	var found []term
	for _, t := range s.terms.subterms(s.fairness, s.terms.isCondition) {
		shape := s.terms.shapes[t]
		operand := s.terms.shapes[shape.right].right
		holds := vertices(operand)
		if shape.op == property.Release || !slices.ContainsFunc(loop, func(step fair.Step) bool { return !holds(step.From) }) {
			found = append(found, operand)
		}
	}
	return found
}

// reasons takes the needed terms that hold of a state and its step, and returns the places of the state's letters
// that make them true.
func (r *reader) reasons(state space.State, step sort, needed []term) []int {
	holds := func(t term) bool { return r.holds(t, state, step) }
	var places []int
	for seen := map[term]bool{}; len(needed) > 0; needed = needed[1:] {
		t := needed[0]
		if seen[t] || !holds(t) {
			continue
		}
		seen[t] = true
		switch s := r.terms.shapes[t]; {
		case s.op == property.Atom && !r.terms.ofStep[t]:
			places = append(places, slices.Index(r.letters, t))
		case s.op == property.Or && holds(s.left):
			needed = append(needed, s.left)
		case s.op == property.Or || s.op == property.And:
			needed = append(needed, s.left, s.right)
		}
	}
	return places
}

// remains returns what a path still satisfies, given what is left of the rest. It adds no term, since other checks
// may be reading the table.
func (s *Search) remains(rest []term) *property.Formula {
	f := s.terms.formulas[s.suffixClosed]
	for _, t := range rest {
		if f.Op == property.True {
			f = s.terms.formulas[t]
		} else {
			f = &property.Formula{Op: property.And, Left: f, Right: s.terms.formulas[t]}
		}
	}
	return f
}
