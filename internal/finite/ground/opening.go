package ground

import (
	"context"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/meter"
)

// Opening is what init says of some fluents, as far as it can be ground.
type Opening struct {
	Known theory.World
	// Open has the facts that Constraint has as its atoms, and the free ones. Some may be of other fluents.
	Open       []theory.Fact
	Constraint task.Formula
	// Left has the fluents that are left out, since init allows them objects other than constants, or many numbers.
	// They are independent of the others.
	Left theory.FluentSet
}

// Open grounds init for the kept fluents of a theory that is not lowered.
func Open(ctx context.Context, t *theory.Theory, kept theory.FluentSet) (*Opening, error) {
	o := &Opening{Left: make(theory.FluentSet, len(kept))}
	met, ground := make(theory.FluentSet, len(kept)), make(theory.FluentSet, len(kept))
	for first := range kept {
		if !kept[first] || met[first] {
			continue
		}
		own := make(theory.FluentSet, len(kept))
		own[first] = true
		linked := initOf(t, nil, own)
		canBeGround := linked.canBeGround(t)
		for i, isLinked := range linked.fluents {
			if isLinked {
				met[i], ground[i], o.Left[i] = true, canBeGround, !canBeGround && kept[i]
			}
		}
	}
	g := newGrounder(new(meter.New(ctx, meter.Options{Interval: 1 << 12})), t, errFrameTooLarge)
	g.init(initOf(t, nil, ground).read, ground)
	for _, table := range g.tables {
		if !ground.Has(table.fluent) {
			continue
		}
		g.forEachTuple(table, func(r *row) {
			if r.start == property.Yes {
				o.Known = append(o.Known, g.factOf(r))
			} else if r.start == property.Unknown {
				g.atom(r)
			}
		})
	}
	slices.SortFunc(o.Known, theory.Fact.Compare)
	values := make([]task.Formula, 2*len(g.rows))
	for i, r := range g.rows {
		value := task.Const(r.start == property.Yes)
		if r.start == property.Unknown {
			value, o.Open = task.Atom(len(o.Open)).Is(true).Formula(), append(o.Open, g.factOf(r))
		}
		values[task.Atom(i).Is(true)], values[task.Atom(i).Is(false)] = value, value.Not()
	}
	o.Constraint = new(task.All(g.task.Constraints...)).Map(func(l task.Literal) task.Formula { return values[l] })
	return o, g.meter.Err()
}
