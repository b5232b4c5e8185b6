package ground

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// slot returns where the value of a simple term is kept: a number, or an index into the constants of its sort.
func (g *grounder) slot(t theory.Term) *int {
	v, ok := t.(*theory.Variable)
	if !ok {
		o, _ := theory.Literal(t)
		return &o.Index
	}
	if g.slots[v] == nil {
		g.slots[v] = new(int)
	}
	return g.slots[v]
}

// isPlain reports whether the arguments of an atom are simple, and always within their sorts.
func isPlain(atom theory.Atom) bool {
	for i, arg := range atom.Args {
		if !isSimple(arg) || !theory.IsMember(arg, atom.Fluent.Params[i].Sort) {
			return false
		}
	}
	return true
}

// row compiles an atom that isPlain to a function that looks up its tuple.
func (g *grounder) row(atom theory.Atom) func() *row {
	table, args := g.tables[atom.Fluent.Index], make([]int, len(atom.Args))
	slots := seq.Map(atom.Args, g.slot)
	return func() *row {
		for i, slot := range slots {
			args[i] = *slot
		}
		return g.find(table, args)
	}
}

// targets visits the rows that an atom may denote, with the condition under which it does.
type targets func(visit func(when task.Formula, rows ...*row))

func (g *grounder) targets(atom theory.Atom, bound []*theory.Variable) targets {
	if isPlain(atom) {
		find, rows := g.row(atom), make([]*row, 1)
		return func(visit func(task.Formula, ...*row)) {
			rows[0] = find()
			visit(task.Const(true), rows...)
		}
	}
	table, tuples := g.tables[atom.Fluent.Index], g.tuples(atom.Fluent, atom.Args, bound)
	return func(visit func(task.Formula, ...*row)) {
		for _, tuple := range tuples() {
			visit(tuple.when, g.find(table, tuple.args))
		}
	}
}

// holds compiles an atom.
func (g *grounder) holds(atom theory.Atom, bound []*theory.Variable) func() task.Formula {
	g.readsDerived = g.readsDerived || atom.Fluent.IsDerived()
	if isPlain(atom) {
		row := g.row(atom)
		return func() task.Formula { return g.fact(row()) }
	}
	targets := g.targets(atom, bound)
	return func() task.Formula {
		var ways []task.Formula
		targets(func(when task.Formula, rows ...*row) { ways = append(ways, g.both(when, g.fact(rows[0]))) })
		return task.AtLeast(1, ways...)
	}
}

// formula compiles a normal formula to a function that grounds it for the values of the bound variables.
func (g *grounder) formula(f theory.Formula, bound []*theory.Variable) func() task.Formula {
	switch f := f.(type) {
	case theory.Atom:
		return g.holds(f, bound)
	case theory.Equal:
		return g.orInfinite(g.equal(f, bound), f.Left, f.Right, bound, false, true)
	case theory.Less:
		return g.orInfinite(g.less(f, bound), f.Left, f.Right, bound, true, f.OrEqual)
	case theory.Not:
		return g.negated(g.formula(f.Body, bound))
	case theory.And:
		return g.junction(f, bound, true)
	case theory.Or:
		return g.junction(f, bound, false)
	case theory.Iff:
		left, right := g.formula(f.Left, bound), g.formula(f.Right, bound)
		return func() task.Formula {
			l, r := left(), right()
			g.weigh(&l) // nesting doubles the size
			g.weigh(&r)
			if !g.running() {
				return task.Const(false)
			}
			return task.AtLeast(1, task.All(l, r), task.All(l.Not(), r.Not()))
		}
	case theory.Exists:
		return g.count(1, f.Vars, f.Body, bound)
	case theory.Forall:
		return g.negated(g.count(1, f.Vars, theory.Negation(f.Body), bound))
	case theory.AtLeast:
		return g.count(f.N, f.Vars, f.Body, bound)
	case theory.Extension:
		return g.extension(f, bound)
	case theory.Bool:
		return func() task.Formula { return task.Const(bool(f)) }
	case theory.Does: // lowering leaves none
	}
	g.meter.Stop(theory.Unhandled(f))
	return func() task.Formula { return task.Const(false) }
}

