package horn

import (
	"slices"

	"ken.example/ken/internal/rules/ruleset"
)

// An overflow leaves rows out of a component, so that its closure cannot say that anything is absent. Yet the rows
// in question are often far from it: Pascal's triangle overflows only from its 67th row on. The envelope of the
// component is its rules without the comparisons that overflowed and the columns that depend on those. It has a row
// for each that should follow, so a query that matches none is answered, and that keeps demand from running away.

// envelope is the image of a relation in the envelope of its component.
type envelope struct {
	*relation
	kept columns // the others hold 0
}

// excludes reports whether it is certain that a query has no answer.
func (v envelope) excludes(bound columns, query []term) bool {
	if v.relation == nil || v.whole == nil {
		return false
	}
	var space [keySpace]term
	return !v.whole.has(bound&v.kept, v.arity, v.kept.among(bound).pick(space[:0], query))
}

func (v envelope) image(args []term) ruleset.Atom {
	args = slices.Clone(args)
	for i := range args {
		if v.kept>>i&1 == 0 {
			args[i] = 0
		}
	}
	return ruleset.Atom{Relation: v.number, Args: args}
}

// envelop makes the envelope of a component.
func (p *program) envelop(c *component, overflowed map[*ruleset.Comparison]bool) {
	c.envelope = &component{number: c.number, needs: c.needs, isEnvelope: true}
	for _, r := range c.members {
		image := &relation{number: len(p.relations), arity: r.arity, name: r.name, component: c.envelope}
		p.relations, c.envelope.members = append(p.relations, image), append(c.envelope.members, image)
		r.envelope = envelope{relation: image, kept: every(r.arity)}
	}
	for again := true; again; {
		again = false
		for _, r := range c.members {
			for _, number := range r.rules {
				_, bound := p.relax(&p.rules[number], overflowed)
				if lost := r.envelope.kept &^ boundColumns(p.rules[number].Head.Args, bound); lost != 0 {
					r.envelope.kept, again = r.envelope.kept&^lost, true
				}
			}
		}
	}
	for _, r := range c.members {
		v := r.envelope
		for row := range r.facts.count {
			v.facts.add(v.image(r.facts.at(row)).Args)
		}
		for _, number := range r.rules {
			rule, _ := p.relax(&p.rules[number], overflowed)
			rule.Head = v.image(rule.Head.Args)
			v.rules, p.rules = append(v.rules, len(p.rules)), append(p.rules, rule)
		}
	}
}

// relax returns a rule with its body moved into the envelope, and the variables that still get a value.
func (p *program) relax(rule *ruleset.Rule, overflowed map[*ruleset.Comparison]bool) (ruleset.Rule, variables) {
	relaxed := ruleset.Rule{Head: rule.Head, Variables: rule.Variables}
	before, after := make(variables, rule.Variables), make(variables, rule.Variables)
	for _, a := range rule.Body {
		before.add(a.Args...)
		if v := p.relation(a).envelope; v.relation != nil {
			after.add(v.kept.pick(nil, a.Args)...)
			a = v.image(a.Args)
		} else {
			after.add(a.Args...)
		}
		relaxed.Body = append(relaxed.Body, a)
	}
	for i, c := range rule.Comparisons {
		if !overflowed[&rule.Comparisons[i]] {
			relaxed.Comparisons = append(relaxed.Comparisons, c)
		}
	}
	before.addSolved(rule.Comparisons)
	after.addSolved(relaxed.Comparisons)
	for _, a := range rule.Absent {
		if boundColumns(a.Args, before) == boundColumns(a.Args, after) {
			relaxed.Absent = append(relaxed.Absent, a)
		}
	}
	return relaxed, after
}
