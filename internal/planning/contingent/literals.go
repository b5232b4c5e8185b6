package contingent

import (
	"iter"
	"math/bits"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/bitset"
)

// literals is a set of literals, as bits. The two of an atom are neighbours, and a set of atoms is kept as both
// literals of each.
type literals bitset.Set

func newLiterals(t *task.Task) literals { return literals(bitset.New(2 * len(t.Atoms))) }

func (s literals) has(l task.Literal) bool    { return bitset.Set(s).Has(int(l)) }
func (s literals) allows(l task.Literal) bool { return !s.has(l.Not()) }
func (s literals) add(l task.Literal)         { bitset.Set(s).Add(int(l)) }
func (s literals) mentions(a task.Atom) bool  { return s[a>>5]>>(a&31*2)&3 != 0 }
func (s literals) addBoth(a task.Atom)        { s[a>>5] |= 3 << (a & 31 * 2) }
func (s literals) forget(a task.Atom)         { s[a>>5] &^= 3 << (a & 31 * 2) }

func (s literals) addAll(other literals)      { bitset.Set(s).AddAll(bitset.Set(other)) }
func (s literals) within(other literals) bool { return bitset.Set(other).Includes(bitset.Set(s)) }
func (s literals) count() int                 { return bitset.Set(s).Count() }

func (s literals) only(other literals) literals {
	s = slices.Clone(s)
	bitset.Set(s).KeepOnly(bitset.Set(other))
	return s
}

func (s literals) without(other literals) literals {
	s = slices.Clone(s)
	bitset.Set(s).RemoveAll(bitset.Set(other))
	return s
}

// trueAtoms yields the atoms of the positive literals.
func (s literals) trueAtoms() iter.Seq[task.Atom] {
	return func(yield func(task.Atom) bool) {
		for i, word := range s {
			for word &= 0x5555555555555555; word != 0; word &= word - 1 {
				if !yield(task.Literal(64*i + bits.TrailingZeros64(word)).Atom()) {
					return
				}
			}
		}
	}
}
