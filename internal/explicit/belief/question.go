package belief

import (
	"context"
	"math/big"
	"slices"

	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
)

// Tally implements online.Agent.
func (a *Agent) Tally(ctx context.Context, s online.State, formula theory.Formula, free []*theory.Variable, names []theory.Object) (satisfying, worlds *big.Int, err error) {
	var some, all int64
	_, err = a.sift(ctx, own(s), formula, free, names, func(_ member, holds bool, _ []world.Slot) {
		if all++; holds {
			some++
		}
	})
	return big.NewInt(some), big.NewInt(all), err
}

// Example implements online.Agent.
func (a *Agent) Example(ctx context.Context, s online.State, sentence theory.Formula) (theory.World, bool, error) {
	places, err := a.Where(ctx, s, sentence, true)
	if len(places) == 0 {
		return nil, false, err
	}
	return a.world(own(s).belief.members[places[0]], own(s)), true, nil
}

// Where lists the worlds of Belief(s), by their places, in which a sentence has a value.
func (a *Agent) Where(ctx context.Context, s online.State, sentence theory.Formula, value bool) (places []int, err error) {
	machine := a.engine.machine
	holds := machine.Compile(sentence)
	for i, m := range own(s).belief.members {
		machine.Load(ctx, &m.shape.World)
		if holds() == value {
			places = append(places, i)
		}
		if err := machine.Err(); err != nil {
			return nil, err
		}
	}
	return places, nil
}

// identify adds to some worlds those in which an unknown individual has the new name n.
func (e *engine) identify(ctx context.Context, members []member, n name, sort *theory.Sort) ([]member, error) {
	split := slices.Clone(members)
	for _, m := range members {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		} else if len(split) > e.maxRepeatedWorlds() {
			return nil, e.program.ErrManyWorlds()
		}
		for slot, each := range m.names {
			if each == unknown && m.shape.Sorts[slot] == sort {
				names := slices.Clone(m.names)
				names[slot] = n
				split = append(split, member{shape: m.shape, names: names})
			}
		}
	}
	return e.distinct(split, func(n name) name { return n }), nil
}

// distinct renames a copy of some worlds, and puts it in order without repeats.
func (e *engine) distinct(members []member, rename func(name) name) []member {
	members = detach(members)
	for _, m := range members {
		for slot, n := range m.names {
			if n != unknown {
				m.names[slot] = rename(n)
			}
		}
		e.normalise(m.shape, m.names)
	}
	slices.SortFunc(members, compareMembers)
	return slices.CompactFunc(members, sameMember)
}

// Same implements online.Agent.
func (a *Agent) Same(_ context.Context, one, other online.State) (bool, error) {
	s, t := own(one), own(other)
	if len(s.belief.members) != len(t.belief.members) || !slices.Equal(s.Names(), t.Names()) {
		return false, nil
	}
	inNamesOfS := func(u *State) []member {
		return a.engine.distinct(u.belief.members, func(n name) name { return name(slices.Index(s.ids, u.ids[n])) })
	}
	return slices.EqualFunc(inNamesOfS(s), inNamesOfS(t), sameMember), nil
}

// Surplus implements online.Agent.
func (a *Agent) Surplus(key []byte) int {
	var b belief
	a.engine.trim()
	a.engine.encoder.decode(key, &b, new(pool))
	most := 0
	for _, m := range b.members {
		most = max(most, len(m.names)-count(m.names, unknown))
	}
	return len(b.sorts) - most
}
