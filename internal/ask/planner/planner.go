// Package planner plans on a theory over finite sorts. It grounds the theory, and searches for a conformant plan
// (planner.go) or, if an action senses, for a policy (policy.go). Nothing becomes the result until package certify has
// proved it; check.go asks for that proof, for these plans and for saved ones, and puts a failure into words.
package planner

import (
	"context"
	"errors"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/planning/conformant"
	"ken.example/ken/internal/planning/shortest"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// Notation is how the user writes facts and ground actions.
type Notation interface {
	Spell(name string, args []theory.Object) string
	// Move also returns what the action is said to sense, if anything.
	Move(text string) (theory.Move, []theory.Object, error)
}

// Problem is a theory for which ground.IsFinite is true, and a goal. Unless ground.Suits it, Solve tries only
// the search on listed Worlds, and may leave the result as it is.
type Problem struct {
	Theory *theory.Theory
	Goal   theory.Formula
	// Worlds, if set, allows a search on listed worlds.
	Worlds ground.Lister
	Notation
}

// Solve fills in the result. With wantShortest set it goes on to a shortest plan or, if the search on listed worlds
// suits that, policy. If a limit stops that, it sets AtLeast.
func (p *Problem) Solve(ctx context.Context, out *result.Plan, wantShortest bool, limits limit.Limits) (err error) {
	// A plan found just before a limit is still worth proving, so the proof has looser limits than the search.
	proofCtx, cancel := limit.WithGrace(ctx)
	defer cancel()
	proofCtx, stop := limits.WatchWithSlack(proofCtx)
	defer stop()
	ctx, stop = limits.Watch(ctx)
	defer stop()
	s := &solving{
		Problem:   p,
		searchCtx: ctx,
		proofCtx:  proofCtx,
		out:       out,
		report:    func(states, queue int) error { return limits.Report(states, queue, 0) },
	}
	if err = s.solve(wantShortest); err != nil {
		out.Reason, err = limit.Stop(ctx, limit.Cause(proofCtx, replay.OwnFault("the plan", err)))
	}
	return err
}

// solving is one call of Solve.
type solving struct {
	*Problem
	searchCtx, proofCtx context.Context
	out                 *result.Plan
	report              func(states, queue int) error
}

const (
	proved = "proved for every initial world and every unseen choice"
	noPlan = "the search was exhaustive"
)

// solve lets the search on listed worlds go first where it is the better one, and otherwise improve on the others.
func (s *solving) solve(wantShortest bool) error {
	listed, err := s.list()
	if err != nil {
		return err
	}
	canGround := ground.Suits(s.Theory, s.Goal)
	goesFirst := listed != nil && (listed.IsPuzzle() || !canGround)
	if goesFirst {
		err = s.askGreedily(listed, listed.Effort())
	} else if listed != nil && wantShortest && !listed.HasSecrets() {
		listed = nil // with nothing to count, the graph of beliefs finds the least depth sooner
	}
	_, isLimit := limit.Reason(err) // the search on diagrams may need far fewer states
	if (err == nil || isLimit) && canGround && s.out.Result != result.Planned && s.out.Result != result.None {
		var t *task.Task
		if t, err = ground.Task(s.searchCtx, s.Theory, s.Goal, s.Spell); err != nil {
			return err
		} else if !t.Senses() {
			return s.plan(t, wantShortest)
		}
		if err = s.policy(t); err == nil && listed != nil && !goesFirst && s.canImprove() {
			err = s.askGreedily(listed, briefWork)
		}
	}
	if listed == nil || !wantShortest || !s.canImprove() {
		return err
	} else if err == nil {
		err = s.deepen(listed)
	}
	if err != nil && !s.out.Optimal {
		s.out.AtLeast = listed.AtLeast()
	}
	return err
}

func (s *solving) canImprove() bool { return s.out.Result == result.Planned && !s.out.Optimal }

func (s *solving) plan(t *task.Task, wantShortest bool) error {
	plan, found, err := conformant.Solve(s.searchCtx, t, s.report)
	if err != nil {
		return err
	} else if !found {
		s.out.Result, s.out.Reason = result.None, noPlan
		return nil
	}
	if err := s.accept(t, plan); err != nil || !wantShortest || s.out.Optimal {
		return err
	}
	better, atLeast, stop := shortest.Improve(s.searchCtx, t, plan, s.report)
	if len(better) < len(plan) {
		err = s.accept(t, better)
	}
	s.out.AtLeast, s.out.Optimal = atLeast, s.out.Steps <= atLeast
	return errors.Join(err, stop)
}

// accept makes a plan the result, once it is proved.
func (s *solving) accept(t *task.Task, plan task.Plan) error {
	actions := make([]string, len(plan))
	for i, a := range plan {
		actions[i] = t.Actions[a].Name
	}
	if err := s.CheckPlan(s.proofCtx, actions); err != nil {
		return err
	}
	s.out.Result, s.out.Reason = result.Planned, proved
	s.out.Plan, s.out.Steps = actions, len(plan)
	s.out.Optimal = len(plan) == 0
	return nil
}
