package theory

import (
	"slices"

	"ken.example/ken/internal/support/seq"
)

// Normal returns f in negation normal form, simplified. Not remains only on Atom, Equal, Less, AtLeast,
// Extension and Does. Iff stays, since spelling it out doubles a formula at every level.
func Normal(f Formula) Formula { return Rewrite(f, keepLeaf) }

// Negation returns the normal form of !f.
func Negation(f Formula) Formula { return Normal(Not{f}) }

func keepLeaf(f Formula) Formula { return f }

// Rewrite returns the normal form of f with each Atom, Equal, Less, Extension and Does replaced by what
// leaf makes of it. It does not look inside their terms.
func Rewrite(f Formula, leaf func(Formula) Formula) Formula { return rewriter(leaf).normal(f, true) }

type rewriter func(Formula) Formula

// normal returns the normal form of f or, unless positive, of its negation.
func (leaf rewriter) normal(f Formula, positive bool) Formula {
	switch f := f.(type) {
	case Bool:
		return Bool(bool(f) == positive)
	case Not:
		return leaf.normal(f.Body, !positive)
	case And:
		return junction(leaf.each(f, positive), positive)
	case Or:
		return junction(leaf.each(f, positive), !positive)
	case Iff:
		return equivalence(leaf.normal(f.Left, true), leaf.normal(f.Right, positive))
	case Exists:
		return quantify(f.Vars, leaf.normal(f.Body, positive), !positive)
	case Forall:
		return quantify(f.Vars, leaf.normal(f.Body, positive), positive)
	case AtLeast:
		if f.N == 1 {
			return leaf.normal(Exists{Vars: f.Vars, Body: f.Body}, positive)
		}
		body := leaf.normal(f.Body, true)
		if b, constant := body.(Bool); f.N <= 0 || constant && !bool(b) {
			return Bool((f.N <= 0) == positive)
		}
		return literal(AtLeast{N: f.N, Vars: f.Vars, Body: body}, positive)
	case Atom, Equal, Less, Extension, Does:
	}
	replaced := leaf(f)
	switch replaced.(type) {
	case Atom, Equal, Less, Extension, Does:
		return literal(replaced, positive)
	case Bool, Not, And, Or, Iff, Exists, Forall, AtLeast:
	}
	return rewriter(keepLeaf).normal(replaced, positive)
}

func (leaf rewriter) each(fs []Formula, positive bool) []Formula {
	return seq.Map(fs, func(f Formula) Formula { return leaf.normal(f, positive) })
}

func literal(f Formula, positive bool) Formula {
	f = foldLeaf(f)
	if b, constant := f.(Bool); constant {
		return Bool(bool(b) == positive)
	} else if positive {
		return f
	}
	return Not{f}
}

func equivalence(left, right Formula) Formula {
	if b, ok := left.(Bool); ok {
		return rewriter(keepLeaf).normal(right, bool(b))
	}
	if b, ok := right.(Bool); ok {
		return rewriter(keepLeaf).normal(left, bool(b))
	}
	return Iff{Left: left, Right: right}
}

// Conjoin returns the conjunction of normal formulas, in normal form.
func Conjoin(fs ...Formula) Formula { return junction(fs, true) }

// Disjoin returns the disjunction of normal formulas, in normal form.
func Disjoin(fs ...Formula) Formula { return junction(fs, false) }

// junction makes a flat conjunction if `and` is set, or else a disjunction, with no constant among its operands.
func junction(fs []Formula, and bool) Formula {
	var flat []Formula
	for _, f := range fs {
		if b, ok := f.(Bool); !ok {
			flat = append(flat, juncts(f, and)...)
		} else if bool(b) != and {
			return b
		}
	}
	switch {
	case len(flat) == 0:
		return Bool(and)
	case len(flat) == 1:
		return flat[0]
	case and:
		return And(flat)
	}
	return Or(flat)
}

// Conjuncts returns the operands of f if it is a conjunction, else f alone.
func Conjuncts(f Formula) []Formula { return juncts(f, true) }

// juncts returns the conjuncts of f if `and` is set, or else its disjuncts.
func juncts(f Formula, and bool) []Formula {
	if g, ok := f.(And); ok && and {
		return g
	}
	if g, ok := f.(Or); ok && !and {
		return g
	}
	return []Formula{f}
}

// Some returns the existential closure of a normal formula over vars, in normal form.
func Some(vars []*Variable, body Formula) Formula { return quantify(vars, body, false) }

// quantify binds vars in a normal formula. It pushes the quantifier inwards (miniscoping), and solves
// `exists x. x = t & …` for x (the one-point rule), which is what turns an axiom about `does move(r, x, l)` into a
// condition on the action's own arguments.
func quantify(vars []*Variable, body Formula, universal bool) Formula {
	if parts := juncts(body, universal); len(parts) > 1 {
		scoped := seq.Map(parts, func(part Formula) Formula { return quantify(vars, part, universal) })
		return junction(scoped, universal)
	}
	var inside, outside []Formula
	var used []*Variable
	for _, part := range juncts(body, !universal) {
		if v, t, ok := definition(part, vars, universal); ok {
			return quantify(vars, Substitute(body, map[*Variable]Term{v: t}), universal)
		}
		bound := slices.DeleteFunc(FreeVariables(part), func(v *Variable) bool { return !slices.Contains(vars, v) })
		if len(bound) == 0 {
			outside = append(outside, part)
		} else {
			inside = append(inside, part)
			used = append(used, bound...)
		}
	}
	if len(inside) == 0 {
		return body // no sort is empty
	}
	vars = slices.DeleteFunc(slices.Clone(vars), func(v *Variable) bool { return !slices.Contains(used, v) })
	if universal {
		return Disjoin(append(outside, Forall{Vars: vars, Body: Disjoin(inside...)})...)
	}
	return Conjoin(append(outside, Exists{Vars: vars, Body: Conjoin(inside...)})...)
}

// definition recognises v = t, or its negation, for one of vars.
func definition(f Formula, vars []*Variable, negated bool) (*Variable, Term, bool) {
	if negated {
		not, _ := f.(Not)
		f = not.Body
	}
	if eq, ok := f.(Equal); ok {
		for _, sides := range [][2]Term{{eq.Left, eq.Right}, {eq.Right, eq.Left}} {
			if v, ok := sides[0].(*Variable); ok && slices.Contains(vars, v) && IsPlainMember(sides[1], v.Sort) {
				return v, sides[1], true
			}
		}
	}
	return nil, nil, false
}

// IsPlainMember reports whether t is a variable or a literal, and is always in the sort.
func IsPlainMember(t Term, s *Sort) bool {
	if v, ok := t.(*Variable); ok {
		return v.Sort == s || s.Numeric && v.Sort.Numeric && s.Range.Includes(v.Sort.Range)
	}
	o, ok := Literal(t)
	return ok && s.Has(o)
}
