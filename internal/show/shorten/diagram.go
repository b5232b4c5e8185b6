package shorten

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/meter"
)

// store has reduced diagrams over the facts of a factor. It is not one of package dd, because the rechecks import this
// code and may share no solver with an engine. While its meter is stopped, results mean nothing and are not remembered.
type store struct {
	meter.Meter
	all    theory.Factor
	unique map[theory.Decision]theory.Branch
	cache  map[[3]theory.Branch]theory.Branch
}

func newStore(f *theory.Factor, m meter.Meter) *store {
	return &store{
		Meter: m, all: theory.Factor{Facts: f.Facts},
		unique: make(map[theory.Decision]theory.Branch, len(f.Decisions)), cache: map[[3]theory.Branch]theory.Branch{},
	}
}

func (s *store) load(f *theory.Factor) theory.Branch {
	own := []theory.Branch{theory.Reject, theory.Accept}
	for _, d := range f.Decisions {
		own = append(own, s.decide(d.Fact, own[d.IfFalse], own[d.IfTrue]))
	}
	return own[f.Root()]
}

func (s *store) decide(fact int, ifFalse, ifTrue theory.Branch) theory.Branch {
	if ifFalse == ifTrue {
		return ifTrue
	}
	d := theory.Decision{Fact: fact, IfFalse: ifFalse, IfTrue: ifTrue}
	b, ok := s.unique[d]
	if !ok {
		s.all.Decisions = append(s.all.Decisions, d)
		b = s.all.Root()
		s.unique[d] = b
	}
	return b
}

func (s *store) top(b theory.Branch) int { return s.all.At(b).Fact }

// cofactors returns a diagram for each value of a fact, which must not come after its top.
func (s *store) cofactors(b theory.Branch, fact int) (ifFalse, ifTrue theory.Branch) {
	if d := s.all.At(b); d.Fact == fact {
		return d.IfFalse, d.IfTrue
	}
	return b, b
}

// choose is if-then-else.
func (s *store) choose(cond, then, otherwise theory.Branch) theory.Branch {
	switch {
	case cond == theory.Accept || then == otherwise:
		return then
	case cond == theory.Reject:
		return otherwise
	case (then == theory.Accept || then == cond) && (otherwise == theory.Reject || otherwise == cond):
		return cond
	}
	key := [3]theory.Branch{cond, then, otherwise}
	if b, ok := s.cache[key]; ok || !s.Spend(1) {
		return b
	}
	fact := min(s.top(cond), s.top(then), s.top(otherwise))
	c0, c1 := s.cofactors(cond, fact)
	t0, t1 := s.cofactors(then, fact)
	o0, o1 := s.cofactors(otherwise, fact)
	b := s.decide(fact, s.choose(c0, t0, o0), s.choose(c1, t1, o1))
	if s.Err() == nil {
		s.cache[key] = b
	}
	return b
}

func (s *store) and(a, b theory.Branch) theory.Branch { return s.choose(a, b, theory.Reject) }
func (s *store) or(a, b theory.Branch) theory.Branch  { return s.choose(a, theory.Accept, b) }

func (s *store) without(a, b theory.Branch) theory.Branch { return s.choose(b, theory.Reject, a) }

// test returns then where a literal is true. The diagrams must test only later facts.
func (s *store) test(l Literal, then, otherwise theory.Branch) theory.Branch {
	if l.Value {
		return s.decide(l.Fact, otherwise, then)
	}
	return s.decide(l.Fact, then, otherwise)
}

// constraint needs literals in the order of their facts.
func (s *store) constraint(c Constraint) theory.Branch {
	if c.IsDisjunction() {
		some := theory.Reject
		for _, t := range slices.Backward(c.Terms) {
			all := theory.Accept
			for _, l := range slices.Backward(t) {
				all = s.test(l, all, theory.Reject)
			}
			some = s.or(all, some)
		}
		return some
	}
	// By how many of the earlier literals are true, what the later ones must meet. Counts past the last are all alike.
	last := c.Most + 1
	if c.Parity {
		last = 1
	} else if c.Most == len(c.Terms) {
		last = c.Least
	}
	rest, next := make([]theory.Branch, last+1), make([]theory.Branch, last+1)
	for n := c.Least; n <= min(c.Most, last) && (!c.Parity || n == c.Least); n++ {
		rest[n] = theory.Accept
	}
	for i, t := range slices.Backward(c.Terms) {
		first := 0
		if !c.Parity { // from fewer, Least is out of reach
			first = max(0, c.Least-(len(c.Terms)-i))
		}
		for n := first; n <= min(i, last) && s.Spend(1); n++ {
			more := min(n+1, last)
			if c.Parity {
				more = 1 - n
			}
			next[n] = s.test(t[0], rest[more], rest[n])
		}
		rest, next = next, rest
	}
	return rest[0]
}
