package belief

import (
	"cmp"
	"context"
	"slices"

	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/scratch"
)

// lifter finds the ground actions worth trying in a belief. The candidates are the moves of its shapes, lifted:
// restated over the belief's names in place of slots. A move must be executable in every world, so one world has
// them all; an event may come from any.
type lifter struct {
	*engine
	belief *belief
	pivots []member // every move is executable in one of these
	// twin[n] is the nearest earlier name that can be swapped with n without changing the belief, or else n.
	twin     []name
	hasTwins bool
	moves    []world.Tuple

	member member
	visit  func(world.Tuple) bool
	chosen []choice
	used   []name
	seen   world.TupleMap[struct{}]

	idleMachine *world.Machine // apart from the one that progress uses meanwhile
	try         func(world.Tuple) (bool, error)
	done        bool
	err         error

	collect, tryNew, liftOne func(world.Tuple) bool // made once, to spare the allocations
}

// choice gives a name to a slot that has none.
type choice struct {
	slot world.Slot
	name name
}

func (l *lifter) init(e *engine) {
	l.engine, l.idleMachine = e, e.program.NewMachine()
	l.twin, l.used, l.chosen, l.moves = scratch.Buffer[name](), scratch.Buffer[name](), scratch.Buffer[choice](), scratch.Buffer[world.Tuple]()
	l.collect = func(move world.Tuple) bool {
		if l.seen.Add(move, struct{}{}) {
			l.moves = append(l.moves, move)
		}
		return false
	}
	l.tryNew = func(move world.Tuple) bool {
		if l.seen.Add(move, struct{}{}) {
			l.done, l.err = l.try(move)
		}
		return l.done || l.err != nil
	}
	l.liftOne = func(move world.Tuple) bool { return l.lift(move, 0, name(len(l.belief.sorts))) }
}

// each calls try on the ground actions that may be steps of b. Once try returns true for an idle instance (see
// package world), the other idle instances of that action are skipped. With symmetric set, moves that differ only
// in which of several twins they use count as one, unless objects are followed: then it matters which twin goes where.
func (l *lifter) each(ctx context.Context, b *belief, symmetric bool, try func(world.Tuple) (bool, error)) error {
	l.load(b, symmetric && !l.follows)
	for _, a := range l.program.Actions {
		action := &l.schemas[a.Index]
		if action.unseen {
			continue
		}
		if err := l.findActive(ctx, action); err != nil {
			return err
		}
		for _, move := range l.moves {
			if _, err := try(move); err != nil {
				return err
			}
		}
		if err := l.tryIdle(ctx, action, try); err != nil {
			return err
		}
	}
	return nil
}

func (l *lifter) load(b *belief, symmetric bool) {
	l.belief, l.twin, l.pivots, l.hasTwins = b, l.twin[:0], b.members, false
	if sure := slices.IndexFunc(b.members, member.isSure); sure >= 0 {
		l.pivots = b.members[sure : sure+1]
	}
	for n := range b.sorts {
		l.twin = append(l.twin, name(n))
	}
	if !symmetric || len(b.sorts) < 3 || b.hasDistinctRigidShapes() && !slices.ContainsFunc(b.members, member.hasUnknown) {
		return
	}
	form := l.label(b)
	for n, isTwin := range form.Twin {
		for earlier := 0; isTwin && earlier < n; earlier++ {
			if form.Cell[earlier] == form.Cell[n] {
				l.twin[n], l.hasTwins = name(earlier), true
			}
		}
	}
}

// Past manyMoves, a list could fill the memory between two checks of the limit, so room is asked for first.
const (
	manyMoves    = 1 << 16
	bytesPerMove = 48 // in l.moves and l.seen, as they grow
)

