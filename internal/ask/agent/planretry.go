package agent

import (
	"context"
	"errors"
	"math"

	"ken.example/ken/internal/ask/planner"
	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/result"
)

// withRetries chooses among the searches for a strong cyclic policy. Any other plan is one too, and is the better.
func (r *planRequest) withRetries(ctx context.Context) (*result.Plan, error) {
	if !r.mayGainByRetries() {
		return r.withoutRetries(ctx)
	}
	if r.hasFewWorlds(ctx, r.aim) && !r.Theory.HasCosts() {
		if out, err := r.onGraph(ctx, r.Optimal, smallWork); err != nil || out.Result == result.Planned && (out.Optimal || !r.Optimal) {
			return out, err
		}
	}
	out, err := r.retryingInTurns(ctx)
	if err != nil || out.Result != result.Planned || !r.Optimal || out.Optimal || r.Theory.HasCosts() {
		return out, err
	}
	return r.shortestOr(ctx, out)
}

// retryingInTurns lets the search for retries, which lists the worlds of beliefs, take turns with the planners, which reach far
// beyond that. Each starts again with four times the work, until the planners are done.
func (r *planRequest) retryingInTurns(ctx context.Context) (*result.Plan, error) {
	if r.program != nil || !ground.Suits(r.Theory, r.aim) || r.isFullyObservable(ctx) {
		return r.retrying(ctx, math.MaxInt64)
	}
	for work := int64(smallWork); ; work *= 4 {
		if out, err := r.retrying(ctx, work); err != nil || out.Result != result.Unsettled {
			return out, err
		}
		p, out := r.problemToSolve(r.aim, false), r.unsettled()
		p.Patience = patience(work)
		switch err := p.Solve(ctx, out, false, r.limits); {
		case err != nil && !errors.Is(err, planner.ErrImpatient):
			return nil, err
		case out.Result == result.Planned:
			return out, nil
		case err == nil:
			return r.retrying(ctx, math.MaxInt64)
		}
	}
}

// shortestOr returns a policy with no retries and the least depth or, failing that, the given one.
func (r *planRequest) shortestOr(ctx context.Context, known *result.Plan) (*result.Plan, error) {
	sure, err := r.withoutRetries(ctx)
	switch {
	case err != nil || sure.Result == result.Planned && (known.Cyclic || sure.Steps <= known.Steps):
		return sure, err
	case !known.Cyclic && sure.Result != result.None:
		known.AtLeast, known.Reason = max(sure.AtLeast, 1), sure.Reason
	}
	return known, nil
}

// mayGainByRetries is false if a strong cyclic policy can be no better than another. A loop needs a branch to leave it by.
func (r *planRequest) mayGainByRetries() bool {
	return (r.senses() || r.Theory.Has(theory.Exogenous)) && r.mayNeedRetries(r.aim)
}

func (r *planRequest) isFullyObservable(ctx context.Context) bool {
	return r.program == nil && r.start == nil && ground.Suits(r.Theory, r.aim) && ground.IsFullyObservable(ctx, r.Theory)
}

// retrying searches for a strong cyclic policy, and gives up after some work unless that is math.MaxInt64.
func (r *planRequest) retrying(ctx context.Context, maxWork int64) (*result.Plan, error) {
	out := r.unsettled()
	if !r.isFullyObservable(ctx) {
		return out, r.planCyclic(ctx, out, r.aim, r.limits, maxWork)
	}
	p := r.problem(r.aim)
	if maxWork < math.MaxInt64 {
		p.Patience = patience(maxWork)
	}
	if err := p.SolveFullyObservable(ctx, out, r.Optimal && r.Cyclic, r.limits); !errors.Is(err, planner.ErrImpatient) {
		return out, err
	}
	return out, nil
}

// retriesHelp reports whether a moment's search finds a strong cyclic policy.
func (r *planRequest) retriesHelp(ctx context.Context) (bool, error) {
	if !r.mayGainByRetries() {
		return false, nil
	}
	out, err := r.retrying(ctx, smallWork)
	return out.Result == result.Planned, err
}
