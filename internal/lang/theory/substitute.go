package theory

import (
	"maps"

	"ken.example/ken/internal/support/seq"
)

// Substitute returns the normal form of f with terms in place of free variables.
func Substitute(f Formula, values map[*Variable]Term) Formula {
	return Substitution(values).Formula(f)
}

// Substitution gives terms for some variables, none of which may be bound where it is applied.
type Substitution map[*Variable]Term

// Formula is Substitute.
func (s Substitution) Formula(f Formula) Formula {
	return Rewrite(f, func(leaf Formula) Formula { return MapTerms(leaf, s.Term) })
}

// Term substitutes in a term.
func (s Substitution) Term(t Term) Term {
	if v, ok := t.(*Variable); ok && s[v] != nil {
		return s[v]
	}
	return mapParts(t, s.Term, s.Formula)
}

// mapParts replaces the immediate parts of a term.
func mapParts(t Term, term func(Term) Term, formula func(Formula) Formula) Term {
	switch t := t.(type) {
	case *Apply:
		return &Apply{Function: t.Function, Args: seq.Map(t.Args, term)}
	case *Arithmetic:
		return &Arithmetic{Op: t.Op, Left: term(t.Left), Right: term(t.Right)}
	case *Count:
		return &Count{Vars: t.Vars, Body: formula(t.Body)}
	case *Sum:
		return &Sum{Vars: t.Vars, Body: term(t.Body)}
	case *Constant, *Variable, Number, None:
	}
	return t
}

// rewriteDeep is Rewrite, but also inside terms.
func rewriteDeep(f Formula, leaf func(Formula) Formula) Formula {
	deep := func(body Formula) Formula { return rewriteDeep(body, leaf) }
	var term func(Term) Term
	term = func(t Term) Term { return mapParts(t, term, deep) }
	return Rewrite(f, func(g Formula) Formula { return leaf(MapTerms(g, term)) })
}

// MapTerms replaces each of the Arguments of f.
func MapTerms(f Formula, replace func(Term) Term) Formula {
	switch f := f.(type) {
	case Atom:
		return Atom{Fluent: f.Fluent, Args: seq.Map(f.Args, replace)}
	case Does:
		return Does{Action: f.Action, Args: seq.Map(f.Args, replace)}
	case Equal:
		return Equal{Left: replace(f.Left), Right: replace(f.Right)}
	case Less:
		return Less{Left: replace(f.Left), Right: replace(f.Right), OrEqual: f.OrEqual}
	case Extension:
		return Extension{Fluent: f.Fluent, Tuples: seq.Map(f.Tuples, func(tuple []Term) []Term { return seq.Map(tuple, replace) })}
	case Bool, Not, And, Or, Iff, Exists, Forall, AtLeast:
	}
	return f
}

// Apart returns s with a new variable in place of each of vars, and those variables.
func (s Substitution) Apart(vars []*Variable) (Substitution, []*Variable) {
	wider, copies := make(Substitution, len(s)+len(vars)), seq.Map(vars, func(v *Variable) *Variable { return new(*v) })
	maps.Copy(wider, s)
	for i, v := range vars {
		wider[v] = copies[i]
	}
	return wider, copies
}
