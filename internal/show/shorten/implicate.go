package shorten

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// A factor with no short cover may still be a conjunction of local things: a circuit is that of its gates. These steps
// look for the clauses that it implies over few facts.

// addPairs adds the clauses of two literals.
func (s *search) addPairs() {
	for _, value := range []bool{true, false} { // `a -> b` says more than `a -> !b` among the values of functions
		for fact := 0; fact < len(s.factor.Facts) && s.said != s.whole && s.Err() == nil; fact++ {
			given := Literal{Fact: fact, Value: true}
			for _, l := range s.forced(s.and(s.whole, s.test(given, theory.Accept, theory.Reject))) {
				if l.Fact != fact && l.Value == value && !slices.Contains(s.rivals[fact], l.Fact) {
					terms := []Term{{{Fact: fact}}, {l}}
					slices.SortFunc(terms, func(a, b Term) int { return a[0].Fact - b[0].Fact })
					s.add(Constraint{Terms: terms, Least: 1, Most: 2})
				}
			}
		}
	}
}

// forced returns the literals that are true in every case of a diagram.
func (s *search) forced(root theory.Branch) (literals []Literal) {
	// By fact, the farthest one to which an edge for each value leads.
	reach, isSeen := make([][2]int, len(s.factor.Facts)), map[theory.Branch]bool{}
	var visit func(theory.Branch)
	visit = func(b theory.Branch) {
		if b < theory.FirstDecision || isSeen[b] || !s.Spend(1) {
			return
		}
		isSeen[b] = true
		d := s.all.At(b)
		for value, to := range []theory.Branch{d.IfFalse, d.IfTrue} {
			if to != theory.Reject {
				reach[d.Fact][value] = max(reach[d.Fact][value], s.top(to))
				visit(to)
			}
		}
	}
	visit(root)
	skippedTo := s.top(root)
	for fact, to := range reach {
		if fact >= skippedTo && (to[0] == 0) != (to[1] == 0) && s.Err() == nil {
			literals = append(literals, Literal{Fact: fact, Value: to[0] == 0})
		}
		skippedTo = max(skippedTo, to[0], to[1])
	}
	return literals
}

// addWindows adds what the factor says of each run of neighbouring facts, for longer and longer runs.
func (s *search) addWindows() {
	const widest, room = 12, 200
	for width := 3; width <= widest; width++ {
		for first := 0; first+width <= len(s.factor.Facts) && s.said != s.whole && s.Err() == nil; first++ {
			outside := s.without(theory.Accept, s.window(s.whole, first, first+width))
			terms, _ := s.cover(s.and(outside, s.window(s.said, first, first+width)), outside, false, room)
			s.addAll(negated(terms))
		}
	}
}

// window quantifies existentially all facts but those from first up to end.
func (s *search) window(root theory.Branch, first, end int) theory.Branch {
	known := map[theory.Branch]theory.Branch{theory.Reject: theory.Reject}
	var project func(theory.Branch) theory.Branch
	project = func(b theory.Branch) theory.Branch {
		d := s.all.At(b)
		if found, ok := known[b]; ok {
			return found
		} else if d.Fact >= end || !s.Spend(1) {
			return theory.Accept
		} else if d.Fact < first {
			known[b] = s.or(project(d.IfFalse), project(d.IfTrue))
		} else {
			known[b] = s.decide(d.Fact, project(d.IfFalse), project(d.IfTrue))
		}
		return known[b]
	}
	return project(root)
}
