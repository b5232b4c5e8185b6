// Package datalog reads a program in Soufflé's syntax as a rule base for one goal.
//
// A recursive descent (lexer.go, parser.go) reads directives and clauses (directive.go, clause.go). A feature
// with no meaning as a rule base, such as negation, is recorded as a refusal, which is an error only if the goal
// depends on it. Names are then resolved and typed (program.go), and clauses become rules of package horn
// (rule.go). The relations that the goal (goal.go) depends on are loaded (facts.go) and ground on demand. If the
// goal does not follow, rows whose spelling may be the cause are pointed out (lookalike.go).
package datalog

import (
	"context"

	"ken.example/ken/internal/rules/horn"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/source"
)

// Base grounds the part of a program that matters to a goal. It calls facts for each input that the
// goal depends on. Faults in the input are returned as source.Errors.
func Base(ctx context.Context, file *source.File, goal string, facts FactReader) (*kb.Base, error) {
	var errs source.Collector
	tree := parse(file, &errs)
	if err := errs.Err(); err != nil {
		return nil, err
	}
	p := resolve(tree, &errs)
	if err := errs.Err(); err != nil {
		return nil, err
	}
	if goal == "" {
		return nil, p.noGoal(file)
	}
	goalFile, err := source.Decode("goal", []byte(goal))
	if err != nil {
		return nil, err
	}
	var omega kb.Builder
	goalID, goals := p.readGoal(goalFile, &omega)
	if err := errs.Err(); err != nil {
		return nil, err
	}
	needed, err := p.slice(ctx, goals, facts)
	if err != nil {
		return nil, err
	}
	part, err := horn.Ground(ctx, &needed, goals)
	if err != nil {
		return nil, err
	}
	known, err := p.formulas(ctx, &omega, needed.Rules, part)
	if err != nil {
		return nil, err
	}
	lookalikes, err := p.lookalikes(ctx, goals, needed.Rules, part)
	if err != nil {
		return nil, err
	}
	return &kb.Base{Formulas: omega.Formulas, Known: known, Goal: goalID, Lookalikes: lookalikes}, nil
}

// slice gathers the facts and rules of the relations that the goals depend on.
func (p *program) slice(ctx context.Context, goals []ruleset.Atom, facts FactReader) (ruleset.Program, error) {
	needed := ruleset.Program{Constants: &p.numbered}
	for _, r := range p.relations {
		needed.Relations = append(needed.Relations, ruleset.Relation{Name: r.text})
	}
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
			if err := p.load(ctx, r, in, facts); err != nil {
				return needed, err
			}
		}
		for _, f := range r.facts {
			needed.Facts = append(needed.Facts, f.Atom)
		}
		needed.Rules = append(needed.Rules, r.rules...)
		for _, rule := range r.rules {
			pending = append(pending, rule.Body...)
		}
	}
	return needed, p.errs.Err()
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
		know(omega.Atom(p.name(fact)))
	}
	for _, instance := range part.Instances {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		rule, body := rules[instance.Rule], kb.None
		for i, a := range rule.Body {
			if next := omega.Atom(p.name(a.In(instance.Values))); i == 0 {
				body = next
			} else {
				body = omega.Compound(kb.And, body, next)
			}
		}
		formula := omega.Atom(p.name(rule.Head.In(instance.Values)))
		if body != kb.None {
			formula = omega.Compound(kb.Implies, body, formula)
		}
		know(formula)
	}
	return known, nil
}
