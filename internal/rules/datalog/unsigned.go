package datalog

import (
	"slices"

	"ken.example/ken/internal/rules/ruleset"
)

// Soufflé's unsigned numbers wrap around below 0, to a value that depends on its word size. Exact arithmetic agrees
// with it only where that cannot happen, so a clause must show as much by its own comparisons.

// wantsUnsigned reports whether an argument of a literal is computed without a sign.
func (y *typing) wantsUnsigned(l literal, i int) bool {
	if l.role == compared {
		return slices.ContainsFunc(l.args, y.isUnsigned)
	}
	return y.named[l.text].unsigned[i] || y.isUnsigned(l.args[i])
}

func (y *typing) isUnsigned(t term) bool {
	switch {
	case t.operator == cast:
		return y.resolved[t.Symbol].unsigned
	case isConversion(t):
		return t.operator == toUnsigned
	}
	return t.unsigned || y.unsigned[t.variable] || slices.ContainsFunc(t.operands, y.isUnsigned)
}

// spreadUnsigned marks variables, since an operator's operands have the type of its result.
func (y *typing) spreadUnsigned(t term, unsigned bool) {
	if unsigned && t.variable != "" && t.variable != anonymous {
		y.unsigned[t.variable] = true
	}
	if isConversion(t) {
		unsigned = y.isUnsigned(t.operands[0])
	}
	for _, operand := range t.operands {
		y.spreadUnsigned(operand, unsigned)
	}
}

// refuseWrapping refuses an operation whose result may depend on the size of a word.
func (y *typing) refuseWrapping(t term, unsigned bool) {
	first := t.operands[0]
	mayBeNegative := func() bool { return !y.isUnsigned(first) && !y.shows(first, number(t.pos, 0), false) }
	switch {
	case unsigned && t.operator == ruleset.Subtract && !y.shows(first, t.operands[1], true):
		y.refuseTerm(t, "an unsigned subtraction that may wrap around", "for `a - b`, add `a >= b` to the body, or use the type `number`")
	case unsigned && t.operator == ruleset.BitNot:
		y.refuseTerm(t, "`bnot` of an unsigned number", "its value depends on the word size; use `bxor` with a mask")
	case unsigned && isConversion(t) && mayBeNegative(), !unsigned && t.operator == shiftRightUnsigned && mayBeNegative():
		y.refuseTerm(t, "`"+string(t.operator)+"` of a number that may be negative", "its value then depends on the word size; for an operand `a`, add `a >= 0` to the body")
	}
}

// shows reports whether one comparison of the body shows that a is at least b.
func (y *typing) shows(a, b term, unsigned bool) bool {
	if a.IsNumber && b.IsNumber {
		return a.Number >= b.Number
	}
	implies := func(left term, order string, right term) bool {
		if !left.equals(a) {
			return false
		}
		constants := right.IsNumber && b.IsNumber
		switch ruleset.Order(order) {
		case ruleset.Equal, ruleset.AtLeast:
			return right.equals(b) || constants && right.Number >= b.Number
		case ruleset.Greater:
			return right.equals(b) || constants && right.Number >= b.Number-1 || unsigned && b.IsNumber && b.Number == 1
		case ruleset.Unequal:
			return unsigned && constants && right.Number == 0 && b.Number == 1
		default:
			return false
		}
	}
	return slices.ContainsFunc(y.clause.body, func(l literal) bool {
		return l.role == compared && (implies(l.args[0], l.text, l.args[1]) || implies(l.args[1], converses[l.text], l.args[0]))
	})
}
