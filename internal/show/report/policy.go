package report

import (
	"fmt"
	"slices"
	"strings"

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
	for i := 0; i < len(l.blocks); i++ {
		p.hanging = p.margin + fmt.Sprintf("%-6s", fmt.Sprint(i+1, ":"))
		p.indented("      ", func() { l.block(policy[l.blocks[i]]) })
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
		l.line("%s", l.paint(cyan, l.jumps(node)))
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

func (l *listing) jumps(node result.PolicyNode) string {
	if !branches(node) {
		return l.target(node.Outcomes[0])
	}
	var jumps []string
	for _, o := range node.Outcomes {
		condition := strings.Join(o.Observation(), ",")
		if o.Values != nil {
			condition = o.Observation().After(node.Action)
		}
		jumps = append(jumps, "if "+condition+", "+l.target(o))
	}
	return strings.Join(jumps, "; ")
}

// target says where a branch leads, and numbers that block if it is new.
func (l *listing) target(o result.Outcome) string {
	if node := l.nodes[o.To]; node.Action == "" && len(node.Events) == 0 {
		return "done"
	}
	if l.numbers[o.To] == 0 {
		l.blocks = append(l.blocks, o.To)
		l.numbers[o.To] = len(l.blocks)
	}
	return fmt.Sprint("go to ", l.numbers[o.To]) + renamed(o.Renaming)
}
