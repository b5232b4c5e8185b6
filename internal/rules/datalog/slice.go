package datalog

import (
	"context"

	"ken.example/ken/internal/rules/ruleset"
)

// slice gathers the facts and rules of the relations that the goals depend on.
func (p *program) slice(ctx context.Context, goals []ruleset.Atom) error {
	seen := make([]bool, len(p.relations))
	for pending := append([]ruleset.Atom(nil), goals...); len(pending) > 0; pending = pending[1:] {
		r := p.relations[pending[0].Relation]
		if seen[r.number] {
			continue
		}
		seen[r.number] = true
		if refused := p.refusals[r.text]; refused != nil {
			p.errs.Errorf(refused.pos, "%s is not supported, and the goal depends on it through `%s`", refused.what, r.text).
				WithHint("a rule base has only atoms and comparisons, over symbols and whole numbers")
			continue
		}
		for _, in := range r.inputs {
			if err := p.load(ctx, r, in); err != nil {
				return err
			}
		}
		for _, f := range r.facts {
			p.Facts = append(p.Facts, f.Atom)
		}
		p.Rules = append(p.Rules, r.rules...)
		for _, rule := range r.rules {
			pending = append(pending, rule.Body...)
		}
	}
	return p.errs.Err()
}
