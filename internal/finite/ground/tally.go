package ground

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
)

// tally is a ground number in unary: base, plus one for each of the units that is true. A sum of many terms has
// exponentially many ways to reach a value, but its tally is just theirs side by side, and a comparison of it is one
// cardinality constraint.
type tally struct {
	base    int
	units   []task.Formula
	defined task.Formula
}

// longSum is how many addends that read a fluent make a tally smaller than the cases of their sum.
const longSum = 3

// isLong reports whether a term is ground as a tally.
func isLong(t theory.Term) bool { return addends(t) >= longSum }

func addends(t theory.Term) int {
	switch t := t.(type) {
	case *theory.Count, *theory.Sum:
		return longSum
	case *theory.Arithmetic:
		if t.Op == theory.Plus || t.Op == theory.Minus {
			return addends(t.Left) + addends(t.Right)
		}
		return 1
	case *theory.Apply:
		return 1
	case *theory.Constant, *theory.Variable, theory.Number, theory.None:
	}
	return 0
}

func (t tally) plus(u tally) tally {
	return tally{base: t.base + u.base, units: slices.Concat(t.units, u.units), defined: task.All(t.defined, u.defined)}
}

func (t tally) negated() tally {
	n := tally{base: -t.base - len(t.units), defined: t.defined}
	for i := range t.units {
		n.units = append(n.units, t.units[i].Not())
	}
	return n
}

func (t tally) atLeast(n int) task.Formula {
	return task.All(t.defined, task.AtLeast(n-t.base, t.units...))
}

func (t tally) exactly(n int) task.Formula {
	return task.All(t.atLeast(n), new(task.AtLeast(n+1-t.base, t.units...)).Not())
}

// tally compiles a numeric term.
func (g *grounder) tally(t theory.Term, bound []*theory.Variable) func() tally {
	switch t := t.(type) {
	case *theory.Count:
		instances := g.instances(t.Vars, theory.Normal(t.Body), bound, everyCopy)
		return func() (count tally) {
			each, _ := instances() // see orInfinite
			for _, f := range each {
				if f.IsTrue() {
					count.base++
				} else {
					count.units = append(count.units, f)
				}
			}
			return count
		}
	case *theory.Sum:
		return g.sum(t, bound)
	case *theory.Arithmetic:
		if t.Op == theory.Plus || t.Op == theory.Minus {
			left, right := g.tally(t.Left, bound), g.tally(t.Right, bound)
			if t.Op == theory.Minus {
				return func() tally { return left().plus(right().negated()) }
			}
			return func() tally { return left().plus(right()) }
		}
	case *theory.Constant, *theory.Variable, theory.Number, theory.None, *theory.Apply:
	}
	term, isDefined := g.term(t, bound), theory.IsDefined(t)
	return func() tally { return g.unary(term(), isDefined) }
}

func (g *grounder) sum(t *theory.Sum, bound []*theory.Variable) func() tally {
	var total tally
	addend, depth := g.tally(t.Body, slices.Concat(bound, t.Vars)), len(infinite(t.Vars))
	each := g.join(t.Vars, theory.Bool(true), bound, everyCopy, func() {
		a := addend()
		a.defined = g.whereBound(depth, a.defined)
		a = g.orZero(a)
		total.base, total.units = total.base+a.base, append(total.units, a.units...)
	})
	return func() tally {
		total = tally{}
		each()
		return total
	}
}

// orZero returns a tally that is 0 where t is none.
func (g *grounder) orZero(t tally) tally {
	switch {
	case t.defined.IsTrue():
		return t
	case t.defined.IsFalse():
		return tally{}
	}
	// The base becomes units too: a positive one holds where t is defined, and a negative one is undone where not.
	zeroed, shift := tally{base: min(t.base, 0)}, t.defined
	if t.base < 0 {
		shift = shift.Not()
	}
	for i := 0; i < max(t.base, -t.base) && g.running(); i++ {
		g.weigh(&shift)
		zeroed.units = append(zeroed.units, shift)
	}
	for _, unit := range t.units {
		zeroed.units = append(zeroed.units, g.both(t.defined, unit))
	}
	return zeroed
}

// unary converts cases to a tally, with a unit for each number above the least: that the term reaches it.
func (g *grounder) unary(cs cases, isDefined bool) tally {
	if len(cs) == 0 {
		return tally{defined: task.Const(false)}
	}
	t := tally{base: cs[0].value}
	if !isDefined {
		t.defined = cs.defined()
	}
	for i := 1; i < len(cs); i++ {
		reached := cs[i:].defined()
		for n := cs[i-1].value; n < cs[i].value && g.running(); n++ {
			g.weigh(&reached)
			t.units = append(t.units, reached)
		}
	}
	return t
}

// spread converts a tally to cases.
func (g *grounder) spread(t tally) (cs cases) {
	for n := t.base; n <= t.base+len(t.units) && g.running(); n++ {
		if when := t.exactly(n); !when.IsFalse() {
			g.weigh(&when)
			cs = append(cs, valueCase{value: n, when: when})
		}
	}
	return cs
}

// hasLongDifference reports whether two terms are compared by the tally of their difference, which must not overflow.
func hasLongDifference(a, b theory.Term) bool {
	_, fits := theory.Bounds(&theory.Arithmetic{Op: theory.Minus, Left: a, Right: b})
	return fits && (isLong(a) || isLong(b))
}

// difference compiles a claim about a - b.
func (g *grounder) difference(a, b theory.Term, bound []*theory.Variable, claim func(tally) task.Formula) func() task.Formula {
	d := g.tally(&theory.Arithmetic{Op: theory.Minus, Left: a, Right: b}, bound)
	return func() task.Formula { return claim(d()) }
}

// orInfinite extends a comparison of finite numbers to sides that are infinite counts. It is then true if only the
// right one is and below is set, or if both are and level is.
func (g *grounder) orInfinite(finite func() task.Formula, a, b theory.Term, bound []*theory.Variable, below, level bool) func() task.Formula {
	if len(infinite(boundBy(a)))+len(infinite(boundBy(b))) == 0 {
		return finite
	}
	isInfinite := func(t theory.Term) func() task.Formula {
		if count, ok := t.(*theory.Count); ok {
			return g.count(theory.Infinity, count.Vars, theory.Normal(count.Body), bound)
		}
		return g.formula(theory.Bool(false), bound)
	}
	left, right, isNumber := isInfinite(a), isInfinite(b), g.formula(theory.Bool(below), bound)
	if below && !theory.IsDefined(a) {
		isNumber = g.formula(theory.Negation(theory.Reading(a)), bound)
	}
	return func() task.Formula {
		l, r := left(), right()
		return task.AtLeast(1, task.All(l.Not(), r.Not(), finite()), task.All(l.Not(), r, isNumber()), task.All(l, r, task.Const(level)))
	}
}
