package limit

import (
	"context"
	"time"
)

// grace is the time that is left, once a search has been stopped, for drawing conclusions from it.
const grace = 750 * time.Millisecond

// WithGrace returns a context that ends a grace period after ctx does, for the same cause.
func WithGrace(ctx context.Context) (context.Context, context.CancelFunc) {
	return WithGraceOf(ctx, grace)
}

// WithGraceOf is WithGrace with a period of the given length.
func WithGraceOf(ctx context.Context, by time.Duration) (context.Context, context.CancelFunc) {
	late, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(by, func() { cancel(context.Cause(ctx)) }) })
	return late, func() {
		stop()
		cancel(nil)
	}
}

// BeforeRecheck returns a context for improving on an answer, which ends early enough to leave time for its recheck.
func BeforeRecheck(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, ok := ctx.Deadline()
	if !ok {
		return ctx, func() {}
	}
	left := time.Until(deadline)
	return context.WithTimeout(ctx, left-max(left/4, min(left/2, 2500*time.Millisecond)))
}

// ErrSlow ends work that would hold up more important work.
const ErrSlow = Reached("it would take too long")

// Within does some work in a context that ends with ErrSlow after the given time.
func Within(ctx context.Context, allowed time.Duration, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, allowed, ErrSlow)
	defer cancel()
	return Cause(ctx, work(ctx))
}
