package space

import (
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/seq"
)

// State numbers a state of a graph.
type State uint32

// Chaos stands for everything unexplored: nothing is known of its atoms, and it may or may not have
// any move. Every unexplored state has one uncertain move to it, so a checker that is sound for
// uncertain moves is sound for partial graphs without knowing of them.
const Chaos State = 0

// Stay stands for the place of an edge where a state repeats, as one may in which the agent has no move.
const Stay = -1

// Mark describes an edge. A move is a run of edges, one for each outcome.
type Mark uint16

const (
	// SameMove joins an edge to the move of the edge before it.
	SameMove Mark = 1 << (15 - iota)
	// MayMove is on every edge of a move that might not exist.
	MayMove
	// MayOutcome is on an outcome that might not arise even if its move exists. A move that exists
	// has at least one of its outcomes, and no others.
	MayOutcome

	// EveryPattern masks the number of an edge's Label. As a number, it stands for a step that may be of any
	// kind and match any pattern.
	EveryPattern = MayOutcome - 1

	// Unexplored marks an edge to Chaos, which stands for any steps. It is the last edge of its state.
	Unexplored = MayMove | MayOutcome | EveryPattern

	// MaxPatterns is how many action patterns a graph can tell apart.
	MaxPatterns = int(EveryPattern) - 1
)

// Graph is the explored part of a transition system.
type Graph struct {
	Roots  []State
	States int // Chaos included
	EdgeList
	catalogs *catalogs

	// Holds[a] and Fails[a] are the states in which atom a is known to be true, and to be false.
	Holds, Fails []bitset.Set

	// Exact says that no state but Chaos has an unknown atom or an uncertain edge, so that a formula
	// is false wherever it is not true.
	Exact bool
}

// Label returns the label of an edge. That of EveryPattern is the zero Label.
func (g *Graph) Label(m Mark) Label {
	if g.catalogs == nil || m&EveryPattern == EveryPattern {
		return Label{}
	}
	return g.catalogs.labels.item(uint32(m & EveryPattern))
}

// Labels returns how many labels there are. Their numbers begin at 0, and EveryPattern is not counted.
func (g *Graph) Labels() int {
	if g.catalogs == nil {
		return 1
	}
	return min(1+len(g.catalogs.labels.items), int(EveryPattern))
}

// Trail returns the trail of an edge, given its place among the Edges of s. It must not be changed.
func (g *Graph) Trail(s State, edge int) Trail {
	if number := g.trail(s, edge); number != 0 {
		return g.catalogs.trails.item(number)
	}
	return Trail{}
}

// Mark returns the mark of a label, for a graph that is built without an Explorer.
func (g *Graph) Mark(l Label) Mark { return Mark(g.interner().label(l)) }

// Follow sets the trails of all the edges of the state that was last appended, for such a graph too.
func (g *Graph) Follow(trails []Trail) { g.follow(len(trails), seq.Map(trails, g.interner().trail)) }

func (g *Graph) interner() *interner {
	if g.catalogs == nil {
		g.catalogs = new(catalogs)
	}
	return newInterner(g.catalogs)
}

// Atom returns the value of atom a in s.
func (g *Graph) Atom(a int, s State) property.Truth {
	switch {
	case g.Holds[a].Has(int(s)):
		return property.Yes
	case g.Fails[a].Has(int(s)):
		return property.No
	}
	return property.Unknown
}

// UsedPatterns returns those of the first n patterns that some step matches.
func (g *Graph) UsedPatterns(n int) bitset.Set {
	used := bitset.New(n)
	use := func(pattern int) {
		if pattern < n {
			used.Add(pattern)
		}
	}
	for number := range g.Labels() {
		for _, pattern := range g.Label(Mark(number)).Patterns {
			use(pattern)
		}
	}
	if g.catalogs != nil {
		for _, trail := range g.catalogs.trails.items {
			for _, instance := range trail.Instances {
				use(instance.Pattern)
			}
		}
	}
	return used
}

// HasDeadEnd reports whether some expanded state has no move and no event.
func (g *Graph) HasDeadEnd() bool {
	isStep := func(m Mark) bool { return g.Label(m).Kind != Choice }
	for s := 1; s < len(g.ends); s++ {
		if _, marks := g.Edges(State(s)); !slices.ContainsFunc(marks, isStep) {
			return true
		}
	}
	return false
}

// PathTo returns a shortest path from a root to a state, which must have been found by an edge that the
// graph has. It relies on states being numbered in order of depth.
func (g *Graph) PathTo(end State) []State {
	parents := make([]State, end+1)
	for s := end - 1; s > Chaos; s-- {
		targets, _ := g.Edges(s)
		for _, t := range targets {
			if t > s && t <= end {
				parents[t] = s
			}
		}
	}
	var path []State
	for s := end; s != Chaos; s = parents[s] {
		path = append(path, s)
	}
	slices.Reverse(path)
	return path
}
