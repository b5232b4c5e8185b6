package reference

import (
	"context"
	"math"
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
)

// Check gives the value of a closed formula at each state. A definite value is right however the
// graph goes on, and on a complete graph with definite atoms every value is definite.
func (m *Model) Check(ctx context.Context, f *property.Formula) ([]property.Truth, error) {
	values, _, err := m.check(ctx, f, math.MaxInt)
	return values, err
}

// CheckAt is Check for a caller who needs only some states. It gives each tableau little effort, and more only
// while one of those states is unknown: a suggested path or an assumption often makes a large one needless.
func (m *Model) CheckAt(ctx context.Context, f *property.Formula, states []int) ([]property.Truth, error) {
	const little, perState, growth, rounds = 1 << 12, 1 << 5, 8, 4
	effort := little + perState*len(m.States)
	for range rounds {
		values, gaveUp, err := m.check(ctx, f, effort)
		if err != nil || !gaveUp || !slices.ContainsFunc(states, func(s int) bool { return values[s] == property.Unknown }) {
			return values, err
		}
		effort *= growth
	}
	return nil, limit.Reached("a path formula is too large to confirm")
}

func (m *Model) check(ctx context.Context, f *property.Formula, effort int) (values []property.Truth, gaveUp bool, err error) {
	c := &checker{
		effort:    effort,
		Model:     m,
		ctx:       ctx,
		states:    seq.Map(append(slices.Clip(m.States), State{}), func(s State) State { return s.completed(m.Events) }),
		beyond:    len(m.States),
		stepsOf:   make([][]step, len(m.States)+1),
		variables: map[*property.Formula]stateSet{},
		closed:    map[claim]stateSet{},
	}
	yes, no := c.sure(f, true), c.sure(f, false)
	if err := ctx.Err(); err != nil {
		return nil, false, err
	}
	values = make([]property.Truth, len(m.States))
	for s := range values {
		if yes[s] != no[s] { // both only if an assumption is false
			values[s] = property.Definite(yes[s])
		} else if yes[s] {
			values[s] = m.Favoured
		}
	}
	return values, c.gaveUp, nil
}

type stateSet []bool

// claim says that a formula has a value.
type claim struct {
	formula *property.Formula
	value   bool
}

// checker computes, for a subformula and a value, the states at which it surely has that value.
type checker struct {
	*Model
	ctx    context.Context
	states []State
	// beyond is an extra state of which nothing is known. It stands for every unknown outcome: what is
	// sure there is true of any state whatever.
	beyond         int
	stepsOf        [][]step                       // by state, once asked for
	variables      map[*property.Formula]stateSet // by binder
	closed         map[claim]stateSet
	suggestedPaths *suggestedPaths // once a tableau is too large
	effort         int             // the most steps of one tableau
	gaveUp         bool            // on some tableau, so that less is sure than could be
}

// due lists the duties that are known to be due in a state.
func (c *checker) due(s int) []Duty {
	if c.Due == nil || s == c.beyond {
		return nil
	}
	return c.Due(s)
}

func (c *checker) where(test func(state int) bool) stateSet {
	set := make(stateSet, len(c.states))
	for s := range set {
		set[s] = test(s)
	}
	return set
}

// sure is the set of states at which f surely has the value.
func (c *checker) sure(f *property.Formula, value bool) stateSet {
	if set, ok := c.closed[claim{formula: f, value: value}]; ok {
		return set
	}
	set := c.withAssumed(f, value, c.derive(f, value))
	if isClosed(f, nil) {
		c.closed[claim{formula: f, value: value}] = set
	}
	return set
}

func (c *checker) withAssumed(f *property.Formula, value bool, set stateSet) stateSet {
	set = slices.Clone(set)
	for _, a := range c.Assumptions {
		if a.Formula == f && a.Value == value {
			set[a.State] = true
		}
	}
	return set
}

func isClosed(f *property.Formula, binders []*property.Formula) bool {
	switch {
	case f == nil:
		return true
	case f.Op == property.Var:
		return slices.Contains(binders, f.Binder)
	case f.Op == property.Mu || f.Op == property.Nu:
		binders = append(binders, f)
	}
	return isClosed(f.Left, binders) && isClosed(f.Right, binders)
}

