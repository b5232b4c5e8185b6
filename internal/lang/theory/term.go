package theory

import (
	"slices"

	"ken.example/ken/internal/support/seq"
)

// Term denotes an object, a number or none. Terms can be compared with ==, which for a compound one is identity.
//
//sumtype:decl
type Term interface{ term() }

// Variable is identified by its address. No binder is in the scope of another binder of the same
// variable.
type Variable struct {
	Name string
	Sort *Sort
}

type (
	// Number is a literal, or the value of a param.
	Number int

	// None is the value of what has no other. It is in no sort.
	None struct{}

	// Apply is the value of a function. Args has one term fewer than the function has Params.
	Apply struct {
		Function *Fluent
		Args     []Term
	}

	// Arithmetic is none if an operand is. The resolver has shown that it cannot overflow.
	Arithmetic struct {
		Op          Operator
		Left, Right Term
	}

	// Count is how many tuples of Vars satisfy Body. It is Infinity only as a whole side of a comparison.
	Count struct {
		Vars []*Variable
		Body Formula
	}

	// Sum adds Body up over the tuples of Vars, with 0 for none. The resolver has shown that Body is none or 0
	// if one of Vars is a fresh object.
	Sum struct {
		Vars []*Variable
		Body Term
	}
)

func (*Constant) term()   {}
func (*Variable) term()   {}
func (Number) term()      {}
func (None) term()        {}
func (*Apply) term()      {}
func (*Arithmetic) term() {}
func (*Count) term()      {}
func (*Sum) term()        {}

// Terms converts a list of variables to a list of terms.
func Terms(vars []*Variable) []Term {
	return seq.Map(vars, func(v *Variable) Term { return v })
}

// SortOf returns a sort that has every value of a term but none. For a computed number that is Integers.
func SortOf(t Term) *Sort {
	switch t := t.(type) {
	case *Constant:
		return t.Sort
	case *Variable:
		return t.Sort
	case *Apply:
		return t.Function.Value().Sort
	case None:
		return Nothing.Sort
	case Number, *Arithmetic, *Count, *Sum:
	}
	return Integers
}

// Literal returns what a term denotes, if it is a constant, a number or none.
func Literal(t Term) (Object, bool) {
	switch t := t.(type) {
	case *Constant:
		return t.Object(), true
	case Number:
		return Integer(int(t)), true
	case None:
		return Nothing, true
	case *Variable, *Apply, *Arithmetic, *Count, *Sum:
	}
	return Object{}, false
}

// Term is the inverse of Literal.
func (o Object) Term() Term {
	switch {
	case o == Nothing:
		return None{}
	case o.Sort == Integers:
		return Number(o.Index)
	}
	return o.Sort.Constants[o.Index]
}

// Tuple returns the atom which says that the function has a value here.
func (a *Apply) Tuple(value Term) Atom {
	return Atom{Fluent: a.Function, Args: append(slices.Clip(a.Args), value)}
}
