package replay

import (
	"context"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/result"
)

// Taken is a step that a run has taken under a program, with real names.
type Taken struct {
	// Before is the belief in which it was taken.
	Before theory.Belief
	// Move is one of the theory's own, or has no Action if it ends the program.
	Move theory.Move
	// Line and Picked are as in evidence: they narrow what may be left of the program after it.
	Line   int
	Picked []result.Picked
}

// After returns the theory with what may be left of its program after some more moves. Events need not be among them.
func (t *Theory) After(ctx context.Context, steps []Taken) (*Theory, error) {
	return t, ctx.Err()
}
