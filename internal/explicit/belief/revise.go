package belief

import (
	"context"
	"errors"
	"slices"

	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/theory"
)

// ErrForeign says that no steps of a system could lead to some belief.
var ErrForeign = errors.New("the theory cannot reach such a belief")

// State is the inverse of Belief. It drops the fluents that the system does not keep, and the names that then make no
// difference. The belief must be closed under hidden actions, and its worlds in order.
func (a *Agent) State(ctx context.Context, b theory.Belief) (*State, error) {
	e, names := a.engine, new(State).newNaming()
	e.trim()
	for _, o := range b.Names {
		names.name(o)
	}
	var members []member
	for _, w := range b.Worlds {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		packed, objects, err := e.program.Pack(w)
		if err != nil {
			return nil, err
		} else if !hasStatic(e.program, w) {
			return nil, ErrForeign
		}
		s, from := e.intern(packed.Facts, len(packed.Sorts))
		m := member{shape: s, names: slices.Repeat([]name{unknown}, len(from))}
		for slot, before := range from {
			if o := objects[before]; o.Kind == theory.Named {
				m.names[slot] = names.name(o)
			}
		}
		members = append(members, m)
	}
	if names.clash != nil {
		return nil, names.clash
	}
	var tidy belief
	e.tidy(&tidy, members, names.belief.sorts)
	if len(members) == 0 || e.single && (len(tidy.members) > 1 || tidy.members[0].hasUnknown()) {
		return nil, ErrForeign
	}
	s, _ := a.newState(&tidy, a.origins(names.ids))
	return s, nil
}

// hasStatic reports whether a world has just the static facts of a program, on the fluents that those are of.
func hasStatic(p *world.Program, w theory.World) bool {
	found := 0
	for _, fact := range w {
		if !p.Kept.Has(fact.Fluent) || p.Stored().Has(fact.Fluent) {
			continue
		}
		if slices.ContainsFunc(fact.Args, func(o theory.Object) bool { return o.Kind != theory.Declared }) {
			return false
		}
		if _, is := slices.BinarySearch(p.Static, p.Facts.Pack(fact.Fluent.Index, fact.Args, nil)); !is {
			return false
		}
		found++
	}
	return found == len(p.Static)
}

// From returns the agent's system with s as its only root.
func (a *Agent) From(s *State) space.System {
	key, _ := a.Key(s)
	return rerooted{System: a.system, root: key}
}

type rerooted struct {
	*System
	root []byte
}

func (r rerooted) Roots(context.Context) ([][]byte, error) { return [][]byte{r.root}, nil }

// Tell returns the belief of an agent that has learnt a formula, or nil if that holds in no world. The free variables
// are as in Tally. Hidden actions may make the formula false again at once.
func (a *Agent) Tell(ctx context.Context, s *State, formula theory.Formula, free []*theory.Variable, names []theory.Object) (*State, error) {
	var kept []member
	e := a.engine
	all, err := a.sift(ctx, s, formula, free, names, func(m member, holds bool, _ []world.Slot) {
		if holds {
			kept = append(kept, m)
		}
	})
	if err != nil || len(kept) == 0 {
		return nil, err
	}
	var b belief
	if e.tidy(&b, detach(kept), all.belief.sorts); e.closer != nil {
		if err := e.closer.close(ctx, &b); err != nil {
			return nil, err
		}
	}
	if err := e.checkSize(&b, a.system.limits.MaxObjects); err != nil {
		return nil, err
	}
	told, _ := a.newState(&b, a.origins(all.ids))
	return told, nil
}

// Presences is Tally, for a caller that must tell unknown individuals from objects in no fact. It says whether the
// formula holds in every world. For those in which it does hold, it lists which of the names they have in their facts,
// as a bit for each.
func (a *Agent) Presences(ctx context.Context, s *State, formula theory.Formula, free []*theory.Variable, names []theory.Object) (everywhere bool, presences []uint64, err error) {
	everywhere = true
	_, err = a.sift(ctx, s, formula, free, names, func(m member, holds bool, slots []world.Slot) {
		var present uint64
		for i, slot := range slots {
			if int(slot) < len(m.names) {
				present |= 1 << i
			}
		}
		if everywhere = everywhere && holds; holds && !slices.Contains(presences, present) {
			presences = append(presences, present)
		}
	})
	slices.Sort(presences)
	return everywhere, presences, err
}

// sift splits a belief on some distinct names, and evaluates a formula about them in each world. It also gives the slot
// of each name there, and returns the names of the worlds.
func (a *Agent) sift(ctx context.Context, s *State, formula theory.Formula, free []*theory.Variable, names []theory.Object, visit func(m member, holds bool, slots []world.Slot)) (_ *naming, err error) {
	e, members, all := a.engine, s.belief.members, s.newNaming()
	if s.belief.objects()+len(names) > e.program.Capacity() {
		return nil, e.program.ErrCapacity()
	}
	e.trim()
	for _, o := range names {
		if known := len(all.ids); int(all.name(o)) == known {
			if members, err = e.identify(ctx, members, name(known), o.Sort); err != nil {
				return nil, err
			}
		}
	}
	if all.clash != nil {
		return nil, all.clash
	}
	holds, slots := e.machine.CompileOpen(formula, free), make([]world.Slot, len(names))
	for _, m := range members {
		next := len(m.names)
		for i, o := range names {
			slot := slices.Index(m.names, all.name(o))
			if slot < 0 {
				slot, next = next, next+1
			}
			slots[i] = world.Slot(slot)
		}
		e.machine.Load(ctx, &m.shape.World)
		truth := holds(slots)
		if err := e.machine.Err(); err != nil {
			return nil, err
		}
		visit(m, truth, slots)
	}
	return all, nil
}
