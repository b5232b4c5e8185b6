package theory

import (
	"cmp"
	"slices"
)

// IsDerived reports whether f has a Definition.
func (f *Fluent) IsDerived() bool { return f.Definition != nil }

// HasDerived reports whether any fluent is derived.
func (t *Theory) HasDerived() bool { return slices.ContainsFunc(t.Fluents, (*Fluent).IsDerived) }

// Strata groups the derived fluents of a slice by Stratum, lowest first. It is empty if the slice has none.
func (t *Theory) Strata(kept FluentSet) (strata [][]*Fluent) {
	derived := slices.DeleteFunc(slices.Clone(t.Fluents), func(f *Fluent) bool { return !f.IsDerived() || !kept.Has(f) })
	slices.SortStableFunc(derived, func(f, g *Fluent) int { return cmp.Compare(f.Stratum, g.Stratum) })
	for i, f := range derived {
		if i == 0 || derived[i-1].Stratum != f.Stratum {
			strata = append(strata, nil)
		}
		strata[len(strata)-1] = append(strata[len(strata)-1], f)
	}
	return strata
}

// WithSources returns the least set that has some fluents, and all that the definitions of its members read.
func (t *Theory) WithSources(fluents ...*Fluent) FluentSet {
	set := make(FluentSet, len(t.Fluents))
	for pending := slices.Clone(fluents); len(pending) > 0; pending = pending[1:] {
		if f := pending[0]; !set.Has(f) {
			if set[f.Index] = true; f.IsDerived() {
				pending = slices.AppendSeq(pending, FluentsOf(f.Definition))
			}
		}
	}
	return set
}
