package factored

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// MayGrow implements online.System. A belief can gather names only if its worlds can multiply.
func (s *System) MayGrow() bool {
	multiplies := s.Theory.Has(theory.Hidden) || slices.ContainsFunc(slices.Concat(s.Start.Worlds...), func(f theory.Fact) bool {
		return slices.ContainsFunc(f.Args, isNoConstant)
	})
	for i := range s.rules {
		s.rules[i].Walk(func(r *theory.Rule) { multiplies = multiplies || len(r.Choices)+len(r.Picks) > 0 })
	}
	return multiplies && slices.ContainsFunc(s.Theory.Sorts, func(sort *theory.Sort) bool { return !sort.Finite })
}

// Surplus takes a world to use the names of the known facts, and those on the heaviest path through each factor.
func (a agent) Surplus(key []byte) int {
	b := a.decode(key)
	isKnown, used := map[theory.Object]bool{}, 0
	others := func(f theory.Fact) (count int) {
		for _, o := range f.Args {
			if o.Kind == theory.Named && !isKnown[o] {
				count++
			}
		}
		return count
	}
	for _, f := range b.Known() {
		for _, o := range f.Args {
			if o.Kind == theory.Named && !isKnown[o] {
				isKnown[o], used = true, used+1
			}
		}
	}
	for _, f := range b.Factors() {
		before := make([]int, len(f.Facts)+1) // the names in all the facts before each
		for i, fact := range f.Facts {
			before[i+1] = before[i] + others(fact)
		}
		most := make([]int, f.Root()+1)
		most[theory.Reject] = -1 - before[len(f.Facts)]
		from := func(fact int, to theory.Branch) int { return before[f.At(to).Fact] - before[fact] + most[to] }
		for i, d := range f.Decisions {
			most[theory.FirstDecision+theory.Branch(i)] = max(from(d.Fact+1, d.IfFalse), others(f.Facts[d.Fact])+from(d.Fact+1, d.IfTrue))
		}
		used += from(0, f.Root())
	}
	return max(len(b.names)-used, 0)
}
