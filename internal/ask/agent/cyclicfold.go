package agent

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ken.example/ken/result"
)

// folder merges the nodes of a policy that never disagree: they take the same steps, and the branches for what both can
// sense lead to nodes that never disagree. Every run is then as it was, so the policy is as valid. The fewest such nodes
// are hard to find, so it merges greedily, as RPNI does the states of an automaton (Oncina and García).
type folder struct {
	nodes   []result.PolicyNode
	outline []int // by node: equal for those that take the same steps
	into    []int // by node: itself, or the earlier one that it was merged into
	undo    []merger
	work    int // that is left
}

// merger is what it takes to undo the merging of a node.
type merger struct {
	node     int
	outcomes []result.Outcome // that the earlier one had
}

// Folding stops after this much work, and so much more for each node.
const (
	foldWork        = 1 << 18
	foldWorkPerNode = 1 << 6
)

// fold returns a policy with the same runs, and as few nodes as it easily finds.
func fold(policy []result.PolicyNode) []result.PolicyNode {
	f := &folder{nodes: slices.Clone(policy), work: foldWork + foldWorkPerNode*len(policy)}
	outlines := map[string]int{}
	for n, node := range policy {
		text := outlineOf(node)
		if _, isKnown := outlines[text]; !isKnown {
			outlines[text] = len(outlines)
		}
		f.outline, f.into = append(f.outline, outlines[text]), append(f.into, n)
	}
	kept := make([][]int, len(outlines))
	for n, outline := range f.outline {
		if f.into[n] == n && !slices.ContainsFunc(kept[outline], func(earlier int) bool { return f.work < 0 || f.tryMerge(earlier, n) }) {
			kept[outline] = append(kept[outline], n)
		}
	}
	return f.remaining()
}

// outlineOf spells what two nodes must have in common. That takes in what their events sense, since one event may stand for
// others; and what their move does if that has a name, since a name that is new to one belief may not be so to another.
func outlineOf(node result.PolicyNode) string {
	var text strings.Builder
	addOutcomes := func(outcomes []result.Outcome) {
		for _, o := range outcomes {
			fmt.Fprintf(&text, "%q", o.Observation())
		}
	}
	fmt.Fprintf(&text, "%q %d", node.Action, node.Line)
	isName := func(value string) bool { return strings.HasPrefix(value, "#") }
	if slices.ContainsFunc(node.Outcomes, func(o result.Outcome) bool { return slices.ContainsFunc(o.Values, isName) }) {
		addOutcomes(node.Outcomes)
	}
	for _, event := range node.Events {
		fmt.Fprintf(&text, " %q", event.Action)
		addOutcomes(event.Outcomes)
	}
	return text.String()
}

func (f *folder) find(node int) int {
	for ; f.into[node] != node; f.work-- {
		node = f.into[node]
	}
	return node
}

func branchLike(outcomes []result.Outcome, o result.Outcome) int {
	return slices.IndexFunc(outcomes, func(p result.Outcome) bool {
		return slices.Equal(p.Sensed, o.Sensed) && slices.Equal(p.Values, o.Values)
	})
}

// tryMerge merges two nodes and all that must follow, or else changes nothing. Two whose moves have no outcome in common
// are left apart, since they are no one step to a reader.
func (f *folder) tryMerge(a, b int) bool {
	f.work -= 1 + len(f.nodes[b].Outcomes)
	isShared := func(o result.Outcome) bool { return branchLike(f.nodes[f.find(a)].Outcomes, o) >= 0 }
	if outcomes := f.nodes[b].Outcomes; outcomes != nil && !slices.ContainsFunc(outcomes, isShared) {
		return false
	}
	f.undo = f.undo[:0]
	for due := [][2]int{{a, b}}; len(due) > 0; due = due[1:] {
		following, agree := f.merge(f.find(due[0][0]), f.find(due[0][1]))
		if !agree || f.work < 0 {
			for _, m := range slices.Backward(f.undo) {
				f.nodes[f.into[m.node]].Outcomes, f.into[m.node] = m.outcomes, m.node
			}
			return false
		}
		due = append(due, following...)
	}
	return true
}

// merge merges two nodes, and returns the pairs that must then be merged too.
func (f *folder) merge(a, b int) (following [][2]int, agree bool) {
	if a == b || f.outline[a] != f.outline[b] {
		return nil, a == b
	}
	a, b = min(a, b), max(a, b)
	kept, gone := &f.nodes[a], f.nodes[b]
	f.into[b], f.undo, agree = a, append(f.undo, merger{node: b, outcomes: kept.Outcomes}), true
	follow := func(o, p result.Outcome) {
		f.work--
		agree, following = agree && maps.Equal(o.Renaming, p.Renaming), append(following, [2]int{o.To, p.To})
	}
	for _, o := range gone.Outcomes {
		if i := branchLike(kept.Outcomes, o); i >= 0 {
			follow(kept.Outcomes[i], o)
		} else {
			kept.Outcomes = append(slices.Clip(kept.Outcomes), o)
		}
	}
	for e, event := range gone.Events {
		for i, o := range event.Outcomes {
			follow(kept.Events[e].Outcomes[i], o)
		}
	}
	return following, agree
}

// remaining numbers the nodes that are left, breadth first.
func (f *folder) remaining() []result.PolicyNode {
	policy, places := []result.PolicyNode{f.nodes[0]}, map[int]int{0: 0}
	renumber := func(outcomes []result.Outcome) []result.Outcome {
		outcomes = slices.Clone(outcomes)
		for i, o := range outcomes {
			to := f.find(o.To)
			if _, isPlaced := places[to]; !isPlaced {
				places[to], policy = len(policy), append(policy, f.nodes[to])
			}
			outcomes[i].To = places[to]
		}
		return outcomes
	}
	for n := 0; n < len(policy); n++ {
		node := policy[n]
		node.Outcomes, node.Events = renumber(node.Outcomes), slices.Clone(node.Events)
		for e, event := range node.Events {
			node.Events[e].Outcomes = renumber(event.Outcomes)
		}
		policy[n] = node
	}
	return policy
}
