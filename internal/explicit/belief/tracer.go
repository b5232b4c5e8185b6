package belief

import (
	"context"
	"errors"
	"slices"

	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/meter"
)

// Tracer lists the steps of beliefs together with what they do to each world, for a search that must know where the
// runs of a world can go. It serves one goroutine, and an online system whose queries are all about what is known.
//
// A run takes an event or a hidden action only if that matches one of the program's patterns. Nor is it ever lucky: a
// new name in a move is none of its unknown individuals.
//
// Worlds and names are numbered from 0, as in the key of their belief. A name is a Named object with that number for its
// Index, and those that a step brings in are numbered on.
type Tracer struct {
	work     *meter.Meter
	expander *expander
	step     Step
	arrivals []arrival // by outcome of step
	keys     []byte
	pool     pool
	probe    []name
	matched  []int
	fails    []bool            // by query
	hidden   map[*shape][]step // what the hidden actions that a run may take do to a shape of the cache
}

// Step is a move or an event. It is valid until the next one is visited.
type Step struct {
	IsEvent  bool
	Outcomes []Outcome

	tracer *Tracer
	move   world.Tuple
}

// Outcome is a belief that a step leads to.
type Outcome struct {
	Key     []byte
	Worlds  int
	Unknown int   // how many of the queries are not true of it
	Origins []int // by name: which of the step's it is
	Links   []Link

	sensed uint64
}

// Link says that a run can go from one world to another.
type Link struct{ From, To int }

// arrival is what it takes to find a world in an outcome.
type arrival struct {
	belief
	names []name // what the names of the step are there; unknown if the outcome has no use for one
}

var errNoSuchWorld = errors.New("a world of a step is not among those of its outcome")

// The work of trying a ground action, and of each world before and after a step, in the units of space.Stats.
const (
	workPerAction = 16
	workPerWorld  = 8
)

// NewTracer returns a Tracer, whose keys serve only itself.
func (s *System) NewTracer(work *meter.Meter) *Tracer {
	return &Tracer{work: work, expander: s.newExpander(), hidden: map[*shape][]step{}}
}

// Root returns the initial belief, which has no names.
func (t *Tracer) Root(ctx context.Context) (Outcome, error) {
	b, err := t.expander.initial(ctx)
	if err != nil {
		return Outcome{}, err
	}
	key, _ := t.expander.canonical(&b)
	root := Outcome{Key: slices.Clone(key), Worlds: len(b.members)}
	root.Unknown, err = t.countUnknown(ctx, &b)
	return root, err
}

func (t *Tracer) countUnknown(ctx context.Context, b *belief) (int, error) {
	e := t.expander
	t.fails = append(t.fails[:0], make([]bool, len(e.sentences))...)
	unknown := 0
	for i := 0; i < len(b.members) && unknown < len(t.fails); i++ {
		truths, err := e.truthsOf(ctx, b.members[i].shape, e.sentences)
		if err != nil {
			return 0, err
		}
		for q, truth := range truths {
			if truth == property.No && !t.fails[q] {
				t.fails[q] = true
				unknown++
			}
		}
	}
	return unknown, nil
}

// Belief returns the belief with a key in the terms of the theory, given the n of #n for each of its names.
func (t *Tracer) Belief(key []byte, ids []int) theory.Belief {
	s := &State{ids: ids}
	t.expander.encoder.decode(key, &s.belief, new(pool))
	return (&Agent{system: t.expander.system, engine: t.expander.engine}).Belief(s)
}

func (t *Tracer) load(key []byte) error {
	e := t.expander
	if e.bytes > e.maxBytes {
		clear(t.hidden) // as the cache is about to be
	}
	e.load(key)
	return e.checkSize(&e.current, e.system.limits.MaxObjects)
}

// Steps visits the moves and events of a belief, always in the same order.
func (t *Tracer) Steps(ctx context.Context, key []byte, visit func(*Step) error) error {
	if err := t.load(key); err != nil {
		return err
	}
	e := t.expander
	isAlone := len(e.current.members) == 1 // otherwise a swap of twins may swap worlds, which then need a step each
	return e.lifter.each(ctx, &e.current, isAlone, func(move world.Tuple) (bool, error) {
		if !t.work.Spend(workPerAction) {
			return false, t.work.Err()
		} else if isStep, err := e.progress(ctx, &e.current, move); !isStep {
			return false, err
		}
		t.work.Add(workPerWorld * (len(e.current.members) + len(e.next.members)))
		t.step.tracer, t.step.move, t.step.IsEvent = t, move, e.action.Kind != theory.Plain
		if err := t.conclude(ctx); err != nil {
			return false, err
		}
		if !t.step.IsEvent || t.isMatched(move) {
			if err := t.link(ctx); err != nil {
				return false, err
			}
		}
		return true, visit(&t.step)
	})
}

func (t *Tracer) isMatched(move world.Tuple) bool {
	t.matched = t.expander.program.Matches(t.matched[:0], move)
	return len(t.matched) > 0
}

