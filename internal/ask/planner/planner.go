// Package planner plans on a theory over finite sorts. It grounds the theory, and searches for a classical or conformant plan
// (plan.go), for a policy if an action senses (policy.go), or for a strong cyclic one if the agent always knows the world
// (fond.go). With infinite sorts it can try the constants alone (constants.go).
//
// Nothing becomes the result until package certify has proved it; check.go asks for that proof, for these plans and for saved
// ones, and puts a failure into words.
package planner

import (
	"context"
	"errors"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// Notation is how the user writes facts, ground actions and costs.
type Notation interface {
	Spell(name string, args []theory.Object) string
	// Move also returns what the action is said to sense, if anything.
	Move(text string) (theory.Move, []theory.Object, error)
	// Deny negates a fact that has been spelt. Literal reads either back.
	Deny(fact string) string
	Literal(text string) (fact theory.Fact, holds bool, err error)
	// Amount converts one of the theory's costs, which are whole numbers.
	Amount(cost int) float64
}

// Problem is a theory and a goal.
type Problem struct {
	Theory *theory.Theory
	Goal   theory.Formula
	// Worlds, if set, allows a search on listed worlds.
	Worlds ground.Lister
	// Patience, if set, is how often a search may report its progress, which it does after about a millisecond's work.
	// Then it ends with ErrImpatient.
	Patience int
	Notation
}

// ErrImpatient says that a search has used up its Patience.
var ErrImpatient = errors.New("the planner needs more time")

// Solve fills in the result, for a theory that ground.IsFinite. It leaves the result as it is if no planner suits. With
// wantBest set it goes on to a cheapest plan or, if the search on listed worlds suits that, a policy of the least depth. If a
// limit stops that, it gives a bound.
func (p *Problem) Solve(ctx context.Context, out *result.Plan, wantBest bool, limits limit.Limits) error {
	return p.within(ctx, out, limits, func(s *solving) error { return s.solve(wantBest) })
}

// within runs a search, and makes a limit that stops it the result's reason.
func (p *Problem) within(ctx context.Context, out *result.Plan, limits limit.Limits, search func(*solving) error) (err error) {
	ctx, proofCtx, stop := limits.WatchSearch(ctx)
	defer stop()
	reports := 0
	s := &solving{Problem: p, searched: p, searchCtx: ctx, proofCtx: proofCtx, out: out, report: func(states, queue int) error {
		if reports++; p.Patience > 0 && reports > p.Patience {
			return ErrImpatient
		}
		return limits.Report(states, queue, 0)
	}}
	if err = search(s); err != nil {
		out.Reason, err = limit.Stop(ctx, limit.Cause(proofCtx, replay.OwnFault("the plan", err)))
	}
	return err
}

// solving is one search.
type solving struct {
	*Problem
	searched            *Problem // which is ground; proofs are always of the Problem itself
	searchCtx, proofCtx context.Context
	out                 *result.Plan
	cost                int // of the result, which is its steps if the theory has no costs
	report              func(states, queue int) error
}

const (
	proved = "proved for every initial world and every unseen choice"
	noPlan = "the search was exhaustive"
)

// solve lets the search on listed worlds go first where it is the better one, and otherwise improve on the others.
func (s *solving) solve(wantBest bool) error {
	listed, err := s.list()
	if err != nil {
		return err
	}
	canGround := ground.Suits(s.searched.Theory, s.searched.Goal)
	goesFirst := listed != nil && (listed.IsPuzzle() || !canGround)
	if goesFirst {
		err = s.askGreedily(listed, listed.Effort())
	} else if listed != nil && wantBest && !listed.HasSecrets() {
		listed = nil // with nothing to count, the graph of beliefs finds the least depth sooner
	}
	_, isLimit := limit.Reason(err) // the search on diagrams may need far fewer states
	if (err == nil || isLimit) && canGround && s.out.Result != result.Planned && s.out.Result != result.None {
		var t *task.Task
		if t, err = s.ground(); t == nil {
			return err
		} else if isClassical(t) || !t.Senses() {
			return s.plan(t, wantBest)
		}
		if err = s.policy(t); err == nil && listed != nil && !goesFirst && s.canImprove() {
			err = s.askGreedily(listed, briefWork)
		}
	}
	if listed == nil || !wantBest || !s.canImprove() {
		return err
	} else if err == nil {
		err = s.deepen(listed)
	}
	if err != nil && !s.out.Optimal {
		s.out.AtLeast = listed.AtLeast()
	}
	return err
}

// ground returns a task that a planner can take, or else nil. Those on beliefs know no axioms.
func (s *solving) ground() (*task.Task, error) {
	t, err := ground.Task(s.searchCtx, s.searched.Theory, s.searched.Goal, s.Spell)
	if err == nil && !isClassical(t) {
		t, err = t.Unfolded(s.searchCtx)
	}
	if errors.Is(err, task.ErrTooDeep) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return t, nil
}

// canImprove reports whether a policy of less depth may be found, and would be better.
func (s *solving) canImprove() bool {
	return s.out.Result == result.Planned && !s.out.Optimal && s.out.Cost == nil
}

// accept makes a policy, which need not branch, the result once it is proved.
func (s *solving) accept(policy []result.PolicyNode) error {
	found := result.Plan{Header: s.out.Header}
	found.SetPolicy(policy)
	err := s.Check(s.proofCtx, &found)
	cost := found.Steps
	if err == nil && s.Theory.HasCosts() && !found.Cyclic {
		cost, err = s.Cost(s.proofCtx, &found)
		found.Cost = new(s.Amount(cost))
	}
	if err != nil {
		return err
	}
	s.out.SetPolicy(policy)
	s.cost, s.out.Cost, s.out.Optimal, s.out.Reason = cost, found.Cost, cost == 0 && !found.Cyclic, proved
	return nil
}
