package shorten

import (
	"math/big"
	"math/bits"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// addParities adds the equations modulo 2 that all cases meet. An exact tally implies one, so this also finds the tallies
// over facts that have no fluent or argument in common, such as the neighbours of a cell.
func (s *search) addParities() {
	groups, some := s.equations()
	if len(groups) == 0 {
		return
	}
	usual := s.usual()
	var loose []*big.Int
	for _, g := range groups {
		if s.Err() == nil && !s.addExact(members(g), usual) {
			loose = append(loose, g)
		}
	}
	// Where two tallies overlap much, the basis has their difference in place of one.
	s.Attempt(s.steps/2, func() {
		tried, queue := map[string]bool{}, slices.Clone(groups)
		for ; len(queue) > 0 && s.said != s.whole && s.Spend(len(loose)); queue = queue[1:] {
			for _, g := range loose {
				sum, before := new(big.Int).Xor(g, queue[0]), s.said
				if key := string(sum.Bytes()); !tried[key] && g != queue[0] && weight(sum) < weight(g)+weight(queue[0]) && s.Err() == nil {
					if tried[key] = true; s.addExact(members(sum), usual) && s.said != before {
						queue = append(queue, sum)
					}
				}
			}
		}
	})
	for _, g := range loose {
		terms := seq.Map(members(g), func(fact int) Term { return Term{{Fact: fact, Value: true}} })
		s.add(Constraint{Terms: terms, Least: weight(new(big.Int).And(g, some)) % 2, Most: len(terms), Parity: true})
	}
}

// addExact adds the tally of some facts, perhaps with the usual ones negated, if that is the same in all cases.
func (s *search) addExact(group []int, usual []bool) bool {
	c := s.tally(group, nil)
	if c.Least < c.Most && len(group) > 2 {
		c = s.tally(group, usual)
	}
	if c.Least == c.Most {
		s.add(c)
	}
	return c.Least == c.Most
}

func members(set *big.Int) []int {
	return slices.DeleteFunc(seq.Range(0, set.BitLen()), func(fact int) bool { return set.Bit(fact) == 0 })
}

// equations returns a sparse basis of the sets of facts whose parity is the same in all cases, and one case. Those sets are
// the null space of the differences between cases, which are spanned by one difference for each fork of the diagram.
func (s *search) equations() (groups []*big.Int, some *big.Int) {
	f := s.factor
	cost := 1 + len(f.Facts)/512
	rows := make([]*big.Int, len(f.Facts)) // in echelon form, by their highest bits
	span := func(v *big.Int) {
		for v.Sign() != 0 && s.Spend(cost) {
			if top := v.BitLen() - 1; rows[top] == nil {
				rows[top] = v
				return
			}
			v.Xor(v, rows[v.BitLen()-1])
		}
	}
	cases := make([]*big.Int, f.Root()+1) // one from each branch on
	cases[theory.Accept] = new(big.Int)
	skipsTo := make([]int, len(f.Facts)+1) // by the first fact that an edge skips
	skipsTo[0] = f.At(f.Root()).Fact
	for i, d := range f.Decisions {
		var own *big.Int
		for value, b := range [2]theory.Branch{d.IfFalse, d.IfTrue} {
			if b == theory.Reject {
				continue
			}
			skipsTo[d.Fact+1] = max(skipsTo[d.Fact+1], f.At(b).Fact)
			if v := new(big.Int).SetBit(cases[b], d.Fact, uint(value)); own == nil {
				own = v
			} else {
				span(v.Xor(v, own))
			}
		}
		if cases[theory.FirstDecision+theory.Branch(i)] = own; !s.Spend(cost) {
			return nil, nil
		}
	}
	for fact, end := 0, 0; fact < len(f.Facts); fact++ {
		if end = max(end, skipsTo[fact]); fact < end {
			span(new(big.Int).SetBit(new(big.Int), fact, 1))
		}
	}

	var both big.Int
	for free := range rows {
		if rows[free] != nil || !s.Spend(cost*len(rows)/8) {
			continue
		}
		g := new(big.Int).SetBit(new(big.Int), free, 1)
		for top := free + 1; top < len(rows); top++ {
			if rows[top] != nil {
				g.SetBit(g, top, uint(weight(both.And(g, rows[top]))%2))
			}
		}
		groups = append(groups, g)
	}
	s.thin(groups, cost)
	return groups, cases[f.Root()]
}

// thin adds one set to another for as long as that makes it smaller, and puts the smallest first.
func (s *search) thin(groups []*big.Int, cost int) {
	var sum big.Int
	for again := true; again && s.Spend(cost*len(groups)*len(groups)/8); {
		again = false
		for _, g := range groups {
			for _, h := range groups {
				if g != h && weight(sum.Xor(g, h)) < weight(g) {
					g.Set(&sum)
					again = true
				}
			}
		}
	}
	slices.SortStableFunc(groups, func(g, h *big.Int) int { return weight(g) - weight(h) })
}

func weight(set *big.Int) (n int) {
	for _, word := range set.Bits() {
		n += bits.OnesCount(uint(word))
	}
	return n
}