// conclude makes the outcomes of the worlds that progress has left, so far without links.
func (t *Tracer) conclude(ctx context.Context) (err error) {
	e := t.expander
	t.step.Outcomes, t.arrivals, t.keys = t.step.Outcomes[:0], t.arrivals[:0], t.keys[:0]
	t.pool.reset()
	for rest := e.next.members; len(rest) > 0 && err == nil; {
		var members []member
		members, rest = e.outcome(rest)
		o, at := reuse(&t.step.Outcomes), reuse(&t.arrivals)
		o.sensed, o.Links = members[0].sensed, o.Links[:0]
		if err := e.conclude(ctx, &e.successor, members); err != nil {
			return err
		}
		key, labels := e.canonical(&e.successor)
		t.keys = append(t.keys, key...)
		o.Key, o.Worlds = t.keys[len(t.keys)-len(key):], len(e.successor.members)
		o.Origins, at.names = append(o.Origins[:0], make([]int, len(e.origin))...), at.names[:0]
		for n, was := range e.origin {
			for len(at.names) <= int(was) {
				at.names = append(at.names, unknown)
			}
			at.names[was], o.Origins[labelOf(labels, n)] = labelOf(labels, n), int(was)
		}
		e.encoder.decode(o.Key, &at.belief, &t.pool)
		o.Unknown, err = t.countUnknown(ctx, &at.belief)
	}
	return err
}

// reuse lengthens a list by one item, which keeps the buffers of any that was there before.
func reuse[T Outcome | arrival](list *[]T) *T {
	*list = slices.Grow(*list, 1)[:len(*list)+1]
	return &(*list)[len(*list)-1]
}

// link takes the step again, in one world at a time.
func (t *Tracer) link(ctx context.Context) (err error) {
	e, move := t.expander, t.step.move
	outcomes := map[uint64]int{}
	for i, o := range t.step.Outcomes {
		outcomes[o.sensed] = i
	}
	for from, m := range e.current.members {
		if e.begin(&e.current, move); t.step.IsEvent {
			_, err = e.split(ctx, m, name(len(e.current.sorts)), move)
		} else {
			_, err = e.apply(ctx, m, move)
		}
		if err != nil {
			return err
		}
		for _, after := range e.next.members {
			i := outcomes[after.sensed]
			o, at := &t.step.Outcomes[i], &t.arrivals[i]
			for slot, n := range after.names {
				if after.names[slot] = unknown; int(n) < len(at.names) {
					after.names[slot] = at.names[n]
				}
			}
			if o.Links, err = t.appendLink(o.Links, from, &at.belief, after); err != nil {
				return err
			}
		}
	}
	return nil
}

// appendLink finds a world, whose names it reorders, in a belief that was decoded from its key.
func (t *Tracer) appendLink(links []Link, from int, b *belief, to member) ([]Link, error) {
	t.expander.normalise(to.shape, to.names)
	place, found := slices.BinarySearchFunc(b.members, to, compareMembers)
	if !found {
		return nil, errNoSuchWorld
	}
	return append(links, Link{From: from, To: place}), nil
}

// Move returns the ground action.
func (s *Step) Move() theory.Move {
	p := s.tracer.expander.program
	return theory.Move{Action: p.Theory.Actions[p.Moves.Index(s.move)], Args: p.Moves.Args(s.move, named)}
}

// IsGuess reports whether the step is a move with a new name, in a belief whose unknown individuals that might be.
func (s *Step) IsGuess() bool {
	e := s.tracer.expander
	return !s.IsEvent && len(e.next.sorts) > len(e.current.sorts) && slices.ContainsFunc(e.current.members, member.hasUnknown)
}

// Sensed returns the values that lead to an outcome.
func (s *Step) Sensed(outcome int) []theory.Object {
	return s.tracer.expander.sensed(member{sensed: s.Outcomes[outcome].sensed})
}

// Hidden returns the links that hidden actions make among the worlds of a belief.
func (t *Tracer) Hidden(ctx context.Context, key []byte) (links []Link, err error) {
	e := t.expander
	if !slices.ContainsFunc(e.program.Patterns, func(p theory.Pattern) bool { return isHidden(p.Action) }) {
		return nil, nil
	} else if err := t.load(key); err != nil {
		return nil, err
	}
	for from, m := range e.current.members {
		steps, err := t.hiddenSteps(ctx, m.shape)
		if !t.work.Spend(workPerWorld * (1 + len(steps))) {
			return nil, t.work.Err()
		}
		for i := 0; i < len(steps) && err == nil; i++ {
			c := &e.cast
			c.start(m.names, nil, e.get(steps[i].shape), e.details[steps[i].index].from)
			t.probe = slices.Grow(t.probe[:0], len(c.from))[:len(c.from)]
			c.each(e.current.sorts, 0, func() bool {
				links, err = t.appendLink(links, from, &e.current, member{shape: c.to, names: c.fill(t.probe, c.objects)})
				return err == nil
			})
		}
		if err != nil {
			return nil, err
		}
	}
	return links, nil
}

func (t *Tracer) hiddenSteps(ctx context.Context, s *shape) ([]step, error) {
	if steps, isKnown := t.hidden[s]; isKnown {
		return steps, nil
	}
	e := t.expander
	e.found = e.found[:0]
	for _, move := range e.closer.hiddenMoves(ctx, s) {
		if e.machine.Err() == nil && t.isMatched(move) {
			e.findSteps(s, move)
		}
	}
	if err := e.machine.Err(); err != nil {
		return nil, err
	}
	t.hidden[s] = slices.Clone(e.found)
	e.bytes += 64 + 8*len(e.found)
	return t.hidden[s], nil
}
