package world

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/plural"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

// Program is a slice of a theory, made ready to run. It is shared by all workers, and immutable but for its record of
// misfires.
type Program struct {
	Theory *theory.Theory
	Kept   theory.FluentSet
	// Actions lists those that can be run, in the order of the theory.
	Actions []*theory.Action
	// Patterns are those that moves are matched against.
	Patterns []theory.Pattern
	layouts
	// Initial holds the initial worlds, distinct up to renaming.
	Initial []World
	// Certain says that there is just one, and that it has no unknown individual.
	Certain bool
	// Names are those of the first belief. Unless SetNamed is called it has none, and each slot is an unknown individual.
	Names []theory.Object
	// Static holds the facts of the fluents that are the same in every world. Worlds leave them out.
	Static []Tuple
	// Deterministic says that no action has an either.
	Deterministic bool
	// MaxWorlds is the most worlds that a belief may list.
	MaxWorlds int

	// Changed holds the fluents that some action may change, and those derived from them.
	Changed theory.FluentSet

	keptIndexes []int              // of the kept fluents, in order
	stored      theory.FluentSet   // kept, and neither static nor derived
	strata      [][]*theory.Fluent // of the kept fluents that are derived
	vector      *vectorLayout      // nil unless worlds are state vectors
	grounding   func() *grounding  // only if they are
	roles       *roles             // nil unless the program is monadic
	actions     []*action          // by Action.Index; nil if left out
	misfired    ActionSet          // by Action.Index
}

const (
	// MaxWorlds is the most worlds that any program allows a belief.
	MaxWorlds = 1 << 20
	maxSenses = 64
)

// ManyWorlds is the error for a belief that is too large to list.
type ManyWorlds struct{ limit.TooLarge }

// ErrManyWorlds returns the error for going past the program's MaxWorlds.
func (p *Program) ErrManyWorlds() error { return ErrManyWorlds(p.MaxWorlds) }

// ErrManyWorlds returns the error for a belief with more than so many worlds.
func ErrManyWorlds(most int) error {
	return ManyWorlds{TooLarge: limit.TooLarge("a belief has more than " + plural.Count(most, "world"))}
}

// NewProgram prepares some fluents and actions of a theory. Moves that differ in the patterns that they
// match are never treated as one. A pattern also matches the actions that are Of its own. Guards are left to package belief.
func (k *Packing) NewProgram(ctx context.Context, kept theory.FluentSet, actions []*theory.Action, patterns []theory.Pattern) (*Program, error) {
	t := k.theory
	p := &Program{Theory: t, Kept: kept, Actions: actions, Patterns: patterns, actions: make([]*action, len(t.Actions)), stored: slices.Clone(kept), Deterministic: true, MaxWorlds: k.maxWorlds}
	var err error
	if p.layouts, err = k.layouts(); err != nil {
		return nil, err
	}
	for f, isKept := range kept {
		if isKept {
			p.keptIndexes = append(p.keptIndexes, f)
		}
	}
	p.Changed, p.misfired = make(theory.FluentSet, len(t.Fluents)), p.NewActionSet()
	naming := map[*theory.Action][]int{}
	for i, each := range patterns {
		naming[each.Action] = append(naming[each.Action], i)
	}
	for _, a := range actions {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		numbers := naming[a.Original()]
		own := seq.Map(numbers, func(i int) theory.Pattern { return patterns[i].For(a) })
		lowered := lower(t, a, kept, own)
		for i, each := range own {
			if packed, ok := p.packPattern(numbers[i], each); ok {
				lowered.patterns = append(lowered.patterns, packed)
				lowered.matchesByArgs = lowered.matchesByArgs || packed.mask != 0 || packed.holes != nil
			}
		}
		lowered.rule.Walk(func(r *theory.Rule) {
			p.Deterministic = p.Deterministic && len(r.Choices)+len(r.Picks) == 0
			for _, atom := range slices.Concat(r.Adds, r.Dels) {
				p.Changed[atom.Fluent.Index] = true
			}
		})
		p.actions[a.Index] = &lowered
	}
	err = p.distinct(ctx, k.worlds, func(_ theory.World, packed World) bool {
		p.Initial = append(p.Initial, packed)
		return len(p.Initial) <= p.MaxWorlds
	})
	if err != nil {
		return nil, err
	} else if len(p.Initial) > p.MaxWorlds {
		return nil, p.ErrManyWorlds()
	}
	p.Certain = len(p.Initial) == 1 && !p.HasUnknowns()
	p.extractStatic()
	p.strata = t.Strata(kept)
	for _, f := range slices.Concat(p.strata...) {
		for i, isSource := range t.WithSources(f) {
			p.Changed[f.Index] = p.Changed[f.Index] || isSource && p.Changed[i]
		}
	}
	if p.vector = p.newVectorLayout(); p.vector == nil {
		p.roles = p.newRoles()
	}
	p.grounding = sync.OnceValue(p.ground)
	for _, a := range actions {
		p.actions[a.Index].patchable = p.roles != nil && p.isPointwise(&p.actions[a.Index].rule, nil)
	}
	return p, nil
}

