package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/lang/pddl"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// replayPlan adds its judgements to the report. It returns an error only for bad input, such as a line that is no action.
func (m *Model) replayPlan(ctx context.Context, out *replay.Report, saved *replay.Saved, goalText string, limits limit.Limits) error {
	plan := *saved.Plan
	out.Goal = cmp.Or(goalText, plan.Goal)
	goal, err := m.goal(out.Goal)
	if err != nil {
		return err
	}
	if _, isKen := m.notation.(kenNotation); isKen && out.Goal == "" && m.Theory.Goal != nil {
		out.FileGoal = m.GoalText()
	}
	out.Skip("warnings", len(plan.Warnings) > 0)
	out.Skip("growth", plan.Growth != nil)
	out.Skip("which abstraction gave a verdict", plan.Abstraction != "")
	if plan.Result == result.None {
		again, err := m.Plan(ctx, PlanOptions{Goal: out.Goal, Cyclic: plan.StrongCyclic}, limits)
		if err != nil {
			return err
		}
		out.Add("no plan", "searched again, and there is none", replay.Agree(result.False, again.Answer(), again.Reason))
		out.Skip("that retries would help", plan.NeedsRetries && !again.NeedsRetries)
		out.Skip("the steps beside it", len(plan.Plan)+len(plan.Policy) > 0 || plan.Steps != 0 || plan.Evidence != nil)
		return nil
	}
	if err := m.orderActions(&plan, saved); err != nil {
		return err
	}
	if !m.replayActions(ctx, out, &plan, goal) {
		return nil
	}
	steps, err := replay.Depth(plan.AsPolicy())
	if err != nil {
		return err
	}
	out.Length(steps)
	m.replayBeliefs(ctx, out, &plan)
	out.Skip("needs_retries", plan.NeedsRetries)
	out.Skip("cost_at_least", plan.CostAtLeast != nil && plan.Cost == nil)
	isPriced := plan.Cost != nil && m.replayCost(ctx, out, &plan, goal)
	switch {
	case out.Goal != plan.Goal:
		out.Skip("whether it is the best for this goal", plan.Optimal || plan.AtLeast > 0 || isPriced && plan.CostAtLeast != nil)
	case isPriced:
		m.replayLeastCost(ctx, out, &plan, limits)
	case replay.HasCycle(plan.Policy):
		out.Skip("at_least", plan.AtLeast > 0)
	case plan.Cost == nil:
		m.replayLength(ctx, out, &plan, steps, limits)
	}
	return nil
}

// orderActions puts the steps of a PDDL plan in their order, and reports the lines that are no actions.
func (m *Model) orderActions(plan *result.Plan, saved *replay.Saved) (err error) {
	actions := saved.Actions
	if _, isPDDL := m.notation.(pddlNotation); isPDDL && plan.Plan != nil {
		if actions, err = pddl.Schedule(actions); err != nil {
			return err
		}
		plan.Plan = make([]string, len(actions))
		for i, action := range actions {
			plan.Plan[i] = action.Text
			if move, _, err := m.notation.Move(action.Text); err == nil { // so that messages leave out its time and cost
				plan.Plan[i] = m.notation.Spell(move.Action.Name, move.Args)
			}
		}
	}
	if !saved.IsText { // in JSON an unknown action is no typo: the theory has changed, and the plan is invalid
		return nil
	}
	var faults source.Collector
	for _, action := range actions {
		_, _, err := m.notation.Move(action.Text)
		if found, ok := errors.AsType[source.Errors](err); ok {
			before := []rune(action.Text)
			before = before[:min(max(found[0].Column-1, 0), len(before))]
			faults.Errorf(action.From(len(string(before))).Pos, "%s", found[0].Message).WithHint(found[0].Hint)
		}
	}
	return faults.Err()
}

// replayActions reports whether the plan or the policy reaches the goal.
func (m *Model) replayActions(ctx context.Context, out *replay.Report, plan *result.Plan, goal theory.Formula) bool {
	fault := out.PlanDespiteLines(plan, func(plan *result.Plan) error { return m.checkPlan(ctx, plan, goal) })
	if plan.Policy != nil {
		out.Skip("the plan beside the policy", len(plan.Plan) > 0)
		if m.retries(plan) {
			return out.Add("policy", "every branch is executable, and from every world some run ends with the goal known", fault)
		}
		return out.Add("policy", "every branch is executable and ends with the goal known", fault)
	}
	for _, action := range plan.Plan {
		if move, picked, err := m.notation.Move(action); picked != nil || err == nil && move.Action.Kind == theory.Exogenous {
			out.Assumes = append(out.Assumes, action)
		}
	}
	name := "plan"
	if out.Assumes != nil {
		name += ", assuming " + strings.Join(out.Assumes, " and ")
		out.Skip("the other outcomes", true)
	}
	return out.Add(name, "every step is a move, and the goal is then known", fault)
}

