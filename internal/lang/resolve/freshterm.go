package resolve

import (
	"fmt"
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
)

// reduce returns the literal that a compound term surely equals, or else the term.
func (w *partialWorld) reduce(t theory.Term) theory.Term {
	switch t := t.(type) {
	case *theory.Apply:
		if w.isInNoFact(t.Args) {
			return theory.None{}
		}
	case *theory.Arithmetic:
		w.steps++
		left, right := w.reduce(t.Left), w.reduce(t.Right)
		a, isLeftFixed := left.(theory.Number)
		b, isRightFixed := right.(theory.Number)
		n, isDefined := t.Op.Of(int(a), int(b))
		switch {
		case left == theory.None{} || right == theory.None{} || isLeftFixed && isRightFixed && !isDefined:
			return theory.None{}
		case isLeftFixed && isRightFixed:
			return theory.Number(n)
		}
	case *theory.Count:
		if _, most := w.count(t.Vars, t.Body); most == 0 {
			return theory.Number(0)
		}
	case *theory.Sum:
		if w.steps >= splitBudget {
			break // each sum reads its body twice, so nested ones take exponential time
		} else if _, most := w.count(t.Vars, contributes(t.Body)); most == 0 {
			return theory.Number(0)
		}
	case *theory.Constant, *theory.Variable, theory.Number, theory.None:
	}
	return t
}

// contributes says that a term adds something to a sum.
func contributes(t theory.Term) theory.Formula {
	return theory.Or{theory.Less{Left: t, Right: theory.Number(0)}, theory.Less{Left: theory.Number(0), Right: t}}
}

// isInNoFact reports whether one of the terms is surely fresh or none.
func (w *partialWorld) isInNoFact(terms []theory.Term) bool {
	w.steps += len(terms)
	return slices.ContainsFunc(terms, func(t theory.Term) bool {
		if v, ok := t.(*theory.Variable); ok {
			return w.otherFresh[v] || w.denotesFresh(v) == property.Yes
		}
		return w.reduce(t) == theory.None{}
	})
}

func (w *partialWorld) equal(a, b theory.Term) property.Truth {
	a, b = w.reduce(a), w.reduce(b)
	_, aLiteral := theory.Literal(a)
	_, bLiteral := theory.Literal(b)
	switch {
	case a == b || aLiteral && bLiteral:
		return property.Definite(a == b)
	case a == theory.None{} && isNeverNone(b), b == theory.None{} && isNeverNone(a):
		return property.No
	}
	switch left, right := w.denotesFresh(a), w.denotesFresh(b); {
	case left == property.Yes:
		return right
	case right == property.Yes:
		return left
	}
	if value := w.fact("=", []theory.Term{b, a}); value != property.Unknown {
		return value
	}
	return w.fact("=", []theory.Term{a, b})
}

func isNeverNone(t theory.Term) bool {
	switch t.(type) {
	case *theory.Apply, *theory.Arithmetic, theory.None:
		return false
	case *theory.Constant, *theory.Variable, theory.Number, *theory.Count, *theory.Sum:
	}
	return true
}

func (w *partialWorld) less(f theory.Less) property.Truth {
	left, right := w.reduce(f.Left), w.reduce(f.Right)
	a, isLeftFixed := left.(theory.Number)
	b, isRightFixed := right.(theory.Number)
	switch {
	case left == theory.None{} || right == theory.None{}:
		return property.No
	case isLeftFixed && isRightFixed:
		return property.Definite(a < b || f.OrEqual && a == b)
	case f.OrEqual:
		return w.fact("<=", []theory.Term{left, right})
	}
	return w.fact("<", []theory.Term{left, right})
}

// appendKey spells terms so that those spelt alike are equal. It returns nil if one has no single value.
func (w *partialWorld) appendKey(key []byte, terms []theory.Term) []byte {
	for _, t := range terms {
		switch t := t.(type) {
		case *theory.Variable:
			if w.bound[t] {
				return nil
			}
			key = fmt.Appendf(key, " %p", t)
		case *theory.Constant, theory.Number, theory.None:
			o, _ := theory.Literal(t)
			key = fmt.Appendf(key, " %p:%d", o.Sort, o.Index)
		case *theory.Apply:
			key = w.appendKey(fmt.Appendf(key, " %p", t.Function), t.Args)
		case *theory.Arithmetic:
			key = w.appendKey(fmt.Appendf(key, " op%d", t.Op), theory.Subterms(t))
		case *theory.Count, *theory.Sum:
			return nil
		}
		if key == nil {
			return nil
		}
	}
	return key
}
