package ltl

import (
	"slices"

	"ken.example/ken/internal/lang/property"
)

// handOver returns an automaton in which no cycle accepts: a run ends in Done, or hands the rest of the path over to
// a Search. Every state has a fair path and no prefix matters to fairness, so only the searches need know of it.
//
// The result is nil if more than one search would need a product, since one search of the whole formula costs less.
func (tb *tableau) handOver(nodes []*node) []State {
	queue, numbers := []int{0}, map[int]int{0: 0}
	number := func(n int) int {
		if len(nodes[n].terms) == 0 {
			return Done
		}
		if _, ok := numbers[n]; !ok {
			numbers[n] = len(queue)
			queue = append(queue, n)
		}
		return numbers[n]
	}
	var states []State
	products := 0
	for len(states) < len(queue) {
		n := nodes[queue[len(states)]]
		state := tb.describe(n)
		state.Safe = false
		leaves := func(target int) bool { return nodes[target].component != n.component && nodes[target].component.live }
		goesOn := true
		switch {
		case !n.component.fair || len(n.terms) == 0:
		case n.component.nodes == 1:
			state.Search, goesOn = tb.search(tb.remaining(n, nodes)), slices.ContainsFunc(n.targets, leaves)
		default:
			state.Search, goesOn = tb.search(tb.normal(tb.all(n.terms))), false
		}
		if state.Search != nil && !state.Search.isDirect {
			products++
		}
		for i, c := range n.covers {
			if goesOn && nodes[n.targets[i]].component.live {
				state.Transitions = append(state.Transitions, Transition{Letters: tb.lettersOf(c.letters), To: number(n.targets[i])})
			}
		}
		states = append(states, state)
	}
	if products > 1 {
		return nil
	}
	return states
}

// remaining returns a normal term for the paths that are accepted by staying in a node for ever.
func (tb *tableau) remaining(n *node, nodes []*node) term {
	// loops returns when the node can return to itself without postponing an until.
	loops := func(until term) term {
		some := never
		for i, c := range n.covers {
			if nodes[n.targets[i]] == n && !slices.Contains(c.postponed, until) {
				some = tb.or(some, tb.all(c.letters))
			}
		}
		return some
	}
	t := tb.apply(property.Globally, loops(never), never)
	for _, until := range n.component.untils {
		t = tb.and(t, tb.apply(property.Globally, tb.until(always, loops(until)), never))
	}
	return t
}
