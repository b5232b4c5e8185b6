package belief

import (
	"context"
	"math/big"
	"slices"

	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
)

// State implements online.Agent.
func (a *Agent) State(ctx context.Context, b theory.Belief) (online.State, error) {
	e, names := a.engine, new(State).newNaming()
	e.trim()
	for _, o := range b.Names {
		names.name(o)
	}
	if b.Count().Cmp(big.NewInt(int64(e.maxRepeatedWorlds()))) > 0 {
		return nil, e.program.ErrManyWorlds()
	}
	var members []member
	for w := range b.Each() {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		packed, objects, err := e.program.Pack(w)
		if err != nil {
			return nil, err
		} else if !hasStatic(e.program, w) {
			return nil, online.ErrForeign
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
		return nil, online.ErrForeign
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

// From implements online.Agent.
func (a *Agent) From(s online.State) space.System {
	key, _ := a.Key(s)
	return rerooted{System: a.system, root: key}
}

type rerooted struct {
	*System
	root []byte
}

func (r rerooted) Roots(context.Context) ([][]byte, error) { return [][]byte{r.root}, nil }

// Tell implements online.Agent.
func (a *Agent) Tell(ctx context.Context, s online.State, formula theory.Formula, free []*theory.Variable, names []theory.Object) (online.State, error) {
	var kept []member
	e := a.engine
	all, err := a.sift(ctx, own(s), formula, free, names, func(m member, holds bool, _ []world.Slot) {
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

// Presences implements online.Agent.
func (a *Agent) Presences(ctx context.Context, s online.State, formula theory.Formula, free []*theory.Variable, names []theory.Object) (everywhere bool, presences []uint64, err error) {
	everywhere = true
	_, err = a.sift(ctx, own(s), formula, free, names, func(m member, holds bool, slots []world.Slot) {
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
