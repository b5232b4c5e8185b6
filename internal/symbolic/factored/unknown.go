package factored

import (
	"iter"
	"maps"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/limit"
)

// A world stands for all that come of naming its unknown individuals, so their numbers mean nothing. Of the numberings
// of a world a tidy belief has one, its lex-leader (Crawford, Ginsberg, Luks and Roy, "Symmetry-breaking predicates for
// search problems", KR 1996). Equal beliefs are then equal sets, and counting the set counts the worlds.

// Every renumbering is tried.
const (
	maxUnknowns     = 7
	maxRenumberings = 5040 // of so many
	errManyUnknowns = limit.TooLarge("a belief that is too large to list has more than 7 unknown individuals")
)

// presence returns the condition for an object to be in some fact.
func (b *belief) presence(o theory.Object) task.Formula {
	if slices.ContainsFunc(b.Known(), func(f theory.Fact) bool { return slices.Contains(f.Args, o) }) {
		return task.Const(true)
	}
	some := task.Formula{Need: 1}
	for atom, f := range b.Unsure() {
		if slices.Contains(f.Args, o) {
			some.Literals = append(some.Literals, task.Atom(atom).Is(true))
		}
	}
	return some
}

// nextName returns the name that a new object of a sort gets.
func nextName(names []theory.Object, sort *theory.Sort) theory.Object {
	return theory.Object{Sort: sort, Kind: theory.Named, Index: len(names) + 1}
}

// withName returns the same worlds under one more name.
func (b *belief) withName(sort *theory.Sort) *belief {
	return &belief{Set: b.Set, names: append(slices.Clip(b.names), nextName(b.names, sort)), unknowns: b.unknowns}
}

// introduce adds the new names among some objects, which must be numbered on from those of the belief. Each may be any
// unknown individual of its sort, or none.
func (e *engine) introduce(b *belief, objects []theory.Object) *belief {
	for {
		i := slices.IndexFunc(objects, func(o theory.Object) bool { return o.Kind == theory.Named && o.Index == len(b.names)+1 })
		if i < 0 {
			return b
		}
		b = e.identify(b.withName(objects[i].Sort), objects[i])
	}
}

// identify adds the worlds in which an unknown individual has a name that is in no fact.
func (e *engine) identify(b *belief, name theory.Object) *belief {
	all := b
	for _, o := range b.unknowns {
		if o.Sort == name.Sort {
			all = e.union(all, e.christen(e.where(b, b.presence(o)), o, name))
		}
	}
	return all
}

// christen puts a name in place of an unknown individual.
func (e *engine) christen(b *belief, unknown, name theory.Object) *belief {
	return e.rename(b, func(o theory.Object) theory.Object {
		if o == unknown {
			return name
		}
		return o
	})
}

// lead replaces each world by its lex-leader.
func (e *engine) lead(b *belief) *belief {
	if len(b.unknowns) == 0 {
		return b
	}
	var ways []map[theory.Object]theory.Object
	for way := range e.renumberings(b.unknowns) {
		if ways = append(ways, maps.Clone(way)); len(ways) > maxRenumberings {
			e.note(errManyUnknowns)
			return b
		}
	}
	var all *belief
	for _, way := range ways {
		all = e.union(all, e.rename(b, lookUp(way)))
	}
	if len(ways) == 1 || e.err != nil {
		return all
	}
	// All is closed under renumbering, and so is the list of its unsure facts.
	facts := slices.SortedFunc(slices.Values(all.Unsure()), e.order.Compare)
	atoms := make([]task.Atom, len(facts))
	place := func(f theory.Fact) int { i, _ := slices.BinarySearchFunc(facts, f, e.order.Compare); return i }
	for atom, f := range all.Unsure() {
		atoms[place(f)] = task.Atom(atom)
	}
	var leads []task.Formula
	for _, way := range ways {
		// One way after the inverse of another is a permutation of the new numbers.
		permutation := map[theory.Object]theory.Object{}
		for from, to := range way {
			permutation[ways[0][from]] = to
		}
		notBelow := task.Const(true)
		for i, f := range slices.Backward(facts) {
			if j := place(renamed(f, lookUp(permutation))); j != i {
				notBelow = task.AtLeast(2, atoms[i].Is(true).Formula(), atoms[j].Is(false).Formula(), notBelow)
			}
		}
		leads = append(leads, notBelow)
	}
	return e.where(all, task.All(leads...))
}

func lookUp(renaming map[theory.Object]theory.Object) func(theory.Object) theory.Object {
	return func(o theory.Object) theory.Object {
		if to, ok := renaming[o]; ok {
			return to
		}
		return o
	}
}

// renumberings yields, in a map that it reuses, each way of giving unknown individuals the first numbers of their sorts.
// The sorts take turns in numbering.
func (e *engine) renumberings(unknowns []theory.Object) iter.Seq[map[theory.Object]theory.Object] {
	return func(yield func(map[theory.Object]theory.Object) bool) {
		var targets []theory.Object
		used := map[*theory.Sort]int{}
		for _, o := range unknowns {
			o.Index = used[o.Sort]*len(e.Theory.Sorts) + o.Sort.Index + 1
			targets, used[o.Sort] = append(targets, o), used[o.Sort]+1
		}
		way := map[theory.Object]theory.Object{}
		var extend func(i int) bool
		extend = func(i int) bool {
			if i == len(unknowns) {
				return yield(way)
			}
			for j := i; j < len(targets); j++ {
				if targets[j].Sort != unknowns[i].Sort {
					continue
				}
				targets[i], targets[j] = targets[j], targets[i]
				if way[unknowns[i]] = targets[i]; !extend(i + 1) {
					return false
				}
				targets[i], targets[j] = targets[j], targets[i]
			}
			return true
		}
		extend(0)
	}
}

// forget takes out of the facts each name of which the belief says only what it says of an unused one. It returns the
// names that are left.
func (e *engine) forget(b *belief) (_ *belief, left []theory.Object) {
	isUsed := make([]bool, len(b.names)+1)
	for _, f := range slices.Concat(b.Known(), b.Unsure()) {
		for _, o := range f.Args {
			if o.Kind == theory.Named {
				isUsed[o.Index] = true
			}
		}
	}
	b = e.lead(b)
	for _, name := range b.names {
		if !slices.ContainsFunc(b.unknowns, func(o theory.Object) bool { return o.Sort == name.Sort }) {
			if isUsed[name.Index] {
				left = append(left, name)
			}
		} else if without := e.where(b, new(b.presence(name)).Not()); without != nil && e.lead(e.identify(without, name)).Equal(b.Set) {
			b = without
		} else {
			left = append(left, name)
		}
	}
	return b, left
}
