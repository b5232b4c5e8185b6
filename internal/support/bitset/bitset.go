// Package bitset implements dense sets of small integers.
package bitset

import (
	"iter"
	"math/bits"
)

// Set holds integers below the size that it was made or grown for.
type Set []uint64

// New returns an empty set with room for the integers below n.
func New(n int) Set { return make(Set, (n+63)/64) }

// Full returns the set of all the integers below n.
func Full(n int) Set {
	s := New(n)
	for i := range s {
		s[i] = 1<<min(64, n-64*i) - 1
	}
	return s
}

// Grow returns s with room for the integers below n.
func (s Set) Grow(n int) Set {
	return append(s, make(Set, max(0, (n+63)/64-len(s)))...)
}

func (s Set) Has(i int) bool { return s[i>>6]>>(i&63)&1 != 0 }
func (s Set) Add(i int)      { s[i>>6] |= 1 << (i & 63) }
func (s Set) Remove(i int)   { s[i>>6] &^= 1 << (i & 63) }

// AddAll adds the members of t, which must have the same room.
func (s Set) AddAll(t Set) {
	for i, word := range t {
		s[i] |= word
	}
}

// RemoveAll removes the members of t, which must have the same room.
func (s Set) RemoveAll(t Set) {
	for i, word := range t {
		s[i] &^= word
	}
}

// KeepOnly removes what is not in t, which must have the same room.
func (s Set) KeepOnly(t Set) {
	for i, word := range t {
		s[i] &= word
	}
}

// Includes reports whether s has every member of t, which must have the same room.
func (s Set) Includes(t Set) bool {
	for i, word := range t {
		if word&^s[i] != 0 {
			return false
		}
	}
	return true
}

// Count returns the number of members.
func (s Set) Count() int {
	n := 0
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// All yields the members in increasing order.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(i<<6 | bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// IsEmpty reports whether s has no member.
func (s Set) IsEmpty() bool {
	for _, word := range s {
		if word != 0 {
			return false
		}
	}
	return true
}
