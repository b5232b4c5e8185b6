package reference

import (
	"context"
	"fmt"

	"ken.example/ken/internal/support/meter"
)

// TooLarge is the error that names a limit met in listing worlds: the initial ones, or those that hidden actions
// lead to.
type TooLarge string

func (e TooLarge) Error() string { return string(e) }

// Work is counted in visits to a gate. What takes memory costs more, so that the limit bounds it too.
const (
	workLimit     = 60_000_000
	groundingCost = 16
	factCost      = 32
	atomCost      = 128
)

// budget is a meter that stops at workLimit, and says what the work was for.
type budget struct {
	meter.Meter
	task   string
	worlds int // found so far
	most   int // that are wanted, unless it is 0
}

func newBudget(ctx context.Context, task string) *budget {
	b := &budget{task: task}
	b.Meter = meter.New(ctx, meter.Options{Interval: 1 << 16, PollFirst: true, Limit: workLimit, OverLimit: b.exhausted})
	return b
}

func (b *budget) exhausted() error {
	reason := "the self-check ran out of steps to " + b.task
	if b.worlds > 1 {
		reason += fmt.Sprintf(", after finding %d", b.worlds)
	}
	return TooLarge(reason)
}
