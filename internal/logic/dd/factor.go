package dd

import "slices"

// Factors returns the finest way to write f as a conjunction of functions that share no variable, which is unique. f must
// not be False.
//
// A factor without the top variable is one that both cofactors have, and all else makes one more. That is the case of
// conjunction in Bertacco and Damiani, "The disjunctive decomposition of logic functions", ICCAD 1997.
func (s *Store) Factors(f Func) []Func {
	known := map[Func][]Func{} // each list is in descending order of its top variables
	var factors func(Func) []Func
	factors = func(f Func) []Func {
		if found, ok := known[f]; ok || f <= True {
			return found
		}
		n := s.nodes[f]
		low, high := factors(n.low), factors(n.high)
		if !s.meter.Spend(1 + len(low) + len(high)) {
			return nil
		}
		var shared []Func
		own := f
		if n.low == False {
			shared, own = high, s.Is(n.v, true)
		} else if n.high == False {
			shared, own = low, s.Is(n.v, false)
		} else if shared = s.common(low, high); len(shared) > 0 {
			own = s.Decide(n.v, s.allBut(low, shared), s.allBut(high, shared))
		}
		known[f] = append(slices.Clip(shared), own)
		return known[f]
	}
	return factors(f)
}

// common intersects two lists of factors.
func (s *Store) common(fs, gs []Func) (shared []Func) {
	for _, f := range fs {
		for len(gs) > 0 && s.Top(gs[0]) > s.Top(f) {
			gs = gs[1:]
		}
		if len(gs) > 0 && gs[0] == f {
			shared = append(shared, f)
		}
	}
	return shared
}

// allBut conjoins the factors of a list that are not in a part of it.
func (s *Store) allBut(fs, part []Func) Func {
	all := True
	for _, f := range fs {
		if len(part) > 0 && part[0] == f {
			part = part[1:]
		} else {
			all = s.And(f, all)
		}
	}
	return all
}
