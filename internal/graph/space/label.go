package space

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"

	"ken.example/ken/internal/support/limit"
)

// Kind says who takes a step.
type Kind uint8

const (
	Move   Kind = iota // the agent
	Event              // the environment
	Choice             // a quantifier, which picks an object; this is no step of any path
)

// Label is what the properties can see of a step. Labels are interned, and a Mark holds the number of one.
type Label struct {
	Kind     Kind
	Patterns []int // that the step matches
	Unsure   []int // those of an event's Patterns that are not known to be enabled in its source
}

// Enables reports whether a step with the label shows that a pattern is enabled in its source.
func (l Label) Enables(pattern int) bool {
	return slices.Contains(l.Patterns, pattern) && !slices.Contains(l.Unsure, pattern)
}

// Instance is a pattern with an object for each of its variables. Objects are numbered as in the key of a state.
type Instance struct {
	Pattern int
	Objects []uint16 // for each distinct variable, in order of occurrence
	Unsure  bool     // as in Label
}

// Gone is the new number of an object that a step's target does not have.
const Gone = math.MaxUint16

// Trail is what one outcome does with the objects of its source, in a system that follows objects.
type Trail struct {
	Instances []Instance // that the step matches
	Renaming  []uint16   // for each object, its number in the target, or Gone
}

// ErrManyLabels says that a graph has run out of numbers for labels.
const ErrManyLabels = limit.TooLarge("the steps match more than 8190 different combinations of patterns")

// catalog numbers distinct items from 1, for several goroutines. Number 0 is the zero item.
type catalog[T Label | Trail] struct {
	mu      sync.Mutex
	numbers map[string]uint32
	items   []T
	bytes   int64
}

// number returns the number of the item that a key spells. If that is new, it keeps the result of clone.
func (c *catalog[T]) number(key []byte, clone func() T) uint32 {
	const bytesPerItem, bytesPerKeyByte = 160, 16 // with the copies of the key that workers keep
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.numbers == nil {
		c.numbers = map[string]uint32{}
	}
	if c.numbers[string(key)] == 0 {
		c.items = append(c.items, clone())
		c.numbers[string(key)] = uint32(len(c.items))
		c.bytes += bytesPerItem + bytesPerKeyByte*int64(len(key))
	}
	return c.numbers[string(key)]
}

// item must not be called while the catalog grows.
func (c *catalog[T]) item(number uint32) (item T) {
	if number == 0 || int(number) > len(c.items) {
		return item
	}
	return c.items[number-1]
}

// catalogs are what the workers of one graph share.
type catalogs struct {
	labels catalog[Label]
	trails catalog[Trail]
}

// interner looks labels and trails up for one goroutine. It remembers their numbers, to spare the locks.
type interner struct {
	shared         *catalogs
	single         [Choice + 1][]uint32 // by kind and pattern: the label with just that pattern, or 0
	labels, trails map[string]uint32
	key            []byte
}

func newInterner(shared *catalogs) *interner {
	return &interner{shared: shared, labels: map[string]uint32{}, trails: map[string]uint32{}}
}

// label returns the number of a label, which may be too large for a Mark.
func (in *interner) label(l Label) uint32 {
	if len(l.Patterns) != 1 || len(l.Unsure) > 0 {
		return in.anyLabel(l)
	}
	known, pattern := &in.single[l.Kind], l.Patterns[0]
	if pattern >= len(*known) {
		*known = append(*known, make([]uint32, pattern+1-len(*known))...)
	}
	if (*known)[pattern] == 0 {
		(*known)[pattern] = in.anyLabel(l)
	}
	return (*known)[pattern]
}

func (in *interner) anyLabel(l Label) uint32 {
	if l.Kind == Move && len(l.Patterns) == 0 {
		return 0
	}
	in.key = appendList(appendList(append(in.key[:0], byte(l.Kind)), l.Patterns), l.Unsure)
	number, known := in.labels[string(in.key)]
	if !known {
		number = in.shared.labels.number(in.key, func() Label {
			return Label{Kind: l.Kind, Patterns: slices.Clone(l.Patterns), Unsure: slices.Clone(l.Unsure)}
		})
		in.labels[string(in.key)] = number
	}
	return number
}

func (in *interner) trail(t Trail) uint32 {
	if len(t.Instances) == 0 && len(t.Renaming) == 0 {
		return 0
	}
	in.key = appendList(in.key[:0], t.Renaming)
	for _, instance := range t.Instances {
		code := uint64(instance.Pattern) << 1
		if instance.Unsure {
			code++
		}
		in.key = appendList(binary.AppendUvarint(in.key, code), instance.Objects)
	}
	number, known := in.trails[string(in.key)]
	if !known {
		number = in.shared.trails.number(in.key, t.clone)
		in.trails[string(in.key)] = number
	}
	return number
}

func (t Trail) clone() Trail {
	t.Instances, t.Renaming = slices.Clone(t.Instances), slices.Clone(t.Renaming)
	for i := range t.Instances {
		t.Instances[i].Objects = slices.Clone(t.Instances[i].Objects)
	}
	return t
}

func appendList[T int | uint16](key []byte, list []T) []byte {
	key = binary.AppendUvarint(key, uint64(len(list)))
	for _, n := range list {
		key = binary.AppendUvarint(key, uint64(n))
	}
	return key
}
