package factored

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/symbolic/product"
)

// Worlds lists the initial worlds of some fluents, up to renaming of unknown individuals, until yield returns false.
type Worlds func(ctx context.Context, fluents theory.FluentSet, yield func(theory.World) bool) error

const (
	fewListed     = 1 << 10
	maxListed     = 100_000
	errManyListed = limit.TooLarge("the part of init that has unknown individuals or wide ranges has more than 100,000 worlds")
)

// Initial returns what init says of the kept fluents of a theory that is not lowered, given a bound on the unknown
// individuals of each sort. It lists the worlds of the fluents that have such individuals or wide ranges, and of the ones
// that init links to them. Only if those are many does it ground the individuals too, as it must try each numbering.
// Its diagrams call poll as in a product.Order.
func Initial(ctx context.Context, t *theory.Theory, kept theory.FluentSet, list Worlds, unknowns []int, poll func() error) (theory.Belief, error) {
	open := func(unknowns []int, most int) (theory.Belief, error) {
		opening, err := ground.Open(ctx, t, kept, unknowns)
		if err != nil {
			return theory.Belief{}, err
		}
		b, err := factorsOf(ctx, t, kept, opening, poll)
		if err != nil || !slices.Contains(opening.Left, true) {
			return b, err
		}
		known := b.Worlds[0]
		b.Worlds = nil
		// The individuals of a listed world may or may not be those of the factors, so no product has both.
		isMixed := false
		err = list(ctx, opening.Left, func(w theory.World) bool {
			b.Worlds = append(b.Worlds, seq.Merge(w, known, theory.Fact.Compare))
			isMixed = unknowns != nil && slices.ContainsFunc(w, func(f theory.Fact) bool { return slices.ContainsFunc(f.Args, isUnknown) })
			return len(b.Worlds) <= most && !isMixed
		})
		if err == nil && (len(b.Worlds) > most || isMixed) {
			err = errManyListed
		}
		return b, err
	}
	b, err := open(nil, fewListed)
	if errors.Is(err, errManyListed) && slices.Max(unknowns) <= maxUnknowns {
		b, err = open(unknowns, fewListed)
	}
	if errors.Is(err, errManyListed) || errors.Is(err, errManyUnknowns) {
		return open(nil, maxListed)
	}
	return b, err
}

// factorsOf returns the worlds of an opening, once each.
func factorsOf(ctx context.Context, t *theory.Theory, kept theory.FluentSet, opening *ground.Opening, poll func() error) (theory.Belief, error) {
	order := product.NewOrder(slices.DeleteFunc(slices.Clone(opening.Known), func(f theory.Fact) bool { return !f.Fluent.Rigid }))
	order.Poll = poll
	set, err := order.Constrained(ctx, opening.Known, opening.Open, &opening.Constraint)
	if set != nil {
		set, err = set.Only(ctx, func(f theory.Fact) bool { return kept.Has(f.Fluent) })
	}
	if set == nil {
		return theory.Belief{}, cmp.Or(err, online.ErrForeign)
	}
	e := &engine{System: &System{Problem: Problem{Theory: t}, order: order}, ctx: ctx}
	return e.lead(newBelief(set, nil)).Belief(), e.err
}
