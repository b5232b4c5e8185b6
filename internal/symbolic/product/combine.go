package product

import (
	"context"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/dd"
)

// Union returns the worlds that are in either of two sets in one order.
func (s *Set) Union(ctx context.Context, t *Set) (*Set, error) {
	known, onlyInS := partition(s.known, t.known.Has)
	_, onlyInT := partition(t.known, s.known.Has)
	factors, onlyOfS := partition(s.factors, t.has)
	_, onlyOfT := partition(t.factors, s.has)
	w := s.order.newWorkbench(ctx, slices.Concat(onlyInS, onlyInT, factsOf(onlyOfS), factsOf(onlyOfT)), 0)
	side := func(known theory.World, factors []*theory.Factor) dd.Func {
		isUnsure := map[dd.Var]bool{}
		for _, f := range factsOf(factors) {
			isUnsure[w.now(f)] = true
		}
		literals := dd.True
		for _, f := range slices.Backward(w.facts) {
			if v := w.now(f); !isUnsure[v] {
				literals = w.And(w.Is(v, known.Has(f)), literals)
			}
		}
		return w.And(literals, w.load(factors...))
	}
	w.keep(w.Or(side(onlyInS, onlyOfS), side(onlyInT, onlyOfT)), w.facts)
	return w.result(known, factors)
}

func (s *Set) has(f *theory.Factor) bool {
	i, found := slices.BinarySearchFunc(s.factors, f, s.order.compareFactors)
	return found && isSame(f, s.factors[i])
}

func partition[T any](items []T, test func(T) bool) (passed, failed []T) {
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		} else {
			failed = append(failed, item)
		}
	}
	return passed, failed
}

// Only returns the worlds with just the facts that are to be kept.
func (s *Set) Only(ctx context.Context, keep func(theory.Fact) bool) (*Set, error) {
	whole, cut := partition(s.factors, func(f *theory.Factor) bool {
		return !slices.ContainsFunc(f.Facts, func(f theory.Fact) bool { return !keep(f) })
	})
	w := s.order.newWorkbench(ctx, factsOf(cut), 0)
	for _, f := range cut {
		kept, _ := partition(f.Facts, keep)
		w.keep(w.Project(w.load(f), func(v dd.Var) (dd.Var, bool) { return v, keep(w.fact(v)) }), kept)
	}
	known, _ := partition(s.known, keep)
	return w.result(known, whole)
}

// Map returns the set with other facts, of which no two may be the same, in place of its own.
func (s *Set) Map(ctx context.Context, replace func(theory.Fact) theory.Fact) (*Set, error) {
	b := s.Belief().Map(replace)
	known := b.Worlds[0]
	inOrder, others := partition(b.Factors, func(f *theory.Factor) bool { return slices.IsSortedFunc(f.Facts, s.order.Compare) })
	if slices.SortFunc(inOrder, s.order.compareFactors); len(others) == 0 {
		return s.order.joinSorted(known, inOrder), nil
	}
	w := s.order.newWorkbench(ctx, factsOf(others), 0)
	for _, f := range others {
		w.keep(w.load(f), f.Facts)
	}
	return w.result(known, inOrder)
}

// Of returns the worlds of a belief, or nil if it has none. Its factors may be any diagrams, in any order.
func (o *Order) Of(ctx context.Context, b theory.Belief) (*Set, error) {
	if len(b.Worlds) == 0 {
		return nil, nil
	}
	w := o.newWorkbench(ctx, factsOf(b.Factors), 0)
	for _, f := range b.Factors {
		cases := w.load(f)
		if cases == dd.False {
			return nil, w.Err()
		}
		w.keep(cases, f.Facts)
	}
	listed, err := o.unite(ctx, b.Worlds)
	if err != nil {
		return nil, err
	}
	return w.result(listed.known, listed.factors)
}

// unite halves its list, so that most unions are of small sets.
func (o *Order) unite(ctx context.Context, worlds []theory.World) (*Set, error) {
	if len(worlds) == 1 {
		return o.Join(worlds[0], nil), context.Cause(ctx)
	}
	first, err := o.unite(ctx, worlds[:len(worlds)/2])
	if err != nil {
		return nil, err
	}
	second, err := o.unite(ctx, worlds[len(worlds)/2:])
	if err != nil {
		return nil, err
	}
	return first.Union(ctx, second)
}
