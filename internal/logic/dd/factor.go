package dd

// Factors returns the finest way to write f as a conjunction of functions that share no variable, which is unique. f must
// not be False.
//
// A factor without the top variable is one that both cofactors have, and all else makes one more. That is the case of
// conjunction in Bertacco and Damiani, "The disjunctive decomposition of logic functions", ICCAD 1997.
func (s *Store) Factors(f Func) (factors []Func) {
	d := decomposer{Store: s, known: map[Func][2]Func{}}
	for f > True && s.Err() == nil {
		var first Func
		first, f = d.split(f)
		factors = append(factors, first)
	}
	return factors
}

type decomposer struct {
	*Store
	known map[Func][2]Func
}

// split returns the factor that has the top variable of a function, and the conjunction of the others.
func (d decomposer) split(f Func) (first, rest Func) {
	if found, ok := d.known[f]; ok {
		return found[0], found[1]
	}
	n := d.nodes[f]
	if n.low == False || n.high == False {
		return d.Is(n.v, n.low == False), max(n.low, n.high)
	}
	rest, low, high := d.common(n.low, n.high)
	first = d.Decide(n.v, low, high)
	d.known[f] = [2]Func{first, rest}
	return first, rest
}

// common returns the conjunction of the factors that two functions share, and what is left of each.
func (d decomposer) common(f, g Func) (shared, ofF, ofG Func) {
	if f == g {
		return f, True, True
	} else if min(f, g) <= True || !d.meter.Spend(1) {
		return True, f, g
	} else if d.Top(g) < d.Top(f) {
		shared, ofG, ofF = d.common(g, f)
		return shared, ofF, ofG
	}
	first, rest := d.split(f)
	if d.Top(f) == d.Top(g) {
		if other, restOfG := d.split(g); other == first {
			shared, ofF, ofG = d.common(rest, restOfG)
			return d.And(first, shared), ofF, ofG
		}
	}
	if shared, ofF, ofG = d.common(rest, g); shared == True {
		return True, f, g
	}
	return shared, d.And(first, ofF), ofG
}
