package modelcheck

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/support/limit"
)

// atOnce is the time that a chore may take while verdicts are waiting.
const atOnce = 100 * time.Millisecond

const forever = math.MaxInt64 / 2

// Chores are pieces of work that no verdict should wait for, such as replaying evidence. Each is tried at once for
// a moment, which is enough for most. One that takes longer is deferred: it starts again when the searches are over.
type Chores struct {
	putOff   []chore
	spent    time.Duration // on those that were tried at once
	deadline time.Time     // of the whole question, if it has one
}

// NewChores returns an empty list for the question that has the context.
func NewChores(ctx context.Context) *Chores {
	deadline, _ := ctx.Deadline()
	return &Chores{deadline: deadline}
}

type chore struct {
	work func(context.Context) error
	done func(error) error
}

// Do does some work now or later, and then calls done with its error. An error from done is passed on.
func (c *Chores) Do(ctx context.Context, work func(context.Context) error, done func(error) error) error {
	start, err := time.Now(), error(limit.ErrSlow)
	// Many quick chores must not use up the time that the remaining verdicts need.
	if c.deadline.IsZero() || 2*c.spent < c.deadline.Sub(start) {
		err = limit.Within(ctx, atOnce, work)
		c.spent += time.Since(start)
	}
	if _, isFull := errors.AsType[limit.OutOfMemory](err); isFull || errors.Is(err, limit.ErrSlow) {
		c.Defer(work, done)
		return nil
	}
	return done(err)
}

// Defer is Do for work that is not tried until the searches are over.
func (c *Chores) Defer(work func(context.Context) error, done func(error) error) {
	c.putOff = append(c.putOff, chore{work: work, done: done})
}

// Run runs the searches, and then the chores that were put off, the last one first. Each but the
// final one leaves half of the time to the rest.
func (c *Chores) Run(ctx context.Context, searches []*verify.Search, limits limit.Limits) error {
	late, cancel := limit.WithGrace(ctx)
	defer cancel()
	defer limit.SuspendWatch(ctx)()
	start := time.Now()
	if err := verify.Run(ctx, searches, limits); err != nil {
		return err
	}
	end := time.Now().Add(cmp.Or(limits.Patience, forever) + time.Since(start))
	for i := len(c.putOff) - 1; i >= 0; i-- {
		watched, stop := limits.Watch(late)
		err := limit.Within(watched, time.Until(end)/time.Duration(min(i+1, 2)), c.putOff[i].work)
		stop()
		if err := c.putOff[i].done(err); err != nil {
			return err
		}
	}
	return nil
}
