package ground

import (
	"encoding/binary"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// table holds the tuples of a fluent that have come up.
type table struct {
	fluent   *theory.Fluent
	static   bool // no action changes the fluent
	closed   bool // possible lists every tuple that may hold at the start
	possible []*row
	byKey    map[string]*row
	byPlace  map[string][]*row // those that were possible when a function was closed, by their arguments
	key      []byte            // a buffer for keyOf
}

// row is a tuple of a fluent, with its value at the start.
type row struct {
	table *table
	args  []int
	start property.Truth
	atom  task.Atom // from 1, once it has one
}

func (t *table) keyOf(args []int) []byte {
	t.key = t.key[:0]
	for _, arg := range args {
		t.key = binary.AppendUvarint(t.key, uint64(arg))
	}
	return t.key
}

// absent stands for any tuple that cannot hold in a static fluent.
var absent = &row{table: &table{static: true}, start: property.No}

// find returns the row of a tuple, which it adds if need be.
func (g *grounder) find(t *table, args []int) *row {
	r := t.byKey[string(t.keyOf(args))]
	switch {
	case r != nil:
		return r
	case t.closed && t.static:
		return absent
	}
	r = &row{table: t, args: append([]int(nil), args...)}
	t.byKey[string(t.key)] = r
	g.size++
	if t.closed {
		r.start = property.No
	}
	return r
}

func (g *grounder) atom(r *row) task.Atom {
	if r.atom == 0 {
		g.rows = append(g.rows, r)
		r.atom = task.Atom(len(g.rows))
	}
	return r.atom - 1
}

// fact returns the value of a tuple if it never changes, and else its atom.
func (g *grounder) fact(r *row) task.Formula {
	if r.table.static && r.start != property.Unknown {
		return task.Const(r.start == property.Yes)
	}
	return g.atom(r).Is(true).Formula()
}

// forEachTuple calls visit on each tuple of a fluent that may hold, or on more.
func (g *grounder) forEachTuple(t *table, visit func(*row)) {
	if t.closed && t.static {
		for _, r := range t.possible {
			visit(r)
		}
		return
	}
	g.forEachArgs(t.fluent.Params, func(args []int) { visit(g.find(t, args)) })
}

// forEachArgs calls visit, in one reused slice, on each tuple of values for some parameters.
func (g *grounder) forEachArgs(params []*theory.Variable, visit func(args []int)) {
	args := seq.Map(params, func(p *theory.Variable) int { return p.Sort.Range.Low })
	for i := 0; i >= 0 && g.running(); {
		visit(args)
		for i = len(args) - 1; i >= 0; i-- {
			if args[i]++; args[i]-params[i].Sort.Range.Low < params[i].Sort.Size() {
				break
			}
			args[i] = params[i].Sort.Range.Low
		}
	}
}

// rowsAt returns the rows of a function at some arguments that may hold, or more.
func (g *grounder) rowsAt(t *table, place []int) (rows []*row) {
	if t.closed && t.static {
		return t.byPlace[string(t.keyOf(place))]
	}
	tuple := append(slices.Clip(place), 0)
	g.forEachArgs(t.fluent.Params[len(place):], func(value []int) {
		tuple[len(place)] = value[0]
		rows = append(rows, g.find(t, tuple))
	})
	return rows
}
