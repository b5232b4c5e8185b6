package seminaive

import (
	"math/bits"
	"slices"
)

// Tuples is a set of tuples of one length, numbered in the order in which they were added. The zero value is empty.
type Tuples struct {
	values []int
	slots  []int32 // a hash table with linear probing, of the numbers plus 1
	count  int
	width  int
}

// Len returns how many there are.
func (t *Tuples) Len() int { return t.count }

// At returns the tuple with a number, which must not be changed.
func (t *Tuples) At(number int) []int {
	start := number * t.width
	return t.values[start : start+t.width : start+t.width]
}

// Find returns the number of a tuple, or -1.
func (t *Tuples) Find(tuple []int) int {
	if t.count == 0 {
		return -1
	}
	return int(*t.slot(tuple)) - 1
}

// Add returns the number of a tuple, which it copies if it is new.
func (t *Tuples) Add(tuple []int) (number int, isNew bool) {
	if 2*t.count >= len(t.slots) {
		t.grow(len(tuple))
	}
	slot := t.slot(tuple)
	if isNew = *slot == 0; isNew {
		t.values = append(t.values, tuple...)
		t.count++
		*slot = int32(t.count)
	}
	return int(*slot) - 1, isNew
}

func (t *Tuples) grow(width int) {
	t.width, t.slots = width, make([]int32, max(4, 2*len(t.slots)))
	t.values = slices.Grow(t.values, (len(t.slots)/2-t.count)*width)
	for number := range t.count {
		at := t.home(t.At(number))
		for t.slots[at] != 0 {
			at = (at + 1) & (len(t.slots) - 1)
		}
		t.slots[at] = int32(number + 1)
	}
}

// home is where the search for a tuple starts, by Fibonacci hashing.
func (t *Tuples) home(tuple []int) int {
	var hash uint64
	for _, value := range tuple {
		hash = (bits.RotateLeft64(hash, 29) ^ uint64(value)) * 0x9e3779b97f4a7c15
	}
	return int(hash >> bits.LeadingZeros64(uint64(len(t.slots)-1)))
}

// slot returns the one that has a tuple, or the empty one where it belongs.
func (t *Tuples) slot(tuple []int) *int32 {
	at := t.home(tuple)
	for t.slots[at] != 0 && !slices.Equal(t.At(int(t.slots[at])-1), tuple) {
		at = (at + 1) & (len(t.slots) - 1)
	}
	return &t.slots[at]
}

// index chains the tuples of a relation that agree on some columns, the newest first.
type index struct {
	columns []int
	keys    Tuples
	newest  []int32 // by key
	older   []int32 // by tuple; -1 ends a chain
}

func (r *Relation) index(columns []int) *index {
	for _, x := range r.indexes {
		if slices.Equal(x.columns, columns) {
			return x
		}
	}
	r.indexes = append(r.indexes, &index{columns: columns})
	return r.indexes[len(r.indexes)-1]
}

// add chains the next tuple of the relation, given a buffer for its key.
func (x *index) add(tuple, buffer []int) {
	key, isNew := x.keys.Add(pick(buffer, tuple, x.columns))
	if isNew {
		x.newest = append(x.newest, -1)
	}
	x.older = append(x.older, x.newest[key])
	x.newest[key] = int32(len(x.older) - 1)
}

// pick puts in a buffer the values at some places.
func pick(buffer, values, places []int) []int {
	buffer = buffer[:len(places)]
	for i, place := range places {
		buffer[i] = values[place]
	}
	return buffer
}
