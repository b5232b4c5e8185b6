package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// price gives a plan from the graph its cost. Only the planners search for a cheapest one.
func (r *planRequest) price(ctx context.Context, out *result.Plan) error {
	if !r.Theory.HasCosts() || out.Cyclic {
		return nil
	}
	if out.Cost == nil {
		ctx, cancel := limit.WithGrace(ctx)
		defer cancel()
		cost, err := r.costOf(ctx, out, r.aim)
		if reason, isLimit := limit.Reason(err); isLimit {
			out.Optimal, out.AtLeast = false, 0 // they are of steps
			out.Warnings = append(out.Warnings, result.Warning{Message: "the cost is not given: " + reason})
			return nil
		} else if err != nil {
			return err
		}
		out.Cost, out.Optimal, out.AtLeast = &cost, cost == 0, 0
	}
	if r.Optimal && !out.Optimal && out.CostAtLeast == nil {
		out.Warnings = append(out.Warnings, result.Warning{Message: "the least cost is sought only for a plan that senses nothing, over finite sorts"})
	}
	return nil
}

// costsSoFar only adorns a page, so a limit leaves the plan without them.
func (r *planRequest) costsSoFar(ctx context.Context, plan []string) []float64 {
	ctx, cancel := limit.WithGrace(ctx)
	defer cancel()
	costs, err := r.problem(r.aim).CostsSoFar(ctx, plan)
	if err != nil {
		return nil
	}
	return append([]float64{}, seq.Map(costs, r.notation.Amount)...) // not nil, even if the first step has none
}

const errUnpriced = limit.Reached("costs cannot be added up with events, a program or objects that are no constants")

// costOf returns the most that a run of a valid plan can cost.
func (m *Model) costOf(ctx context.Context, plan *result.Plan, goal theory.Formula) (float64, error) {
	if m.program != nil || m.start != nil {
		return 0, errUnpriced
	}
	cost, err := m.problem(goal).Cost(ctx, plan)
	_, hasName := errors.AsType[replay.Invalid](err)
	if hasName || errors.Is(err, certify.ErrEnvironment) || errors.Is(err, certify.ErrInfinite) || errors.Is(err, certify.ErrUnseen) {
		return 0, errUnpriced
	}
	return m.notation.Amount(cost), err
}

// replayCost reports whether a valid plan has the cost that it says.
func (m *Model) replayCost(ctx context.Context, out *replay.Report, plan *result.Plan, goal theory.Formula) bool {
	if replay.HasCycle(plan.Policy) {
		return out.Add("cost", "", replay.Invalid("it gives a cost, and has a cycle"))
	}
	cost, err := m.costOf(ctx, plan, goal)
	if err == nil && cost != *plan.Cost {
		err = replay.Invalid(fmt.Sprintf("it says %s, and costs %s", decimal(*plan.Cost), decimal(cost)))
	}
	return out.Add("cost", "it is "+decimal(cost), err)
}

// replayLeastCost judges what is said of the cost of all plans, given a valid one with its right cost.
func (m *Model) replayLeastCost(ctx context.Context, out *replay.Report, plan *result.Plan, limits limit.Limits) {
	out.Skip("at_least", plan.AtLeast > 0)
	name, least := "cost at least", *cmp.Or(plan.CostAtLeast, new(0.0))
	if plan.Optimal {
		name, least = "cheapest", max(least, *plan.Cost)
	}
	if least <= 0 {
		return
	}
	out.Add(name, "searched again, and none costs less than "+decimal(least), replay.Search(ctx, plan.Optimal, func(ctx context.Context) error {
		cheapest := plan
		if least <= *plan.Cost {
			var err error
			if cheapest, err = m.Plan(ctx, PlanOptions{Goal: plan.Goal, Optimal: true}, limits); err != nil {
				return err
			}
		}
		switch {
		case cheapest.Result == result.None:
			return replay.Invalid("no plan works for every outcome")
		case cheapest.Cost != nil && *cheapest.Cost < least:
			return replay.Invalid("there is a plan that costs " + decimal(*cheapest.Cost))
		case cheapest.Cost != nil && cheapest.Optimal || cheapest.CostAtLeast != nil && *cheapest.CostAtLeast >= least:
			return nil
		}
		return limit.Reached(cheapest.Reason)
	}))
}

func decimal(cost float64) string { return strconv.FormatFloat(cost, 'f', -1, 64) }

func (kenNotation) Amount(cost int) float64 { return float64(cost) }

func (n pddlNotation) Amount(cost int) float64 { return float64(cost) / float64(n.CostScale) }
