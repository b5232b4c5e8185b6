// Package mdd keeps sets of states, and relations between states, as multi-valued decision diagrams (Kam, Villa,
// Brayton and Sangiovanni-Vincentelli, "Multi-valued decision diagrams: theory and applications", 1998). A state gives
// a value to each level, and level 0 is the top.
//
// There is one kind of node. An edge is labelled with the value of its level before and after a step, and a level that
// an edge skips keeps its value, whatever that is. So a set is the relation that leaves its members as they are, and
// the same few operations serve both (apply.go). An edge also has a weight, and a path the sum of its weights, as in
// the EV+MDDs of Ciardo and Siminiceanu ("Using edge-valued decision diagrams for symbolic generation of shortest
// paths", FMCAD 2002). Weights are 0 except while a path is sought.
//
// Nodes are unique (store.go), results are cached (cache.go), and garbage is collected by regions (collect.go). Events
// are fired once (image.go) or to a fixpoint, by saturation (saturate.go) or chaining (events.go). path.go and
// step.go find shortest paths, count.go counts, and state.go deals with single states.
package mdd

import (
	"slices"

	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
)

// id numbers a node.
type id uint32

// Set is a set of states in some Store. Equal sets are equal numbers.
type Set id

// Relation is a set of pairs of states. Converting a Set gives the pairs of each member with itself.
type Relation id

// The terminals, as sets or as relations. All, as a relation, is the identity.
const (
	Empty = 0
	All   = 1
)

// arc is a diagram with a number added to the weight of each of its paths. That of Empty is 0.
type arc struct {
	node   id
	weight uint32
}

// label is the values of a level before and after a step. Labels sort by the value before.
type label uint32

// MaxValues bounds the values of a level.
const MaxValues = 1<<16 - 1

func change(from, to int) label { return label(from<<16 | to) }
func (l label) from() int       { return int(l >> 16) }
func (l label) to() int         { return int(l & 0xffff) }

type edge struct {
	label label
	arc
}

// node has its edges in a block, sorted by label. None leads to Empty, and the least weight is 0.
type node struct {
	level               int32 // of a terminal, the number of levels
	hash                uint32
	block, start, count uint32 // a free node has no edges
	born                uint32 // the epoch; see Region
}

const (
	firstBlock, lastBlock = 1 << 10, 1 << 18 // in edges
	nodeBytes, edgeBytes  = 24, 12
)

// far stands for itself and for any greater weight. Weights are only added and compared, so the lesser ones stay exact.
const far = 1 << 30

// Store serves one goroutine. It counts its work on a meter, which it stops if it needs more than its memory. While
// the meter is stopped, operations return at once and their results mean nothing.
type Store struct {
	// CollectAlways is for tests. It frees garbage at every chance, so that a diagram that was not kept is soon missed.
	CollectAlways bool

	sizes  []int // the number of values of each level
	nodes  []node
	free   []id
	unique []id // open addressing; Empty marks a free slot
	blocks [][]edge
	stored int64 // edges that the blocks have room for
	cache  cache

	stack    []edge   // of the nodes being built
	rows     []row    // by level
	prefixes []prefix // for Step to reuse

	epoch  uint32
	pinned []id

	meter  *meter.Meter
	memory int64
}

// New returns a store for levels with so many values each.
func New(m *meter.Meter, sizes []int, memory int64) *Store {
	terminal := node{level: int32(len(sizes))}
	s := &Store{
		sizes: sizes, nodes: []node{terminal, terminal}, unique: make([]id, 1<<10), blocks: [][]edge{nil},
		cache: newCache(), rows: make([]row, len(sizes)), meter: m, memory: memory,
	}
	for level, size := range sizes {
		s.rows[level] = row{arcs: make([]arc, size), isWaiting: make([]bool, size)}
	}
	return s
}

// Charge makes the store count its work on another meter, and keep to other memory.
func (s *Store) Charge(m *meter.Meter, memory int64) { s.meter, s.memory = m, memory }

// Bytes returns about how much memory the store takes.
func (s *Store) Bytes() int64 {
	return nodeBytes*int64(cap(s.nodes)) + 4*int64(len(s.unique)) + edgeBytes*s.stored + entryBytes*int64(len(s.cache.entries))
}

// afford stops the meter unless so many more bytes fit.
func (s *Store) afford(bytes int64) bool {
	if s.Bytes()+bytes > s.memory {
		s.meter.Stop(limit.OutOfMemory(s.memory))
		return false
	}
	return true
}

func (s *Store) level(n id) int { return int(s.nodes[n].level) }

func (s *Store) edges(n id) []edge {
	at := &s.nodes[n]
	return s.blocks[at.block][at.start : at.start+at.count]
}

