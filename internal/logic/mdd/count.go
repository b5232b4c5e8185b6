package mdd

import "math/big"

// Count returns how many states a set has.
func (s *Store) Count(set Set) *big.Int { return s.countPairs(id(set), All) }

// Transitions returns how many pairs of states some event links, of which the first is in a set.
func (e *Events) Transitions(from Set) *big.Int { return e.store.countPairs(id(from), e.all) }

// countPairs counts paths, since a relation has just one for each of its pairs.
func (s *Store) countPairs(set, relation id) *big.Int {
	type place struct {
		level         int
		set, relation id
	}
	const bytesPerCount = 96
	counts, bytes := map[place]*big.Int{}, int64(0)
	zero, one := new(big.Int), big.NewInt(1)
	var count func(level int, set, relation id) *big.Int
	count = func(level int, set, relation id) *big.Int {
		if set == Empty || relation == Empty || !s.meter.Spend(2) {
			return zero
		} else if level == len(s.sizes) {
			return one
		}
		at := place{level: level, set: set, relation: relation}
		if counts[at] == nil {
			sum, outer := new(big.Int), len(s.stack)
			for _, e := range s.edgesAt(level, relation) {
				sum.Add(sum, count(level+1, s.child(level, set, e.label.from()).node, e.node))
			}
			s.stack, counts[at] = s.stack[:outer], sum
			bytes += bytesPerCount + int64(sum.BitLen()/8)
			s.afford(bytes)
		}
		return counts[at]
	}
	return count(0, set, relation)
}
