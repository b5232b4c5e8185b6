// Package fair finds the fair paths of a graph on its strongly connected components, with no automaton.
//
// The graph is one of states, read in place, or a product of that with a tableau (graph.go). A path must be fair to
// the environment, whose requirements are bit masks on the labels of edges (requirements.go) or follow objects
// (threads.go), and must meet an Emerson-Lei condition on the vertices (condition.go).
//
// A generic emptiness check (components.go) refines components (tarjan.go) until they are fair. A backward search
// finds the paths into them that answer every request (paths.go), and breadth-first searches (walk.go) make one
// such path a lasso (lasso.go).
package fair

import (
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/support/bitset"
)

// Vertex numbers the vertices of a Graph from 0.
type Vertex = space.State

// Graph has vertices that stand for states, and edges that stand for their steps.
type Graph interface {
	Len() int
	Edges(v Vertex) ([]Vertex, []space.Mark)
	State(v Vertex) space.State
	// Place returns the place of an edge among those of the vertex's state, or space.Stay.
	Place(v Vertex, edge int) int
}

// Itself returns a graph of states as a Graph.
func Itself(g *space.Graph) Graph { return itself{g} }

type itself struct{ *space.Graph }

func (g itself) Len() int                   { return g.States }
func (itself) State(v Vertex) space.State   { return v }
func (itself) Place(_ Vertex, edge int) int { return edge }

// System is the part of a Graph that paths may use, in an environment. A path is infinite, so none passes a vertex
// that has no step.
type System struct {
	Graph
	Space       *space.Graph // has the states
	Environment Environment
	Within      bitset.Set // the vertices that may be used
	Stays       bitset.Set // those that may repeat without an edge; nil for none
	Barred      []bool     // by Number: the labels that may not be used; nil for none
}

// Number returns the number of an edge's label in a graph with so many. One past the last is space.EveryPattern.
func Number(mark space.Mark, labels int) int { return min(int(mark&space.EveryPattern), labels) }

// isBarred reports whether an edge may not be used.
func (s *System) isBarred(mark space.Mark) bool {
	return s.Barred != nil && s.Barred[Number(mark, len(s.Barred)-1)]
}

func (s *System) stays(v Vertex) bool { return s.Stays != nil && s.Stays.Has(int(v)) }

// Step leaves a vertex by one of its edges, or by space.Stay.
type Step struct {
	From Vertex
	Edge int
}

// mark returns the mark of a step. A stay is like a move that matches nothing.
func (s *System) mark(step Step) space.Mark {
	if step.Edge == space.Stay {
		return 0
	}
	_, marks := s.Edges(step.From)
	return marks[step.Edge]
}
