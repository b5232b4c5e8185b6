package planner

import (
	"errors"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/planning/classical"
	"ken.example/ken/internal/planning/conformant"
	"ken.example/ken/internal/planning/shortest"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// isClassical reports whether a task has one initial world and leaves nothing to chance, so that there is nothing to sense.
func isClassical(t *task.Task) bool { return len(t.Open) == 0 && !t.Chooses() }

// plan searches for a sequence of actions.
func (s *solving) plan(t *task.Task, wantBest bool) error {
	solve, improve := conformant.Solve, shortest.Improve
	if isClassical(t) {
		solve, improve = classical.Solve, classical.Improve
	}
	plan, found, err := solve(s.searchCtx, t, s.report)
	if err != nil {
		return err
	} else if !found {
		s.out.Result, s.out.Reason = result.None, noPlan
		return nil
	}
	if err := s.acceptPlan(t, plan); err != nil || !wantBest || s.out.Optimal {
		return err
	}
	better, atLeast, stop := improve(s.searchCtx, t, plan, s.report)
	if !slices.Equal(better, plan) {
		err = s.acceptPlan(t, better)
	}
	if s.cost < atLeast {
		return errors.Join(err, replay.Invalid("it costs less than was proved of any plan"))
	}
	if s.out.Optimal = s.cost == atLeast; s.out.Cost == nil {
		s.out.AtLeast = atLeast
	} else if !s.out.Optimal {
		s.out.CostAtLeast = new(s.Amount(atLeast))
	}
	return errors.Join(err, stop)
}

func (s *solving) acceptPlan(t *task.Task, plan task.Plan) error {
	actions := seq.Map(plan, func(a int) string { return t.Actions[a].Name })
	return s.accept((&result.Plan{Plan: actions}).AsPolicy())
}