func (g *grounder) negated(ground func() task.Formula) func() task.Formula {
	return func() task.Formula {
		f := ground()
		if len(f.Literals) == 1 && len(f.Parts) == 0 {
			return task.Formula{Need: 1, Literals: g.literals.clone([]task.Literal{f.Literals[0].Not()})}
		}
		return f.Not()
	}
}

// junction compiles a conjunction if all is set, and otherwise a disjunction.
func (g *grounder) junction(fs []theory.Formula, bound []*theory.Variable, all bool) func() task.Formula {
	grounds := seq.Map(fs, func(f theory.Formula) func() task.Formula { return g.formula(f, bound) })
	var literals []task.Literal // the first operands, while they are no more than that
	var operands []task.Formula
	joined := func(literals []task.Literal) task.Formula {
		if all {
			return task.Formula{Need: len(literals), Literals: literals}
		}
		return task.Formula{Need: 1, Literals: literals}
	}
	return func() task.Formula {
		literals, operands = literals[:0], append(operands[:0], task.Formula{})
		for _, ground := range grounds {
			switch f := ground(); {
			case len(operands) == 1 && len(f.Literals) == 1 && len(f.Parts) == 0:
				literals = append(literals, f.Literals[0])
			case f.Operands() > 0:
				operands = append(operands, f)
			case f.IsTrue() != all:
				return f
			}
		}
		if operands[0] = joined(g.literals.clone(literals)); len(operands) == 1 {
			return operands[0]
		} else if all {
			return task.All(operands...)
		}
		return task.AtLeast(1, operands...)
	}
}

// count compiles the claim that body holds for at least need bindings of vars.
func (g *grounder) count(need int, vars []*theory.Variable, body theory.Formula, bound []*theory.Variable) func() task.Formula {
	instances := g.instances(vars, body, bound, reach{copies: need})
	return func() task.Formula {
		each, endless := instances()
		return task.AtLeast(1, task.AtLeast(need, each...), endless)
	}
}

// instances compiles a function that lists, in a slice that it reuses, the instances of body that may hold. One with a
// new ghost stands for infinitely many, so it is not listed: the function also returns the condition that one holds.
func (g *grounder) instances(vars []*theory.Variable, body theory.Formula, bound []*theory.Variable, reach reach) func() ([]task.Formula, task.Formula) {
	var operands, endless []task.Formula
	ground, depth := g.condition(vars, body, bound), len(infinite(vars))
	each := g.join(vars, body, bound, reach, func() {
		switch f := ground(); {
		case f.IsFalse():
		case g.hasNewGhost(depth):
			endless = append(endless, f)
		default:
			operands = append(operands, f)
		}
	})
	return func() ([]task.Formula, task.Formula) {
		operands, endless = operands[:0], endless[:0]
		each()
		g.size += len(operands) / 4
		return operands, task.AtLeast(1, endless...)
	}
}

// condition compiles the claim, at the end of a join on vars, that their objects exist and satisfy f.
func (g *grounder) condition(vars []*theory.Variable, f theory.Formula, bound []*theory.Variable) func() task.Formula {
	ground, depth := g.formula(f, slices.Concat(bound, vars)), len(infinite(vars))
	if depth == 0 {
		return ground
	}
	return func() task.Formula { return g.whereBound(depth, ground()) }
}

// extension compiles `P = {…}`: the listed tuples hold, and no others.
func (g *grounder) extension(f theory.Extension, bound []*theory.Variable) func() task.Formula {
	g.readsDerived = g.readsDerived || f.Fluent.IsDerived()
	tuples := seq.Map(f.Tuples, func(tuple []theory.Term) targets {
		return g.targets(theory.Atom{Fluent: f.Fluent, Args: tuple}, bound)
	})
	return func() task.Formula {
		var operands []task.Formula
		listed := map[*row][]task.Formula{}
		for _, tuple := range tuples {
			var ways []task.Formula
			tuple(func(when task.Formula, rows ...*row) {
				listed[rows[0]] = append(listed[rows[0]], when)
				ways = append(ways, g.both(when, g.fact(rows[0])))
			})
			operands = append(operands, task.AtLeast(1, ways...))
		}
		g.forEachTuple(g.tables[f.Fluent.Index], func(r *row) {
			operands = append(operands, task.AtLeast(1, append(listed[r], new(g.fact(r)).Not())...))
		})
		return task.All(operands...)
	}
}
