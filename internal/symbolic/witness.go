package symbolic

import (
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
)

// Witness is a small part of the graph that settles a formula, once its claims are taken as given.
type Witness struct {
	// Visits begin with an initial world. A world may be visited more than once.
	Visits []Visit
	// Claimed are closed state subformulas whose values rest on much of the graph. None is inside another.
	Claimed []*property.Formula
}

// Visit is a world, with the steps from it that matter. Its names mean nothing to the other visits.
type Visit struct {
	World theory.World
	// Moves are moves, events and choices. A name that World does not have is a new one.
	Moves []theory.Move
	// Whole says that it also matters which other steps there are, as on a fair loop or at a dead end.
	Whole bool
	// Claims gives the value here of each of Claimed.
	Claims []bool
}
