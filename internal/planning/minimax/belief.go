package minimax

import (
	"encoding/binary"
	"math"
	"slices"
)

// never is the depth of no policy.
const never = math.MaxInt32

type belief struct {
	worlds  []world // in ascending order
	open    int     // how many of them are not goal worlds
	secrets int     // how many they have, goal worlds included
	// The least depth of a policy is between these. The upper one is that of best, whose outcomes all have lower ones.
	lower, upper int
	best         *choice
	expansion    *expansion // for every depth, if it is kept
	status
}

// choice is a move in a belief.
type choice struct {
	move     int
	isStill  bool // it changes no world
	outcomes []outcome
}

type outcome struct {
	observation int32
	worlds      []world
	to          *belief // once it has been visited
}

func (b *belief) isSolved() bool { return b.upper < never }

func (s *Search) belief(worlds []world) *belief {
	key := make([]byte, 0, 3*len(worlds))
	for _, w := range worlds {
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(w.secret)), uint64(w.state))
	}
	s.meter.Spend(4 + len(worlds)/4)
	if b := s.beliefs[string(key)]; b != nil {
		return b
	}
	var count, all tally
	for _, w := range worlds {
		all.add(w.secret, false)
		count.add(w.secret, s.goal(w.state).Has(int(w.secret)))
	}
	b := &belief{worlds: worlds, open: count.open, secrets: all.secrets, lower: s.leastDepth(count.secrets), upper: never}
	if count.open == 0 {
		b.upper = 0
	}
	s.beliefs[string(key)], s.meter.States = b, len(s.beliefs)+1
	return b
}

// take does a move that is possible. The largest outcome comes first, as the likeliest to fail.
func (s *Search) take(b *belief, c candidate) *choice {
	taken := &choice{move: c.move, isStill: c.isStill}
	places := make([]int, len(s.moves[c.move].observations)) // of the outcomes, plus one
	for _, w := range b.worlds {
		for _, v := range s.step(w.state, c.move).variants {
			r := v.results[v.places[w.secret]]
			if places[r.observation] == 0 {
				taken.outcomes = append(taken.outcomes, outcome{observation: r.observation})
				places[r.observation] = len(taken.outcomes)
			}
			o := &taken.outcomes[places[r.observation]-1]
			o.worlds = append(o.worlds, world{secret: w.secret, state: r.state})
		}
	}
	for i := range taken.outcomes {
		o := &taken.outcomes[i]
		s.meter.Spend(4 + len(o.worlds))
		slices.SortFunc(o.worlds, world.compare)
		if o.worlds = slices.Compact(o.worlds); len(o.worlds) > maxBelief {
			s.meter.Stop(errUnsuited)
		}
	}
	slices.SortStableFunc(taken.outcomes, func(o, p outcome) int { return len(p.worlds) - len(o.worlds) })
	return taken
}

// visit returns the belief of an outcome.
func (s *Search) visit(o *outcome) *belief {
	if o.to == nil {
		o.to = s.belief(o.worlds)
		o.worlds = o.to.worlds
	}
	return o.to
}

// offer makes a choice whose outcomes are all solved the best, unless there is one as good.
func (s *Search) offer(b *belief, c *choice) {
	depth := 0
	for _, o := range c.outcomes {
		depth = max(depth, o.to.upper+1)
	}
	if depth < b.upper && s.meter.Err() == nil {
		b.upper, b.best = depth, c
	}
}

func has(worlds []world, w world) bool {
	_, found := slices.BinarySearchFunc(worlds, w, world.compare)
	return found
}

func (b *belief) includes(part *belief) bool {
	return !slices.ContainsFunc(part.worlds, func(w world) bool { return !has(b.worlds, w) })
}
