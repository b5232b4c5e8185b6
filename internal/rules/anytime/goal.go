package anytime

import (
	"context"
	"slices"

	"ken.example/ken/internal/rules/horn"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/ruleset"
)

// follows reports whether a conjunct of the goal can be derived. No step concludes an implication, so one must be in K.
func (p *part) follows(ctx context.Context, conjunct kb.ID) (bool, error) {
	if n := p.nodes[conjunct]; n.atom != nil {
		return p.model.Follows(ctx, n.Atom)
	}
	f := *p.formula(conjunct)
	for i, rule := range p.Program.Rules {
		values := unbound(&rule)
		if p.Bodies[i] == nil || !p.matchAtom(rule.Head, f.Right, values) || !p.matchBody(&rule, p.Bodies[i], f.Left, values) {
			continue
		}
		conditions := horn.Conjunction{Absent: rule.Absent, Comparisons: rule.Comparisons, Values: values}
		if found, err := p.model.Solutions(ctx, conditions, 1); len(found) > 0 {
			p.know(conjunct)
			return true, nil
		} else if err != nil {
			return false, err
		}
	}
	return false, nil
}

func unbound(r *ruleset.Rule) []ruleset.Term {
	return slices.Repeat([]ruleset.Term{ruleset.Unbound}, r.Variables)
}

// matchBody extends values so that a body of a rule is a given formula, and reports whether it can.
func (p *part) matchBody(r *ruleset.Rule, b *ruleset.Grouping, id kb.ID, values []ruleset.Term) bool {
	if b.Left == nil {
		return p.matchAtom(r.Body[b.Atom], id, values)
	}
	f := p.formula(id)
	return f.Op == kb.And && p.matchBody(r, b.Left, f.Left, values) && p.matchBody(r, b.Right, f.Right, values)
}

func (p *part) matchAtom(pattern ruleset.Atom, id kb.ID, values []ruleset.Term) bool {
	a := p.nodes[id].atom
	if a == nil || a.Relation != pattern.Relation {
		return false
	}
	for i, t := range pattern.Args {
		if value := t.In(values); value == ruleset.Unbound {
			values[^t] = a.Args[i]
		} else if value != a.Args[i] {
			return false
		}
	}
	return true
}
