package ground

import (
	"context"

	"ken.example/ken/internal/lang/theory"
)

// Problem is a slice of a theory whose graph of single worlds is wanted, with what its states and steps are asked.
type Problem struct {
	// Theory has had its pins and its program lowered, and none of the Actions has a Guard.
	Theory   *theory.Theory
	Kept     theory.FluentSet
	Actions  []*theory.Action
	Queries  []theory.Formula
	Patterns []theory.Pattern
	// Start has the initial facts of the fluents that lowering added, of which Theory.Init says nothing.
	Start theory.World
	// Worlds lists the initial worlds of the kept fluents up to renaming, Start included, until yield returns false.
	// It is called only where Theory.Init cannot be ground as it is.
	Worlds func(ctx context.Context, yield func(theory.World) bool) error
}
