package reference

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// mostTuples is more facts than a world can have.
const mostTuples = 1 << 32

// isAlwaysIn reports whether a term is in a sort whatever the world and the variables are.
func isAlwaysIn(t theory.Term, sort *theory.Sort) bool {
	return !mayBeNone(t) && isNeverOutside(t, sort)
}

// isNeverOutside is isAlwaysIn, but allows none.
func isNeverOutside(t theory.Term, sort *theory.Sort) bool {
	return !sort.Numeric || t == theory.None{} || sort.Range.Includes(span(t))
}

func areAlwaysIn(args []theory.Term, params []*theory.Variable) bool {
	return slices.EqualFunc(args, params[:len(args)], func(t theory.Term, v *theory.Variable) bool { return isAlwaysIn(t, v.Sort) })
}

func mayBeNone(t theory.Term) bool {
	switch t := t.(type) {
	case theory.None:
		return true
	case *theory.Apply:
		return t.Function.IsPartial || !areAlwaysIn(t.Args, t.Function.Params)
	case *theory.Arithmetic:
		return mayBeNone(t.Left) || mayBeNone(t.Right) || divides(t.Op) && span(t.Right).Has(0)
	case *theory.Constant, *theory.Variable, theory.Number, *theory.Count, *theory.Sum:
	}
	return false
}

// span has every number that a term can be, by interval arithmetic (Moore, "Interval Analysis", 1966).
func span(t theory.Term) theory.Interval {
	switch t := t.(type) {
	case theory.Number:
		return theory.Interval{Low: int(t), High: int(t)}
	case *theory.Arithmetic:
		return spanOf(t.Op, span(t.Left), span(t.Right))
	case *theory.Count:
		return theory.Interval{High: tuplesOf(t.Vars)}
	case *theory.Sum:
		terms := theory.Interval{High: tuplesOf(t.Vars)}
		if !mayBeNone(t.Body) && allFinite(t.Vars) {
			terms.Low = terms.High
		}
		return spanOf(theory.Times, terms, span(t.Body))
	case *theory.Constant, *theory.Variable, theory.None, *theory.Apply:
	}
	return theory.SortOf(t).Range
}

func allFinite(vars []*theory.Variable) bool {
	return !slices.ContainsFunc(vars, func(v *theory.Variable) bool { return !v.Sort.Finite })
}

// tuplesOf is the most tuples that a finite count over the variables can find.
func tuplesOf(vars []*theory.Variable) int {
	if !allFinite(vars) {
		return mostTuples
	}
	n := 1
	for _, v := range vars {
		if n > theory.Infinity/v.Sort.Size() {
			return theory.Infinity
		}
		n *= v.Sort.Size()
	}
	return n
}

func spanOf(op theory.Operator, a, b theory.Interval) theory.Interval {
	if mayOverflow(op, a, b) {
		return theory.Integers.Range
	}
	rights := []int{b.Low, b.High}
	if divides(op) {
		rights = slices.DeleteFunc(append(rights, -1, 1), func(n int) bool { return n == 0 || !b.Has(n) })
	}
	if len(rights) == 0 { // it is always none
		return theory.Interval{}
	}
	if op == theory.Modulo && (b.Low != b.High || compute(theory.Divide, a.Low, b.Low) != compute(theory.Divide, a.High, b.Low)) {
		return spanOfRemainder(a, b)
	}
	// What is left is monotone in each operand, but for a distance, which falls to 0 where they meet.
	var corners []int
	for _, right := range rights {
		corners = append(corners, compute(op, a.Low, right), compute(op, a.High, right))
	}
	if op == theory.Distance && !isEmpty(meet(a, b)) {
		corners = append(corners, 0)
	}
	return theory.Interval{Low: slices.Min(corners), High: slices.Max(corners)}
}

// mayOverflow errs towards yes. The worlds that spans allow for are larger than those for which terms are known to fit.
func mayOverflow(op theory.Operator, a, b theory.Interval) bool {
	x, y := max(-a.Low, a.High), max(-b.Low, b.High)
	if op == theory.Times {
		return y > 0 && x > theory.Infinity/y
	}
	return (op == theory.Plus || op == theory.Minus || op == theory.Distance) && x > theory.Infinity-y
}

func spanOfRemainder(a, b theory.Interval) theory.Interval {
	remainder := theory.Interval{Low: min(0, b.Low+1), High: max(0, b.High-1)}
	if a.Low >= 0 {
		remainder.High = min(remainder.High, a.High)
	}
	if a.High <= 0 {
		remainder.Low = max(remainder.Low, a.Low)
	}
	return remainder
}

var noNumbers = theory.Interval{Low: 1}

func isEmpty(i theory.Interval) bool { return i.Low > i.High }

func meet(i, j theory.Interval) theory.Interval {
	return theory.Interval{Low: max(i.Low, j.Low), High: min(i.High, j.High)}
}

func hull(i, j theory.Interval) theory.Interval {
	switch {
	case isEmpty(i):
		return j
	case isEmpty(j):
		return i
	}
	return theory.Interval{Low: min(i.Low, j.Low), High: max(i.High, j.High)}
}
