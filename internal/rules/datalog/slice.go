package datalog

import (
	"cmp"
	"context"
	"slices"

	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/seq"
)

// slice gathers the facts and rules of the relations that the goals depend on, or reports their faults.
func (p *program) slice(ctx context.Context, goals []ruleset.Atom) error {
	var needed []*relation
	seen := make([]bool, len(p.relations))
	for pending := seq.Map(goals, func(a ruleset.Atom) *relation { return p.relations[a.Relation] }); len(pending) > 0; pending = pending[1:] {
		r := pending[0]
		if seen[r.number] {
			continue
		}
		seen[r.number] = true
		needed = append(needed, r)
		p.report(r, ", and the goal depends on it through `"+r.text+"`")
		for _, u := range r.uses {
			pending = append(pending, u.relation)
		}
	}
	if err := p.errs.Err(); err != nil {
		return err
	}
	facts := 0
	for _, r := range needed {
		for _, in := range r.inputs {
			if err := p.load(ctx, r, in); err != nil {
				return err
			}
		}
		facts += len(r.facts)
	}
	p.Facts = slices.Grow(p.Facts, facts)
	for _, r := range needed {
		for _, f := range r.facts {
			p.Facts = append(p.Facts, f.Atom)
		}
		p.Rules = append(p.Rules, r.rules...)
	}
	return p.errs.Err()
}

// report makes errors of what a relation has been charged with.
func (p *program) report(r *relation, consequence string) {
	if refused := p.refusals[r.text]; refused != nil {
		p.errs.Errorf(refused.pos, "%s is not supported%s", refused.what, consequence).
			WithHint(cmp.Or(refused.hint, "a rule base has atoms, negation, comparisons and arithmetic, over symbols and whole numbers"))
	}
	for _, faults := range p.faults[r.text] {
		p.errs.Merge(faults)
	}
}
