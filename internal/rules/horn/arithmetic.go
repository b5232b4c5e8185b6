package horn

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/seq"
)

// outcome is how the evaluation of an expression or a comparison ends. Of two, the greater prevails.
type outcome uint8

const (
	succeeds outcome = iota
	overflows
	fails // an expression has no value, or a comparison is false
)

// Value returns that of an expression whose variables are all bound, unless it has none or overflows.
func Value(constants *ruleset.Constants, e ruleset.Expr, values []ruleset.Term) (ruleset.Constant, bool) {
	value, o := evaluate(constants, &e, values)
	return value, o == succeeds
}

// Overflows reports whether an expression whose variables are all bound passes the limits of the arithmetic.
func Overflows(constants *ruleset.Constants, e ruleset.Expr, values []ruleset.Term) bool {
	_, o := evaluate(constants, &e, values)
	return o == overflows
}

// Holds reports whether a comparison whose variables are all bound is true, with no overflow.
func Holds(constants *ruleset.Constants, c ruleset.Comparison, values []ruleset.Term) bool {
	return test(constants, &c, values) == succeeds
}

// Solve rewrites an equation as `unknown = value`, if just one of its variables has no constant for a value, and only
// sums and differences are in the way.
func Solve(c ruleset.Comparison, values []ruleset.Term) (unknown ruleset.Term, value ruleset.Expr, ok bool) {
	return boundIn(values).solve(c)
}

func evaluate(constants *ruleset.Constants, e *ruleset.Expr, values []term) (ruleset.Constant, outcome) {
	if len(e.Operands) == 0 {
		return constants.Value(e.Term.In(values)), succeeds
	}
	value, o := evaluate(constants, &e.Operands[0], values)
	if len(e.Operands) == 1 && o == succeeds {
		return applyUnary(e.Operator, value)
	}
	for i := 1; i < len(e.Operands); i++ {
		right, rightOutcome := evaluate(constants, &e.Operands[i], values)
		switch o = max(o, rightOutcome); {
		case o != succeeds:
		case e.Operator == ruleset.Min && compare(right, value) < 0, e.Operator == ruleset.Max && compare(right, value) > 0:
			value = right
		case e.Operator == ruleset.Min, e.Operator == ruleset.Max:
		case !value.IsNumber || !right.IsNumber:
			o = fails
		default:
			value.Number, o = applyBinary(e.Operator, value.Number, right.Number)
		}
	}
	return value, o
}

func number(n int64) ruleset.Constant { return ruleset.Constant{IsNumber: true, Number: n} }

