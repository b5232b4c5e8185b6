package agent

import (
	"context"

	"ken.example/ken/internal/ask/modelcheck"
	"ken.example/ken/internal/graph/evidence"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/result"
)

// reviewed is a group's graph, of either engine, as the warner reads it. Where it is in doubt, it gives the answer
// that leads to no warning.
type reviewed interface {
	modelcheck.Prober
	// isWhole says that neverTakes and neverMatches may be asked.
	isWhole() bool
	neverTakes(*theory.Action) bool
	neverMatches(pattern int) bool
	mayHaveDeadEnd() bool
	// refute looks for evidence against a formula that needs no fairness. A limit may leave it false with none.
	refute(context.Context, *property.Formula) (isFalse bool, e *result.Evidence, err error)
}

// explicitGraph is as much of a group's graph as its search has explored.
type explicitGraph struct {
	modelcheck.Explored
	group    *group
	explorer *space.Explorer
	matched  bitset.Set // once asked for
}

func (e *explicitGraph) isWhole() bool                    { return e.Graph.Exact }
func (e *explicitGraph) neverTakes(a *theory.Action) bool { return !e.group.system.HasTaken(a) }
func (e *explicitGraph) mayHaveDeadEnd() bool             { return e.Graph.HasDeadEnd() }

func (e *explicitGraph) neverMatches(pattern int) bool {
	if e.matched == nil {
		e.matched = e.Graph.UsedPatterns(len(e.group.patterns))
	}
	return !e.matched.Has(pattern)
}

func (e *explicitGraph) refute(ctx context.Context, f *property.Formula) (bool, *result.Evidence, error) {
	env, _ := e.group.environment(nil) // only fairness has a limit
	truths, err := e.Check(ctx, f, env)
	if err != nil || verify.AtAll(truths, e.Graph.Roots) != property.No {
		return false, nil, err
	}
	trace, err := e.group.explain(ctx, &verify.Settlement{Explorer: e.explorer, Graph: e.Graph, Result: truths}, f, evidence.Readable)
	return true, trace, err
}

// symbolicGraph is the whole of a group's graph. Any question may find that the review has had its share of work.
type symbolicGraph struct{ *symbolicGroup }

func (symbolicGraph) isWhole() bool        { return true }
func (symbolicGraph) mayHaveDeadEnd() bool { return true }

func (s symbolicGraph) neverTakes(a *theory.Action) bool {
	isTaken, err := s.space.HasTaken(a)
	return !isTaken && err == nil
}

func (s symbolicGraph) neverMatches(pattern int) bool {
	isMatched, err := s.space.Matches(pattern)
	return !isMatched && err == nil
}

// Finds implements modelcheck.Prober.
func (s symbolicGraph) Finds(_ context.Context, f *property.Formula, env temporal.Environment, finding modelcheck.Finding) (bool, error) {
	verdict, err := s.space.Check(f, requirements(env))
	if err != nil {
		return false, err
	} else if finding == modelcheck.TrueAtNoRoot {
		return !verdict.AtSomeStart, nil
	}
	return verdict.Somewhere == (finding == modelcheck.TrueSomewhere), nil
}

func (s symbolicGraph) refute(ctx context.Context, f *property.Formula) (bool, *result.Evidence, error) {
	verdict, err := s.space.Check(f, nil)
	if err != nil || verdict.Holds {
		return false, nil, err
	}
	witness, err := verdict.Witness()
	if err != nil {
		return true, nil, err
	}
	q := &question{group: s.group}
	q.env, _ = q.environment(nil)
	e, err := q.explainWitness(ctx, s.problem, witness, f, false, s.limits)
	return true, e, replay.OwnFault("the evidence for a warning", err)
}
