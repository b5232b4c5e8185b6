package syntax

import (
	"iter"
	"strings"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/source"
)

// Expr is a first-order or temporal formula.
//
//sumtype:decl
type Expr interface {
	Node
	expr()
}

// Formulas of every kind.
type (
	// Bad stands for a formula whose error has been reported.
	Bad  struct{ source.Span }
	Bool struct {
		source.Span
		Value bool
	}
	Not struct {
		source.Span
		Body Expr
	}
	// Paren is a formula in parentheses or, as in E[p U q], in Square brackets. A tree that is built needs none.
	Paren struct {
		source.Span
		Body   Expr
		Square bool
	}
	// Chain is two or more operands joined by And, Or or Implies, or exactly two joined by Iff. It
	// is flat so that a long chain makes no deep tree.
	Chain struct {
		source.Span
		Op       property.Op
		Operands []Expr
		// Stacked, in a tree that is built, asks for one operand a line.
		Stacked bool
	}
	// Atom is of a fluent or a def. It is also the shape of a pattern and of a ground action.
	Atom struct {
		source.Span
		Name Name
		Args []Term // nil if there are no parentheses
	}
	Quantified struct {
		source.Span
		Universal bool
		Vars      []Variable
		Body      Expr
	}
	Does struct {
		source.Span
		Action Atom
	}
)

// First-order formulas.
type (
	// Equal is `=` or, if Negated, `!=`.
	Equal struct {
		source.Span
		Left, Right Term
		Negated     bool
	}
	// Order is any other comparison.
	Order struct {
		source.Span
		Left, Right Term
		Comparison  Comparison
	}
	Extension struct {
		source.Span
		Fluent  Name
		Tuples  []Tuple
		Negated bool
	}
	// Value is a term where a formula could stand too: after senses, or as the body of a def. A term that looks
	// like an Atom is read as one.
	Value struct {
		source.Span
		Term Term
	}
	Unknown struct {
		source.Span
		Fluent Name
	}
)

// Tuple is a member of an Extension.
type Tuple struct {
	source.Span
	Terms []Term
}

// Comparison relates two terms.
type Comparison uint8

const (
	Fewer Comparison = iota
	AtMost
	Exactly
	NotExactly
	AtLeast
	More
)

// Temporal formulas.
type (
	// Query is holds(Body) or possible(Body). In a knowledge base, a Belief by itself is a Bare one.
	Query struct {
		source.Span
		Possible, Bare bool
		Body           Expr
		Text           string // all of it as it was written, on one line; empty in a tree that was built
	}
	// Belief is believes(Body) or, if Value is false, disbelieves(Body).
	Belief struct {
		source.Span
		Value bool
		Body  Expr
	}
	// Modal is a Diamond, Box, Force or Ensure.
	Modal struct {
		source.Span
		Op      property.Op
		Pattern *Atom // nil for any move
		Body    Expr
	}
	Enabled struct {
		source.Span
		Action Atom
	}
	// Path is one word of path quantifiers and prefix operators, such as AG or EX^3, and its operand.
	Path struct {
		source.Span
		Letters string
		Power   *int
		Body    Expr
	}
	// Until is an Until, a Release or a WeakUntil.
	Until struct {
		source.Span
		Op          property.Op
		OpPos       source.Pos
		Left, Right Expr
	}
	Fixpoint struct {
		source.Span
		Op   property.Op
		Var  Name
		Body Expr
	}
	// Recursion is a use of the nearest enclosing fixpoint variable of that name.
	Recursion struct {
		source.Span
		Var string
	}
)

func (Bad) expr()        {}
func (Bool) expr()       {}
func (Not) expr()        {}
func (Paren) expr()      {}
func (Chain) expr()      {}
func (Atom) expr()       {}
func (Equal) expr()      {}
func (Quantified) expr() {}
func (Extension) expr()  {}
func (Order) expr()      {}
func (Value) expr()      {}
func (Enabled) expr()    {}
func (Does) expr()       {}
func (Unknown) expr()    {}
func (Query) expr()      {}
func (Belief) expr()     {}
func (Modal) expr()      {}
func (Path) expr()       {}
func (Until) expr()      {}
func (Fixpoint) expr()   {}
func (Recursion) expr()  {}

// Unparen returns a formula without the parentheses around it.
func Unparen(e Expr) Expr {
	for paren, ok := e.(Paren); ok; paren, ok = e.(Paren) {
		e = paren.Body
	}
	return e
}

var pathLetters = map[rune]property.Op{
	'E': property.SomePath, 'A': property.AllPaths, 'X': property.Next, 'F': property.Finally, 'G': property.Globally,
}

// Operators spells the word out, outermost first.
func (p Path) Operators() (ops []property.Op) {
	for _, letter := range p.expanded() {
		ops = append(ops, pathLetters[letter])
	}
	return ops
}

// expanded applies the power, which repeats the last letter together with a quantifier just before it.
func (p Path) expanded() string {
	if p.Power == nil {
		return p.Letters
	}
	unit := len(p.Letters) - 1
	if unit > 0 && isQuantifier(p.Letters[unit-1]) {
		unit--
	}
	return p.Letters[:unit] + strings.Repeat(p.Letters[unit:], min(*p.Power, MaxNesting+1))
}

func isQuantifier(letter byte) bool { return letter == 'E' || letter == 'A' }

// Operands yields the immediate subformulas of e, in the order of the text. It does not look into terms.
func Operands(e Expr) iter.Seq[Expr] {
	return func(yield func(Expr) bool) {
		switch e := e.(type) {
		case Chain:
			for _, operand := range e.Operands {
				if !yield(operand) {
					return
				}
			}
		case Until:
			_ = yield(e.Left) && yield(e.Right)
		case Not:
			yield(e.Body)
		case Paren:
			yield(e.Body)
		case Quantified:
			yield(e.Body)
		case Query:
			yield(e.Body)
		case Belief:
			yield(e.Body)
		case Modal:
			yield(e.Body)
		case Path:
			yield(e.Body)
		case Fixpoint:
			yield(e.Body)
		case Bad, Bool, Atom, Equal, Order, Extension, Value, Does, Enabled, Unknown, Recursion:
		}
	}
}
