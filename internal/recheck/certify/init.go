package certify

import (
	"context"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify/cdcl"
	"ken.example/ken/internal/support/seq"
)

// start returns a machine in the initial state, with init asserted.
func start(ctx context.Context, t *theory.Theory) *machine {
	m := newMachine(ctx, t, t.AllFluents())
	init := seq.Map(t.Init, func(init theory.Init) theory.Formula { return init.Formula })
	for _, condition := range m.begin(init, t.Fluents) {
		m.circuit.Assert(condition)
	}
	return m
}

// begin gives some fluents their initial rows, and returns the conditions for a sentence about them to be true.
func (m *machine) begin(init theory.And, fluents []*theory.Fluent) (conditions []cdcl.Lit) {
	var rest theory.And
	listed := map[*theory.Fluent]bool{}
	for _, conjunct := range operands(init, true) {
		if !m.restrictTuples(conjunct, listed) {
			rest = append(rest, conjunct)
		}
	}
	for _, f := range fluents {
		if atom := head(f); !listed[f] && f.IsFunction {
			m.pending = append(m.pending, f)
		} else if !listed[f] && !f.IsDerived() {
			m.each(f.Params, theory.Bool(true), true, func() bool { m.open(atom); return true })
		}
	}
	// Plain facts become constants before any gate is built on them. One that contradicts another is left
	// for the assertions to find.
	m.split(rest, true, func(f theory.Formula, value bool) bool {
		if atom, ok := asAtom(f); ok {
			if r := m.find(atom); r != nil && r.isOpen() {
				r.start = cdcl.Const(value)
			}
		}
		return true
	})
	m.startFunctions(rest)
	for _, f := range fluents {
		if f.IsFunction {
			conditions = append(conditions, m.functional(f)...)
		}
	}
	m.split(rest, true, func(f theory.Formula, value bool) bool {
		conditions = append(conditions, m.eval(f).Is(value))
		return true
	})
	return conditions
}

// isOpen reports whether the fact is an input of the circuit: init does not state its value outright.
func (r *row) isOpen() bool {
	return r.start != cdcl.True && r.start != cdcl.False && !r.fluent.IsDerived()
}

func (m *machine) open(a theory.Atom) {
	if r := m.row(a); r.start == cdcl.False {
		r.start = m.circuit.Var()
	}
}

// operands flattens f into conjuncts or, if not conjunctive, into disjuncts.
func operands(f theory.Formula, conjunctive bool) []theory.Formula {
	if !isConjunctive(f, conjunctive) || theory.BoundBy(f) != nil {
		return []theory.Formula{f}
	}
	var all []theory.Formula
	for _, part := range theory.Operands(f) {
		all = append(all, operands(part, conjunctive)...)
	}
	return all
}

// restrictTuples handles a conjunct that is the first to list a fluent's possible tuples: it creates rows for those
// only, and the rest are false. It reports whether it did, in which case the conjunct need not be asserted.
func (m *machine) restrictTuples(conjunct theory.Formula, listed map[*theory.Fluent]bool) bool {
	if f, ok := conjunct.(theory.Extension); ok && !listed[f.Fluent] {
		if slices.ContainsFunc(f.Tuples, func(tuple []theory.Term) bool { return !m.fit(f.Fluent, tuple) }) {
			return false
		}
		listed[f.Fluent] = true
		for _, tuple := range f.Tuples {
			m.row(theory.Atom{Fluent: f.Fluent, Args: tuple}).start = cdcl.True
		}
		return true
	}
	vars, atom, cases := closure(conjunct)
	if atom.Fluent == nil || listed[atom.Fluent] {
		return false
	}
	listed[atom.Fluent] = true
	for _, allowed := range cases {
		m.each(vars, allowed, true, func() bool {
			if m.eval(allowed) == cdcl.True {
				m.open(atom)
			}
			return true
		})
	}
	return true
}

// closure takes apart `forall x, y. P(x, y) -> case | case | …`, whose cases read no fluent. Of any other
// formula it returns an atom with no fluent.
func closure(f theory.Formula) (vars []*theory.Variable, atom theory.Atom, cases []theory.Formula) {
	for all, ok := f.(theory.Forall); ok; all, ok = f.(theory.Forall) {
		vars, f = append(vars, all.Vars...), all.Body
	}
	cases = operands(f, false)
	if len(cases) == 0 {
		return nil, theory.Atom{}, nil
	}
	not, _ := cases[0].(theory.Not)
	atom, _ = not.Body.(theory.Atom)
	for range theory.FluentsOf(theory.Or(cases[1:])) {
		return nil, theory.Atom{}, nil
	}
	hasSortOf := func(v, param *theory.Variable) bool { return v.Sort.Range == param.Sort.Range }
	if atom.Fluent == nil || !slices.Equal(atom.Args, theory.Terms(vars)) || !slices.EqualFunc(vars, atom.Fluent.Params, hasSortOf) {
		return nil, theory.Atom{}, nil
	}
	return vars, atom, cases[1:]
}
