package world

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/scratch"
	"ken.example/ken/internal/support/seq"
)

// test is a compiled formula. As the continuation of a search, it returns true to end the search.
type test = func() bool

// scope lists the variables that have a value.
type scope []*theory.Variable

// has reports whether all the free variables of a term do.
func (s scope) has(t theory.Term) bool {
	if v, ok := t.(*theory.Variable); ok {
		return slices.Contains(s, v)
	}
	_, isLiteral := theory.Literal(t)
	return isLiteral || len(s.missing(theory.FreeVariables(theory.Reading(t)))) == 0
}

// lacks reports whether t is a variable that has none.
func (s scope) lacks(t theory.Term) bool {
	v, ok := t.(*theory.Variable)
	return ok && !slices.Contains(s, v)
}

func (s scope) with(vars ...*theory.Variable) scope { return slices.Concat(s, vars) }

// missing returns those of vars that have no value.
func (s scope) missing(vars []*theory.Variable) []*theory.Variable {
	return slices.DeleteFunc(slices.Clone(vars), func(v *theory.Variable) bool { return s.has(v) })
}

// compiler turns normal formulas into closures over one machine.
type compiler struct {
	*Machine
	cells map[*theory.Variable]*uint64
	// mayRepeat is set on compiling a search that can find one solution twice.
	mayRepeat bool
}

func (m *Machine) newCompiler() *compiler {
	return &compiler{Machine: m, cells: map[*theory.Variable]*uint64{}}
}

// cell returns where a variable's value is kept, in the form of a Tuple's field.
func (c *compiler) cell(v *theory.Variable) *uint64 {
	if c.cells[v] == nil {
		c.cells[v] = c.newCell()
	}
	return c.cells[v]
}

func (m *Machine) newCell() *uint64 {
	if len(m.cells) == cap(m.cells) {
		m.cells = scratch.Buffer[uint64]()
	}
	m.cells = append(m.cells, 0)
	return &m.cells[len(m.cells)-1]
}

// template is a tuple with holes for variables.
type template struct {
	fixed         Tuple
	first, second hole // most tuples have no more; an unused one reads a zero
	rest          []hole
	known         Tuple // the bits that fill decides
}

type hole struct {
	cell  *uint64
	shift uint8
}

// template compiles an atom with plain arguments to a template, which leaves out the arguments that are not in scope.
func (c *compiler) template(r *relation, args []theory.Term, bound scope) *template {
	t := &template{fixed: r.tag, known: ^Tuple(0)}
	var holes []hole
	for i, arg := range args {
		field := &r.fields[i]
		if v, isVariable := arg.(*theory.Variable); !isVariable {
			t.fixed |= field.place(uint64(literalValue(arg) - field.Sort.Range.Low))
		} else if bound.has(v) {
			holes = append(holes, hole{cell: c.cell(v), shift: field.shift})
		} else {
			t.known = field.without(t.known)
		}
	}
	for len(holes) < 2 {
		holes = append(holes, hole{cell: c.newCell()})
	}
	t.first, t.second, t.rest = holes[0], holes[1], holes[2:]
	return t
}

func (t *template) fill() Tuple {
	tuple := t.fixed | Tuple(*t.first.cell<<(t.first.shift&63)|*t.second.cell<<(t.second.shift&63))
	for _, h := range t.rest {
		tuple |= Tuple(*h.cell << (h.shift & 63))
	}
	return tuple
}

func (c *compiler) fact(atom theory.Atom, bound scope) *template {
	return c.template(&c.program.Facts.relations[atom.Fluent.Index], atom.Args, bound)
}

