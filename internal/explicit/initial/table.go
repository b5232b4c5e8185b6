package initial

import (
	"cmp"
	"encoding/binary"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/sat"
	"ken.example/ken/internal/support/seq"
)

// row is a tuple of objects and the condition under which it is in a table.
type row struct {
	tuple []int
	lit   sat.Lit
	word  word // the value there, if the fluent isNumeric
}

// table is a relation that depends on a circuit's inputs. A tuple with no row is never in it.
type table struct {
	rows   []row          // in lexicographic order
	places map[string]int // in rows, by tuple
	listed bool           // it has rows for only some tuples
	// byColumn holds, for each column that has been searched, the rows with each object there.
	byColumn map[int]map[int][]row
}

func newTable(rows []row) *table {
	t := &table{rows: rows, places: make(map[string]int, len(rows)), byColumn: map[int]map[int][]row{}}
	for i, r := range rows {
		t.places[string(appendKey(nil, r.tuple))] = i
	}
	return t
}

func (t *table) at(tuple []int) sat.Lit { return t.row(tuple).lit }

func (t *table) row(tuple []int) row {
	var buffer [32]byte
	if i, ok := t.places[string(appendKey(buffer[:0], tuple))]; ok {
		return t.rows[i]
	}
	return row{lit: sat.False}
}

// near uses an index to return a superset of the rows that match the pattern.
func (t *table) near(p pattern) []row {
	rows, i := t.rows, 0
	for ; i < len(p) && p[i] != wildcard; i++ {
		compare := func(r row, object int) int { return cmp.Compare(r.tuple[i], object) }
		start, _ := slices.BinarySearchFunc(rows, p[i], compare)
		end, _ := slices.BinarySearchFunc(rows, p[i]+1, compare)
		rows = rows[start:end]
	}
	for ; i < len(p) && len(rows) > 1; i++ {
		if p[i] != wildcard && len(t.column(i)[p[i]]) < len(rows) {
			rows = t.column(i)[p[i]]
		}
	}
	return rows
}

func (t *table) column(i int) map[int][]row {
	if t.byColumn[i] == nil {
		index := map[int][]row{}
		for _, r := range t.rows {
			index[r.tuple[i]] = append(index[r.tuple[i]], r)
		}
		t.byColumn[i] = index
	}
	return t.byColumn[i]
}

func appendKey(key []byte, tuple []int) []byte {
	for _, object := range tuple {
		key = binary.AppendUvarint(key, uint64(object))
	}
	return key
}

// freeTable gives each tuple of the domain that matches a pattern an input of its own.
func (g *grounder) freeTable(f *theory.Fluent, patterns []pattern) *table {
	if !g.reserve(g.span(f, patterns)) {
		return newTable(nil)
	}
	var tuples [][]int
	for _, p := range patterns {
		choices := make([][]int, len(p))
		for i, object := range p {
			if sort := f.Params[i].Sort; object == wildcard {
				choices[i] = seq.Range(sort.Range.Low, sort.Range.Low+g.size(sort))
			} else if admits(sort, object) {
				choices[i] = []int{object}
			}
		}
		for tuple := range product(choices) {
			tuples = append(tuples, slices.Clone(tuple))
		}
	}
	slices.SortFunc(tuples, slices.Compare)
	var rows []row
	for _, tuple := range slices.CompactFunc(tuples, slices.Equal) {
		if !g.meter.Spend(1) {
			return newTable(nil)
		}
		r := row{tuple: tuple, lit: g.circuit.Input()}
		if isNumeric(f) {
			r.word = g.words.unknown(f.Value().Sort.Range)
		}
		rows = append(rows, r)
	}
	return newTable(rows)
}

func everyTuple(f *theory.Fluent) []pattern { return coverer{vars: columns(f)}.anything() }

// span counts the tuples of the domain that match each pattern, and returns the sum.
func (g *grounder) span(f *theory.Fluent, patterns []pattern) (total amount) {
	for _, p := range patterns {
		n := amount(1)
		for i, object := range p {
			if object == wildcard {
				n = n.times(min(amount(g.size(f.Params[i].Sort)), saturated))
			}
		}
		total = total.plus(n)
	}
	return total
}

// listedTable returns the relation that holds of just the tuples of an extension. It also returns the condition
// under which all those are within their sorts, and give no place two numbers.
func (g *grounder) listedTable(e theory.Extension) (*table, sat.Lit) {
	var all, rows []row
	var sound []sat.Lit
	params := columns(e.Fluent)
	for _, terms := range e.Tuples {
		values := seq.Map(terms, g.value)
		for i, v := range values {
			if lit := g.isIn(v, e.Fluent.Params[i].Sort); lit != sat.True {
				sound = append(sound, lit)
			}
		}
		for _, r := range g.denotations(values[:len(params)], params) {
			if isNumeric(e.Fluent) {
				r.word = values[len(params)].bits()
			}
			all = append(all, r)
		}
		g.reserve(amount(len(all)))
	}
	slices.SortStableFunc(all, func(a, b row) int { return slices.Compare(a.tuple, b.tuple) })
	for _, r := range all {
		if len(rows) == 0 || !slices.Equal(rows[len(rows)-1].tuple, r.tuple) {
			rows = append(rows, r)
			continue
		}
		last := &rows[len(rows)-1]
		if r.word != nil && g.meter.Spend(1) {
			sound = append(sound, g.circuit.Or(last.lit.Not(), r.lit.Not(), g.words.equal(last.word, r.word)))
			last.word = g.words.choose(r.lit, r.word, last.word)
		}
		last.lit = g.circuit.Or(last.lit, r.lit)
	}
	t := newTable(rows)
	t.listed = true
	return t, g.circuit.And(sound...)
}

// denotations lists the tuples for params that values may be, each with the condition under which they are.
func (g *grounder) denotations(values []value, params []*theory.Variable) []row {
	choices, size := make([][]int, len(values)), amount(1)
	for i, v := range values {
		choices[i] = g.members(v, params[i].Sort)
		size = size.times(amount(len(choices[i])))
	}
	if !g.reserve(size) {
		return nil
	}
	var rows []row
	for tuple := range product(choices) {
		if !g.meter.Spend(1) {
			break
		}
		if lit := g.denote(values, tuple); lit != sat.False {
			rows = append(rows, row{tuple: slices.Clone(tuple), lit: lit})
		}
	}
	return rows
}

// denote returns the condition under which values are the objects of tuple.
func (g *grounder) denote(values []value, tuple []int) sat.Lit {
	lits := make([]sat.Lit, 0, 8)
	for i, v := range values {
		lits = append(lits, g.is(v, tuple[i]))
	}
	return g.circuit.And(lits...)
}

// same returns the condition under which two tables hold the same tuples.
func (g *grounder) same(a, b *table) sat.Lit {
	var lits []sat.Lit
	for _, pair := range [...][2]*table{{a, b}, {b, a}} {
		for _, r := range pair[0].rows {
			lit := g.circuit.Or(r.lit.Not(), g.agrees(pair[1].row(r.tuple), r.word))
			if lit == sat.False || !g.meter.Spend(1) {
				return sat.False
			}
			lits = append(lits, lit)
		}
	}
	return g.circuit.And(lits...)
}

// agrees returns the condition under which r holds and, if it has a number, that is w.
func (g *grounder) agrees(r row, w word) sat.Lit {
	if r.word == nil {
		return r.lit
	}
	return g.circuit.And(r.lit, g.words.equal(r.word, w))
}
