package agent

import (
	"context"
	"math"
	"slices"
	"time"

	"ken.example/ken/internal/ask/planner"
	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// goal returns the sentence with a text or, if that is empty, the file's goal. A program needs none, as its goal is to end.
func (m *Model) goal(text string) (theory.Formula, error) {
	if text != "" {
		return m.Sentence(text)
	}
	if m.Theory.Goal == nil && m.program != nil {
		return theory.Bool(true), nil
	} else if m.Theory.Goal == nil {
		return nil, m.usage("%s has no goal", m.file.Name).WithHint("add a `goal` declaration, or give a goal with the question").Alone()
	}
	return m.Theory.Goal, nil
}

// PlanOptions say what to plan for.
type PlanOptions struct {
	Goal    string // empty for the file's
	Optimal bool
	Cyclic  bool // allows a strong cyclic policy
}

// Plan finds a way to come to know a goal.
//
// The graph of beliefs serves any theory, and gives shortest plans with the beliefs on the way. But its
// cost follows the number of worlds, so over finite sorts it gets only the small problems.
func (m *Model) Plan(ctx context.Context, options PlanOptions, limits limit.Limits) (*result.Plan, error) {
	goalText, optimal := options.Goal, options.Optimal
	goal, err := m.goal(goalText)
	if err != nil {
		return nil, err
	}
	out := &result.Plan{Header: m.header("plan"), Goal: goalText, Result: result.Unsettled}
	if m.program != nil || !ground.Suits(m.Theory, goal) && !m.isForCatalogue(goal) {
		return out, m.planOnGraph(ctx, out, goal, optimal, limits, math.MaxInt64)
	}
	var onGraph result.Plan
	if m.hasFewWorlds(ctx, goal) && (!m.senses() || !m.hasManyMoves(ctx, goal)) {
		if err := m.planOnGraph(ctx, out, goal, true, limits, smallWork); err != nil || out.Result == result.None || out.Optimal {
			return out, err
		}
		onGraph, *out = *out, result.Plan{Header: out.Header, Goal: goalText, Result: result.Unsettled, Warnings: out.Warnings}
	}
	if err := m.problemToSolve(goal, optimal).Solve(ctx, out, optimal, limits); err != nil {
		return nil, err
	}
	switch {
	case out.Result == result.None:
		out.Warnings, err = m.neverMoves(ctx, limits)
		return out, err
	case out.Result == result.Unsettled && out.Reason == "": // the planner has declined
		return out, m.planOnGraph(ctx, out, goal, optimal, limits, math.MaxInt64)
	case out.Result == result.Unsettled && onGraph.Result == result.Planned:
		onGraph.Reason = out.Reason
		return &onGraph, nil
	case out.Result == result.Unsettled:
		return out, nil
	}
	if optimal && !out.Optimal && out.AtLeast == 0 && m.senses() {
		err = m.shortenPolicy(ctx, out, goal, limits)
	}
	if optimal && !out.Optimal {
		out.AtLeast = max(out.AtLeast, 1) // a bound also says that the search for the shortest was stopped
	}
	if limits.Drawn > 0 {
		m.illustrate(ctx, out, goal, limits)
	}
	return out, err
}

// neverMoves warns of the actions that are never moves, if a moment's search of the graph shows them.
func (m *Model) neverMoves(ctx context.Context, limits limit.Limits) ([]result.Warning, error) {
	g, w := m.newGroup(m.Theory.Slice(), false, limits), &warner{onlyMoves: true}
	g.ask(&theory.Property{Formula: &property.Formula{Op: property.True}})
	err := limit.Within(ctx, time.Second, func(ctx context.Context) error { // a warning is not worth a longer wait
		if !m.hasFewWorldsOn(ctx, g.kept) {
			return nil
		}
		return verify.Run(ctx, g.searches(w), limits)
	})
	return w.warnings(m.notation), err
}

const (
	fewWorlds = 256
	fewSteps  = 1 << 20 // of the instances of one action, in all the initial worlds
	smallWork = 1 << 21 // in the units of space.Stats
)

func (m *Model) problem(goal theory.Formula) *planner.Problem {
	return &planner.Problem{Theory: m.Theory, Goal: goal, Notation: m.notation}
}

// problemToSolve lets the planner list the worlds of a theory that senses. A PDDL policy is judged by its size, which that
// does not help, so there it serves only to find the least depth.
func (m *Model) problemToSolve(goal theory.Formula, optimal bool) *planner.Problem {
	p := m.problem(goal)
	if _, own := m.notation.(kenNotation); m.senses() && (own || optimal) {
		p.Worlds = m.init.Worlds
	}
	return p
}

// hasFewWorlds reports whether the initial worlds are worth listing, for results in .ken notation.
func (m *Model) hasFewWorlds(ctx context.Context, goal theory.Formula) bool {
	_, own := m.notation.(kenNotation)
	return own && m.hasFewWorldsOn(ctx, m.Theory.Slice(goal))
}

func (m *Model) hasFewWorldsOn(ctx context.Context, kept theory.FluentSet) bool {
	worlds, _, err := m.packing.List(ctx, kept, fewWorlds+1)
	return err == nil && len(worlds) <= fewWorlds
}

// hasManyMoves reports whether an action has so many instances that the graph would be slow even on its first beliefs.
func (m *Model) hasManyMoves(ctx context.Context, goal theory.Formula) bool {
	worlds, _, _ := m.packing.List(ctx, m.Theory.Slice(goal), fewWorlds) // the search that follows meets any error again
	return slices.ContainsFunc(m.Theory.Actions, func(a *theory.Action) bool {
		steps := float64(len(worlds))
		for _, p := range a.Params {
			steps *= float64(p.Sort.Size())
		}
		return steps > fewSteps
	})
}

func (m *Model) isForCatalogue(goal theory.Formula) bool {
	return m.senses() && ground.SuitsCatalogue(m.Theory, goal)
}

func (m *Model) senses() bool {
	return slices.ContainsFunc(m.Theory.Actions, func(a *theory.Action) bool { return len(a.Senses) > 0 })
}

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
	respell := func(text *string) {
		if move, _, err := m.Step(*text); err == nil {
			*text = m.notation.Spell(move.Action.Name, move.Args)
		}
	}
	for i := range best.Plan {
		respell(&best.Plan[i])
	}
	for i := range best.Policy {
		respell(&best.Policy[i].Action)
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
		out.Result = result.None
	} else if out.Result == result.Unsettled {
		out.Growth = q.growth
	}
	if out.Result == result.None {
		out.Warnings = append(warner.warnings(m.notation), asWarnings(append(notes, m.uselessFairness()...))...)
	} else {
		out.Warnings = warner.misfires.warnings()
	}
	return nil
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
