package agent

import (
	"context"
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/plural"
	"ken.example/ken/result"
)

// adoptSolvable makes a PDDL task's own property say that Plan finds a plan. Where outcomes are seen, that is not what
// `ensure` says, which allows no retry.
func (m *Model) adoptSolvable() {
	m.solvable = m.Theory.Properties[0]
	if m.outcomes == result.OutcomesSeen {
		m.solvable.Formula = &property.Formula{Op: property.Atom, Text: "a policy that may retry reaches " + m.GoalText()}
	}
}

// checkWithSolvable is Check for properties among which is solvable. The planners decide that one, and so it is settled on
// tasks whose graph is far too large.
func (m *Model) checkWithSolvable(ctx context.Context, properties []*theory.Property, limits limit.Limits) (*result.Check, error) {
	planning := limits
	planning.Drawn = 0
	plan, err := m.Plan(ctx, PlanOptions{}, planning)
	if err != nil {
		return nil, err
	}
	verdict := m.solvability(plan)
	if verdict.Verdict != result.Unknown {
		limits.Decided(verdict)
	}
	out := &result.Check{Header: m.header("check")}
	if others := slices.DeleteFunc(slices.Clone(properties), func(p *theory.Property) bool { return p == m.solvable }); len(others) > 0 {
		if out, err = m.Check(ctx, others, limits); err != nil {
			return nil, err
		}
	}
	for i, p := range properties {
		if p == m.solvable {
			out.Properties = slices.Insert(out.Properties, i, verdict)
		}
	}
	for _, w := range plan.Warnings {
		out.Warnings = append(out.Warnings, result.Warning{Property: verdict.Name, Message: w.Message})
	}
	return out, nil
}

func (m *Model) solvability(plan *result.Plan) result.Property {
	out := result.Property{Name: m.solvable.Name, Formula: m.solvable.Formula.String(), Verdict: plan.Answer(), Engine: result.Planner}
	steps := plural.Count(plan.Steps, "step")
	switch {
	case plan.Result == result.Unsettled:
		out.Engine, out.Reason = "", plan.Reason
	case plan.Result == result.None:
		out.Reason = "the planner finds that there is no plan: " + plan.Reason
	case plan.Cyclic:
		out.Certified, out.Reason = true, "the planner finds a strong cyclic policy"
	case plan.Policy != nil:
		out.Certified, out.Reason = true, "the planner finds a policy of at most "+steps
	default:
		out.Certified, out.Reason = true, "the planner finds a plan of "+steps
	}
	return out
}
