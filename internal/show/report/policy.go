package report

import (
	"fmt"
	"slices"
	"strings"

	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// listing writes a policy as numbered blocks of actions, so that a shared branch is written once. A node with events
// has a block to itself, which ends with them.
type listing struct {
	*page
	nodes   []result.PolicyNode
	entries []int       // by node: how many ways lead there
	blocks  []int       // the first node of each
	numbers map[int]int // of the blocks, by first node
	width   int         // of the column of actions
}

func (p *page) blocks(policy []result.PolicyNode) {
	l := &listing{page: p, nodes: policy, entries: make([]int, len(policy)), blocks: []int{0}, numbers: map[int]int{0: 1}}
	l.entries[0]++
	l.width = widestAction(policy)
	for _, node := range policy {
		for _, o := range node.Branches() {
			l.entries[o.To]++
		}
	}
	indent := strings.Repeat(" ", max(6, len(fmt.Sprint(len(policy), ": "))))
	for i := 0; i < len(l.blocks); i++ {
		p.hanging = p.margin + fmt.Sprintf("%-*s", len(indent), fmt.Sprint(i+1, ":"))
		p.indented(indent, func() { l.block(policy[l.blocks[i]]) })
	}
}

func (l *listing) block(node result.PolicyNode) {
	for ; l.fallsThrough(node); node = l.nodes[node.Outcomes[0].To] {
		l.action(node, l.width)
	}
	if node.Action == "" {
		l.line("wait")
	} else {
		l.action(node, l.width)
		for _, line := range l.jumps(node) {
			l.line("%s", l.paint(cyan, line))
		}
	}
	for _, event := range node.Events {
		for _, o := range event.Outcomes {
			l.line("%s", l.paint(yellow, "on "+o.Observation().After(event.Action)+": "+l.target(o)))
		}
	}
}

// fallsThrough reports whether the next action can go on the next line, with no jump.
func (l *listing) fallsThrough(node result.PolicyNode) bool {
	if branches(node) || len(node.Events) > 0 {
		return false
	}
	o := node.Outcomes[0]
	return len(o.Renaming) == 0 && l.entries[o.To] == 1 && l.nodes[o.To].Action != "" && len(l.nodes[o.To].Events) == 0
}

// branches reports whether what an action senses matters: it picks the outcome, or is a name that may be used later.
func branches(node result.PolicyNode) bool {
	return len(node.Outcomes) != 1 || slices.ContainsFunc(node.Outcomes[0].Values, func(v string) bool { return strings.HasPrefix(v, "#") })
}

const fewNodes = 16

// jumps writes the branches on one line or, if they would not fit or are on the values of terms in a large policy, on a line each.
func (l *listing) jumps(node result.PolicyNode) (jumps []string) {
	if !branches(node) {
		return []string{l.target(node.Outcomes[0])}
	}
	conditions := seq.Map(node.Outcomes, func(o result.Outcome) string { return condition(o, node.Action) })
	isTable := len(l.nodes) > fewNodes && slices.ContainsFunc(node.Outcomes, func(o result.Outcome) bool { return o.Values != nil })
	if !isTable && len(strings.Join(conditions, ""))+len(conditions)*len("go to 1; ") <= pageWidth {
		for i, o := range node.Outcomes {
			jumps = append(jumps, conditions[i]+l.target(o))
		}
		return []string{strings.Join(jumps, "; ")}
	}
	for _, o := range node.Outcomes {
		condition, isSensed := condition(o, ""), len(o.When) == 0 && len(o.Observation()) > 0
		if next := l.nodes[o.To]; isSensed && len(o.Renaming) == 0 && l.isLast(next) {
			jumps = append(jumps, condition+next.Action+", done")
		} else {
			jumps = append(jumps, condition+l.target(o))
		}
	}
	return jumps
}

// condition words when a branch is taken, up to where it leads. The values of terms come after the action, if one is given.
func condition(o result.Outcome, action string) string {
	switch {
	case len(o.When) == 1 && !strings.ContainsAny(o.When[0], " (!"): // which would read as a sensed value
		return "if " + o.When[0] + " is true, "
	case len(o.When) > 0:
		return "if " + strings.Join(o.When, " and ") + ", "
	case len(o.Observation()) == 0:
		return "otherwise "
	case o.Values != nil && action != "":
		return "if " + o.Observation().After(action) + ", "
	}
	return "if " + strings.Join(o.Observation(), ",") + ", "
}

// isLast reports whether a node is a plain action that ends the policy, and so needs no block.
func (l *listing) isLast(node result.PolicyNode) bool {
	return node.Action != "" && node.Action != result.End && node.Line == 0 && len(node.Events) == 0 && !branches(node) && l.isDone(node.Outcomes[0])
}

func (l *listing) isDone(o result.Outcome) bool {
	return l.nodes[o.To].Action == "" && len(l.nodes[o.To].Events) == 0
}

// target says where a branch leads, and numbers that block if it is new.
func (l *listing) target(o result.Outcome) string {
	if l.isDone(o) {
		return "done"
	}
	if l.numbers[o.To] == 0 {
		l.blocks = append(l.blocks, o.To)
		l.numbers[o.To] = len(l.blocks)
	}
	return fmt.Sprint("go to ", l.numbers[o.To]) + renamed(o.Renaming)
}
