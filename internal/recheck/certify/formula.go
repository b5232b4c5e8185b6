package certify

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify/cdcl"
	"ken.example/ken/internal/recheck/reference"
)

// eval returns the present value of a formula whose free variables are bound.
func (m *machine) eval(f theory.Formula) cdcl.Lit {
	switch g := f.(type) {
	case theory.Bool:
		return cdcl.Const(bool(g))
	case theory.Atom:
		if !slices.ContainsFunc(g.Args, isComputed) {
			return m.value(m.find(g))
		}
		return m.some(g.Args, func(args []theory.Term) cdcl.Lit { return m.value(m.find(theory.Atom{Fluent: g.Fluent, Args: args})) })
	case theory.Equal:
		if isSimple(g.Left) && isSimple(g.Right) {
			return cdcl.Const(m.object(g.Left) == m.object(g.Right))
		}
		return m.compare(g.Left, g.Right, func(l, r theory.Object) bool { return l == r })
	case theory.Less:
		return m.compare(g.Left, g.Right, func(l, r theory.Object) bool { return reference.IsLess(l, r, g.OrEqual) })
	case theory.Does:
		if g.Action != m.move.Action {
			return cdcl.False
		}
		return m.some(g.Args, func(args []theory.Term) cdcl.Lit {
			return cdcl.Const(slices.EqualFunc(args, m.move.Args, func(t theory.Term, o theory.Object) bool { return m.object(t) == numberOf(o) }))
		})
	case theory.Not:
		return m.eval(g.Body).Not()
	case theory.Iff:
		right := m.eval(g.Right)
		return m.circuit.If(m.eval(g.Left), right, right.Not())
	case theory.AtLeast:
		return m.atLeast(g)
	case theory.Extension:
		return m.extension(g)
	case theory.Or, theory.Exists:
		return m.all(f, false).Not()
	case theory.And, theory.Forall:
	}
	return m.all(f, true)
}

// some returns the condition for the terms to be a tuple that passes a test.
func (m *machine) some(terms []theory.Term, test func([]theory.Term) cdcl.Lit) cdcl.Lit {
	var ways []cdcl.Lit
	m.ground(terms, cdcl.True, func(args []theory.Term, when cdcl.Lit) { ways = append(ways, m.circuit.And(when, test(args))) })
	return m.circuit.Or(ways...)
}

// all returns the condition for f to have a value, as the conjunction of the parts that split finds.
func (m *machine) all(f theory.Formula, value bool) cdcl.Lit {
	var lits []cdcl.Lit
	possible := m.split(f, value, func(part theory.Formula, value bool) bool {
		l := m.eval(part).Is(value)
		if l != cdcl.True {
			lits = append(lits, l)
		}
		return l != cdcl.False
	})
	return m.circuit.And(cdcl.Const(possible), m.circuit.And(lits...))
}

// split visits conditions that hold together exactly if f has a value, with their variables bound. It
// returns false as soon as visit does.
func (m *machine) split(f theory.Formula, value bool, visit func(theory.Formula, bool) bool) bool {
	if not, ok := f.(theory.Not); ok {
		return m.split(not.Body, !value, visit)
	}
	if !isConjunctive(f, value) {
		return visit(f, value)
	}
	vars := theory.BoundBy(f)
	for _, part := range theory.Operands(f) {
		if !m.each(vars, part, !value, func() bool { return m.split(part, value, visit) }) {
			return false
		}
	}
	return true
}

// isConjunctive reports whether f has a value exactly if all its operands, or instances, have it.
func isConjunctive(f theory.Formula, value bool) bool {
	switch f.(type) {
	case theory.And, theory.Forall:
		return value
	case theory.Or, theory.Exists:
		return !value
	case theory.Bool, theory.Atom, theory.Equal, theory.Less, theory.Extension, theory.Does, theory.Not, theory.Iff, theory.AtLeast:
	}
	return false
}

func (m *machine) atLeast(f theory.AtLeast) cdcl.Lit {
	var lits []cdcl.Lit
	need, endless := f.N, cdcl.False
	m.each(f.Vars, f.Body, true, func() bool {
		if l := m.eval(f.Body); m.standsForMany(len(f.Vars)) {
			endless = m.circuit.Or(endless, l)
		} else if l == cdcl.True {
			need--
		} else if l != cdcl.False {
			lits = append(lits, l)
		}
		return need > 0
	})
	return m.circuit.Or(endless, m.circuit.AtLeast(need, lits...))
}

func (m *machine) extension(f theory.Extension) cdcl.Lit {
	listed := map[*row]cdcl.Lit{}
	for _, tuple := range f.Tuples {
		m.ground(tuple, cdcl.True, func(args []theory.Term, when cdcl.Lit) {
			r := m.find(theory.Atom{Fluent: f.Fluent, Args: args})
			listed[r] = m.circuit.Or(listed[r], when)
		})
	}
	lits := []cdcl.Lit{listed[nil].Not()}
	for _, r := range m.table(f.Fluent).rows {
		lits = append(lits, m.circuit.If(listed[r], m.value(r), m.value(r).Not()))
	}
	return m.circuit.And(lits...)
}
