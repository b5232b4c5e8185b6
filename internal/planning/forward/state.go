package forward

import (
	"math/bits"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/bitset"
)

// State has a bit for each atom, the derived ones included.
type State []uint64

// Has reports whether an atom is true.
func (s State) Has(a task.Atom) bool { return s[a>>6]>>(a&63)&1 != 0 }

// Holds reports whether a literal is true.
func (s State) Holds(l task.Literal) bool { return (s[l>>7]>>(l>>1&63)^uint64(l))&1 != 0 }

// Set gives an atom a value.
func (s State) Set(a task.Atom, value bool) {
	if value {
		s[a>>6] |= 1 << (a & 63)
	} else {
		s[a>>6] &^= 1 << (a & 63)
	}
}

// Satisfies evaluates a formula, and reads no more of it than it must.
func (s State) Satisfies(f *task.Formula) bool {
	need, spare := f.Need, f.Operands()-f.Need
	for i := 0; need > 0 && spare >= 0; i++ {
		if n := len(f.Literals); i < n && s.Holds(f.Literals[i]) || i >= n && s.Satisfies(&f.Parts[i-n]) {
			need--
		} else {
			spare--
		}
	}
	return need <= 0
}

func (s State) hash() uint32 {
	var h uint64
	for _, word := range s {
		high, low := bits.Mul64(h^word^0xa0761d6478bd642f, 0x9e3779b97f4a7c15)
		h = high ^ low
	}
	return uint32(h ^ h>>32)
}

// Registry numbers states from 0, in the order in which they come. The zero value is empty.
type Registry struct {
	states Sets
	slots  []slot // open addressing
}

type slot struct {
	hash uint32
	next int32 // the state's number plus one, or 0 if the slot is free
}

// Len returns the number of states.
func (r *Registry) Len() int { return int(r.states.count) }

// State returns a state, which stays valid and must not be changed.
func (r *Registry) State(id int32) State { return State(r.states.At(id)) }

// Find returns the number of a state, if it has one.
func (r *Registry) Find(s State) (id int32, found bool) {
	if r.Len() == 0 {
		return -1, false
	}
	id = r.slotOf(s, s.hash()).next - 1
	return id, id >= 0
}

// Intern returns the number of a state, and copies it if it is new.
func (r *Registry) Intern(s State) (id int32, isNew bool) {
	if 4*r.Len() >= 3*len(r.slots) {
		r.grow()
	}
	hash := s.hash()
	place := r.slotOf(s, hash)
	if place.next != 0 {
		return place.next - 1, false
	}
	r.states.Size = 64 * len(s)
	id = r.states.Add(bitset.Set(s))
	*place = slot{hash: hash, next: id + 1}
	return id, true
}

func (r *Registry) slotOf(s State, hash uint32) *slot {
	mask := uint32(len(r.slots) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		if place := &r.slots[i]; place.next == 0 || place.hash == hash && slices.Equal(r.State(place.next-1), s) {
			return place
		}
	}
}

func (r *Registry) grow() {
	old := r.slots
	r.slots = make([]slot, max(64, 2*len(old)))
	mask := uint32(len(r.slots) - 1)
	for _, entry := range old {
		if entry.next != 0 {
			i := entry.hash & mask
			for r.slots[i].next != 0 {
				i = (i + 1) & mask
			}
			r.slots[i] = entry
		}
	}
}