func truth(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

func overflowsIf(tooLarge bool) outcome {
	if tooLarge {
		return overflows
	}
	return succeeds
}

func applyUnary(op ruleset.Operator, a ruleset.Constant) (ruleset.Constant, outcome) {
	switch {
	case op == ruleset.ToString && a.IsNumber:
		return ruleset.Constant{Symbol: strconv.FormatInt(a.Number, 10)}, succeeds
	case op == ruleset.ToNumber && !a.IsNumber:
		n, err := strconv.ParseInt(a.Symbol, 10, 64)
		if err != nil && n == 0 { // and not the nearest number in range
			return a, fails
		}
		return number(n), overflowsIf(err != nil)
	case op == ruleset.BitNot:
		return number(^a.Number), succeeds
	case op == ruleset.Not:
		return number(truth(a.Number == 0)), succeeds
	}
	return a, succeeds
}

func applyBinary(op ruleset.Operator, a, b int64) (int64, outcome) {
	switch op {
	case ruleset.Add:
		return a + b, overflowsIf((a+b < a) != (b < 0))
	case ruleset.Subtract:
		return a - b, overflowsIf((a-b > a) != (b < 0))
	case ruleset.Multiply:
		return a * b, overflowsIf(a != 0 && (a*b/a != b || a == -1 && b == math.MinInt64))
	case ruleset.Divide:
		if b != 0 {
			return a / b, overflowsIf(a == math.MinInt64 && b == -1)
		}
	case ruleset.Remainder:
		if b != 0 {
			return a % b, succeeds
		}
	case ruleset.Power:
		return power(a, b)
	case ruleset.BitAnd:
		return a & b, succeeds
	case ruleset.BitOr:
		return a | b, succeeds
	case ruleset.BitXor:
		return a ^ b, succeeds
	case ruleset.ShiftLeft:
		return a << uint64(b), overflowsIf(uint64(b) > 63 || a<<b>>b != a)
	case ruleset.ShiftRight:
		return a >> uint64(b), overflowsIf(uint64(b) > 63)
	case ruleset.And:
		return truth(a != 0 && b != 0), succeeds
	case ruleset.Or:
		return truth(a != 0 || b != 0), succeeds
	case ruleset.Xor:
		return truth((a != 0) != (b != 0)), succeeds
	}
	return 0, fails
}

// power rounds towards 0, like division.
func power(base, exponent int64) (result int64, o outcome) {
	switch {
	case exponent == 0, base == 1, base == -1 && exponent%2 == 0:
		return 1, succeeds
	case base == 0 && exponent < 0:
		return 0, fails
	case base == 0, base == -1:
		return base, succeeds
	case exponent < 0:
		return 0, succeeds
	}
	for result = 1; exponent > 0 && o == succeeds; exponent-- {
		result, o = applyBinary(ruleset.Multiply, result, base)
	}
	return result, o
}

func compare(a, b ruleset.Constant) int {
	if a.IsNumber && b.IsNumber {
		return cmp.Compare(a.Number, b.Number)
	}
	return cmp.Or(cmp.Compare(truth(b.IsNumber), truth(a.IsNumber)), cmp.Compare(a.Symbol, b.Symbol))
}

func test(constants *ruleset.Constants, c *ruleset.Comparison, values []term) outcome {
	left, leftOutcome := evaluate(constants, &c.Left, values)
	right, rightOutcome := evaluate(constants, &c.Right, values)
	if o := max(leftOutcome, rightOutcome); o != succeeds || admits(c.Order, compare(left, right)) {
		return o
	}
	return fails
}

func admits(order ruleset.Order, sign int) bool {
	switch order {
	case ruleset.Equal:
		return sign == 0
	case ruleset.Unequal:
		return sign != 0
	case ruleset.Less:
		return sign < 0
	case ruleset.AtMost:
		return sign <= 0
	case ruleset.Greater:
		return sign > 0
	default:
		return sign >= 0
	}
}

// variables says of each variable of a rule whether it is in the set. It may be nil for none.
type variables []bool

func boundIn(values []term) variables { return seq.Map(values, func(t term) bool { return t >= 0 }) }

func (v variables) binds(t term) bool { return t >= 0 || v != nil && v[^t] }

func (v variables) bindsAll(e ruleset.Expr) bool {
	if len(e.Operands) == 0 {
		return v.binds(e.Term)
	}
	return !slices.ContainsFunc(e.Operands, func(operand ruleset.Expr) bool { return !v.bindsAll(operand) })
}

func (v variables) add(args ...term) {
	for _, t := range args {
		if t < 0 {
			v[^t] = true
		}
	}
}

// addSolved adds the variables that equations give a value.
func (v variables) addSolved(comparisons []ruleset.Comparison) {
	for again := true; again; {
		again = false
		for _, c := range comparisons {
			if unknown, _, ok := v.solve(c); ok {
				v.add(unknown)
				again = true
			}
		}
	}
}

// solve rearranges an equation with one unknown, if nothing but + and - is applied to that.
func (v variables) solve(c ruleset.Comparison) (unknown term, value ruleset.Expr, ok bool) {
	open, value := c.Left, c.Right
	if v.bindsAll(open) {
		open, value = value, open
	}
	if c.Order != ruleset.Equal || v.bindsAll(open) || !v.bindsAll(value) {
		return 0, value, false
	}
	apply := func(op ruleset.Operator, operands ...ruleset.Expr) ruleset.Expr {
		return ruleset.Expr{Operator: op, Operands: operands}
	}
	for len(open.Operands) == 2 {
		switch a, b := open.Operands[0], open.Operands[1]; {
		case open.Operator == ruleset.Add && v.bindsAll(a):
			open, value = b, apply(ruleset.Subtract, value, a)
		case open.Operator == ruleset.Add && v.bindsAll(b):
			open, value = a, apply(ruleset.Subtract, value, b)
		case open.Operator == ruleset.Subtract && v.bindsAll(a):
			open, value = b, apply(ruleset.Subtract, a, value)
		case open.Operator == ruleset.Subtract && v.bindsAll(b):
			open, value = a, apply(ruleset.Add, value, b)
		default:
			return 0, value, false
		}
	}
	return open.Term, value, len(open.Operands) == 0
}
