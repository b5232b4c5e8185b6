package world

import (
	"fmt"
	"math/bits"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/canon"
	"ken.example/ken/internal/support/source"
)

// Tuple is a fact or a ground action in one word: the fluent's or action's number, then a field for
// each argument. A field holds a declared object's place in its sort or, above those, a Slot.
// Sorting tuples as numbers sorts them by relation and then by argument.
type Tuple uint64

// Slot numbers an object that is no constant, within one world.
type Slot = canon.Label

// World is a set of facts.
type World struct {
	Facts []Tuple        // sorted
	Sorts []*theory.Sort // of each slot
}

// Field is the place of one argument in a Tuple.
type Field struct {
	Sort      *theory.Sort
	shift     uint8
	mask      uint64
	constants uint64 // the Size of the sort; values from here on are slots
}

func (f *Field) value(t Tuple) uint64  { return uint64(t) >> (f.shift & 63) & f.mask }
func (f *Field) place(v uint64) Tuple  { return Tuple(v << (f.shift & 63)) }
func (f *Field) without(t Tuple) Tuple { return t &^ f.place(f.mask) }

// Slot returns the argument, unless it is a constant.
func (f *Field) Slot(t Tuple) (Slot, bool) {
	v := f.value(t)
	return Slot(v - f.constants), v >= f.constants
}

// WithSlot replaces the argument.
func (f *Field) WithSlot(t Tuple, s Slot) Tuple { return f.without(t) | f.place(f.constants+uint64(s)) }

// relation is the packing of one fluent or action.
type relation struct {
	tag    Tuple // its number, in the top bits
	fields []Field
	open   []Field // the fields of infinite sorts, which alone can hold slots
}

// Layout is the packing of a family of relations: all fluents, or all actions.
type Layout struct {
	relations []relation
	tagShift  uint8
	capacity  int // how many slots every field has room for
	maxOpen   int
	openSorts []*theory.Sort
}

const (
	tupleBits = 63
	// Leaves numbers free for the markers that beliefs use in place of names.
	maxCapacity = theory.MaxObjects
	minCapacity = 8
	// A key spends one byte on the sort of a name.
	maxOpenSorts = 256
)

func newLayout(relations int) *Layout {
	return &Layout{tagShift: uint8(tupleBits - bits.Len(uint(relations))), capacity: maxCapacity}
}

// add gives finite sorts the bits that they need, and shares the rest among the infinite ones.
func (l *Layout) add(name string, pos source.Pos, params []*theory.Variable) error {
	spare, open := int(l.tagShift), 0
	for _, p := range params {
		if p.Sort.Finite {
			spare -= bits.Len(uint(p.Sort.Size() - 1))
		} else {
			open++
		}
	}
	r := relation{tag: Tuple(len(l.relations)) << l.tagShift}
	shift := int(l.tagShift)
	for _, p := range params {
		constants := p.Sort.Size()
		width := bits.Len(uint(max(constants, 1) - 1))
		if !p.Sort.Finite {
			width = min(max(spare, 0)/open, 30)
			l.capacity = min(l.capacity, 1<<width-constants)
		}
		shift -= width
		if shift < 0 || l.capacity < minCapacity {
			return source.Errors{pos.Errorf("%s has too many arguments for the sizes of their sorts", name).
				WithHint(fmt.Sprintf("together they must fit in %d bits; split it, or use smaller sorts", l.tagShift))}
		}
		field := Field{Sort: p.Sort, shift: uint8(shift), mask: 1<<width - 1, constants: uint64(constants)}
		r.fields = append(r.fields, field)
		if !p.Sort.Finite {
			r.open = append(r.open, field)
			if !slices.Contains(l.openSorts, p.Sort) {
				l.openSorts = append(l.openSorts, p.Sort)
			}
		}
	}
	if len(l.openSorts) > maxOpenSorts {
		return source.Errors{pos.Errorf("with %s, more than %d infinite sorts are in use", name, maxOpenSorts)}
	}
	l.maxOpen = max(l.maxOpen, open)
	l.relations = append(l.relations, r)
	return nil
}

// value returns the last field of a function.
func (l *Layout) value(function *theory.Fluent) *Field {
	return &l.relations[function.Index].fields[len(function.Params)-1]
}

// Index returns the number of a tuple's fluent or action.
func (l *Layout) Index(t Tuple) int { return int(t >> (l.tagShift & 63)) }

// Open returns the fields of a tuple that can hold a slot.
func (l *Layout) Open(t Tuple) []Field { return l.relations[l.Index(t)].open }

// OpenSorts returns the infinite sorts of all the fields.
func (l *Layout) OpenSorts() []*theory.Sort { return l.openSorts }

// MaxOpen returns the most slots that one tuple can hold.
func (l *Layout) MaxOpen() int { return l.maxOpen }

// Pack makes a tuple of objects, asking slot about those that are no constants.
func (l *Layout) Pack(index int, args []theory.Object, slot func(theory.Object) Slot) Tuple {
	r := &l.relations[index]
	t := r.tag
	for i, arg := range args {
		if field := &r.fields[i]; arg.Kind == theory.Declared {
			t |= field.place(uint64(field.Sort.Place(arg)))
		} else {
			t = field.WithSlot(t, slot(arg))
		}
	}
	return t
}

// Args is the inverse of Pack.
func (l *Layout) Args(t Tuple, object func(*theory.Sort, Slot) theory.Object) []theory.Object {
	return l.appendArgs(nil, t, object)
}

func (l *Layout) appendArgs(args []theory.Object, t Tuple, object func(*theory.Sort, Slot) theory.Object) []theory.Object {
	for _, field := range l.relations[l.Index(t)].fields {
		if slot, ok := field.Slot(t); ok {
			args = append(args, object(field.Sort, slot))
		} else {
			args = append(args, field.Sort.Member(int(field.value(t))))
		}
	}
	return args
}

// Renumber numbers the slots from first on in order of occurrence. They stand for objects that are
// new, so only their pattern matters.
func (l *Layout) Renumber(t Tuple, first Slot) Tuple {
	var buffer [8]Slot
	seen, open := buffer[:0], l.Open(t)
	for i := range open {
		if slot, ok := open[i].Slot(t); ok && slot >= first {
			n := slices.Index(seen, slot)
			if n < 0 {
				n, seen = len(seen), append(seen, slot)
			}
			t = open[i].WithSlot(t, first+Slot(n))
		}
	}
	return t
}

// leading counts the tuples of a relation at the front of sorted tuples, which have none of an earlier one.
func (l *Layout) leading(tuples []Tuple, index int) (n int) {
	for end := Tuple(index+1) << (l.tagShift & 63); n < len(tuples) && tuples[n] < end; {
		n++
	}
	return n
}

// table returns the part of sorted tuples that belongs to one relation.
func (l *Layout) table(tuples []Tuple, index int) []Tuple {
	from, _ := slices.BinarySearch(tuples, Tuple(index)<<l.tagShift)
	to, _ := slices.BinarySearch(tuples, Tuple(index+1)<<l.tagShift)
	return tuples[from:to]
}
