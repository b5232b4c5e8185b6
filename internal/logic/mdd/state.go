package mdd

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
)

// State gives the value of each level.
type State []uint16

// Key returns a text that is the same only for equal states.
func (s State) Key() string {
	key := make([]byte, 0, 2*len(s))
	for _, value := range s {
		key = binary.BigEndian.AppendUint16(key, value)
	}
	return string(key)
}

// Only returns the set of one state.
func (s *Store) Only(state State) Set {
	below := arc{node: All}
	for level, value := range slices.Backward(state) {
		base := len(s.stack)
		s.push(change(int(value), int(value)), below)
		below = s.build(level, base)
	}
	return Set(below.node)
}

// Has reports whether a set has a state.
func (s *Store) Has(set Set, state State) bool {
	n := id(set)
	for n > All {
		n = s.child(s.level(n), n, int(state[s.level(n)])).node
	}
	return n == All
}

// Pick returns the first state of a set that is not empty. Of a diagram with weights, it is the first of the lightest.
func (s *Store) Pick(set Set) State {
	return s.descend(set, func(edges []edge) int { return slices.IndexFunc(edges, func(e edge) bool { return e.weight == 0 }) })
}

// Sample returns some state of a set that is not empty.
func (s *Store) Sample(set Set, random *rand.Rand) State {
	return s.descend(set, func(edges []edge) int { return random.IntN(len(edges)) })
}

func (s *Store) descend(set Set, choose func([]edge) int) State {
	state, outer := make(State, len(s.sizes)), len(s.stack)
	for level, n := 0, id(set); level < len(state) && n != Empty; level++ {
		edges := s.edgesAt(level, n)
		e := edges[choose(edges)]
		state[level], n = uint16(e.label.from()), e.node
		s.stack = s.stack[:outer]
	}
	return state
}

// Link returns the place of the first of some relations that leads from one state to another, or -1.
func (s *Store) Link(relations []Relation, from, to State) int {
	changed := 0
	for level := range from {
		if from[level] != to[level] {
			changed++
		}
	}
	s.meter.Add(len(relations) / 2)
	return slices.IndexFunc(relations, func(r Relation) bool {
		n, left := id(r), changed
		for n > All {
			edges, wanted := s.edges(n), change(int(from[s.level(n)]), int(to[s.level(n)]))
			i := seek(edges, wanted)
			if i == len(edges) || edges[i].label != wanted {
				return false
			}
			if n = edges[i].node; wanted.from() != wanted.to() {
				left--
			}
		}
		return n == All && left == 0
	})
}

// Node is a node of a set, as Export gives it.
type Node struct {
	Level int
	Edges []Edge
}

// Edge leads to the node with a number, if the level has a value.
type Edge struct{ Value, To int }

// Export lists the nodes of a set, children first, after Empty and All. It also returns the number of the root.
func (s *Store) Export(set Set) (nodes []Node, root int) {
	nodes = []Node{{Level: len(s.sizes)}, {Level: len(s.sizes)}}
	numbers := map[id]int{Empty: Empty, All: All}
	var visit func(id) int
	visit = func(n id) int {
		if _, isListed := numbers[n]; !isListed {
			out := Node{Level: s.level(n)}
			for _, e := range s.edges(n) {
				out.Edges = append(out.Edges, Edge{Value: e.label.from(), To: visit(e.node)})
			}
			numbers[n], nodes = len(nodes), append(nodes, out)
		}
		return numbers[n]
	}
	root = visit(id(set))
	return nodes, root
}
