package initial

import (
	"math/bits"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/sat"
)

// word is a number in two's complement, lowest bit first. Its last bit is the sign, and stands for all above it.
type word []sat.Lit

// width returns how many bits a word needs for every number of an interval.
func width(i theory.Interval) int { return 1 + bits.Len(uint(max(i.High, ^i.Low))) }

func constantWord(n int) word {
	w := make(word, width(theory.Interval{Low: n, High: n}))
	for i := range w {
		w[i] = sat.True.Is(n>>i&1 == 1)
	}
	return w
}

func (w word) sign() sat.Lit     { return w[len(w)-1] }
func (w word) bit(i int) sat.Lit { return w[min(i, len(w)-1)] }

// trimmed drops the bits that repeat the sign.
func (w word) trimmed() word {
	for len(w) > 1 && w[len(w)-2] == w.sign() {
		w = w[:len(w)-1]
	}
	return w
}

// numberOf reads the bits of a word.
func numberOf(values []bool) (n int) {
	if values[len(values)-1] {
		n = -1
	}
	for _, set := range slices.Backward(values) {
		if n <<= 1; set {
			n++
		}
	}
	return n
}

// arithmetic builds the circuits of operations on words, which is bit-blasting (Kroening and Strichman, "Decision
// Procedures", 2008). Their size depends on the digits of a range, and not on its members. A result is as wide as
// it needs to be, so nothing wraps.
type arithmetic struct{ *sat.Circuit }

// unknown returns a word that may be any number of an interval.
func (c arithmetic) unknown(i theory.Interval) word {
	w := make(word, width(i))
	for j := range w {
		if j == len(w)-1 && i.Low >= 0 {
			w[j] = sat.False
		} else {
			w[j] = c.Input()
		}
	}
	c.Require(c.within(w, i))
	return w
}

// bounds returns an interval that has every value of w, from the bits that are settled.
func (c arithmetic) bounds(w word) theory.Interval {
	low, high := make([]bool, min(len(w), bits.UintSize)), make([]bool, min(len(w), bits.UintSize))
	for i := range low {
		folded := c.And(w[i])
		low[i], high[i] = folded == sat.True, folded != sat.False
	}
	sign := len(low) - 1
	low[sign], high[sign] = high[sign], low[sign]
	return theory.Interval{Low: numberOf(low), High: numberOf(high)}
}

func (c arithmetic) within(w word, i theory.Interval) sat.Lit {
	return c.And(c.less(w, constantWord(i.Low)).Not(), c.less(constantWord(i.High), w).Not())
}

func (c arithmetic) equal(a, b word) sat.Lit {
	same := make([]sat.Lit, max(len(a), len(b)))
	for i := range same {
		same[i] = c.Iff(a.bit(i), b.bit(i))
	}
	return c.And(same...)
}

func (c arithmetic) less(a, b word) sat.Lit {
	less, sign := sat.False, max(len(a), len(b))-1
	for i := range sign {
		less = c.majority(a.bit(i).Not(), b.bit(i), less)
	}
	return c.majority(a.sign(), b.sign().Not(), less)
}

func (c arithmetic) majority(x, y, z sat.Lit) sat.Lit {
	if x == sat.True || y == sat.True {
		return c.Or(c.And(x, y), z)
	}
	return c.Or(c.And(x, y), c.And(c.Or(x, y), z))
}

// choose returns a if the condition holds, and otherwise b.
func (c arithmetic) choose(condition sat.Lit, a, b word) word {
	w := make(word, max(len(a), len(b)))
	for i := range w {
		if w[i] = a.bit(i); w[i] != b.bit(i) {
			w[i] = c.Or(c.And(condition, a.bit(i)), c.And(condition.Not(), b.bit(i)))
		}
	}
	return w.trimmed()
}

// add is a ripple-carry adder. If subtract is set it adds the complement of b, and one.
func (c arithmetic) add(a, b word, subtract bool) word {
	w, carry := make(word, max(len(a), len(b))+1), sat.True.Is(subtract)
	for i := range w {
		x, y := a.bit(i), b.bit(i).Is(!subtract)
		w[i], carry = c.Iff(c.Iff(x, y), carry), c.majority(x, y, carry)
	}
	return w.trimmed()
}

// masked returns w if the condition holds, and otherwise 0.
func (c arithmetic) masked(condition sat.Lit, w word) word {
	return c.choose(condition, w, word{sat.False})
}

func (c arithmetic) negatedIf(condition sat.Lit, w word) word {
	if condition == sat.False {
		return w
	}
	return c.choose(condition, c.add(constantWord(0), w, true), w)
}

// times shifts and adds. The sign bit of b has a negative weight.
func (c arithmetic) times(a, b word) word {
	w := constantWord(0)
	for i, bit := range b {
		w = c.add(w, c.masked(bit, slices.Concat(slices.Repeat(word{sat.False}, i), a)), i == len(b)-1)
	}
	return w[:min(len(w), bits.UintSize)] // the resolver has shown that it fits
}

// divide does long division on the magnitudes, and then rounds down. It is meaningless if b is 0.
func (c arithmetic) divide(a, b word) (quotient, remainder word) {
	dividend, divisor := c.negatedIf(a.sign(), a), c.negatedIf(b.sign(), b)
	quotient, remainder = slices.Repeat(word{sat.False}, len(dividend)), constantWord(0)
	for i := len(dividend) - 2; i >= 0; i-- {
		remainder = slices.Concat(word{dividend[i]}, remainder)
		quotient[i] = c.less(remainder, divisor).Not()
		remainder = c.add(remainder, c.masked(quotient[i], divisor), true)
		remainder = append(remainder[:min(len(remainder), len(divisor))-1], sat.False)
	}
	negative := c.Iff(a.sign(), b.sign()).Not()
	rounded := c.And(negative, c.Or(remainder...))
	quotient = c.add(quotient, word{rounded, sat.False}, false)
	remainder = c.choose(rounded, c.add(divisor, remainder, true), remainder)
	return c.negatedIf(negative, quotient), c.negatedIf(b.sign(), remainder)
}

// apply returns the result of an operation, and the condition under which it has one.
func (c arithmetic) apply(op theory.Operator, a, b word) (word, sat.Lit) {
	//exhaustive:enforce
	switch op {
	case theory.Plus, theory.Minus:
		return c.add(a, b, op == theory.Minus), sat.True
	case theory.Times:
		return c.times(a, b), sat.True
	case theory.Min:
		return c.choose(c.less(a, b), a, b), sat.True
	case theory.Max:
		return c.choose(c.less(a, b), b, a), sat.True
	case theory.Distance:
		difference := c.add(a, b, true)
		return c.negatedIf(difference.sign(), difference), sat.True
	case theory.Divide, theory.Modulo:
	}
	quotient, remainder := c.divide(a, b)
	if op == theory.Divide {
		return quotient, c.Or(b...)
	}
	return remainder, c.Or(b...)
}
