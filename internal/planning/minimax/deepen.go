package minimax

import (
	"iter"
	"math"
	"slices"

	"ken.example/ken/internal/support/seq"
)

// Improve spends about so much work on finding a policy of less than some depth, and on proving that none has less than
// the best. The search from below raises the bound, and takes turns with one from above, which finds policies sooner.
func (s *Search) Improve(depth int, work int64) {
	s.allow(work)
	end := s.deadline
	search := func(depth int, work int64) (isSettled bool) {
		s.allow(min(work, end-s.meter.Spent()))
		return s.within(s.root, depth) || s.running()
	}
	for turn := int64(1 << 16); s.meter.Err() == nil && s.meter.Spent() < end; {
		if depth = min(depth, s.root.upper); s.root.lower >= depth {
			return
		}
		if !search(s.root.lower, turn) && !search(depth-1, turn/4) {
			turn = min(2*turn, math.MaxInt64/2)
		}
	}
}

// within looks for a policy of at most some depth. Unless it is broken off, it moves one of the belief's bounds past that.
func (s *Search) within(b *belief, depth int) bool {
	if b.upper <= depth || b.lower > depth || !s.running() {
		return b.upper <= depth
	}
	e := s.expand(b, depth)
	for c := range e.bold {
		if !s.running() || s.works(b, c, depth) {
			return b.upper <= depth
		}
	}
	// Nothing ranks the quiet moves, so with steps to spare the policy would wander. It gets them one at a time.
	quiet := e.quiet()
	for least := min(b.lower, depth); least <= depth; least++ {
		if slices.ContainsFunc(quiet, func(c *choice) bool { return s.works(b, c, least) }) {
			return true
		}
	}
	if s.running() {
		b.lower = max(b.lower, depth+1)
	}
	return false
}

// works looks for a policy of at most some depth that starts with a choice.
func (s *Search) works(b *belief, c *choice, depth int) bool {
	s.meter.Add(1)
	if slices.ContainsFunc(c.outcomes, func(o outcome) bool { return o.to != nil && o.to.lower >= depth }) {
		return false
	}
	for i := range c.outcomes {
		if !s.within(s.visit(&c.outcomes[i]), depth-1) {
			return false
		}
	}
	s.offer(b, c)
	return true
}

// expansion has the choices of a belief that may do within some depth. It makes them as they are needed.
type expansion struct {
	bold  iter.Seq[*choice]
	quiet func() []*choice
}

// fewChoices is how many a belief keeps. Where policies are deep and moves few, it is searched once for each depth.
const fewChoices = 32

func (s *Search) expand(b *belief, depth int) expansion {
	if b.expansion != nil {
		return *b.expansion
	}
	take := func(c candidate) *choice { return s.take(b, c) }
	bold, quiet := s.candidates(b, s.capacity(depth-1))
	e := expansion{quiet: func() []*choice { return seq.Map(quiet, take) }, bold: func(yield func(*choice) bool) {
		ranked(bold)(func(c candidate) bool { return yield(take(c)) })
	}}
	if isWhole := b.secrets <= s.capacity(depth-1) && s.running(); isWhole && len(bold)+len(quiet) <= fewChoices {
		quiet := e.quiet()
		e = expansion{bold: slices.Values(slices.Collect(e.bold)), quiet: func() []*choice { return quiet }}
		b.expansion = &e
	}
	return e
}
