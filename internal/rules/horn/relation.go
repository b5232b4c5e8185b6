package horn

import (
	"encoding/binary"
	"iter"
	"slices"

	"ken.example/ken/internal/rules/ruleset"
)

// columns is a set of argument positions.
type columns uint64

func (c columns) has(i int) bool { return c>>i&1 != 0 }

func every(args []ruleset.Term) columns { return 1<<len(args) - 1 }

// pick returns the terms in some columns.
func pick(args []ruleset.Term, c columns) []ruleset.Term {
	var picked []ruleset.Term
	for i, t := range args {
		if c.has(i) {
			picked = append(picked, t)
		}
	}
	return picked
}

// keySpace is enough to keep most keys off the heap.
const keySpace = 32

func appendKey(key []byte, args []ruleset.Term, c columns) []byte {
	for i, t := range args {
		if c.has(i) {
			key = binary.AppendUvarint(key, uint64(t))
		}
	}
	return key
}

// relation is a growing set of rows.
type relation struct {
	rows    [][]ruleset.Term
	rowOf   map[string]int32
	given   int     // the first rows are the program's facts
	visible []int32 // 0, 1, …: the rows that joins see
	indexes map[columns]*index

	supports []ruleset.Instance
	rules    patterns[int] // by head
	defining []int         // the same rules
	triggers patterns[trigger]
	magic    map[columns]*relation // by adornment, which is the choice of bound columns
}

// index groups the first rows of a relation by their values in some columns.
type index struct {
	groups map[string][]int32
	rows   int
}

func newRelation() *relation {
	return &relation{rowOf: map[string]int32{}, indexes: map[columns]*index{}, magic: map[columns]*relation{}}
}

func (r *relation) find(args []ruleset.Term) (row int32, found bool) {
	row, found = r.rowOf[string(appendKey(make([]byte, 0, keySpace), args, every(args)))]
	return row, found
}

// add reports whether the row is new.
func (r *relation) add(args []ruleset.Term) bool {
	if _, found := r.find(args); found {
		return false
	}
	r.rowOf[string(appendKey(make([]byte, 0, keySpace), args, every(args)))] = int32(len(r.rows))
	r.rows = append(r.rows, args)
	return true
}

// reveal makes the next row visible, and returns it.
func (r *relation) reveal() []ruleset.Term {
	row := len(r.visible)
	r.visible = append(r.visible, int32(row))
	return r.rows[row]
}

// lookup returns the visible rows that agree with those of args that have a value.
func (r *relation) lookup(args, values []ruleset.Term) []int32 {
	bound, key := columns(0), make([]byte, 0, keySpace)
	for i, t := range args {
		if value := t.In(values); value != unbound {
			bound |= 1 << i
			key = binary.AppendUvarint(key, uint64(value))
		}
	}
	switch bound {
	case 0:
		return r.visible
	case every(args):
		if row, found := r.rowOf[string(key)]; found && int(row) < len(r.visible) {
			return r.visible[row : row+1]
		}
		return nil
	}
	return r.index(bound).groups[string(key)]
}

func (r *relation) index(c columns) *index {
	x := r.indexes[c]
	if x == nil {
		x = &index{groups: map[string][]int32{}}
		r.indexes[c] = x
	}
	for ; x.rows < len(r.visible); x.rows++ {
		key := string(appendKey(nil, r.rows[x.rows], c))
		x.groups[key] = append(x.groups[key], int32(x.rows))
	}
	return x
}

// patterns files items under the constants of an atom, so that a row meets only those it may match.
type patterns[T any] []bucket[T]

// bucket has the items whose atoms have constants in the same columns.
type bucket[T any] struct {
	constant columns
	items    map[string][]T
}

func (p *patterns[T]) add(args []ruleset.Term, item T) {
	var constant columns
	for i, t := range args {
		if t >= 0 {
			constant |= 1 << i
		}
	}
	i := slices.IndexFunc(*p, func(s bucket[T]) bool { return s.constant == constant })
	if i < 0 {
		i = len(*p)
		*p = append(*p, bucket[T]{constant: constant, items: map[string][]T{}})
	}
	items, key := (*p)[i].items, string(appendKey(nil, args, constant))
	items[key] = append(items[key], item)
}

func (p patterns[T]) matching(row []ruleset.Term) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, s := range p {
			for _, item := range s.items[string(appendKey(make([]byte, 0, keySpace), row, s.constant))] {
				if !yield(item) {
					return
				}
			}
		}
	}
}
