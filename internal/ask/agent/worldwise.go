package agent

import (
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
)

// worldwise translates formulas about beliefs into formulas about worlds: if the translation is true
// offline of every world of a belief, the formula has the given value there. It works because each world
// after a move is an offline successor of a world before it. Where nothing transfers, it gives false.
type worldwise struct {
	queries []theory.Query
	binders map[*property.Formula]*property.Formula
}

var never = &property.Formula{Op: property.False}

func (w worldwise) translate(f *property.Formula, value bool) *property.Formula {
	is := func(op, dual property.Op) bool { return value && f.Op == op || !value && f.Op == dual }
	switch {
	case f.Op == property.Not:
		return w.translate(f.Left, !value)
	case f.Op == property.Expansion || f.Op == property.Instance:
		return w.translate(f.Left, value)
	case is(property.True, property.False):
		return &property.Formula{Op: property.True}
	case f.Op == property.Atom && value:
		return f
	case f.Op == property.Atom:
		return property.Apply(f, property.Not)
	case f.Op == property.Var:
		return &property.Formula{Op: property.Var, Binder: w.binders[f.Binder], Text: f.Text}
	case is(property.And, property.Or), f.Op == property.Implies && !value:
		return both(w.translate(f.Left, value || f.Op == property.Implies), w.translate(f.Right, value))
	case is(property.Or, property.And), f.Op == property.Implies:
		return w.either(f.Left, value && f.Op != property.Implies, f.Right, value)
	case is(property.Box, property.Diamond), f.Op == property.Force && !value:
		box := &property.Formula{Op: property.Box, Index: f.Index, Text: f.Text, Left: w.translate(f.Left, value)}
		if f.Op == property.Force {
			box.Index = property.AnyMove
		}
		return box
	case f.Op == property.Mu || f.Op == property.Nu:
		fixpoint := &property.Formula{Op: property.Mu, Text: f.Text}
		w.binders[f] = fixpoint
		if is(property.Nu, property.Mu) {
			fixpoint.Op = property.Nu
		}
		fixpoint.Left = w.translate(f.Left, value)
		return fixpoint
	case f.Op == property.Ensure && !value:
		return always(w.translate(f.Left, false))
	case is(property.AllPaths, property.SomePath):
		return w.translate(f.Left, value)
	case is(property.Globally, property.Finally):
		return always(w.translate(f.Left, value))
	case f.Op == property.Next: // a belief may be a dead end where no world is, and then repeats
		then := w.translate(f.Left, value)
		return both(then, property.Apply(then, property.Box))
	}
	return never
}

func both(left, right *property.Formula) *property.Formula {
	if left == never || right == never {
		return never
	}
	return &property.Formula{Op: property.And, Left: left, Right: right}
}

// always is AG f, written as a fixpoint if f has free variables.
func always(f *property.Formula) *property.Formula {
	if f == never {
		return never
	} else if f.IsClosed() {
		return property.Apply(f, property.AllPaths, property.Globally)
	}
	fixpoint := &property.Formula{Op: property.Nu, Text: "Always"}
	again := &property.Formula{Op: property.Var, Binder: fixpoint, Text: fixpoint.Text}
	fixpoint.Left = both(f, property.Apply(again, property.Box))
	return fixpoint
}

// either handles a disjunction. Worlds may each pick their own side only if one world is enough to make
// one of the sides true.
func (w worldwise) either(left *property.Formula, leftValue bool, right *property.Formula, rightValue bool) *property.Formula {
	l, r := w.translate(left, leftValue), w.translate(right, rightValue)
	switch {
	case l == never:
		return r
	case r != never && (w.oneWorldDecides(left, leftValue) || w.oneWorldDecides(right, rightValue)):
		return &property.Formula{Op: property.Or, Left: l, Right: r}
	}
	return l
}

func (w worldwise) oneWorldDecides(f *property.Formula, value bool) bool {
	switch f.Op {
	case property.Not:
		return w.oneWorldDecides(f.Left, !value)
	case property.Expansion, property.Instance:
		return w.oneWorldDecides(f.Left, value)
	case property.Atom:
		return w.queries[f.Index].Possible == value
	case property.Or, property.And:
		return (f.Op == property.Or) == value && w.oneWorldDecides(f.Left, value) && w.oneWorldDecides(f.Right, value)
	}
	return false
}
