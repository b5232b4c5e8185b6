// Package factored is the online graph of a theory whose beliefs are too large to list. A belief is a product.Set, with
// the names that it tells apart. Rigid facts that are known are held once, by the system.
//
// An engine grounds each formula and step in the belief at hand (engine.go), so it knows no bound on sorts or numbers. It
// finds the moves (moves.go), tests the guards of a program (guard.go), splits a belief by what is sensed and applies
// effects (step.go), closes the result under hidden actions (hidden.go), and labels the edge (label.go). Unknown
// individuals are objects of the diagrams like any other, and one numbering of each world is kept (unknown.go). A key is
// a canonical form under renaming (key.go). The first belief is ground from init (initial.go), and an Agent takes the
// same steps with real names (agent.go).
package factored

import (
	"context"
	"math/big"
	"slices"
	"sync/atomic"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/symbolic/product"
)

// Problem is a slice of a theory, whose pins and program have been lowered, with what its states and steps are asked.
type Problem struct {
	Theory   *theory.Theory
	Kept     theory.FluentSet
	Actions  []*theory.Action
	Queries  []theory.Query
	Patterns []theory.Pattern
	// Start is the first belief, before any hidden action.
	Start theory.Belief
	// MaxObjects is the most objects other than constants that a belief may have.
	MaxObjects int
}

// System implements online.System.
type System struct {
	Problem
	order   *product.Order
	isFixed theory.FluentSet // the fluents that are the same in all worlds of all beliefs, and have only constants
	fixed   theory.World
	rules   []theory.Rule // like Actions
	follows bool          // objects, since a pattern has a variable

	taken, misfired []atomic.Bool // by the Index of an original action
}

// NewSystem returns the graph of a problem.
func NewSystem(p Problem) *System {
	s := &System{
		Problem: p, isFixed: slices.Clone(p.Kept), follows: slices.ContainsFunc(p.Patterns, theory.Pattern.HasVariable),
		taken: make([]atomic.Bool, len(p.Theory.Actions)), misfired: make([]atomic.Bool, len(p.Theory.Actions)),
	}
	for _, a := range p.Actions {
		rule := p.Theory.Rule(a, p.Kept)
		rule.Walk(func(r *theory.Rule) {
			for _, atom := range slices.Concat(r.Adds, r.Dels) {
				s.isFixed[atom.Fluent.Index] = false
			}
		})
		s.rules = append(s.rules, rule)
	}
	for _, factor := range p.Start.Factors {
		for _, f := range factor.Facts {
			s.isFixed[f.Fluent.Index] = false
		}
	}
	for _, w := range p.Start.Worlds {
		for _, f := range slices.Concat(w, p.Start.Worlds[0]) {
			if !w.Has(f) || !p.Start.Worlds[0].Has(f) || slices.ContainsFunc(f.Args, isNoConstant) {
				s.isFixed[f.Fluent.Index] = false
			}
		}
	}
	s.fixed = slices.DeleteFunc(slices.Clone(p.Start.Worlds[0]), func(f theory.Fact) bool { return !s.isFixed.Has(f.Fluent) })
	s.order = product.NewOrder(s.fixed)
	return s
}

func isNoConstant(o theory.Object) bool { return o.Kind != theory.Declared }

// Roots implements space.System.
func (s *System) Roots(ctx context.Context) ([][]byte, error) {
	starts, err := s.NewAgent().Starts(ctx)
	if err != nil {
		return nil, err
	}
	return [][]byte{own(starts[0]).key}, nil
}

// Atoms implements space.System.
func (s *System) Atoms() int { return len(s.Queries) }

// NewExpander implements space.System.
func (s *System) NewExpander() space.Expander { return expander{engine: s.newEngine()} }

// NewAgent implements online.System.
func (s *System) NewAgent() online.Agent { return agent{engine: s.newEngine()} }

// Worlds implements online.System.
func (s *System) Worlds() *big.Int { return s.Start.Count() }

// HasTaken implements online.System.
func (s *System) HasTaken(a *theory.Action) bool { return s.taken[a.Original().Index].Load() }

// Misfired implements online.System.
func (s *System) Misfired() []*theory.Action {
	return slices.DeleteFunc(slices.Clone(s.Theory.Actions), func(a *theory.Action) bool { return !s.misfired[a.Index].Load() })
}

// A step on diagrams takes about this much work, beside what its keys count for.
const (
	workPerOutcome = 256
	workPerKeyByte = 8
)

type expander struct{ *engine }

func (e expander) Expand(ctx context.Context, key []byte, out *space.Successors) error {
	e.begin(ctx)
	b := e.decode(key)
	for _, move := range e.moves(b, e.twins(b)) {
		outcomes := e.do(b, move, nil)
		label, instances := e.label(b, move)
		if e.err != nil || out.Full() {
			break
		}
		for i, o := range outcomes {
			mark := space.SameMove
			if i == 0 {
				mark = 0
			}
			out.Spend(workPerOutcome + workPerKeyByte*int64(len(o.key)))
			if out.Add(o.key, mark); e.follows {
				out.Follow(space.Trail{Instances: instances, Renaming: o.renaming(b)})
			}
		}
		out.Label(label)
		e.taken[move.Action.Original().Index].Store(true)
	}
	return e.err
}

func (e expander) Label(ctx context.Context, key []byte, atoms []property.Truth) error {
	e.begin(ctx)
	b := e.decode(key)
	for i, q := range e.Queries {
		atoms[i] = property.Definite(e.answer(b, e.queries[i], nil, q.Possible))
	}
	return e.err
}
