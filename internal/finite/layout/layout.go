// Package layout lays the atoms of a ground system out as the levels of a decision diagram.
package layout

import "ken.example/ken/internal/finite/task"

// MaxStates bounds the local states of a level.
const MaxStates = 1 << 15

// Layout has each atom of a system in exactly one level. The first level is the top of the diagram.
type Layout struct {
	Levels  []Level
	LevelOf []int // by atom
}

// Level is some atoms that change together, such as those about one object.
type Level struct {
	Atoms []task.Atom
	// States are the local states: each lists its true atoms, in ascending order. They include the part of every
	// reachable state, and perhaps more.
	States [][]task.Atom
}
