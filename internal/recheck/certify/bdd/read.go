package bdd

import "math/big"

// Count returns how many assignments to n variables, among which are all that f tests, make it true.
func (d *Diagrams) Count(f Ref, n int) *big.Int {
	counts := map[Ref]*big.Int{False: new(big.Int), True: new(big.Int).Lsh(big.NewInt(1), uint(n))}
	var count func(Ref) *big.Int
	count = func(f Ref) *big.Int {
		if counts[f] == nil {
			low, high := d.cofactors(f, d.Top(f))
			sum := new(big.Int).Add(count(low), count(high))
			counts[f] = sum.Rsh(sum, 1)
		}
		return counts[f]
	}
	return count(f)
}

// Example lists the true variables of an assignment that makes f true, if there is one. It prefers false.
func (d *Diagrams) Example(f Ref) (holding []Var) {
	for f > True {
		v := d.Top(f)
		low, high := d.cofactors(f, v)
		if f = low; low == False {
			f, holding = high, append(holding, v)
		}
	}
	return holding
}

// Forced returns the variables that have one value wherever f is true, with that value. It must test no Next.
func (d *Diagrams) Forced(f Ref) map[Var]bool {
	rank := func(f Ref) int32 { return d.ranks[d.Top(f)/2] }
	// By rank: the values that edges give the variable, and the lowest rank at which one of them ends.
	mayBe, lowest := make([][2]bool, rank(f)+1), make([]int32, rank(f)+1)
	for r := range lowest {
		lowest[r] = int32(r)
	}
	seen := map[Ref]bool{False: true, True: true}
	var visit func(Ref)
	visit = func(f Ref) {
		if seen[f] || !d.meter.Spend(1) {
			return
		}
		seen[f] = true
		low, high := d.cofactors(f, d.Top(f))
		for value, child := range [2]Ref{low, high} {
			if r := rank(f); child != False {
				mayBe[r][value], lowest[r] = true, min(lowest[r], rank(child))
				visit(child)
			}
		}
	}
	visit(f)
	forced, skipsTo := map[Var]bool{}, rank(f)
	for r := rank(f); r > 0; r-- {
		if r <= skipsTo && mayBe[r][0] != mayBe[r][1] {
			forced[d.order[r-1]] = mayBe[r][1]
		}
		skipsTo = min(skipsTo, lowest[r])
	}
	return forced
}
