package whynot

import (
	"context"

	"ken.example/ken/internal/rules/horn"
	"ken.example/ken/internal/rules/ruleset"
)

// The work that an explanation may take, in the model's units, of which a step of its own join is worth several.
const (
	totalWork    = 2_000_000
	questionWork = totalWork / 8
	stepWork     = 20
)

// inquiry puts questions to a model while its work lasts. It has no errors: a limit just leaves a question undecided.
type inquiry struct {
	ctx   context.Context
	model *horn.Model
	left  int64
}

func newInquiry(ctx context.Context, model *horn.Model) *inquiry {
	return &inquiry{ctx: ctx, model: model, left: totalWork}
}

// step counts one, and reports whether to go on.
func (q *inquiry) step() bool {
	q.left -= stepWork
	return q.left > 0 && q.ctx.Err() == nil
}

// matching returns up to so many atoms that follow and match a pattern. If decided, fewer means that there are no more.
func (q *inquiry) matching(pattern ruleset.Atom, most int) (found []ruleset.Atom, decided bool) {
	if !q.step() {
		return nil, false
	}
	before := q.model.Spent()
	found, complete, err := q.model.MatchingWithin(q.ctx, pattern, most, min(q.left, questionWork))
	q.left -= q.model.Spent() - before
	return found, complete && err == nil
}
