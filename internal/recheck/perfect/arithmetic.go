package perfect

import (
	"errors"
	"math/big"
	"strings"

	"ken.example/ken/internal/rules/ruleset"
)

var (
	errNoValue = errors.New("the expression has no value")
	errUnbound = errors.New("a variable has no value yet")
)

// worse lets an operand that has no value decide, whatever is wrong with the other.
func worse(a, b error) error {
	if a == nil || errors.Is(b, errNoValue) {
		return b
	}
	return a
}

// maxBits bounds the powers and shifts that are worked out.
const maxBits = 1 << 12

// value is a number of any size or, if that is nil, a symbol.
type value struct {
	number *big.Int
	symbol string
}

func (v value) constant() (ruleset.Constant, error) {
	switch {
	case v.number == nil:
		return ruleset.Constant{Symbol: v.symbol}, nil
	case v.number.IsInt64():
		return ruleset.Constant{IsNumber: true, Number: v.number.Int64()}, nil
	}
	return ruleset.Constant{}, ErrOverflow
}

func ordered(order ruleset.Order, a, b value) bool {
	var sign int
	switch {
	case a.number != nil && b.number != nil:
		sign = a.number.Cmp(b.number)
	case a.number == nil && b.number == nil:
		sign = strings.Compare(a.symbol, b.symbol)
	default:
		return order == ruleset.Unequal
	}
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
	case ruleset.AtLeast:
		return sign >= 0
	}
	return false
}

func evaluate(constants *ruleset.Constants, values []ruleset.Term, e ruleset.Expr) (value, error) {
	if len(e.Operands) == 0 {
		t := e.Term.In(values)
		if t == ruleset.Unbound {
			return value{}, errUnbound
		}
		c := constants.Value(t)
		if c.IsNumber {
			return value{number: big.NewInt(c.Number)}, nil
		}
		return value{symbol: c.Symbol}, nil
	}
	v, err := evaluate(constants, values, e.Operands[0])
	if len(e.Operands) == 1 && err == nil {
		return unary(e.Operator, v)
	}
	for _, operand := range e.Operands[1:] {
		w, operandErr := evaluate(constants, values, operand)
		if err = worse(err, operandErr); err == nil {
			v, err = binaryOf(e.Operator, v, w)
		}
	}
	return v, err
}

func unary(op ruleset.Operator, v value) (value, error) {
	switch {
	case op == ruleset.ToNumber && v.number == nil:
		if n, ok := new(big.Int).SetString(v.symbol, 10); ok {
			return value{number: n}, nil
		}
	case op == ruleset.ToString && v.number != nil:
		return value{symbol: v.number.String()}, nil
	case op == ruleset.ToNumber, op == ruleset.ToString, op == ruleset.Min, op == ruleset.Max:
		return v, nil
	case op == ruleset.BitNot && v.number != nil:
		return value{number: new(big.Int).Not(v.number)}, nil
	case op == ruleset.Not && v.number != nil:
		return value{number: truth(v.number.Sign() == 0)}, nil
	}
	return value{}, errNoValue
}

func binaryOf(op ruleset.Operator, a, b value) (value, error) {
	switch {
	case op == ruleset.Min && ordered(ruleset.AtMost, a, b), op == ruleset.Max && ordered(ruleset.AtLeast, a, b):
		return a, nil
	case op == ruleset.Min, op == ruleset.Max:
		return b, nil
	case a.number == nil || b.number == nil:
		return value{}, errNoValue
	}
	n, err := arithmetic(op, a.number, b.number)
	return value{number: n}, err
}

func arithmetic(op ruleset.Operator, a, b *big.Int) (*big.Int, error) {
	z := new(big.Int)
	switch {
	case op == ruleset.Add:
		return z.Add(a, b), nil
	case op == ruleset.Subtract:
		return z.Sub(a, b), nil
	case op == ruleset.Multiply:
		return z.Mul(a, b), nil
	case op == ruleset.Divide && b.Sign() != 0:
		return z.Quo(a, b), nil
	case op == ruleset.Remainder && b.Sign() != 0:
		return z.Rem(a, b), nil
	case op == ruleset.Power:
		return power(a, b)
	case op == ruleset.BitAnd:
		return z.And(a, b), nil
	case op == ruleset.BitOr:
		return z.Or(a, b), nil
	case op == ruleset.BitXor:
		return z.Xor(a, b), nil
	case op == ruleset.ShiftLeft && b.Sign() >= 0:
		if a.Sign() != 0 && capped(b) == maxBits {
			return nil, ErrOverflow
		}
		return z.Lsh(a, capped(b)), nil
	case op == ruleset.ShiftRight && b.Sign() >= 0:
		if a.BitLen() >= maxBits {
			return nil, ErrOverflow
		}
		return z.Rsh(a, capped(b)), nil
	case op == ruleset.And:
		return truth(a.Sign() != 0 && b.Sign() != 0), nil
	case op == ruleset.Or:
		return truth(a.Sign() != 0 || b.Sign() != 0), nil
	case op == ruleset.Xor:
		return truth((a.Sign() != 0) != (b.Sign() != 0)), nil
	}
	return nil, errNoValue
}

// power takes a negative exponent to mean division, which rounds towards 0.
func power(base, exponent *big.Int) (*big.Int, error) {
	size := new(big.Int).Abs(exponent)
	switch {
	case exponent.Sign() < 0 && base.Sign() == 0:
		return nil, errNoValue
	case base.BitLen() <= 1: // -1, 0 or 1
	case exponent.Sign() < 0:
		return new(big.Int), nil
	case uint(base.BitLen())*capped(size) > maxBits:
		return nil, ErrOverflow
	}
	return new(big.Int).Exp(base, size, nil), nil
}

// capped is the lesser of maxBits and a number that is not negative.
func capped(n *big.Int) uint {
	if n.Cmp(big.NewInt(maxBits)) > 0 {
		return maxBits
	}
	return uint(n.Int64())
}

func truth(holds bool) *big.Int {
	if holds {
		return big.NewInt(1)
	}
	return new(big.Int)
}
