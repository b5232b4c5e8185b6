package reference

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// grounder turns a flat sentence into a gate. The gate's atoms are indexes in the scope's facts, which are
// about the constants and the pool: the anonymous objects present in the scope. Any other fact is false, unless
// it has an object from outside the pool in a loose column, which is an argument place for which no bound is
// proved yet (see bound.go). Such a fact may have either value.
type grounder struct {
	scope
	loose []column
	// pinned counts, by sort, the first objects of the pool, which witnesses may have taken. The gate
	// treats the others alike.
	pinned []int
}

// newGrounder takes the size of the pool by sort.
func newGrounder(t *theory.Theory, p *part, pool []int, work *budget) *grounder {
	g := &grounder{scope: scope{work: work}, pinned: make([]int, len(t.Sorts))}
	for _, sort := range t.Sorts {
		for i := 0; i < pool[sort.Index] && work.Spend(atomCost); i++ {
			g.present = append(g.present, theory.Object{Sort: sort, Kind: theory.Anonymous, Index: len(g.present) + 1})
		}
	}
	g.listFacts(p)
	return g
}

func (g *grounder) atom(f theory.Fact) (int, bool) {
	return slices.BinarySearchFunc(g.facts, f, theory.Fact.Compare)
}

// ground returns a gate that is true whenever f has the value and, if no column is loose, only then.
func (g *grounder) ground(f theory.Formula, value bool) gate {
	if !g.work.Spend(groundingCost) {
		return constant(false)
	}
	if counts := countsIn(theory.Arguments(f)...); counts != nil {
		return g.groundCounting(f, counts, value)
	}
	same := func(f theory.Formula) gate { return g.ground(f, value) }
	switch f := f.(type) {
	case theory.Bool:
		return constant(bool(f) == value)
	case theory.Atom:
		return g.has(g.fact(f), value)
	case theory.Equal, theory.Less:
		return constant(g.holds(f) == value)
	case theory.Not:
		return g.ground(f.Body, !value)
	case theory.And:
		return junction(value, f, same)
	case theory.Or:
		return junction(!value, f, same)
	case theory.Iff:
		return allOf(anyOf(g.ground(f.Left, false), same(f.Right)), anyOf(g.ground(f.Left, true), g.ground(f.Right, !value)))
	case theory.Exists:
		return g.count(theory.AtLeast{N: 1, Vars: f.Vars, Body: f.Body}, value)
	case theory.Forall:
		return g.count(theory.AtLeast{N: 1, Vars: f.Vars, Body: theory.Not{Body: f.Body}}, !value)
	case theory.AtLeast:
		return g.count(f, value)
	case theory.Extension:
		return g.extension(f, value)
	case theory.Does: // it is refused in init
	}
	g.work.Stop(theory.Unhandled(f))
	return constant(false)
}

// has returns the gate for a fact to have the value.
func (g *grounder) has(f theory.Fact, value bool) gate {
	if atom, ok := g.atom(f); ok {
		return literal(atom, value)
	}
	if !value || !hasSpare(f) || !slices.ContainsFunc(columnsOf(f.Fluent), g.isLoose) {
		return constant(!value)
	}
	// An individual in a column that is not loose is there by some fact within the pool.
	var needed []gate
	for _, c := range columnsOf(f.Fluent) {
		switch o := f.Args[c.place]; {
		case g.isLoose(c) || o.Kind == theory.Declared:
		case isSpare(o):
			return constant(false)
		default:
			needed = append(needed, g.occurs(o, c))
		}
	}
	return allOf(needed...)
}

// occurs returns the gate for some fact to have the object in the column.
func (g *grounder) occurs(o theory.Object, c column) gate {
	var ways []gate
	first, _ := g.atom(theory.Fact{Fluent: c.fluent})
	for i, f := range factsOf(g.facts, c.fluent) {
		if g.work.Spend(1) && f.Args[c.place] == o {
			ways = append(ways, literal(first+i, true))
		}
	}
	return anyOf(ways...)
}

func (g *grounder) isLoose(c column) bool {
	return slices.Contains(g.loose, c) && !g.isSparse(c.fluent)
}

// junction grounds all the formulas, or else any of them, and stops after one that decides it.
func junction(all bool, formulas []theory.Formula, ground func(theory.Formula) gate) gate {
	var parts []gate
	for _, f := range formulas {
		part := ground(f)
		if parts = append(parts, part); part.is(!all) {
			break
		}
	}
	return combine(all, parts)
}

