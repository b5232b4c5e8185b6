// Package conformant finds one sequence of actions that reaches a task's goal from every initial world, whichever
// branches the unseen choices take, without listing the worlds.
//
// The method is counterexample-guided (Grastien and Scala, "CPCES", AIJ 2020). It plans for a sample of worlds
// (factor.go, worlds.go), and looks for worlds in which that plan fails: first in a larger pool of random ones, and
// last with SAT (refute.go). They join the sample, and the search goes on from the part of the plan that still
// works (refine.go). A plan is returned only when SAT finds no such world, and a sample with no plan proves that
// the task has none. So does an exhaustive search of the true beliefs, which runs alongside (exhaust.go).
//
// CPCES is for deterministic actions, and hands each sample to a classical planner. Here a sampled world also fixes
// its choices, and the sample is searched bit-parallel (sample.go). Each world has a lane, as in SIMD: one bit
// position in every set of worlds (lanes.go). The value of an atom is a row: the lanes in which it is true
// (rows.go). So a word operation advances 64 worlds.
//
// The search is best-first (search.go). No one notion of progress suits all tasks, so a portfolio of strategies
// takes turns, on growing budgets (portfolio.go). They combine cheap measures of a belief, such as how much is
// unknown (measure.go), with a relaxed plan for all lanes at once (index.go, relaxed.go, estimate.go) and with
// novelty (novelty.go). Once there is a plan, the same strategies compete for a shorter one (improve.go), and each
// plan loses the actions that it can do without (shorten.go). Costs only keep a shorter plan from replacing a cheaper one.
//
// Budgets count work, not time (allowance.go), so a task always gets the same plan unless a deadline cuts the
// shortening off.
package conformant

import (
	"context"
	"errors"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/limit"
)

// Solve returns a plan that is valid in every world, or proves that there is none: then found is false
// and the error nil. It ignores what actions sense. It calls report now and then, and stops on its error
// as on the context's, but returns a plan with no error if it has one by then.
func Solve(ctx context.Context, t *task.Task, report func(states, queue int) error) (plan task.Plan, found bool, err error) {
	factors, err := factorise(ctx, t)
	if errors.Is(err, errNoWorld) {
		return task.Plan{}, true, nil
	} else if err != nil {
		return nil, false, err
	}
	p := newPlanner(t, factors, newAllowance(ctx, report))
	plan, err = p.firstPlan(ctx)
	if errors.Is(err, errNoPlan) {
		return nil, false, nil
	} else if err != nil {
		return nil, false, err
	}
	ctx, cancel := limit.BeforeRecheck(ctx)
	defer cancel()
	p.meter.Resume(ctx)
	return p.improve(ctx, plan), true, nil
}

var (
	errNoWorld = errors.New("no world satisfies the initial constraints")
	errNoPlan  = errors.New("there is no plan")
	errBudget  = errors.New("the budget is spent")
)

// planner holds what the attempts on one task share.
type planner struct {
	task   *task.Task
	index  *index
	meter  *allowance
	worlds []world // the sample, which only grows
	pool   []world // random worlds to try plans on; none if the sample is all that there is
	pooled *sample

	exhausting work // the part of what is spent that the exhaustive search took
}

func newPlanner(t *task.Task, factors []factor, m *allowance) *planner {
	p := &planner{task: t, index: newIndex(t), meter: m}
	p.worlds, p.pool = draw(t, factors)
	if len(p.pool) > 0 {
		p.pooled = newSample(t, p.pool, m)
	}
	return p
}

// sample returns a fresh table of the sampled worlds, so that one search's rows do not burden the next.
func (p *planner) sample() *sample { return newSample(p.task, p.worlds, p.meter) }
