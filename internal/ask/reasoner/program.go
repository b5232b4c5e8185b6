package reasoner

import (
	"context"
	"slices"
	"strings"

	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/recheck/rulebase"
	"ken.example/ken/internal/rules/horn"
	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// The plain evaluator does at most plainWork, and less if a unit of bytesPerWork would not fit in memory.
const (
	plainWork    = 4_000_000
	bytesPerWork = 256
)

func (r *Reasoner) newRechecker() *rulebase.K {
	s := r.Source
	return rulebase.New(rulebase.Source{
		Program: s.Program, Bodies: s.Bodies, Bare: s.Bare, Formulas: r.Formulas, Goal: s.Goal, Atoms: s.Atoms, Idle: s.Idle,
		Engine: r.engine, Work: min(plainWork, r.limits.WithDefaults().Memory/bytesPerWork+1),
	})
}

func (r *Reasoner) rechecker() *rulebase.K {
	if r.plain == nil {
		r.plain = r.newRechecker()
	}
	return r.plain
}

// engine answers what the plain evaluator leaves open.
func (r *Reasoner) engine(p *ruleset.Program) rulebase.Search {
	model := r.onDemand.Model()
	if p != r.Source.Program {
		model = horn.NewModel(p)
	}
	return func(ctx context.Context, a ruleset.Atom) (bool, error) {
		pattern := ruleset.Atom{Relation: a.Relation, Args: slices.Clone(a.Args)}
		for i, t := range a.Args {
			if t < 0 {
				pattern.Args[i] = ruleset.Variable(i)
			}
		}
		found, err := model.Matching(ctx, pattern, 1)
		if len(found) > 0 {
			return true, nil
		}
		return false, limit.Cause(ctx, err)
	}
}

// justify checks what a new derivation reads against the program, if there is one, and fills in the absent atoms. It
// returns those that a limit left unchecked.
func (r *Reasoner) justify(ctx context.Context, steps []result.DerivationStep) (unchecked []string, err error) {
	if r.Source == nil {
		return nil, nil
	}
	ctx, stop := limit.WithGrace(ctx)
	defer stop()
	unchecked, err = r.rechecker().Justify(ctx, steps)
	return unchecked, replay.OwnFault("the derivation", err)
}

// reportAbsent says how the absent atoms of a valid derivation have been checked.
func (r *Reasoner) reportAbsent(out *replay.Report, steps []result.DerivationStep) {
	if !slices.ContainsFunc(steps, func(s result.DerivationStep) bool { return len(s.Absent) > 0 }) {
		return
	}
	how := "evaluated the program by the plain semantics"
	if searched := r.rechecker().Unconfirmed(steps); len(searched) > 0 {
		how = "searched again for " + strings.Join(searched, ", ") + ", where the plain semantics met its limit"
	}
	out.Add("absent atoms", how+", and none of them follows", nil)
}

func (r *Reasoner) followsFromProgram(ctx context.Context, added []string) (follows, isPlain bool, err error) {
	k := r.newRechecker()
	if len(added) > 0 {
		if err := k.Assume(ctx, added); err != nil {
			return false, false, err
		}
	}
	return k.GoalFollows(ctx)
}