// count grounds a counting quantifier. One instance with a spare object stands for infinitely many.
func (g *grounder) count(f theory.AtLeast, value bool) gate {
	if f.N <= 0 {
		return constant(value)
	}
	var single, many []gate
	g.some(f.Vars, f.Body, func() bool {
		switch instance := g.ground(f.Body, value); {
		case instance.is(!value):
		case g.standsForMany(len(f.Vars)):
			many = append(many, instance)
		default:
			single = append(single, instance)
		}
		return g.work.Err() != nil
	})
	if value {
		return anyOf(append(many, atLeast(f.N, single))...)
	}
	return allOf(append(many, atLeast(len(single)-f.N+1, single))...)
}

func (g *grounder) extension(e theory.Extension, value bool) gate {
	if !value && slices.ContainsFunc(columnsOf(e.Fluent), g.isLoose) {
		return constant(true)
	}
	listed, candidates := g.listed(e), factsOf(g.facts, e.Fluent)
	if !g.work.Spend(groundingCost * (len(listed) + len(candidates))) {
		return constant(false)
	}
	parts := seq.Map(listed, func(f theory.Fact) gate { return g.has(f, value) })
	first, _ := g.atom(theory.Fact{Fluent: e.Fluent})
	for i, f := range candidates {
		if !listed.Has(f) {
			parts = append(parts, literal(first+i, !value))
		}
	}
	return combine(value, parts)
}

// groundUpToRenaming is ground, but keeps only some of the models that differ by a renaming of the
// pool: a witness that lies under nothing but &, | and exists takes no unpinned object but the first.
func (g *grounder) groundUpToRenaming(f theory.Formula) gate {
	start, most := slices.Clone(g.pinned), slices.Clone(g.pinned)
	alternative := func(f theory.Formula) gate {
		part := g.groundUpToRenaming(f)
		for sort, n := range g.pinned {
			most[sort] = max(most[sort], n)
		}
		copy(g.pinned, start)
		return part
	}
	var parts []gate
	switch f := f.(type) {
	case theory.And:
		return junction(true, f, g.groundUpToRenaming)
	case theory.Or:
		parts = append(parts, junction(false, f, alternative))
	case theory.Exists:
		v := f.Vars[0] // the only one, after miniscope
		if v.Sort.Numeric {
			g.some(f.Vars, f.Body, func() bool {
				parts = append(parts, alternative(f.Body))
				return !g.work.Spend(groundingCost)
			})
			break
		}
		for _, o := range g.cases(v.Sort) {
			rank := g.rank(o)
			if rank > start[v.Sort.Index] || !g.work.Spend(groundingCost) {
				continue
			}
			g.pinned[v.Sort.Index] = max(start[v.Sort.Index], rank+1)
			g.bind(v, o)
			parts = append(parts, alternative(f.Body))
			g.unbind()
		}
	case theory.Bool, theory.Atom, theory.Equal, theory.Less, theory.Extension, theory.Does, theory.Not, theory.Iff,
		theory.Forall, theory.AtLeast:
		return g.ground(f, true)
	}
	copy(g.pinned, most)
	return anyOf(parts...)
}

// rank is the place of an object among the pool's objects of its sort, or -1.
func (g *grounder) rank(o theory.Object) int {
	if o.Kind != theory.Anonymous || isSpare(o) {
		return -1
	}
	return o.Index - 1 - slices.IndexFunc(g.present, func(p theory.Object) bool { return p.Sort == o.Sort })
}

// miniscope gives each outer witness a quantifier of its own, around only the conjuncts that use it, so
// that a wrong choice shows before the next is made.
func miniscope(f theory.Formula) theory.Formula {
	switch f := f.(type) {
	case theory.And:
		return theory.And(seq.Map(f, miniscope))
	case theory.Or:
		return theory.Or(seq.Map(f, miniscope))
	case theory.Exists:
		body := miniscope(f.Body)
		for _, v := range slices.Backward(f.Vars) {
			var outer, inner theory.And
			for _, part := range conjuncts(body) {
				if slices.Contains(theory.FreeVariables(part), v) {
					inner = append(inner, part)
				} else {
					outer = append(outer, part)
				}
			}
			body = append(outer, theory.Exists{Vars: []*theory.Variable{v}, Body: inner})
		}
		return body
	case theory.Bool, theory.Atom, theory.Equal, theory.Less, theory.Extension, theory.Does, theory.Not, theory.Iff,
		theory.Forall, theory.AtLeast:
	}
	return f
}
