package initial

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// confine makes small tables for the fluents that a universal clause, such as
// forall x, y. P(x, y) -> x = A & Q(y), keeps within known tuples. It reports whether it made any.
func (g *grounder) confine(c *clause) (made bool) {
	vars, body, value := quantified(nil, c.formula, !c.value)
	g.scope = c.scope
	tried := map[*theory.Fluent]bool{}
	for _, atom := range places(body) {
		if len(vars) == 0 || g.tables[atom.Fluent] != nil || tried[atom.Fluent] {
			continue
		}
		var params []*theory.Variable
		for i, arg := range atom.Args {
			if v, ok := arg.(*theory.Variable); ok && slices.Contains(vars, v) && !slices.Contains(params, v) && includes(v.Sort, atom.Fluent.Params[i].Sort) {
				params = append(params, v)
			}
		}
		if len(params) < len(atom.Args) {
			continue
		}
		tried[atom.Fluent] = true
		patterns := coverer{grounder: g, vars: params, assumed: atom}.cover(body, !value)
		if len(params) < len(columns(atom.Fluent)) {
			patterns = seq.Map(patterns, func(p pattern) pattern { return append(slices.Clip(p), wildcard) })
		}
		if g.span(atom.Fluent, patterns) < g.span(atom.Fluent, everyTuple(atom.Fluent)) {
			t := g.freeTable(atom.Fluent, patterns)
			t.listed, made = true, true
			g.install(atom.Fluent, t)
		}
	}
	return made
}

// places lists the atoms of relations in f, and then its applications of functions as atoms that lack the value.
func places(f theory.Formula) (atoms []theory.Atom) {
	for part := range theory.Subformulas(f) {
		if atom, ok := part.(theory.Atom); ok && !atom.Fluent.IsFunction {
			atoms = append(atoms, atom)
		}
	}
	for t := range theory.TermsOf(f) {
		if apply, ok := t.(*theory.Apply); ok {
			atoms = append(atoms, theory.Atom{Fluent: apply.Function, Args: apply.Args})
		}
	}
	return atoms
}

// includes reports whether a sort has every member of another.
func includes(s, t *theory.Sort) bool {
	return s == t || s.Numeric && t.Numeric && s.Range.Includes(t.Range)
}

// quantified adds to vars those of the quantifiers at the top of f that are existential, given that
// f has the value. It returns what is left of f, and the value that this then has.
func quantified(vars []*theory.Variable, f theory.Formula, value bool) ([]*theory.Variable, theory.Formula, bool) {
	f, value = unwrap(f, value)
	if inner, body, ok := existential(f, value); ok {
		return quantified(slices.Concat(vars, inner), body, value)
	}
	return vars, f, value
}
