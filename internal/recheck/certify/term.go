package certify

import (
	"fmt"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify/cdcl"
	"ken.example/ken/internal/recheck/reference"
)

var errTooManyValues = fmt.Errorf("%w, counting the values of a term", ErrTooLarge)

// option is a value, which may be theory.Nothing, and when a term has it.
type option struct {
	object theory.Object
	when   cdcl.Lit
}

// options is a term's value in the one-hot encoding: in each run exactly one holds. They are in the
// order of their objects, which differ.
type options []option

func certainly(o theory.Object) options { return options{{object: o, when: cdcl.True}} }

// is returns the condition for the value to be an object.
func (os options) is(o theory.Object) cdcl.Lit {
	if i := slices.IndexFunc(os, func(p option) bool { return p.object == o }); i >= 0 {
		return os[i].when
	}
	return cdcl.False
}

// merged joins the cases that have the same object, and drops those that never hold.
func (m *machine) merged(cases []option) options {
	cases = slices.DeleteFunc(cases, func(o option) bool { return o.when == cdcl.False })
	slices.SortStableFunc(cases, func(o, p option) int { return o.object.Compare(p.object) })
	var all options
	var ways []cdcl.Lit
	for i, o := range cases {
		if ways = append(ways, o.when); i+1 == len(cases) || cases[i+1].object != o.object {
			all, ways = append(all, option{object: o.object, when: m.circuit.Or(ways...)}), ways[:0]
		}
	}
	return all
}

// values returns the present value of a term whose free variables are bound.
func (m *machine) values(t theory.Term) options {
	switch t := t.(type) {
	case *theory.Variable:
		return certainly(objectOf(t.Sort, m.object(t)))
	case *theory.Apply:
		return m.read(t)
	case *theory.Arithmetic:
		return m.compute(t.Op, m.values(t.Left), m.values(t.Right))
	case *theory.Count:
		return m.count(t)
	case *theory.Sum:
		return m.sum(t.Vars, theory.Not{Body: theory.Equal{Left: t.Body, Right: theory.None{}}}, func() options { return m.values(t.Body) })
	case *theory.Constant, theory.Number, theory.None:
	}
	o, _ := theory.Literal(t)
	return certainly(o)
}

func (m *machine) read(a *theory.Apply) options {
	var cases []option
	var some []cdcl.Lit
	m.ground(a.Args, cdcl.True, func(args []theory.Term, when cdcl.Lit) {
		for _, r := range m.liveRows(m.findCell(a.Function, args)) {
			some = append(some, m.circuit.And(when, m.value(r)))
			cases = append(cases, option{object: objectOf(a.Function.Value().Sort, r.args[len(args)]), when: some[len(some)-1]})
		}
	})
	if a.Function.IsPartial || !m.fit(a.Function, a.Args) {
		cases = append(cases, option{object: theory.Nothing, when: m.circuit.Or(some...).Not()})
	}
	return m.merged(cases)
}

func (m *machine) compute(op theory.Operator, left, right options) options {
	var cases []option
	m.pairs(left, right, func(l, r option) {
		cases = append(cases, option{object: reference.Compute(op, l.object, r.object), when: m.circuit.And(l.when, r.when)})
	})
	return m.merged(cases)
}

func (m *machine) count(t *theory.Count) options {
	endless := cdcl.False
	total := m.sum(t.Vars, t.Body, func() options {
		holds := m.eval(t.Body)
		if m.standsForMany(len(t.Vars)) {
			endless = m.circuit.Or(endless, holds)
		}
		return []option{{object: theory.Integer(1), when: holds}, {object: theory.Nothing, when: holds.Not()}}
	})
	for i, o := range total {
		total[i].when = m.circuit.And(o.when, endless.Not())
	}
	return m.merged(append(total, option{object: theory.Integer(theory.Infinity), when: endless}))
}

// sum adds up a term, with 0 for none, over the bindings of variables. It is none wherever guard is false.
func (m *machine) sum(vars []*theory.Variable, guard theory.Formula, term func() options) options {
	total := certainly(theory.Integer(0))
	m.each(vars, guard, true, func() bool {
		next := term()
		for i, o := range next {
			if o.object == theory.Nothing {
				next[i].object = theory.Integer(0)
			}
		}
		total = m.compute(theory.Plus, total, m.merged(next))
		return true
	})
	return total
}

// compare returns the condition for the values of two terms to be related.
func (m *machine) compare(left, right theory.Term, related func(l, r theory.Object) bool) cdcl.Lit {
	var ways []cdcl.Lit
	m.pairs(m.values(left), m.values(right), func(l, r option) {
		if related(l.object, r.object) {
			ways = append(ways, m.circuit.And(l.when, r.when))
		}
	})
	return m.circuit.Or(ways...)
}

func (m *machine) pairs(left, right options, visit func(l, r option)) {
	if len(left)*len(right) > maxRows {
		m.meter.Stop(errTooManyValues)
	}
	for _, l := range left {
		if !m.meter.Spend(len(right)) {
			return
		}
		for _, r := range right {
			visit(l, r)
		}
	}
}

// ground visits each tuple that the terms may be under a condition, as simple terms or none, and when they are.
func (m *machine) ground(terms []theory.Term, when cdcl.Lit, visit func([]theory.Term, cdcl.Lit)) {
	next := slices.IndexFunc(terms, isComputed)
	if next < 0 {
		visit(terms, when)
		return
	}
	values, terms := m.values(terms[next]), slices.Clone(terms)
	for _, o := range values {
		if both := m.circuit.And(when, o.when); both != cdcl.False && m.meter.Spend(1) {
			terms[next] = termOf(o.object)
			m.ground(terms, both, visit)
		}
	}
}

// isSimple reports whether a term is an object that does not depend on the run, once its variable is bound.
func isSimple(t theory.Term) bool {
	switch t.(type) {
	case *theory.Constant, *theory.Variable, theory.Number:
		return true
	case theory.None, *theory.Apply, *theory.Arithmetic, *theory.Count, *theory.Sum:
	}
	return false
}

func isComputed(t theory.Term) bool { return !isSimple(t) && t != theory.None{} }

// fit reports whether the terms are simple, and in the sorts of a fluent's first parameters.
func (m *machine) fit(f *theory.Fluent, terms []theory.Term) bool {
	for i, t := range terms {
		if sort := f.Params[i].Sort; !isSimple(t) || sort.Numeric && !sort.Range.Has(m.object(t)) {
			return false
		}
	}
	return true
}

// isClosed reports whether values can be asked for a term.
func (m *machine) isClosed(t theory.Term) bool {
	if isSimple(t) {
		return m.object(t) != unbound
	}
	for f := range theory.FluentsOf(theory.Reading(t)) {
		if slices.Contains(m.pending, f) {
			return false
		}
	}
	return !slices.ContainsFunc(theory.FreeVariables(theory.Reading(t)), func(v *theory.Variable) bool { return m.object(v) == unbound })
}

// asAtom returns the one fact that a formula states, if its terms are simple.
func asAtom(f theory.Formula) (theory.Atom, bool) {
	atom, ok := f.(theory.Atom)
	if equal, isEqual := f.(theory.Equal); isEqual {
		if apply, isApply := equal.Left.(*theory.Apply); isApply {
			atom, ok = apply.Tuple(equal.Right), true
		}
	}
	return atom, ok && !slices.ContainsFunc(atom.Args, func(t theory.Term) bool { return !isSimple(t) })
}
