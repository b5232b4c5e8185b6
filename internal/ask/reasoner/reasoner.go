// Package reasoner answers the questions about a knowledge base, from limits to a rechecked result.
//
// Derive and Tradeoff search for derivations (reasoner.go), with package derive for the rule reasoner and
// package classical for the classical one, and put them into words (spell.go). If K is given by a program, package
// anytime grounds it as the search goes on.
//
// Check (check.go) and Graph (graph.go) explore the transition system of package memory. Properties that
// can share a graph form a group (group.go). Those of the classical reasoner are restated for single
// alternatives where that keeps their meaning (pointwise.go). Evidence is made of positions (position.go) and
// rechecked by the plain semantics (recheck.go), and a property that says less than it seems to gets a warning
// (warn.go).
//
// The files replay*.go recheck a saved derivation or trade-off. What a new or a saved result says of a program is
// rechecked on the program itself (program.go).
package reasoner

import (
	"cmp"
	"context"
	"slices"

	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/recheck/rulebase"
	"ken.example/ken/internal/rules/anytime"
	"ken.example/ken/internal/rules/classical"
	"ken.example/ken/internal/rules/derive"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/whynot"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/plural"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// Reasoner is a knowledge base with a goal.
type Reasoner struct {
	// Base is, if K is ground on demand, the goal and the part that the searches so far have ground.
	*kb.Base
	// Source is all of such a K, and otherwise nil.
	Source   *anytime.Source
	onDemand *anytime.Solver
	plain    *rulebase.K // rechecks Source, once there is something to recheck
	file     string
	limits   limit.Limits
}

// New fails if there is no goal.
func New(file string, b *kb.Base, limits limit.Limits) (*Reasoner, error) {
	if b.Goal == kb.None {
		return nil, (&source.Error{File: file, Message: file + " has no goal", Hint: "add a line such as `goal C`, or give a goal with the question"}).Alone()
	}
	return &Reasoner{Base: b, file: file, limits: limits}, nil
}

// OnDemand returns a reasoner that grounds nothing until it is asked a question.
func OnDemand(file string, s anytime.Source, limits limit.Limits) *Reasoner {
	solver := anytime.New(s)
	return &Reasoner{Base: solver.Base(), Source: &solver.Source, onDemand: solver, file: file, limits: limits}
}

// search is the solver of either kind of reasoner.
type search struct {
	derive   func(ctx context.Context, cells int, m kb.Measure) (kb.Answer, error)
	tradeoff func(ctx context.Context) (kb.Curve, error)
	found    func(cells int) kb.Derivation // of the classical reasoner: the best so far, with no further search
}

// prepare returns the search or, if the goal does not follow at all, why not. Progress tells of the best derivation in
// the given cells or, for 0, in the fewest.
func (r *Reasoner) prepare(ctx context.Context, cells int) (*search, *result.Missing, error) {
	if r.Classical {
		values, refuted, err := classical.Countermodel(ctx, r.Base)
		if err != nil {
			return nil, nil, err
		} else if refuted {
			literals := r.literals(values)
			if err := replay.Countermodel(r.Base, literals); err != nil {
				return nil, nil, replay.OwnFault("the countermodel", err)
			}
			return nil, &result.Missing{Countermodel: literals}, nil
		}
		solver := classical.New(r.Base)
		solver.Report = func(states, queue int) error { return r.limits.Report(states, queue, 0) }
		return &search{derive: solver.Derive, tradeoff: solver.Tradeoff, found: solver.Found}, nil, nil
	}
	if r.onDemand != nil {
		r.onDemand.Report = r.reporter(r.onDemand.Best, cells)
		return r.prepareOnDemand(ctx)
	}
	inferences, err := r.Inferences(ctx)
	if err != nil {
		return nil, nil, err
	}
	if follows, facts := r.Missing(inferences); !follows {
		return nil, whynot.Ground(ctx, r.Base, inferences, facts), nil
	}
	solver := derive.New(len(r.Formulas), inferences, r.Goal)
	solver.Report = r.reporter(solver.Best, cells)
	anyMeasure := func(ctx context.Context, cells int, _ kb.Measure) (kb.Answer, error) {
		return solver.Derive(ctx, cells)
	}
	return &search{derive: anyMeasure, tradeoff: solver.Tradeoff}, nil, nil
}

func (r *Reasoner) reporter(best func(cells int) derive.Point, cells int) func(states, queue int) error {
	return func(states, queue int) error {
		p := best(cells)
		return r.limits.ReportProgress(limit.Progress{States: states, Queue: queue, Steps: p.Steps, Cells: p.Cells}, 0)
	}
}

func (r *Reasoner) prepareOnDemand(ctx context.Context) (*search, *result.Missing, error) {
	if follows, err := r.onDemand.Follows(ctx); err != nil {
		return nil, nil, err
	} else if !follows {
		return nil, r.Source.WhyNot(ctx, r.onDemand.Model()), nil
	}
	takePart := func() { r.Base = r.onDemand.Base() }
	return &search{
		derive: func(ctx context.Context, cells int, _ kb.Measure) (kb.Answer, error) {
			defer takePart()
			return r.onDemand.Derive(ctx, cells)
		},
		tradeoff: func(ctx context.Context) (kb.Curve, error) {
			defer takePart()
			return r.onDemand.Tradeoff(ctx)
		},
	}, nil, nil
}

func (r *Reasoner) literals(values map[kb.ID]bool) (literals []string) {
	for id, f := range r.Formulas {
		if value, matters := values[kb.ID(id)]; matters && value {
			literals = append(literals, f.Name)
		} else if matters {
			literals = append(literals, "!"+f.Name)
		}
	}
	return literals
}

const (
	notEntailed = whynot.Reason
	outOfReach  = "the goal is entailed, but these rules cannot reach it with any amount of memory"
)

// whyNotEntailed answers in its own terms a request for a refutation.
func (r *Reasoner) whyNotEntailed() string {
	if r.Classical && r.Formulas[r.Goal].Op == kb.False {
		return "the knowledge base is satisfiable"
	}
	return notEntailed
}

// Derive finds a derivation of the least measure in the given cells or, for 0, in the fewest that work.
func (r *Reasoner) Derive(ctx context.Context, cells int, measure kb.Measure) (*result.Derivation, error) {
	out := &result.Derivation{
		Header: result.NewHeader("derive", r.file), Result: result.Unsettled, Goal: r.Text(r.Goal),
		Classical: r.Classical, Cells: cells, Minimized: [...]string{kb.Steps: "steps", kb.Size: "size"}[measure],
	}
	s, missing, err := r.prepare(ctx, cells)
	if missing != nil {
		out.Result, out.Reason, out.Missing = result.None, r.whyNotEntailed(), missing
		return out, nil
	}
	var answer kb.Answer
	if err == nil {
		answer, err = s.derive(ctx, cells, measure)
	}
	if out.Reason, err = limit.Stop(ctx, err); err != nil {
		return nil, err
	}
	out.AtLeast, out.CellsAtLeast = answer.AtLeast, answer.CellsAtLeast
	switch {
	case answer.Impossible && (cells == 0 || cells >= len(r.Formulas)):
		out.Result, out.Reason = result.None, outOfReach
	case answer.Impossible:
		out.Result, out.Reason = result.None, "the goal follows, but not in "+plural.Count(cells, "cell")
	case answer.Derivation != nil:
		d := answer.Derivation
		out.Result, out.Cells = result.Derived, cmp.Or(cells, answer.Cells)
		out.Steps, out.Size = d.Depth(), d.Size()
		out.Overwrites, out.Derivation = heaviest(d, 0), r.spell(d)
		out.Optimal = [...]int{kb.Steps: out.Steps, kb.Size: out.Size}[measure] <= answer.AtLeast &&
			(cells > 0 || answer.Cells <= answer.CellsAtLeast)
		out.Unchecked, err = r.justify(ctx, out.Derivation)
		return out, cmp.Or(err, r.selfCheck(ctx, d, out.Cells))
	}
	return out, nil
}

// selfCheck replays a derivation by the rules. That takes linear time, so it runs to its end even after a limit.
func (r *Reasoner) selfCheck(ctx context.Context, d kb.Derivation, cells int) error {
	return replay.OwnFault("the derivation", replay.Derivation(context.WithoutCancel(ctx), r.Base, d, cells))
}

// heaviest returns the most that a branch weighs, if an overwrite weighs 1 and a step the given amount.
func heaviest(d kb.Derivation, stepWeight int) (weight int) {
	for _, step := range d {
		deepest := 0
		for _, c := range step.Cases {
			deepest = max(deepest, heaviest(c, stepWeight))
		}
		weight += stepWeight + len(step.Overwrites) + deepest
	}
	return weight
}

// Tradeoff finds the shortest derivation for each size of memory. With all, the curve goes on while more memory
// saves overwrites.
func (r *Reasoner) Tradeoff(ctx context.Context, all bool) (*result.Tradeoff, error) {
	out := &result.Tradeoff{Header: result.NewHeader("tradeoff", r.file), Goal: r.Text(r.Goal), Classical: r.Classical, All: all, Curve: []result.Point{}}
	s, missing, err := r.prepare(ctx, 0)
	if missing != nil {
		out.Complete, out.Reason, out.Missing = true, r.whyNotEntailed(), missing
		return out, nil
	}
	var curve kb.Curve
	if err == nil {
		curve, err = s.tradeoff(ctx)
	}
	out.Complete = err == nil
	out.CellsAtLeast, out.StepsAtLeast = curve.CellsAtLeast, curve.StepsAtLeast
	if out.Reason, err = limit.Stop(ctx, err); err != nil {
		return nil, err
	}
	if out.Complete && len(curve.Points) == 0 {
		out.Reason = outOfReach
	}
	for _, p := range curve.Points {
		if err := r.selfCheck(ctx, p.Derivation, p.Cells); err != nil {
			return nil, err
		}
		if r.Source != nil {
			unchecked, err := r.justify(ctx, r.spell(p.Derivation))
			if err != nil {
				return nil, err
			}
			out.Unchecked = slices.Compact(slices.Sorted(slices.Values(append(out.Unchecked, unchecked...))))
		}
		steps := p.Derivation.Depth()
		out.Curve = append(out.Curve, result.Point{
			Cells: p.Cells, Steps: steps, WithOverwrites: heaviest(p.Derivation, 1), Optimal: steps <= p.AtLeast, AtLeast: p.AtLeast,
		})
	}
	if all && out.Complete && len(out.Curve) > 0 {
		return out, r.spareCells(ctx, s, out)
	}
	return out, nil
}
