package belief

import (
	"context"
	"errors"

	"ken.example/ken/internal/lang/theory"
)

// Satisfies reports whether a condition with no free variables is true of a belief.
func (a *Agent) Satisfies(ctx context.Context, s *State, c theory.Condition) (bool, error) {
	return false, errors.ErrUnsupported
}
