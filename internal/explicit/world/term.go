package world

import (
	"math"
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// value is a compiled term. It returns none, a number, or for any other object what a Tuple's field would hold.
type value = func() int

const none = math.MinInt

// compute is Operator.Of, with none.
func compute(op theory.Operator, a, b int) int {
	if a != none && b != none {
		if result, defined := op.Of(a, b); defined {
			return result
		}
	}
	return none
}

// isLess is false of none.
func isLess(a, b int, orEqual bool) bool { return a != none && (a < b || orEqual && a == b) }

// literalValue returns the value of a constant, a number or none.
func literalValue(t theory.Term) int {
	if o, _ := theory.Literal(t); o != theory.Nothing {
		return o.Index
	}
	return none
}

// value compiles a term whose free variables are all in scope.
func (c *compiler) value(t theory.Term, bound scope) value {
	switch t := t.(type) {
	case *theory.Variable:
		cell, low := c.cell(t), t.Sort.Range.Low
		return func() int { return int(*cell) + low }
	case *theory.Apply:
		return c.apply(t, bound)
	case *theory.Arithmetic:
		left, right := c.value(t.Left, bound), c.value(t.Right, bound)
		return func() int { return compute(t.Op, left(), right()) }
	case *theory.Count:
		return c.count(t.Vars, normal(t.Body), theory.Infinity, bound)
	case *theory.Sum:
		return c.sum(t, bound)
	case *theory.Constant, theory.Number, theory.None:
	}
	fixed := literalValue(t)
	return func() int { return fixed }
}

// anyValue returns the atom that says that a function has some value, which is a new variable.
func anyValue(place *theory.Apply) theory.Atom {
	return place.Tuple(&theory.Variable{Sort: theory.SortOf(place)})
}

// valued recognises F(x) != none, and returns F(x).
func valued(f theory.Formula) (*theory.Apply, bool) {
	not, _ := f.(theory.Not)
	eq, _ := not.Body.(theory.Equal)
	place, ok := eq.Left.(*theory.Apply)
	return place, ok && eq.Right == theory.None{}
}

func (c *compiler) apply(t *theory.Apply, bound scope) value {
	atom, bound, ready := c.evaluateArgs(anyValue(t), bound)
	table, pattern, prefix := c.table(t.Function), c.fact(atom, bound), c.prefix(atom, bound)
	field, low := c.program.Facts.value(t.Function), theory.SortOf(t).Range.Low
	return func() int {
		if ready != nil && !ready() {
			return none
		}
		key := pattern.fill()
		for _, fact := range narrow(*table, key, prefix) {
			if fact&pattern.known == key {
				return int(field.value(fact)) + low
			}
		}
		return none
	}
}

// count compiles the number of tuples of vars that satisfy a normal formula. Past enough, it may stop counting.
func (c *compiler) count(vars []*theory.Variable, body theory.Formula, enough int, bound scope) value {
	if atom, ok := body.(theory.Atom); ok && slices.Equal(atom.Args, theory.Terms(vars)) && isPlainAtom(atom) {
		table := c.table(atom.Fluent)
		return func() int { return len(*table) }
	}
	m, count, inUse := c.Machine, c.newCell(), c.newCell()
	var constants []uint64
	var cells []*uint64
	for _, v := range vars {
		if isOpen(v) {
			constants, cells = append(constants, uint64(v.Sort.Size())), append(cells, c.cell(v))
		}
	}
	each := c.distinct(body, vars, bound, func() bool {
		for i, cell := range cells {
			if *cell >= constants[i]+*inUse {
				*count = theory.Infinity // an object that nothing mentions stands for infinitely many
				return true
			}
		}
		*count++
		return *count >= uint64(enough)
	})
	return func() int {
		*count, *inUse = 0, uint64(len(m.objects))
		each()
		return int(*count)
	}
}

func (c *compiler) sum(t *theory.Sum, bound scope) value {
	total, term := c.newCell(), c.value(t.Body, bound.with(t.Vars...))
	each := c.distinct(theory.Negation(theory.Equal{Left: t.Body, Right: theory.None{}}), t.Vars, bound, func() bool {
		*total += uint64(term())
		return false
	})
	return func() int {
		*total = 0
		each()
		return int(*total)
	}
}

// assign compiles giving v the value of a term. The result is false if that is outside the sort of v.
func (c *compiler) assign(v *theory.Variable, t theory.Term, bound scope) test {
	cell, term, low, size := c.cell(v), c.value(t, bound), v.Sort.Range.Low, uint64(v.Sort.Size())
	if isOpen(v) {
		size += maxCapacity
	}
	return func() bool {
		*cell = uint64(term() - low)
		return *cell < size
	}
}

// isPlain reports whether a term needs no evaluation to be a member of a sort: it is a literal in it, or a variable
// with just its members. A cell then holds it as a field of that sort does.
func isPlain(t theory.Term, s *theory.Sort) bool {
	if v, ok := t.(*theory.Variable); ok {
		return v.Sort == s || s.Numeric && v.Sort.Numeric && s.Range == v.Sort.Range
	}
	o, isLiteral := theory.Literal(t)
	return isLiteral && s.Has(o)
}

func isPlainAtom(atom theory.Atom) bool {
	for i, arg := range atom.Args {
		if !isPlain(arg, atom.Fluent.Params[i].Sort) {
			return false
		}
	}
	return true
}

// evaluateArgs puts new variables in place of the arguments that are not plain and can be evaluated, and returns the
// scope with them. The test gives them their values, and is false if one is outside its sort. It is nil if there are none.
func (c *compiler) evaluateArgs(atom theory.Atom, bound scope) (theory.Atom, scope, test) {
	var steps []test
	atom.Args = slices.Clone(atom.Args)
	for i, arg := range atom.Args {
		if sort := atom.Fluent.Params[i].Sort; !isPlain(arg, sort) && bound.has(arg) {
			v := &theory.Variable{Sort: sort}
			steps, bound, atom.Args[i] = append(steps, c.assign(v, arg, bound)), bound.with(v), v
		}
	}
	return atom, bound, sequence(steps...)
}
