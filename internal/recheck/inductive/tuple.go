package inductive

import (
	"encoding/binary"
	"math"
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// object is a number, or a place in a sort that has none: first come its constants, then its names, then its spares.
// Theories are well sorted, so objects of two sorts are never compared.
type object = int

const (
	none object = math.MinInt + iota
	hole        // stands for the name in a role
)

// individual is a name or a spare.
type individual struct {
	sort   *theory.Sort
	object object
}

// tuple is a fluent with its first so many arguments. With all it is a fact, and with one fewer a place of a function.
// There is one of each, so tuples are compared by address.
type tuple struct {
	id          item
	fluent      *theory.Fluent
	args        []object
	individuals []individual // among the arguments, once each
	isStray     bool         // an argument is outside its sort
	longer      map[object]*tuple

	holds   ref      // of a fact
	level   int32    // of a fact
	role    *tuple   // of a fact with one individual, once it is needed
	values  []*tuple // of a place, its facts that may hold
	options []option // of a place, once they are needed
}

// extend returns the tuple with one more argument.
func (s *space) extend(t *tuple, arg object) *tuple {
	if longer, ok := t.longer[arg]; ok {
		return longer
	}
	sort := t.fluent.Params[len(t.args)].Sort
	longer := &tuple{id: item(len(s.tuples)), fluent: t.fluent, args: append(slices.Clip(t.args), arg), individuals: t.individuals}
	longer.isStray = t.isStray || !has(sort, arg)
	if who := (individual{sort: sort, object: arg}); !sort.Finite && arg >= sort.Size() && !slices.Contains(t.individuals, who) {
		longer.individuals = append(slices.Clip(t.individuals), who)
	}
	if t.longer == nil {
		t.longer = map[object]*tuple{}
	}
	t.longer[arg], s.tuples = longer, append(s.tuples, longer)
	return longer
}

func (s *space) tupleOf(f *theory.Fluent, args []object) *tuple {
	t := s.tuples[f.Index]
	for _, arg := range args {
		t = s.extend(t, arg)
	}
	return t
}

// has reports whether the value of a well-sorted term is in a sort.
func has(sort *theory.Sort, o object) bool {
	return o != none && (!sort.Numeric || sort.Range.Has(o))
}

// isCounted reports whether a fact belongs to a profile, rather than to a local state by itself.
func (s *space) isCounted(fact *tuple) bool { return s.byRoles && len(fact.individuals) == 1 }

// roleOf needs a fact that is counted.
func (s *space) roleOf(fact *tuple) item {
	if fact.role == nil {
		args := slices.Clone(fact.args)
		for i, arg := range args {
			if fact.individuals[0] == (individual{sort: fact.fluent.Params[i].Sort, object: arg}) {
				args[i] = hole
			}
		}
		fact.role = s.tupleOf(fact.fluent, args)
	}
	return fact.role.id
}

// item is the number of a fact or a role or, if negative, one object with a profile.
type item int32

// bag is the number of a sorted list of items, in which only profiles may repeat. A profile is a bag of roles, and a
// local state a bag of facts and profiles.
type bag int32

const empty bag = 0

func (b bag) asItem() item { return ^item(b) }

type bags struct {
	items   [][]item
	numbers map[string]bag
	edited  map[bagEdit]bag
}

type bagEdit struct {
	bag    bag
	item   item
	insert int32 // 1 or 0; a bool would leave padding, which is slow to hash
}

func newBags() *bags {
	return &bags{items: [][]item{empty: nil}, numbers: map[string]bag{"": empty}, edited: map[bagEdit]bag{}}
}

// of takes over the items.
func (b *bags) of(items []item) bag {
	slices.Sort(items)
	items = slices.CompactFunc(items, func(i, j item) bool { return i == j && i >= 0 })
	key := make([]byte, 0, 64)
	for _, i := range items {
		key = binary.AppendVarint(key, int64(i))
	}
	number, ok := b.numbers[string(key)]
	if !ok {
		number = bag(len(b.items))
		b.numbers[string(key)], b.items = number, append(b.items, items)
	}
	return number
}

// edit inserts an item, or removes it once if it is there.
func (b *bags) edit(before bag, i item, insert bool) bag {
	place, isThere := slices.BinarySearch(b.items[before], i)
	if insert == isThere && (i >= 0 || !insert) {
		return before
	}
	key := bagEdit{bag: before, item: i}
	if insert {
		key.insert = 1
	}
	after, ok := b.edited[key]
	if !ok {
		if items := slices.Clone(b.items[before]); insert {
			after = b.of(append(items, i))
		} else {
			after = b.of(slices.Delete(items, place, place+1))
		}
		b.edited[key] = after
	}
	return after
}