// derive is sure, from the operands alone. An operator that is to be false is treated as its dual.
func (c *checker) derive(f *property.Formula, value bool) stateSet {
	//exhaustive:enforce
	switch f.Op {
	case property.Atom:
		return c.where(func(s int) bool { return s != c.beyond && c.Atom(s, f.Index) == property.Definite(value) })
	case property.Enabled:
		return c.where(func(s int) bool { return s != c.beyond && c.Enabled(s, f.Index) == value })
	case property.Expansion, property.Instance:
		return c.sure(f.Left, value)
	case property.ForAll, property.Exists:
		target := c.sure(f.Left, value)
		return c.where(func(s int) bool {
			return c.leadsTo(c.states[s].Choices[f.Index], (f.Op == property.ForAll) == value, target)
		})
	case property.Var:
		return c.variables[f.Binder]
	case property.Not:
		return c.sure(f.Left, !value)
	case property.And, property.Or:
		return c.join((f.Op == property.And) == value, c.sure(f.Left, value), c.sure(f.Right, value))
	case property.Implies:
		return c.join(!value, c.sure(f.Left, !value), c.sure(f.Right, value))
	case property.Iff:
		return c.join(false,
			c.join(true, c.sure(f.Left, true), c.sure(f.Right, value)),
			c.join(true, c.sure(f.Left, false), c.sure(f.Right, !value)))
	case property.Diamond, property.Box:
		return c.modal((f.Op == property.Box) == value, f.Index, c.sure(f.Left, value))
	case property.Force:
		return c.force(value, c.sure(f.Left, value))
	case property.Ensure:
		if c.Events {
			return c.ensure(f, value)
		}
		goal := c.sure(f.Left, value)
		return c.fixpoint(f, value, func(z stateSet) stateSet { return c.join(!value, goal, c.force(value, z)) })
	case property.Mu, property.Nu:
		return c.fixpoint(f, value, func(z stateSet) stateSet {
			c.variables[f] = z
			return c.sure(f.Left, value)
		})
	case property.SomePath, property.AllPaths:
		if (f.Op == property.SomePath) == value {
			goal := claim{formula: f.Left, value: value}
			if found, ok := c.somePath(goal, surely); ok {
				return found
			}
			if c.suggestedPaths == nil {
				c.suggestedPaths = newSuggestedPaths(c)
			}
			return c.suggestedPaths.starts(goal)
		}
		found, ok := c.somePath(claim{formula: f.Left, value: !value}, possibly)
		return c.where(func(s int) bool { return ok && !found[s] })
	case property.True, property.False:
		return c.where(func(int) bool { return (f.Op == property.True) == value })
	case property.Next, property.Finally, property.Globally, property.Until, property.Release, property.WeakUntil, property.Does:
		// only under E or A
	}
	return c.where(func(int) bool { return false }) // sure nowhere
}

func (c *checker) complement(set stateSet) stateSet {
	return c.where(func(s int) bool { return !set[s] })
}

// join is the intersection if both, else the union.
func (c *checker) join(both bool, left, right stateSet) stateSet {
	if both {
		return c.where(func(s int) bool { return left[s] && right[s] })
	}
	return c.where(func(s int) bool { return left[s] || right[s] })
}

func (c *checker) fixpoint(f *property.Formula, value bool, body func(stateSet) stateSet) stateSet {
	greatest := (f.Op == property.Nu) == value
	z := c.where(func(int) bool { return greatest })
	for c.ctx.Err() == nil {
		next := c.withAssumed(f, value, body(z))
		if slices.Equal(next, z) {
			break
		}
		z = next
	}
	return z
}

// leadsTo reports whether surely every (or some) outcome of a move is in the target.
func (c *checker) leadsTo(m Move, every bool, target stateSet) bool {
	if every {
		return (m.AllOutcomes || target[c.beyond]) && !slices.ContainsFunc(m.Outcomes, func(o int) bool { return !target[o] })
	}
	return target[c.beyond] || slices.ContainsFunc(m.Outcomes, func(o int) bool { return target[o] })
}

// modal is the set of states at which surely every (or some) outcome of the matching moves and events is in the target.
func (c *checker) modal(every bool, pattern int, target stateSet) stateSet {
	return c.where(func(s int) bool {
		for i, m := range c.states[s].Moves {
			if c.matches(s, i, pattern) && c.leadsTo(m, every, target) != every {
				return !every
			}
		}
		return every && (c.states[s].lists(pattern) || target[c.beyond])
	})
}

// force is the set of states at which surely some move has every outcome in the target or, unless some, every move has
// some outcome there. Events do not count.
func (c *checker) force(some bool, target stateSet) stateSet {
	return c.where(func(s int) bool {
		state := c.states[s]
		if slices.ContainsFunc(state.Moves, func(m Move) bool { return !m.Event && c.leadsTo(m, some, target) == some }) {
			return some
		}
		return !some && (state.AllMoves || state.Stuck || target[c.beyond])
	})
}
