// Package inductive verifies that a set of worlds, given as a decision diagram, is an inductive invariant of a theory.
package inductive

import "ken.example/ken/internal/lang/theory"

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
