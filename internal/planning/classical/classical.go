// Package classical plans for a task with one initial world and no choices, with costs and derived atoms.
//
// It first finds the pairs of atoms that can hold together on the way to the goal (pairs.go), and drops the actions that
// are in no plan (problem.go). For a first plan three complete searches take turns by work. One is LAMA's (greedy.go), with
// relaxed plans and landmarks (landmarks.go). The second is the same, but carries out its relaxed plans (lookahead.go), and
// the third is best-first width search (width.go). All ignore costs, and all use novelty. The plan then loses
// the actions that it can do without, and weighted A* looks briefly for a cheaper one (polish.go).
//
// For a cheapest plan two A* searches take turns (astar.go): one with LM-cut (lmcut.go), and one that is blind.
package classical

import (
	"context"
	"errors"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
)

// turn is the work that a search does before another may.
const turn = 1 << 20

// Solve returns a plan, or proves that there is none: then found is false and the error nil. The task must have no Open
// atoms and no Choices. Solve calls report now and then, and stops on its error as on the context's, but returns a plan
// with no error if it has one by then.
func Solve(ctx context.Context, t *task.Task, report func(states, queue int) error) (plan task.Plan, found bool, err error) {
	p, err := newProblem(t, newMeter(ctx, report), briefPairing)
	if err != nil {
		return nil, false, err
	}
	if p.space.IsGoal(p.start) {
		return task.Plan{}, true, nil
	}
	marks := newLandmarks(p)
	careful, hasty, wide := newGreedy(p, marks, false), newGreedy(p, marks, true), newWidth(p)
	if plan = p.race(careful, hasty, wide); plan == nil {
		return nil, false, p.meter.Err()
	}
	var rivals []search
	if hasty.plan != nil { // its plans can be twice as long as theirs
		rivals = []search{careful, wide}
	}
	ctx, cancel := limit.BeforeRecheck(ctx)
	defer cancel()
	p.meter.Resume(ctx)
	return p.original(p.polish(plan, rivals)), true, nil
}

// Improve returns a cheapest plan, given a valid one, with atLeast equal to its cost. Without HasCosts that is its length.
// If it is stopped it returns the cause too, with the best plan so far and a cost that no plan is below.
func Improve(ctx context.Context, t *task.Task, known task.Plan, report func(states, queue int) error) (plan task.Plan, atLeast int, err error) {
	p, err := newProblem(t, newMeter(ctx, report), longPairing)
	if err != nil {
		return known, 0, err
	}
	steps, isKept := p.kept(known)
	if !isKept {
		return known, 0, errors.New("the plan to improve has an action that no plan can have")
	}
	cheaper, atLeast := p.cheapest(p.space.Cost(steps))
	if cheaper != nil {
		return p.original(cheaper), atLeast, nil
	}
	return known, atLeast, p.meter.Err()
}

func newMeter(ctx context.Context, report func(states, queue int) error) *meter.Meter {
	return new(meter.New(ctx, meter.Options{Interval: 1 << 20, PollFirst: true, Report: report}))
}

// race lets searches take turns until one is over. It returns nil only if there is no plan, or the meter has stopped.
func (p *problem) race(searches ...search) task.Plan {
	for i := 0; ; i++ {
		if s := searches[i%len(searches)]; p.takeTurn(s) {
			return s.result()
		}
	}
}

// search goes a step at a time, so that it can take turns.
type search interface {
	step() (isOver bool)
	result() task.Plan
}

// takeTurn reports whether the search is over, or the meter has stopped.
func (p *problem) takeTurn(s search) bool {
	for end := p.meter.Spent() + turn; p.meter.Spent() < end; {
		if !p.meter.Spend(16) || s.step() {
			return true
		}
	}
	return false
}
