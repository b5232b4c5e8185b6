package theory

import (
	"slices"

	"ken.example/ken/internal/support/seq"
)

// holds returns the condition that a normal formula is known. No belief is empty, so a constant is itself.
func holds(f Formula) Condition {
	if b, constant := f.(Bool); constant {
		return decided(bool(b))
	}
	return Known{Formula: f}
}

func decided(truth bool) Condition {
	if truth {
		return AllOf{}
	}
	return AnyOf{}
}

func isAlways(c Condition) bool {
	all, ok := c.(AllOf)
	return ok && len(all) == 0
}

func isNever(c Condition) bool {
	some, ok := c.(AnyOf)
	return ok && len(some) == 0
}

func allOf(cs ...Condition) Condition { return flatten[AllOf](cs, isNever) }
func anyOf(cs ...Condition) Condition { return flatten[AnyOf](cs, isAlways) }

// flatten joins conditions as a J that has no J and no constant among its operands.
func flatten[J interface {
	AllOf | AnyOf
	Condition
}](cs []Condition, absorbs func(Condition) bool) Condition {
	var flat J
	for _, c := range cs {
		if absorbs(c) {
			return c
		} else if nested, ok := c.(J); ok {
			flat = append(flat, nested...)
		} else {
			flat = append(flat, c)
		}
	}
	if len(flat) == 1 {
		return flat[0]
	}
	return flat
}

func unless(c Condition) Condition {
	if isAlways(c) || isNever(c) {
		return decided(isNever(c))
	} else if not, ok := c.(Unless); ok {
		return not.Cond
	}
	return Unless{Cond: c}
}

// conjuncts returns the operands of c if it is an AllOf, else c alone.
func conjuncts(c Condition) []Condition {
	if all, ok := c.(AllOf); ok {
		return all
	}
	return []Condition{c}
}

// Quantify says that some values of vars satisfy c. Each variable is bound around just the conjuncts that read it.
func Quantify(vars []*Variable, c Condition) Condition {
	for _, v := range slices.Backward(vars) {
		var inside, outside []Condition
		for _, part := range conjuncts(c) {
			if Mentions(Read(part), []*Variable{v}) {
				inside = append(inside, part)
			} else {
				outside = append(outside, part)
			}
		}
		if inside != nil { // no sort is empty
			c = allOf(append(outside, ForSome{Vars: []*Variable{v}, Cond: allOf(inside...)})...)
		}
	}
	return c
}

// Read returns the formula that says of one world what c says of the belief with no other. It is not in normal form,
// and so reads all that c does.
func Read(c Condition) Formula {
	switch c := c.(type) {
	case Known:
		return c.Formula
	case Unless:
		return Not{Read(c.Cond)}
	case AllOf:
		return And(seq.Map(c, Read))
	case AnyOf:
		return Or(seq.Map(c, Read))
	case ForSome:
		return Exists{Vars: c.Vars, Body: Read(c.Cond)}
	}
	return Bool(true) // there is no condition
}

// Condition substitutes in a condition, and simplifies it.
func (s Substitution) Condition(c Condition) Condition {
	switch c := c.(type) {
	case Known:
		c.Formula = s.Formula(c.Formula)
		if b, constant := c.Formula.(Bool); constant {
			return decided(bool(b))
		}
		return c
	case Unless:
		return unless(s.Condition(c.Cond))
	case AllOf:
		return allOf(seq.Map(c, s.Condition)...)
	case AnyOf:
		return anyOf(seq.Map(c, s.Condition)...)
	case ForSome:
		return Quantify(c.Vars, s.Condition(c.Cond))
	}
	return c
}

// separate divides a condition into a normal formula that must be known, and the conjuncts that cannot be put so.
func separate(c Condition) (known Formula, rest Condition) {
	var formulas []Formula
	var others []Condition
	for _, part := range conjuncts(c) {
		not, _ := part.(Unless)
		if k, ok := part.(Known); ok && !k.Possible {
			formulas = append(formulas, k.Formula)
		} else if k, ok := not.Cond.(Known); ok && k.Possible {
			formulas = append(formulas, Negation(k.Formula))
		} else {
			others = append(others, part)
		}
	}
	return Conjoin(formulas...), allOf(others...)
}
