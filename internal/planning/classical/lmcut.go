package classical

import (
	"math"
	"slices"

	"ken.example/ken/internal/planning/forward"
	"ken.example/ken/internal/support/heap"
)

// infinite is the cost of what cannot be reached.
const infinite = math.MaxInt

// cut is a set of operators of which every plan from some state uses one, with the share of their cost that it claims.
type cut struct {
	operators []int32
	cost      int
	// isOfEffect says that it has a conditional effect, which a step may or may not have paid for.
	isOfEffect bool
}

// lmCut is the landmark-cut heuristic (Helmert and Domshlak, ICAPS 2009) on the relaxed graph. A state inherits the cuts
// of its parent that the step did not meet (Pommerening and Helmert, ICAPS 2013). A cut has all the operators that enter
// the goal zone, which saves the search from the start in each round.
type lmCut struct {
	*problem
	operatorOf []int32 // by action, or -1
	fresh      []relaxedOperator
	operators  []relaxedOperator
	distances  []int // by fact, hmax under the costs that are left
	inZone     []bool
	queue      heap.Radix
	facts      []int32
	entering   []int32
}

type relaxedOperator struct {
	cost    int   // what the cuts have left
	missing int32 // needs that are not reached
	dearest int32 // one of its needs with the greatest distance, once all are reached
}

func newLMCut(p *problem) *lmCut {
	g := p.graph
	h := &lmCut{
		problem: p, operatorOf: slices.Repeat([]int32{-1}, len(p.task.Actions)),
		fresh: make([]relaxedOperator, len(g.Actions)), operators: make([]relaxedOperator, len(g.Actions)),
		distances: make([]int, g.Facts), inZone: make([]bool, g.Facts),
	}
	for o, action := range g.Actions {
		h.fresh[o] = relaxedOperator{cost: g.Costs[o], missing: int32(len(g.Needs.At(int32(o)))), dearest: -1}
		if action != forward.NoAction {
			h.operatorOf[action] = int32(o)
		}
	}
	return h
}

// survives reports whether a cut of a state is sure to be one of the state after an action.
func (h *lmCut) survives(c *cut, action int32) bool {
	_, isMet := slices.BinarySearch(c.operators, h.operatorOf[action])
	return !isMet && !c.isOfEffect
}

// complete adds to some cuts of a state until the relaxed goal is free, or they cost enough. It returns their cost, or
// infinite. No plan from the state costs less.
func (h *lmCut) complete(state forward.State, cuts []*cut, enough int) (all []*cut, cost int) {
	copy(h.operators, h.fresh)
	for _, c := range cuts {
		cost += c.cost
		for _, o := range c.operators {
			h.operators[o].cost -= c.cost
		}
		h.meter.Add(4 + len(c.operators))
	}
	if h.explore(state); h.distances[h.graph.Goal] == infinite {
		return nil, infinite
	}
	for h.distances[h.graph.Goal] > 0 && h.meter.Spend(64) {
		if atLeast := cost + h.distances[h.graph.Goal]; atLeast >= enough {
			return nil, atLeast
		}
		c := h.nextCut()
		cuts, cost = append(cuts, c), cost+c.cost
		h.discount(c)
	}
	return cuts, cost
}

// explore finds hmax.
func (h *lmCut) explore(state forward.State) {
	g := h.graph
	for fact := range h.distances {
		h.distances[fact] = infinite
	}
	h.queue.Reset()
	h.facts = g.Holding(h.facts, state)
	for _, fact := range h.facts {
		h.distances[fact] = 0
		h.queue.Push(0, fact)
	}
	work := len(g.Literals) + len(h.operators)/2
	for h.queue.Len() > 0 {
		distance, fact := h.queue.Pop()
		if distance > h.distances[fact] {
			continue
		}
		readers := g.Readers.At(fact)
		work += 16 + 2*len(readers)
		for _, o := range readers {
			op := &h.operators[o]
			if op.missing--; op.missing == 0 {
				op.dearest, work = fact, work+10
				h.give(o, distance+op.cost)
			}
		}
	}
	h.meter.Add(work)
}

func (h *lmCut) give(operator int32, distance int) {
	for _, fact := range h.graph.Gives.At(operator) {
		if distance < h.distances[fact] {
			h.distances[fact] = distance
			h.queue.Push(distance, fact)
		}
	}
}

// nextCut returns the operators that enter the goal zone: the facts from which dearest needs lead to the goal for free.
func (h *lmCut) nextCut() *cut {
	g := h.graph
	zone, entering := append(h.facts[:0], g.Goal), h.entering[:0]
	h.inZone[g.Goal] = true
	for i := 0; i < len(zone); i++ {
		achievers := g.Achievers.At(zone[i])
		h.meter.Add(8 * len(achievers))
		for _, o := range achievers {
			switch op := &h.operators[o]; {
			case op.missing > 0 || h.inZone[op.dearest]:
			case op.cost > 0:
				entering = append(entering, o)
			default:
				h.inZone[op.dearest], zone = true, append(zone, op.dearest)
			}
		}
	}
	entering = slices.DeleteFunc(entering, func(o int32) bool { return h.inZone[h.operators[o].dearest] })
	slices.Sort(entering)
	c := &cut{operators: slices.Clone(slices.Compact(entering)), cost: infinite}
	for _, o := range c.operators {
		c.cost, c.isOfEffect = min(c.cost, h.operators[o].cost), c.isOfEffect || g.Actions[o] == forward.NoAction
	}
	for _, fact := range zone {
		h.inZone[fact] = false
	}
	h.facts, h.entering = zone, entering
	return c
}

// discount takes the cost of a cut from its operators, and brings hmax up to date.
func (h *lmCut) discount(c *cut) {
	h.queue.Reset()
	for _, o := range c.operators {
		h.operators[o].cost -= c.cost
		h.review(o)
	}
	for h.queue.Len() > 0 {
		distance, fact := h.queue.Pop()
		if distance > h.distances[fact] {
			continue
		}
		readers := h.graph.Readers.At(fact)
		h.meter.Add(16 + 2*len(readers))
		for _, o := range readers {
			if h.operators[o].dearest == fact {
				h.review(o)
			}
		}
	}
}

func (h *lmCut) review(operator int32) {
	op := &h.operators[operator]
	for _, need := range h.graph.Needs.At(operator) {
		if h.distances[need] > h.distances[op.dearest] {
			op.dearest = need
		}
	}
	h.meter.Add(20)
	h.give(operator, h.distances[op.dearest]+op.cost)
}
