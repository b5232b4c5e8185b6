package agent

import (
	"context"
	"sync"
	"sync/atomic"

	"ken.example/ken/internal/explicit/initial"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/limit"
)

// lazyInit is the analysis of init. If time runs out while a theory is loaded, the first question
// takes it up again, and so can answer "unknown" in its own form.
type lazyInit struct {
	theory *theory.Theory
	done   atomic.Pointer[initial.Init]
	plain  *reference.Init // for the self-check, which takes nothing from the analysis

	factored sync.Map // from the Key of a theory.FluentSet to its factoring
}

func newLazyInit(t *theory.Theory) *lazyInit {
	return &lazyInit{theory: t, plain: reference.NewInit(t)}
}

func (l *lazyInit) get(ctx context.Context) (*initial.Init, error) {
	if init := l.done.Load(); init != nil {
		return init, nil
	}
	init, err := initial.Analyse(ctx, l.theory)
	if err != nil {
		return nil, limit.Cause(ctx, err)
	}
	l.done.Store(init)
	return init, nil
}

// Worlds is a world.Worlds.
func (l *lazyInit) Worlds(ctx context.Context, kept theory.FluentSet, yield func(theory.World) bool) error {
	init, err := l.get(ctx)
	if err != nil {
		return err
	}
	return limit.Cause(ctx, init.Worlds(ctx, kept, yield))
}
