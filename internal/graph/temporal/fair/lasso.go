package fair

import (
	"context"
	"slices"

	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
)

// Lasso is a path: a stem, and then a loop for ever. It does not depend on how the states are numbered.
//
// Each thread of the loop's first vertex is discharged on the first turn, or is not enabled on it.
type Lasso struct{ Stem, Loop []Step }

// LassoFrom returns a short fair path that meets a condition, from one of its Starts.
func LassoFrom(ctx context.Context, s *System, start Vertex, c *Condition) (Lasso, error) {
	found, err := components(ctx, s, slices.Values([]int{int(start)}), c)
	if err != nil {
		return Lasso{}, err
	}
	f := newLoopFinder(ctx, s)
	ends := bitset.New(s.Len())
	for _, component := range found {
		for _, v := range component {
			ends.Add(int(v))
		}
	}
	var stem []Step
	if !ends.Has(int(start)) {
		if !f.search(place{vertex: start}, s.Within, func(_ Step, _ thread, to Vertex) (thread, bool) { return noThread, ends.Has(int(to)) }) {
			return Lasso{}, f.meter.Err()
		}
		stem, start = f.way(), s.target(f.last)
	}
	component := found[slices.IndexFunc(found, func(component []Vertex) bool { return slices.Contains(component, start) })]
	loop, err := f.loop(component, start, c)
	return Lasso{Stem: stem, Loop: loop}, err
}

// Lasso returns a short path from a vertex at which one begins.
func (p *Paths) Lasso(ctx context.Context, v Vertex) (Lasso, error) {
	var stem []Step
	r := p.routes[p.shortest(v)]
	for ; r.next != none; r = p.routes[r.next] {
		targets, _ := p.system.Edges(r.from)
		stem = append(stem, Step{From: r.from, Edge: slices.Index(targets, p.routes[r.next].from)})
	}
	conditions := []*Condition{p.condition}
	for _, response := range p.responses {
		open := response.Initial
		for _, step := range stem {
			open = response.openAfter(step.From, open)
		}
		if open {
			conditions = append(conditions, InfinitelyOften(response.Answer))
		}
	}
	loop, err := newLoopFinder(ctx, p.system).loop(p.components[r.component], r.from, All(conditions...))
	return Lasso{Stem: stem, Loop: loop}, err
}

// loopFinder finds a loop inside a component.
type loopFinder struct {
	*walker
	banks   []*bank
	threads *threads
	inside  bitset.Set
}

func newLoopFinder(ctx context.Context, s *System) *loopFinder {
	w := newWalker(s, new(meter.New(ctx, meter.Options{Interval: 1 << 12, PollFirst: true})))
	return &loopFinder{walker: w, banks: s.banks(), threads: newThreads(w), inside: bitset.New(s.Len())}
}

// errands are what a loop has to do.
type errands struct {
	sets         []Set    // to visit
	requirements []uint64 // to discharge, by bank
	threads      []thread // of its first vertex, to discharge
}

// loop returns a short fair cycle from a vertex that meets a condition, in a component that is fair and meets it
// as a whole. It begins with the shortest cycle, and adds only the errands that it finds to be missing.
func (f *loopFinder) loop(component []Vertex, start Vertex, c *Condition) ([]Step, error) {
	for _, v := range component {
		f.inside.Add(int(v))
	}
	c = restrictTo(component).of(c)
	todo := errands{requirements: make([]uint64, len(f.banks))}
	for {
		loop := f.tour(start, todo)
		if f.meter.Err() != nil {
			return nil, f.meter.Err()
		}
		sets := missing(c, restrictTo(seq.Map(loop, func(step Step) Vertex { return step.From })))
		isFair := len(sets) == 0
		todo.sets = append(todo.sets, sets...)
		for i, b := range f.banks {
			missed := b.missed(loop)
			isFair = isFair && missed == 0
			todo.requirements[i] |= missed
		}
		if f.threads != nil {
			missed := f.threads.missed(loop)
			isFair = isFair && len(missed) == 0
			todo.threads = append(todo.threads, missed...)
		}
		if isFair {
			return loop, nil
		}
	}
}

// missing returns sets that a loop has yet to visit, to meet a condition as its component does.
func missing(c *Condition, loop restriction) []Set {
	switch {
	case loop.of(c).met:
		return nil
	case c.op == infinitelyOften:
		return []Set{c.set}
	case c.op == some:
		return missing(c.operands[slices.IndexFunc(c.operands, func(c *Condition) bool { return c.met })], loop)
	}
	var sets []Set
	for _, operand := range c.operands {
		sets = append(sets, missing(operand, loop)...)
	}
	return sets
}

// tour discharges the threads in turn, does the nearest of the other errands again and again, and then goes back.
// Its result means nothing once the meter has stopped.
func (f *loopFinder) tour(start Vertex, todo errands) []Step {
	var walk []Step
	at := start
	left := errands{sets: slices.Clone(todo.sets), requirements: slices.Clone(todo.requirements)}
	f.arrive(&left, start)
	take := func() {
		for _, step := range f.way() {
			walk, at = append(walk, step), f.target(step)
			for i, b := range f.banks {
				left.requirements[i] &^= b.taken(step)
			}
			f.arrive(&left, at)
		}
	}
	for _, t := range todo.threads {
		if t = f.threads.follow(t, walk); t != noThread && f.threads.seek(place{vertex: at, thread: t}, f.inside) {
			take()
		}
	}
	isLeft := func() bool {
		return len(left.sets) > 0 || slices.ContainsFunc(left.requirements, func(bits uint64) bool { return bits != 0 })
	}
	helps := func(step Step, _ thread, to Vertex) (thread, bool) { return noThread, f.helps(&left, step, to) }
	for isLeft() && f.search(place{vertex: at}, f.inside, helps) {
		take()
	}
	returns := func(_ Step, _ thread, to Vertex) (thread, bool) { return noThread, to == start }
	if (at != start || len(walk) == 0) && f.search(place{vertex: at}, f.inside, returns) {
		take()
	}
	return walk
}

// arrive strikes out the errands that are done by being at a vertex.
func (f *loopFinder) arrive(left *errands, v Vertex) {
	left.sets = slices.DeleteFunc(left.sets, func(s Set) bool { return s(v) })
	for i, b := range f.banks {
		left.requirements[i] &= b.enabled(v) | b.strong
	}
}

// helps reports whether a step does some errand, by itself or by its target.
func (f *loopFinder) helps(left *errands, step Step, to Vertex) bool {
	isNew := !f.seen.has(place{vertex: to}) // any other has been tried
	for i, b := range f.banks {
		if bits := left.requirements[i]; bits&b.taken(step) != 0 || isNew && bits&b.weak != 0 && bits&b.weak&^b.enabled(to) != 0 {
			return true
		}
	}
	return isNew && slices.ContainsFunc(left.sets, func(s Set) bool { return s(to) })
}
