package layout

import (
	"cmp"
	"fmt"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/meter"
)

// variable is what is never split: a cell, or an atom in none.
//
// Its fact has at most one value argument, along which steps move it, as l in At(x, l). The other arguments are its
// place. Its owner is the one of those that steps keep, or else the one with the most objects to choose from.
type variable struct {
	atoms  []task.Atom
	fluent *theory.Fluent // nil if it has no fact
	place  []object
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
	s      *task.System
	local  *closure
	uses   map[*theory.Fluent]*usage
	sizes  map[object]int         // how many objects of each kind are in facts
	levels []Level
}

// group returns the levels, in no useful order. It gives each owner one, and splits those with too many local states.
func group(m *meter.Meter, s *task.System) []Level {
	g := &grouper{s: s, local: newClosure(m, s), uses: usages(m, s), sizes: map[object]int{}}
	seen := map[object]bool{}
	for _, facts := range s.Facts {
		for _, f := range facts {
			for i := range f.Args {
				if o := argument(f, i); !seen[o] {
					seen[o] = true
					g.sizes[o.kind()]++
				}
			}
		}
		m.Add(len(facts))
	}
	g.dissolveUnary()
	for _, owned := range partition(g.variables(), func(v variable) ownerKey { return v.ownerKey() }) {
		g.place(owned, byPlace, byFluent, byVariable)
	}
	return g.levels
}

// ownerKey lets a fluent stand in for the owner of the variables that have none.
type ownerKey struct {
	owner  object
	fluent *theory.Fluent
}

func (v variable) ownerKey() ownerKey {
	if len(v.place) == 0 {
		return ownerKey{fluent: v.fluent}
	}
	return ownerKey{owner: v.owner}
}

func byPlace(vars []variable) [][]variable {
	return partition(vars, func(v variable) string { return fmt.Sprint(v.place) })
}

func byFluent(vars []variable) [][]variable {
	return partition(vars, func(v variable) *theory.Fluent { return v.fluent })
}

func byVariable(vars []variable) [][]variable { return slices.Collect(slices.Chunk(vars, 1)) }

// place makes one level of some variables if it would have few local states for its size, and otherwise places the
// parts of the first split that divides them.
func (g *grouper) place(vars []variable, splits ...func([]variable) [][]variable) {
	atoms := atomsOf(vars)
	if len(vars) == 1 {
		g.add(atoms, append([][]task.Atom{nil}, slices.Collect(slices.Chunk(atoms, 1))...))
		return
	}
	if states, ok := g.local.states(atoms, min(MaxStates, max(32, 6*len(atoms)))); ok {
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
}

func (g *grouper) add(atoms []task.Atom, states [][]task.Atom) {
	slices.SortStableFunc(states, func(a, b []task.Atom) int {
		return slices.CompareFunc(a, b, func(x, y task.Atom) int {
			return slices.CompareFunc(g.s.Facts[x], g.s.Facts[y], theory.Fact.Compare)
		})
	})
	g.levels = append(g.levels, Level{Atoms: atoms, States: states})
}

// variables lists them by their first atoms.
func (g *grouper) variables() []variable {
	var vars []variable
	listed := make([]bool, len(g.s.Cells))
	for atom, cell := range g.local.cellOf {
		if cell == noCell {
			vars = append(vars, g.variable([]task.Atom{task.Atom(atom)}))
		} else if !listed[cell] {
			listed[cell] = true
			vars = append(vars, g.variable(g.s.Cells[cell]))
		}
	}
	return vars
}

func (g *grouper) variable(atoms []task.Atom) variable {
	v := variable{atoms: atoms}
	facts := g.s.Facts[atoms[len(atoms)-1]]
	// The place of a counter is the constants in its profile.
	isCounter, most := counts(g.s, facts), 0
	for _, f := range facts {
		v.fluent = f.Fluent
		use := g.uses[f.Fluent]
		for i := range f.Args {
			o := argument(f, i)
			if isCounter && isUnnamed(o.Object) || !isCounter && i == use.value || slices.Contains(v.place, o) {
				continue
			}
			v.place = append(v.place, o)
			if cmp.Or(cmp.Compare(use.kept[i], most), cmp.Compare(g.sizes[o.kind()], g.sizes[v.owner.kind()])) > 0 {
				v.owner, most = o, use.kept[i]
			}
		}
	}
	return v
}

// dissolveUnary gives the atoms of a relation like Token(p), whose only argument is its value, to those objects. It
// spares one that is true of one object at most, if such objects own nothing else: that is a function in disguise.
func (g *grouper) dissolveUnary() {
	owners := map[object]bool{}
	var spared []theory.Fact
	for _, vars := range byFluent(g.variables()) {
		v := vars[0]
		if len(v.place) > 0 {
			owners[v.owner.kind()] = true
		} else if len(vars) > 1 && v.fluent != nil && len(v.fluent.Params) == 1 {
			atoms, fact := atomsOf(vars), g.s.Facts[v.atoms[len(v.atoms)-1]][0]
			if _, ok := g.local.states(atoms, len(atoms)+1); ok {
				spared = append(spared, fact)
			} else if len(fact.Args) == 1 {
				g.uses[v.fluent].value = noValue
				owners[argument(fact, 0).kind()] = true
			}
		}
	}
	for _, fact := range spared {
		if len(fact.Args) == 1 && owners[argument(fact, 0).kind()] {
			g.uses[fact.Fluent].value = noValue
		}
	}
}

func atomsOf(vars []variable) []task.Atom {
	var atoms []task.Atom
	for _, v := range vars {
		atoms = append(atoms, v.atoms...)
	}
	slices.Sort(atoms)
	return atoms
}

// partition groups variables with equal keys, in the order in which the keys first come.
func partition[K comparable](vars []variable, key func(variable) K) [][]variable {
	var parts [][]variable
	index := map[K]int{}
	for _, v := range vars {
		k := key(v)
		if _, ok := index[k]; !ok {
			index[k] = len(parts)
			parts = append(parts, nil)
		}
		parts[index[k]] = append(parts[index[k]], v)
	}
	return parts
}