func (m *Model) replayBeliefs(ctx context.Context, out *replay.Report, plan *result.Plan) {
	e := plan.Evidence
	if e == nil || len(e.Nodes) == 0 {
		return
	} else if e.Fluents == nil { // an illustration, which leaves out facts without saying which
		out.Skip("the beliefs shown", true)
		return
	}
	out.SkipAllButSteps(e)
	fault := out.EvidenceDespiteLines(e, func(e *result.Evidence) error { return m.replaySteps(ctx, e, false) })
	if fault == nil {
		fault = replay.Follows(e, plan.AsPolicy())
	}
	out.Add("beliefs", "each step leads to the one shown", fault)
}

// replayLength judges what is said of the length of all plans, given a valid one with so many steps.
func (m *Model) replayLength(ctx context.Context, out *replay.Report, plan *result.Plan, steps int, limits limit.Limits) {
	name, least := "at least", plan.AtLeast
	if plan.Optimal {
		name, least = "shortest", max(least, steps)
	}
	if least <= 0 {
		return
	}
	out.Add(name, fmt.Sprintf("searched again, and none has fewer steps than %d", least), replay.Search(ctx, plan.Optimal, func(ctx context.Context) error {
		found := replay.Range{Of: "the length of the shortest", Most: int64(steps)}
		if least > steps {
			return found.AtLeast(least)
		}
		again, err := m.Plan(ctx, PlanOptions{Goal: plan.Goal, Optimal: true}, limits)
		if err != nil {
			return err
		} else if again.Cost != nil || again.Cyclic {
			return limit.Reached("a new search does not go by steps")
		}
		found.Least, found.Stopped = int64(again.AtLeast), again.Reason
		if again.Result == result.Planned {
			found.Most = int64(again.Steps)
		}
		if again.Optimal {
			found.Least = found.Most
		} else if again.Result == result.None { // the plan picks its outcomes
			return replay.Invalid("no plan works for every outcome")
		}
		return found.AtLeast(least)
	}))
}

// checkPlan uses the plain semantics, or SAT where the worlds are too many for that.
func (m *Model) checkPlan(ctx context.Context, plan *result.Plan, goal theory.Formula) error {
	isFinite := m.program == nil && ground.Suits(m.Theory, goal)
	hasWhen := slices.ContainsFunc(plan.Policy, result.PolicyNode.HasWhen)
	if hasWhen && !m.retries(plan) && replay.HasCycle(plan.Policy) && !m.Theory.Has(theory.Exogenous) {
		return replay.Invalid("it has a cycle, and does not say that it is strong cyclic")
	} else if hasWhen && isFinite {
		if err := m.problem(goal).Check(ctx, plan); !errors.Is(err, certify.ErrUnseen) {
			return err
		}
	}
	switch {
	case m.retries(plan) || hasWhen && !m.Theory.Has(theory.Exogenous):
		return m.checkCyclic(ctx, plan.Policy, goal)
	case isFinite && (!m.hasFewWorlds(ctx, goal) || m.hasEither()):
		return m.problem(goal).Check(ctx, plan)
	case !isFinite && !hasWhen && m.program == nil && m.problem(goal).Check(ctx, plan) == nil: // it may need only constants
		return nil
	}
	kept := m.sliceUnder(m.program, goal)
	if hasWhen {
		kept = m.Theory.AllFluents()
	}
	plain, err := m.newPlain(ctx, kept)
	if err != nil {
		return err
	}
	return plain.RunUntilCancelled(ctx, func(plain *replay.Theory) error {
		if plan.Policy != nil {
			return plain.Policy(ctx, plan.Policy, goal)
		}
		return plain.Plan(ctx, plan.Plan, goal, plan.Lines...)
	})
}

// retries reports whether a policy is to be judged as a strong cyclic one. Without a cycle that makes a difference only where
// it may wait for an event.
func (m *Model) retries(plan *result.Plan) bool {
	mayRetry := plan.StrongCyclic || m.outcomes == result.OutcomesSeen
	return mayRetry && plan.Policy != nil && (replay.HasCycle(plan.Policy) || m.Theory.Has(theory.Exogenous))
}

// hasEither reports whether an action has an either, which can make many worlds of few.
func (m *Model) hasEither() bool { return m.hasEitherOn(m.Theory.AllFluents()) }
