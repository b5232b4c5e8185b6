package fair

import (
	"slices"

	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/scratch"
)

// BytesPerVertex estimates the memory of a search for fair components, or for a lasso, apart from any threads.
const BytesPerVertex = 40

// tarjan finds strongly connected components as package components does, but reads the edges in place, and a whole
// list at a time.
//
// A finished component has no edge to an open vertex, so its visit may open parts of it again and search those.
type tarjan struct {
	*System
	meter *meter.Meter // counts vertices
	open  bitset.Set   // to be searched, and in no finished component
	low   []uint32     // of an open vertex: 0 if unseen; else the lowest place on the stack reached, from 1
	stack []Vertex
	path  []frame
	// live is for the visits to fill. A vertex joins it if it has an edge to a member that is not open.
	live bitset.Set
}

type frame struct {
	vertex Vertex
	edge   uint32 // the next to read
}

func newTarjan(s *System, work *meter.Meter) tarjan {
	return tarjan{System: s, meter: work, open: slices.Clone(s.Within), low: make([]uint32, s.Len()), live: bitset.New(s.Len())}
}

// search visits the components that an open vertex reaches, each after all that it reaches. The members are
// valid only during the visit. The search ends early if the meter stops.
func (t *tarjan) search(root Vertex, visit func(members []Vertex)) {
	if !t.open.Has(int(root)) {
		return
	}
	base := len(t.path)
	for t.enter(root); len(t.path) > base && t.meter.Spend(1); {
		top := &t.path[len(t.path)-1]
		if w, found := t.advance(top); found {
			t.enter(w) // the edge is read again on return
			continue
		}
		v := top.vertex
		t.path = t.path[:len(t.path)-1]
		if first := t.low[v] - 1; t.stack[first] == v {
			members := t.stack[first:]
			for _, member := range members {
				t.open.Remove(int(member))
				t.low[member] = 0
			}
			visit(members)
			t.stack = t.stack[:first]
		}
	}
}

func (t *tarjan) enter(v Vertex) {
	t.stack = append(scratch.Room(t.stack, 1), v)
	t.low[v] = uint32(len(t.stack))
	if len(t.path) == cap(t.path) {
		t.path = slices.Grow(t.path, len(t.path))
	}
	t.path = append(t.path, frame{vertex: v})
}

// advance reads the edges of a frame up to the next that leads to an unseen vertex, and returns that vertex.
func (t *tarjan) advance(f *frame) (Vertex, bool) {
	targets, marks := t.Edges(f.vertex)
	low := t.low[f.vertex]
	for i := int(f.edge); i < len(targets); i++ {
		switch w := targets[i]; {
		case t.Barred != nil && t.isBarred(marks[i]):
		case !t.open.Has(int(w)):
			if t.live.Has(int(w)) {
				t.live.Add(int(f.vertex))
			}
		case t.low[w] == 0:
			f.edge, t.low[f.vertex] = uint32(i), low
			return w, true
		default:
			low = min(low, t.low[w])
		}
	}
	t.low[f.vertex] = low
	return 0, false
}

// spread makes one pass from the last vertex to the first, and closes those that have an edge to a live one. That
// reads the edges in their order, which costs far less than a search.
func (t *tarjan) spread() {
	if t.live.Count() == 0 {
		return
	}
	for v := t.Len() - 1; v >= 0 && t.meter.Spend(1); v-- {
		if !t.open.Has(v) {
			continue
		}
		targets, marks := t.Edges(Vertex(v))
		for i, w := range targets {
			if t.live.Has(int(w)) && !t.isBarred(marks[i]) {
				t.live.Add(v)
				t.open.Remove(v)
				break
			}
		}
	}
}

// isCyclic reports whether a component has a step inside it.
func (t *tarjan) isCyclic(members []Vertex) bool {
	v := members[0]
	if len(members) > 1 || t.stays(v) {
		return true
	}
	targets, marks := t.Edges(v)
	for i, w := range targets {
		if w == v && !t.isBarred(marks[i]) {
			return true
		}
	}
	return false
}
