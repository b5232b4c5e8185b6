package initial

import (
	"cmp"
	"context"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/sat"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

// grounder turns a block into a circuit whose models are its worlds.
//
// The objects of a sort are numbered: its constants, then the anonymous objects, which complete the domain that
// facts range over. Quantifiers also range over the infinitely many objects beyond it, called outsiders. Those are
// in no fact and so all alike: a quantifier need only try the ones that enclosing quantifiers have taken, and one
// more. The members of a range keep their own numbers.
type grounder struct {
	anonymous []int // by sort
	outsiders []int // by sort: how many are taken
	tables    map[*theory.Fluent]*table
	witnesses map[*witness]value
	scope     scope
	variables map[*theory.Variable]int
	words     arithmetic
	*blame
}

// ground builds the circuit of a part. Of the renamings of a world it keeps at least one, and few.
func ground(ctx context.Context, p *part, kept theory.FluentSet) (*grounder, error) {
	if err := p.checkUnknowns(); err != nil {
		return nil, err
	}
	g := &grounder{
		blame:     newBlame(ctx, p.firstWitness()),
		anonymous: p.objects, outsiders: make([]int, len(p.objects)),
		tables: map[*theory.Fluent]*table{}, witnesses: map[*witness]value{}, variables: map[*theory.Variable]int{},
	}
	g.words = arithmetic{g.circuit}
	pinned := g.chooseWitnesses(p.block, kept)
	var units, rest, computed []*clause
	for _, c := range p.clauses {
		switch extension, lists := c.formula.(theory.Extension); {
		case c.isUnit():
			units = append(units, c)
		case lists && c.value && len(c.fluents) > 1:
			computed = append(computed, c)
		case lists && c.value && g.tables[extension.Fluent] == nil && !readsItself(extension):
			g.list(c)
		default:
			rest = append(rest, c)
		}
	}
	for progress := true; progress && g.meter.Spend(1); {
		progress = false
		for _, c := range rest {
			g.turnTo(c.pos)
			progress = g.confine(c) || progress
		}
	}
	// Units go first, so that the rest folds around them.
	pending, mentions := slices.Concat(units, rest), p.firstMentions()
	for _, c := range computed {
		// What is known of the terms in an extension keeps its table small.
		extension := c.formula.(theory.Extension)
		g.free(slices.Collect(theory.FluentsOf(theory.Reading(theory.Arguments(extension)...))), mentions)
		if pending = g.requireReady(pending); g.tables[extension.Fluent] == nil {
			g.list(c)
		} else {
			pending = append(pending, c)
		}
	}
	g.free(p.fluents, mentions)
	g.requireReady(pending)
	g.turnTo(p.mostCounting())
	g.breakSymmetry(pinned, p.keptFluents(kept))
	return g, g.meter.Err()
}

// isUnit reports whether c is an atom, or compares terms that read a fluent.
func (c *clause) isUnit() bool {
	_, isAtom := c.formula.(theory.Atom)
	_, isEqual := c.formula.(theory.Equal)
	return isAtom || isEqual && len(c.fluents) > 0
}

func readsItself(e theory.Extension) bool {
	reads := 0
	for range theory.FluentsOf(e) {
		reads++
	}
	return reads > 1
}

// list gives a fluent the table that a clause, its extension, spells out.
func (g *grounder) list(c *clause) {
	g.scope = c.scope
	g.turnTo(c.pos)
	extension := c.formula.(theory.Extension)
	t, sound := g.listedTable(extension)
	g.circuit.Require(sound)
	g.install(extension.Fluent, t)
}

// free gives each of the fluents that has no table one that may hold any tuples.
func (g *grounder) free(fluents []*theory.Fluent, mentions map[*theory.Fluent]source.Pos) {
	for _, f := range fluents {
		if g.tables[f] == nil {
			g.turnTo(cmp.Or(mentions[f], f.Pos))
			g.install(f, g.freeTable(f, everyTuple(f)))
		}
	}
}

// requireReady requires the clauses whose fluents all have tables, and returns the others.
func (g *grounder) requireReady(clauses []*clause) (waiting []*clause) {
	for _, c := range clauses {
		if slices.ContainsFunc(c.fluents, func(f *theory.Fluent) bool { return g.tables[f] == nil }) {
			waiting = append(waiting, c)
			continue
		}
		g.turnTo(c.pos)
		g.circuit.Require(g.clause(c))
		if slices.ContainsFunc(c.fluents, isNumeric) || slices.ContainsFunc(c.uses, func(w *witness) bool { return w.sort.Numeric }) {
			g.circuit.Propagate() // which carries an equation down to the bits
		}
	}
	return waiting
}

func (p *part) keptFluents(kept theory.FluentSet) []*theory.Fluent {
	return slices.DeleteFunc(slices.Clone(p.fluents), func(f *theory.Fluent) bool { return !kept.Has(f) })
}

func (g *grounder) size(sort *theory.Sort) int {
	if sort.Finite {
		return sort.Size()
	}
	return sort.Size() + g.anonymous[sort.Index]
}

func (g *grounder) clause(c *clause) sat.Lit {
	if c.options == nil {
		g.scope = c.scope
		return g.formula(c.formula).Is(c.value)
	}
	options := make([]sat.Lit, len(c.options))
	for i, option := range c.options {
		for _, w := range option.witnesses {
			g.witnesses[w] = g.anyMember(w.sort)
		}
		options[i] = g.circuit.And(seq.Map(option.clauses, g.clause)...)
	}
	return g.circuit.Or(options...)
}

func (g *grounder) formula(f theory.Formula) sat.Lit {
	if !g.meter.Spend(1) {
		return sat.False
	}
	switch f := f.(type) {
	case theory.Bool:
		return sat.True.Is(bool(f))
	case theory.Atom:
		return g.atom(f)
	case theory.Equal:
		return g.equal(g.value(f.Left), g.value(f.Right))
	case theory.Less:
		return g.less(g.value(f.Left), g.value(f.Right), f.OrEqual)
	case theory.Not:
		return g.formula(f.Body).Not()
	case theory.And:
		return g.all(f, true)
	case theory.Or:
		return g.all(f, false).Not()
	case theory.Iff:
		return g.circuit.Iff(g.formula(f.Left), g.formula(f.Right))
	case theory.Exists:
		return g.count(1, f.Vars, f.Body, true)
	case theory.Forall:
		return g.count(1, f.Vars, f.Body, false).Not()
	case theory.AtLeast:
		return g.count(f.N, f.Vars, f.Body, true)
	case theory.Extension:
		t, sound := g.listedTable(f)
		return g.circuit.And(sound, g.same(t, g.tables[f.Fluent]))
	case theory.Does: // it is refused in init
	}
	g.meter.Stop(theory.Unhandled(f))
	return sat.False
}

// all returns the condition under which each of the formulas has the value.
func (g *grounder) all(formulas []theory.Formula, value bool) sat.Lit {
	lits := make([]sat.Lit, 0, 8)
	for _, f := range formulas {
		lit := g.formula(f).Is(value)
		if lit == sat.False {
			return lit
		}
		lits = append(lits, lit)
	}
	return g.circuit.And(lits...)
}

func (g *grounder) atom(f theory.Atom) sat.Lit {
	if isNumeric(f.Fluent) {
		equation, _ := asEquation(f)
		result := g.value(equation.Left)
		return g.circuit.And(result.defined, g.equal(result, g.value(equation.Right)))
	}
	t := g.tables[f.Fluent]
	values, tuple, tuples, fixed := make([]value, 0, 4), make([]int, 0, 4), amount(1), true
	for _, arg := range f.Args {
		v := g.value(arg)
		values, tuple = append(values, v), append(tuple, v.object)
		if fixed = fixed && v.isFixed(); v.word != nil {
			tuples = tuples.times(extent(g.words.bounds(v.word)))
		} else {
			tuples = tuples.times(amount(max(1, len(v.candidates))))
		}
	}
	if fixed {
		return t.at(tuple)
	}
	var ways []sat.Lit
	if tuples < amount(len(t.rows)) {
		for _, r := range g.denotations(values, f.Fluent.Params) {
			ways = append(ways, g.circuit.And(r.lit, t.at(r.tuple)))
		}
	} else {
		for i := 0; i < len(t.rows) && g.meter.Spend(1); i++ {
			ways = append(ways, g.circuit.And(t.rows[i].lit, g.denote(values, t.rows[i].tuple)))
		}
	}
	return g.circuit.Or(ways...)
}
