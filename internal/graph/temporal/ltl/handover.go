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
	var loops []cover
	for i, c := range n.covers {
		if nodes[n.targets[i]] == n {
			loops = append(loops, c)
		}
	}
	common := slices.DeleteFunc(slices.Clone(loops[0].letters), func(letter term) bool {
		return slices.ContainsFunc(loops, func(c cover) bool { return !slices.Contains(c.letters, letter) })
	})
	// returns says when the node can return to itself without postponing an until, given the common letters.
	returns := func(until term) term {
		var ways [][]term
		for _, c := range loops {
			if !slices.Contains(c.postponed, until) {
				letters := slices.DeleteFunc(slices.Clone(c.letters), func(letter term) bool { return slices.Contains(common, letter) })
				ways = leastOf(ways, letters)
			}
		}
		some := never
		for _, way := range ways {
			some = tb.or(some, tb.all(way))
		}
		return some
	}
	t := tb.apply(property.Globally, tb.and(tb.all(common), returns(never)), never)
	for _, until := range n.component.untils {
		t = tb.and(t, tb.apply(property.Globally, tb.until(always, returns(until)), never))
	}
	return t
}

// leastOf adds a sorted list to others, and keeps only those that have no other within them.
func leastOf(lists [][]term, list []term) [][]term {
	if slices.ContainsFunc(lists, func(other []term) bool { return subset(other, list) }) {
		return lists
	}
	return append(slices.DeleteFunc(lists, func(other []term) bool { return subset(list, other) }), list)
}
