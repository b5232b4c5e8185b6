package world

import (
	"encoding/binary"
	"math/bits"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/canon"
	"ken.example/ken/internal/support/scratch"
)

// maxWords is the longest state vector.
const maxWords = 64

// words is a state vector: a world that speaks only of finite sorts, as one bit field for each place of each stored
// fluent. Its first bytes are the key of the world.
type words [maxWords]uint64

// bitField never straddles two words.
type bitField struct {
	mask        uint64
	word, shift uint8
}

func (f bitField) in(w *words) uint64 { return w[f.word%maxWords] >> (f.shift & 63) & f.mask }

// column is the part of a vector that holds one fluent. A relation counts as a partial function with one value, 0.
type column struct {
	args    []Field
	value   Field
	places  []bitField // by the arguments, read as the digits of a mixed-radix number
	facts   []Tuple    // for each place, with the first value
	reserve uint64     // 1 if the code 0 is for none; the codes of the values follow
}

// vectorLayout says where the places are.
type vectorLayout struct {
	columns []column // by fluent
	bytes   int
}

// columnOf returns the column of a fluent, without its places.
func (l *Layout) columnOf(f *theory.Fluent) column {
	c := column{args: l.relations[f.Index].fields, value: Field{constants: 1}, reserve: 1}
	if last := len(c.args) - 1; f.IsFunction {
		c.args, c.value = c.args[:last], c.args[last]
		if !f.IsPartial {
			c.reserve = 0
		}
	}
	return c
}

// newVectorLayout returns nil unless some stored fluent is a function, all are over finite sorts, and they are small
// enough. With relations alone, a bitmap of roles is the same thing.
func (p *Program) newVectorLayout() *vectorLayout {
	l := &vectorLayout{columns: make([]column, len(p.stored))}
	used, optional, hasFunction := 0, 0, false
	for i, f := range p.Theory.Fluents {
		if !p.stored[i] {
			continue
		}
		c := p.Facts.columnOf(f)
		c.facts, hasFunction = []Tuple{p.Facts.relations[i].tag}, hasFunction || f.IsFunction
		for j := len(c.args) - 1; j >= 0; j-- {
			if c.args[j].constants > uint64(64*maxWords/max(1, len(c.facts))) {
				return nil
			}
			c.facts = c.args[j].withEveryConstant(c.facts)
		}
		if optional += int(c.reserve) * len(c.facts); len(p.Facts.relations[i].open) > 0 || optional > maxGroundFacts {
			return nil
		}
		width := bits.Len64(c.value.constants + c.reserve - 1)
		for range c.facts {
			if used%64+width > 64 {
				used += 64 - used%64
			}
			c.places = append(c.places, bitField{mask: 1<<width - 1, word: uint8(used / 64), shift: uint8(used % 64)})
			if used += width; used >= 64*maxWords {
				return nil
			}
		}
		l.columns[i] = c
	}
	if l.bytes = (used + 7) / 8; !hasFunction {
		return nil
	}
	return l
}

func (c *column) placeOf(fact Tuple) bitField {
	var index uint64
	for i := range c.args {
		index = index*c.args[i].constants + c.args[i].value(fact)
	}
	return c.places[index]
}

// edits is a change to a vector. A bit that is both cleared and set ends up set.
type edits struct{ clear, set words }

func (e *edits) clearField(f bitField) { e.clear[f.word%maxWords] |= f.mask << (f.shift & 63) }

func (e *edits) setField(f bitField, code uint64) { e.set[f.word%maxWords] |= code << (f.shift & 63) }

// vector is the Structure of a program with a vectorLayout. Its worlds have no slots, so there is nothing to rename.
type vector struct {
	*vectorLayout
	layout  *Layout
	state   words
	pending edits
	key     [8 * maxWords]byte
	_       scratch.Pad
}

func (p *Program) newVector() *vector { return &vector{vectorLayout: p.vector, layout: p.Facts} }

func (v *vector) Load(facts []Tuple, _ int) ([]uint64, []Slot) {
	clear(v.state[:v.length()])
	v.record(&delta{adds: facts})
	v.read(v.edited())
	return nil, nil
}

func (v *vector) Refine(_, _ []uint64) {}

func (v *vector) Encode(dst []byte, _ []canon.Label) []byte { return append(dst, v.edited()...) }

// length is the number of words in use.
func (l *vectorLayout) length() int { return (l.bytes + 7) / 8 }

// read makes the state that of a key.
func (v *vector) read(key []byte) {
	i := 0
	for ; len(key) >= 8; i, key = i+1, key[8:] {
		v.state[i%maxWords] = binary.LittleEndian.Uint64(key)
	}
	if len(key) > 0 {
		var last uint64
		for j, b := range key {
			last |= uint64(b) << (8 * j & 63)
		}
		v.state[i%maxWords] = last
	}
}

func (v *vector) Decode(key []byte, w *World) {
	v.read(key)
	w.Facts, w.Sorts = w.Facts[:0], w.Sorts[:0]
	for i := range v.columns {
		c := &v.columns[i]
		for j, place := range c.places {
			if code := place.in(&v.state); code >= c.reserve {
				w.Facts = append(w.Facts, c.facts[j]|c.value.place(code-c.reserve))
			}
		}
	}
}

func (v *vector) successor(_ *World, d *delta, _ int) []byte {
	v.record(d)
	return v.edited()
}

// record adds a change to the pending edits. What it deletes of a function is the present value, so it clears the place.
func (v *vector) record(d *delta) {
	for _, fact := range d.dels {
		v.pending.clearField(v.columns[v.layout.Index(fact)].placeOf(fact))
	}
	for _, fact := range d.adds {
		c := &v.columns[v.layout.Index(fact)]
		v.pending.setField(c.placeOf(fact), c.value.value(fact)+c.reserve)
	}
}

// edited returns the key of the state with the pending edits, and forgets them. It is valid until the next call.
func (v *vector) edited() []byte {
	for i := range uint(v.length()) {
		i %= maxWords
		binary.LittleEndian.PutUint64(v.key[8*i:], v.state[i]&^v.pending.clear[i]|v.pending.set[i])
		v.pending.clear[i], v.pending.set[i] = 0, 0
	}
	return v.key[:v.bytes]
}
