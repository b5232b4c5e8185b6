package conformant

import (
	"context"
	"errors"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/planning/price"
)

// shorten returns a valid plan no longer and no dearer than the given one, even with an error.
func (p *planner) shorten(ctx context.Context, valid task.Plan) (task.Plan, error) {
	for {
		shorter, err := p.sample().eliminate(valid)
		if len(shorter) == len(valid) || err != nil && !errors.Is(err, errBudget) {
			return valid, err
		}
		refuted, stop := p.refute(ctx, shorter)
		if stop != nil {
			return valid, stop
		} else if !refuted {
			return p.unlessDearer(ctx, shorter, valid), err
		} else if err != nil {
			return valid, err
		}
	}
}

// unlessDearer returns the shorter of two valid plans, if it is sure to cost no more than the other.
func (p *planner) unlessDearer(ctx context.Context, shorter, other task.Plan) task.Plan {
	if !p.task.HasCosts {
		return shorter
	}
	cost, _, err := price.Worst(ctx, p.task, shorter)
	bound, _, otherErr := price.Worst(ctx, p.task, other)
	if err != nil || otherErr != nil || cost > bound {
		return other
	}
	return shorter
}

// eliminate tries the plan without each action, and without the later ones that then become impossible: action
// elimination (Nakhost and Müller, ICAPS 2010). Given a plan that works for the sample, it returns one, even with
// an error.
func (s *sample) eliminate(plan task.Plan) (task.Plan, error) {
	before, b := s.start.clone(), s.start.clone()
	var rest task.Plan
	for step := 0; step < len(plan); {
		if err := s.meter.check(); err != nil {
			return plan, err
		}
		b, rest = belief{rows: append(b.rows[:0], before.rows...), turn: before.turn}, rest[:0]
		for _, action := range plan[step+1:] {
			if s.knows(b, &s.task.Actions[action].Pre) {
				s.apply(&b, action)
				rest = append(rest, action)
			}
		}
		s.meter.Add(2 * (len(plan) - step))
		if s.knows(b, &s.task.Goal) {
			plan = slices.Concat(plan[:step], rest)
			continue
		}
		s.apply(&before, plan[step])
		step++
	}
	return plan, nil
}
