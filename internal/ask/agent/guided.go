package agent

import (
	"context"
	"errors"
	"maps"
	"slices"

	"ken.example/ken/internal/explicit/belief"
	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/graph/evidence"
	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/symbolic"
	"ken.example/ken/result"
)

// The symbolic engine has no prover of its own. Its witness picks out a part of the explicit graph (guidedgraph.go),
// on which the formula is checked, proved and translated like any other.

const errWeakWitness = replay.Invalid("the symbolic engine's witness does not lead to its verdict")

// explainWitness builds the evidence for a verdict on a problem, which is the question's view, lowered. The claims of
// the witness are parts of the formula. With a nil witness, it looks only at the first few states.
func (q *question) explainWitness(ctx context.Context, p *ground.Problem, w *symbolic.Witness, formula *property.Formula, holds bool, limits limit.Limits) (*result.Evidence, error) {
	g, err := q.newGuided(ctx, p, w, formula, holds, limits)
	if err != nil {
		return nil, limit.Cause(ctx, err)
	}
	e, err := g.explain(ctx, w)
	if err == nil && len(e.Nodes) > 0 {
		e.Fluents = q.fluentNames(q.kept)
	}
	return e, limit.Cause(ctx, err)
}

// guided builds the evidence for one verdict.
type guided struct {
	excerpt
	formula *property.Formula
	env     temporal.Environment
	verdict property.Truth
	drawn   int
}

// newGuided opens an explicit system that has only the initial worlds that the evidence can show.
func (q *question) newGuided(ctx context.Context, p *ground.Problem, w *symbolic.Witness, formula *property.Formula, holds bool, limits limit.Limits) (*guided, error) {
	var initial []theory.World
	var err error
	if w != nil && (!holds || !q.offline) {
		initial = []theory.World{w.Visits[0].World}
	} else if initial, _, err = packingOf(p.Theory, p.Worlds).List(ctx, p.Kept, max(evidence.MaxStarts, limits.Drawn)+1); err != nil {
		return nil, err
	}
	program, err := packingOf(p.Theory, func(_ context.Context, yield func(theory.World) bool) error {
		slices.Values(initial)(yield)
		return nil
	}).NewProgram(ctx, p.Kept, p.Actions, p.Patterns)
	if err != nil {
		return nil, err
	}
	queries := slices.Repeat([]theory.Query{{Formula: theory.Bool(true)}}, len(q.queries)) // for other properties' atoms
	for f := range formula.Subformulas() {
		if f.Op == property.Atom {
			queries[f.Index] = q.queries[f.Index]
		}
	}
	limits.MaxObjects = theory.MaxObjects
	g := &guided{formula: formula, env: q.env, verdict: property.Definite(holds), drawn: limits.Drawn}
	v := q.view
	v.speller = new(describe.Speller)
	return g, g.open(ctx, belief.NewSystem(program, queries, q.offline, limits), &v)
}

// packingOf packs a lowered theory, whose initial worlds have been sliced already.
func packingOf(t *theory.Theory, worlds func(context.Context, func(theory.World) bool) error) *world.Packing {
	return world.NewPacking(t, func(ctx context.Context, _ theory.FluentSet, yield func(theory.World) bool) error {
		return worlds(ctx, yield)
	})
}

func (g *guided) explain(ctx context.Context, w *symbolic.Witness) (*result.Evidence, error) {
	starts := seq.Map(g.starts, func(p *position) evidence.Position { return p })
	if len(starts) <= evidence.MaxStarts {
		settle := g.lookAround
		if w != nil {
			settle = func(ctx context.Context) (*temporal.Result, error) { return g.follow(ctx, w) }
		}
		if truths, err := settle(ctx); err != nil {
			return nil, err
		} else if truths != nil {
			return evidence.Checked{Store: g.store, Graph: g.graph, Result: truths, Drawn: g.drawn}.Build(ctx, g.formula, starts, evidence.Readable)
		}
	}
	e := &result.Evidence{Kind: result.WholeGraph}
	if g.drawn > 0 {
		e.Drawing = evidence.Around(ctx, starts, nil, nil, g.drawn)
	}
	return e, nil
}

// lookAround checks the formula on the first few states. It returns nil if they do not settle it.
func (g *guided) lookAround(ctx context.Context) (*temporal.Result, error) {
	if err := g.reveal(ctx, g.starts); err != nil {
		return nil, err
	}
	truths, err := g.check(ctx, nil)
	if errors.Is(err, errWeakWitness) && verify.AtAll(truths, g.graph.Roots) == property.Unknown {
		return nil, nil
	}
	return truths, err
}

// follow checks the formula on a witness. It does without each claimed subformula that a few more states settle
// wherever the proof rests on it, so that a dead end is shown and not just claimed.
func (g *guided) follow(ctx context.Context, w *symbolic.Witness) (*temporal.Result, error) {
	given, err := g.learn(ctx, w)
	if err != nil {
		return nil, err
	}
	if g.env.Events && g.formula.Has(property.Ensure) { // a game against events is played only where all steps are known
		for _, known := range g.guide {
			known.whole = true
		}
	}
	if err := g.build(ctx); err != nil {
		return nil, err
	}
	truths, err := g.check(ctx, given)
	if err != nil || len(given) == 0 {
		return truths, err
	}
	claimedAt, seeds := map[*property.Formula][]*position{}, []*position(nil)
	for _, root := range g.graph.Roots {
		proof, err := truths.Prove(ctx, root, evidence.Readable)
		if err != nil {
			return nil, err
		}
		for _, n := range proof.Nodes {
			for _, claim := range n.Claims {
				at := g.positions[n.State]
				claimedAt[claim.Formula], seeds = append(claimedAt[claim.Formula], at), append(seeds, at)
			}
		}
	}
	if err := g.reveal(ctx, seeds); err != nil {
		return nil, err
	}
	needed, model := maps.Clone(given), temporal.NewModel(g.graph)
	for f := range g.formula.Subformulas() {
		if _, isGiven := needed[f]; !isGiven || claimedAt[f] == nil {
			continue
		}
		own, err := temporal.CompileIn(f, g.env).Check(ctx, model)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(claimedAt[f], func(p *position) bool { return own.At(g.number(p)) == property.Unknown }) {
			delete(needed, f)
		}
	}
	if truths, err := g.check(ctx, needed); !errors.Is(err, errWeakWitness) {
		return truths, err
	}
	return g.check(ctx, given) // a larger claim rests on one of them elsewhere
}

// check decides the formula on the graph as last built. If it does not get the verdict, the result comes with an error.
func (g *guided) check(ctx context.Context, given temporal.Given) (*temporal.Result, error) {
	truths, err := temporal.CompileGiven(g.formula, g.env, given).Check(ctx, temporal.NewModel(g.graph))
	if err == nil && verify.AtAll(truths, g.graph.Roots) != g.verdict {
		err = errWeakWitness
	}
	return truths, err
}
