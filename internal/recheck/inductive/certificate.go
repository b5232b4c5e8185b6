package inductive

import (
	"errors"
	"fmt"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
)

// Certificate is a set of worlds, which is taken to have every renaming of each. A world is the Fixed facts, and those
// of one value of each level, along a path from the Root to Accept.
type Certificate struct {
	Fixed theory.World
	// Levels gives, from the top down, the facts of each value of each level. No fact is in two levels.
	Levels [][][]theory.Fact
	// ByRoles says that no fact has two names, and that the facts of a name are all in one level and the same in each
	// value that has any. The diagram then counts the objects of each profile. Otherwise its names are a pool.
	ByRoles bool
	// Nodes come after their children. The first two are Reject and Accept, and have no edges.
	Nodes []Node
	Root  int
}

// The two terminal nodes.
const (
	Reject = iota
	Accept
)

// Node tests a level. A value that has no edge leads to Reject, and a level that an edge skips may have any value.
type Node struct {
	Level int
	Edges []Edge // in ascending order of value
}

// Edge is followed if the level has the value.
type Edge struct{ Value, To int }

// validate checks the form of the diagram.
func (c *Certificate) validate() error {
	if len(c.Nodes) <= Accept || c.Root < 0 || c.Root >= len(c.Nodes) || len(c.Nodes[Reject].Edges)+len(c.Nodes[Accept].Edges) > 0 {
		return errors.New("the certificate lacks a terminal or its root")
	}
	for i := Accept + 1; i < len(c.Nodes); i++ {
		n, last := c.Nodes[i], -1
		if n.Level < 0 || n.Level >= len(c.Levels) {
			return fmt.Errorf("node %d of the certificate has no level", i)
		}
		for _, e := range n.Edges {
			if e.Value <= last || e.Value >= len(c.Levels[n.Level]) || e.To < 0 || e.To >= i || c.level(e.To) <= n.Level {
				return fmt.Errorf("node %d of the certificate has an edge that is out of order or out of range", i)
			}
			last = e.Value
		}
	}
	return nil
}

func (c *Certificate) level(node int) int {
	if node <= Accept {
		return len(c.Levels)
	}
	return c.Nodes[node].Level
}

// load returns the set as a condition. Its space has only the values that the diagram uses, which may be far fewer.
func (c *Certificate) load(m *meter.Meter, t *theory.Theory) (*space, ref, error) {
	if err := c.validate(); err != nil {
		return nil, never, err
	}
	isUsed := seq.Map(c.Levels, func(values [][]theory.Fact) []bool { return make([]bool, len(values)) })
	skipsTo := make([]int, len(c.Levels)+1) // the deepest level that an edge from just above leads to
	skipsTo[0] = c.level(c.Root)
	for _, n := range c.Nodes {
		for _, e := range n.Edges {
			isUsed[n.Level][e.Value], skipsTo[n.Level+1] = true, max(skipsTo[n.Level+1], c.level(e.To))
		}
	}
	levels, numbers := [][][]theory.Fact{{c.Fixed}}, make([][]int32, len(c.Levels))
	for level, values := range c.Levels {
		var used [][]theory.Fact
		for v, facts := range values {
			if numbers[level] = append(numbers[level], int32(len(used))); isUsed[level][v] || level < skipsTo[level] {
				used = append(used, facts)
			}
		}
		if len(values) == 0 {
			return nil, never, errors.New("a level of the certificate has no value")
		}
		levels, skipsTo[level+1] = append(levels, used), max(skipsTo[level+1], skipsTo[level])
	}
	s, err := newSpace(m, t, levels, c.ByRoles)
	if err != nil {
		return nil, never, err
	}
	refs := []ref{Reject: never, Accept: always}
	for _, n := range c.Nodes[len(refs):] {
		if !m.Spend(len(n.Edges)) {
			return nil, never, m.Err()
		}
		for _, e := range n.Edges {
			s.push(numbers[n.Level][e.Value], numbers[n.Level][e.Value], refs[e.To])
		}
		refs = append(refs, s.pop(int32(n.Level+1), 0))
	}
	return s, refs[c.Root], m.Err()
}
