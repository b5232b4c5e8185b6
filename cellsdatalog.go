package ken

import (
	"context"

	"ken.example/ken/internal/ask/reasoner"
	"ken.example/ken/internal/rules/anytime"
	"ken.example/ken/internal/rules/datalog"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/kbfile"
	"ken.example/ken/internal/support/limit"
)

// askProgram grounds, for each formula by itself, its cone of influence in a Datalog program: the part of K from
// which what it names can be derived.
//
// That keeps every verdict of the whole K, which may be infinite. To hold a formula outside the cone is as good as a
// free cell, since any step may overwrite it, and to write one is to idle or to forget. So dropping such formulas
// from a memory is a bisimulation.
func (r *Reasoner) askProgram(ctx context.Context, formulas []string) ([]reasoner.Asked, error) {
	file := r.base.file
	opened, err := datalog.Open(ctx, file, programFiles{base: r.base})
	if err != nil {
		return nil, limit.Cause(ctx, blameKind(err, file, DatalogKind))
	}
	questions := make([]*kbfile.Question, len(formulas))
	for i, formula := range formulas {
		if questions[i], err = kbfile.Ask(opened.Atom, r.Goal, formula); err != nil {
			return nil, err
		}
	}
	program, err := opened.Load(ctx)
	if err != nil {
		return nil, limit.Cause(ctx, err)
	}
	asked := make([]reasoner.Asked, len(questions))
	for i, q := range questions {
		cone := anytime.Source{Program: program, Omega: q.Omega, Goal: q.Goal}
		for _, f := range q.Omega.Formulas {
			if f.Op == kb.Atom {
				cone.Atoms = append(cone.Atoms, opened.Named[f.Name])
			}
		}
		base, err := anytime.Whole(ctx, cone)
		if _, fault := limit.Stop(ctx, err); fault != nil {
			return nil, fault
		}
		asked[i] = reasoner.Asked{Base: base, Property: q.Properties[0], Unground: limit.Cause(ctx, err)}
	}
	return asked, nil
}