// findActive puts in l.moves the instances of an action that are not idle in some world.
func (l *lifter) findActive(ctx context.Context, action *schema) error {
	members := l.belief.members
	if !action.hasIdle && !action.partial {
		members = l.pivots // whatever is executable there is active
	}
	l.moves, l.visit = l.moves[:0], l.collect
	l.seen.Reset()
	for i := range members {
		if i%64 == 63 && ctx.Err() != nil {
			return context.Cause(ctx)
		}
		l.member = members[i]
		s := l.member.shape
		if s.active.starts == nil {
			if err := l.listActive(ctx, s); err != nil {
				return err
			}
		}
		active := s.active.of(action.Index)
		if len(active) > manyMoves {
			if err := limit.Afford(ctx, bytesPerMove*int64(max(0, len(active)-cap(l.moves)))); err != nil {
				return err
			}
		}
		for _, move := range active {
			l.liftOne(move)
		}
	}
	slices.Sort(l.moves) // evidence takes the first move that will do, and readers expect declared order
	return nil
}

// tryIdle goes through the other instances that may be moves, after findActive.
func (l *lifter) tryIdle(ctx context.Context, action *schema, try func(world.Tuple) (bool, error)) error {
	if !action.hasIdle {
		return nil
	}
	l.try, l.done, l.err, l.visit = try, false, nil, l.tryNew
	for i := 0; i < len(l.pivots) && !l.done && l.err == nil; i++ {
		l.member = l.pivots[i]
		l.idleMachine.Load(ctx, &l.member.shape.World)
		l.idleMachine.Idle(action.Index, l.liftOne)
		l.err = cmp.Or(l.err, l.idleMachine.Err())
	}
	return l.err
}

// lift visits each move of the belief that is the given move in the world l.member, until a visit returns true. The
// fields before i hold names already, and fresh is the next new name.
func (l *lifter) lift(move world.Tuple, i int, fresh name) bool {
	open, names := l.program.Moves.Open(move), l.member.names
	for ; i < len(open); i++ {
		field := &open[i]
		slot, ok := field.Slot(move)
		if !ok {
			continue
		}
		if int(slot) < len(names) && isName(names[slot]) {
			move = field.WithSlot(move, names[slot])
			continue
		}
		if at := slices.IndexFunc(l.chosen, func(c choice) bool { return c.slot == slot }); at >= 0 {
			move = field.WithSlot(move, l.chosen[at].name)
			continue
		}
		try := func(n, fresh name) bool {
			l.chosen = append(l.chosen, choice{slot: slot, name: n})
			done := l.lift(field.WithSlot(move, n), i+1, fresh)
			l.chosen = l.chosen[:len(l.chosen)-1]
			return done
		}
		// An object new to this world may be known from others, but an unknown individual is not.
		for n := 0; int(slot) >= len(names) && n < len(l.belief.sorts); n++ {
			if l.belief.sorts[n] == field.Sort && l.isFirstFree(name(n)) && try(name(n), fresh) {
				return true
			}
		}
		return try(fresh, fresh+1)
	}
	if l.hasTwins {
		move = l.representative(move)
	}
	return l.visit(move)
}

// isFirstFree reports whether n is free to stand for a new object, and no earlier twin is.
func (l *lifter) isFirstFree(n name) bool {
	if !l.isFree(n) {
		return false
	}
	for ; l.twin[n] != n; n = l.twin[n] {
		if l.isFree(l.twin[n]) {
			return false
		}
	}
	return true
}

func (l *lifter) isFree(n name) bool {
	return !slices.Contains(l.member.names, n) && !slices.ContainsFunc(l.chosen, func(c choice) bool { return c.name == n })
}

// representative replaces the names in a move by their earliest twins.
func (l *lifter) representative(move world.Tuple) world.Tuple {
	l.used = l.used[:0] // pairs of a name and its replacement
	open := l.program.Moves.Open(move)
	for i := range open {
		if n, ok := open[i].Slot(move); ok && int(n) < len(l.twin) {
			move = open[i].WithSlot(move, l.replacement(n))
		}
	}
	return move
}

func (l *lifter) replacement(n name) name {
	for pair := range slices.Chunk(l.used, 2) {
		if pair[0] == n {
			return pair[1]
		}
	}
	to := l.firstTwin(n)
	for pair := range slices.Chunk(l.used, 2) {
		if pair[1] == to { // taken: move on to the next of the class
			to += 1 + name(slices.Index(l.twin[to+1:], to))
		}
	}
	l.used = append(l.used, n, to)
	return to
}

func (l *lifter) firstTwin(n name) name {
	for l.twin[n] != n {
		n = l.twin[n]
	}
	return n
}
