package reference

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// Choices lists the objects of a sort that a belief tells apart: the constants, its names and, of an infinite sort,
// one new name.
func Choices(b theory.Belief, sort *theory.Sort) []theory.Object {
	return withNewName(membersOf(sort, b.Names), b, sort)
}

func withNewName(objects []theory.Object, b theory.Belief, sort *theory.Sort) []theory.Object {
	if sort.Finite {
		return objects
	}
	return append(objects, theory.Object{Sort: sort, Kind: theory.Named, Index: lastName(b.Names) + 1})
}

// Split writes the same belief with the names among the objects as names of its own: each unknown
// individual may or may not be one that is new.
func Split(b theory.Belief, objects []theory.Object) theory.Belief {
	for _, name := range objects {
		if name.Kind != theory.Named || slices.Contains(b.Names, name) {
			continue
		}
		worlds := setOf(b.Worlds)
		for _, w := range b.Worlds {
			for _, guess := range guesses(w, name) {
				worlds.add(guess)
			}
		}
		b = theory.Belief{Names: sorted(append(slices.Clip(b.Names), name)), Worlds: worlds.worlds}
	}
	return b
}

// guesses lists the worlds in which one anonymous object of w has the name.
func guesses(w theory.World, name theory.Object) []theory.World {
	var worlds []theory.World
	for _, o := range anonymous(w) {
		if o.Sort == name.Sort {
			worlds = append(worlds, renameWorld(w, Renaming{o: name}))
		}
	}
	return worlds
}

// Reduce writes the same belief with no world twice, and with only the names that it tells from
// unused ones, and those to keep.
func Reduce(b theory.Belief, keep ...theory.Object) theory.Belief {
	b = Split(b, keep)
	if len(b.Worlds) == 1 && len(anonymous(b.Worlds[0])) == 0 { // it tells just its own individuals from unused names
		return theory.Belief{Names: namesAmong(individuals(b.Worlds[0]), keep), Worlds: b.Worlds}
	}
	var names []theory.Object
	worlds := setOf(b.Worlds)
	for _, name := range b.Names {
		if slices.Contains(keep, name) || worlds.tellsFromUnused(name) {
			names = append(names, name)
			continue
		}
		worlds = setOf(slices.DeleteFunc(worlds.worlds, func(w theory.World) bool { return mentions(w, name) }))
	}
	return theory.Belief{Names: names, Worlds: worlds.worlds}
}

// tellsFromUnused reports whether swapping the name with an unused one leads out of the set.
func (s *worldSet) tellsFromUnused(name theory.Object) bool {
	for _, w := range s.worlds {
		var swapped []theory.World
		if mentions(w, name) {
			unknown := theory.Object{Sort: name.Sort, Kind: theory.Anonymous, Index: len(anonymous(w)) + 1}
			swapped = append(swapped, renameWorld(w, Renaming{name: unknown}))
		} else {
			swapped = guesses(w, name)
		}
		if !s.hasAll(swapped) {
			return true
		}
	}
	return false
}
