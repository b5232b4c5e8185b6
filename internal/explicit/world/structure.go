package world

import (
	"ken.example/ken/internal/logic/canon"
	"ken.example/ken/internal/support/scratch"
)

// Structure turns worlds into keys, by way of package canon, and back. It serves one goroutine.
type Structure interface {
	canon.Structure
	// Load points the structure at distinct facts over the given number of slots. Its objects are the
	// slots that occur in them, in order; it returns their first colours, and which slots they are.
	Load(facts []Tuple, slots int) (colours []uint64, used []Slot)
	// Decode fills w from a key.
	Decode(key []byte, w *World)

	// successor returns the key of w after a change. It must be the world last loaded or decoded,
	// and the key is valid until the next call.
	successor(w *World, d *delta, slots int) []byte
}

// NewStructure returns the fastest Structure that the program allows.
func (p *Program) NewStructure() Structure {
	if p.vector != nil {
		return p.newVector()
	} else if p.roles != nil {
		return &monadic{profiles: p.newProfiles(), next: p.newProfiles(), key: scratch.Buffer[byte]()}
	}
	return &relational{
		codec:   codec{program: p, numbers: scratch.Buffer[uint64]()},
		colours: scratch.Buffer[uint64](), slots: scratch.Buffer[Slot](), object: scratch.Buffer[Slot](), linked: scratch.Buffer[Slot](),
		links: scratch.Buffer[link](), after: scratch.Buffer[Tuple](),
	}
}

// Canonical labels a world. It also returns the slot of each object that the labels are for.
func Canonical(l *canon.Labeller, s Structure, facts []Tuple, slots int) (*canon.Form, []Slot) {
	colours, used := s.Load(facts, slots)
	return l.Label(s, colours), used
}
