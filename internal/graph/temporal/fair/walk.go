package fair

import (
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/meter"
)

// place is a vertex, and a thread that a search follows there.
type place struct {
	vertex Vertex
	thread thread
}

// places is a set of places.
type places struct {
	vertices int
	byThread []bitset.Set
}

func (s *places) has(p place) bool {
	return int(p.thread) < len(s.byThread) && s.byThread[p.thread] != nil && s.byThread[p.thread].Has(int(p.vertex))
}

func (s *places) add(p place) {
	for int(p.thread) >= len(s.byThread) {
		s.byThread = append(s.byThread, nil)
	}
	if s.byThread[p.thread] == nil {
		s.byThread[p.thread] = bitset.New(s.vertices)
	}
	s.byThread[p.thread].Add(int(p.vertex))
}

func (s *places) remove(p place) { s.byThread[p.thread].Remove(int(p.vertex)) }

// walker makes breadth-first searches, in the order of the edges.
type walker struct {
	*System
	meter   *meter.Meter // counts vertices
	seen    places
	reached []arrival // by the last search
	last    Step      // the step that ended it
	current int       // the arrival that this step left
}

// arrival is the first step of a search into a place.
type arrival struct {
	place
	parent uint32 // in reached
	edge   int32
}

func newWalker(s *System, work *meter.Meter) *walker {
	return &walker{System: s, meter: work, seen: places{vertices: s.Len()}}
}

// judge is shown each step of a search with the thread that takes it, and the step's target. It returns what
// becomes of the thread, and whether the search is to end with this step.
type judge func(step Step, t thread, to Vertex) (next thread, ends bool)

// search reports whether a walk among some vertices leads from a place to a step that ends it. It is false once
// the meter has stopped.
func (w *walker) search(from place, inside bitset.Set, judge judge) bool {
	w.reached = append(w.reached[:0], arrival{place: from})
	w.seen.add(from)
	defer func() {
		for _, a := range w.reached {
			w.seen.remove(a.place)
		}
	}()
	for w.current = 0; w.current < len(w.reached) && w.meter.Spend(1); w.current++ {
		at := w.reached[w.current].place
		targets, marks := w.Edges(at.vertex)
		for edge, to := range targets {
			if !inside.Has(int(to)) || w.isBarred(marks[edge]) {
				continue
			}
			w.last = Step{From: at.vertex, Edge: edge}
			thread, ends := judge(w.last, at.thread, to)
			if ends {
				return true
			}
			if next := (place{vertex: to, thread: thread}); !w.seen.has(next) {
				w.seen.add(next)
				w.reached = append(w.reached, arrival{place: next, parent: uint32(w.current), edge: int32(edge)})
			}
		}
		if w.stays(at.vertex) {
			w.last = Step{From: at.vertex, Edge: space.Stay}
			if _, ends := judge(w.last, at.thread, at.vertex); ends {
				return true
			}
		}
	}
	return false
}

// way returns the walk that the last search has found, which is a shortest one.
func (w *walker) way() []Step {
	steps := []Step{w.last}
	for i := w.current; i > 0; i = int(w.reached[i].parent) {
		steps = append(steps, Step{From: w.reached[w.reached[i].parent].vertex, Edge: int(w.reached[i].edge)})
	}
	slices.Reverse(steps)
	return steps
}

// target returns where a step leads.
func (s *System) target(step Step) Vertex {
	if step.Edge == space.Stay {
		return step.From
	}
	targets, _ := s.Edges(step.From)
	return targets[step.Edge]
}
