package ground

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
)

// supposer reasons by cases about a step. It is sound but not complete: it knows that a cell has one value, and
// recognises a formula that it has supposed.
type supposer struct {
	*grounder
	trail    []undo
	supposed []task.Formula // those that are no literals
}

// cell is the value of a function at one place, or of a counter.
type cell struct {
	bounds theory.Interval // by what is supposed
}

// supposable is the part of a row that a supposer uses.
type supposable struct {
	supposed property.Truth
	cell     *cell           // nil for a relation
	values   theory.Interval // those of the cell for which the row holds
}

type undo struct {
	row    *row
	bounds theory.Interval
}

// cellOf returns the cell of a row, or nil.
func cellOf(r *row) *cell {
	if t := r.table; r.cell == nil && t.fluent != nil && t.fluent.IsFunction {
		last := len(r.args) - 1
		place := string(t.keyOf(r.args[:last]))
		if t.cells[place] == nil {
			t.cells[place] = &cell{bounds: theory.Integers.Range}
		}
		r.cell, r.values = t.cells[place], theory.Interval{Low: r.args[last], High: r.args[last]}
	}
	return r.cell
}

// refutes reports whether a literal is false by what is supposed.
func (s *supposer) refutes(l task.Literal) bool {
	r := s.rows[l.Atom()]
	switch c := cellOf(r); {
	case r.supposed != property.Unknown:
		return r.supposed != property.Definite(l.Value())
	case c == nil:
		return false
	case l.Value():
		return r.values.High < c.bounds.Low || c.bounds.High < r.values.Low
	default:
		return r.values.Includes(c.bounds)
	}
}

// simplify folds what is supposed into a formula.
func (s *supposer) simplify(f task.Formula) task.Formula {
	if f.Operands() == 0 {
		return f
	}
	s.meter.Add(f.Operands() + len(s.supposed))
	for i := range s.supposed {
		if isSame := matches(&f, &s.supposed[i], false); isSame || matches(&f, &s.supposed[i], true) {
			return task.Const(isSame)
		}
	}
	if len(f.Parts) == 0 && !slices.ContainsFunc(f.Literals, func(l task.Literal) bool { return s.refutes(l) || s.refutes(l.Not()) }) {
		return f
	}
	need, operands := f.Need, make([]task.Formula, 0, len(f.Parts))
	for i, l := range f.Literals {
		if s.refutes(l.Not()) {
			need--
		} else if !s.refutes(l) {
			operands = append(operands, task.Formula{Need: 1, Literals: f.Literals[i : i+1 : i+1]})
		}
	}
	for _, part := range f.Parts {
		operands = append(operands, s.simplify(part))
	}
	return task.AtLeast(need, operands...)
}

// matches reports whether f is written as g is or, if negated, as its Not is.
func matches(f, g *task.Formula, negated bool) bool {
	need := g.Need
	if negated {
		need = g.Operands() - need + 1
	}
	return f.Need == need &&
		slices.EqualFunc(f.Literals, g.Literals, func(a, b task.Literal) bool { return a.Atom() == b.Atom() && (a != b) == negated }) &&
		slices.EqualFunc(f.Parts, g.Parts, func(a, b task.Formula) bool { return matches(&a, &b, negated) })
}

// suppose calls then with f supposed, unless that is plainly a contradiction.
func (s *supposer) suppose(f task.Formula, then func()) {
	trail, supposed := len(s.trail), len(s.supposed)
	if s.assume(f) && s.running() {
		then()
	}
	for _, u := range slices.Backward(s.trail[trail:]) {
		if u.row.supposed = property.Unknown; u.row.cell != nil {
			u.row.cell.bounds = u.bounds
		}
	}
	s.trail, s.supposed = s.trail[:trail], s.supposed[:supposed]
}

// bothWays supposes a formula and then its negation, and tells then which.
func (s *supposer) bothWays(f task.Formula, then func(holds bool, supposed task.Formula)) {
	s.suppose(f, func() { then(true, f) })
	not := f.Not()
	s.suppose(not, func() { then(false, not) })
}

func (s *supposer) assume(f task.Formula) bool {
	if f.Operands() == 0 {
		return f.IsTrue()
	} else if !f.IsConjunction() {
		f = task.Formula{Need: 1, Parts: []task.Formula{f}}
	}
	for _, l := range f.Literals {
		if s.refutes(l) {
			return false
		} else if !s.refutes(l.Not()) {
			s.set(l)
		}
	}
	s.supposed = append(s.supposed, f.Parts...)
	s.meter.Add(f.Operands())
	return !slices.ContainsFunc(s.supposed, func(g task.Formula) bool {
		s.meter.Add(g.Operands())
		return !g.Given(func(l task.Literal) bool { return !s.refutes(l) })
	})
}

func (s *supposer) set(l task.Literal) {
	r := s.rows[l.Atom()]
	if r.supposed = property.Definite(l.Value()); r.cell == nil {
		s.trail = append(s.trail, undo{row: r})
		return
	}
	bounds := &r.cell.bounds
	s.trail = append(s.trail, undo{row: r, bounds: *bounds})
	switch {
	case l.Value():
		*bounds = theory.Interval{Low: max(bounds.Low, r.values.Low), High: min(bounds.High, r.values.High)}
	case r.values.Has(bounds.Low):
		bounds.Low = r.values.High + 1
	case r.values.Has(bounds.High):
		bounds.High = r.values.Low - 1
	}
}
