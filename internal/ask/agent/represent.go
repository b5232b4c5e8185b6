package agent

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/big"
	"slices"
	"time"

	"ken.example/ken/internal/explicit/belief"
	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/symbolic/factored"
)

// representation says how the beliefs of a view are held. The zero value lists them, whatever their size.
type representation struct {
	isFactored bool
	// maxListed, if set, is the most worlds that a listed belief may have. Past that, the view is opened again.
	maxListed int
}

const (
	// largeBelief is the number of worlds past which a search is faster on factors.
	largeBelief = 1 << 13
	// countAfter is how many initial worlds are listed before they are counted on factors.
	countAfter = 1 << 8
	// leastGain is how many worlds a belief must have for each fact of its factors, if these are to pay.
	leastGain = 64
	// worldsPerPoll is about how many can be listed between two polls of a diagram.
	worldsPerPoll = 32
	// With more than fewUnknowns individuals, factors cost as if they had crowdedSize facts.
	fewUnknowns = 2
	crowdedSize = 1 << 11
)

// forSearch returns the representation with which the search of a graph begins.
func forSearch(offline bool, limits limit.Limits) representation {
	switch {
	case offline:
		return representation{}
	case limits.Engine == limit.Factored:
		return representation{isFactored: true}
	}
	return representation{maxListed: largeBelief}
}

// system returns the view's graph, in its present representation.
func (m *Model) system(ctx context.Context, v *view, limits limit.Limits) (online.System, error) {
	if v.isFactored {
		return m.factoredSystem(ctx, v, limits)
	}
	listed, err := m.listedSystem(ctx, v, limits)
	if err != nil {
		return nil, err
	}
	return listed, nil
}

func (m *Model) listedSystem(ctx context.Context, v *view, limits limit.Limits) (*belief.System, error) {
	p, err := m.lower(ctx, v)
	if err != nil {
		return nil, err
	}
	packing := m.packing
	if v.maxListed > 0 {
		packing = packingOf(p.Theory, func(ctx context.Context, yield func(theory.World) bool) error {
			count, isLarge := 0, false
			err := p.Worlds(ctx, func(w theory.World) bool {
				count++
				isLarge = count == countAfter && m.isPlainlyLarge(ctx, v.kept, v.maxListed)
				return !isLarge && yield(w)
			})
			if isLarge {
				return world.ErrManyWorlds(v.maxListed)
			}
			return err
		})
	} else if p.Theory != m.Theory {
		packing = packingOf(p.Theory, p.Worlds)
	}
	program, err := packing.AtMost(cmp.Or(v.maxListed, world.MaxWorlds)).NewProgram(ctx, p.Kept, p.Actions, p.Patterns)
	if err != nil {
		return nil, err
	}
	return belief.NewSystem(program, v.queries, v.offline, limits), nil
}

const errDerivedFactors = limit.Reached("the factored engine does not take derived fluents")

func (m *Model) factoredSystem(ctx context.Context, v *view, limits limit.Limits) (online.System, error) {
	if m.derives(v.kept) {
		return nil, errDerivedFactors
	}
	p, err := m.lower(ctx, v)
	if err != nil {
		return nil, err
	}
	start, err := m.factoredInit(ctx, v.kept)
	if err != nil {
		return nil, err
	}
	start.Worlds = seq.Map(start.Worlds, func(w theory.World) theory.World { return slices.Concat(w, p.Start) })
	return factored.NewSystem(factored.Problem{
		Theory: p.Theory, Kept: p.Kept, Actions: p.Actions, Queries: v.queries, Patterns: p.Patterns, Start: start, MaxObjects: limits.MaxObjects,
	}), nil
}

// factoring is how far the diagrams of init have come.
type factoring struct {
	belief theory.Belief // with no world, until they are done
	work   int           // in worlds that could have been listed instead
}

const errHardToFactor = limit.Reached("the diagrams of init take longer than listing its worlds")

// factoredInit returns what init says of some fluents, with each world once up to renaming. Its parts are shared.
func (m *Model) factoredInit(ctx context.Context, kept theory.FluentSet) (theory.Belief, error) {
	return m.factoredInitWithin(ctx, kept, math.MaxInt)
}

