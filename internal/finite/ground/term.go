package ground

import (
	"cmp"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// cases gives the values that a ground term may have, in ascending order. In a world at most one of them applies,
// and if none does the term is none. This is the direct encoding (Walsh, "SAT v CSP", CP 2000), whose atoms the
// planners' relaxations can reason about.
type cases []valueCase

type valueCase struct {
	value int // a number, or the index of a constant
	when  task.Formula
}

// defined returns the condition under which one of the cases applies.
func (cs cases) defined() task.Formula {
	return task.AtLeast(1, seq.Map(cs, func(c valueCase) task.Formula { return c.when })...)
}

// caseSet gathers the conditions under which a term has each value.
type caseSet []valueCase

func (s *caseSet) add(value int, when task.Formula) {
	if !when.IsFalse() {
		*s = append(*s, valueCase{value: value, when: when})
	}
}

func (s *caseSet) cases() cases {
	all := *s
	slices.SortStableFunc(all, func(a, b valueCase) int { return cmp.Compare(a.value, b.value) })
	merged, ways := cases(all[:0]), []task.Formula(nil)
	for i, c := range all {
		if ways = append(ways, c.when); i+1 == len(all) || all[i+1].value != c.value {
			merged, ways = append(merged, valueCase{value: c.value, when: task.AtLeast(1, ways...)}), ways[:0]
		}
	}
	return merged
}

// isSimple reports whether a term is a variable, a constant or a number, and so has a slot.
func isSimple(t theory.Term) bool {
	_, isVariable := t.(*theory.Variable)
	o, isLiteral := theory.Literal(t)
	return isVariable || isLiteral && o != theory.Nothing
}

func allSimple(terms []theory.Term) bool {
	return !slices.ContainsFunc(terms, func(t theory.Term) bool { return !isSimple(t) })
}

// admits reports whether a value that may stand at a place of a sort is a member. Only a number can fail to be.
func admits(s *theory.Sort, value int) bool { return !s.Numeric || s.Range.Has(value) }

// term compiles a term to a function that grounds it for the values of the bound variables.
func (g *grounder) term(t theory.Term, bound []*theory.Variable) func() cases {
	if isLong(t) {
		tally := g.tally(t, bound)
		return func() cases { return g.spread(tally()) }
	}
	switch t := t.(type) {
	case *theory.Apply:
		return g.application(t, bound)
	case *theory.Arithmetic:
		return g.arithmetic(t, bound)
	case theory.None:
		return func() cases { return nil }
	case *theory.Constant, *theory.Variable, theory.Number, *theory.Count, *theory.Sum: // the last two are long
	}
	slot := g.slot(t)
	return func() cases { return cases{{value: *slot}} }
}

func (g *grounder) application(t *theory.Apply, bound []*theory.Variable) func() cases {
	table, places := g.tables[t.Function.Index], g.tuples(t.Function, t.Args, bound)
	return func() cases {
		var set caseSet
		for _, place := range places() {
			for _, r := range g.rowsAt(table, place.args) {
				set.add(r.args[len(place.args)], g.both(place.when, g.fact(r)))
			}
		}
		return set.cases()
	}
}

func (g *grounder) arithmetic(t *theory.Arithmetic, bound []*theory.Variable) func() cases {
	left, right := g.term(t.Left, bound), g.term(t.Right, bound)
	return func() cases {
		set, rights := caseSet(nil), right()
		for _, a := range left() {
			for i := 0; i < len(rights) && g.running(); i++ {
				if value, ok := t.Op.Of(a.value, rights[i].value); ok {
					set.add(value, g.both(a.when, rights[i].when))
				}
			}
		}
		return set.cases()
	}
}

// tupleCase is a tuple that some terms may denote.
type tupleCase struct {
	args []int
	when task.Formula
}

// tuples compiles the first arguments of a fluent to a function that lists what they may denote within their sorts.
func (g *grounder) tuples(f *theory.Fluent, args []theory.Term, bound []*theory.Variable) func() []tupleCase {
	terms := seq.Map(args, func(t theory.Term) func() cases { return g.term(t, bound) })
	return func() []tupleCase {
		tuples := []tupleCase{{}}
		for i, term := range terms {
			var longer []tupleCase
			for _, c := range term() {
				for j := 0; j < len(tuples) && admits(f.Params[i].Sort, c.value) && g.running(); j++ {
					longer = append(longer, tupleCase{args: append(slices.Clip(tuples[j].args), c.value), when: g.both(tuples[j].when, c.when)})
				}
			}
			tuples = longer
		}
		return tuples
	}
}

// equal compiles an equation.
func (g *grounder) equal(f theory.Equal, bound []*theory.Variable) func() task.Formula {
	if isSimple(f.Left) && isSimple(f.Right) {
		left, right := g.slot(f.Left), g.slot(f.Right)
		return func() task.Formula { return task.Const(*left == *right) }
	}
	if atom, ok := asAtom(f); ok {
		return g.formula(atom, bound)
	}
	if hasLongDifference(f.Left, f.Right) && (theory.IsDefined(f.Left) || theory.IsDefined(f.Right)) {
		return g.difference(f.Left, f.Right, bound, func(d tally) task.Formula { return d.exactly(0) })
	}
	left, right := g.term(f.Left, bound), g.term(f.Right, bound)
	mayBeNone := !theory.IsDefined(f.Left) && !theory.IsDefined(f.Right)
	return func() task.Formula {
		var ways []task.Formula
		lefts, rights := left(), right()
		for _, a := range lefts {
			if i, ok := rights.search(a.value); ok {
				ways = append(ways, g.both(a.when, rights[i].when))
			}
		}
		if mayBeNone {
			ways = append(ways, g.both(new(lefts.defined()).Not(), new(rights.defined()).Not()))
		}
		return task.AtLeast(1, ways...)
	}
}

// search returns the place of a value, or else of the first above it.
func (cs cases) search(value int) (int, bool) {
	return slices.BinarySearchFunc(cs, value, func(c valueCase, value int) int { return cmp.Compare(c.value, value) })
}

// asAtom returns the atom of a function that says the same as f, which is one or equates the function with a simple
// term. It reads one row in place of all those at the place.
func asAtom(f theory.Formula) (theory.Atom, bool) {
	if equal, ok := f.(theory.Equal); ok {
		for _, sides := range [][2]theory.Term{{equal.Left, equal.Right}, {equal.Right, equal.Left}} {
			if apply, ok := sides[0].(*theory.Apply); ok && isSimple(sides[1]) {
				return apply.Tuple(sides[1]), true
			}
		}
	}
	atom, ok := f.(theory.Atom)
	return atom, ok
}

// less compiles a comparison.
func (g *grounder) less(f theory.Less, bound []*theory.Variable) func() task.Formula {
	gap := 1
	if f.OrEqual {
		gap = 0
	}
	if hasLongDifference(f.Left, f.Right) {
		return g.difference(f.Right, f.Left, bound, func(d tally) task.Formula { return d.atLeast(gap) })
	}
	left, right := g.term(f.Left, bound), g.term(f.Right, bound)
	return func() task.Formula {
		var ways []task.Formula
		rights := right()
		for _, a := range left() {
			if above, _ := rights.search(a.value + gap); g.running() {
				ways = append(ways, g.both(a.when, rights[above:].defined()))
			}
		}
		return task.AtLeast(1, ways...)
	}
}

// both returns a conjunction. Formulas are trees, so it counts the parts again each time that they are used.
func (g *grounder) both(a, b task.Formula) task.Formula {
	if a.Operands() > 0 && b.Operands() > 0 {
		g.weigh(&a)
		g.weigh(&b)
	}
	if !g.running() {
		return task.Const(false)
	}
	return task.All(a, b)
}

func (g *grounder) weigh(f *task.Formula) { f.Each(func(task.Literal) { g.size++ }) }