// test compiles a normal formula whose free variables are all in scope.
func (c *compiler) test(f theory.Formula, bound scope) test {
	switch f := f.(type) {
	case theory.Atom:
		atom, bound, ready := c.evaluateArgs(f, bound)
		return sequence(ready, c.scan(atom, bound, nil))
	case theory.Equal:
		return c.equal(f, bound)
	case theory.Less:
		left, right := c.value(f.Left, bound), c.value(f.Right, bound)
		return func() bool { return isLess(left(), right(), f.OrEqual) }
	case theory.Not:
		if place, ok := valued(f); ok {
			return c.test(anyValue(place), bound)
		}
		return not(c.test(f.Body, bound))
	case theory.And:
		return all(c.tests(f, bound))
	case theory.Or:
		return some(c.tests(f, bound))
	case theory.Iff:
		left, right := c.test(f.Left, bound), c.test(f.Right, bound)
		return func() bool { return left() == right() }
	case theory.Exists:
		return c.exists(f.Body, bound)
	case theory.Forall:
		return not(c.exists(theory.Negation(f.Body), bound))
	case theory.AtLeast:
		count := c.count(f.Vars, f.Body, f.N, bound)
		return func() bool { return count() >= f.N }
	case theory.Extension:
		return c.extension(f, bound)
	case theory.Bool:
		return func() bool { return bool(f) }
	case theory.Does: // lowering leaves none
	}
	return func() bool {
		c.meter.Stop(theory.Unhandled(f))
		return false
	}
}

func (c *compiler) tests(fs []theory.Formula, bound scope) []test {
	return seq.Map(fs, func(f theory.Formula) test { return c.test(f, bound) })
}

func not(t test) test { return func() bool { return !t() } }

// sequence is all for steps that may be nil, and so always succeed. It is nil if every one is.
func sequence(steps ...test) test {
	if steps = slices.DeleteFunc(steps, func(t test) bool { return t == nil }); len(steps) == 0 {
		return nil
	}
	return all(steps)
}

func all(tests []test) test {
	switch len(tests) {
	case 1:
		return tests[0]
	case 2:
		first, second := tests[0], tests[1]
		return func() bool { return first() && second() }
	}
	return func() bool {
		for _, t := range tests {
			if !t() {
				return false
			}
		}
		return true
	}
}

func some(tests []test) test {
	return func() bool {
		for _, t := range tests {
			if t() {
				return true
			}
		}
		return false
	}
}

// exists tests whether the variables of body that are not in scope have values that satisfy it.
func (c *compiler) exists(body theory.Formula, bound scope) test {
	defer func(outer bool) { c.mayRepeat = outer }(c.mayRepeat)
	return c.search(body, nil, bound, nil)
}

func (c *compiler) equal(f theory.Equal, bound scope) test {
	if left, right, ok := c.alikeCells(f.Left, f.Right); ok {
		return func() bool { return *left == *right }
	} else if place, ok := valued(theory.Not{Body: f}); ok {
		return not(c.test(anyValue(place), bound))
	}
	left, right := c.value(f.Left, bound), c.value(f.Right, bound)
	return func() bool { return left() == right() }
}

// alikeCells returns the cells of a variable and of a term that is plain in its sort.
func (c *compiler) alikeCells(a, b theory.Term) (_, _ *uint64, ok bool) {
	if _, isVariable := a.(*theory.Variable); !isVariable {
		a, b = b, a
	}
	v, isVariable := a.(*theory.Variable)
	if !isVariable || !isPlain(b, v.Sort) {
		return nil, nil, false
	} else if other, ok := b.(*theory.Variable); ok {
		return c.cell(v), c.cell(other), true
	}
	return c.cell(v), new(uint64(literalValue(b) - v.Sort.Range.Low)), true
}

func (c *compiler) extension(f theory.Extension, bound scope) test {
	table := c.table(f.Fluent)
	templates, listed := make([]*template, len(f.Tuples)), make([]Tuple, len(f.Tuples))
	var steps []test
	for i, tuple := range f.Tuples {
		atom, bound, ready := c.evaluateArgs(theory.Atom{Fluent: f.Fluent, Args: tuple}, bound)
		templates[i], steps = c.fact(atom, bound), append(steps, ready)
	}
	return sequence(append(steps, func() bool {
		if len(*table) > len(templates) {
			return false
		}
		for i, t := range templates {
			listed[i] = t.fill()
		}
		slices.Sort(listed)
		return slices.Equal(slices.Compact(listed), *table)
	})...)
}
