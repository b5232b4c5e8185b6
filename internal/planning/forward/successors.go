package forward

import (
	"cmp"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
)

// successors is a trie of the literals that preconditions require, like the successor generator of Fast Downward
// (Helmert, JAIR 2006). It is laid out in preorder, so a walk needs no stack.
type successors struct {
	actions []task.Action
	nodes   []trieNode
}

// trieNode tests a literal, or is a leaf that stands for an action.
type trieNode struct {
	item int32 // the literal or the action
	skip int32 // the node after this subtree, or one of the kinds of leaf
}

const (
	sureLeaf   = -1 // the path to it is the whole precondition
	unsureLeaf = -2
)

// Required returns the literals at the top of a conjunction, and none for any other formula.
func Required(f *task.Formula) []task.Literal {
	if f.IsConjunction() {
		return f.Literals
	}
	return nil
}

func newSuccessors(t *task.Task, m *meter.Meter) successors {
	s := successors{actions: t.Actions}
	// A positive literal is the likelier to fail, and a common one is shared by more paths.
	uses := make([]int, 2*len(t.Atoms))
	for i := range t.Actions {
		for _, l := range Required(&t.Actions[i].Pre) {
			uses[l]++
		}
	}
	order := func(a, b int32) int { return cmp.Or(cmp.Compare(a&1, b&1), uses[b]-uses[a], cmp.Compare(a, b)) }
	var paths Lists
	var path []int32
	for i := 0; i < len(t.Actions) && m.Spend(64); i++ {
		path = path[:0]
		for _, l := range Required(&t.Actions[i].Pre) {
			path = append(path, int32(l))
		}
		slices.SortFunc(path, order)
		paths.Append(path)
	}
	sorted := seq.Range(0, int32(paths.Len()))
	slices.SortFunc(sorted, func(a, b int32) int {
		if !m.Spend(16) {
			return 0
		}
		return cmp.Or(slices.Compare(paths.At(a), paths.At(b)), cmp.Compare(a, b))
	})
	var open []int // the nodes on the last path
	closeFrom := func(depth int) {
		for _, n := range open[depth:] {
			s.nodes[n].skip = int32(len(s.nodes))
		}
		open = open[:depth]
	}
	for _, action := range sorted {
		path, shared := paths.At(action), 0
		for shared < min(len(path), len(open)) && s.nodes[open[shared]].item == path[shared] {
			shared++
		}
		closeFrom(shared)
		for _, l := range path[shared:] {
			open, s.nodes = append(open, len(s.nodes)), append(s.nodes, trieNode{item: l})
		}
		leaf := trieNode{item: action, skip: unsureLeaf}
		if pre := &t.Actions[action].Pre; pre.IsConjunction() && len(pre.Parts) == 0 {
			leaf.skip = sureLeaf
		}
		s.nodes = append(s.nodes, leaf)
	}
	closeFrom(0)
	return s
}

func (s *successors) applicable(found []int32, state State) (actions []int32, work int) {
	for at := 0; at < len(s.nodes); work += 2 {
		n := s.nodes[at]
		at++
		switch {
		case n.skip >= 0:
			if !state.Holds(task.Literal(n.item)) {
				at = int(n.skip)
			}
		case n.skip == sureLeaf:
			found = append(found, n.item)
		default:
			pre := &s.actions[n.item].Pre
			if work += 4 * pre.Operands(); state.Satisfies(pre) {
				found = append(found, n.item)
			}
		}
	}
	return found, work
}
