package almostsure

import (
	"slices"

	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/meter"
)

// region is the set of beliefs from which the agent wins, as it shrinks to the greatest fixpoint.
//
// Each pair keeps its route until a step on that is forbidden, so a round costs only as much as it changes. Once the
// work has stopped, a region means nothing.
type region struct {
	*reversed
	work *meter.Meter

	lost      bitset.Set // of beliefs
	forbidden bitset.Set // of steps: those with an outcome that is lost
	movesLeft []int32    // by belief
	routes    []route    // by pair

	newlyLost []int32 // whose steps have yet to be forbidden
	stranded  []int32 // the beliefs with a pair that has lost its route
	isListed  bitset.Set
}

// route is the first link of a way to a goal.
type route struct {
	length, step int32
	next         pair
}

const none = -1

var (
	noRoute = route{length: none, step: none, next: none}
	arrived = route{length: 0, step: none, next: none}
)

// outlook says what to make of the beliefs that are not expanded.
type outlook bool

const (
	atWorst outlook = false // they are lost
	atBest  outlook = true  // they are goals
)

// newRegion returns a region that has yet to shrink.
func (g *reversed) newRegion(unexplored outlook, work *meter.Meter) *region {
	r := &region{
		reversed: g, work: work,
		lost: bitset.New(len(g.beliefs)), forbidden: bitset.New(len(g.steps)), isListed: bitset.New(len(g.beliefs)),
		movesLeft: make([]int32, len(g.beliefs)), routes: slices.Repeat([]route{arrived}, int(g.pairs)),
	}
	for _, s := range g.steps {
		if s.kind == Move {
			r.movesLeft[s.from]++
		}
	}
	for b, each := range g.beliefs {
		if unexplored == atWorst && each.status != expanded && each.status != goal {
			r.lose(int32(b))
		}
	}
	r.forgetRoutes()
	return r
}

func (r *region) forgetRoutes() {
	for b, each := range r.beliefs {
		if each.status == expanded {
			r.strand(int32(b))
			for p := range each.pairs.all() {
				r.routes[p] = noRoute
			}
		}
	}
}

func (r *region) has(belief int32) bool { return !r.lost.Has(int(belief)) }

func (r *region) allows(step int32) bool { return !r.forbidden.Has(int(step)) }

// shrink goes on to the fixpoint.
func (r *region) shrink() *region {
	for len(r.newlyLost)+len(r.stranded) > 0 && r.work.Err() == nil {
		for i := 0; i < len(r.newlyLost) && r.work.Spend(1); i++ {
			for _, s := range r.stepsInto.row(r.newlyLost[i]) {
				r.forbid(s)
			}
		}
		r.newlyLost = r.newlyLost[:0]
		r.reroute()
		for _, b := range r.stranded {
			if pairs := r.beliefs[b].pairs; slices.Contains(r.routes[pairs.first:pairs.end], noRoute) {
				r.lose(b)
			}
			r.isListed.Remove(int(b))
		}
		r.stranded = r.stranded[:0]
	}
	return r
}

func (r *region) lose(belief int32) {
	if r.has(belief) {
		r.lost.Add(int(belief))
		r.newlyLost = append(r.newlyLost, belief)
	}
}

func (r *region) strand(belief int32) {
	if !r.isListed.Has(int(belief)) {
		r.isListed.Add(int(belief))
		r.stranded = append(r.stranded, belief)
	}
}

// forbid takes a step away. The agent can do without a move, unless it is the last, but cannot prevent any other step.
func (r *region) forbid(number int32) {
	s := r.steps[number]
	if !r.allows(number) || !r.has(s.from) {
		return
	}
	r.forbidden.Add(int(number))
	if r.movesLeft[s.from]--; s.kind != Move || r.movesLeft[s.from] == 0 {
		r.lose(s.from)
		return
	}
	for _, l := range r.linksIn(s.links) {
		if r.routes[l.from].step == number {
			r.cut(entry{from: l.from, step: number})
		}
	}
}

// cut takes away the route that begins with a link, and all that go through it.
func (r *region) cut(first entry) {
	r.routes[first.from] = noRoute
	for stack := []entry{first}; len(stack) > 0; {
		at := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		r.strand(r.steps[at.step].from)
		entries := r.linksInto.row(at.from)
		r.work.Add(1 + len(entries))
		for _, e := range entries {
			if r.routes[e.from].next == at.from {
				r.routes[e.from], stack = noRoute, append(stack, e)
			}
		}
	}
}

// reroute finds routes for the pairs that have none, breadth first from those that have. If only goals have one, the
// new routes are shortest.
func (r *region) reroute() {
	type offer struct {
		entry
		to pair
	}
	var offers []offer
	for _, b := range r.stranded {
		for s := range r.beliefs[b].steps.all() {
			links := r.linksIn(r.steps[s].links)
			if !r.has(b) || !r.allows(s) || !r.work.Spend(1+len(links)) {
				continue
			}
			for _, l := range links {
				if r.routes[l.from] == noRoute && r.routes[l.to] != noRoute {
					offers = append(offers, offer{entry: entry{from: l.from, step: s}, to: l.to})
				}
			}
		}
	}
	var queue []pair
	accept := func(e entry, to pair) {
		if r.routes[e.from] == noRoute && r.allows(e.step) && r.has(r.steps[e.step].from) {
			r.routes[e.from], queue = route{length: r.routes[to].length + 1, step: e.step, next: to}, append(queue, e.from)
		}
	}
	for _, o := range offers {
		accept(o.entry, o.to)
	}
	for i := 0; i < len(queue) && r.work.Spend(1+len(r.linksInto.row(queue[i]))); i++ {
		for _, e := range r.linksInto.row(queue[i]) {
			accept(e, queue[i])
		}
	}
}

// frontier lists, nearest first, the open beliefs to which the steps that are allowed lead from the root.
func (r *region) frontier() (frontier []int32) {
	queue, seen := []int32{0}, bitset.New(len(r.beliefs))
	seen.Add(0)
	for i := 0; i < len(queue); i++ {
		b := r.beliefs[queue[i]]
		if b.status == open {
			frontier = append(frontier, queue[i])
		}
		for s := range b.steps.all() {
			for _, o := range r.outcomesOf(s) {
				if r.allows(s) && !seen.Has(int(o.to)) {
					seen.Add(int(o.to))
					queue = append(queue, o.to)
				}
			}
		}
	}
	return frontier
}
