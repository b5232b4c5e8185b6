package datalog

import (
	"slices"
	"strconv"
	"strings"
)

// An inline relation whose rules give all their variables values is a relation like any other. One whose rules leave
// some to the caller, as `less(x, y) :- x < y.` does, is open: it may be infinite, so each use is replaced by its rules.

type unfolding uint8

const (
	folded unfolding = iota
	inProgress
	closed
	open
)

// unfold replaces the open atoms in the clauses of a relation.
func (p *program) unfold(r *relation) {
	if r.unfolding != folded {
		return
	}
	r.unfolding = inProgress // which a recursive use takes as closed
	var clauses []clause
	for _, c := range r.clauses {
		for _, alternative := range p.unfoldBody(r, c.body) {
			clauses = append(clauses, clause{head: c.head, body: alternative})
		}
	}
	r.clauses, r.unfolding = clauses, closed
	if r.inline && len(r.inputs) == 0 && slices.ContainsFunc(clauses, p.leavesUnbound) && p.refusals[r.text] == nil && p.faults[r.text] == nil {
		r.unfolding = open
	}
}

func (p *program) leavesUnbound(c clause) bool {
	_, unbound := p.flatten(c)
	return len(unbound) > 0
}

func (p *program) isOpen(l literal) bool {
	if l.role == compared || !p.named[l.text].inline {
		return false
	}
	p.unfold(p.named[l.text])
	return p.named[l.text].unfolding == open
}

func (p *program) unfoldBody(r *relation, c conjunction) body {
	if !slices.ContainsFunc(c, p.isOpen) {
		return body{c}
	}
	unfolded := body{{}}
	for _, l := range c {
		part, past := body{{l}}, excess("")
		if p.isOpen(l) {
			part, past = p.unfoldUse(l)
		}
		if past == "" {
			unfolded, past = unfolded.and(part)
		}
		if past != "" {
			p.refuse(r.text, &refusal{pos: l.pos, what: string(past), hint: "the rules of `" + l.text + "` are written out here, since it is inline"})
			return nil
		}
	}
	return unfolded
}

// hiddenVariable would need a quantifier.
const hiddenVariable excess = "the negation of an inline rule with a variable that the caller does not give"

func (p *program) unfoldUse(l literal) (body, excess) {
	var computed conjunction // arithmetic is named, so that it is not copied
	args := slices.Clone(l.args)
	for i, t := range args {
		if t.variable == anonymous && l.role == absent {
			return nil, hiddenVariable
		}
		if t.isCompound() || t.variable == anonymous {
			args[i] = p.fresh(term{pos: t.pos, variable: anonymous})
			computed = append(computed, equation(args[i], t))
		}
	}
	var cases body
	for _, c := range p.named[l.text].clauses {
		instance, hides := p.instantiate(c, args)
		if hides && l.role == absent {
			return nil, hiddenVariable
		}
		cases = append(cases, instance)
	}
	if l.role == absent {
		var past excess
		if cases, past = cases.not(); past != "" {
			return nil, past
		}
	}
	return body{computed}.and(cases)
}

// instantiate returns the condition under which a clause concludes its head with some arguments, and whether
// that has variables of its own.
func (p *program) instantiate(c clause, args []term) (condition conjunction, hides bool) {
	values := map[string]term{}
	var others []int
	for i, t := range c.head.args {
		if _, repeated := values[t.variable]; t.variable == "" || repeated {
			others = append(others, i)
		} else if t.variable != anonymous {
			values[t.variable] = args[i]
		}
	}
	rename := func(t term) term {
		if t.variable == anonymous {
			return t
		}
		if _, known := values[t.variable]; !known {
			values[t.variable], hides = p.fresh(t), true
		}
		return values[t.variable]
	}
	condition = c.body.replace(rename)
	for _, i := range others {
		condition = append(condition, equation(args[i], c.head.args[i].replace(rename)))
	}
	return condition, hides
}

// fresh renames a variable apart from all others, by a suffix that no program can write.
func (p *program) fresh(t term) term {
	p.renamed++
	t.variable = writtenName(t.variable) + "#" + strconv.Itoa(p.renamed)
	return t
}

func writtenName(variable string) string {
	name, _, _ := strings.Cut(variable, "#")
	return name
}
