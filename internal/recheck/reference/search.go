package reference

import (
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
)

// enumerator finds the models of a gate by DPLL (Davis, Logemann and Loveland, CACM 1962): it splits on
// atoms and propagates units. Unlike that, it goes on after a model, and breaks symmetry by orbits of atoms.
type enumerator struct {
	*grounder
	truth []property.Truth // by atom
	kept  []int
	found *worldSet
}

// worlds lists the models of a gate on the kept fluents, up to renaming.
func (g *grounder) worlds(sentence gate, kept func(*theory.Fluent) bool) []theory.World {
	e := enumerator{grounder: g, truth: make([]property.Truth, len(g.facts)), found: setOf(nil)}
	for atom, f := range g.facts {
		if kept(f.Fluent) {
			e.kept = append(e.kept, atom)
		}
	}
	e.search(sentence, e.kept)
	return e.found.worlds
}

// satisfiable reports whether a gate has a model. It splits first on the gate's first atoms.
func (g *grounder) satisfiable(sentence gate) bool {
	return len(g.worlds(sentence, func(*theory.Fluent) bool { return false })) > 0
}

// search records the worlds that extend the present values to a model of g, and reports whether there
// is one. The kept atoms that have no value are among open.
func (e *enumerator) search(g gate, open []int) bool {
	var implied []int
	defer func() { e.set(property.Unknown, implied...) }()
	for {
		g = g.given(e.truth, e.work)
		units := g.units()
		if len(units) == 0 {
			break
		}
		for _, unit := range units {
			e.set(property.Definite(unit.positive), unit.atom)
			implied = append(implied, unit.atom)
		}
	}
	if g.is(false) || e.work.Err() != nil {
		return false
	}
	for len(open) > 0 && e.truth[open[0]] != property.Unknown {
		open = open[1:]
	}
	var atom int
	switch {
	case len(open) > 0:
		atom = open[0]
	case g.is(true):
		e.record()
		return true
	default:
		atom = g.firstAtom()
	}

	// Either all the atoms of an orbit are false or, up to renaming, this one is true.
	orbit := e.orbit(atom)
	e.set(property.No, orbit...)
	found := e.search(g, open)
	e.set(property.Unknown, orbit...)
	if found && len(open) == 0 {
		return true
	}
	e.set(property.Yes, atom)
	found = e.search(g, open) || found
	e.set(property.Unknown, atom)
	return found
}

func (e *enumerator) set(value property.Truth, atoms ...int) {
	for _, atom := range atoms {
		e.truth[atom] = value
	}
}

func (e *enumerator) record() {
	var w theory.World
	for _, atom := range e.kept {
		if e.truth[atom] == property.Yes {
			w = append(w, e.facts[atom])
		}
	}
	e.work.Spend(len(e.kept) + factCost*len(w))
	e.found.add(w)
	e.work.worlds = len(e.found.worlds)
	e.work.Stop(checkCrowding(e.work.worlds, e.work.most))
}

// orbit lists the images of an atom under swaps of interchangeable objects.
func (e *enumerator) orbit(atom int) []int {
	var swaps []Renaming
	for _, o := range individuals(e.facts[atom : atom+1]) {
		for _, p := range e.present {
			if e.interchangeable(o, p) {
				swaps = append(swaps, swap(o, p))
			}
		}
	}
	orbit, seen := []int{atom}, map[int]bool{atom: true}
	for i := 0; i < len(orbit); i++ {
		for _, r := range swaps {
			if image := e.image(orbit[i], r); !seen[image] {
				orbit, seen[image] = append(orbit, image), true
			}
		}
	}
	return orbit
}

// interchangeable reports whether neither the gate nor the values tell two objects of the pool apart.
func (e *enumerator) interchangeable(o, p theory.Object) bool {
	if o == p || o.Sort != p.Sort || min(e.rank(o), e.rank(p)) < e.pinned[o.Sort.Index] || !e.work.Spend(len(e.facts)) {
		return false
	}
	r := swap(o, p)
	for atom, f := range e.facts {
		if slices.Contains(f.Args, o) && e.truth[atom] != e.truth[e.image(atom, r)] {
			return false
		}
	}
	return true
}

func (e *enumerator) image(atom int, r Renaming) int {
	e.work.Spend(groundingCost)
	image, _ := e.atom(theory.Fact{Fluent: e.facts[atom].Fluent, Args: r.Apply(e.facts[atom].Args)})
	return image
}