// factoredInitWithin gives up past the work of listing some worlds, whether or not an earlier call has done that work.
func (m *Model) factoredInitWithin(ctx context.Context, kept theory.FluentSet, worlds int) (theory.Belief, error) {
	kept = seq.Map(m.Theory.Fluents, func(f *theory.Fluent) bool { return kept.Has(f) && !f.IsDerived() })
	if earlier, isKnown := m.init.factored.Load(kept.Key()); isKnown {
		if f := earlier.(factoring); f.work > worlds {
			return theory.Belief{}, errHardToFactor
		} else if f.belief.Worlds != nil {
			return f.belief, nil
		}
	}
	init, err := m.init.get(ctx)
	if err != nil {
		return theory.Belief{}, err
	}
	list := func(ctx context.Context, fluents theory.FluentSet, yield func(theory.World) bool) error {
		return m.packing.Each(ctx, fluents, func(w theory.World, _ bool) bool { return yield(w) })
	}
	work := 0
	b, err := factored.Initial(ctx, m.Theory, kept, list, init.Unknowns(), func() error {
		if work += worldsPerPoll; work > worlds {
			return errHardToFactor
		}
		return nil
	})
	if err != nil {
		b = theory.Belief{}
	}
	if err == nil || errors.Is(err, errHardToFactor) {
		m.init.factored.Store(kept.Key(), factoring{belief: b, work: work})
	}
	return b, limit.Cause(ctx, err)
}

// listsFurther returns how many worlds to list before factors are tried again, or 0 if they need not wait. An init with few
// worlds can have huge diagrams on the way, so the two take turns.
func (m *Model) listsFurther(ctx context.Context, kept theory.FluentSet, listed int) int {
	if listed < world.MaxWorlds {
		if _, err := m.factoredInitWithin(ctx, kept, listed); errors.Is(err, errHardToFactor) {
			return min(4*listed, world.MaxWorlds)
		}
	}
	return 0
}

// isPlainlyLarge reports whether a moment's counting shows that there are more initial worlds than so many. It only spares
// a listing that would find the same, so no result depends on the clock.
func (m *Model) isPlainlyLarge(ctx context.Context, kept theory.FluentSet, worlds int) bool {
	ctx, cancel := context.WithTimeout(ctx, time.Second/4)
	defer cancel()
	start, err := m.factoredInitWithin(ctx, kept, worlds)
	return err == nil && exceeds(start, worlds)
}

// changeRepresentation gives a view another one, if its own has met a limit that the other may not have.
func (m *Model) changeRepresentation(ctx context.Context, v *view, stop error) bool {
	_, isCrowded := errors.AsType[limit.Crowded](stop)
	_, isLarge := errors.AsType[world.ManyWorlds](stop)
	if v.maxListed == 0 || isCrowded || !errors.Is(stop, limit.ErrTooLarge) || isLarge == v.isFactored {
		return false
	}
	if m.derives(v.kept) {
		canList := v.maxListed < world.MaxWorlds
		v.maxListed = world.MaxWorlds
		return canList
	}
	if !v.isFactored {
		if further := m.listsFurther(ctx, v.kept, v.maxListed); further > 0 {
			v.maxListed = further
			return true
		}
	}
	start, err := m.factoredInit(ctx, v.kept)
	canList := v.maxListed < world.MaxWorlds && !exceeds(start, world.MaxWorlds)
	switch breakEven := m.breakEven(v, start); {
	case ctx.Err() != nil, v.isFactored && !canList:
		return false
	case v.isFactored, err != nil && canList:
		v.representation = representation{}
	case v.maxListed < breakEven && !exceeds(start, breakEven):
		v.maxListed = breakEven
	default:
		v.isFactored = true
	}
	return true
}

func exceeds(b theory.Belief, worlds int) bool { return b.Count().Cmp(big.NewInt(int64(worlds))) > 0 }

// breakEven guesses how many worlds a belief must have for factors to pay. They do where many small doubts multiply. But
// they have a fact for each value of a function, and try every numbering of the unknown individuals.
func (m *Model) breakEven(v *view, start theory.Belief) int {
	size := len(start.Worlds)
	for _, f := range start.Factors {
		size += len(f.Facts)
	}
	isCrowded := slices.ContainsFunc(slices.Concat(start.Worlds...), func(f theory.Fact) bool {
		return slices.ContainsFunc(f.Args, func(o theory.Object) bool { return o.Kind == theory.Anonymous && o.Index > fewUnknowns })
	})
	isOpen := func(x *theory.Variable) bool { return !x.Sort.Finite }
	for _, a := range m.Theory.Actions {
		isUnseen, widest := a.Kind == theory.Hidden, 0
		isCrowded = isCrowded || isUnseen && slices.ContainsFunc(a.Params, isOpen)
		new(m.Theory.Rule(a, v.kept)).Walk(func(r *theory.Rule) {
			isUnseen = isUnseen || len(r.Choices)+len(r.Picks) > 0
			for _, pick := range r.Picks {
				isCrowded = isCrowded || slices.ContainsFunc(pick.Vars, isOpen)
			}
			for _, atom := range r.Adds {
				if atom.Fluent.IsFunction {
					widest = max(widest, atom.Fluent.Value().Sort.Size())
				}
			}
		})
		if isUnseen {
			size = max(size, widest)
		}
	}
	if isCrowded {
		size = max(size, crowdedSize)
	}
	return leastGain * min(size, world.MaxWorlds/leastGain)
}
