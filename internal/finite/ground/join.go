package ground

import (
	"encoding/binary"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// join compiles a loop that calls then once for each binding of vars under which cond may hold, and perhaps for
// others. It is an index nested-loop join: each level tests the conjuncts that are bound by then, and runs over
// the static atom with the most bound arguments or, if there is none, over the sort of one variable.
func (g *grounder) join(vars []*theory.Variable, cond theory.Formula, bound []*theory.Variable, reach reach, then func()) func() {
	if len(vars) == 0 {
		return then
	}
	var source *theory.Atom
	var filters []func() task.Formula
	isFree := func(t theory.Term) bool { v, _ := t.(*theory.Variable); return slices.Contains(vars, v) }
	known := func(a *theory.Atom) int { return len(slices.DeleteFunc(slices.Clone(a.Args), isFree)) }
	var waiting []theory.Formula
	for _, conjunct := range theory.Conjuncts(cond) {
		if !theory.Mentions(conjunct, vars) {
			filters = append(filters, g.formula(conjunct, bound))
			continue
		}
		waiting = append(waiting, conjunct)
		if atom, ok := asAtom(conjunct); ok && allSimple(atom.Args) && g.tables[atom.Fluent.Index].isListed() &&
			(source == nil || known(&atom) > known(source)) {
			source = &atom
		}
	}
	taken := vars[:1]
	if source != nil {
		taken = slices.DeleteFunc(slices.Clone(vars), func(v *theory.Variable) bool { return !slices.Contains(source.Args, theory.Term(v)) })
	}
	rest := slices.DeleteFunc(slices.Clone(vars), func(v *theory.Variable) bool { return slices.Contains(taken, v) })
	next := g.join(rest, theory.Conjoin(waiting...), slices.Concat(bound, taken), reach, then)
	for _, v := range infinite(taken) {
		next = g.using(v, reach, next)
	}
	loop := g.forEachValue(vars[0], reach, next)
	if source != nil {
		loop = g.forEachMatch(source, isFree, next)
	}
	return func() {
		if !slices.ContainsFunc(filters, func(filter func() task.Formula) bool { return new(filter()).IsFalse() }) {
			loop()
		}
	}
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
func (g *grounder) forEachMatch(atom *theory.Atom, isFree func(theory.Term) bool, then func()) func() {
	var slots []*int
	var given, free []int
	sorts := seq.Map(atom.Args, theory.SortOf)
	for i, arg := range atom.Args {
		slots = append(slots, g.slot(arg))
		if isFree(arg) {
			free = append(free, i)
		} else {
			given = append(given, i)
		}
	}
	var key []byte
	keyOf := func(arg func(i int) int) []byte {
		key = key[:0]
		for _, i := range given {
			key = binary.AppendUvarint(key, uint64(arg(i)))
		}
		return key
	}
	table, index, indexed, version := g.tables[atom.Fluent.Index], map[string][]*row{}, 0, 0
	return func() {
		if version != table.version {
			clear(index)
			indexed, version = 0, table.version
		}
		for _, r := range table.possible[indexed:] { // new profiles bring new rows
			k := string(keyOf(func(i int) int { return r.args[i] }))
			index[k] = append(index[k], r)
		}
		indexed = len(table.possible)
		for _, r := range index[string(keyOf(func(i int) int { return *slots[i] }))] {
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
