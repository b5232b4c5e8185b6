package shorten

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// form is a kind of normal form. One that goes by value has a term or a clause for each value of a function that matters,
// in place of one that rules out the others.
type form struct{ isCNF, byValue bool }

// normal returns a formula that agrees with the factor where care is true, if it finds one with so few literals.
func (s *search) normal(f form, care theory.Branch, room int) (clauses []Constraint, fits bool) {
	if !f.isCNF {
		terms, fits := s.cover(s.whole, s.choose(care, s.whole, theory.Accept), f.byValue, room)
		return []Constraint{{Terms: terms, Least: 1, Most: len(terms)}}, fits
	}
	terms, fits := s.cover(s.without(care, s.whole), s.without(theory.Accept, s.whole), f.byValue, room)
	return negated(terms), fits
}

// negated returns the clauses that rule out some terms.
func negated(terms []Term) (clauses []Constraint) {
	for _, t := range terms {
		c := Constraint{Least: 1, Most: len(t)}
		for _, l := range t {
			c.Terms = append(c.Terms, Term{{Fact: l.Fact, Value: !l.Value}})
		}
		clauses = append(clauses, c)
	}
	return clauses
}

// sum is a set of terms: those that need a fact to be false, those that need it true, and the others.
type sum struct {
	diagram         theory.Branch
	terms, literals int
	fact            int
	parts           [3]*sum // nil in a constant
}

// cover returns an irredundant sum of prime terms that lies between two functions (Minato, "Fast generation of
// prime-irredundant covers from binary decision diagrams", IEICE Transactions on Fundamentals, 1993).
func (s *search) cover(lower, upper theory.Branch, byValue bool, room int) (terms []Term, fits bool) {
	fits = room >= 0
	never, always := &sum{diagram: theory.Reject}, &sum{diagram: theory.Accept, terms: 1}
	known := map[[2]theory.Branch]*sum{}
	whatever := s.forAllValues()
	var between func(lower, upper theory.Branch) *sum
	between = func(lower, upper theory.Branch) *sum {
		if lower == theory.Reject || !fits || !s.Spend(1) {
			return never
		} else if upper == theory.Accept {
			return always
		} else if found := known[[2]theory.Branch{lower, upper}]; found != nil {
			return found
		}
		fact := min(s.top(lower), s.top(upper))
		l0, l1 := s.cofactors(lower, fact)
		u0, u1 := s.cofactors(upper, fact)
		shared := u0
		if byValue && s.rivals[fact] != nil {
			shared = whatever(u0, s.rivals[fact])
		}
		ifFalse, ifTrue := between(s.without(l0, u1), u0), between(s.without(l1, shared), u1)
		others := between(s.or(s.without(l0, ifFalse.diagram), s.without(l1, ifTrue.diagram)), s.and(u0, u1))
		own := ifFalse.terms + ifTrue.terms
		found := &sum{
			diagram: s.or(s.decide(fact, ifFalse.diagram, ifTrue.diagram), others.diagram),
			terms:   own + others.terms, literals: own + ifFalse.literals + ifTrue.literals + others.literals,
			fact: fact, parts: [3]*sum{ifFalse, ifTrue, others},
		}
		known[[2]theory.Branch{lower, upper}], fits = found, fits && found.literals <= room
		return found
	}
	if all := between(lower, upper); fits && s.Err() == nil {
		return all.appendTo(nil, nil), true
	}
	return nil, false
}

// forAllValues returns a function that quantifies one of the lists in rivals universally, and remembers its results.
func (s *search) forAllValues() (forAll func(theory.Branch, []int) theory.Branch) {
	known := map[[2]int]theory.Branch{}
	forAll = func(b theory.Branch, facts []int) theory.Branch {
		d, key := s.all.At(b), [2]int{int(b), facts[0]}
		if d.Fact > facts[len(facts)-1] || !s.Spend(1) {
			return b
		} else if found, ok := known[key]; ok {
			return found
		}
		ifFalse, ifTrue := forAll(d.IfFalse, facts), forAll(d.IfTrue, facts)
		if own := s.rivals[d.Fact]; own != nil && own[0] == facts[0] {
			known[key] = s.and(ifFalse, ifTrue)
		} else {
			known[key] = s.decide(d.Fact, ifFalse, ifTrue)
		}
		return known[key]
	}
	return forAll
}

// appendTo lists the terms, each after some literals.
func (c *sum) appendTo(terms []Term, start Term) []Term {
	if c.terms == 0 {
		return terms
	} else if c.diagram == theory.Accept {
		return append(terms, slices.Clone(start))
	}
	terms = c.parts[1].appendTo(terms, append(start, Literal{Fact: c.fact, Value: true}))
	terms = c.parts[0].appendTo(terms, append(start, Literal{Fact: c.fact}))
	return c.parts[2].appendTo(terms, start)
}
