package datalog

import (
	"context"

	"ken.example/ken/internal/rules/horn"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/source"
)

// Base grounds the part of a program that matters to a goal.
func Base(ctx context.Context, file *source.File, goal string, files Files) (*kb.Base, error) {
	q, err := Read(ctx, file, goal, files)
	if err != nil {
		return nil, err
	}
	part, err := horn.Ground(ctx, q.Program, q.Atoms)
	if err != nil {
		return nil, err
	}
	known, err := q.read.formulas(ctx, q.Omega, q.Program.Rules, part)
	if err != nil {
		return nil, err
	}
	lookalikes, err := q.read.lookalikes(ctx, q.Atoms, q.Program.Rules, part)
	if err != nil {
		return nil, err
	}
	return &kb.Base{Formulas: q.Omega.Formulas, Known: known, Goal: q.Goal, Lookalikes: lookalikes}, nil
}

// formulas returns K, in which `h :- a, b, c.` is `a & b & c -> h`.
func (p *program) formulas(ctx context.Context, omega *kb.Builder, rules []ruleset.Rule, part horn.Part) ([]kb.ID, error) {
	var known []kb.ID
	seen := map[kb.ID]bool{}
	know := func(id kb.ID) {
		if !seen[id] {
			seen[id] = true
			known = append(known, id)
		}
	}
	for _, fact := range part.Facts {
		know(omega.Atom(p.Spell(fact)))
	}
	for _, instance := range part.Instances {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		rule, body := rules[instance.Rule], kb.None
		for i, a := range rule.Body {
			if next := omega.Atom(p.Spell(a.In(instance.Values))); i == 0 {
				body = next
			} else {
				body = omega.Compound(kb.And, body, next)
			}
		}
		formula := omega.Atom(p.Spell(rule.Head.In(instance.Values)))
		if body != kb.None {
			formula = omega.Compound(kb.Implies, body, formula)
		}
		know(formula)
	}
	return known, nil
}
