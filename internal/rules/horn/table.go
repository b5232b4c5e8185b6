package horn

import (
	"iter"
	"math/bits"
	"slices"

	"ken.example/ken/internal/rules/ruleset"
)

type term = ruleset.Term

// columns is a set of argument positions.
type columns uint64

func every(arity int) columns { return 1<<arity - 1 }

// pick appends the terms that a row has in some columns.
func (c columns) pick(picked, row []term) []term {
	for ; c != 0; c &= c - 1 {
		picked = append(picked, row[bits.TrailingZeros64(uint64(c))])
	}
	return picked
}

// among returns the places that the columns have in a key made of some others.
func (c columns) among(others columns) (places columns) {
	for i := 0; others != 0; i, others = i+1, others&(others-1) {
		if c&others&-others != 0 {
			places |= 1 << i
		}
	}
	return places
}

// keySpace is enough to keep most keys off the Go heap.
const keySpace = 8

// rowSet numbers rows of one width in the order in which they were added. It has no pointer to each row, so that
// the garbage collector need not look into it. The zero value is empty.
type rowSet struct {
	cells []term
	slots []slot // with linear probing
	width int
	count int32
	shift uint8 // from a hash to its home slot
}

type slot struct {
	hash hash
	row  int32 // plus 1, so that 0 is an empty slot
}

// hash is in two halves, so that a slot needs no padding.
type hash struct{ high, low uint32 }

// hashOf is Fibonacci hashing. It is one-to-one on rows of up to two terms, so those are found without reading them.
func hashOf(row []term) hash {
	const golden = 0x9e3779b97f4a7c15
	var h uint64
	for i, t := range row {
		if i == 1 {
			h <<= 32
		} else {
			h = bits.RotateLeft64(h*golden, 29)
		}
		h ^= uint64(t)
	}
	h *= golden
	h = (h ^ h>>32) * golden
	return hash{high: uint32(h >> 32), low: uint32(h)}
}

func (s *rowSet) at(row int32) []term {
	start := int(row) * s.width
	return s.cells[start : start+s.width]
}

// probe returns the place of the slot that has a row, or of the empty one where it belongs.
func (s *rowSet) probe(row []term, h hash) int {
	for at := int(h.high >> s.shift); ; at = (at + 1) & (len(s.slots) - 1) {
		if in := s.slots[at]; in.row == 0 || in.hash == h && (len(row) <= 2 || slices.Equal(s.at(in.row-1), row)) {
			return at
		}
	}
}

// find returns the number of a row, or -1.
func (s *rowSet) find(row []term) int32 {
	if s.count == 0 {
		return -1
	}
	return s.slots[s.probe(row, hashOf(row))].row - 1
}

// add returns the number of a row, which it copies if it is new.
func (s *rowSet) add(row []term) (number int32, isNew bool) {
	if 3*int(s.count+1) > 2*len(s.slots) {
		s.grow(len(row))
	}
	h := hashOf(row)
	in := &s.slots[s.probe(row, h)]
	if isNew = in.row == 0; isNew {
		s.cells = append(s.cells, row...)
		s.count++
		*in = slot{hash: h, row: s.count}
	}
	return in.row - 1, isNew
}

func (s *rowSet) grow(width int) {
	old := s.slots
	s.width, s.slots = width, make([]slot, max(4, 2*len(old)))
	s.shift = uint8(bits.LeadingZeros32(uint32(len(s.slots) - 1)))
	s.cells = slices.Grow(s.cells, (2*len(s.slots)/3-int(s.count))*width)
	for _, in := range old {
		if in.row != 0 {
			s.place(in)
		}
	}
}

func (s *rowSet) place(in slot) {
	at := int(in.hash.high >> s.shift)
	for s.slots[at].row != 0 {
		at = (at + 1) & (len(s.slots) - 1)
	}
	s.slots[at] = in
}

// truncate keeps only the first rows.
func (s *rowSet) truncate(count int32) {
	kept := s.cells[:int(count)*s.width]
	if s.count-count > count {
		*s = rowSet{width: s.width}
		for row := range int(count) {
			s.add(kept[row*s.width:][:s.width])
		}
		return
	}
	for ; s.count > count; s.count-- {
		last := s.at(s.count - 1)
		at := s.probe(last, hashOf(last))
		s.slots[at] = slot{}
		// The rest of the cluster may have probed past the slot that is now empty.
		for at = (at + 1) & (len(s.slots) - 1); s.slots[at].row != 0; at = (at + 1) & (len(s.slots) - 1) {
			in := s.slots[at]
			s.slots[at] = slot{}
			s.place(in)
		}
	}
	s.cells = kept
}

