package mdd

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"ken.example/ken/internal/support/limit"
)

// maxPathValues bounds the steps of a path, times the levels.
const maxPathValues = 1 << 24

const errFar = limit.Reached("the shortest trace has more than a billion steps")

var errNoPath = errors.New("a path was sought between sets that none connects")

// Path returns a shortest path from one set to another, within a bound. There must be one.
//
// Breadth-first layers are quick if the path is short, and a diagram of all distances if it is long and the events
// are local. Neither is quick everywhere, so they take turns.
func (e *Events) Path(from, to, bound Set) ([]State, error) {
	const firstTry = 1 << 14
	s := e.store
	region, start := s.Begin(), s.And(from, bound)
	search := &breadthFirst{layers: []Set{start}, seen: start}
	for work := firstTry; s.meter.Err() == nil; work *= 2 {
		if s.meter.Attempt(work, func() { search.reach(e, to, bound) }) {
			last := len(search.layers) - 1
			return e.retrace(arc{node: id(s.And(search.layers[last], to))}.plus(uint32(last)), func(step int) id { return id(search.layers[step]) })
		}
		var distances arc
		if s.meter.Attempt(work, func() { distances = e.saturate(from, bound, 1) }) {
			return e.retrace(s.join(distances.node, id(to)), func(int) id { return distances.node })
		}
		region.Keep(append(slices.Clip(search.layers), search.seen)...)
	}
	return nil, s.meter.Err()
}

type breadthFirst struct {
	layers []Set // by distance
	seen   Set
}

// reach adds layers until the last meets a set, or is empty.
func (b *breadthFirst) reach(e *Events, to, bound Set) {
	s := e.store
	for last := b.layers[len(b.layers)-1]; last != Empty && s.And(last, to) == Empty; {
		last = s.Minus(e.Image(last, bound), b.seen)
		seen := s.Or(b.seen, last)
		if s.meter.Err() != nil {
			return
		}
		b.layers, b.seen = append(b.layers, last), seen
	}
}

// retrace walks back from the nearest of some ends, whose weights are their distances. The state at each step is the
// lightest predecessor among the candidates for that step.
func (e *Events) retrace(ends arc, candidates func(step int) id) ([]State, error) {
	s := e.store
	switch {
	case ends.node == Empty:
		return nil, cmp.Or(s.meter.Err(), errNoPath)
	case ends.weight == far:
		return nil, errFar
	case int64(ends.weight)*int64(len(s.sizes)) > maxPathValues:
		return nil, limit.Reached(fmt.Sprintf("the shortest trace has %d steps", ends.weight))
	}
	path := []State{s.Pick(Set(ends.node))}
	for step := int(ends.weight) - 1; step >= 0 && s.meter.Spend(1); step-- {
		path = append(path, e.Inverse().Step(path[len(path)-1], Set(candidates(step))))
	}
	slices.Reverse(path)
	return path, s.meter.Err()
}
