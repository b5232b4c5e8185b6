package theory

import "ken.example/ken/internal/support/seq"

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
	switch t := t.(type) {
	case *Variable:
		if value := s[t]; value != nil {
			return value
		}
	case *Apply:
		return &Apply{Function: t.Function, Args: seq.Map(t.Args, s.Term)}
	case *Arithmetic:
		return &Arithmetic{Op: t.Op, Left: s.Term(t.Left), Right: s.Term(t.Right)}
	case *Count:
		return &Count{Vars: t.Vars, Body: s.Formula(t.Body)}
	case *Sum:
		return &Sum{Vars: t.Vars, Body: s.Term(t.Body)}
	case *Constant, Number, None:
	}
	return t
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
