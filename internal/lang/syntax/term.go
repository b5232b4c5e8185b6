package syntax

import (
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
)

// Term denotes an object, a number or none.
//
//sumtype:decl
type Term interface {
	Node
	term()
}

// The terms, beside Name. The words none, min, max and abs yield to declared names, so here they are names too.
type (
	// Wildcard is `_`.
	Wildcard struct{ source.Span }
	// Numbered is a name such as #1, in a Move or a question.
	Numbered struct {
		source.Span
		Digits string
	}
	// Quoted is a string such as "PX-17", in a Move or a question.
	Quoted struct {
		source.Span
		Value string
	}
	// Number is negative only in a tree that is built.
	Number struct {
		source.Span
		Value int
	}
	// Apply is a function or a def with arguments.
	Apply Atom
	// Group is a term in parentheses. A tree that is built needs none.
	Group struct {
		source.Span
		Body Term
	}
	Negative struct {
		source.Span
		Body Term
	}
	// Arithmetic has one of the operators from Plus to Modulo.
	Arithmetic struct {
		source.Span
		Op          theory.Operator
		Left, Right Term
	}
	// Count counts the tuples of Fluent or, if Body is not nil, those of Vars that satisfy it.
	Count struct {
		source.Span
		Fluent Name
		Vars   []Variable
		Body   Expr
	}
	Sum struct {
		source.Span
		Vars []Variable
		Body Term
	}
)

func (Name) term()       {}
func (Wildcard) term()   {}
func (Numbered) term()   {}
func (Quoted) term()     {}
func (Number) term()     {}
func (Apply) term()      {}
func (Group) term()      {}
func (Negative) term()   {}
func (Arithmetic) term() {}
func (Count) term()      {}
func (Sum) term()        {}

func (n Numbered) String() string { return "#" + n.Digits }

// IsWildcard reports whether a term is `_`.
func IsWildcard(t Term) bool {
	_, is := t.(Wildcard)
	return is
}

// AsExpr returns a term as it is read where a formula could stand too.
func AsExpr(t Term) Expr {
	if name, ok := t.(Name); ok {
		return Atom{Span: name.Span, Name: name}
	} else if apply, ok := t.(Apply); ok {
		return Atom(apply)
	}
	return Value{Span: t.Extent(), Term: t}
}

// AsTerm is the inverse of AsExpr. It returns nil for what can only be a formula.
func AsTerm(e Expr) Term {
	switch e := e.(type) { //nolint:gochecksumtype // any other kind is a formula
	case Value:
		return e.Term
	case Atom:
		return e.asTerm()
	case Paren:
		if body := AsTerm(e.Body); body != nil {
			return Group{Span: e.Span, Body: body}
		}
	}
	return nil
}

func (a Atom) asTerm() Term {
	if a.Args == nil {
		return a.Name
	}
	return Apply(a)
}

// SortExpr is a *Name or a *Range, where a sort is wanted.
type SortExpr interface {
	Node
	sortExpr()
}

// Range is `Low..High`.
type Range struct {
	source.Span
	Low, High Term
}

func (*Name) sortExpr()  {}
func (*Range) sortExpr() {}

// Ungroup returns a term without the parentheses around it.
func Ungroup(t Term) Term {
	for group, ok := t.(Group); ok; group, ok = t.(Group) {
		t = group.Body
	}
	return t
}
