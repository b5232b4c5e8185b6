package space

import (
	"slices"

	"ken.example/ken/internal/support/scratch"
)

// EdgeList holds the edges of the states that have been expanded, from state 1 on. They are most of a graph's
// memory, so they lie in slabs that never move: one array would need twice the room to grow.
//
// Edges are numbered across the slabs. Those of one state share a slab, which may leave the end of the one
// before unused.
type EdgeList struct {
	ends     []uint32 // by state: one past the number of its last edge
	slabs    []*slab  // for each run of slabUnit numbers
	followed int64    // how many edges have room for a trail
}

type slab struct {
	first   uint32
	targets []State
	marks   []Mark
	trails  []uint32 // nil if no edge has one
}

const (
	slabUnit     = 1 << 11
	maxSlabUnits = 1 << 8 // unless one state needs more
	edgeBytes    = 6      // a target and a mark
	trailBytes   = 4
)

var (
	chaosTargets = []State{Chaos}
	chaosMarks   = []Mark{Unexplored}
)

// Edges returns the edges that leave s.
func (l *EdgeList) Edges(s State) ([]State, []Mark) {
	if s == Chaos || int(s) >= len(l.ends) {
		return chaosTargets, chaosMarks
	}
	from, to := l.ends[s-1], l.ends[s]
	if from == to {
		return nil, nil
	}
	in := l.slabs[(to-1)/slabUnit]
	from, to = max(from, in.first)-in.first, to-in.first
	return in.targets[from:to], in.marks[from:to]
}

// trail returns the number of the trail of an edge, given its place among the Edges of s.
func (l *EdgeList) trail(s State, edge int) uint32 {
	if s == Chaos || int(s) >= len(l.ends) {
		return 0
	}
	in := l.slabs[(l.ends[s]-1)/slabUnit]
	if in.trails == nil {
		return 0
	}
	return in.trails[int(max(l.ends[s-1], in.first)-in.first)+edge]
}

// Append copies the edges of the next state.
func (l *EdgeList) Append(targets []State, marks []Mark) {
	if l.ends == nil {
		l.ends = []uint32{Chaos: 0}
	}
	end := l.ends[len(l.ends)-1]
	if len(targets) > l.capacity()-int(end) {
		end = l.addSlab(len(targets))
	}
	if len(targets) > 0 {
		in := l.slabs[len(l.slabs)-1]
		copy(in.targets[end-in.first:], targets)
		copy(in.marks[end-in.first:], marks)
	}
	l.ends = append(scratch.Room(l.ends, 1), end+uint32(len(targets)))
}

// follow gives trails to the first edges of the last state, which has the given number of edges.
func (l *EdgeList) follow(edges int, trails []uint32) {
	if len(trails) == 0 { // and there may be no slab yet
		return
	}
	in := l.slabs[len(l.slabs)-1]
	if in.trails == nil {
		in.trails = make([]uint32, len(in.targets))
		l.followed += int64(len(in.trails))
	}
	copy(in.trails[int(l.ends[len(l.ends)-1]-in.first)-edges:], trails)
}

func (l *EdgeList) bytes() int64 { return edgeBytes*int64(l.capacity()) + trailBytes*l.followed }

func (l *EdgeList) capacity() int { return slabUnit * len(l.slabs) }

// addSlab grows the list by a quarter, within bounds, and returns the number of the slab's first edge.
func (l *EdgeList) addSlab(need int) uint32 {
	units := max(min(len(l.slabs)/4, maxSlabUnits), (need+slabUnit-1)/slabUnit)
	added := &slab{first: uint32(l.capacity()), targets: make([]State, units*slabUnit), marks: make([]Mark, units*slabUnit)}
	l.slabs = append(l.slabs, slices.Repeat([]*slab{added}, units)...)
	return added.first
}
