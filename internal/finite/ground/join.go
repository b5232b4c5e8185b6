package ground

import (
	"slices"

	"ken.example/ken/internal/finite/seminaive"
	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// join compiles a loop that calls then once for each binding of vars under which cond may hold, and perhaps for
// others. It is an index nested-loop join: each level tests the conjuncts that are bound by then, and runs over a source or a cover.
func (g *grounder) join(vars []*theory.Variable, cond theory.Formula, bound []*theory.Variable, reach reach, then func()) func() {
	if len(vars) == 0 {
		return then
	}
	var filters []func() task.Formula
	var waiting []theory.Formula
	for _, conjunct := range theory.Conjuncts(cond) {
		if theory.Mentions(conjunct, vars) {
			waiting = append(waiting, conjunct)
		} else {
			filters = append(filters, g.formula(conjunct, bound))
		}
	}
	source, rest := g.source(vars, waiting, (*table).isListed)
	cover := g.narrowCover(vars, theory.And(waiting), source)
	if cover != nil {
		rest = slices.DeleteFunc(slices.Clone(vars), func(v *theory.Variable) bool { return v == cover.variable })
	}
	taken := slices.DeleteFunc(slices.Clone(vars), func(v *theory.Variable) bool { return slices.Contains(rest, v) })
	next := g.join(rest, theory.Conjoin(waiting...), slices.Concat(bound, taken), reach, then)
	for _, v := range infinite(taken) {
		next = g.using(v, reach, next)
	}
	loop := g.forEachValue(vars[0], reach, next)
	if cover != nil {
		loop = g.forEachCovered(cover, next)
	} else if source != nil {
		loop = g.forEachMatch(source, vars, next)
	}
	return func() {
		if !slices.ContainsFunc(filters, func(filter func() task.Formula) bool { return new(filter()).IsFalse() }) {
			loop()
		}
	}
}

// source returns the conjunct that a join on some variables runs over first, and the variables that it leaves free. That is
// the atom of an eligible table with the most bound arguments. If there is none, the join runs over the first variable's sort.
func (g *grounder) source(vars []*theory.Variable, conjuncts []theory.Formula, isEligible func(*table) bool) (source *theory.Atom, rest []*theory.Variable) {
	most := -1
	for _, conjunct := range conjuncts {
		if atom, ok := asAtom(conjunct); ok && allSimple(atom.Args) && isEligible(g.tables[atom.Fluent.Index]) {
			if given, free := columns(&atom, vars); len(free) > 0 && len(given) > most {
				source, most = &atom, len(given)
			}
		}
	}
	if source == nil {
		return nil, vars[1:]
	}
	return source, slices.DeleteFunc(slices.Clone(vars), func(v *theory.Variable) bool { return slices.Contains(source.Args, theory.Term(v)) })
}

// columns sorts the places of an atom's arguments by whether one of some variables is there.
func columns(atom *theory.Atom, vars []*theory.Variable) (given, free []int) {
	for i, arg := range atom.Args {
		if v, _ := arg.(*theory.Variable); slices.Contains(vars, v) {
			free = append(free, i)
		} else {
			given = append(given, i)
		}
	}
	return given, free
}

func (g *grounder) forEachValue(v *theory.Variable, reach reach, then func()) func() {
	slot := g.slot(v)
	return func() {
		if g.forEachMember(v.Sort, slot, then); !v.Sort.Finite {
			g.forEachGhost(v.Sort, reach, slot, then)
		}
	}
}

// forEachMatch binds the free arguments of an atom to each tuple that may hold, by an index on the others.
func (g *grounder) forEachMatch(atom *theory.Atom, vars []*theory.Variable, then func()) func() {
	given, free := columns(atom, vars)
	slots, sorts := seq.Map(atom.Args, g.slot), seq.Map(atom.Args, theory.SortOf)
	index, key := g.tables[atom.Fluent.Index].index(given), make([]int, len(given))
	return func() {
		for i, column := range given {
			key[i] = *slots[column]
		}
		for _, r := range index.find(key) {
			for _, i := range free {
				*slots[i] = r.args[i]
			}
			// A variable that occurs twice must have got one value, and its range may lack that of the row.
			if g.running() && !slices.ContainsFunc(free, func(i int) bool { return *slots[i] != r.args[i] || !admits(sorts[i], r.args[i]) }) {
				then()
			}
		}
	}
}

// index groups the possible rows of a table by some of their arguments.
type index struct {
	table   *table
	columns []int
	keys    seminaive.Tuples
	groups  [][]*row // by key
	rows    int      // how many it has taken in
}

func (t *table) index(columns []int) *index {
	for _, x := range t.indexes {
		if slices.Equal(x.columns, columns) {
			return x
		}
	}
	t.indexes = append(t.indexes, &index{table: t, columns: columns})
	return t.indexes[len(t.indexes)-1]
}

func (x *index) clear() { *x = index{table: x.table, columns: x.columns} }

func (x *index) find(key []int) []*row {
	if len(key) == 0 {
		return x.table.possible
	}
	var buffer [8]int
	for ; x.rows < len(x.table.possible); x.rows++ { // new profiles bring new rows
		r, own := x.table.possible[x.rows], buffer[:0]
		for _, column := range x.columns {
			own = append(own, r.args[column])
		}
		group, isNew := x.keys.Add(own)
		if isNew {
			x.groups = append(x.groups, nil)
		}
		x.groups[group] = append(x.groups[group], r)
	}
	if group := x.keys.Find(key); group >= 0 {
		return x.groups[group]
	}
	return nil
}
