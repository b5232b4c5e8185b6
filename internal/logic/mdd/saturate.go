package mdd

// saturation closes a set under events from the bottom up: a node is closed under all the events whose top is at its
// level or below before any node above it is touched (Ciardo, Lüttgen and Siminiceanu, "Saturation: an efficient
// iteration strategy for symbolic state-space generation", TACAS 2001). Every step stays within a bound (Zhao and
// Ciardo, "Symbolic CTL model checking of asynchronous systems using constrained saturation", ATVA 2009).
//
// If steps cost 1, the weight of each state ends as its distance from the set.
type saturation struct {
	*Store
	events    []id // by level, the union of those whose top is there
	cost      uint32
	isBounded bool
	first     operation // of two for each level
	region    Region
	fireBelow below // fire, bound once
}

// variants counts the ways to saturate under the same events, whose results the cache must keep apart: with a cost or
// none, and with a bound or none.
const variants = 4

func (e *Events) saturate(set, bound Set, cost uint32) arc {
	t := &saturation{Store: e.store, events: e.byLevel, cost: cost, isBounded: bound != All, region: e.store.Begin()}
	variant := 2 * int(cost)
	if t.isBounded {
		variant++
	}
	t.first, t.fireBelow = e.first+operation(2*variant*len(t.events)), t.fire
	return t.saturate(0, t.join(id(set), id(bound)).node, id(bound))
}

func (t *saturation) saturating(level int, set, bound id) call {
	return call{op: t.first + operation(2*level), a: set, b: bound}
}

// saturate closes a subset of the bound.
func (t *saturation) saturate(level int, set, bound id) arc {
	if set == Empty || set == bound {
		return arc{node: set}
	}
	key := t.saturating(level, set, bound)
	if result, ok := t.recall(key); ok {
		return result
	}
	r, outer := &t.rows[level], len(t.stack)
	r.source = set
	for _, e := range t.edgesAt(level, set) {
		value := e.label.from()
		t.widen(r, value, t.saturate(level+1, e.node, t.child(level, bound, value).node).plus(e.weight))
	}
	t.stack = t.stack[:outer]
	result := t.close(level, bound)
	r.source = Empty
	return t.remember(key, result)
}

// fire returns the closure of the image of a set, which is closed within its own bound.
func (t *saturation) fire(level int, set, relation, bound id) arc {
	if relation == All && !t.isBounded {
		return arc{node: set}
	} else if relation == All {
		part := t.join(set, bound)
		return t.saturate(level, part.node, bound).plus(part.weight)
	}
	key := call{op: t.first + operation(2*level+1), a: set, b: relation, c: bound}
	if result, ok := t.recall(key); ok {
		return result
	}
	t.fill(level, set, relation, bound, t.fireBelow)
	return t.remember(key, t.close(level, bound))
}

// close fires the events of a level on its row, whose arcs are closed, until nothing changes. A union of closed sets
// is closed, so the arcs stay so.
func (t *saturation) close(level int, bound id) arc {
	r, events := &t.rows[level], t.edges(t.events[level])
	if len(events) == 0 || len(r.used) == 0 {
		return t.finish(level)
	}
	for _, value := range r.used {
		r.wait(value)
	}
	for next := 0; next < len(r.waiting); next++ {
		from := r.waiting[next]
		r.isWaiting[from] = false
		for _, e := range leaving(events, from) {
			to := e.label.to()
			room := t.child(level, bound, to)
			if room.node == Empty || r.arcs[to] == room || !t.meter.Spend(1) {
				continue
			}
			source := r.arcs[from]
			if t.widen(r, to, t.fire(level+1, source.node, e.node, room.node).plus(source.weight+t.cost)) {
				r.wait(to)
			}
		}
		if t.region.isDue() {
			t.region.collect(t.inRows())
		}
	}
	r.waiting = r.waiting[:0]
	result := t.finish(level)
	if t.isBounded {
		t.remember(t.saturating(level, result.node, bound), arc{node: result.node})
	}
	return result
}

func (r *row) wait(value int) {
	if !r.isWaiting[value] {
		r.isWaiting[value], r.waiting = true, append(r.waiting, value)
	}
}

// inRows lists the roots of all that a saturation has built and still needs.
func (s *Store) inRows() (roots []id) {
	for i := range s.rows {
		r := &s.rows[i]
		roots = append(roots, r.source)
		for _, value := range r.used {
			roots = append(roots, r.arcs[value].node)
		}
	}
	return roots
}
