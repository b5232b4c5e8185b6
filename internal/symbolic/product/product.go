// Package product keeps a set of worlds as the facts that are known, and a product of independent factors for the
// others. Each factor is a decision diagram, and none can be split further, so equal sets have equal parts.
//
// Factors are plain values, which sets and goroutines share. An operation copies just those that it touches into a store
// of its own, works there, and splits the result into factors again (workbench.go). So its cost follows the size of those
// factors, and not of the set, and there is no garbage to collect. The operations ask and learn formulas (condition.go),
// apply effects (effect.go), and unite, project and rename sets (combine.go). Diagrams test facts in an Order (order.go).
//
// Keeping a belief as local factors follows Bonet and Geffner, "Belief tracking for planning with sensing: width,
// complexity and approximations", JAIR 2014. There the factors come from the actions. Here they are found in each
// belief, so they are exact, and part again when what tied them is learnt or overwritten.
package product

import (
	"context"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// Set is a set of worlds that is not empty. It is immutable.
//
// Its unsure facts are those of its factors. The formulas that it is given have only those as atoms, numbered as in
// Unsure: what is known must have been folded in.
type Set struct {
	order   *Order
	known   theory.World
	factors []*theory.Factor // in the order of their first facts
	unsure  []theory.Fact
	owners  []int // the factor of each unsure fact
}

// Constrained returns the worlds in which some facts are true, some others satisfy a formula that has them as its
// atoms, and the rest are false. It is nil if there is none.
func (o *Order) Constrained(ctx context.Context, known theory.World, open []theory.Fact, f *task.Formula) (*Set, error) {
	free := &Set{order: o, known: known, unsure: open, owners: seq.Range(0, len(open))}
	for i := range open {
		free.factors = append(free.factors, &theory.Factor{Facts: open[i : i+1 : i+1]})
	}
	set, err := free.Where(ctx, f)
	if set == nil {
		return nil, err
	}
	return o.Join(set.known, set.factors), nil // the open facts may be in any order
}

// Join returns the set with some parts, which must be those of a set in this order. It keeps and reorders factors.
func (o *Order) Join(known theory.World, factors []*theory.Factor) *Set {
	slices.SortFunc(factors, o.compareFactors)
	return o.joinSorted(known, factors)
}

func (o *Order) compareFactors(f, g *theory.Factor) int { return o.Compare(f.Facts[0], g.Facts[0]) }

func (o *Order) joinSorted(known theory.World, factors []*theory.Factor) *Set {
	size := 0
	for _, f := range factors {
		size += len(f.Facts)
	}
	s := &Set{order: o, known: known, factors: factors, unsure: make([]theory.Fact, 0, size), owners: make([]int, 0, size)}
	for i, f := range factors {
		s.unsure = append(s.unsure, f.Facts...)
		for range f.Facts {
			s.owners = append(s.owners, i)
		}
	}
	return s
}

// Known returns the facts that are true in every world.
func (s *Set) Known() theory.World { return s.known }

// Factors returns the factors, in the order of their first facts.
func (s *Set) Factors() []*theory.Factor { return s.factors }

// Unsure returns the facts of each factor in turn.
func (s *Set) Unsure() []theory.Fact { return s.unsure }

// Belief returns the set as a belief with no names.
func (s *Set) Belief() theory.Belief {
	return theory.Belief{Worlds: []theory.World{s.known}, Factors: s.factors}
}

// Equal reports whether two sets in one order have the same worlds.
func (s *Set) Equal(t *Set) bool {
	return s == t || slices.EqualFunc(s.factors, t.factors, isSame) && slices.EqualFunc(s.known, t.known, theory.Fact.Equal)
}

func isSame(f, g *theory.Factor) bool {
	return f == g || slices.Equal(f.Decisions, g.Decisions) && slices.EqualFunc(f.Facts, g.Facts, theory.Fact.Equal)
}

// touched has, in order, the places of the factors that an operation reads or writes.
type touched []int

// touch returns those of some atoms. An atom that is not unsure has none.
func (s *Set) touch(atoms []task.Atom) (t touched) {
	for _, a := range atoms {
		if int(a) < len(s.unsure) {
			t = append(t, s.owners[a])
		}
	}
	slices.Sort(t)
	return slices.Compact(t)
}

// rank returns where among them the factor of an unsure atom is.
func (t touched) rank(s *Set, a task.Atom) int {
	i, _ := slices.BinarySearch(t, s.owners[a])
	return i
}
