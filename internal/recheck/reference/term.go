package reference

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// value is what a term denotes, which may be theory.Nothing.
func (s *scope) value(t theory.Term) theory.Object {
	switch t := t.(type) {
	case *theory.Variable:
		return s.values[slices.Index(s.vars, t)]
	case *theory.Apply:
		if facts := factsOf(s.facts, t.Function, s.tuple(t.Args)...); len(facts) > 0 {
			return facts[0].Args[len(t.Args)]
		}
		return theory.Nothing
	case *theory.Arithmetic:
		return Compute(t.Op, s.value(t.Left), s.value(t.Right))
	case *theory.Count:
		return theory.Integer(s.howMany(t.Vars, t.Body, theory.Infinity))
	case *theory.Sum:
		sum := 0
		s.each(t.Vars, hasValue(t.Body), func() {
			if o := s.value(t.Body); o != theory.Nothing {
				sum += o.Index
			}
		})
		return theory.Integer(sum)
	case *theory.Constant, theory.Number, theory.None:
	}
	o, _ := theory.Literal(t)
	return o
}

func hasValue(t theory.Term) theory.Formula {
	return theory.Not{Body: theory.Equal{Left: t, Right: theory.None{}}}
}

// howMany is how many tuples satisfy the body, which may be theory.Infinity. It stops counting at enough.
func (s *scope) howMany(vars []*theory.Variable, body theory.Formula, enough int) int {
	n := 0
	s.some(vars, body, func() bool {
		if s.fails(body) {
			return false
		}
		if n++; s.standsForMany(len(vars)) {
			n = theory.Infinity
		}
		return n >= enough
	})
	return n
}

// Compute applies an operator to two values, each a number or theory.Nothing.
func Compute(op theory.Operator, left, right theory.Object) theory.Object {
	if left == theory.Nothing || right == theory.Nothing || divides(op) && right.Index == 0 {
		return theory.Nothing
	}
	return theory.Integer(compute(op, left.Index, right.Index))
}

func divides(op theory.Operator) bool { return op == theory.Divide || op == theory.Modulo }

// compute is Compute where that is a number.
func compute(op theory.Operator, a, b int) int {
	//exhaustive:enforce
	switch op {
	case theory.Plus:
		return a + b
	case theory.Minus:
		return a - b
	case theory.Times:
		return a * b
	case theory.Divide:
		if a%b != 0 && (a < 0) != (b < 0) { // Go rounds towards zero
			return a/b - 1
		}
		return a / b
	case theory.Modulo:
		return a - b*compute(theory.Divide, a, b)
	case theory.Min:
		return min(a, b)
	case theory.Max:
		return max(a, b)
	case theory.Distance:
	}
	return max(a, b) - min(a, b)
}

// IsLess compares two values, each a number or theory.Nothing.
func IsLess(left, right theory.Object, orEqual bool) bool {
	return left != theory.Nothing && right != theory.Nothing && (left.Index < right.Index || orEqual && left == right)
}

func (s *scope) tuple(terms []theory.Term) []theory.Object {
	tuple := make([]theory.Object, len(terms))
	for i, t := range terms {
		tuple[i] = s.value(t)
	}
	return tuple
}

// fact may have arguments outside its sorts, and is then in no world.
func (s *scope) fact(a theory.Atom) theory.Fact {
	return theory.Fact{Fluent: a.Fluent, Args: s.tuple(a.Args)}
}
