// Package heap has the priority queues. Their zero values are empty queues.
//
//   - [Binary] is the one to take by default.
//   - [Radix] is faster where no key is below the last one popped, as in Dijkstra's algorithm, but it
//     has no way to break ties.
//   - [Indexed] can raise the priority of a member, at the cost of recording where each one is.
//
// None takes a comparison, because Go would call it through a pointer in the innermost loop. Nor does any
// allocate for each entry, as container/heap does.
package heap

import (
	"cmp"
	"math"
	"math/bits"
)

// Key is a few numbers, compared from the first on. Negate one to put its highest values first.
type Key[N cmp.Ordered] interface {
	~[1]N | ~[2]N | ~[3]N | ~[5]N | ~[6]N
}

// Entry is a value with its key.
type Entry[K, V any] struct {
	Value V // not last, where an empty struct would take room
	Key   K
}

// Binary is a binary heap with the least key at index 0. The order of equal keys is arbitrary, but the
// same on every run.
type Binary[N cmp.Ordered, K Key[N], V any] []Entry[K, V]

func less[N cmp.Ordered, K Key[N]](a, b *K) bool {
	last := len(*a) - 1
	for i := range last {
		if (*a)[i] != (*b)[i] {
			return (*a)[i] < (*b)[i]
		}
	}
	return (*a)[last] < (*b)[last]
}

// Push adds an entry.
func (h *Binary[N, K, V]) Push(key K, value V) {
	e := Entry[K, V]{Key: key, Value: value}
	*h = append(*h, e)
	s, i := *h, uint(len(*h)-1)
	for ; i > 0 && less[N](&key, &s[(i-1)/2].Key); i = (i - 1) / 2 {
		s[i] = s[(i-1)/2]
	}
	s[i] = e
}

// Pop removes an entry with the least key. There must be one.
func (h *Binary[N, K, V]) Pop() (K, V) {
	s, last := *h, len(*h)-1
	top := s[0]
	s[0], *h = s[last], s[:last]
	if last > 1 {
		h.sink(0)
	}
	return top.Key, top.Value
}

// Init makes a heap, in linear time, of entries that were stored in any order.
func (h Binary[N, K, V]) Init() {
	for i := len(h)/2 - 1; i >= 0; i-- {
		h.sink(i)
	}
}

func (h Binary[N, K, V]) sink(i int) {
	e := h[i]
	for child := 2*i + 1; child < len(h); child = 2*i + 1 {
		if child+1 < len(h) && less[N](&h[child+1].Key, &h[child].Key) {
			child++
		}
		if !less[N](&h[child].Key, &e.Key) {
			break
		}
		h[i], i = h[child], child
	}
	h[i] = e
}

// Radix is a radix heap (Ahuja, Mehlhorn, Orlin and Tarjan, 1990). No key may be negative, nor below the
// last one popped since Reset.
type Radix struct {
	buckets [bits.UintSize][]Entry[int, int32] // by the highest bit in which a key differs from the last
	last    int
	size    int
}

// Len returns the number of entries.
func (h *Radix) Len() int { return h.size }

// Reset empties the heap, and lets it take low keys again.
func (h *Radix) Reset() {
	for i := 0; h.size > 0; i++ {
		h.size -= len(h.buckets[i])
		h.buckets[i] = h.buckets[i][:0]
	}
	h.last = 0
}

// Push adds an entry.
func (h *Radix) Push(key int, value int32) {
	bucket := &h.buckets[bits.Len(uint(key^h.last))]
	*bucket = append(*bucket, Entry[int, int32]{Key: key, Value: value})
	h.size++
}

// Pop removes an entry with the least key. There must be one.
func (h *Radix) Pop() (key int, value int32) {
	if len(h.buckets[0]) == 0 {
		i := 1
		for len(h.buckets[i]) == 0 {
			i++
		}
		nearest := h.buckets[i]
		h.buckets[i] = nearest[:0]
		h.size -= len(nearest)
		h.last = math.MaxInt
		for _, e := range nearest {
			h.last = min(h.last, e.Key)
		}
		for _, e := range nearest {
			h.Push(e.Key, e.Value)
		}
	}
	least := h.buckets[0]
	h.buckets[0], h.size = least[:len(least)-1], h.size-1
	return h.last, least[len(least)-1].Value
}

// Indexed is a binary heap of items numbered from 0. It gives out the highest priority first, and the lowest
// number among equals. An item keeps its priority while it is out of the heap.
type Indexed struct {
	items    []int32
	place    []int32 // by item; -1 if it is not in the heap
	priority []float64
}

// Grow makes room for one more item, with priority 0 and out of the heap.
func (h *Indexed) Grow() {
	h.place = append(h.place, -1)
	h.priority = append(h.priority, 0)
}

// Push adds an item, unless it is there.
func (h *Indexed) Push(item int32) {
	if h.place[item] < 0 {
		h.items = append(h.items, item)
		h.rise(item, int32(len(h.items)-1))
	}
}

// Pop removes the first item. There must be one.
func (h *Indexed) Pop() int32 {
	size := int32(len(h.items) - 1)
	top, last := h.items[0], h.items[size]
	at := int32(0)
	for child := int32(1); child < size; child = 2*at + 1 {
		if child+1 < size && h.before(h.items[child+1], h.items[child]) {
			child++
		}
		if !h.before(h.items[child], last) {
			break
		}
		h.put(h.items[child], at)
		at = child
	}
	h.put(last, at)
	h.items, h.place[top] = h.items[:size], -1
	return top
}

// Raise adds a positive amount to the priority of an item.
func (h *Indexed) Raise(item int32, by float64) {
	h.priority[item] += by
	if h.place[item] >= 0 {
		h.rise(item, h.place[item])
	}
}

// Divide scales all priorities down, so that they do not overflow.
func (h *Indexed) Divide(by float64) {
	for item := range h.priority {
		h.priority[item] /= by
	}
}

func (h *Indexed) rise(item, at int32) {
	for ; at > 0 && h.before(item, h.items[(at-1)/2]); at = (at - 1) / 2 {
		h.put(h.items[(at-1)/2], at)
	}
	h.put(item, at)
}

func (h *Indexed) put(item, at int32) { h.items[at], h.place[item] = item, at }

func (h *Indexed) before(a, b int32) bool {
	return h.priority[a] > h.priority[b] || h.priority[a] == h.priority[b] && a < b
}
