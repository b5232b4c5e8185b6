package theory

import (
	"math"
	"math/bits"
	"slices"
)

// Operator is a binary operation on numbers. -t is 0 Minus t, and abs(t) is the Distance of t from 0.
type Operator uint8

const (
	Plus Operator = iota
	Minus
	Times
	Divide // rounds down
	Modulo // has the sign of the divisor
	Min
	Max
	Distance
)

// Infinity is the value of a Count of infinitely many tuples. It is above every number that a term can have.
const Infinity = math.MaxInt

// MaxObjects is the most objects that are no constants which an engine can hold in one world.
const MaxObjects = 1 << 15

// maxTuples is more tuples than can be counted: at one a nanosecond, it would take decades.
const maxTuples = 1 << 60

// Of computes the operation for the engines. It reports false for a division by zero.
func (op Operator) Of(a, b int) (int, bool) {
	//exhaustive:enforce
	switch op {
	case Plus:
		return a + b, true
	case Minus:
		return a - b, true
	case Times:
		return a * b, true
	case Min:
		return min(a, b), true
	case Max:
		return max(a, b), true
	case Distance:
		return max(a-b, b-a), true
	case Divide, Modulo:
	}
	if b == 0 {
		return 0, false
	}
	quotient, remainder := a/b, a%b
	if remainder != 0 && remainder < 0 != (b < 0) {
		quotient, remainder = quotient-1, remainder+b
	}
	if op == Divide {
		return quotient, true
	}
	return remainder, true
}

// Interval is the integers from Low to High.
type Interval struct{ Low, High int }

// Has reports whether n is in the interval.
func (i Interval) Has(n int) bool { return i.Low <= n && n <= i.High }

// Includes reports whether all of j is in i.
func (i Interval) Includes(j Interval) bool { return i.Low <= j.Low && j.High <= i.High }

// Bounds returns an interval that has every value of a numeric term but none and Infinity, in each world that an
// engine can hold. It reports false if the term, or a part of it, could overflow there.
func Bounds(t Term) (Interval, bool) { return bounds(t, MaxObjects) }

// Values is Bounds for worlds of any size. A claim about worlds that no engine has seen must rest on this.
func Values(t Term) Interval {
	if values, fits := bounds(t, maxTuples); fits {
		return values
	} else if sum, ok := t.(*Sum); ok && Values(sum.Body).Low >= 0 {
		return Interval{High: Infinity}
	}
	return Integers.Range
}

// bounds is interval arithmetic (Moore, "Interval Analysis", 1966), for worlds with at most so many objects.
func bounds(t Term, objects int) (Interval, bool) {
	switch t := t.(type) {
	case Number:
		return Interval{Low: int(t), High: int(t)}, true
	case *Arithmetic:
		left, leftFits := bounds(t.Left, objects)
		right, rightFits := bounds(t.Right, objects)
		result, fits := t.Op.Bounds(left, right)
		return result, fits && leftFits && rightFits
	case *Count:
		return Interval{High: mostTuples(t.Vars, objects)}, true
	case *Sum:
		each, eachFits := bounds(t.Body, objects)
		total, fits := Times.Bounds(each, Interval{High: mostTuples(t.Vars, objects)})
		return total, fits && eachFits
	case *Constant, *Variable, *Apply, None:
	}
	return SortOf(t).Range, true
}

func mostTuples(vars []*Variable, objects int) int {
	tuples := 1
	for _, v := range vars {
		size := v.Sort.Size()
		if !v.Sort.Finite {
			size += objects
		}
		if tuples > 0 && size > maxTuples/tuples { // a sort of a Closed theory may be empty
			return maxTuples
		}
		tuples *= size
	}
	return tuples
}

// Bounds returns an interval that has every result of the operation, and reports false if one could overflow.
func (op Operator) Bounds(a, b Interval) (Interval, bool) {
	//exhaustive:enforce
	switch op {
	case Plus, Minus, Times:
		return op.corners(a, b)
	case Min:
		return Interval{Low: min(a.Low, b.Low), High: min(a.High, b.High)}, true
	case Max:
		return Interval{Low: max(a.Low, b.Low), High: max(a.High, b.High)}, true
	case Modulo:
		return Interval{Low: min(0, b.Low+1), High: max(0, b.High-1)}, true
	case Distance:
		d, fits := Minus.Bounds(a, b)
		return Interval{Low: max(0, d.Low, -d.High), High: max(-d.Low, d.High)}, fits
	case Divide:
	}
	var quotients []int // the extremes are at the ends of the divisor's positive and negative parts
	for _, divisor := range [...]int{b.Low, -1, 1, b.High} {
		if divisor != 0 && b.Has(divisor) {
			low, _ := Divide.Of(a.Low, divisor)
			high, _ := Divide.Of(a.High, divisor)
			quotients = append(quotients, low, high)
		}
	}
	if quotients == nil {
		return Interval{}, true
	}
	return Interval{Low: slices.Min(quotients), High: slices.Max(quotients)}, true
}

// corners bounds an operation that takes its extremes at the ends of its operands.
func (op Operator) corners(a, b Interval) (Interval, bool) {
	hull := Interval{Low: Infinity, High: -Infinity}
	for _, x := range [...]int{a.Low, a.High} {
		for _, y := range [...]int{b.Low, b.High} {
			if op.overflows(x, y) {
				return Interval{}, false
			}
			z, _ := op.Of(x, y)
			hull = Interval{Low: min(hull.Low, z), High: max(hull.High, z)}
		}
	}
	return hull, true
}

// overflows reports whether a sum, difference or product is as far from 0 as Infinity.
func (op Operator) overflows(x, y int) bool {
	magnitude := func(n int) uint { return uint(max(n, -n)) }
	if op == Times {
		high, low := bits.Mul(magnitude(x), magnitude(y))
		return high > 0 || low >= Infinity
	}
	if op == Minus {
		y = -y
	}
	if x < 0 != (y < 0) {
		return magnitude(x+y) >= Infinity
	}
	return magnitude(x)+magnitude(y) >= Infinity
}
