package ltl

import (
	"slices"

	"ken.example/ken/internal/lang/property"
)

// class says how much of a path a term is about.
type class uint8

const (
	general       class = iota
	propositional       // the first state, and the step from it
	fairness            // the states that recur: a Boolean combination of GF and FG of propositional terms
)

func (ts *terms) classify(s shape) class {
	switch s.op {
	case property.True, property.False, property.Atom:
		return propositional
	case property.And, property.Or:
		if ts.classes[s.left] == ts.classes[s.right] {
			return ts.classes[s.left]
		}
	case property.Until:
		if s.left == always && ts.isInvariant(s.right) {
			return fairness
		}
	case property.Release:
		if s.left == never && ts.isEventuality(s.right) {
			return fairness
		}
	default:
	}
	return general
}

// isEventuality reports whether a term is F of a propositional one.
func (ts *terms) isEventuality(t term) bool {
	s := ts.shapes[t]
	return s.op == property.Until && s.left == always && ts.classes[s.right] == propositional
}

// isInvariant reports whether a term is G of a propositional one.
func (ts *terms) isInvariant(t term) bool {
	s := ts.shapes[t]
	return s.op == property.Release && s.left == never && ts.classes[s.right] == propositional
}

// isCondition reports whether a term is GF or FG of a propositional one.
func (ts *terms) isCondition(t term) bool {
	op := ts.shapes[t].op
	return ts.classes[t] == fairness && op != property.And && op != property.Or
}

// normal brings fairness to the surface, however it was written. It distributes F over | and G over &,
// and lifts fairness out of path operators, as no prefix of a path matters to it.
func (ts *terms) normal(t term) term {
	if known, ok := ts.normals[t]; ok {
		return known
	}
	n := t
	switch s := ts.shapes[t]; {
	case ts.classes[t] != general:
	case s.op == property.Or || s.op == property.Release:
		n = ts.normal(t.not()).not()
	case s.op == property.And:
		n = ts.and(ts.normal(s.left), ts.normal(s.right))
	case s.op == property.Next:
		rest, fair := ts.separate(ts.normal(s.left))
		n = ts.and(ts.next(rest), fair)
	case s.left == always:
		n = ts.eventually(ts.normal(s.right))
	default:
		rest, fair := ts.separate(ts.normal(s.right))
		n = ts.and(ts.until(ts.normal(s.left), rest), fair)
	}
	ts.normals[t] = n
	return n
}

// eventually returns the normal form of F t, for a normal t.
func (ts *terms) eventually(t term) term {
	goal, others := never, never
	for todo := ts.disjuncts(t); len(todo) > 0; todo = todo[1:] {
		d := todo[0]
		conjuncts := ts.conjuncts(d)
		temporal := slices.DeleteFunc(slices.Clone(conjuncts), func(c term) bool { return ts.classes[c] == propositional })
		switch {
		case len(temporal) == 0:
			goal = ts.or(goal, d)
		case len(temporal) == 1 && ts.isInvariantChoice(temporal[0]): // the negation of G(p -> F q & F r)
			todo = append(todo, ts.distribute(conjuncts, temporal[0])...)
		default:
			rest, fair := ts.separate(d)
			others = ts.or(others, ts.and(ts.until(always, rest), fair))
		}
	}
	return ts.or(ts.until(always, goal), others)
}

// separate takes the fairness out of a conjunction, and joins its invariants into one.
func (ts *terms) separate(t term) (rest, fair term) {
	rest, fair = always, always
	invariant := always
	for _, c := range ts.conjuncts(t) {
		switch {
		case ts.classes[c] == fairness:
			fair = ts.and(fair, c)
		case ts.isInvariant(c):
			invariant = ts.and(invariant, ts.shapes[c].right)
		default:
			rest = ts.and(rest, c)
		}
	}
	return ts.and(rest, ts.apply(property.Globally, invariant, invariant)), fair
}

// isChoice reports whether a term is a disjunction that a tableau would have to guess.
func (ts *terms) isChoice(t term) bool {
	return ts.shapes[t].op == property.Or && ts.classes[t] == general
}

// isInvariantChoice reports whether a term is a disjunction of invariants.
func (ts *terms) isInvariantChoice(t term) bool {
	return ts.isChoice(t) && !slices.ContainsFunc(ts.disjuncts(t), func(d term) bool { return !ts.isInvariant(d) })
}

// distribute returns a conjunction once for each disjunct of a choice in it.
func (ts *terms) distribute(conjuncts []term, choice term) []term {
	others := always
	for _, c := range conjuncts {
		if c != choice {
			others = ts.and(others, c)
		}
	}
	parts := ts.disjuncts(choice)
	for i, d := range parts {
		parts[i] = ts.and(others, d)
	}
	return parts
}

// conjuncts returns the operands of nested conjunctions, sorted.
func (ts *terms) conjuncts(t term) []term {
	isAnd := func(t term) bool { return ts.shapes[t].op == property.And }
	return slices.DeleteFunc(ts.below(t, isAnd), func(t term) bool { return t == always || isAnd(t) })
}

func (ts *terms) disjuncts(t term) []term {
	found := ts.conjuncts(t.not())
	for i := range found {
		found[i] = found[i].not()
	}
	return found
}

// below returns a term and its subterms, sorted. It descends only into the terms for which enter holds.
func (ts *terms) below(t term, enter func(term) bool) []term {
	found, seen := []term{t}, map[term]bool{t: true}
	for i := 0; i < len(found); i++ {
		if !enter(found[i]) {
			continue
		}
		s := ts.shapes[found[i]]
		for _, operand := range [...]term{s.left, s.right} {
			if !seen[operand] {
				seen[operand] = true
				found = append(found, operand)
			}
		}
	}
	slices.Sort(found)
	return found
}

// subterms returns the terms within one for which a test holds, operands first.
func (ts *terms) subterms(t term, test func(term) bool) []term {
	return slices.DeleteFunc(ts.below(t, func(term) bool { return true }), func(t term) bool { return !test(t) })
}
