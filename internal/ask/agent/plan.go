package agent

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"ken.example/ken/internal/ask/planner"
	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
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

// planRequest is one call of Plan.
type planRequest struct {
	*Model
	PlanOptions
	aim    theory.Formula
	limits limit.Limits
}

// Plan finds a way to come to know a goal. A PDDL task whose outcomes are seen may always retry.
func (m *Model) Plan(ctx context.Context, options PlanOptions, limits limit.Limits) (*result.Plan, error) {
	goal, err := m.goal(options.Goal)
	if err != nil {
		return nil, err
	}
	options.Cyclic = options.Cyclic || m.outcomes == result.OutcomesSeen
	r := &planRequest{Model: m, PlanOptions: options, aim: goal, limits: limits}
	solve := r.withoutRetries
	if r.Cyclic {
		solve = r.withRetries
	}
	out, err := solve(ctx)
	if err != nil {
		return nil, err
	}
	if r.Goal == "" && m.Theory.Goal != nil {
		out.FileGoal = m.writtenGoal()
	}
	switch out.StrongCyclic = r.Cyclic; {
	case out.Result == result.None && !r.Cyclic:
		out.NeedsRetries, err = r.retriesHelp(ctx)
	case out.Result == result.Planned:
		err = r.finish(ctx, out)
	}
	return out, err
}

func (r *planRequest) unsettled() *result.Plan {
	return &result.Plan{Header: r.header("plan"), Goal: r.Goal, Result: result.Unsettled}
}

// finish adds what the search has left out of a plan.
func (r *planRequest) finish(ctx context.Context, out *result.Plan) error {
	if err := r.price(ctx, out); err != nil {
		return err
	} else if err := r.nameOutcomes(ctx, out); err != nil {
		return err
	}
	if r.limits.Drawn > 0 && out.Evidence == nil {
		r.illustrate(ctx, out, r.aim, r.limits)
	}
	if r.limits.Drawn > 0 && out.Cost != nil && out.Plan != nil {
		out.CostsSoFar = r.costsSoFar(ctx, out.Plan)
	}
	r.noteUnlisted(out.Evidence)
	return nil
}

// withoutRetries chooses among the searches for a plan or a policy that is sure to end.
//
// The graph of beliefs serves any theory, and gives shortest plans with the beliefs on the way. But its cost follows the
// number of worlds, and it counts only steps. So where a planner suits, it gets only small problems without costs.
func (r *planRequest) withoutRetries(ctx context.Context) (*result.Plan, error) {
	if r.program == nil && (ground.Suits(r.Theory, r.aim) || r.isForCatalogue(r.aim)) {
		return r.onFiniteSorts(ctx)
	} else if r.program == nil && r.start == nil && r.hasConstantsToPlanWith() {
		return r.onInfiniteSorts(ctx)
	}
	return r.onGraph(ctx, r.Optimal, math.MaxInt64)
}

func (r *planRequest) onGraph(ctx context.Context, optimal bool, maxWork int64) (*result.Plan, error) {
	out := r.unsettled()
	return out, r.planOnGraph(ctx, out, r.aim, optimal, r.limits, maxWork)
}

func (r *planRequest) onFiniteSorts(ctx context.Context) (_ *result.Plan, err error) {
	onGraph, out := r.unsettled(), r.unsettled()
	if r.hasFewWorlds(ctx, r.aim) && (!r.senses() || !r.hasManyMoves(ctx, r.aim)) {
		onGraph, err = r.onGraph(ctx, true, smallWork)
		if err != nil || onGraph.Result == result.None || onGraph.Optimal && !r.Theory.HasCosts() {
			return onGraph, err
		}
		out.Warnings = onGraph.Warnings
	}
	if err := r.problemToSolve(r.aim, r.Optimal).Solve(ctx, out, r.Optimal, r.limits); err != nil {
		return nil, err
	}
	switch {
	case out.Result == result.None:
		out.Warnings, err = r.neverMoves(ctx, r.limits)
		return out, err
	case out.Result == result.Unsettled && out.Reason == "": // the planner has declined
		return r.onGraph(ctx, r.Optimal, math.MaxInt64)
	case out.Result == result.Unsettled && onGraph.Result == result.Planned:
		onGraph.Reason = out.Reason
		return onGraph, nil
	case out.Result == result.Unsettled || !r.Optimal || out.Optimal || out.Cost != nil:
		return out, nil
	}
	if out.AtLeast == 0 && r.senses() {
		err = r.shortenPolicy(ctx, out, r.aim, r.limits)
	}
	if !out.Optimal {
		out.AtLeast = max(out.AtLeast, 1) // a bound also says that the search for the shortest was stopped
	}
	return out, err
}

// hasConstantsToPlanWith reports whether the theory would suit a planner, if its infinite sorts had only their constants.
func (r *planRequest) hasConstantsToPlanWith() bool {
	hasSome := slices.ContainsFunc(r.Theory.Sorts, func(s *theory.Sort) bool { return !s.Finite && len(s.Constants) > 0 })
	return hasSome && ground.Suits(r.Theory.Closed(r.aim))
}

// onInfiniteSorts lets the graph take turns with a planner that uses only the constants. Each starts again with four times
// the work, until the planner is done. Only the graph can show that there is no plan, or none shorter.
func (r *planRequest) onInfiniteSorts(ctx context.Context) (*result.Plan, error) {
	p, out := r.problem(r.aim), r.unsettled()
	for work := int64(smallWork); ; work *= 4 {
		if work > smallWork || r.hasFewWorlds(ctx, r.aim) && !r.Theory.HasCosts() { // else the planner has the better chance
			onGraph, err := r.onGraph(ctx, r.Optimal, work)
			if err != nil || onGraph.Result == result.None || onGraph.Result == result.Planned && (onGraph.Optimal || !r.Optimal) {
				return onGraph, err
			}
		}
		p.Patience = patience(work)
		if err := p.SolveOnConstants(ctx, out, r.Optimal, r.limits); err == nil || out.Result == result.Planned && errors.Is(err, planner.ErrImpatient) {
			break
		} else if !errors.Is(err, planner.ErrImpatient) {
			return nil, err
		}
	}
	if out.Result != result.Planned {
		return r.onGraph(ctx, r.Optimal, math.MaxInt64)
	} else if !r.Optimal || out.Optimal || out.Cost != nil {
		return out, nil
	}
	out.AtLeast = 1
	return out, r.shortenPolicy(ctx, out, r.aim, r.limits)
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

// patience converts work on the graph to about as much of a planner.Problem's.
func patience(work int64) int { return int(work >> 15) }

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
