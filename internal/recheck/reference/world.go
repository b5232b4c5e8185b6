package reference

import (
	"slices"
	"sort"

	"ken.example/ken/internal/lang/theory"
)

// Renaming maps objects to objects of their sort, and leaves alone those that it does not list.
type Renaming map[theory.Object]theory.Object

// Apply renames each of the objects.
func (r Renaming) Apply(objects []theory.Object) []theory.Object {
	images := slices.Clone(objects)
	for i, o := range objects {
		images[i] = r.image(o)
	}
	return images
}

func (r Renaming) image(o theory.Object) theory.Object {
	if image, ok := r[o]; ok {
		return image
	}
	return o
}

// Rename applies a renaming, one-to-one on the belief's names, to all its worlds.
func Rename(b theory.Belief, r Renaming) theory.Belief {
	renamed := theory.Belief{Names: sorted(r.Apply(b.Names))}
	for _, w := range b.Worlds {
		renamed.Worlds = append(renamed.Worlds, renameWorld(w, r))
	}
	return renamed
}

// Name takes a world as a belief by itself, giving unused names to its anonymous objects.
func Name(w theory.World) theory.Belief {
	w = renameWorld(w, naming(anonymous(w), individuals(w)))
	return theory.Belief{Names: individuals(w), Worlds: []theory.World{w}}
}

// naming gives the anonymous ones among the objects, in order, the names that follow those in use.
func naming(objects, inUse []theory.Object) Renaming {
	names, last := Renaming{}, lastName(inUse)
	for _, o := range objects {
		if _, named := names[o]; o.Kind == theory.Anonymous && !named {
			names[o] = theory.Object{Sort: o.Sort, Kind: theory.Named, Index: last + len(names) + 1}
		}
	}
	return names
}

// stranger returns an anonymous object that is none of the others.
func stranger(sort *theory.Sort, others []theory.Object) theory.Object {
	o := theory.Object{Sort: sort, Kind: theory.Anonymous, Index: 1}
	for _, other := range others {
		if other.Kind == theory.Anonymous {
			o.Index = max(o.Index, other.Index+1)
		}
	}
	return o
}

// lastName is the highest number of a name among the objects, or 0.
func lastName(objects []theory.Object) int {
	last := 0
	for _, o := range objects {
		if o.Kind == theory.Named {
			last = max(last, o.Index)
		}
	}
	return last
}

func renameWorld(w theory.World, r Renaming) theory.World {
	if len(r) == 0 {
		return w
	}
	facts := make([]theory.Fact, len(w))
	for i, f := range w {
		facts[i] = theory.Fact{Fluent: f.Fluent, Args: r.Apply(f.Args)}
	}
	return worldOf(facts)
}

// renumber closes the gaps in the numbers of a world's anonymous objects.
func renumber(w theory.World) theory.World {
	r := Renaming{}
	for i, o := range anonymous(w) {
		if o.Index != i+1 {
			r[o] = theory.Object{Sort: o.Sort, Kind: theory.Anonymous, Index: i + 1}
		}
	}
	return renameWorld(w, r)
}

// worldOf sorts the facts in place and drops repeats.
func worldOf(facts []theory.Fact) theory.World {
	slices.SortFunc(facts, theory.Fact.Compare)
	return slices.CompactFunc(facts, theory.Fact.Equal)
}

// union merges two worlds. It is quick if the second is small.
func union(v, w theory.World) theory.World {
	all := make(theory.World, 0, len(v)+len(w))
	for _, f := range w {
		before, isInBoth := slices.BinarySearchFunc(v, f, theory.Fact.Compare)
		if all, v = append(all, v[:before]...), v[before:]; !isInBoth {
			all = append(all, f)
		}
	}
	return append(all, v...)
}

func sameFacts(v, w theory.World) bool { return slices.EqualFunc(v, w, theory.Fact.Equal) }

// factsOf returns, without copying, the facts of a fluent whose arguments begin with prefix.
func factsOf(w theory.World, fluent *theory.Fluent, prefix ...theory.Object) theory.World {
	start, _ := slices.BinarySearchFunc(w, theory.Fact{Fluent: fluent, Args: prefix}, theory.Fact.Compare)
	w = w[start:]
	return w[:sort.Search(len(w), func(i int) bool { return w[i].Fluent != fluent || !slices.Equal(w[i].Args[:len(prefix)], prefix) })]
}

func mentions(w theory.World, o theory.Object) bool {
	return slices.ContainsFunc(w, func(f theory.Fact) bool { return slices.Contains(f.Args, o) })
}

// individuals lists, in order, the objects in a world's facts that are no constants.
func individuals(w theory.World) []theory.Object { return objectsFrom(theory.Named, w) }

func anonymous(w theory.World) []theory.Object { return objectsFrom(theory.Anonymous, w) }

// objectsFrom lists, in order, the objects in a world's facts that are of a kind or a later one.
func objectsFrom(kind theory.Kind, w theory.World) []theory.Object {
	var found []theory.Object
	for _, f := range w {
		for _, o := range f.Args {
			if o.Kind >= kind {
				found = append(found, o)
			}
		}
	}
	slices.SortFunc(found, theory.Object.Compare)
	return slices.Compact(found)
}

func sorted(objects []theory.Object) []theory.Object {
	return slices.SortedFunc(slices.Values(objects), theory.Object.Compare)
}
