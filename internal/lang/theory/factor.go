package theory

import (
	"iter"
	"math/big"
	"slices"

	"ken.example/ken/internal/support/seq"
)

// Factor says which combinations of some facts are possible, as a reduced ordered binary decision diagram. Each of the
// facts is true in some of those cases and false in others. A factor is immutable.
type Factor struct {
	Facts []Fact // in the order in which they are tested
	// Decisions has each after those that it leads to, and so ends with the root. If there is none, the factor has one
	// fact, which is free.
	Decisions []Decision
}

// Decision tests one of the Facts of a factor.
type Decision struct {
	Fact            int
	IfFalse, IfTrue Branch
}

// Branch is Reject, Accept, or the decision at Decisions[b-FirstDecision].
type Branch int32

// These are the ends of a diagram.
const (
	Reject Branch = iota
	Accept
	FirstDecision
)

// Root returns where the diagram begins.
func (f *Factor) Root() Branch { return Accept + Branch(len(f.Decisions)) }

// At returns the decision of a branch. That of an end tests the fact past the last.
func (f *Factor) At(b Branch) Decision {
	if b < FirstDecision {
		return Decision{Fact: len(f.Facts)}
	}
	return f.Decisions[b-FirstDecision]
}

// Count returns how many cases there are.
func (f *Factor) Count() *big.Int {
	counts := make([]big.Int, f.Root()+1)
	counts[Accept].SetInt64(1)
	from := func(fact int, b Branch) *big.Int { return new(big.Int).Lsh(&counts[b], uint(f.At(b).Fact-fact)) }
	for i, d := range f.Decisions {
		counts[FirstDecision+Branch(i)].Add(from(d.Fact+1, d.IfFalse), from(d.Fact+1, d.IfTrue))
	}
	return from(0, f.Root())
}

// Cases yields the true facts of each case, in a slice that it reuses. False comes before true.
func (f *Factor) Cases() iter.Seq[[]Fact] {
	return func(yield func([]Fact) bool) {
		var extend func(facts []Fact, next int, b Branch) bool
		extend = func(facts []Fact, next int, b Branch) bool {
			if b == Reject || next == len(f.Facts) {
				return b == Reject || yield(facts)
			}
			ifFalse, ifTrue := b, b
			if d := f.At(b); d.Fact == next {
				ifFalse, ifTrue = d.IfFalse, d.IfTrue
			}
			return extend(facts, next+1, ifFalse) && extend(append(facts, f.Facts[next]), next+1, ifTrue)
		}
		extend(nil, 0, f.Root())
	}
}

// Count returns how many worlds Each yields.
func (b Belief) Count() *big.Int {
	count, free := big.NewInt(int64(len(b.Worlds))), 0
	for _, f := range b.Factors {
		if len(f.Decisions) == 0 {
			free += len(f.Facts)
		} else {
			count.Mul(count, f.Count())
		}
	}
	return count.Lsh(count, uint(free))
}

// Each yields every one of Worlds with every case of each factor.
func (b Belief) Each() iter.Seq[World] {
	return func(yield func(World) bool) {
		var extend func(facts []Fact, factors []*Factor) bool
		extend = func(facts []Fact, factors []*Factor) bool {
			if len(factors) == 0 {
				return yield(slices.SortedFunc(slices.Values(facts), Fact.Compare))
			}
			for more := range factors[0].Cases() {
				if !extend(append(facts, more...), factors[1:]) {
					return false
				}
			}
			return true
		}
		for _, w := range b.Worlds {
			if !extend(slices.Clone(w), b.Factors) {
				return
			}
		}
	}
}

// Map returns the belief with other facts, of which no two may be the same, in place of its own. It shares the factors
// that stay as they are.
func (b Belief) Map(replace func(Fact) Fact) Belief {
	b.Worlds = seq.Map(b.Worlds, func(w World) World {
		w = seq.Map(w, replace)
		slices.SortFunc(w, Fact.Compare)
		return w
	})
	b.Factors = seq.Map(b.Factors, func(f *Factor) *Factor {
		stays := func(old Fact) bool {
			fact := replace(old)
			return fact.Fluent == old.Fluent && slices.Equal(fact.Args, old.Args)
		}
		if !slices.ContainsFunc(f.Facts, func(fact Fact) bool { return !stays(fact) }) {
			return f
		}
		return &Factor{Facts: seq.Map(f.Facts, replace), Decisions: f.Decisions}
	})
	return b
}
