package task

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// System is the graph of the single worlds of a theory, ground for model checking. Unlike a Task it is pruned to no
// goal: its states are those of the graph. It is immutable once built.
//
// A state is a set of atoms. It stands for the world that has the Fixed facts, and the Facts of each of its atoms.
type System struct {
	Naming Naming
	Fixed  theory.World
	Facts  [][]theory.Fact // by atom
	// Cells are disjoint sets of atoms of which at most one is true in each reachable state. The values of a function
	// at one place are a cell, and so are those of a counter, which has no atom for 0.
	Cells [][]Atom
	// In an initial state the atoms of True hold, those of Open have any values that satisfy all Constraints,
	// and the rest are false.
	True, Open  []Atom
	Constraints []Formula
	Steps       []Step
	Queries     []Formula
	// Shortages say where the system has too few objects to follow the theory. If none holds in any reachable state,
	// the system is exact.
	Shortages []Formula
	// Misfires has an entry for each action that its guards do not keep from misfiring.
	Misfires []Misfire
}

// Naming says how a System holds the objects that are no constants.
type Naming uint8

const (
	// NoNames is for a theory whose facts are all about constants and numbers.
	NoNames Naming = iota
	// ByRoles counts the objects that have each profile, so the states are exactly the worlds up to renaming. A
	// counter is a cell, and its atom for a number n has the Facts of n objects.
	ByRoles
	// ByPool gives the objects names from a finite pool, so one world up to renaming is several states.
	ByPool
)

// Step is a ground move, event or choice of a pin. It has one outcome for each way to take a branch of each of its
// Choices. Conditions are read before it, and an add wins over a delete.
type Step struct {
	// Move is over the names of the world that the state stands for. Any other name in it is a new one.
	Move    theory.Move
	Pre     Formula
	Effects []Effect
	Choices []int // the number of branches of each
	// Patterns lists, in ascending order, those that the step matches.
	Patterns []int
}

// Misfire is the condition under which some instance of an action misfires.
type Misfire struct {
	Action *theory.Action
	When   Formula
}

// World returns the world that a state stands for.
func (s *System) World(state []Atom) theory.World {
	world := slices.Clone(s.Fixed)
	for _, atom := range state {
		world = append(world, s.Facts[atom]...)
	}
	slices.SortFunc(world, theory.Fact.Compare)
	return world
}
