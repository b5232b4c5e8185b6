package factored

import (
	"context"
	"slices"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/symbolic/product"
)

// Worlds lists the initial worlds of some fluents, up to renaming of unknown individuals, until yield returns false.
type Worlds func(ctx context.Context, fluents theory.FluentSet, yield func(theory.World) bool) error

const (
	maxListed     = 100_000
	errManyListed = limit.TooLarge("the part of init that has unknown individuals or wide ranges has more than 100,000 worlds")
)

// Initial returns what init says of the kept fluents of a theory that is not lowered. It lists the worlds only of those
// fluents that cannot be ground, and of the ones that init links to them. Two of the belief's worlds may be the same but
// for the numbers of their unknown individuals.
func Initial(ctx context.Context, t *theory.Theory, kept theory.FluentSet, list Worlds) (theory.Belief, error) {
	opening, err := ground.Open(ctx, t, kept)
	if err != nil {
		return theory.Belief{}, err
	}
	order := product.NewOrder(slices.DeleteFunc(slices.Clone(opening.Known), func(f theory.Fact) bool { return !f.Fluent.Rigid }))
	set, err := order.Constrained(ctx, opening.Known, opening.Open, &opening.Constraint)
	if err == nil {
		set, err = set.Only(ctx, func(f theory.Fact) bool { return kept.Has(f.Fluent) })
	}
	if err != nil {
		return theory.Belief{}, err
	}
	b := set.Belief()
	if !slices.Contains(opening.Left, true) {
		return b, nil
	}
	b.Worlds = nil
	err = list(ctx, opening.Left, func(w theory.World) bool {
		b.Worlds = append(b.Worlds, slices.SortedFunc(slices.Values(slices.Concat(w, set.Known())), theory.Fact.Compare))
		return len(b.Worlds) <= maxListed
	})
	if err == nil && len(b.Worlds) > maxListed {
		err = errManyListed
	}
	return b, err
}
