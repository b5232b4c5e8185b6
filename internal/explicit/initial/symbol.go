package initial

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// symbol returns what stands for a term under the hypothesis.
func (e *evaluator) symbol(t theory.Term) *symbol {
	switch t := t.(type) {
	case *theory.Constant, theory.Number:
		return e.constant(t)
	case *theory.Variable:
		for _, b := range e.bound {
			if b.variable == t {
				return b.symbol
			}
		}
		return e.witness(e.scope[t])
	case theory.None:
		return &symbol{accounted: true, partial: true}
	case *theory.Apply:
		return e.application(t)
	case *theory.Arithmetic:
		divides := t.Op == theory.Divide || t.Op == theory.Modulo
		return &symbol{varies: true, partial: divides || e.symbol(t.Left).partial || e.symbol(t.Right).partial}
	case *theory.Count, *theory.Sum:
	}
	return &symbol{varies: true}
}

func (e *evaluator) symbols(terms []theory.Term) []*symbol {
	return seq.Map(terms, e.symbol)
}

// application returns the value in a supposed tuple with these arguments, since a function has no other, or else a
// new symbol.
func (e *evaluator) application(t *theory.Apply) *symbol {
	f, args := t.Function, e.symbols(t.Args)
	for _, known := range e.literals {
		if known.fluent == f && known.value && slices.Equal(known.args[:len(args)], args) {
			return known.args[len(args)]
		}
	}
	s := &symbol{partial: f.IsPartial, accounted: e.bounds.size(column{fluent: f, index: len(args)}) != infinite}
	for i, arg := range args {
		s.varies = s.varies || arg.varies
		s.partial = s.partial || arg.partial || !f.Params[i].Sort.Range.Includes(theory.Values(t.Args[i]))
	}
	return s
}

// defined returns the most subjects for which none of the terms is none.
func (e *evaluator) defined(terms ...theory.Term) amount {
	least := infinite
	for _, t := range terms {
		switch t := t.(type) {
		case theory.None:
			return 0
		case *theory.Apply:
			tuple := literal{fluent: t.Function, args: append(e.symbols(t.Args), e.symbol(t)), value: true}
			least = min(least, e.atom(tuple), e.defined(t.Args...))
		case *theory.Arithmetic:
			least = min(least, e.defined(t.Left, t.Right))
		case *theory.Constant, *theory.Variable, theory.Number, *theory.Count, *theory.Sum:
		}
	}
	return least
}

// equation returns the most subjects for which a = b has the value, by what b says of a.
func (e *evaluator) equation(a, b theory.Term, value, varies bool) amount {
	_, isNone := b.(theory.None)
	switch {
	case isNone && !value:
		return e.defined(a)
	case isNone && !e.symbol(a).partial:
		return 0
	case !value || e.symbol(b).partial:
		return infinite
	}
	return min(e.defined(a), e.atMost(a, highest(b), varies))
}

// less returns the most subjects for which a comparison has the value.
func (e *evaluator) less(f theory.Less, value, varies bool) amount {
	low, high, orEqual := f.Left, f.Right, f.OrEqual
	if !value {
		if e.symbol(low).partial || e.symbol(high).partial {
			return infinite
		}
		low, high, orEqual = high, low, !orEqual
	}
	most := highest(high)
	if !orEqual {
		most--
	}
	return min(e.defined(low, high), e.atMost(low, most, varies))
}

// highest returns a number that a term does not exceed.
func highest(t theory.Term) int {
	if _, counts := t.(*theory.Count); counts {
		return theory.Infinity
	}
	return theory.Values(t).High
}

// atMost returns the most subjects for which a term is a number up to most, by the counts that it adds up.
func (e *evaluator) atMost(t theory.Term, most int, varies bool) amount {
	if most > maxUnknowns || most < -maxUnknowns {
		return infinite // which says too little to ground
	}
	if count, ok := t.(*theory.Count); ok {
		return e.count(theory.AtLeast{N: most + 1, Vars: count.Vars, Body: count.Body}, false, varies)
	}
	sum, ok := t.(*theory.Arithmetic)
	if !ok || sum.Op != theory.Plus {
		return infinite
	}
	left, right := theory.Values(sum.Left), theory.Values(sum.Right)
	return min(e.atMost(sum.Left, most-right.Low, varies), e.atMost(sum.Right, most-left.Low, varies))
}
