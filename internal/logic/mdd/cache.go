package mdd

// operation says what a cache entry is the result of. Those from firstOfEvents on are given out to saturations, which
// need some for each level.
type operation uint32

const (
	opUnion operation = iota + 1
	opJoin
	opMinus
	opGiven
	opInverse
	opImage
	firstOfEvents
)

// call is an operation with its operands. They are nodes, but for the c of a union, which is a weight.
type call struct {
	op      operation
	a, b, c id
}

type entry struct {
	call
	result arc
}

const entryBytes = 24

// cache is direct-mapped, and so forgets. Saturation takes exponential time if it forgets too much, so the cache
// doubles whenever it has been written over.
type cache struct {
	entries []entry
	writes  int       // since it last grew
	next    operation // that is not given out
	// toll is the work that a lookup counts as, here or in the table of nodes. It rises as they outgrow the processor's
	// caches, so that work keeps in step with time.
	toll int
}

func newCache() cache { return cache{entries: make([]entry, 1<<10), next: firstOfEvents, toll: 1} }

func (c *cache) slot(k call) *entry {
	hash := (uint64(k.a)<<32|uint64(k.b))*0x9e3779b97f4a7c15 + (uint64(k.c)<<32|uint64(k.op))*0xc2b2ae3d27d4eb4f
	hash = (hash ^ hash>>32) * 0xd6e8feb86659fd93
	return &c.entries[int(hash>>32)&(len(c.entries)-1)]
}

// reserve gives out so many operations, and returns the first.
func (c *cache) reserve(n int) operation {
	c.next += operation(n)
	return c.next - operation(n)
}

// recall returns the result of a call if it is known, and Empty if the work must stop.
func (s *Store) recall(k call) (arc, bool) {
	if !s.meter.Spend(s.cache.toll) {
		return arc{}, true
	}
	e := s.cache.slot(k)
	return e.result, e.call == k
}

// remember returns the result, and caches it unless the work was stopped.
func (s *Store) remember(k call, result arc) arc {
	if s.meter.Err() != nil {
		return arc{}
	}
	c := &s.cache
	if c.writes++; c.writes > len(c.entries) {
		s.growCache()
	}
	*c.slot(k) = entry{call: k, result: result}
	return result
}

// growCache leaves most of the memory to the nodes, and keeps in proportion to them.
func (s *Store) growCache() {
	const least, entriesPerNode, highestToll = 1 << 20, 8, 5
	c, old := &s.cache, s.cache.entries
	c.writes = 0
	bytes := 2 * entryBytes * int64(len(old))
	if len(old) >= max(least, entriesPerNode*len(s.nodes)) || bytes > s.memory/4 || s.Bytes()+bytes > s.memory {
		return
	}
	c.entries, c.toll = make([]entry, 2*len(old)), min(1+len(old)>>17, highestToll)
	for _, e := range old {
		if e.op != 0 {
			*c.slot(e.call) = e
		}
	}
}
