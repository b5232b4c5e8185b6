package mdd

import "ken.example/ken/internal/support/bitset"

// Region is the nodes that have been made since some moment. Collecting a region frees no older node, so a loop need
// name only what it has built itself and still wants, and its callers need name nothing.
type Region struct {
	store *Store
	epoch uint32
	due   int64 // the bytes in use at which to collect
}

// leastGarbage is how many bytes are worth collecting. Less is kept, since the cache may lead back to it.
const leastGarbage = 64 << 20

// Begin starts a region.
func (s *Store) Begin() Region {
	s.epoch++
	return Region{store: s, epoch: s.epoch, due: s.nextCollection()}
}

func (s *Store) bytesInUse() int64 {
	return nodeBytes*int64(len(s.nodes)-len(s.free)) + edgeBytes*s.stored
}

// nextCollection lets the nodes double, or take a quarter of the memory that is left.
func (s *Store) nextCollection() int64 {
	used := s.bytesInUse()
	return used + max(used/8, min(max(used, leastGarbage), (s.memory-s.Bytes())/4))
}

// Pin keeps a diagram for as long as the store.
func (s *Store) Pin(r Relation) { s.pinned = append(s.pinned, id(r)) }

// Keep may free every node of the region that is neither pinned nor in one of the sets.
func (r *Region) Keep(sets ...Set) {
	if r.isDue() {
		roots := make([]id, len(sets))
		for i, set := range sets {
			roots[i] = id(set)
		}
		r.collect(roots)
	}
}

func (r *Region) isDue() bool { return r.store.bytesInUse() > r.due || r.store.CollectAlways }

// collect marks and sweeps. Nodes keep their numbers, and their edges are copied to new blocks.
func (r *Region) collect(roots []id) {
	s := r.store
	marked := bitset.New(len(s.nodes))
	isLive := func(n id) bool {
		return n <= All || s.nodes[n].count > 0 && s.nodes[n].born < r.epoch || marked.Has(int(n))
	}
	for roots = append(roots, s.pinned...); len(roots) > 0; {
		n := roots[len(roots)-1]
		if roots = roots[:len(roots)-1]; !isLive(n) {
			marked.Add(int(n))
			for _, e := range s.edges(n) {
				roots = append(roots, e.node)
			}
		}
	}
	for i := range s.cache.entries {
		if e := &s.cache.entries[i]; !isLive(e.a) || !isLive(e.b) || e.op != opUnion && !isLive(e.c) || !isLive(e.result.node) {
			*e = entry{}
		}
	}
	old := s.blocks
	s.blocks, s.stored, s.free = [][]edge{nil}, 0, s.free[:0]
	for number := id(len(s.nodes) - 1); number > All; number-- {
		if n := &s.nodes[number]; isLive(number) {
			s.place(n, old[n.block][n.start:n.start+n.count])
		} else {
			*n, s.free = node{}, append(s.free, number)
		}
	}
	s.rehash(len(s.unique))
	s.meter.Add(len(s.nodes) + len(s.cache.entries)/2)
	r.due = s.nextCollection()
}
