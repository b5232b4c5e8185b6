package initial

import (
	"maps"
	"reflect"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// recogniseCounts puts a count in place of each first-order spelling of one. De Giacomo et al. (2016, §4) define
// "at least n tuples satisfy φ" as ∃x̄₁…x̄ₙ. φ(x̄₁) ∧ … ∧ φ(x̄ₙ) ∧ ⋀ x̄ᵢ ≠ x̄ⱼ, and bound a fluent by denying it.
func recogniseCounts(f theory.Formula) theory.Formula {
	switch f := f.(type) {
	case theory.Not:
		return theory.Not{Body: recogniseCounts(f.Body)}
	case theory.And:
		return theory.And(seq.Map(f, recogniseCounts))
	case theory.Or:
		return theory.Or(seq.Map(f, recogniseCounts))
	case theory.Iff:
		return theory.Iff{Left: recogniseCounts(f.Left), Right: recogniseCounts(f.Right)}
	case theory.Exists:
		if count := readCount(f, true); count != nil {
			return count
		}
		return theory.Exists{Vars: f.Vars, Body: recogniseCounts(f.Body)}
	case theory.Forall:
		if count := readCount(f, false); count != nil {
			return theory.Not{Body: count}
		}
		return theory.Forall{Vars: f.Vars, Body: recogniseCounts(f.Body)}
	case theory.Bool, theory.Atom, theory.Equal, theory.Less, theory.Extension, theory.Does, theory.AtLeast:
	}
	return f
}

// spelling is a formula that may spell out a count, taken apart: some values of vars meet all the conditions and
// the differences.
type spelling struct {
	vars        []*theory.Variable
	conditions  []theory.Formula
	differences []difference
}

// difference says that the variables of some pair differ.
type difference [][2]*theory.Variable

// readCount returns a formula with a count that is true just when f has the value, or nil.
func readCount(f theory.Formula, value bool) theory.Formula {
	var s spelling
	s.add(f, value)
	if len(s.differences) == 0 || s.rebinds() {
		return nil
	}
	shared := s.hideUncompared()
	tuples, conditions, rest := s.groups()
	// The bounder reads "any two are equal" as it stands.
	if len(tuples) < 2 || len(tuples) == 2 && len(tuples[0]) == 1 {
		return nil
	}
	// Each variable is given the one that it stands for in the first tuple.
	place := renaming{}
	for i, tuple := range tuples {
		for j, other := range tuples[:i] {
			pairs := s.takeDifference(other, tuple)
			if pairs == nil {
				return nil
			}
			for _, pair := range pairs {
				if pair[0].Sort != pair[1].Sort {
					return nil
				} else if j == 0 {
					place[pair[0]], place[pair[1]] = pair[0], pair[0]
				} else if place[pair[0]] != place[pair[1]] {
					return nil
				}
			}
		}
	}
	for _, d := range s.differences { // what is left must lie within a tuple, and is part of φ
		i := slices.IndexFunc(tuples, func(tuple []*theory.Variable) bool {
			return !slices.ContainsFunc(d, func(pair [2]*theory.Variable) bool { return !within(pair, tuple, tuple) })
		})
		if i < 0 {
			return nil
		}
		conditions[i] = append(conditions[i], d.formula())
	}
	for _, own := range conditions[1:] {
		if !place.sameSets(own, conditions[0]) {
			return nil
		}
	}
	return theory.Exists{Vars: shared, Body: append(rest, theory.AtLeast{N: len(tuples), Vars: tuples[0], Body: conditions[0]})}
}

func (s *spelling) add(f theory.Formula, value bool) {
	f, value = unwrap(f, value)
	if parts, ok := junction(f, value, true); ok {
		for _, part := range parts {
			s.add(part, value)
		}
		return
	}
	if vars, body, ok := existential(f, value); ok {
		wider := spelling{vars: slices.Concat(s.vars, vars)}
		wider.add(body, value)
		if len(wider.differences) > 0 {
			s.vars = wider.vars
			s.conditions = append(s.conditions, wider.conditions...)
			s.differences = append(s.differences, wider.differences...)
			return
		}
	}
	if d := s.difference(f, value); d != nil {
		s.differences = append(s.differences, d)
	} else if value {
		s.conditions = append(s.conditions, f)
	} else {
		s.conditions = append(s.conditions, theory.Not{Body: f})
	}
}

// difference returns the inequalities of which one holds just when f has the value, or nil if f is not of that
// form.
func (s *spelling) difference(f theory.Formula, value bool) (d difference) {
	f, value = unwrap(f, value)
	if equal, ok := f.(theory.Equal); ok && !value {
		left, _ := equal.Left.(*theory.Variable)
		right, _ := equal.Right.(*theory.Variable)
		if slices.Contains(s.vars, left) && slices.Contains(s.vars, right) {
			return difference{{left, right}}
		}
	} else if parts, ok := junction(f, value, false); ok {
		for _, part := range parts {
			more := s.difference(part, value)
			if more == nil {
				return nil
			}
			d = append(d, more...)
		}
	}
	return d
}

func (d difference) formula() theory.Formula {
	var same theory.And
	for _, pair := range d {
		same = append(same, theory.Equal{Left: pair[0], Right: pair[1]})
	}
	return theory.Not{Body: same}
}

// rebinds reports whether two binders that were side by side share a variable.
func (s *spelling) rebinds() bool {
	binders := slices.Clone(s.vars)
	for f := range theory.Subformulas(theory.And(s.conditions)) {
		binders = append(binders, theory.BoundBy(f)...)
	}
	for i, v := range s.vars {
		if slices.Contains(binders[i+1:], v) {
			return true
		}
	}
	return false
}

// hideUncompared leaves in vars only those that are in differences. Each other one goes inside the
// only condition that has it, or else is returned.
func (s *spelling) hideUncompared() (shared []*theory.Variable) {
	compared := map[*theory.Variable]bool{}
	for _, pair := range slices.Concat(s.differences...) {
		compared[pair[0]], compared[pair[1]] = true, true
	}
	s.vars = slices.DeleteFunc(s.vars, func(v *theory.Variable) bool {
		if compared[v] {
			return false
		}
		var users []int
		for i, c := range s.conditions {
			if theory.Mentions(c, []*theory.Variable{v}) {
				users = append(users, i)
			}
		}
		if len(users) == 1 {
			s.conditions[users[0]] = theory.Exists{Vars: []*theory.Variable{v}, Body: s.conditions[users[0]]}
		} else {
			shared = append(shared, v)
		}
		return true
	})
	return shared
}

// groups divides the variables into tuples that share no condition. It also returns the conditions of
// each tuple, and those of none.
func (s *spelling) groups() (tuples [][]*theory.Variable, conditions []theory.And, rest theory.And) {
	rest = slices.Clone(s.conditions)
	for _, v := range s.vars {
		if slices.Contains(slices.Concat(tuples...), v) {
			continue
		}
		tuple, own := []*theory.Variable{v}, theory.And{}
		for {
			i := slices.IndexFunc(rest, func(c theory.Formula) bool { return theory.Mentions(c, tuple) })
			if i < 0 {
				break
			}
			for _, w := range theory.FreeVariables(rest[i]) {
				if slices.Contains(s.vars, w) && !slices.Contains(tuple, w) {
					tuple = append(tuple, w)
				}
			}
			own = append(own, rest[i])
			rest = slices.Delete(rest, i, i+1)
		}
		tuples, conditions = append(tuples, tuple), append(conditions, own)
	}
	return tuples, conditions, rest
}

// takeDifference removes the differences that pair off two tuples in one way, and returns those pairs,
// with the variable of a first.
func (s *spelling) takeDifference(a, b []*theory.Variable) (taken difference) {
	s.differences = slices.DeleteFunc(s.differences, func(d difference) bool {
		var pairs difference
		for _, v := range a {
			i := slices.IndexFunc(d, func(pair [2]*theory.Variable) bool { return within(pair, []*theory.Variable{v}, b) })
			if i < 0 {
				return false
			}
			partner := d[i][1-slices.Index(d[i][:], v)]
			if slices.ContainsFunc(pairs, func(pair [2]*theory.Variable) bool { return pair[1] == partner }) {
				return false
			}
			pairs = append(pairs, [2]*theory.Variable{v, partner})
		}
		if len(d) != len(a) || len(d) != len(b) || taken != nil && !slices.Equal(taken, pairs) {
			return false
		}
		taken = pairs
		return true
	})
	return taken
}

// within reports whether a pair has one variable of a and one of b.
func within(pair [2]*theory.Variable, a, b []*theory.Variable) bool {
	return slices.Contains(a, pair[0]) && slices.Contains(b, pair[1]) || slices.Contains(b, pair[0]) && slices.Contains(a, pair[1])
}

// renaming leaves alone the variables that it does not list.
type renaming map[*theory.Variable]*theory.Variable

// sameSets reports whether renaming the formulas of a gives those of b, in any order.
func (r renaming) sameSets(a, b []theory.Formula) bool {
	for _, f := range a {
		if !slices.ContainsFunc(b, func(g theory.Formula) bool { return r.same(f, g) }) {
			return false
		}
	}
	return !slices.ContainsFunc(b, func(g theory.Formula) bool {
		return !slices.ContainsFunc(a, func(f theory.Formula) bool { return r.same(f, g) })
	})
}

// same reports whether renaming f gives g, up to the names of bound variables.
func (r renaming) same(f, g theory.Formula) bool {
	ours, theirs := theory.BoundBy(f), theory.BoundBy(g)
	if !slices.EqualFunc(ours, theirs, func(v, w *theory.Variable) bool { return v.Sort == w.Sort }) {
		return false
	} else if len(ours) > 0 {
		r = maps.Clone(r)
		for i, v := range ours {
			r[v] = theirs[i]
		}
	}
	switch f := f.(type) {
	case theory.Atom:
		g, ok := g.(theory.Atom)
		return ok && f.Fluent == g.Fluent && slices.EqualFunc(f.Args, g.Args, r.sameTerm)
	case theory.Equal:
		g, ok := g.(theory.Equal)
		return ok && (r.sameTerm(f.Left, g.Left) && r.sameTerm(f.Right, g.Right) || r.sameTerm(f.Left, g.Right) && r.sameTerm(f.Right, g.Left))
	case theory.Less:
		g, ok := g.(theory.Less)
		return ok && f.OrEqual == g.OrEqual && r.sameTerm(f.Left, g.Left) && r.sameTerm(f.Right, g.Right)
	case theory.Bool, theory.Extension, theory.Does:
		return false
	case theory.AtLeast:
		if g, ok := g.(theory.AtLeast); !ok || f.N != g.N {
			return false
		}
	case theory.Not, theory.And, theory.Or, theory.Iff, theory.Exists, theory.Forall:
	}
	return reflect.TypeOf(f) == reflect.TypeOf(g) && slices.EqualFunc(theory.Operands(f), theory.Operands(g), r.same)
}

func (r renaming) sameTerm(a, b theory.Term) bool {
	switch a := a.(type) {
	case *theory.Variable:
		if r[a] != nil {
			return r[a] == b
		}
	case *theory.Apply:
		b, ok := b.(*theory.Apply)
		return ok && a.Function == b.Function && slices.EqualFunc(a.Args, b.Args, r.sameTerm)
	case *theory.Arithmetic:
		b, ok := b.(*theory.Arithmetic)
		return ok && a.Op == b.Op && r.sameTerm(a.Left, b.Left) && r.sameTerm(a.Right, b.Right)
	case *theory.Count, *theory.Sum:
		return false
	case *theory.Constant, theory.Number, theory.None:
	}
	return a == b
}
