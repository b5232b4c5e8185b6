package belief

import (
	"cmp"
	"context"
	"slices"

	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/logic/canon"
	"ken.example/ken/internal/support/limit"
)

// closer closes beliefs under the hidden actions, by a breadth-first search from their worlds. The agent sees no
// argument of such an action, so one that is new to the world is a newcomer like any other (newcomer.go).
//
// Two caches make this cheap. A shape remembers where all the hidden actions lead from it, without repeats; and the
// closure of a whole belief is remembered too, since many steps of a graph have the same outcome.
type closer struct {
	*engine
	maxObjects int

	worlds  []member
	places  world.TupleMap[int32] // in worlds, by hash
	pool    pool
	moves   []world.Tuple
	earlier []name // e.origin before closing
}

// closure is a tidy belief that is closed. It is immutable.
type closure struct {
	belief
	origin []name // what each name was before closing
}

// close replaces a tidy belief by its closure, and brings e.origin up to date.
func (c *closer) close(ctx context.Context, b *belief) error {
	c.earlier = append(c.earlier[:0], c.origin...)
	closed, err := c.closureOf(ctx, b)
	if err != nil {
		return err
	}
	c.origin = c.origin[:0]
	for _, n := range closed.origin {
		c.origin = append(c.origin, c.earlier[n])
	}
	b.members, b.sorts = closed.members, append(b.sorts[:0], closed.sorts...)
	return nil
}

// closureOf looks a closure up, or else finds it, which overwrites e.origin.
func (c *closer) closureOf(ctx context.Context, b *belief) (*closure, error) {
	numbered := c.encoder.asNumbered(b)
	if closed, known := c.closures[string(numbered)]; known {
		return closed, nil
	}
	key, closed := string(numbered), new(closure)
	if err := c.search(ctx, b); err != nil {
		return nil, err
	}
	c.tidy(&closed.belief, c.worlds, b.sorts)
	closed.members, closed.origin = detach(closed.members), slices.Clone(c.origin)
	if c.bytes <= c.maxBytes {
		c.closures[key] = closed
		c.bytes += 160 + len(key) + (56+2*closed.objects())*len(closed.members)
	}
	return closed, nil
}

// search puts in c.worlds all that hidden actions can make of the worlds of b.
func (c *closer) search(ctx context.Context, b *belief) error {
	c.worlds = c.worlds[:0]
	c.places.Reset()
	c.pool.reset()
	for _, m := range b.members {
		c.add(m.shape, append(c.probe[:0], m.names...))
	}
	add := func() bool {
		c.probe = slices.Grow(c.probe[:0], len(c.cast.from))[:len(c.cast.from)]
		c.add(c.cast.to, c.cast.fill(c.probe, c.cast.objects))
		return len(c.worlds) <= c.program.MaxWorlds
	}
	for i := 0; i < len(c.worlds); i++ {
		m := c.worlds[i]
		if len(m.names) > c.maxObjects {
			return limit.ErrObjects(c.maxObjects)
		}
		steps, err := c.unseenSteps(ctx, c.get(m.shape.id)) // m may be older than the cache
		if err = cmp.Or(err, context.Cause(ctx)); err != nil {
			return err
		}
		for _, s := range steps {
			c.cast.start(m.names, nil, c.get(s.shape), c.details[s.index].from)
			if !c.cast.each(b.sorts, 0, add) {
				return c.program.ErrManyWorlds()
			}
		}
	}
	return nil
}

// add appends a copy of a world to c.worlds, unless it is there. It reorders names.
func (c *closer) add(s *shape, names []name) {
	c.normalise(s, names)
	hash := s.hash
	for _, n := range names {
		hash = canon.Mix(hash + uint64(n))
	}
	key := world.Tuple(hash >> 2)
	for ; !c.places.Add(key, int32(len(c.worlds))); key++ { // the next key is for a different world with this hash
		if place, _ := c.places.Get(key); sameMember(c.worlds[place], member{shape: s, names: names}) {
			return
		}
	}
	c.worlds = append(c.worlds, member{shape: s, names: append(c.pool.take(len(names))[:0], names...)})
}

// unseenSteps returns the steps that hidden actions take from a shape of the cache.
func (c *closer) unseenSteps(ctx context.Context, s *shape) ([]step, error) {
	if s.unseen != nil {
		return s.unseen, nil
	}
	c.found = c.found[:0]
	for i, moves := 0, c.hiddenMoves(ctx, s); i < len(moves) && c.machine.Err() == nil; i++ {
		c.findSteps(s, moves[i])
	}
	if err := c.machine.Err(); err != nil {
		return nil, err
	}
	slices.SortFunc(c.found, func(a, b step) int { return cmp.Or(cmp.Compare(a.shape, b.shape), cmp.Compare(a.index, b.index)) })
	s.unseen = append([]step{}, slices.Compact(c.found)...)
	c.bytes += 8 * len(s.unseen)
	return s.unseen, nil
}

// hiddenMoves loads a shape, and lists the instances of hidden actions that are possible there.
func (c *closer) hiddenMoves(ctx context.Context, s *shape) []world.Tuple {
	c.machine.Load(ctx, &s.World)
	c.moves = c.moves[:0]
	for _, a := range c.program.Actions {
		if !isHidden(a) {
			continue
		}
		c.moves = c.machine.AppendActive(c.moves, a.Index)
		c.machine.Idle(a.Index, func(move world.Tuple) bool { // one stands for all
			c.moves = append(c.moves, move)
			return true
		})
	}
	return c.moves
}
