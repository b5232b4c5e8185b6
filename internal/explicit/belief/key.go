package belief

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/logic/canon"
	"ken.example/ken/internal/support/limit"
)

// encoder presents a belief to package canon, with its names as the objects, and writes its key: the
// number of names, their sorts, and then each world's shape and names.
type encoder struct {
	*shapes
	belief *belief

	key                  []byte
	renamed              []member
	pool                 pool
	colours, slots, next []uint64
}

// canonical returns the key of a tidy belief, and the number that each name has in it. Nil labels rename nothing.
// Both are valid until the next call.
func (e *engine) canonical(b *belief) ([]byte, []canon.Label) {
	if b.hasDistinctRigidShapes() {
		return e.encoder.asNumbered(b), nil
	}
	form := e.label(b)
	return form.Bytes, form.Labels
}

func labelOf(labels []canon.Label, n int) canon.Label {
	if labels == nil {
		return canon.Label(n)
	}
	return labels[n]
}

// asNumbered writes a belief without renaming it. The result is valid until the next call.
func (c *encoder) asNumbered(b *belief) []byte {
	c.key = c.write(c.writeHead(c.key[:0], b, nil), b.members, len(b.sorts))
	return c.key
}

// hasDistinctRigidShapes reports whether the worlds and their slots can be told apart without looking at names.
// Numbering the names by first occurrence is then already canonical.
func (b *belief) hasDistinctRigidShapes() bool {
	for i, m := range b.members {
		if m.shape.symmetry != canon.Rigid || i > 0 && m.shape.id == b.members[i-1].shape.id {
			return false
		}
	}
	return true
}

func (e *engine) label(b *belief) *canon.Form {
	c := &e.encoder
	c.belief, c.colours = b, c.colours[:0]
	for _, sort := range b.sorts {
		c.colours = append(c.colours, uint64(sort.Index))
	}
	return e.labeller.Label(c, c.colours)
}

// Refine implements canon.Structure.
func (c *encoder) Refine(colours, next []uint64) {
	for _, m := range c.belief.members {
		c.slots = c.slots[:0]
		for slot, n := range m.names {
			colour := canon.Mix(uint64(m.shape.cell[slot]))
			if isName(n) {
				colour = canon.Mix(colour + colours[n])
			} else if n == forgotten {
				colour = canon.Mix(^colour)
			}
			c.slots = append(c.slots, colour)
		}
		if m.shape.general != nil {
			c.refineSlots(m)
		}
		hash := withFlag(m.shape.hash, m.maybe)
		for _, colour := range c.slots {
			hash += colour
		}
		hash = canon.Mix(hash)
		for slot, n := range m.names {
			if isName(n) {
				next[n] += canon.Mix(hash + c.slots[slot])
			}
		}
	}
}

// refineSlots passes colours along a world's facts. Without it, individualising one member of a pair
// would say nothing of its partner, and k pairs would cost k!.
func (c *encoder) refineSlots(m member) {
	for range 1 + min(count(m.names, unknown)+count(m.names, forgotten), 3) {
		c.next = append(c.next[:0], c.slots...)
		m.shape.general.Refine(c.slots, c.next)
		c.slots, c.next = c.next, c.slots
	}
}

// Encode implements canon.Structure.
func (c *encoder) Encode(dst []byte, labels []canon.Label) []byte {
	c.pool.reset()
	c.renamed = c.renamed[:0]
	for _, m := range c.belief.members {
		names := c.pool.take(len(m.names))
		for slot, n := range m.names {
			names[slot] = n
			if isName(n) {
				names[slot] = labels[n]
			}
		}
		c.normalise(m.shape, names)
		c.renamed = append(c.renamed, member{shape: m.shape, names: names, maybe: m.maybe})
	}
	c.sort(c.renamed)
	return c.write(c.writeHead(dst, c.belief, labels), c.renamed, len(labels))
}

// withFlag appends a bit to n.
func withFlag(n uint64, flag bool) uint64 {
	if flag {
		return n<<1 | 1
	}
	return n << 1
}

// A key spends one byte on the sort of a name.
const (
	maxNameSorts = 256
	errManySorts = limit.TooLarge("names can have more than 256 infinite sorts")
)

// writeHead appends the number of names and, unless only one is possible, their sorts.
func (c *encoder) writeHead(dst []byte, b *belief, labels []canon.Label) []byte {
	sorts := b.sorts
	dst = binary.AppendUvarint(dst, withFlag(uint64(len(sorts)), b.approximate))
	if len(c.nameSorts) == 1 {
		return dst
	}
	dst = append(dst, make([]byte, len(sorts))...)
	codes := dst[len(dst)-len(sorts):]
	for n, sort := range sorts {
		codes[labelOf(labels, n)] = byte(slices.Index(c.nameSorts, sort))
	}
	return dst
}

// write appends each world: its shape's number, and then its names, in as few bits as so many names need.
func (c *encoder) write(dst []byte, members []member, names int) []byte {
	width := bits.Len(uint(names + 1))
	for _, m := range members {
		dst = binary.AppendUvarint(dst, withFlag(uint64(m.shape.id), m.maybe))
		var pending uint32
		filled := 0
		for _, n := range m.names {
			pending |= uint32(n+2) << filled // the two markers wrap to 0 and 1
			for filled += width; filled >= 8; filled -= 8 {
				dst, pending = append(dst, byte(pending)), pending>>8
			}
		}
		if filled > 0 {
			dst = append(dst, byte(pending))
		}
	}
	return dst
}

// decode fills b from a key, with names from p.
func (c *encoder) decode(key []byte, b *belief, p *pool) {
	head, n := binary.Uvarint(key)
	names, key := head>>1, key[n:]
	b.sorts, b.members, b.approximate = b.sorts[:0], b.members[:0], head&1 != 0
	for range names {
		if len(c.nameSorts) == 1 {
			b.sorts = append(b.sorts, c.nameSorts[0])
		} else {
			b.sorts, key = append(b.sorts, c.nameSorts[key[0]]), key[1:]
		}
	}
	width := bits.Len64(names + 1)
	for len(key) > 0 {
		id, n := binary.Uvarint(key)
		key = key[n:]
		s := c.get(space.State(id >> 1))
		m := member{shape: s, names: p.take(int(s.slots)), maybe: id&1 != 0}
		var pending uint32
		filled := 0
		for slot := range m.names {
			for ; filled < width; filled += 8 {
				pending, key = pending|uint32(key[0])<<filled, key[1:]
			}
			m.names[slot] = name(pending&(1<<width-1)) - 2
			pending, filled = pending>>width, filled-width
		}
		b.members = append(b.members, m)
	}
}
