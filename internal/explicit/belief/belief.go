package belief

import (
	"context"
	"slices"

	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/canon"
	"ken.example/ken/internal/support/scratch"
)

// name numbers an object that is the same in all worlds of a belief. A move of a belief has names where a move of a
// world has slots; a number past the belief's own names is a new object.
type name = world.Slot

const (
	// unknown fills a slot that may be any object but the belief's names.
	unknown = ^name(0)
	// forgotten fills a slot with a name that an abstraction no longer follows.
	forgotten = unknown - 1
)

func isName(n name) bool { return n < forgotten }

// member is one world of a belief. If a slot is unknown, it stands for infinitely many, one for each object that
// could be there.
type member struct {
	shape  *shape
	names  []name // by slot
	sensed uint64 // by the step that led here: a bit for each formula or, if there is a term, an observation's number
	maybe  bool   // in an abstraction: the real belief might have no such world
}

// isSure reports whether the real belief is certain to have a world that m stands for.
func (m member) isSure() bool { return !m.maybe }

// isExact reports whether no abstraction has touched m: it is sure, and has no forgotten name.
func (m member) isExact() bool { return !m.maybe && !slices.Contains(m.names, forgotten) }

func (m member) hasUnknown() bool { return slices.Contains(m.names, unknown) }

// hasEarlierTwin reports whether a slot without a name is interchangeable with an earlier one, so that trying a
// name in both would give the same world twice. Twins are as in package canon.
func (m member) hasEarlierTwin(slot int) bool {
	if m.shape.symmetry != canon.OnlyTwins {
		return false
	}
	return slices.Contains(m.names[m.shape.cell[slot]:slot], m.names[slot])
}

// belief is a set of worlds over shared names.
type belief struct {
	sorts       []*theory.Sort // by name
	members     []member
	approximate bool // an abstraction has dropped worlds or forgotten names
}

// newBelief returns a belief for a worker to fill again and again.
func newBelief() belief {
	return belief{sorts: scratch.Buffer[*theory.Sort](), members: scratch.Buffer[member]()}
}

// objects counts the names, and the unknown individuals of the world that has most.
func (b *belief) objects() int {
	most := 0
	for _, m := range b.members {
		most = max(most, count(m.names, unknown))
	}
	return len(b.sorts) + most
}

func count(names []name, n name) (times int) {
	for _, each := range names {
		if each == n {
			times++
		}
	}
	return times
}

// detach returns a copy of some worlds that shares no memory with them.
func detach(members []member) []member {
	members = slices.Clone(members)
	for i, m := range members {
		members[i].names = slices.Clone(m.names)
	}
	return members
}

// pool hands out lists of names that live until it is reset.
type pool []name

func (p *pool) take(n int) []name {
	if len(*p)+n > cap(*p) {
		*p = make(pool, 0, max(2*cap(*p)+n, 256))
	}
	from := len(*p)
	*p = (*p)[:from+n]
	return (*p)[from : from+n : from+n]
}

func (p *pool) reset() { *p = (*p)[:0] }

// engine holds the caches and scratch space with which one goroutine works on beliefs.
type engine struct {
	shapes
	action     *schema // of the step last begun
	next       belief  // what progress makes
	nextPool   pool
	newToWorld []name // the arguments of the move last lowered that its world does not have
	origin     []name // what tidy renamed each name from
	renaming   []name
	probe      []name
	sorts      []*theory.Sort
	cast       cast
	step       space.Label // what describe makes
	trail      space.Trail
	closer     *closer // nil unless beliefs are closed under hidden actions
	labeller   canon.Labeller
	encoder    encoder
	lifter     lifter
	judge      judge
	_          scratch.Pad
}

// cacheBytes returns the most that a worker spends on remembering what moves do.
func (s *System) cacheBytes() int {
	return int(min(s.limits.Memory/8/int64(s.limits.Workers), 256<<20))
}

func (s *System) newEngine() *engine {
	e := &engine{
		shapes:     newShapes(s.traits, s.shapes, s.cacheBytes()),
		next:       newBelief(),
		newToWorld: scratch.Buffer[name](),
		origin:     scratch.Buffer[name](),
		renaming:   scratch.Buffer[name](),
		probe:      scratch.Buffer[name](),
		step:       space.Label{Patterns: scratch.Buffer[int]()},
	}
	e.encoder.shapes, e.encoder.key = &e.shapes, scratch.Buffer[byte]()
	e.lifter.init(e)
	e.judge.init(e)
	if !s.offline && slices.ContainsFunc(s.program.Actions, isHidden) {
		e.closer = &closer{engine: e, maxObjects: s.limits.MaxObjects}
	}
	return e
}

// initial returns the initial belief of an online system, tidy and closed.
func (e *engine) initial(ctx context.Context) (belief, error) {
	var b belief
	for _, w := range e.program.Initial {
		if ctx.Err() != nil {
			return b, context.Cause(ctx)
		}
		s, _ := e.intern(w.Facts, len(w.Sorts))
		b.members = append(b.members, member{shape: s, names: slices.Repeat([]name{unknown}, len(s.Sorts))})
	}
	slices.SortFunc(b.members, compareMembers)
	if e.closer == nil {
		return b, nil
	}
	err := e.closer.close(ctx, &b)
	return b, err
}

// alone returns the belief whose only world is s, with each slot for a name.
func alone(s *shape) belief {
	m := member{shape: s}
	for slot := range s.Sorts {
		m.names = append(m.names, name(slot))
	}
	return belief{sorts: s.Sorts, members: []member{m}}
}

// roots returns the initial beliefs. Offline there is one for each world.
func (e *engine) roots(ctx context.Context) ([]belief, error) {
	if !e.offline {
		b, err := e.initial(ctx)
		return []belief{b}, err
	}
	var roots []belief
	for _, w := range e.program.Initial {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		s, _ := e.intern(w.Facts, len(w.Sorts))
		roots = append(roots, alone(s))
	}
	return roots, nil
}
