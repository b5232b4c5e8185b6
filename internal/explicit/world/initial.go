package world

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/canon"
)

// Worlds enumerates the initial worlds on the kept fluents, maybe with repeats.
type Worlds func(ctx context.Context, kept theory.FluentSet, yield func(theory.World) bool) error

// Packing is what all the slices of a theory share: its initial worlds, and the layout of its facts and moves.
// It is safe for concurrent use.
type Packing struct {
	theory  *theory.Theory
	worlds  Worlds
	layouts func() (layouts, error)

	maxWorlds int
}

// NewPacking does no work until the packing is used.
func NewPacking(t *theory.Theory, worlds Worlds) *Packing {
	return &Packing{theory: t, worlds: worlds, maxWorlds: MaxWorlds, layouts: sync.OnceValues(func() (layouts, error) { return layOut(t) })}
}

// AtMost returns a packing whose programs allow a belief only so many worlds.
func (k *Packing) AtMost(worlds int) *Packing {
	bounded := *k
	bounded.maxWorlds = worlds
	return &bounded
}

// Fits returns an error if the theory is past a limit of the packing.
func (k *Packing) Fits() error {
	_, err := k.layouts()
	return err
}

// List returns up to most initial worlds on the kept fluents, distinct up to renaming, and says
// whether any has an unknown individual.
func (k *Packing) List(ctx context.Context, kept theory.FluentSet, most int) (list []theory.World, unknowns bool, err error) {
	err = k.Each(ctx, kept, func(w theory.World, hasUnknown bool) bool {
		list, unknowns = append(list, w), unknowns || hasUnknown
		return len(list) < most
	})
	return list, unknowns, err
}

// Each yields the worlds of List one at a time, until yield returns false.
func (k *Packing) Each(ctx context.Context, kept theory.FluentSet, yield func(w theory.World, hasUnknown bool) bool) (err error) {
	p := &Program{Theory: k.theory, Kept: kept, stored: kept}
	if p.layouts, err = k.layouts(); err != nil {
		return err
	}
	return p.distinct(ctx, k.worlds, func(w theory.World, packed World) bool { return yield(w, len(packed.Sorts) > 0) })
}

// HasUnknowns reports whether an initial world has an unknown individual.
func (p *Program) HasUnknowns() bool {
	return slices.ContainsFunc(p.Initial, func(w World) bool { return len(w.Sorts) > 0 })
}

// SetNamed says that the initial worlds are those of a belief with names. Initial cannot show that, so an online search
// must be given the belief as its root.
func (p *Program) SetNamed(b theory.Belief) {
	p.Names, p.Certain = b.Names, len(b.Worlds) == 1 && !slices.ContainsFunc(b.Worlds[0], func(f theory.Fact) bool {
		return slices.ContainsFunc(f.Args, func(o theory.Object) bool { return o.Kind == theory.Anonymous })
	})
}

// distinct yields each initial world once up to renaming, until yield returns false.
func (p *Program) distinct(ctx context.Context, worlds Worlds, yield func(theory.World, World) bool) error {
	var labeller canon.Labeller
	var failure error
	structure, seen := p.NewStructure(), map[string]bool{}
	err := worlds(ctx, p.Kept, func(w theory.World) bool {
		if failure = context.Cause(ctx); failure != nil {
			return false
		}
		var packed World
		if packed, _, failure = p.Pack(w); failure != nil {
			return false
		}
		form, _ := Canonical(&labeller, structure, packed.Facts, len(packed.Sorts))
		if seen[string(form.Bytes)] {
			return true
		}
		seen[string(form.Bytes)] = true
		return yield(w, packed)
	})
	return cmp.Or(err, failure)
}

// extractStatic moves to p.Static the fluents that never change, speak only of constants, and are the same in all
// initial worlds. Derived ones, which have no facts there, cease to be stored too.
func (p *Program) extractStatic() {
	for _, i := range p.keptIndexes {
		table := p.Facts.table(p.Initial[0].Facts, i)
		differs := func(w World) bool { return !slices.Equal(p.Facts.table(w.Facts, i), table) }
		if !p.Changed[i] && !slices.ContainsFunc(table, p.hasSlot) && !slices.ContainsFunc(p.Initial, differs) {
			p.stored[i], p.Static = false, append(p.Static, table...)
		}
	}
	for i, w := range p.Initial {
		p.Initial[i].Facts = slices.DeleteFunc(w.Facts, func(t Tuple) bool { return !p.stored[p.Facts.Index(t)] })
	}
}

func (p *Program) hasSlot(fact Tuple) bool {
	return slices.ContainsFunc(p.Facts.Open(fact), func(f Field) bool { return f.value(fact) >= f.constants })
}
