package world

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// condition is a ground formula, as a conjunction. The zero condition is true.
type condition struct {
	tests []bitTest
	rest  []func(*words) bool
	never bool
}

// bitTest compares a field with a constant. The zero bitTest holds.
type bitTest struct {
	mask, value uint64 // in place
	word        uint8
	differs     bool
}

func (t *bitTest) holds(w *words) bool { return (w[t.word%maxWords]&t.mask == t.value) != t.differs }

func (c *condition) holds(w *words) bool {
	for i := range c.tests {
		if !c.tests[i].holds(w) {
			return false
		}
	}
	for _, holds := range c.rest {
		if !holds(w) {
			return false
		}
	}
	return !c.never
}

func decided(truth bool) condition { return condition{never: !truth} }

func tested(holds func(*words) bool) condition { return condition{rest: []func(*words) bool{holds}} }

func (c *condition) isAlways() bool { return !c.never && len(c.tests)+len(c.rest) == 0 }

func negate(c condition) condition {
	switch {
	case c.never || c.isAlways():
		return decided(c.never)
	case len(c.tests) == 1 && len(c.rest) == 0:
		opposite := c.tests[0]
		opposite.differs = !opposite.differs
		return condition{tests: []bitTest{opposite}}
	}
	return tested(func(w *words) bool { return !c.holds(w) })
}

func conjoin(cs ...condition) (all condition) {
	for _, c := range cs {
		if c.never {
			return c
		}
		all.tests, all.rest = append(all.tests, c.tests...), append(all.rest, c.rest...)
	}
	return all
}

func disjoin(cs ...condition) condition {
	cs = slices.DeleteFunc(slices.Clone(cs), func(c condition) bool { return c.never })
	switch {
	case len(cs) == 0 || slices.ContainsFunc(cs, func(c condition) bool { return c.isAlways() }):
		return decided(len(cs) > 0)
	case len(cs) == 1:
		return cs[0]
	}
	return tested(func(w *words) bool {
		for i := range cs {
			if cs[i].holds(w) {
				return true
			}
		}
		return false
	})
}

// formula compiles a formula, normal or not, whose free variables all have values.
func (g *grounder) formula(f theory.Formula) condition {
	g.spend()
	switch f := f.(type) {
	case theory.Bool:
		return decided(bool(f))
	case theory.Atom:
		return g.atom(f)
	case theory.Equal:
		return equate(g.term(f.Left), g.term(f.Right))
	case theory.Less:
		return compare(g.term(f.Left), g.term(f.Right), f.OrEqual)
	case theory.Not:
		return negate(g.formula(f.Body))
	case theory.And:
		return conjoin(seq.Map(f, g.formula)...)
	case theory.Or:
		return disjoin(seq.Map(f, g.formula)...)
	case theory.Iff:
		left, right := g.formula(f.Left), g.formula(f.Right)
		return tested(func(w *words) bool { return left.holds(w) == right.holds(w) })
	case theory.Exists:
		return disjoin(g.instances(f.Vars, f.Body)...)
	case theory.Forall:
		return conjoin(g.instances(f.Vars, f.Body)...)
	case theory.AtLeast:
		return compare(constant(f.N), g.count(&theory.Count{Vars: f.Vars, Body: f.Body}), true)
	case theory.Extension:
		return g.formula(spellOut(f))
	case theory.Does: // lowering leaves none
	}
	g.giveUp()
	return condition{}
}

func (g *grounder) instances(vars []*theory.Variable, body theory.Formula) (cs []condition) {
	g.each(vars, maxBindings, func() { cs = append(cs, g.formula(body)) })
	return cs
}

func (g *grounder) atom(f theory.Atom) condition {
	if !f.Fluent.IsFunction {
		return equate(g.read(f.Fluent, f.Args), constant(0))
	}
	last := len(f.Args) - 1
	value := g.term(f.Args[last])
	return conjoin(equate(g.read(f.Fluent, f.Args[:last]), value), negate(equate(value, constant(none))))
}

// spellOut says that the fluent has each of the tuples, and that each of its tuples is one of them.
func spellOut(f theory.Extension) theory.Formula {
	vars := seq.Map(f.Fluent.Params, func(v *theory.Variable) *theory.Variable { return new(*v) })
	var has theory.And
	only := theory.Or{theory.Not{Body: theory.Atom{Fluent: f.Fluent, Args: theory.Terms(vars)}}}
	for _, tuple := range f.Tuples {
		var same theory.And
		for i, t := range tuple {
			same = append(same, theory.Equal{Left: vars[i], Right: t})
		}
		has, only = append(has, theory.Atom{Fluent: f.Fluent, Args: tuple}), append(only, same)
	}
	return append(has, theory.Forall{Vars: vars, Body: only})
}

func equate(a, b operand) condition {
	if a.isConstant() {
		a, b = b, a
	}
	switch {
	case a.isConstant():
		return decided(a.base == b.base)
	case !b.isConstant() || a.eval != nil && !a.partial:
		return tested(func(w *words) bool { return a.at(w) == b.at(w) })
	}
	code := uint64(b.base - a.base)
	if b.base == none {
		code = 0
	}
	if code > a.mask || (b.base == none) != (a.partial && code == 0) {
		return decided(false)
	}
	return condition{tests: []bitTest{{mask: a.mask << a.shift, value: code << a.shift, word: a.word}}}
}

func compare(a, b operand, orEqual bool) condition {
	switch {
	case a.isConstant() && b.isConstant():
		return decided(isLess(a.base, b.base, orEqual))
	case a.eval == nil && b.eval == nil:
		return tested(func(w *words) bool { return isLess(int(a.in(w))+a.base, int(b.in(w))+b.base, orEqual) })
	}
	return tested(func(w *words) bool { return isLess(a.at(w), b.at(w), orEqual) })
}
