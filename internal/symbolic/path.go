package symbolic

import (
	"slices"

	"ken.example/ken/internal/lang/property"
)

// path is a path formula in negation normal form.
type path struct {
	op          pathOperator
	left, right *path    // the only operand is left
	state       *formula // of a pathState
	pattern     int      // of a pathDoes
}

type pathOperator uint8

const (
	pathState pathOperator = iota
	pathAnd
	pathOr
	pathDoes
	pathNext
	pathFinally
	pathGlobally
	pathUntil
)

// maxPathParts bounds the work on the path formulas of a property, since taking them apart can double them.
const maxPathParts = 1 << 14

func (t *translator) isTooLarge() bool {
	t.pathParts++
	t.isOutside = t.isOutside || t.pathParts > maxPathParts
	return t.isOutside
}

// path translates a path formula, or its negation.
func (t *translator) path(f *property.Formula, sign bool) *path {
	choose := func(positive bool, op, dual pathOperator) pathOperator {
		if positive {
			return op
		}
		return dual
	}
	switch {
	case t.isTooLarge():
		return &path{state: constant(false)}
	case !f.IsAboutPaths():
		return &path{state: t.state(f, sign)}
	}
	switch f.Op {
	case property.Expansion, property.Instance:
		return t.path(f.Left, sign)
	case property.Not:
		return t.path(f.Left, !sign)
	case property.And, property.Or:
		return combine(choose(sign == (f.Op == property.And), pathAnd, pathOr), t.path(f.Left, sign), t.path(f.Right, sign))
	case property.Implies:
		return combine(choose(sign, pathOr, pathAnd), t.path(f.Left, !sign), t.path(f.Right, sign))
	case property.Next:
		return &path{op: pathNext, left: t.path(f.Left, sign)}
	case property.Finally, property.Globally:
		return &path{op: choose(sign == (f.Op == property.Finally), pathFinally, pathGlobally), left: t.path(f.Left, sign)}
	case property.Until, property.Release, property.WeakUntil:
		// The negation of a U b is !a R !b, which is !b W (!a & !b); that of a W b is !b U (!a & !b).
		left, right := t.path(f.Left, sign), t.path(f.Right, sign)
		if sign == (f.Op == property.Release) {
			left, right = right, combine(pathAnd, left, right)
		}
		until := &path{op: pathUntil, left: left, right: right}
		if sign == (f.Op == property.Until) {
			return until
		}
		return combine(pathOr, until, &path{op: pathGlobally, left: left})
	default:
		t.isOutside = t.isOutside || f.Op != property.Does || !sign
		return &path{op: pathDoes, pattern: f.Index}
	}
}

func combine(op pathOperator, left, right *path) *path {
	if left.op == pathState && right.op == pathState {
		return &path{state: junction(op == pathAnd, left.state, right.state)}
	}
	return &path{op: op, left: left, right: right}
}

// recurs reports whether p is GF of a state formula. That is true of a path just if it is true of any suffix.
func (p *path) recurs() bool {
	return p.op == pathGlobally && p.left.op == pathFinally && p.left.left.op == pathState
}

// some returns the state formula which says that some fair path satisfies all of some path formulas. Every state has a
// fair path, and a fair path stays fair behind any prefix. So E moves inwards past whatever speaks only of a prefix,
// as long as one thing at a time is pending.
func (t *translator) some(conjuncts ...*path) *formula {
	if t.isTooLarge() {
		return constant(false)
	}
	for i, p := range conjuncts {
		with := func(replacement ...*path) *formula {
			return t.some(slices.Concat(conjuncts[:i], replacement, conjuncts[i+1:])...)
		}
		switch {
		case p.op == pathState:
			return newFormula(opAnd, p.state, with())
		case p.op == pathAnd:
			return with(p.left, p.right)
		case p.op == pathOr:
			return newFormula(opOr, with(p.left), with(p.right))
		case p.op == pathGlobally && p.left.op == pathAnd:
			return with(&path{op: pathGlobally, left: p.left.left}, &path{op: pathGlobally, left: p.left.right})
		}
	}
	var recurring, pending []*path
	for _, p := range conjuncts {
		if p.recurs() {
			recurring = append(recurring, p)
		} else {
			pending = append(pending, p)
		}
	}
	out := t.temporal(pending, recurring)
	if out == nil {
		t.isOutside = true
		return constant(false)
	}
	return out
}

// temporal is some for conjuncts that each begin with a temporal operator. It returns nil if they are too many.
func (t *translator) temporal(pending, recurring []*path) *formula {
	all := func(is func(*path) bool) bool {
		return !slices.ContainsFunc(pending, func(p *path) bool { return !is(p) })
	}
	then := func(rest *path) *formula { return t.some(append(slices.Clip(recurring), rest)...) }
	switch {
	case len(pending)+len(recurring) == 0:
		return constant(true)
	case all(func(p *path) bool { return p.op == pathGlobally && p.left.op == pathState }):
		var invariants, goals []*formula
		for _, p := range pending {
			invariants = append(invariants, p.left.state)
		}
		for _, p := range recurring {
			goals = append(goals, p.left.left.state)
		}
		return newFormula(opAlways, slices.Insert(goals, 0, newFormula(opAnd, invariants...))...)
	case all(func(p *path) bool { return p.op == pathNext || p.op == pathDoes }):
		return t.step(pending, recurring)
	case len(pending) > 1:
		return nil
	case pending[0].op == pathFinally:
		return newFormula(opUntil, constant(true), then(pending[0].left)).over(timeSteps)
	case pending[0].op == pathUntil && pending[0].left.op == pathState:
		return newFormula(opUntil, pending[0].left.state, then(pending[0].right)).over(timeSteps)
	}
	return nil
}

// step is temporal for conjuncts about the next step.
func (t *translator) step(pending, later []*path) *formula {
	steps := timeSteps
	for _, p := range pending {
		if p.op == pathNext {
			later = append(later, p.left)
		} else if steps == timeSteps {
			steps = matching(p.pattern)
		} else {
			return nil
		}
	}
	rest := t.some(later...)
	next := newFormula(opNext, rest).over(steps)
	if steps != timeSteps {
		return next
	}
	return newFormula(opOr, next, newFormula(opStay, rest))
}
