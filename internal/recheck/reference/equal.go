package reference

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// Equal reports whether two beliefs have the same names and, up to the numbers of anonymous objects,
// the same worlds.
func Equal(a, b theory.Belief) bool {
	return slices.Equal(sorted(a.Names), sorted(b.Names)) && sameWorlds(a.Worlds, b.Worlds)
}

func sameWorlds(a, b []theory.World) bool {
	return slices.EqualFunc(a, b, sameFacts) || setOf(a).hasAll(b) && setOf(b).hasAll(a)
}

// Isomorphic reports whether one renaming of names, for all the worlds, makes a Equal to b.
func Isomorphic(a, b theory.Belief) bool {
	_, found := Isomorphism(a, b)
	return found
}

// Isomorphism finds a renaming that makes a Equal to b.
func Isomorphism(a, b theory.Belief) (Renaming, bool) {
	return findRenaming(beliefShape(a), beliefShape(b))
}

// IsomorphismWith is Isomorphism for a renaming that also turns one list of bound objects into the other. They may be
// names of the belief, constants or theory.Nothing.
func IsomorphismWith(a theory.Belief, boundInA []theory.Object, b theory.Belief, boundInB []theory.Object) (Renaming, bool) {
	return Isomorphism(marked(a, boundInA), marked(b, boundInB))
}

// binding is a fluent of no theory, which comes before all others.
var binding = &theory.Fluent{Name: "bound", Index: -1}

// marked adds to each world a fact of the bound objects, which a renaming must then respect like any other.
func marked(b theory.Belief, bound []theory.Object) theory.Belief {
	if len(bound) > 0 {
		mark := theory.World{{Fluent: binding, Args: slices.Clone(bound)}}
		b.Worlds = seq.Map(b.Worlds, func(w theory.World) theory.World { return slices.Concat(mark, w) })
	}
	return b
}

// Table numbers beliefs up to isomorphism, from 0. The zero Table is empty.
type Table struct {
	Beliefs []theory.Belief // the first that was added of each kind
	shapes  []*shape
	buckets map[hash][]int
}

// Intern returns the number of a belief, adding it if it has none.
func (t *Table) Intern(b theory.Belief) int { return t.InternWith(b, nil) }

// FindWith returns the number that InternWith has given, if it has.
func (t *Table) FindWith(b theory.Belief, bound []theory.Object) (int, bool) {
	return t.find(beliefShape(marked(b, bound)))
}

// InternWith is Intern up to IsomorphismWith.
func (t *Table) InternWith(b theory.Belief, bound []theory.Object) int {
	s := beliefShape(marked(b, bound))
	if i, found := t.find(s); found {
		return i
	}
	if t.buckets == nil {
		t.buckets = map[hash][]int{}
	}
	i, key := len(t.Beliefs), s.colours.invariant()
	t.Beliefs = append(t.Beliefs, b)
	t.shapes = append(t.shapes, s)
	t.buckets[key] = append(t.buckets[key], i)
	return i
}

func (t *Table) find(s *shape) (int, bool) {
	for _, i := range t.buckets[s.colours.invariant()] {
		if _, found := findRenaming(s, t.shapes[i]); found {
			return i, true
		}
	}
	return 0, false
}

// worldSet holds worlds up to the numbers of their anonymous objects, which it makes 1, 2, ….
type worldSet struct {
	worlds  []theory.World
	buckets map[hash][]*shape
}

func setOf(worlds []theory.World) *worldSet {
	s := &worldSet{buckets: map[hash][]*shape{}}
	for _, w := range worlds {
		s.add(w)
	}
	return s
}

// distinct lists the members of the set of some worlds.
func distinct(worlds []theory.World) []theory.World {
	if len(worlds) == 1 {
		return []theory.World{renumber(worlds[0])}
	}
	return setOf(worlds).worlds
}

// add reports whether the world is new.
func (s *worldSet) add(w theory.World) bool {
	w = renumber(w)
	shape := worldShape(w)
	if s.has(shape) {
		return false
	}
	key := shape.colours.invariant()
	s.worlds, s.buckets[key] = append(s.worlds, w), append(s.buckets[key], shape)
	return true
}

func (s *worldSet) has(w *shape) bool {
	return slices.ContainsFunc(s.buckets[w.colours.invariant()], func(member *shape) bool {
		_, found := findRenaming(w, member)
		return found
	})
}

func (s *worldSet) hasAll(worlds []theory.World) bool {
	return !slices.ContainsFunc(worlds, func(w theory.World) bool { return !s.has(worldShape(w)) })
}
