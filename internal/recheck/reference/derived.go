package reference

import (
	"cmp"
	"slices"
	"sync/atomic"

	"ken.example/ken/internal/lang/theory"
)

// definitions lists derived fluents in the order of their strata, each with all that it reads. A world has no facts of
// theirs: those are worked out whenever a formula is to be evaluated in it.
type definitions []*theory.Fluent

// definitionsOf returns the derived fluents among some, and those on which they rest.
func definitionsOf(fluents []*theory.Fluent) (d definitions) {
	for ; len(fluents) > 0; fluents = fluents[1:] {
		if f := fluents[0]; f.IsDerived() && !slices.Contains(d, f) {
			d, fluents = append(d, f), slices.AppendSeq(slices.Clip(fluents), theory.FluentsOf(f.Definition))
		}
	}
	slices.SortStableFunc(d, func(f, g *theory.Fluent) int { return cmp.Compare(f.Stratum, g.Stratum) })
	return d
}

func isDerived(f theory.Fact) bool { return f.Fluent.IsDerived() }

// extend returns a world with its derived facts. This is the perfect model of a stratified program (Apt, Blair and
// Walker, "Towards a Theory of Declarative Knowledge", 1988): each stratum in turn gains what its definitions say, until
// they say nothing new.
func (d definitions) extend(w theory.World, h halt) theory.World {
	if len(d) == 0 {
		return w
	}
	w = slices.DeleteFunc(slices.Clone(w), isDerived)
	for len(d) > 0 {
		n := 1
		for n < len(d) && d[n].Stratum == d[0].Stratum {
			n++
		}
		for size := -1; size < len(w) && !h.isDue(); {
			size, w = len(w), union(w, d[:n].consequences(w, h))
		}
		d = d[n:]
	}
	return w
}

// consequences lists the facts that a world lacks, and whose definitions it satisfies.
func (d definitions) consequences(w theory.World, h halt) theory.World {
	var facts []theory.Fact
	now := at(w, theory.Move{})
	now.halt = h
	for _, f := range d {
		now.each(f.Params, f.Definition, func() {
			if fact := now.fact(theory.Atom{Fluent: f, Args: theory.Terms(f.Params)}); !w.Has(fact) && now.holds(f.Definition) {
				facts = append(facts, fact)
			}
		})
	}
	return worldOf(facts)
}

// deriver remembers the last world that it has extended, since many questions in a row are about one.
type deriver struct {
	definitions
	last atomic.Pointer[derivation]
}

type derivation struct{ from, to theory.World }

// WithDerived returns a world with the facts of the derived fluents that are kept.
func (s *Semantics) WithDerived(w theory.World) theory.World {
	if len(s.deriver.definitions) == 0 {
		return w
	} else if last := s.deriver.last.Load(); last != nil && sameFacts(last.from, w) {
		return last.to
	}
	extended := s.deriver.extend(w, s.halt)
	if !s.halt.isDue() {
		s.deriver.last.Store(&derivation{from: slices.Clone(w), to: extended})
	}
	return extended
}
