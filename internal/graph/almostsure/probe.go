package almostsure

import (
	"slices"

	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/heap"
)

// probe explores where a policy is likely to lie, as the planners NDP and PRP build one. It finds a path from the root to a
// goal by greedy best-first search, and then one from each other outcome on the way to any path that it has. It looks only
// at beliefs, and proves nothing: what it expands is solved with all the rest.
type probe struct {
	*search
	dead    bitset.Set // the beliefs from which it has found no path
	handled bitset.Set // those on its paths
	scanned int        // outcomes
	until   int        // the size and the outcomes scanned at which it stops
}

// leg is an outcome of a step. The first of a search comes from none.
type leg struct{ from, step, to int32 }

// runProbe goes on for as much effort as the graph is large, given some beliefs that are lost. It starts again after each dead end.
func (s *search) runProbe(lost bitset.Set) error {
	p := &probe{search: s, dead: lost.Grow(len(s.beliefs)), until: min(2*s.size(), maxSize)}
	for !p.isSpent() && !p.dead.Has(0) {
		if isClosed, err := p.cover(); isClosed || err != nil {
			return err
		}
	}
	return nil
}

func (p *probe) isSpent() bool { return p.size()+p.scanned > p.until }

// cover reports whether it has found a path from every belief that its paths can lead to.
func (p *probe) cover() (bool, error) {
	p.handled = bitset.New(len(p.beliefs))
	for due := []int32{0}; len(due) > 0; due = due[1:] {
		path, found, err := p.pathFrom(due[0])
		if !found {
			return false, err
		}
		for _, taken := range path {
			p.handled.Add(int(taken.from))
			for s := range p.beliefs[taken.from].steps.all() {
				if s == taken.step || p.steps[s].kind == Event {
					for _, o := range p.outcomesOf(s) {
						due = append(due, o.to)
					}
				}
			}
		}
	}
	return true, nil
}

// pathFrom searches for a goal or a belief that is handled. If there is no way to one, all that it has met are dead.
func (p *probe) pathFrom(start int32) (path []leg, found bool, err error) {
	var queue heap.Binary[int, [2]int, leg]
	queue.Push([2]int{}, leg{from: none, to: start})
	legs, pushed := map[int32]leg{}, 0
	for len(queue) > 0 {
		_, at := queue.Pop()
		if _, isMet := legs[at.to]; isMet {
			continue
		} else if isSafe, err := p.lookAhead(at); err != nil || p.isSpent() {
			return nil, false, err
		} else if !isSafe {
			continue
		}
		if legs[at.to] = at; p.isTarget(at.to) {
			for ; at.from != none; at = legs[at.from] {
				path = append(path, at)
			}
			slices.Reverse(path) // so that a dead end near the start is found first
			return path, true, nil
		}
		for _, s := range p.safeSteps(at.to) {
			for _, o := range p.outcomesOf(s) {
				pushed++
				queue.Push([2]int{p.priority(o.to), pushed}, leg{from: at.to, step: s, to: o.to})
			}
		}
	}
	for b := range legs {
		p.dead.Add(int(b))
	}
	return nil, false, nil
}

// lookAhead expands all the outcomes of a leg, and reports whether there is a way on from each.
func (p *probe) lookAhead(l leg) (isSafe bool, err error) {
	outcomes := []outcome{{to: l.to}}
	if l.from != none {
		outcomes = p.outcomesOf(l.step)
	}
	for _, o := range outcomes {
		if p.scanned++; p.isTarget(o.to) {
			continue
		} else if err := p.visit(o.to); err != nil || p.isSpent() {
			return false, err
		}
		p.dead, p.handled = p.dead.Grow(len(p.beliefs)), p.handled.Grow(len(p.beliefs))
		leaves := func(s int32) bool {
			return slices.ContainsFunc(p.outcomesOf(s), func(next outcome) bool { return next.to != o.to })
		}
		if p.dead.Has(int(o.to)) || !slices.ContainsFunc(p.safeSteps(o.to), leaves) {
			p.dead.Add(int(o.to))
			return false, nil
		}
	}
	return true, nil
}

func (p *probe) isTarget(b int32) bool { return p.beliefs[b].status == goal || p.handled.Has(int(b)) }

// priority puts a target before the other beliefs with its estimate.
func (p *probe) priority(b int32) int {
	if p.isTarget(b) {
		return 2*int(p.beliefs[b].estimate) - 1
	}
	return 2 * int(p.beliefs[b].estimate)
}

// safeSteps lists the steps of a belief that have no dead outcome, or none if an event has one.
func (p *probe) safeSteps(b int32) (steps []int32) {
	p.scanned++
	for s := range p.beliefs[b].steps.all() {
		outcomes := p.outcomesOf(s)
		if p.scanned += len(outcomes); !slices.ContainsFunc(outcomes, func(o outcome) bool { return p.dead.Has(int(o.to)) }) {
			steps = append(steps, s)
		} else if p.steps[s].kind == Event {
			return nil
		}
	}
	return steps
}