// layouts says how facts and moves are packed.
type layouts struct{ Facts, Moves *Layout }

func layOut(t *theory.Theory) (layouts, error) {
	l := layouts{Facts: newLayout(len(t.Fluents)), Moves: newLayout(len(t.Actions))}
	for _, f := range t.Fluents {
		if err := l.Facts.add(f.Name, f.Pos, f.Params); err != nil {
			return l, err
		}
	}
	for _, a := range t.Actions {
		if len(a.Senses) > maxSenses {
			return l, source.Errors{a.Pos.Errorf("%s senses more than %d formulas", a.Name, maxSenses).
				WithHint("in a PDDL task with seen outcomes, each atom in a oneof is one; such a task can still be planned, and its policy replayed")}
		}
		if err := l.Moves.add(a.Name, a.Pos, a.Params); err != nil {
			return l, err
		}
	}
	return l, nil
}

// Stored returns the kept fluents that are neither static nor derived.
func (p *Program) Stored() theory.FluentSet { return p.stored }

// Misfired lists the actions of which some machine has met an instance that misfires where its precondition holds.
// Under a program, it lists the originals.
func (p *Program) Misfired() []*theory.Action {
	return slices.DeleteFunc(slices.Clone(p.Theory.Actions), func(a *theory.Action) bool { return !p.misfired.Has(a.Index) })
}

// Capacity returns how many slots a world and an action's arguments may use together.
func (p *Program) Capacity() int { return min(p.Facts.capacity, p.Moves.capacity) }

// ErrCapacity returns the error for going past the Capacity.
func (p *Program) ErrCapacity() error {
	return limit.Crowded{TooLarge: limit.TooLarge(fmt.Sprintf("a state needs more than the %d objects that this theory's widest tuple has room for", p.Capacity()))}
}

// Pack converts a world on the kept fluents, leaving out what is static. It also returns the object
// in each slot.
func (p *Program) Pack(w theory.World) (World, []theory.Object, error) {
	packed := World{Facts: slices.Grow([]Tuple(nil), len(w))}
	var objects []theory.Object
	slot := func(o theory.Object) Slot {
		if !slices.Contains(objects, o) {
			objects, packed.Sorts = append(objects, o), append(packed.Sorts, o.Sort)
		}
		return Slot(slices.Index(objects, o))
	}
	for _, fact := range w {
		if p.stored.Has(fact.Fluent) {
			packed.Facts = append(packed.Facts, p.Facts.Pack(fact.Fluent.Index, fact.Args, slot))
		}
	}
	if len(objects) > p.Capacity() {
		return World{}, nil, p.ErrCapacity()
	}
	slices.Sort(packed.Facts)
	return packed, objects, nil
}

// Unpack converts a world back, static facts included, given the object in each slot.
func (p *Program) Unpack(w *World, objects []theory.Object) theory.World {
	facts, arity := slices.Concat(p.Static, w.Facts), 0
	slices.Sort(facts)
	for _, fact := range facts {
		arity += len(p.Facts.relations[p.Facts.Index(fact)].fields)
	}
	out, args := slices.Grow(theory.World(nil), len(facts)), make([]theory.Object, 0, arity)
	for _, fact := range facts {
		args = p.Facts.appendArgs(args[len(args):], fact, func(_ *theory.Sort, s Slot) theory.Object { return objects[s] })
		out = append(out, theory.Fact{Fluent: p.Theory.Fluents[p.Facts.Index(fact)], Args: slices.Clip(args)})
	}
	slices.SortFunc(out, theory.Fact.Compare)
	return out
}
