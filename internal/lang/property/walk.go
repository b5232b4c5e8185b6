package property

import "iter"

// Subformulas yields f and everything below it, parents first.
func (f *Formula) Subformulas() iter.Seq[*Formula] {
	return func(yield func(*Formula) bool) { f.walk(yield) }
}

func (f *Formula) walk(yield func(*Formula) bool) bool {
	return f == nil || yield(f) && f.Left.walk(yield) && f.Right.walk(yield)
}

// HasPattern reports whether f is about the steps that match an action pattern.
func (f *Formula) HasPattern() bool {
	return (f.Op == Diamond || f.Op == Box || f.Op == Enabled || f.Op == Does) && f.Index != AnyMove
}

// Apply returns the formula with the prefix operators before it, outermost first. Modalities range
// over every move.
func Apply(f *Formula, ops ...Op) *Formula {
	for i := len(ops) - 1; i >= 0; i-- {
		f = &Formula{Op: ops[i], Left: f, Index: AnyMove}
	}
	return f
}

// Copy returns a copy of a closed formula, with edit applied to each of its nodes.
func (f *Formula) Copy(edit func(*Formula)) *Formula {
	copies := map[*Formula]*Formula{}
	var visit func(*Formula) *Formula
	visit = func(f *Formula) *Formula {
		if f == nil {
			return nil
		}
		g := new(*f)
		copies[f] = g
		g.Binder, g.Left, g.Right = copies[f.Binder], visit(f.Left), visit(f.Right)
		edit(g)
		return g
	}
	return visit(f)
}

// IsClosed reports whether every fixpoint variable in f is bound in it.
func (f *Formula) IsClosed() bool {
	binders := map[*Formula]bool{}
	for g := range f.Subformulas() {
		binders[g] = true
		if g.Op == Var && !binders[g.Binder] {
			return false
		}
	}
	return true
}
