package world

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/canon"
	"ken.example/ken/internal/support/scratch"
)

// roles numbers the possible facts of a monadic program: one in which no fact links two slots. A role is a fact
// with a hole for one object, such as At(_, Hold1), and so in effect a unary predicate. An object's profile is the
// set of roles that it has, which logic calls its 1-type.
//
// Up to renaming, a world is then a bitmap of its facts about constants, and a multiset of profiles. Sorting the
// profiles gives a canonical form, and an action flips a few bits of it, so a successor's key is made without ever
// listing its facts.
type roles struct {
	byFluent []bitIndex
	ofObject []role  // by bit of a profile
	ground   []Tuple // by bit of the bitmap
}

// bitIndex finds the bit for a fact of one fluent. Its arguments of finite sorts are the digits of a mixed-radix
// number.
type bitIndex struct {
	digits       []digit
	open         Field // with no bits if there is none
	firstRole    int   // its first bit in a profile
	firstGround  int   // and in the bitmap
	combinations int   // of the digits
}

type digit struct {
	shift  uint8
	mask   uint64
	weight uint64
}

// role is held as its fact, with slot 0 in the field that is the hole.
type role struct {
	fact  Tuple
	field *Field
}

// Past these, keys would be mostly zeros.
const (
	maxRoles       = 56
	maxGroundFacts = 512
)

// newRoles returns nil unless the stored fluents are monadic, and have few enough possible facts.
func (p *Program) newRoles() *roles {
	r := &roles{byFluent: make([]bitIndex, len(p.stored))}
	for f, relation := range p.Facts.relations {
		if !p.stored[f] {
			continue
		}
		index, facts := &r.byFluent[f], []Tuple{relation.tag}
		for _, field := range relation.fields {
			if len(relation.open) > 1 || field.Sort.Size() > maxGroundFacts/len(facts) {
				return nil
			} else if field.Sort.Finite {
				index.digits = append(index.digits, digit{shift: field.shift, mask: field.mask, weight: uint64(len(facts))})
				facts = field.withEveryConstant(facts)
			}
		}
		index.open, index.combinations = Field{constants: 1}, len(facts)
		index.firstRole, index.firstGround = len(r.ofObject), len(r.ground)
		if len(relation.open) == 1 {
			index.open = relation.open[0]
			for _, fact := range facts {
				r.ofObject = append(r.ofObject, role{fact: index.open.WithSlot(fact, 0), field: &index.open})
			}
			facts = index.open.withEveryConstant(facts)
		}
		r.ground = append(r.ground, facts...)
		if len(r.ofObject) > maxRoles || len(r.ground) > maxGroundFacts {
			return nil
		}
	}
	return r
}

func (f *Field) withEveryConstant(facts []Tuple) (all []Tuple) {
	for value := range f.constants {
		for _, fact := range facts {
			all = append(all, fact|f.place(value))
		}
	}
	return all
}

// profiles is a world of a monadic program.
type profiles struct {
	*roles
	tagShift uint8
	bitmap   []byte   // with zeros behind it, up to a whole word
	objects  []uint64 // by slot; 0 for one that is in no fact
}

func (p *Program) newProfiles() profiles {
	words := append(scratch.Buffer[byte](), make([]byte, maxGroundFacts/8)...)
	return profiles{roles: p.roles, tagShift: p.Facts.tagShift, bitmap: words[:(len(p.roles.ground)+7)/8], objects: scratch.Buffer[uint64]()}
}

func (p *profiles) word(i int) uint64 { return binary.LittleEndian.Uint64(p.bitmap[8*i : 8*i+8]) }

func (p *profiles) setWord(i int, w uint64) { binary.LittleEndian.PutUint64(p.bitmap[8*i:8*i+8], w) }

// set adds facts if value is 1, and deletes them if it is 0.
func (p *profiles) set(facts []Tuple, value uint64) {
	indexes, tagShift := p.byFluent, p.tagShift&63
	for _, fact := range facts {
		index := &indexes[fact>>tagShift]
		var combination uint64
		for _, d := range index.digits {
			combination += uint64(fact) >> (d.shift & 63) & d.mask * d.weight
		}
		if v := index.open.value(fact); v >= index.open.constants {
			profile, bit := &p.objects[v-index.open.constants], (uint64(index.firstRole)+combination)&63
			*profile = *profile&^(1<<bit) | value<<bit
		} else {
			bit := uint64(index.firstGround) + v*uint64(index.combinations) + combination
			p.bitmap[bit/8] = p.bitmap[bit/8]&^(1<<(bit%8)) | byte(value)<<(bit%8)
		}
	}
}

