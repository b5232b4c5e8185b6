package pddl

import (
	"context"
	"slices"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/support/components"
	"ken.example/ken/internal/support/seq"
)

// Derived predicates are those of PDDL 2.2, stratified as in Thiébaux, Hoffmann and Nebel, "In Defense of PDDL Axioms", 2005.

// rule makes its predicate true of the values of vars that satisfy body. The types of vars are its own, whatever
// :predicates says, but all the rules of a predicate give them the same names.
type rule struct {
	vars []*term
	body formula
}

// declareDerived marks the head of a rule, which :predicates need not list.
func (r *reader) declareDerived(section node) {
	if !r.operands(section, 2) {
		return
	}
	head := section.items[1]
	if r.predicates.byName[head.head()] == nil {
		r.declareSymbol(&r.predicates, head, "predicate such as (at ?x)")
	}
	if p := r.predicates.byName[head.head()]; p != nil {
		p.isDerived = true
	}
}

func (r *reader) rule(section node) {
	if len(section.items) != 3 || r.predicates.byName[section.items[1].head()] == nil {
		return // declareDerived has said why
	}
	head := section.items[1]
	p := r.predicates.byName[head.head()]
	vars, leave := r.bind(node{items: head.items[1:]})
	defer leave()
	if !r.takes(head.items[0], len(p.params), len(vars)) {
		return
	} else if len(p.rules) > 0 {
		defer r.rename(vars, p.rules[0].vars)()
	}
	if body := r.formula(section.items[2]); !hasEmptyRange(vars) {
		p.rules = append(p.rules, rule{vars: vars, body: body})
	}
}

// refuseDerived reports an atom of a derived predicate in a place that sets atoms.
func (r *reader) refuseDerived(atom formula, place string) {
	if p := atom.predicate; p != nil && p.isDerived {
		r.errs.Errorf(atom.span.Pos, "%s is derived, so it cannot be in %s", p.name, place).WithHint("only its :derived rules make it true")
	}
}

// derivedLiterals returns the atoms of derived predicates in f, each negated if it occurs negatively.
func derivedLiterals(f formula, isNegated bool) (literals []formula) {
	if f.op == atomic && f.predicate.isDerived {
		if isNegated {
			f = negate(f)
		}
		return []formula{f}
	}
	for i, part := range f.parts {
		literals = append(literals, derivedLiterals(part, isNegated != (f.op == not || f.op == imply && i == 0))...)
	}
	return literals
}

// checkStrata refuses recursion through negation.
func (r *reader) checkStrata(ctx context.Context) error {
	predicates, number := r.predicates.all, map[*predicate]int{}
	reads := make([][]formula, len(predicates))
	for i, p := range predicates {
		number[p] = i
		for _, rule := range p.rules {
			reads[i] = append(reads[i], derivedLiterals(rule.body, false)...)
		}
	}
	edges := func(v, i int) (int, bool) {
		if i == len(reads[v]) {
			return 0, false
		}
		return number[reads[v][i].unsigned().predicate], true
	}
	component := make([]*predicate, len(predicates)) // named by one of its members
	return components.Walk(ctx, len(predicates), edges, func(members []int32, _ bool) {
		for _, v := range members {
			component[v] = predicates[members[0]]
		}
		for _, v := range members {
			isCircular := func(l formula) bool { return l.op == not && component[number[l.parts[0].predicate]] == component[v] }
			if i := slices.IndexFunc(reads[v], isCircular); i >= 0 {
				r.errs.Errorf(reads[v][i].unsigned().span.Pos, "%s depends on itself through a negation of this atom, so the rules are not stratified", predicates[v].name).
					WithHint("a recursive rule may use its own predicates only positively, and imply negates its first part")
			}
		}
	})
}

// define declares a derived predicate as the disjunction of its rules.
func (l *lowering) define(p *predicate) {
	head := l.head(p)
	if len(p.rules) > 0 {
		head.Params = l.binders(p.rules[0].vars)
	}
	cases := seq.Map(p.rules, func(r rule) formula { return join(and, l.guard(r.vars), r.body) })
	l.declare(p.span, &syntax.Derived{Head: head, Body: l.formula(p.span, join(or, cases...))})
}
