package world

import "ken.example/ken/internal/logic/canon"

// TupleMap is a hash table with the values in line. It is faster than a map at the two things that the hot
// loops need: finding a key that is there, and being emptied. The zero TupleMap is empty.
type TupleMap[V any] struct {
	entries []entry[V]
	size    int
}

type entry[V any] struct {
	value V
	key   Tuple // complemented, so that zero is empty
}

// Len returns the number of keys.
func (t *TupleMap[V]) Len() int { return t.size }

// Reset empties the map, and gives it room for a few dozen keys.
func (t *TupleMap[V]) Reset() {
	if t.size > 0 || t.entries == nil {
		t.entries, t.size = append(t.entries[:0], make([]entry[V], 64)...), 0
	}
}

// find returns the entry that has a key, or the empty one where it belongs.
func (t *TupleMap[V]) find(key Tuple) *entry[V] {
	for i := canon.Mix(uint64(key)); ; i++ {
		if e := &t.entries[i&uint64(len(t.entries)-1)]; e.key == ^key || e.key == 0 {
			return e
		}
	}
}

// Get returns the value of a key.
func (t *TupleMap[V]) Get(key Tuple) (value V, found bool) {
	if t.size == 0 {
		return value, false
	}
	e := t.find(key)
	return e.value, e.key != 0
}

// Add reports whether the key is new. If it is not, its value stays.
func (t *TupleMap[V]) Add(key Tuple, value V) bool {
	if 3*t.size >= 2*len(t.entries) {
		old := t.entries
		t.entries = make([]entry[V], max(8, 2*len(old)), max(8, 2*len(old), cap(old)))
		for _, e := range old {
			if e.key != 0 {
				*t.find(^e.key) = e
			}
		}
	}
	e := t.find(key)
	if e.key != 0 {
		return false
	}
	*e, t.size = entry[V]{value: value, key: ^key}, t.size+1
	return true
}

// Prefetch brings a small map of one-word values, four to a line, into the processor's cache. The caller must keep the
// result, or the compiler drops the loads.
func (t *TupleMap[V]) Prefetch() (sum Tuple) {
	const few, inLine = 128, 4
	for i := 0; i < len(t.entries) && len(t.entries) <= few; i += inLine {
		sum += t.entries[i].key
	}
	return sum
}