func (p *profiles) load(facts []Tuple, slots int) {
	clear(p.bitmap)
	p.objects = append(p.objects[:0], make([]uint64, slots)...)
	p.set(facts, 1)
}

// appendKey writes the bitmap and then the profiles that are not empty, in the order given.
func (p *profiles) appendKey(dst []byte, objects []uint64) []byte {
	if len(p.bitmap) > 0 {
		dst = append(dst, p.bitmap...)
	}
	var pending uint64
	filled, width := 0, len(p.ofObject)
	for _, profile := range objects {
		if profile == 0 {
			continue
		}
		pending |= profile << (filled & 63)
		if filled+width >= 64 {
			dst = binary.LittleEndian.AppendUint64(dst, pending)
			pending, filled = profile>>((64-filled)&63), filled-64
		}
		filled += width
	}
	return binary.LittleEndian.AppendUint64(dst, pending)[:len(dst)+(filled+7)/8]
}

// copyMasked makes p the world before, with only some roles and with room for so many slots at least.
func (p *profiles) copyMasked(before *profiles, roles uint64, slots int) {
	if len(p.bitmap) > 0 {
		copy(p.bitmap, before.bitmap)
	}
	objects := p.objects[:0]
	for _, profile := range before.objects {
		objects = append(objects, profile&roles)
	}
	for len(objects) < slots {
		objects = append(objects, 0)
	}
	p.objects = objects
}

// appendCanonical appends the canonical key of a successor.
func (p *profiles) appendCanonical(dst []byte) []byte {
	// Few profiles are out of place, which is the best case of an insertion sort.
	objects := p.objects
	for i := 1; i < len(objects); i++ {
		profile, j := objects[i], i
		for ; j > 0 && objects[j-1] > profile; j-- {
			objects[j] = objects[j-1]
		}
		objects[j] = profile
	}
	return p.appendKey(dst, objects)
}

// decode fills both p and w from a key.
func (p *profiles) decode(key []byte, w *World) {
	key = key[copy(p.bitmap, key):]
	w.Facts, w.Sorts, p.objects = w.Facts[:0], w.Sorts[:0], p.objects[:0]
	for i, b := range p.bitmap {
		for ; b != 0; b &= b - 1 {
			w.Facts = append(w.Facts, p.ground[8*i+bits.TrailingZeros8(b)])
		}
	}
	var pending uint64
	filled, width := 0, len(p.ofObject)
	for _, b := range key {
		pending, filled = pending|uint64(b)<<filled, filled+8
		for ; filled >= width && pending&(1<<width-1) != 0; pending, filled = pending>>width, filled-width {
			p.objects = append(p.objects, pending&(1<<width-1))
		}
	}
	for slot, profile := range p.objects {
		var sort *theory.Sort
		for ; profile != 0; profile &= profile - 1 {
			r := &p.ofObject[bits.TrailingZeros64(profile)]
			w.Facts, sort = append(w.Facts, r.fact+r.field.place(uint64(slot))), r.field.Sort
		}
		w.Sorts = append(w.Sorts, sort)
	}
	slices.Sort(w.Facts)
}

// monadic is the Structure of a program with roles. Its colours are the profiles themselves, so that
// labelling it gives the same key as sorting them.
type monadic struct {
	profiles
	colours, ordered []uint64
	slots            []Slot
	next             profiles
	key              []byte
	_                scratch.Pad
}

func (s *monadic) Load(facts []Tuple, slots int) ([]uint64, []Slot) {
	s.load(facts, slots)
	s.colours, s.slots = s.colours[:0], s.slots[:0]
	for slot, profile := range s.objects {
		if profile != 0 {
			s.colours, s.slots = append(s.colours, profile), append(s.slots, Slot(slot))
		}
	}
	return s.colours, s.slots
}

func (s *monadic) Refine(_, _ []uint64) {}

func (s *monadic) Encode(dst []byte, labels []canon.Label) []byte {
	s.ordered = append(s.ordered[:0], s.colours...)
	for object, label := range labels {
		s.ordered[label] = s.colours[object]
	}
	return s.appendKey(dst, s.ordered)
}

func (s *monadic) Decode(key []byte, w *World) { s.decode(key, w) }

func (s *monadic) successor(_ *World, d *delta, slots int) []byte {
	s.next.copyMasked(&s.profiles, math.MaxUint64, slots)
	s.next.set(d.dels, 0)
	s.next.set(d.adds, 1)
	s.key = s.next.appendCanonical(s.key[:0])
	return s.key
}

// patched is successor for a move with a patch.
func (s *monadic) patched(by *patch) []byte {
	s.next.copyPatched(&s.profiles, by)
	s.key = s.next.appendCanonical(s.key[:0])
	return s.key
}
