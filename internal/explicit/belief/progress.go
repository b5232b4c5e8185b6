package belief

import (
	"context"
	"slices"

	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/graph/space"
)

// maxRepeatedWorlds is the most worlds that a step may lead to, before repeats are dropped.
func (e *engine) maxRepeatedWorlds() int { return 4 * e.program.MaxWorlds }

// progress puts the worlds after a ground action in e.next, grouped by what was sensed, and reports whether it is a
// step of b. A partial event drops the worlds where it is impossible, and is a step if any is left. Any other action is
// none if it is impossible in some world, and just that world is left in e.next; or if its guard is false, and no world is.
func (e *engine) progress(ctx context.Context, b *belief, move world.Tuple) (bool, error) {
	if len(b.members) > 64 && ctx.Err() != nil {
		return false, context.Cause(ctx)
	}
	e.begin(b, move)
	for _, m := range b.members {
		if ok, err := e.split(ctx, m, name(len(b.sorts)), move); !ok {
			return false, err
		}
	}
	if e.action.Guard != nil {
		if ok, err := e.judge.allows(ctx, b, move); !ok {
			e.next.members = e.next.members[:0]
			return false, err
		}
	}
	if len(e.action.Senses) > 0 {
		e.groupBySensed()
	}
	return len(e.next.members) > 0, nil
}

// begin empties e.next, and gives it the names of b and the new ones of the move.
func (e *engine) begin(b *belief, move world.Tuple) {
	e.action = e.schemaOf(move)
	e.nextPool.reset()
	e.next.members, e.next.sorts = e.next.members[:0], append(e.next.sorts[:0], b.sorts...)
	open := e.program.Moves.Open(move)
	for i := range open {
		if n, ok := open[i].Slot(move); ok && int(n) == len(e.next.sorts) {
			e.next.sorts = append(e.next.sorts, open[i].Sort)
		}
	}
}

// split applies the move to m once for each way in which the new names, from n on, may be its unknown individuals.
func (e *engine) split(ctx context.Context, m member, n name, move world.Tuple) (bool, error) {
	if int(n) == len(e.next.sorts) {
		return e.apply(ctx, m, move)
	}
	ok, err := e.split(ctx, m, n+1, move)
	for slot := 0; ok && slot < len(m.names); slot++ {
		if m.names[slot] == unknown && m.shape.Sorts[slot] == e.next.sorts[n] && !m.hasEarlierTwin(slot) {
			m.names[slot] = n
			ok, err = e.split(ctx, m, n+1, move)
			m.names[slot] = unknown
		}
	}
	return ok, err
}

// apply adds to e.next the worlds that the move leads to from m. If it is not executable there, and must be, apply
// returns false and leaves only m in e.next.
func (e *engine) apply(ctx context.Context, m member, move world.Tuple) (bool, error) {
	local, cached := e.lower(m, move), e.get(m.shape.id) // m may be older than the cache
	s, known := cached.steps.Get(local)
	var err error
	if !known {
		s, err = e.computeStep(ctx, cached, local)
	}
	switch {
	case s.shape != space.Chaos:
		e.follow(m.names, s)
	case s.index != 0:
		for _, branch := range e.branches[s.index-1] {
			e.follow(m.names, branch)
		}
	case err != nil || !e.action.partial:
		e.next.members = append(e.next.members[:0], member{shape: m.shape, names: append(e.nextPool.take(len(m.names))[:0], m.names...)})
		return false, err
	}
	if len(e.next.members) > e.maxRepeatedWorlds() {
		return false, e.program.ErrManyWorlds()
	}
	return true, nil
}

// follow adds to e.next the world that a step of the move last lowered leads to.
func (e *engine) follow(before []name, s step) {
	p := &e.details[s.index]
	if p.open {
		e.followOpen(before, s)
		return
	}
	names := e.nextPool.take(len(p.from))
	for slot, from := range p.from {
		if int(from) < len(before) {
			names[slot] = before[from]
		} else {
			names[slot] = e.newToWorld[int(from)-len(before)]
		}
	}
	e.next.members = append(e.next.members, member{shape: e.get(s.shape), names: names, sensed: p.sensed})
}

// lower restates a move over the slots of one world. The names that are new to that world go in
// e.newToWorld.
func (e *engine) lower(m member, move world.Tuple) world.Tuple {
	e.newToWorld = e.newToWorld[:0]
	open := e.program.Moves.Open(move)
	for i := range open {
		n, ok := open[i].Slot(move)
		if !ok {
			continue
		}
		slot := slices.Index(m.names, n)
		if slot < 0 {
			if !slices.Contains(e.newToWorld, n) {
				e.newToWorld = append(e.newToWorld, n)
			}
			slot = len(m.names) + slices.Index(e.newToWorld, n)
		}
		move = open[i].WithSlot(move, world.Slot(slot))
	}
	return move
}
