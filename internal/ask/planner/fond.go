package planner

import (
	"context"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/planning/fond"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// SolveFullyObservable is Solve for a theory that ground.IsFullyObservable. The policy may be strong cyclic, and wantBest
// matters only if nothing is left to chance.
func (p *Problem) SolveFullyObservable(ctx context.Context, out *result.Plan, wantBest bool, limits limit.Limits) error {
	return p.within(ctx, out, limits, func(s *solving) error {
		t, err := ground.FullyObservableTask(s.searchCtx, p.Theory, p.Goal, p.Spell)
		if err != nil {
			return err
		} else if isClassical(t) {
			return s.plan(t, wantBest)
		}
		policy, found, err := fond.Solve(s.searchCtx, t, s.report)
		if err != nil {
			return err
		} else if !found {
			out.Result, out.Reason = result.None, noPlan
			return nil
		}
		if err = s.accept(s.spell(policy, t)); err == nil {
			out.Reason = "proved for every outcome"
		}
		return err
	})
}