// table is a set of rows that can be looked up by any columns.
type table struct {
	rowSet
	visible int32 // joins see only so many rows, which makes evaluation semi-naive
	indexes []*index
}

// index chains the visible rows that agree on some columns, the oldest first. It catches up when it is used.
type index struct {
	columns columns
	keys    rowSet
	chains  []chain // by key
	next    []int32 // by row
}

type chain struct{ first, last, length int32 }

func (t *table) index(c columns) *index {
	for _, x := range t.indexes {
		if x.columns == c {
			return x
		}
	}
	t.indexes = append(t.indexes, &index{columns: c})
	return t.indexes[len(t.indexes)-1]
}

// clear empties the table in place, since plans point at it and its indexes.
func (t *table) clear() {
	t.rowSet, t.visible = rowSet{}, 0
	for _, x := range t.indexes {
		*x = index{columns: x.columns}
	}
}

func (x *index) catchUp(t *table) {
	var space [keySpace]term
	for row := int32(len(x.next)); row < t.visible; row++ {
		x.next = append(x.next, 0)
		key, isNew := x.keys.add(x.columns.pick(space[:0], t.at(row)))
		if isNew {
			x.chains = append(x.chains, chain{first: row, last: row, length: 1})
			continue
		}
		c := &x.chains[key]
		x.next[c.last] = row
		c.last = row
		c.length++
	}
}

// access is a way to find the rows of a table that have given terms in some columns.
type access struct {
	table  *table
	index  *index // nil if all columns or none are given
	isScan bool
}

func (t *table) by(given columns, arity int) access {
	if given == 0 || given == every(arity) {
		return access{table: t, isScan: given == 0}
	}
	return access{table: t, index: t.index(given)}
}

// has reports whether some row has a key in the given columns. It may miss one that is not visible yet.
func (t *table) has(given columns, arity int, key []term) bool {
	if given == every(arity) {
		return t.find(key) >= 0
	}
	rows := t.by(given, arity)
	_, count := rows.lookup(key)
	return count > 0
}

// lookup returns the first of the visible rows that have a key, and how many there are.
func (a *access) lookup(key []term) (first, count int32) {
	switch x := a.index; {
	case x != nil:
		if len(x.next) < int(a.table.visible) {
			x.catchUp(a.table)
		}
		if k := x.keys.find(key); k >= 0 {
			return x.chains[k].first, x.chains[k].length
		}
	case a.isScan:
		return 0, a.table.visible
	default:
		if row := a.table.find(key); row >= 0 && row < a.table.visible {
			return row, 1
		}
	}
	return 0, 0
}

// after returns the next row with the same key, if there is one.
func (a *access) after(row int32) int32 {
	if a.index == nil {
		return row + 1
	}
	return a.index.next[row]
}

// patterns files items under the constants of an atom, so that a row meets only those that it may match.
type patterns[T any] []bucket[T]

// bucket has the items whose atoms have constants in the same columns.
type bucket[T any] struct {
	constant columns
	keys     rowSet
	items    [][]T // by key
}

func (p *patterns[T]) add(args []term, item T) {
	constant := boundColumns(args, nil)
	i := slices.IndexFunc(*p, func(b bucket[T]) bool { return b.constant == constant })
	if i < 0 {
		i = len(*p)
		*p = append(*p, bucket[T]{constant: constant})
	}
	b := &(*p)[i]
	key, isNew := b.keys.add(constant.pick(nil, args))
	if isNew {
		b.items = append(b.items, nil)
	}
	b.items[key] = append(b.items[key], item)
}

func (p patterns[T]) matching(row []term) iter.Seq[T] {
	return func(yield func(T) bool) {
		for i := range p {
			for _, item := range p[i].matching(row) {
				if !yield(item) {
					return
				}
			}
		}
	}
}

func (b *bucket[T]) matching(row []term) []T {
	var space [keySpace]term
	if key := b.keys.find(b.constant.pick(space[:0], row)); key >= 0 {
		return b.items[key]
	}
	return nil
}
