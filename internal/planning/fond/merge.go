package fond

import (
	"encoding/binary"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/meter"
)

// merged returns a policy that behaves the same, with one node for all that do. Tests that merging has made idle are
// dropped, which can make more nodes alike.
func merged(policy task.Policy, m *meter.Meter) task.Policy {
	for size := len(policy) + 1; len(policy) < size && m.Err() == nil; {
		size = len(policy)
		first := equivalents(policy, m)
		for i := range policy {
			next := policy[i].Next
			for j := range next {
				next[j].To = first[next[j].To]
			}
			for last := len(next) - 1; last > 0 && next[last-1].To == next[last].To; last-- {
				next = slices.Delete(next, last-1, last)
			}
			policy[i].Next = next
		}
		policy = policy.From(0)
	}
	return policy
}

// equivalents returns, by node, one that stands for all that behave as it does. It refines a partition, as Moore's
// algorithm does for automata, but looks again only at the nodes before one that has moved.
func equivalents(policy task.Policy, m *meter.Meter) []int {
	before, stale := make([][]int, len(policy)), make([]int, len(policy))
	for i, n := range policy {
		for _, e := range n.Next {
			before[e.To] = append(before[e.To], i)
		}
		stale[i] = i
	}
	type block struct {
		size      int
		signature string // of its members that are not stale
	}
	blockOf, blocks := make([]int, len(policy)), []block{{size: len(policy)}}
	for len(stale) > 0 && m.Spend(256*len(stale)) {
		signatures := make([]string, len(stale))
		for i, n := range stale {
			signatures[i] = signature(&policy[n], blockOf)
			blocks[blockOf[n]].size--
		}
		type split struct {
			block     int
			signature string
		}
		parts, moved := map[split]int{}, []int{}
		for i, n := range stale {
			// A block that has been emptied passes to its first member, so blocks split but never just change their names.
			if b := &blocks[blockOf[n]]; b.size == 0 || b.signature == signatures[i] {
				b.size, b.signature = b.size+1, signatures[i]
				continue
			}
			key := split{block: blockOf[n], signature: signatures[i]}
			if _, exists := parts[key]; !exists {
				parts[key], blocks = len(blocks), append(blocks, block{signature: key.signature})
			}
			blockOf[n] = parts[key]
			blocks[blockOf[n]].size++
			moved = append(moved, before[n]...)
		}
		slices.Sort(moved)
		stale = slices.Compact(moved)
	}
	first := make([]int, len(blocks))
	for n, b := range slices.Backward(blockOf) {
		first[b] = n
	}
	for n, b := range blockOf {
		blockOf[n] = first[b]
	}
	return blockOf
}

// signature spells what a node does, and the blocks that it goes to.
func signature(n *task.Node, blockOf []int) string {
	key := binary.AppendUvarint(nil, uint64(n.Action))
	for _, e := range n.Next {
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(blockOf[e.To])), uint64(len(e.When)))
		for _, l := range e.When {
			key = binary.AppendUvarint(key, uint64(l))
		}
	}
	return string(key)
}
