package world

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// grounder compiles formulas and rules to code over a state vector, by partial evaluation (Jones, Gomard and Sestoft,
// "Partial Evaluation and Automatic Program Generation", 1993). Each variable gets each of its values in turn, so most
// places, and all static facts, are known before the search starts. The code keeps no state, and workers share it.
type grounder struct {
	*Program
	values map[*theory.Variable]int
	spent  int // in nodes
	budget int
}

// maxBindings is where unrolling a quantifier becomes slower than a join.
const maxBindings = 256

func (g *grounder) spend() bool {
	g.spent++
	return !g.failed()
}

func (g *grounder) giveUp() { g.budget = -1 }

// failed reports whether the grounder has given up, so that its results are meaningless.
func (g *grounder) failed() bool { return g.spent > g.budget }

// each calls visit for each binding of vars, or gives up if there are more than most.
func (g *grounder) each(vars []*theory.Variable, most int, visit func()) {
	if len(vars) == 0 {
		visit()
		return
	}
	sort := vars[0].Sort
	if !sort.Finite || sort.Size() > most {
		g.giveUp()
	}
	for place := 0; place < sort.Size() && g.spend(); place++ {
		g.values[vars[0]] = sort.Range.Low + place
		g.each(vars[1:], most/sort.Size(), visit)
	}
}

// operand is a ground term. Unless it has a closure, its value is a bit field plus a number, and a constant has a field
// of no bits.
type operand struct {
	eval func(*words) int
	bitField
	base    int
	partial bool // it is the value of that field all the same, but eval must look for none
}

func constant(n int) operand { return operand{base: n} }

func (o *operand) isConstant() bool { return o.eval == nil && o.mask == 0 }

func (o *operand) at(w *words) int {
	if o.eval != nil {
		return o.eval(w)
	}
	return int(o.in(w)) + o.base
}

func (g *grounder) term(t theory.Term) operand {
	g.spend()
	switch t := t.(type) {
	case *theory.Variable:
		return constant(g.values[t])
	case *theory.Apply:
		return g.read(t.Function, t.Args)
	case *theory.Arithmetic:
		left, right := g.term(t.Left), g.term(t.Right)
		switch {
		case left.isConstant() && right.isConstant():
			return constant(compute(t.Op, left.base, right.base))
		case t.Op == theory.Plus && left.eval == nil && right.isConstant() && right.base != none:
			return operand{bitField: left.bitField, base: left.base + right.base}
		}
		return operand{eval: func(w *words) int { return compute(t.Op, left.at(w), right.at(w)) }}
	case *theory.Count:
		return g.count(t)
	case *theory.Sum:
		return g.sum(t)
	case *theory.Constant, theory.Number, theory.None:
	}
	return constant(literalValue(t))
}

func (g *grounder) count(t *theory.Count) operand {
	var cases []condition
	g.each(t.Vars, maxBindings, func() {
		if c := g.formula(t.Body); !c.never {
			cases = append(cases, c)
		}
	})
	return operand{eval: func(w *words) (count int) {
		for i := range cases {
			if cases[i].holds(w) {
				count++
			}
		}
		return count
	}}
}

func (g *grounder) sum(t *theory.Sum) operand {
	var terms []operand
	g.each(t.Vars, maxBindings, func() { terms = append(terms, g.term(t.Body)) })
	return operand{eval: func(w *words) (total int) {
		for i := range terms {
			if n := terms[i].at(w); n != none {
				total += n
			}
		}
		return total
	}}
}

// address is a weighted sum of the places of some arguments in their sorts.
type address struct {
	fixed  int // the part of the constant arguments; negative if one is outside its sort
	digits []addressDigit
}

type addressDigit struct {
	operand
	low, weight int
	size        uint
}

// at is negative if an argument is outside its sort.
func (a *address) at(w *words) int {
	sum := a.fixed
	for i := range a.digits {
		d := &a.digits[i]
		place := d.at(w) - d.low
		if uint(place) >= d.size {
			return -1
		}
		sum += place * d.weight
	}
	return sum
}

// address numbers the places of a stored fluent as its column does, and those of any other as the fields of a Tuple do.
func (g *grounder) address(f *theory.Fluent, args []theory.Term) (a address) {
	fields, weight := g.Facts.relations[f.Index].fields, 1
	for i, arg := range slices.Backward(args) {
		field := &fields[i]
		if !g.stored.Has(f) {
			weight = 1 << field.shift
		}
		d := addressDigit{operand: g.term(arg), low: field.Sort.Range.Low, weight: weight, size: uint(field.constants)}
		if !d.isConstant() {
			a.digits = append(a.digits, d)
		} else if place := d.base - d.low; uint(place) < d.size {
			a.fixed += place * weight
		} else {
			return address{fixed: -1}
		}
		weight *= int(d.size)
	}
	return a
}

// read returns the value of a fluent at some arguments.
func (g *grounder) read(f *theory.Fluent, args []theory.Term) operand {
	a, low := g.address(f, args), 0
	if f.IsFunction {
		low = f.Value().Sort.Range.Low
	}
	if a.fixed < 0 {
		return constant(none)
	} else if !g.stored.Has(f) {
		return g.readStatic(f, a, low)
	}
	c := &g.vector.columns[f.Index]
	decode := func(code uint64) int {
		if code < c.reserve {
			return none
		}
		return int(code-c.reserve) + low
	}
	if a.digits != nil {
		return operand{eval: func(w *words) int {
			if index := a.at(w); index >= 0 {
				return decode(c.places[index].in(w))
			}
			return none
		}}
	}
	place := c.places[a.fixed]
	if c.reserve == 0 {
		return operand{bitField: place, base: low}
	}
	return operand{bitField: place, base: low - 1, partial: true, eval: func(w *words) int { return decode(place.in(w)) }}
}

func (g *grounder) readStatic(f *theory.Fluent, a address, low int) operand {
	table, tag, field := g.Facts.table(g.Static, f.Index), g.Facts.relations[f.Index].tag, g.Facts.columnOf(f).value
	lookUp := func(w *words) int {
		key := tag | Tuple(a.at(w)) // all ones if an argument is outside its sort
		if i, _ := slices.BinarySearch(table, key); i < len(table) && field.without(table[i]) == key {
			return int(field.value(table[i])) + low
		}
		return none
	}
	if a.digits == nil {
		return constant(lookUp(nil))
	}
	return operand{eval: lookUp}
}
