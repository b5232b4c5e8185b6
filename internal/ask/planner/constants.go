package planner

import (
	"context"
	"errors"

	"ken.example/ken/internal/recheck/certify"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// SolveOnConstants plans for a theory with infinite sorts as if they had only their constants. What it finds is a guess until
// it is proved of the theory itself, and if it finds nothing, a plan may still need other objects. So the result is
// Planned, or else Unsettled.
func (p *Problem) SolveOnConstants(ctx context.Context, out *result.Plan, wantBest bool, limits limit.Limits) error {
	closed := &Problem{}
	closed.Theory, closed.Goal = p.Theory.Closed(p.Goal)
	return p.within(ctx, out, limits, func(s *solving) error {
		s.searched = closed
		err := s.solve(wantBest)
		if out.Result != result.Planned {
			out.Result, out.Reason = result.Unsettled, ""
		}
		out.Optimal, out.AtLeast, out.CostAtLeast = out.Optimal && s.cost == 0, 0, nil
		if _, isWrong := errors.AsType[replay.Invalid](err); isWrong || errors.Is(err, certify.ErrInfinite) {
			return nil
		}
		return err
	})
}
