package syntax

import (
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

// Call builds an atom whose arguments are constants, variables or `_`.
func Call(name string, args ...string) Atom {
	return Atom{Name: Name{Text: name}, Args: seq.Map(args, func(word string) Term {
		if word == "_" {
			return Wildcard{}
		}
		return Name{Text: word}
	})}
}

// Declare builds the declaration of a variable. Its sort may be empty.
func Declare(name, sort string) Variable {
	v := Variable{Name: Name{Text: name}}
	if sort != "" {
		v.Sort = &Name{Text: sort}
	}
	return v
}

// Compare builds an Equal or an Order.
func Compare(at source.Span, left Term, comparison Comparison, right Term) Expr {
	if comparison == Exactly || comparison == NotExactly {
		return Equal{Span: at, Left: left, Right: right, Negated: comparison == NotExactly}
	}
	return Order{Span: at, Left: left, Right: right, Comparison: comparison}
}

// And builds the conjunction of any number of formulas.
func And(operands ...Expr) Expr { return Join(source.Span{}, property.And, operands) }

// Or builds the disjunction of any number of formulas.
func Or(operands ...Expr) Expr { return Join(source.Span{}, property.Or, operands) }

// Join builds a chain with a span. A conjunction or a disjunction may have any number of operands.
func Join(at source.Span, op property.Op, operands []Expr) Expr {
	switch len(operands) {
	case 0:
		return Bool{Span: at, Value: op == property.And}
	case 1:
		return operands[0]
	}
	return Chain{Span: at, Op: op, Operands: operands}
}

// Stack asks for the operands of a chain to be printed one a line. It leaves any other formula as it is.
func Stack(e Expr) Expr {
	if chain, ok := e.(Chain); ok {
		chain.Stacked = true
		return chain
	}
	return e
}