// edgesAt returns the edges of a diagram at a level that it may skip. It may leave them on the stack, for the caller to pop.
func (s *Store) edgesAt(level int, n id) []edge {
	if s.level(n) == level {
		return s.edges(n)
	}
	base := len(s.stack)
	for value := range s.sizes[level] {
		s.stack = append(s.stack, edge{label: change(value, value), arc: arc{node: n}})
	}
	return s.stack[base:]
}

// child returns what is left of a set once a level at or above its top has a value.
func (s *Store) child(level int, set id, value int) arc {
	if s.level(set) != level {
		return arc{node: set}
	}
	edges := s.edges(set)
	if len(edges) == s.sizes[level] {
		return edges[value].arc
	} else if i := seek(edges, change(value, 0)); i < len(edges) && edges[i].label.from() == value {
		return edges[i].arc
	}
	return arc{}
}

// seek returns the place of the first edge whose label is not below the given one.
func seek(edges []edge, l label) int {
	low, high := 0, len(edges)
	for low < high {
		if middle := (low + high) / 2; edges[middle].label < l {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// leaving returns the edges from a value.
func leaving(edges []edge, value int) []edge {
	edges = edges[seek(edges, change(value, 0)):]
	end := 0
	for end < len(edges) && edges[end].label.from() == value {
		end++
	}
	return edges[:end]
}

func (a arc) plus(weight uint32) arc {
	if a.node != Empty {
		a.weight = min(a.weight+weight, far)
	}
	return a
}

// push adds an edge to the node being built, unless it leads to Empty.
func (s *Store) push(l label, to arc) {
	if to.node != Empty {
		s.stack = append(s.stack, edge{label: l, arc: to})
	}
}

// build returns the one diagram that has the edges on the stack from base on, and pops them.
func (s *Store) build(level, base int) arc {
	edges := s.stack[base:]
	s.stack = s.stack[:base]
	if len(edges) == 0 || !s.meter.Spend(s.cache.toll+len(edges)/2) {
		return arc{}
	}
	least, isRedundant := edges[0].weight, len(edges) == s.sizes[level]
	for i, e := range edges {
		least = min(least, e.weight)
		isRedundant = isRedundant && e.arc == edges[0].arc && e.label == change(i, i)
	}
	if isRedundant {
		return edges[0].arc
	}
	hash := uint64(level)
	for i := range edges {
		e := &edges[i]
		e.weight -= least
		hash = (hash ^ hash>>29 + uint64(e.label)<<32 + uint64(e.node) + uint64(e.weight)<<20) * 0x9e3779b97f4a7c15
	}
	return arc{node: s.intern(node{level: int32(level), hash: uint32(hash >> 32), born: s.epoch}, edges)}.plus(least)
}

func (s *Store) intern(n node, edges []edge) id {
	mask := uint32(len(s.unique) - 1)
	slot := n.hash & mask
	for ; s.unique[slot] != Empty; slot = (slot + 1) & mask {
		known := s.unique[slot]
		if k := &s.nodes[known]; k.hash == n.hash && k.level == n.level && slices.Equal(s.edges(known), edges) {
			return known
		}
	}
	if !s.hasRoom(len(edges)) {
		return Empty
	}
	s.place(&n, edges)
	number := id(len(s.nodes))
	if last := len(s.free) - 1; last >= 0 {
		number, s.free = s.free[last], s.free[:last]
		s.nodes[number] = n
	} else {
		s.nodes = append(s.nodes, n)
		s.meter.States = len(s.nodes)
	}
	s.unique[slot] = number
	if 2*len(s.nodes) > len(s.unique) {
		s.rehash(2 * len(s.unique))
	}
	return number
}

// hasRoom reports whether one more node fits in the memory, while the tables that it fills are being copied.
func (s *Store) hasRoom(edges int) bool {
	needed := edgeBytes * int64(edges)
	if len(s.free) == 0 && len(s.nodes) == cap(s.nodes) {
		needed += nodeBytes * int64(len(s.nodes)) * 5 / 4
	}
	return s.afford(needed)
}

// place copies a node's edges to the last block. Blocks never move, so a slice of edges stays valid.
func (s *Store) place(n *node, edges []edge) {
	last := len(s.blocks) - 1
	if room := cap(s.blocks[last]); len(s.blocks[last])+len(edges) > room {
		size := max(len(edges), min(max(2*room, firstBlock), lastBlock))
		s.blocks, last = append(s.blocks, make([]edge, 0, size)), last+1
		s.stored += int64(size)
	}
	n.block, n.start, n.count = uint32(last), uint32(len(s.blocks[last])), uint32(len(edges))
	s.blocks[last] = append(s.blocks[last], edges...)
}

func (s *Store) rehash(size int) {
	s.unique = make([]id, size)
	mask := uint32(size - 1)
	for number, n := range s.nodes {
		if n.count == 0 {
			continue
		}
		slot := n.hash & mask
		for s.unique[slot] != Empty {
			slot = (slot + 1) & mask
		}
		s.unique[slot] = id(number)
	}
}
