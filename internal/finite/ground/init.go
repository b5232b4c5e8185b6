package ground

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// conjuncts returns those of the initial formula, in normal form.
func conjuncts(t *theory.Theory) (all []theory.Formula) {
	for _, init := range t.Init {
		all = append(all, theory.Conjuncts(theory.Normal(init.Formula))...)
	}
	return all
}

// init finds each tuple's value at the start, and the constraints on those that have none.
func (g *grounder) init(conjuncts []theory.Formula, kept theory.FluentSet) {
	var rest []theory.Formula
	for _, conjunct := range conjuncts {
		if !g.close(conjunct) {
			rest = append(rest, conjunct)
		}
	}
	// Plain facts go first, so that the other conjuncts are ground with them folded in.
	slices.SortStableFunc(rest, func(a, b theory.Formula) int { return len(theory.Operands(a)) - len(theory.Operands(b)) })
	for _, conjunct := range rest {
		g.constrain(g.formula(conjunct, nil)())
	}
	needed := slices.Clone(kept)
	for f := range theory.FluentsOf(theory.And(rest)) {
		needed[f.Index] = true
	}
	for _, table := range g.tables {
		if table.fluent.IsFunction && (needed.Has(table.fluent) || table.closed) {
			g.makeFunctional(table)
		}
	}
	// Unit propagation: fold the values found into the constraints, until that finds no more.
	for again := true; again && g.running(); {
		constraints := g.task.Constraints
		g.task.Constraints, again = nil, false
		for i := range constraints {
			again = g.constrain(constraints[i].Map(func(l task.Literal) task.Formula {
				if start := g.rows[l.Atom()].start; start != property.Unknown {
					return task.Const(start == property.Definite(l.Value()))
				}
				return l.Formula()
			})) || again
		}
	}
	for _, table := range g.tables {
		g.listPossible(table, table.possible)
	}
}

// listPossible lists in a table just those of some rows that may hold at the start.
func (g *grounder) listPossible(t *table, rows []*row) {
	t.unlist()
	for _, r := range rows {
		if r.start != property.No {
			g.list(t, r.args)
		}
	}
}

// makeFunctional states what init leaves unsaid of a function: at each tuple of arguments it has at most one value
// and, unless it is partial, at least one.
func (g *grounder) makeFunctional(t *table) {
	f := t.fluent
	oneValue := func(place []int) {
		facts := seq.Map(g.rowsAt(t, place), g.fact)
		g.constrain(new(task.AtLeast(2, facts...)).Not())
		if !f.IsPartial {
			g.constrain(task.AtLeast(1, facts...))
		}
	}
	if !t.closed || !f.IsPartial {
		g.forEachArgs(f.Params[:len(f.Params)-1], oneValue)
		return
	}
	for _, r := range t.possible {
		if place := r.args[:len(r.args)-1]; g.rowsAt(t, place)[0] == r {
			oneValue(place)
		}
	}
}

// constrain records a constraint, and reports whether it fixed the value of a tuple.
func (g *grounder) constrain(f task.Formula) bool {
	if !f.IsConjunction() {
		g.task.Constraints = append(g.task.Constraints, f)
		return false
	}
	for _, l := range f.Literals {
		if r := g.rows[l.Atom()]; r.start == property.Definite(!l.Value()) {
			g.task.Constraints = append(g.task.Constraints, task.Const(false))
		} else {
			r.start = property.Definite(l.Value())
		}
	}
	g.task.Constraints = append(g.task.Constraints, f.Parts...)
	return len(f.Literals) > 0
}

// close closes a fluent's table, if the conjunct is the first to list all the tuples that the fluent may have. It
// reports whether it did.
func (g *grounder) close(conjunct theory.Formula) bool {
	fluent, tuples, start := listing(conjunct)
	if fluent == nil || g.tables[fluent.Index].closed {
		return false
	}
	t := g.tables[fluent.Index]
	for _, tuple := range tuples {
		args := seq.Map(tuple, func(term theory.Term) int { return *g.slot(term) })
		if t.lookup(args) == nil {
			g.list(t, args).start = start
		}
	}
	t.closed = true
	return true
}

// listing recognises a sentence that lists tuples of literals within their sorts as all that a fluent may have, and
// returns what it says of them.
func listing(f theory.Formula) (*theory.Fluent, [][]theory.Term, property.Truth) {
	fluent, tuples, start := candidates(f)
	if slices.ContainsFunc(tuples, func(tuple []theory.Term) bool { return !isPlain(theory.Atom{Fluent: fluent, Args: tuple}) }) {
		return nil, nil, property.Unknown
	}
	return fluent, tuples, start
}

// candidates recognises `P = {…}`, `F = a` for a function with no arguments, and
// `forall x, y. P(x, y) -> x = a & y = b | …`, which may also begin with `F(x) = y`.
func candidates(f theory.Formula) (*theory.Fluent, [][]theory.Term, property.Truth) {
	if extension, ok := f.(theory.Extension); ok {
		return extension.Fluent, extension.Tuples, property.Yes
	}
	if atom, ok := asAtom(f); ok && atom.Fluent.IsFunction && len(atom.Args) == 1 {
		return atom.Fluent, [][]theory.Term{atom.Args}, property.Yes
	}
	all, _ := f.(theory.Forall)
	cases, _ := all.Body.(theory.Or)
	if len(cases) == 0 {
		cases = theory.Or{all.Body}
	}
	not, _ := cases[0].(theory.Not)
	atom, _ := asAtom(not.Body)
	if atom.Fluent == nil || !slices.Equal(atom.Args, theory.Terms(all.Vars)) {
		return nil, nil, property.Unknown
	}
	if !slices.EqualFunc(all.Vars, atom.Fluent.Params, func(v, param *theory.Variable) bool { return v.Sort.Range == param.Sort.Range }) {
		return nil, nil, property.Unknown
	}
	var tuples [][]theory.Term
	for _, each := range cases[1:] {
		tuple, equations := make([]theory.Term, len(atom.Args)), theory.Conjuncts(each)
		for _, equation := range equations {
			eq, _ := equation.(theory.Equal)
			if _, isLiteral := theory.Literal(eq.Right); isLiteral && slices.Contains(atom.Args, eq.Left) {
				tuple[slices.Index(atom.Args, eq.Left)] = eq.Right
			}
		}
		if len(equations) != len(tuple) || slices.Contains(tuple, nil) {
			return nil, nil, property.Unknown
		}
		tuples = append(tuples, tuple)
	}
	return atom.Fluent, tuples, property.Unknown
}
