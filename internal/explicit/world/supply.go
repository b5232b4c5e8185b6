package world

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// selectivity ranks a goal as a source of values: the higher, the fewer it is likely to give. It is
// 0 for a goal that cannot supply any.
func selectivity(goal theory.Formula, bound scope) int {
	const equation, atom, compound = 1000, 100, 50
	if v, _ := solve(goal, bound); v != nil {
		return equation
	} else if facts, ok := factsOf(goal, bound); ok {
		return atom + len(facts.Args) - 2*len(bound.missing(theory.FreeVariables(facts)))
	}
	_, isExists := goal.(theory.Exists)
	_, isOr := goal.(theory.Or)
	supplied := func(v *theory.Variable) bool { return supplies(goal, v, bound) }
	if (isExists || isOr) && slices.ContainsFunc(bound.missing(theory.FreeVariables(goal)), supplied) {
		return compound
	}
	return 0
}

// supplies reports whether v is range-restricted in f: confined to the facts, or determined by terms in scope.
func supplies(f theory.Formula, v *theory.Variable, bound scope) bool {
	switch f := f.(type) {
	case theory.Exists:
		if v.Sort.Numeric { // the inner variables may well have fewer values to try
			bound = bound.with(f.Vars...)
		}
		return supplies(f.Body, v, bound)
	case theory.And:
		return slices.ContainsFunc(f, func(g theory.Formula) bool { return supplies(g, v, bound) })
	case theory.Or:
		return !slices.ContainsFunc(f, func(g theory.Formula) bool { return !supplies(g, v, bound) })
	case theory.Bool, theory.Atom, theory.Equal, theory.Less, theory.Extension, theory.Does, theory.Not, theory.Iff, theory.Forall, theory.AtLeast:
	}
	solved, _ := solve(f, bound)
	facts, _ := factsOf(f, bound)
	return solved == v || slices.Contains(facts.Args, theory.Term(v))
}

// solve restates an equation as v = t, where v has no value and t is in scope. It returns nil if it cannot.
func solve(goal theory.Formula, bound scope) (*theory.Variable, theory.Term) {
	eq, ok := goal.(theory.Equal)
	if !ok || bound.has(eq.Left) == bound.has(eq.Right) {
		return nil, nil
	}
	unknown, known := eq.Left, eq.Right
	if bound.has(unknown) {
		unknown, known = known, unknown
	}
	if v, ok := unknown.(*theory.Variable); ok {
		return v, known
	}
	sum, ok := unknown.(*theory.Arithmetic)
	if _, mayBeInfinite := known.(*theory.Count); !ok || mayBeInfinite || !theory.IsDefined(sum) {
		return nil, nil
	}
	switch leftKnown := bound.has(sum.Left); {
	case sum.Op == theory.Plus && leftKnown:
		unknown, known = sum.Right, &theory.Arithmetic{Op: theory.Minus, Left: known, Right: sum.Left}
	case sum.Op == theory.Plus:
		unknown, known = sum.Left, &theory.Arithmetic{Op: theory.Minus, Left: known, Right: sum.Right}
	case sum.Op == theory.Minus && leftKnown:
		unknown, known = sum.Right, &theory.Arithmetic{Op: theory.Minus, Left: sum.Left, Right: known}
	case sum.Op == theory.Minus:
		unknown, known = sum.Left, &theory.Arithmetic{Op: theory.Plus, Left: known, Right: sum.Right}
	default:
		return nil, nil
	}
	if _, fits := theory.Bounds(known); !fits {
		return nil, nil
	}
	return solve(theory.Equal{Left: unknown, Right: known}, bound)
}

// factsOf returns an atom whose facts give values to variables of a goal, and which holds if the goal does. That is
// the goal itself, or says that a function in it has a value.
func factsOf(goal theory.Formula, bound scope) (theory.Atom, bool) {
	var defined []theory.Term
	switch goal := goal.(type) {
	case theory.Atom:
		return goal, len(bound.missing(theory.FreeVariables(goal))) > 0
	case theory.Less:
		defined = theory.Arguments(goal)
	case theory.Equal:
		if theory.IsDefined(goal.Left) || theory.IsDefined(goal.Right) {
			defined = theory.Arguments(goal)
		}
	case theory.Not:
		if eq, ok := goal.Body.(theory.Equal); ok && slices.Contains(theory.Arguments(eq), theory.Term(theory.None{})) {
			defined = theory.Arguments(eq)
		}
	case theory.Bool, theory.Extension, theory.Does, theory.And, theory.Or, theory.Iff, theory.Exists, theory.Forall, theory.AtLeast:
	}
	for i := 0; i < len(defined); i++ {
		if apply, ok := defined[i].(*theory.Apply); ok && slices.ContainsFunc(apply.Args, bound.lacks) {
			return anyValue(apply), true
		} else if _, skipsNone := defined[i].(*theory.Sum); !skipsNone {
			defined = append(defined, theory.Subterms(defined[i])...)
		}
	}
	return theory.Atom{}, false
}

// findsPlaces recognises F(x) != none, where x has no value. The facts of F need no further test then.
func findsPlaces(goal theory.Formula, bound scope) bool {
	place, ok := valued(goal)
	return ok && slices.ContainsFunc(place.Args, bound.lacks)
}

// limits returns the terms in scope that the goals say v is not below, and those that they say it is not above.
func limits(v *theory.Variable, goals []theory.Formula, bound scope) (lows, highs []theory.Term) {
	for _, goal := range goals {
		less, _ := goal.(theory.Less)
		if not, ok := goal.(theory.Not); ok {
			if denied, ok := not.Body.(theory.Less); ok && theory.IsDefined(denied.Left) && theory.IsDefined(denied.Right) {
				less = theory.Less{Left: denied.Right, Right: denied.Left}
			}
		}
		if less.Right == v && bound.has(less.Left) {
			lows = append(lows, less.Left)
		} else if less.Left == v && bound.has(less.Right) {
			highs = append(highs, less.Right)
		}
	}
	return lows, highs
}
