package theory

import (
	"iter"
	"slices"

	"ken.example/ken/internal/support/seq"
)

// Operands returns the immediate subformulas of f.
func Operands(f Formula) []Formula {
	switch f := f.(type) {
	case Not:
		return []Formula{f.Body}
	case And:
		return f
	case Or:
		return f
	case Iff:
		return []Formula{f.Left, f.Right}
	case Exists:
		return []Formula{f.Body}
	case Forall:
		return []Formula{f.Body}
	case AtLeast:
		return []Formula{f.Body}
	case Bool, Atom, Equal, Less, Extension, Does:
	}
	return nil
}

// Arguments returns the terms of a formula that has no operands.
func Arguments(f Formula) []Term {
	switch f := f.(type) {
	case Atom:
		return f.Args
	case Does:
		return f.Args
	case Equal:
		return []Term{f.Left, f.Right}
	case Less:
		return []Term{f.Left, f.Right}
	case Extension:
		return slices.Concat(f.Tuples...)
	case Bool, Not, And, Or, Iff, Exists, Forall, AtLeast:
	}
	return nil
}

// Subterms returns the immediate subterms of t. A Count has a formula instead.
func Subterms(t Term) []Term {
	switch t := t.(type) {
	case *Apply:
		return t.Args
	case *Arithmetic:
		return []Term{t.Left, t.Right}
	case *Sum:
		return []Term{t.Body}
	case *Constant, *Variable, Number, None, *Count:
	}
	return nil
}

// Reading returns a formula that has the terms in it, so that what asks about formulas can ask about them.
func Reading(terms ...Term) Formula {
	return And(seq.Map(terms, func(t Term) Formula { return Equal{Left: t, Right: None{}} }))
}

// Read returns a formula that reads all that is sensed.
func (s Sense) Read() Formula {
	if s.Formula == nil {
		return Reading(s.Term)
	}
	return s.Formula
}

// Subformulas yields f and every formula below it, those in its terms included, parents first.
func Subformulas(f Formula) iter.Seq[Formula] {
	return func(yield func(Formula) bool) { visitor{formula: yield, term: func(Term) bool { return true }}.walk(f) }
}

// TermsOf yields every term in f, at any depth, parents first.
func TermsOf(f Formula) iter.Seq[Term] {
	return func(yield func(Term) bool) { visitor{formula: func(Formula) bool { return true }, term: yield}.walk(f) }
}

// visitor is shown each node of a formula, until it returns false.
type visitor struct {
	formula func(Formula) bool
	term    func(Term) bool
}

func (v visitor) walk(f Formula) bool {
	if !v.formula(f) {
		return false
	}
	for _, operand := range Operands(f) {
		if !v.walk(operand) {
			return false
		}
	}
	return v.walkTerms(Arguments(f))
}

func (v visitor) walkTerms(terms []Term) bool {
	for _, t := range terms {
		if count, isCount := t.(*Count); !v.term(t) || isCount && !v.walk(count.Body) || !v.walkTerms(Subterms(t)) {
			return false
		}
	}
	return true
}

// FluentsOf yields the fluent of each place where f reads one.
func FluentsOf(f Formula) iter.Seq[*Fluent] {
	return func(yield func(*Fluent) bool) {
		relations := func(g Formula) bool {
			switch g := g.(type) {
			case Atom:
				return yield(g.Fluent)
			case Extension:
				return yield(g.Fluent)
			case Bool, Equal, Less, Does, Not, And, Or, Iff, Exists, Forall, AtLeast:
			}
			return true
		}
		functions := func(t Term) bool {
			apply, ok := t.(*Apply)
			return !ok || yield(apply.Function)
		}
		visitor{formula: relations, term: functions}.walk(f)
	}
}

// FreeVariables returns the variables free in f, in order of first occurrence.
func FreeVariables(f Formula) []*Variable { return appendFree(nil, f, nil) }

func appendFree(free []*Variable, f Formula, bound []*Variable) []*Variable {
	free, bound = appendFreeInTerms(free, Arguments(f), bound), append(bound, BoundBy(f)...)
	for _, operand := range Operands(f) {
		free = appendFree(free, operand, bound)
	}
	return free
}

func appendFreeInTerms(free []*Variable, terms []Term, bound []*Variable) []*Variable {
	for _, t := range terms {
		switch t := t.(type) {
		case *Variable:
			if !slices.Contains(bound, t) && !slices.Contains(free, t) {
				free = append(free, t)
			}
		case *Count:
			free = appendFree(free, t.Body, append(bound, t.Vars...))
		case *Sum:
			free = appendFreeInTerms(free, Subterms(t), append(bound, t.Vars...))
		case *Constant, Number, None, *Apply, *Arithmetic:
			free = appendFreeInTerms(free, Subterms(t), bound)
		}
	}
	return free
}

// BoundBy returns the variables of the quantifier or count at the root of f, if there is one.
func BoundBy(f Formula) []*Variable {
	switch f := f.(type) {
	case Exists:
		return f.Vars
	case Forall:
		return f.Vars
	case AtLeast:
		return f.Vars
	case Bool, Atom, Equal, Less, Extension, Does, Not, And, Or, Iff:
	}
	return nil
}
