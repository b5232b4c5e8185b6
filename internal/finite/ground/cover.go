package ground

import (
	"math"
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// cover is some atoms on a variable, of which one must match for a condition to hold. It lets a join see into
// disjunctions and quantifiers, and past a source that has many rows.
type cover struct {
	variable *theory.Variable
	atoms    []openAtom
	rows     float64 // that they are expected to match
}

// openAtom has variables that are not bound.
type openAtom struct {
	theory.Atom
	free []*theory.Variable
}

// narrowCover returns a cover that has far fewer rows than a join would otherwise run over, or nil.
func (g *grounder) narrowCover(vars []*theory.Variable, cond theory.Formula, source *theory.Atom) (best *cover) {
	rows := float64(vars[0].Sort.Size())
	if source != nil {
		rows = g.expectedRows(source, vars)
	}
	if math.IsInf(rows, 1) || len(infinite(vars)) > 0 {
		return nil
	}
	most := rows/4 - 4 // gathering and sorting the values has its own cost
	for _, v := range vars {
		if c := g.cover(v, cond, vars); c.rows < most {
			best, most = &c, c.rows
		}
	}
	return best
}

// expectedRows takes the arguments of an atom to be spread evenly. It is infinite if the table's size is not settled.
func (g *grounder) expectedRows(atom *theory.Atom, free []*theory.Variable) float64 {
	t := g.tables[atom.Fluent.Index]
	if !t.isListed() || t.isNow || len(infinite(atom.Fluent.Params)) > 0 {
		return math.Inf(1)
	}
	rows := float64(len(t.possible))
	given, _ := columns(atom, free)
	for _, column := range given {
		rows /= float64(atom.Fluent.Params[column].Sort.Size())
	}
	return rows
}

// cover finds the one with the fewest rows in a normal formula. They are infinite if there is none.
func (g *grounder) cover(v *theory.Variable, f theory.Formula, free []*theory.Variable) cover {
	best := cover{variable: v, rows: math.Inf(1)}
	if atom, ok := asAtom(f); ok && allSimple(atom.Args) && slices.Contains(atom.Args, theory.Term(v)) {
		best.atoms, best.rows = []openAtom{{Atom: atom, free: free}}, g.expectedRows(&atom, free)
	}
	switch f := f.(type) {
	case theory.And:
		for _, conjunct := range f {
			if c := g.cover(v, conjunct, free); c.rows < best.rows {
				best = c
			}
		}
	case theory.Or:
		best.rows = 0
		for _, disjunct := range f {
			c := g.cover(v, disjunct, free)
			best.atoms, best.rows = append(best.atoms, c.atoms...), best.rows+c.rows+1
		}
	case theory.Exists:
		return g.cover(v, f.Body, slices.Concat(free, f.Vars))
	case theory.Bool, theory.Atom, theory.Equal, theory.Less, theory.Not, theory.Iff, theory.Forall, theory.AtLeast, theory.Extension, theory.Does:
	}
	return best
}

// forEachCovered binds the variable of a cover to each value that one of its atoms allows, in ascending order.
func (g *grounder) forEachCovered(c *cover, then func()) func() {
	var values []int
	var gatherers []func()
	slot := g.slot(c.variable)
	for _, atom := range c.atoms {
		gatherers = append(gatherers, g.forEachMatch(&atom.Atom, atom.free, func() { values = append(values, *slot) }))
	}
	return func() {
		values = values[:0]
		for _, gather := range gatherers {
			gather()
		}
		slices.Sort(values)
		for _, *slot = range slices.Compact(values) {
			then()
		}
	}
}
