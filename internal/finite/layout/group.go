package layout

import (
	"cmp"
	"encoding/binary"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
)

// variable is what is never split: a cell, or an atom in none.
//
// Its place is the arguments of its facts, other than a function's value. Its owner is the one of those that steps
// leave alone, or else the one with the most objects to choose from.
type variable struct {
	atoms  []task.Atom
	fluent *theory.Fluent
	place  string // the numbers of its objects
	owner  object // zero if the place is empty
}

// object tells apart equal numbers of different ranges, such as floor 1 and lift 1.
type object struct {
	theory.Object
	of theory.Interval
}

func argument(f theory.Fact, i int) object {
	return object{Object: f.Args[i], of: f.Fluent.Params[i].Sort.Range}
}

// kind is the same for all the objects of a sort.
func (o object) kind() object { return object{Object: theory.Object{Sort: o.Sort}, of: o.of} }

type grouper struct {
	m          *meter.Meter
	s          *task.System
	local      *closure
	relational []*theory.Fact           // by atom, if it is one fact and in none of the system's cells
	stays      map[*theory.Fluent][]int // see anchors
	value      map[*theory.Fluent]int   // the argument that is the value, of a function or of one in disguise
	numbers    map[object]int           // of those in facts
	sizes      map[object]int           // how many of them each kind has
	levels     []Level
}

// group returns the levels, in no useful order. It gives each owner one, and splits those with too many local states.
func group(m *meter.Meter, s *task.System) []Level {
	g := &grouper{
		m: m, s: s, local: newClosure(m, s), relational: make([]*theory.Fact, len(s.Facts)),
		value: map[*theory.Fluent]int{}, numbers: map[object]int{}, sizes: map[object]int{},
	}
	for atom, facts := range s.Facts {
		g.note(task.Atom(atom), facts)
	}
	g.stays = anchors(m, s, g.relational)
	g.findFunctions()
	for _, owned := range partition(g.variables(), variable.household) {
		g.place(owned, byPlace, byFluent, byVariable)
	}
	return g.levels
}

func (g *grouper) note(atom task.Atom, facts []theory.Fact) {
	for _, f := range facts {
		for i := range f.Args {
			o := argument(f, i)
			if _, ok := g.numbers[o]; !ok {
				g.numbers[o] = len(g.numbers)
				g.sizes[o.kind()]++
			}
		}
		if f.Fluent.IsFunction {
			g.value[f.Fluent] = len(f.Args) - 1
		} else if len(facts) == 1 && g.local.cellOf[atom] == noCell && !g.isCounter(facts) {
			g.relational[atom] = &facts[0]
		}
		g.m.Add(1 + len(f.Args))
	}
}

// isCounter reports whether the facts of an atom are those of some number of objects with one profile.
func (g *grouper) isCounter(facts []theory.Fact) bool {
	return g.s.Naming == task.ByRoles && slices.ContainsFunc(facts, func(f theory.Fact) bool {
		return slices.ContainsFunc(f.Args, func(o theory.Object) bool { return o.Kind != theory.Declared })
	})
}

// variables lists them all. A relation like Token(p), true of one object at most, is one variable unless those
// objects own others: then each also has its own atom, so that passing the token is local.
func (g *grouper) variables() (vars []variable) {
	cells := partition(seq.Range(0, task.Atom(len(g.s.Facts))), func(a task.Atom) task.Atom {
		if cell := g.local.cellOf[a]; cell != noCell {
			return cell
		}
		return a
	})
	whole, owns := seq.Map(cells, g.variable), map[object]bool{}
	for _, v := range whole {
		owns[v.owner.kind()] = true
	}
	for _, v := range whole {
		f := g.relational[v.atoms[0]]
		if f == nil || len(f.Args) != 1 || v.place != "" || !owns[argument(*f, 0).kind()] {
			vars = append(vars, v)
			continue
		}
		delete(g.value, f.Fluent)
		for atom := range slices.Chunk(v.atoms, 1) {
			vars = append(vars, g.variable(atom))
		}
	}
	return vars
}

func (g *grouper) variable(atoms []task.Atom) variable {
	v := variable{atoms: atoms}
	facts := g.s.Facts[atoms[0]]
	isCounter, stays := g.isCounter(facts), 0
	var place []byte
	for _, f := range facts {
		v.fluent = f.Fluent
		value, hasValue := g.value[f.Fluent]
		for i := range f.Args {
			// The place of a counter is the constants in its profile.
			o := argument(f, i)
			if isCounter && o.Kind != theory.Declared || !isCounter && hasValue && i == value {
				continue
			}
			place = binary.AppendUvarint(place, uint64(g.numbers[o]))
			if n := g.stays[f.Fluent][i]; cmp.Or(n-stays, g.sizes[o.kind()]-g.sizes[v.owner.kind()]) > 0 {
				v.owner, stays = o, n
			}
		}
		g.m.Add(1 + len(f.Args))
	}
	v.place = string(place)
	return v
}

// household is an owner or, for variables that have none, their fluent.
type household struct {
	owner  object
	fluent *theory.Fluent
}

func (v variable) household() household {
	if v.place == "" {
		return household{fluent: v.fluent}
	}
	return household{owner: v.owner}
}

func byPlace(vars []variable) [][]variable {
	return partition(vars, func(v variable) string { return v.place })
}

func byFluent(vars []variable) [][]variable {
	return partition(vars, func(v variable) *theory.Fluent { return v.fluent })
}

func byVariable(vars []variable) [][]variable { return slices.Collect(slices.Chunk(vars, 1)) }

// place makes one level of some variables if it would have few local states for its size, and otherwise places the
// parts of the first split that divides them. Atoms that are free of each other do far better apart: a step on a level
// of n of them links 2^n pairs of local states.
func (g *grouper) place(vars []variable, splits ...func([]variable) [][]variable) {
	const fewStates, fewPerAtom = 16, 2
	var atoms []task.Atom
	for _, v := range vars {
		atoms = append(atoms, v.atoms...)
	}
	slices.Sort(atoms)
	if states, ok := g.local.states(atoms, min(MaxStates, max(fewStates, fewPerAtom*len(atoms)))); ok {
		g.add(atoms, states)
		return
	}
	for i, split := range splits {
		if parts := split(vars); len(parts) > 1 {
			for _, part := range parts {
				g.place(part, splits[i+1:]...)
			}
			return
		}
	}
	// One variable has at most one true atom.
	g.add(atoms, slices.AppendSeq([][]task.Atom{nil}, slices.Chunk(atoms, 1)))
}

func (g *grouper) add(atoms []task.Atom, states [][]task.Atom) {
	slices.SortStableFunc(states, func(a, b []task.Atom) int {
		return slices.CompareFunc(a, b, func(x, y task.Atom) int {
			return slices.CompareFunc(g.s.Facts[x], g.s.Facts[y], theory.Fact.Compare)
		})
	})
	g.m.Add(4 * len(states))
	g.levels = append(g.levels, Level{Atoms: atoms, States: states})
}

// partition groups the items with equal keys, in the order in which the keys first come.
func partition[T any, K comparable](items []T, key func(T) K) [][]T {
	var parts [][]T
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		i, ok := index[k]
		if !ok {
			i, index[k], parts = len(parts), len(parts), append(parts, nil)
		}
		parts[i] = append(parts[i], item)
	}
	return parts
}
