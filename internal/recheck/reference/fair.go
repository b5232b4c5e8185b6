package reference

import (
	"slices"
	"strconv"

	"ken.example/ken/internal/lang/theory"
)

// node is a vertex of a graph in which fair paths are sought. Many may be in one state.
type node struct {
	state     int
	arcs      []arc
	fairAhead bool // some fair path starts here
	low       int  // for components: a height of its stack
}

type arc struct {
	*step
	target    *node
	postponed []int // the eventualities of a path formula that it puts off
}

// dues lists the duties that are due in a state, and that count.
type dues func(state int) []Duty

// markFair sets fairAhead, which may be set in advance, in a graph that has the targets of all its arcs.
//
// A path is fair if it has infinitely many steps that are no events, postpones no eventuality for ever, and does its
// duties. It ends up in one strongly connected component, and is sought there as by Emerson and Lei ("Modalities for
// Model Checking: Branching Time Logic Strikes Back", 1987).
func (c *checker) markFair(nodes []*node, due dues) {
	for _, component := range components(nodes) {
		fair := slices.ContainsFunc(component, func(n *node) bool {
			return n.fairAhead || slices.ContainsFunc(n.arcs, func(a arc) bool { return a.target.fairAhead })
		}) || c.hasFairCycle(component, due)
		for _, n := range component {
			n.fairAhead = fair
		}
	}
}

// hasFairCycle reports whether a fair path stays inside a strongly connected set of nodes. If every duty that is due
// in it can be ended in it, a path can end them in turn. Otherwise it must keep away from where such a duty is due.
func (c *checker) hasFairCycle(component []*node, due dues) bool {
	if !hasCycle(component) || c.ctx.Err() != nil {
		return false
	}
	inside := arcsWithin(component)
	if !makesProgress(inside) {
		return false
	}
	neglecting := neglecting(inside, due)
	if len(neglecting) == 0 {
		return true
	}
	rest := slices.DeleteFunc(slices.Clone(component), func(n *node) bool { return neglecting[n] })
	return slices.ContainsFunc(components(rest), func(part []*node) bool { return c.hasFairCycle(part, due) })
}

func hasCycle(component []*node) bool {
	return len(component) > 1 || slices.ContainsFunc(component[0].arcs, func(a arc) bool { return a.target == component[0] })
}

// arcsWithin gives each of the nodes its arcs to the others.
func arcsWithin(nodes []*node) map[*node][]arc {
	inside := make(map[*node][]arc, len(nodes))
	for _, n := range nodes {
		inside[n] = nil
	}
	for _, n := range nodes {
		for _, a := range n.arcs {
			if _, isInside := inside[a.target]; isInside {
				inside[n] = append(inside[n], a)
			}
		}
	}
	return inside
}

// makesProgress reports whether some arc is no event, and no eventuality is postponed by all.
func makesProgress(graph map[*node][]arc) bool {
	all, events, postponing := 0, 0, map[int]int{}
	for _, arcs := range graph {
		for _, a := range arcs {
			if all++; a.event {
				events++
			}
			for _, eventuality := range a.postponed {
				postponing[eventuality]++
			}
		}
	}
	for _, count := range postponing {
		if count == all {
			return false
		}
	}
	return events < all
}

// debt is a duty at a node, where it is due or has been on the way there.
type debt struct {
	at     *node
	duty   Duty
	before []*debt // those that an arc turns into this one
	canEnd bool
}

// neglecting finds the nodes where a duty is due that no path of the graph ends. A duty ends when it is fulfilled,
// when one of its objects leaves or, if it is weak, when it is not due.
func neglecting(graph map[*node][]arc, due dues) map[*node]bool {
	type key struct {
		at   *node
		duty string
	}
	var debts []*debt
	known := map[key]*debt{}
	debtOf := func(at *node, d Duty) *debt {
		k := key{at: at, duty: theory.Call(strconv.Itoa(d.Requirement), d.Values)}
		if known[k] == nil {
			known[k] = &debt{at: at, duty: d}
			debts = append(debts, known[k])
		}
		return known[k]
	}
	for n := range graph {
		for _, d := range due(n.state) {
			debtOf(n, d)
		}
	}
	areDue := len(debts)
	var ending []*debt
	for i := 0; i < len(debts); i++ {
		d := debts[i]
		for _, a := range graph[d.at] {
			next, lasts := d.duty.Carried(a.carry)
			if !lasts || d.duty.In(a.fulfils) || !next.Strong && !next.In(due(a.to)) {
				d.canEnd, ending = true, append(ending, d)
				break
			}
			after := debtOf(a.target, next)
			after.before = append(after.before, d)
		}
	}
	for ; len(ending) > 0; ending = ending[1:] {
		for _, d := range ending[0].before {
			if !d.canEnd {
				d.canEnd, ending = true, append(ending, d)
			}
		}
	}
	found := map[*node]bool{}
	for _, d := range debts[:areDue] {
		if !d.canEnd {
			found[d.at] = true
		}
	}
	return found
}

// components is Tarjan's algorithm on the graph of just these nodes. Any other target of their arcs must have been in
// an earlier call. Arcs lead only to the same component or an earlier one. It is here and not in package components,
// since a recheck shares no graph algorithm with what it checks.
func components(nodes []*node) (found [][]*node) {
	const unseen, done = 0, -1
	for _, n := range nodes {
		n.low = unseen
	}
	var stack []*node
	var visit func(n *node)
	visit = func(n *node) {
		stack = append(stack, n)
		height := len(stack)
		n.low = height
		for _, a := range n.arcs {
			if a.target.low == unseen {
				visit(a.target)
			}
			if a.target.low != done {
				n.low = min(n.low, a.target.low)
			}
		}
		if n.low == height {
			component := slices.Clone(stack[height-1:])
			for _, member := range component {
				member.low = done
			}
			found, stack = append(found, component), stack[:height-1]
		}
	}
	for _, n := range nodes {
		if n.low == unseen {
			visit(n)
		}
	}
	return found
}
