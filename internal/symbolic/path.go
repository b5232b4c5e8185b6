package symbolic

import (
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/seq"
)

// path is a path formula in negation normal form.
type path struct {
	op          pathOperator
	left, right *path    // the only operand is left
	state       *formula // of a pathState
	pattern     int      // of a pathDoes or a pathAvoids
}

type pathOperator uint8

const (
	pathState pathOperator = iota
	pathAnd
	pathOr
	pathDoes
	pathAvoids // the negation of pathDoes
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
		t.isOutside = t.isOutside || f.Op != property.Does
		return &path{op: choose(sign, pathDoes, pathAvoids), pattern: f.Index}
	}
}

func combine(op pathOperator, left, right *path) *path {
	if left.op == pathState && right.op == pathState {
		return &path{state: junction(op == pathAnd, left.state, right.state)}
	}
	return &path{op: op, left: left, right: right}
}

// isLiteral reports whether p is a state formula, or says that the next step does or does not match a pattern.
func (p *path) isLiteral() bool { return p.op == pathState || p.op == pathDoes || p.op == pathAvoids }

func (p *path) isEventuality() bool { return p.op == pathFinally && p.left.isLiteral() }

// recurs reports whether p is GF of a literal. That is true of a path just if it is true of any suffix.
func (p *path) recurs() bool { return p.op == pathGlobally && p.left.isEventuality() }

// response respells G(calm | F reply), for a literal reply. Either replies go on for ever, or all is calm after the last.
func response(calm, eventually *path) *path {
	always := &path{op: pathGlobally, left: calm}
	last := &path{op: pathFinally, left: combine(pathAnd, eventually.left, &path{op: pathNext, left: always})}
	return combine(pathOr, &path{op: pathGlobally, left: eventually}, combine(pathOr, always, last))
}

// confinement is what some formulas demand of each state of a path, and of each step.
type confinement struct {
	states []*formula
	steps  selector
}

// add reports whether p demands only such things.
func (c *confinement) add(p *path) bool {
	switch p.op {
	case pathState:
		c.states = append(c.states, p.state)
	case pathAvoids:
		c.steps = c.steps.avoiding(p.pattern)
	default:
		return p.op == pathAnd && c.add(p.left) && c.add(p.right)
	}
	return true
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
		case p.op == pathGlobally && p.left.op == pathOr && p.left.right.isEventuality():
			return with(response(p.left.left, p.left.right))
		case p.op == pathGlobally && p.left.op == pathOr && p.left.left.isEventuality():
			return with(response(p.left.right, p.left.left))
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
	within := &confinement{steps: timeSteps}
	switch {
	case len(pending)+len(recurring) == 0:
		return constant(true)
	case all(func(p *path) bool { return p.op == pathGlobally && within.add(p.left) }):
		return forEver(within, recurring)
	case all(isImmediate):
		return t.step(pending, recurring)
	case all(func(p *path) bool { return isImmediate(p) || p.op == pathGlobally && within.add(p.left) }):
		return t.some(append(seq.Map(pending, unfolded), recurring...)...)
	case len(pending) > 1:
		return nil
	case pending[0].op == pathFinally:
		return newFormula(opUntil, constant(true), then(pending[0].left)).over(timeSteps)
	case pending[0].op == pathUntil && within.add(pending[0].left):
		return newFormula(opUntil, newFormula(opAnd, within.states...), then(pending[0].right)).over(within.steps)
	}
	return nil
}

func isImmediate(p *path) bool { return p.op == pathNext || p.isLiteral() }

// unfolded respells G p as p & X G p.
func unfolded(p *path) *path {
	if p.op != pathGlobally {
		return p
	}
	return combine(pathAnd, p.left, &path{op: pathNext, left: p})
}

func forEver(within *confinement, recurring []*path) *formula {
	always := &formula{op: opAlways, steps: within.steps}
	operands := []*formula{newFormula(opAnd, within.states...)}
	for _, p := range recurring {
		switch goal, steps := p.left.left, within.steps; goal.op {
		case pathState:
			operands = append(operands, goal.state)
		case pathDoes:
			steps.pattern = goal.pattern
			always.again = append(always.again, steps)
		default:
			always.again = append(always.again, steps.avoiding(goal.pattern))
		}
	}
	always.setOperands(operands...)
	return always
}

// step is temporal for conjuncts about the next step.
func (t *translator) step(pending, later []*path) *formula {
	steps := timeSteps
	for _, p := range pending {
		switch {
		case p.op == pathNext:
			later = append(later, p.left)
		case p.op == pathAvoids:
			steps = steps.avoiding(p.pattern)
		case steps.pattern != property.AnyMove:
			return nil
		default:
			steps.pattern = p.pattern
		}
	}
	rest := t.some(later...)
	next := newFormula(opNext, rest).over(steps)
	if steps.pattern != property.AnyMove {
		return next
	}
	return newFormula(opOr, next, newFormula(opStay, rest))
}
