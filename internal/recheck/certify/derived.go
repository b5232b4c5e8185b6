package certify

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify/cdcl"
)

// stratum is some derived fluents that are closed together, whenever one is read after a change. Their rows are in no
// state: each has its present value as its start.
type stratum struct {
	fluents  []*theory.Fluent
	uses     map[*theory.Fluent][]use // of its own fluents
	isClosed bool                     // in the present state
}

// use is a place where a definition reads a fluent of its own stratum.
type use struct {
	definer *theory.Fluent
	args    []theory.Term // nil if any tuple may be read
	context theory.And    // without which it makes no difference
}

func (m *machine) addStratum(fluents []*theory.Fluent) {
	s := &stratum{fluents: fluents, uses: map[*theory.Fluent][]use{}}
	for _, f := range fluents {
		m.tables[f.Index].stratum = s
		s.findUses(f, f.Definition, true, nil)
	}
	for i, isSource := range m.theory.WithSources(fluents...) {
		if isSource {
			m.tables[i].dependents = append(m.tables[i].dependents, s)
		}
	}
}

// findUses looks in a part of a definition that helps by having a value.
func (s *stratum) findUses(definer *theory.Fluent, f theory.Formula, value bool, context theory.And) {
	note := func(read *theory.Fluent, args []theory.Term) {
		if read.IsDerived() && read.Stratum == definer.Stratum {
			s.uses[read] = append(s.uses[read], use{definer: definer, args: args, context: context})
		}
	}
	switch g := f.(type) {
	case theory.Not:
		s.findUses(definer, g.Body, !value, context)
	case theory.And, theory.Or:
		parts := theory.Operands(f)
		for i, part := range parts {
			inner := context
			if isConjunctive(f, value) {
				inner = append(slices.Clip(context), having(slices.Concat(parts[:i], parts[i+1:]), value)...)
			}
			s.findUses(definer, part, value, inner)
		}
	case theory.Exists, theory.Forall, theory.AtLeast:
		s.findUses(definer, theory.Operands(f)[0], value, without(context, theory.BoundBy(f)))
	case theory.Atom:
		note(g.Fluent, g.Args)
		for read := range theory.FluentsOf(theory.Reading(g.Args...)) {
			note(read, nil)
		}
	case theory.Bool, theory.Equal, theory.Less, theory.Extension, theory.Does, theory.Iff:
		for read := range theory.FluentsOf(f) {
			note(read, nil)
		}
	}
}

// having returns the conditions for some formulas to have a value. It overwrites them.
func having(formulas []theory.Formula, value bool) []theory.Formula {
	for i := 0; i < len(formulas) && !value; i++ {
		formulas[i] = theory.Not{Body: formulas[i]}
	}
	return formulas
}

// without drops the conjuncts that have one of some variables, which they can only be binding for themselves.
func without(context theory.And, vars []*theory.Variable) theory.And {
	return slices.DeleteFunc(slices.Clone(context), func(f theory.Formula) bool {
		for t := range theory.TermsOf(f) {
			if v, ok := t.(*theory.Variable); ok && slices.Contains(vars, v) {
				return true
			}
		}
		return false
	})
}

// table returns that of a fluent, to be read in the present state.
func (m *machine) table(f *theory.Fluent) *table {
	t := &m.tables[f.Index]
	if s := t.stratum; s != nil && !s.isClosed {
		outer := m.bindings
		m.bindings, s.isClosed = nil, true // while it is being closed, it is read as it is
		m.close(s)
		m.bindings = outer
	}
	return t
}

// close finds the least fixpoint of a stratum in all worlds at once. As in semi-naive evaluation (Bancilhon, "Naive
// Evaluation of Recursively Defined Relations", 1986), a round looks only at tuples that may follow from what the last one changed.
//
// A circuit can keep growing around a cycle after its meaning has settled. But in a world that is not yet closed, each
// round makes some tuple true. So the rounds that make none a constant need be no more than the tuples that are unsure.
func (m *machine) close(s *stratum) {
	var next []*row
	isNext, unsure, hasNewConstant := map[*row]bool{}, map[*row]bool{}, false
	revise := func(atom theory.Atom) {
		old := m.value(m.find(atom))
		if old == cdcl.True {
			return
		}
		value := m.eval(atom.Fluent.Definition)
		if value == old || value == cdcl.False {
			return
		}
		r := m.row(atom)
		if r.start = value; value == cdcl.True {
			hasNewConstant = true
		} else {
			unsure[r] = true
		}
		if !isNext[r] {
			isNext[r], next = true, append(next, r)
		}
	}
	for _, f := range s.fluents {
		for _, r := range m.tables[f.Index].rows {
			r.start = cdcl.False
		}
	}
	for _, f := range s.fluents {
		atom := head(f)
		m.each(f.Params, f.Definition, true, func() bool { revise(atom); return true })
	}
	for rounds := 0; len(next) > 0 && rounds <= len(unsure) && m.meter.Err() == nil; {
		changed := next
		next, hasNewConstant = nil, false
		for _, r := range changed {
			delete(isNext, r)
			for _, u := range s.uses[r.fluent] {
				m.eachConsequence(u, r, revise)
			}
		}
		if !hasNewConstant {
			rounds++
		}
	}
}

// eachConsequence visits the tuples that a row may help to derive by one use, with just their parameters bound.
func (m *machine) eachConsequence(u use, r *row, visit func(theory.Atom)) {
	defer func() { m.bindings = m.bindings[:0] }()
	for place, arg := range u.args {
		v, isVariable := arg.(*theory.Variable)
		switch object := m.object(arg); {
		case object != unbound && object != r.args[place], isVariable && v.Sort.Numeric && !v.Sort.Range.Has(r.args[place]):
			return
		case object == unbound && isVariable:
			m.bindings = append(m.bindings, binding{variable: v, object: r.args[place]})
		}
	}
	params, atom := u.definer.Params, head(u.definer)
	open := slices.DeleteFunc(slices.Clone(params), func(v *theory.Variable) bool { return m.object(v) != unbound })
	m.each(open, u.context, true, func() bool {
		all := m.bindings
		m.bindings = slices.DeleteFunc(slices.Clone(all), func(b binding) bool { return !slices.Contains(params, b.variable) })
		visit(atom)
		m.bindings = all
		return true
	})
}
