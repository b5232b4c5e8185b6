package minimax

import (
	"math"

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
	works := func(c *choice, depth int) bool {
		for i := range c.outcomes {
			if !s.within(s.visit(&c.outcomes[i]), depth-1) {
				return false
			}
		}
		s.offer(b, c)
		return true
	}
	bold, quiet := s.candidates(b, s.capacity(depth-1))
	for c := range ranked(bold) {
		if !s.running() || works(s.take(b, c), depth) {
			return b.upper <= depth
		}
	}
	// Nothing ranks the quiet moves, so with steps to spare the policy would wander. It gets them one at a time.
	choices := seq.Map(quiet, func(c candidate) *choice { return s.take(b, c) })
	for least := min(b.lower, depth); least <= depth; least++ {
		for _, c := range choices {
			if works(c, least) {
				return true
			}
		}
	}
	if s.running() {
		b.lower = max(b.lower, depth+1)
	}
	return false
}
