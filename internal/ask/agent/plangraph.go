package agent

import (
	"context"
	"math"

	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// shortenPolicy looks on the graph for a policy of the least depth.
func (m *Model) shortenPolicy(ctx context.Context, out *result.Plan, goal theory.Formula, limits limit.Limits) error {
	best := result.Plan{Result: result.Unsettled}
	if err := m.planOnGraph(ctx, &best, goal, true, limits, math.MaxInt64); err != nil {
		return err
	}
	out.Reason, out.AtLeast = best.Reason, max(out.AtLeast, best.AtLeast)
	if best.Result != result.Planned || best.Steps > out.Steps {
		return nil
	}
	out.Plan, out.Policy, out.Steps, out.Optimal = best.Plan, best.Policy, best.Steps, best.Optimal
	return nil
}

// canAchieve is the property `ensure holds(goal)` or, under a program, `ensure (done & holds(goal))`.
func (m *Model) canAchieve(goal theory.Formula) *theory.Property {
	p := &theory.Property{Name: "goal", Program: m.program, Atoms: []theory.Query{{Formula: goal}}}
	aim := &property.Formula{Op: property.Atom, Text: "the goal"}
	if m.program != nil {
		p.Atoms, aim = append(p.Atoms, done), both(&property.Formula{Op: property.Atom, Index: 1, Text: "done"}, aim)
	}
	p.Formula = property.Apply(aim, property.Ensure)
	return p
}

// planOnGraph checks that the agent canAchieve the goal. The evidence for that is a policy of the least depth in the
// part explored, and one that does not branch is a plan. It gives up after maxWork.
func (m *Model) planOnGraph(ctx context.Context, out *result.Plan, goal theory.Formula, optimal bool, limits limit.Limits, maxWork int64) error {
	p := m.canAchieve(goal)
	q := m.newGroup(m.slice(p), false, limits).ask(p)
	var notes []string
	q.goal.Settled = func(ctx context.Context, s *verify.Settlement) error {
		if q.goal.Verdict == property.No {
			out.Result, notes = result.None, q.passedOver(s.Graph)
			return nil
		}
		q.search.Review = nil // warnings only explain why there is no plan
		if err := q.extractPlan(ctx, s, goal, out); err != nil {
			q.goal.Verdict = property.Unknown // so that a limit here is given as the reason
			return err
		}
		unexplored := s.Explorer.Stats().Depth + 1 // the fewest steps of a plan that the graph may not have yet
		if m.program != nil {
			unexplored-- // the ending is a move, but no step
		}
		out.Optimal, out.AtLeast = out.Steps <= unexplored || s.Graph.Exact, 0
		if q.env.Events { // a policy may then rest on fairness, and have no longest branch
			out.Optimal = out.Steps == 0 && !out.Cyclic
		} else if optimal && !out.Optimal {
			out.AtLeast = unexplored
			return verify.ErrGoOn
		}
		return nil
	}
	q.accepts = func(t property.Truth) bool { return t == property.No } // an abstraction has no plan to show
	warner := &warner{onlyMoves: true}
	searches := q.searches(warner)
	q.goal.Moot = func() bool { return q.isLongProved() || q.work() > maxWork }
	if err := verify.Run(ctx, searches, limits); err != nil {
		return err
	}
	out.Reason = q.reason()
	if q.isProved() {
		out.Result, out.Abstraction = result.None, q.proof.name
	} else if out.Result == result.None {
		out.Symmetry = q.reducedBy.symmetric()
	} else if out.Result == result.Unsettled {
		out.Growth = q.growth
	}
	if out.Result == result.None {
		out.Warnings = append(warner.warnings(m.notation), asWarnings(append(notes, m.uselessFairness()...))...)
	} else {
		out.Warnings = warner.misfires.warnings()
	}
	if _, isKen := m.notation.(kenNotation); !isKen {
		m.restate(out)
	}
	return nil
}

// restate writes a plan from the graph in the model's notation. Its evidence stays behind.
func (m *Model) restate(plan *result.Plan) {
	plan.Evidence = nil
	respell(plan, func(text string) string {
		if move, _, err := m.Step(text); err == nil {
			return m.notation.Spell(move.Action.Name, move.Args)
		}
		return text
	})
}

func (q *question) extractPlan(ctx context.Context, s *verify.Settlement, goal theory.Formula, out *result.Plan) error {
	e, err := q.explainVerdict(ctx, s, temporal.Options{MaxNodes: math.MaxInt32})
	if err != nil {
		return err
	}
	policy := make([]result.PolicyNode, len(e.Nodes))
	for i, node := range e.Nodes {
		e.Nodes[i].Shows, e.Nodes[i].Atoms = "", nil
		for _, step := range node.Moves {
			if step.Event {
				policy[i].Events = append(policy[i].Events, step)
			} else {
				policy[i].Action, policy[i].Line, policy[i].Outcomes = step.Action, step.Line, step.Outcomes
			}
		}
	}
	plain, err := q.plainSemantics(ctx)
	if err == nil {
		err = plain.RunUntilCancelled(ctx, func(plain *replay.Theory) error { return plain.Policy(ctx, policy, goal) })
	}
	if err != nil {
		return replay.OwnFault("the plan", limit.Cause(ctx, err))
	}
	out.SetPolicy(policy)
	out.Evidence = e
	return nil
}
