package reasoner

import (
	"context"

	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

func replayVerdict(ctx context.Context, b *kb.Base, p *kb.Property, cells int, e *result.Evidence, holds bool) error {
	f, sets := restate(b, p)
	plain := &replay.Reasoner{Base: b, Cells: cells, Atoms: p.Atoms, Apart: !sets}
	return replay.RunUntilCancelled(ctx, func() error { return replay.Verdict(ctx, e, []replay.State{plain.Start()}, f, holds) })
}

// ReplayProperty rechecks a saved verdict on a property, and says how. A verdict that does not stand gives a
// replay.Invalid.
func ReplayProperty(ctx context.Context, b *kb.Base, p *kb.Property, saved *result.Property, cells int, limits limit.Limits) (how string, err error) {
	if saved.Formula != "" && saved.Formula != p.Formula.String() {
		return "", replay.Invalid("the property has changed since")
	}
	return replay.Property(saved, func(e *result.Evidence) error {
		return replayVerdict(ctx, b, p, cells, e, saved.Verdict == result.True)
	}, func() (*result.Check, error) {
		return Check(ctx, "", []Asked{{Base: b, Property: p}}, cells, limits)
	})
}
