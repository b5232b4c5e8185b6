package ground

import (
	"encoding/binary"
	"slices"

	"ken.example/ken/internal/finite/seminaive"
	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
)

// table holds the tuples of a fluent that have come up.
type table struct {
	fluent   *theory.Fluent
	static   bool // no action changes the fluent
	closed   bool // possible lists every tuple that may hold at the start
	complete bool // and every tuple that may ever hold, though it is not static or has roles
	isKnown  bool // it is closed, and just those hold; only a task asks
	isNow    bool // the start is the present, as in a Frame
	possible []*row
	tuples   seminaive.Tuples
	rows     []*row // by the number of the tuple
	indexes  []*index
	byPlace  map[string][]*row // those of a function that have been possible, by their arguments
	cells    map[string]*cell  // of a function in a system, likewise
	key      []byte            // a buffer for keyOf
}

// row is a tuple of a fluent, with its value at the start.
type row struct {
	table    *table
	args     []int
	start    property.Truth
	possible bool
	rank     int            // its place among the possible ones
	literal  []task.Literal // that of its atom, once it has one
	name     int            // a ghost among its arguments, or else a name, or else 0
	role     int            // from 1, once that of such a row has been asked for
	supposable
}

// isListed reports whether only the possible tuples can ever hold.
func (t *table) isListed() bool { return t.closed && t.isConstant() || t.complete }

// isConstant reports whether a tuple has its value at the start wherever it is read.
func (t *table) isConstant() bool { return t.static || t.isNow }

func (g *grounder) factOf(r *row) theory.Fact {
	return theory.Fact{Fluent: r.table.fluent, Args: g.objects(r.table.fluent.Params, func(i int) int { return r.args[i] })}
}

func (t *table) keyOf(args []int) []byte {
	t.key = t.key[:0]
	for _, arg := range args {
		t.key = binary.AppendUvarint(t.key, uint64(arg))
	}
	return t.key
}

// lookup returns the row of a tuple, or nil if it has not come up.
func (t *table) lookup(args []int) *row {
	if number := t.tuples.Find(args); number >= 0 {
		return t.rows[number]
	}
	return nil
}

// absent stands for any tuple that cannot hold in a static fluent.
var absent = &row{table: &table{static: true}, start: property.No}

// find returns the row of a tuple, which it adds if need be.
func (g *grounder) find(t *table, args []int) *row {
	r := t.lookup(args)
	switch {
	case r != nil:
		return r
	case t.closed && t.static:
		return absent
	}
	return g.add(t, args)
}

func (g *grounder) add(t *table, args []int) *row {
	number, _ := t.tuples.Add(args)
	r := &row{table: t, args: t.tuples.At(number)}
	t.rows = append(t.rows, r)
	for i, p := range t.fluent.Params {
		if !p.Sort.Finite && args[i] >= firstName {
			r.name = max(r.name, args[i])
		}
	}
	g.size++
	if t.closed {
		r.start = property.No
	}
	return r
}

// list returns the row of a tuple, which it makes possible.
func (g *grounder) list(t *table, args []int) *row {
	r := t.lookup(args)
	if r == nil {
		r = g.add(t, args)
	}
	if !r.possible {
		r.possible, r.rank, t.possible = true, len(t.possible), append(t.possible, r)
		if t.fluent.IsFunction {
			place := string(t.keyOf(args[:len(args)-1]))
			t.byPlace[place] = append(t.byPlace[place], r)
		}
	}
	return r
}

// unlist makes no row possible.
func (t *table) unlist() {
	for _, r := range t.possible {
		r.possible = false
	}
	for _, x := range t.indexes {
		x.clear()
	}
	clear(t.byPlace)
	t.possible = t.possible[:0]
}

func (g *grounder) atom(r *row) task.Atom {
	if r.literal == nil {
		r.literal, g.rows = []task.Literal{task.Atom(len(g.rows)).Is(true)}, append(g.rows, r)
	}
	return r.literal[0].Atom()
}

// isTrue returns the formula of a row's atom.
func (g *grounder) isTrue(r *row) task.Formula {
	g.atom(r)
	return task.Formula{Need: 1, Literals: r.literal}
}

// fact returns the value of a tuple if it never changes, and else its atom.
func (g *grounder) fact(r *row) task.Formula {
	switch {
	case isGhost(r.name), r.table.complete && !r.possible:
		return task.Const(false)
	case r.name != 0 && r.table.complete: // it is a copy, since the tables of a pool are never complete
		return g.exists(r.name)
	case r.table.isConstant() && r.start != property.Unknown:
		return task.Const(r.start == property.Yes)
	}
	return g.isTrue(r)
}

// forEachTuple calls visit on each tuple of a fluent that may hold, or on more.
func (g *grounder) forEachTuple(t *table, visit func(*row)) {
	if t.isListed() {
		for _, r := range t.possible {
			visit(r)
		}
		return
	}
	g.forEachArgs(t.fluent.Params, func(args []int) { visit(g.find(t, args)) })
}

// forEachArgs calls visit, in one reused slice, on each tuple of values for some parameters, ghosts aside.
func (g *grounder) forEachArgs(params []*theory.Variable, visit func(args []int)) {
	args := make([]int, len(params))
	var extend func(i int)
	extend = func(i int) {
		if i == len(params) {
			visit(args)
			return
		}
		g.forEachMember(params[i].Sort, &args[i], func() { extend(i + 1) })
	}
	extend(0)
}

// forEachMember puts in a slot each constant, number and name of a sort.
func (g *grounder) forEachMember(s *theory.Sort, slot *int, then func()) {
	for place := 0; place < s.Size() && g.running(); place++ {
		*slot = s.Range.Low + place
		then()
	}
	if s.Finite {
		return
	}
	for _, name := range g.namesOf[s.Index] {
		if *slot = name; g.running() {
			then()
		}
	}
}

// rowsAt returns the rows of a function at some arguments that may hold, or more.
func (g *grounder) rowsAt(t *table, place []int) (rows []*row) {
	if t.isListed() {
		return t.byPlace[string(t.keyOf(place))]
	}
	tuple := append(slices.Clip(place), 0)
	g.forEachArgs(t.fluent.Params[len(place):], func(value []int) {
		tuple[len(place)] = value[0]
		rows = append(rows, g.find(t, tuple))
	})
	return rows
}
