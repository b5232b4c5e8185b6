package belief

import (
	"context"
	"math/big"
	"slices"
	"sync"

	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/scratch"
	"ken.example/ken/internal/support/seq"
)

// System is the graph of an agent. Online, a state is a belief up to one renaming of all its worlds.
type System struct {
	traits
	queries []theory.Query
	limits  limit.Limits
	shapes  *space.Store
	taken   world.ActionSet
	worlds  *world.System // takes over if every belief is a single world, no object is followed and no action has a guard

	canAbstract func() bool // works it out once
}

// NewSystem returns the graph whose atoms are the queries: the online one or, if offline is set, that of single
// worlds.
func NewSystem(p *world.Program, queries []theory.Query, offline bool, limits limit.Limits) *System {
	s := &System{traits: newTraits(p, offline), queries: queries, limits: limits, shapes: space.NewStore(), taken: p.NewActionSet()}
	s.canAbstract = sync.OnceValue(s.isCovered)
	if s.single && !s.follows && !slices.ContainsFunc(p.Actions, isGuarded) {
		s.worlds = &world.System{Program: p, Queries: queries, MaxObjects: limits.MaxObjects, CacheBytes: s.cacheBytes(), Taken: s.taken}
	}
	return s
}

// Program returns what the system runs.
func (s *System) Program() *world.Program { return s.program }

// Worlds implements online.System.
func (s *System) Worlds() *big.Int { return big.NewInt(int64(len(s.program.Initial))) }

// Misfired implements online.System.
func (s *System) Misfired() []*theory.Action { return s.program.Misfired() }

// HasTaken implements online.System.
func (s *System) HasTaken(a *theory.Action) bool { return s.taken.Has(a.Original().Index) }

// Roots implements space.System.
func (s *System) Roots(ctx context.Context) ([][]byte, error) {
	if s.worlds != nil {
		return s.worlds.Roots(ctx)
	}
	e := s.newEngine()
	roots, err := e.roots(ctx)
	if err != nil {
		return nil, err
	}
	return seq.Map(roots, func(b belief) []byte {
		key, _ := e.canonical(&b)
		return slices.Clone(key)
	}), nil
}

// Atoms implements space.System.
func (s *System) Atoms() int { return len(s.queries) }

// NewExpander implements space.System.
func (s *System) NewExpander() space.Expander {
	if s.worlds != nil {
		return s.worlds.NewExpander()
	}
	return s.newExpander()
}

func (s *System) newExpander() *expander {
	e := &expander{system: s, engine: s.newEngine(), current: newBelief(), successor: newBelief()}
	e.try = e.addOutcomes
	for _, q := range s.queries {
		e.sentences = append(e.sentences, e.machine.Compile(q.Formula))
	}
	return e
}

type expander struct {
	*engine
	system    *System
	sentences []func() bool
	try       func(world.Tuple) (bool, error) // made once: a closure for each state would be gigabytes of garbage

	ctx                context.Context
	out                *space.Successors
	current, successor belief
	pool               pool
	prefetched         world.Tuple // keeps the compiler from dropping the loads
	_                  scratch.Pad
}

func (e *expander) load(key []byte) {
	e.trim()
	e.pool.reset()
	e.encoder.decode(key, &e.current, &e.pool)
}

func (e *expander) Expand(ctx context.Context, key []byte, out *space.Successors) error {
	e.load(key)
	if err := e.checkSize(&e.current, e.system.limits.MaxObjects); err != nil {
		return err
	}
	e.prefetch()
	e.ctx, e.out = ctx, out
	return e.lifter.each(ctx, &e.current, true, e.try)
}

// addOutcomes adds the outcomes of a ground action, and reports whether it is a step.
func (e *expander) addOutcomes(move world.Tuple) (bool, error) {
	if isStep, err := e.progress(e.ctx, &e.current, move); !isStep {
		return false, err
	}
	if err := e.describe(e.ctx, &e.current, move); err != nil {
		return false, err
	}
	var mark space.Mark
	for rest := e.next.members; len(rest) > 0; mark = space.SameMove {
		var members []member
		members, rest = e.outcome(rest)
		if err := e.conclude(e.ctx, &e.successor, members); err != nil {
			return false, err
		}
		e.emit(mark)
	}
	e.out.Label(e.step)
	e.system.taken.Add(e.action.Original().Index)
	return true, nil
}

// emit adds e.successor as an outcome of the step last described.
func (e *expander) emit(mark space.Mark) {
	key, labels := e.canonical(&e.successor)
	e.out.Add(key, mark)
	if e.follows {
		e.trace(&e.current, labels)
		e.out.Follow(e.trail)
	}
}

// prefetch reads the steps of a few worlds into the processor's cache in one sweep. The cache misses then overlap,
// where the lookups that follow would wait for them one at a time.
func (e *expander) prefetch() {
	const fewWorlds = 4
	for _, m := range e.current.members[:min(len(e.current.members), fewWorlds)] {
		e.prefetched += m.shape.steps.Prefetch()
		if active := &m.shape.active; len(active.moves) > 0 {
			e.prefetched += active.moves[0] + active.moves[len(active.moves)-1] + world.Tuple(active.starts[0])
		}
	}
}

// checkSize returns an error if a belief is too large to go on from.
func (e *engine) checkSize(b *belief, maxObjects int) error {
	switch objects := b.objects(); {
	case objects > maxObjects:
		return limit.ErrObjects(maxObjects)
	case objects+e.program.Moves.MaxOpen() > e.program.Capacity():
		return e.program.ErrCapacity()
	case len(b.members) > e.program.MaxWorlds:
		return e.program.ErrManyWorlds()
	case len(e.nameSorts) > maxNameSorts:
		return errManySorts
	}
	return nil
}

func (e *expander) Label(ctx context.Context, key []byte, atoms []property.Truth) error {
	e.load(key)
	queries := e.system.queries
	for i, q := range queries {
		atoms[i] = property.Definite(!q.Possible)
	}
	for _, m := range e.current.members {
		truths, err := e.truthsOf(ctx, m.shape, e.sentences)
		if err != nil {
			return err
		}
		for i, truth := range truths {
			if truth == property.Definite(queries[i].Possible) {
				atoms[i] = truth
			}
		}
	}
	return nil
}
