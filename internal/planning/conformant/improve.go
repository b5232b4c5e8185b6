package conformant

import (
	"context"
	"errors"

	"ken.example/ken/internal/finite/task"
)

const (
	improvingBudget work = 1 << 29
	improvingRounds      = 5
)

// improve returns the shortest valid plan that it finds before its budget ends or it is stopped.
func (p *planner) improve(ctx context.Context, best task.Plan) task.Plan {
	m := p.meter
	budget := min(improvingBudget, firstPatience+300*(m.Spent()-p.exhausting)) // an easy task gets a quick answer
	end := m.Spent() + budget
	m.allow(improvingBudget/2, improvingBudget/2)
	best, err := p.shorten(ctx, best)

	hopeless := map[int]bool{} // strategies that got to no plan at all
	for round, lastGain := 0, 0; round < improvingRounds && round <= lastGain+2; round++ {
		for i, how := range strategies(round) {
			if len(best) <= 1 || m.Spent() >= end || err != nil && !errors.Is(err, errBudget) {
				return best
			} else if hopeless[i] {
				continue
			}
			m.allow(budget/128<<round, min(end-m.Spent(), budget/4))
			var plan task.Plan
			if plan, err = p.refine(ctx, how, len(best)); err == nil {
				m.allow(budget/4, budget/4)
				plan, err = p.shorten(ctx, plan)
				best, lastGain = p.unlessDearer(ctx, plan, best), round
			} else if how.beam == 0 || round > 0 {
				hopeless[i] = plan == nil
			}
		}
	}
	return best
}
