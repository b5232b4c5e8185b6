// Package planner plans on a theory over finite sorts without listing its worlds. It grounds the theory,
// and searches for a contingent policy if an action senses, or else for a conformant plan (planner.go).
// Nothing becomes the result until package certify has proved it; check.go asks for that proof, for these
// plans and for saved ones, and puts a failure into words.
package planner

import (
	"context"
	"errors"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/planning/conformant"
	"ken.example/ken/internal/planning/contingent"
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

// Problem is a theory for which ground.IsFinite is true, and a goal. Solve is worth calling only if ground.Suits it.
type Problem struct {
	Theory *theory.Theory
	Goal   theory.Formula
	Notation
}

// Solve fills in the result. With wantShortest set it goes on to a shortest plan, unless an action senses.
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
	t, err := ground.Task(ctx, p.Theory, p.Goal, p.Spell)
	if err == nil && t.Senses() {
		err = s.policy(t)
	} else if err == nil {
		err = s.plan(t, wantShortest)
	}
	if err != nil {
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

func (s *solving) policy(t *task.Task) error {
	policy, found, err := contingent.Solve(s.searchCtx, t, s.report)
	if err != nil {
		return err
	} else if !found {
		s.out.Result, s.out.Reason = result.None, noPlan
		return nil
	}
	nodes := make([]result.PolicyNode, len(policy))
	for i, node := range policy {
		for _, edge := range node.Next {
			nodes[i].Action = t.Actions[node.Action].Name
			outcome := result.Outcome{To: edge.To}
			if len(edge.Sensed) > 0 {
				outcome.Sensed, outcome.Values = result.Observation(t.Actions[node.Action].Observation(edge.Sensed)).Fields()
			}
			nodes[i].Outcomes = append(nodes[i].Outcomes, outcome)
		}
	}
	if err := s.CheckPolicy(s.proofCtx, nodes); err != nil {
		return err
	}
	s.out.SetPolicy(nodes)
	s.out.Optimal, s.out.Reason = s.out.Steps == 0, proved
	return nil
}
