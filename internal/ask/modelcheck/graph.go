package modelcheck

import (
	"cmp"
	"context"
	"time"

	"ken.example/ken/internal/graph/evidence"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/parallel"
	"ken.example/ken/result"
)

// Drawable is a system whose states can be described.
type Drawable interface {
	space.System
	// Position returns the state with a key.
	Position(key []byte) evidence.Position
}

// Count counts the states and transitions of a search's graph into out, unless its rival completes out first.
func Count(ctx context.Context, out *result.Graph, search *verify.Search, limits limit.Limits) error {
	search.Whole = &verify.Whole{Moot: func() bool { return out.Complete }}
	if err := verify.Run(ctx, []*verify.Search{search}, limits); err != nil || out.Complete || search.Open == nil {
		return err
	}
	out.Engine, out.States, out.Transitions = result.Explicit, search.Stats().States, search.Stats().Transitions
	out.Complete = search.Limit() == nil
	out.Reason, _ = limit.Reason(search.Limit())
	return nil
}

// Draw describes the first few of the states that have been counted into out.
func Draw(ctx context.Context, out *result.Graph, system Drawable, drawn int, limits limit.Limits) (err error) {
	most := min(drawn, out.States)
	if most == 0 {
		return nil
	}
	late, cancel := limit.WithGrace(ctx)
	defer cancel()
	late, stop := limits.WatchWithSlack(late)
	defer stop()
	// Describing one huge belief can take long, and the counts matter more than the drawing.
	last, cancel := limit.WithGraceOf(late, 200*time.Millisecond)
	defer cancel()
	out.Drawing, err = parallel.Await(last, func() (*result.Drawing, error) { return draw(late, system, most) })
	_, err = limit.Stop(late, err)
	return err
}

// draw describes the states nearest the start. After an error, what has been drawn is still right.
func draw(ctx context.Context, system Drawable, most int) (*result.Drawing, error) {
	d := &evidence.Drawer{Most: most, Standard: system.Position}
	roots, err := system.Roots(ctx)
	for i := 0; i < min(len(roots), most) && ctx.Err() == nil; i++ {
		d.AddInitial(system.Position(roots[i]))
	}
	return &d.Drawing, cmp.Or(err, d.Spread(ctx))
}
