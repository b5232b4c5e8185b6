package ground

import (
	"cmp"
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

// Open grounds init for the kept fluents of a theory that is not lowered. Unless it is nil, unknowns bounds the unknown
// individuals of each sort, and no fluent is left out for them. Each world then comes in all its numberings.
func Open(ctx context.Context, t *theory.Theory, kept theory.FluentSet, unknowns []int) (*Opening, error) {
	if len(t.Strata(kept)) > 0 {
		return nil, ErrDerived
	}
	o, ground := &Opening{Left: make(theory.FluentSet, len(kept))}, make(theory.FluentSet, len(kept))
	var divide func(first, end int) // by halves, since most fluents can be ground
	divide = func(first, end int) {
		some := make(theory.FluentSet, len(kept))
		copy(some[first:end], kept[first:end])
		linked := initOf(t, nil, some)
		canBeGround := linked.canBeGround(t) || unknowns != nil && linked.isNarrow(t, maxRange*maxRange)
		if !canBeGround && end-first > 1 && ctx.Err() == nil {
			divide(first, (first+end)/2)
			divide((first+end)/2, end)
			return
		}
		for i, isLinked := range linked.fluents {
			if isLinked {
				ground[i], o.Left[i] = canBeGround, !canBeGround && kept[i]
			}
		}
	}
	divide(0, len(kept))
	g := newGrounder(new(meter.New(ctx, meter.Options{Interval: 1 << 12})), t, errFrameTooLarge)
	for sort, count := range unknowns {
		for i := 0; i < count && !t.Sorts[sort].Finite && g.running(); i++ {
			g.addName(t.Sorts[sort], name{})
		}
	}
	factOf := func(r *row) theory.Fact {
		f := g.factOf(r)
		for i, arg := range f.Args {
			if arg.Kind == theory.Named {
				f.Args[i].Kind = theory.Anonymous
			}
		}
		return f
	}
	g.init(initOf(t, nil, ground).read, ground)
	for _, table := range g.tables {
		if !ground.Has(table.fluent) {
			continue
		}
		g.forEachTuple(table, func(r *row) {
			switch r.start {
			case property.Yes:
				o.Known = append(o.Known, factOf(r))
			case property.Unknown:
				g.atom(r)
			case property.No:
			}
		})
	}
	slices.SortFunc(o.Known, theory.Fact.Compare)
	values := make([]task.Formula, 2*len(g.rows))
	for i, r := range g.rows {
		value := task.Const(r.start == property.Yes)
		if r.start == property.Unknown {
			value, o.Open = task.Atom(len(o.Open)).Is(true).Formula(), append(o.Open, factOf(r))
		}
		values[task.Atom(i).Is(true)], values[task.Atom(i).Is(false)] = value, value.Not()
	}
	o.Constraint = new(task.All(g.task.Constraints...)).Map(func(l task.Literal) task.Formula { return values[l] })
	return o, cmp.Or(g.meter.Err(), context.Cause(ctx))
}
