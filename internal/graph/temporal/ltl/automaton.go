package ltl

import (
	"context"
	"fmt"
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/components"
	"ken.example/ken/internal/support/seq"
)

// Done is the target of a transition after which any path is accepted.
const Done = -1

// Letter asks that a state formula, or a does, be true, or be false.
type Letter struct {
	Formula *property.Formula
	Holds   bool
}

// OfStep reports whether a letter is a does, which is about the step from a state.
func (l Letter) OfStep() bool { return l.Formula != nil && l.Formula.Op == property.Does }

// Transition reads one state of a path, and the step from it.
type Transition struct {
	Letters   []Letter
	To        int
	Accepting bool
}

// State is a state of an automaton, which starts in state 0.
type State struct {
	Accepts, Rejects *property.Formula // path formulas, each the negation of the other
	Propositional    bool              // they have no path operator, so they are state formulas too
	Transitions      []Transition
	// Safe says that every run that stays in this state's component is accepted. None of the
	// component's transitions is then marked as accepting.
	Safe bool
	// Search, if set, finds more paths that are accepted from here.
	Search *Search
}

// node is a state of the tableau: a conjunction of terms.
type node struct {
	terms     []term
	covers    []cover
	targets   []int // of each cover
	component *component
}

// component is a strongly connected component of nodes.
type component struct {
	nodes  int
	untils []term // postponed by some transition inside
	fair   bool   // a run can stay inside and postpone none of them for ever
	live   bool   // some run from here is accepted
}

// automaton returns a Büchi automaton that accepts on transitions, or nil if it would take more
// transitions or more work than is allowed.
//
// The tableau is a generalized Büchi automaton with one acceptance condition for each until, as in Couvreur,
// "On-the-fly verification of linear temporal logic" (FM 1999), with lists of covers in place of BDDs. Each of
// its strongly connected components is dropped if it accepts nothing, or else degeneralized by a counter over
// just the untils that it can postpone. Where paths must be fair, a component is handed over to searches instead.
func (ts *terms) automaton(start term, maxTransitions, work int) []State {
	tb := &tableau{terms: ts, known: map[term][]cover{}, allowance: work}
	nodes := tb.unfold(start, maxTransitions)
	if nodes == nil || partition(nodes) != nil {
		return nil
	}
	if ts.fairly {
		return tb.handOver(nodes)
	}
	return tb.degeneralize(nodes, maxTransitions)
}

// unfold returns the nodes that a term reaches, its own first, or nil if they are past a limit.
func (tb *tableau) unfold(start term, maxTransitions int) []*node {
	var nodes []*node
	numbers := map[string]int{}
	number := func(ts []term) int {
		ts = tb.essential(ts)
		key := fmt.Sprint(ts)
		if _, ok := numbers[key]; !ok {
			numbers[key] = len(nodes)
			nodes = append(nodes, &node{terms: ts})
		}
		return numbers[key]
	}
	number(tb.conjuncts(start))
	for i, size := 0, 0; i < len(nodes); i++ {
		n := nodes[i]
		n.covers = tb.coversOfAll(n.terms)
		size += len(n.covers)
		if size > maxTransitions || tb.exhausted() {
			return nil
		}
		for _, c := range n.covers {
			n.targets = append(n.targets, number(c.next))
		}
	}
	return nodes
}

// partition gives each node its component.
func partition(nodes []*node) error {
	edges := func(v, i int) (int, bool) {
		if i == len(nodes[v].targets) {
			return 0, false
		}
		return nodes[v].targets[i], true
	}
	return components.Walk(context.Background(), len(nodes), edges, func(members []int32, cyclic bool) {
		p := &component{nodes: len(members), fair: cyclic}
		for _, v := range members {
			nodes[v].component = p
		}
		var inside []cover
		for _, v := range members {
			for i, c := range nodes[v].covers {
				if to := nodes[nodes[v].targets[i]].component; to == p {
					inside = append(inside, c)
					p.untils = union(p.untils, c.postponed)
				} else if to.live {
					p.live = true
				}
			}
		}
		for _, until := range p.untils {
			p.fair = p.fair && slices.ContainsFunc(inside, func(c cover) bool { return !slices.Contains(c.postponed, until) })
		}
		p.live = p.live || p.fair
	})
}

// await returns which of the component's untils is awaited after a transition inside it, and whether
// the transition completes a round of them all.
func (p *component) await(awaited int, c cover) (next int, accepting bool) {
	if !p.fair || len(p.untils) == 0 {
		return 0, false
	}
	for ; awaited < len(p.untils); awaited++ {
		if slices.Contains(c.postponed, p.untils[awaited]) {
			return awaited, false
		}
	}
	return 0, true
}

// degeneralize pairs each live node with the until that it awaits.
func (tb *tableau) degeneralize(nodes []*node, maxTransitions int) []State {
	type pair struct{ node, awaited int }
	pairs := []pair{{}}
	numbers := map[pair]int{{}: 0}
	number := func(p pair) int {
		if len(nodes[p.node].terms) == 0 {
			return Done
		}
		if _, ok := numbers[p]; !ok {
			numbers[p] = len(pairs)
			pairs = append(pairs, p)
		}
		return numbers[p]
	}
	var states []State
	for size := 0; len(states) < len(pairs); {
		from := pairs[len(states)]
		n := nodes[from.node]
		state := tb.describe(n)
		for i, c := range n.covers {
			to, accepting := pair{node: n.targets[i]}, false
			if nodes[to.node].component == n.component {
				to.awaited, accepting = n.component.await(from.awaited, c)
			}
			if nodes[to.node].component.live {
				state.Transitions = append(state.Transitions, Transition{Letters: tb.lettersOf(c.letters), To: number(to), Accepting: accepting})
			}
		}
		size += len(state.Transitions)
		if size > maxTransitions {
			return nil
		}
		states = append(states, state)
	}
	return states
}

func (tb *tableau) describe(n *node) State {
	all := tb.all(n.terms)
	return State{
		Accepts:       tb.formulas[all],
		Rejects:       tb.formulas[all.not()],
		Propositional: !slices.ContainsFunc(n.terms, func(t term) bool { return !tb.isLetter(t) || tb.ofStep[t] }),
		Safe:          n.component.fair && len(n.component.untils) == 0,
	}
}

func (ts *terms) lettersOf(letters []term) []Letter {
	return seq.Map(letters, func(t term) Letter { return ts.shapes[t].letter })
}
