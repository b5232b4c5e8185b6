package minimax

import (
	"cmp"
	"iter"
	"slices"
)

// tally counts worlds, which must come in the order of their secrets. Those that are not goal worlds are open.
type tally struct {
	worlds, open int
	secrets      int // of the open worlds
	last         int32
}

func (t *tally) add(secret int32, isGoal bool) {
	if t.worlds++; isGoal {
		return
	}
	if t.open == 0 || secret != t.last {
		t.secrets++
	}
	t.open, t.last = t.open+1, secret
}

// candidate is a move with the sizes of its outcomes, leaving out those in which the goal is known.
type candidate struct {
	move             int
	largest, squares int
	open             int // in all outcomes
	splits, isStill  bool
}

func (c candidate) compare(d candidate) int {
	return cmp.Or(c.largest-d.largest, c.squares-d.squares, c.open-d.open)
}

// candidates returns the moves of a belief that leave no outcome with more than so many open secrets, or just one that
// reaches the goal. A move is bold if it has several outcomes or leaves fewer open worlds, and is otherwise quiet.
func (s *Search) candidates(b *belief, secrets int) (bold, quiet []candidate) {
	for _, move := range s.menu(b.worlds) {
		if !s.running() {
			break
		}
		switch c, fits := s.weigh(b, move, secrets); {
		case !fits:
		case c.open == 0:
			return []candidate{c}, nil
		case c.splits || c.open < b.open:
			bold = append(bold, c)
		case !c.isStill:
			quiet = append(quiet, c)
		}
	}
	return bold, quiet
}

// weigh reports false if the move is not possible, or has an outcome with more than so many open secrets.
func (s *Search) weigh(b *belief, move, secrets int) (c candidate, fits bool) {
	c = candidate{move: move, isStill: true}
	s.tallies = s.tallies[:0]
	state, variants := int32(-1), impossible.variants
	for i, w := range b.worlds {
		if w.state != state {
			state, variants = w.state, s.step(w.state, move).variants
		}
		fits = variants != nil
		for j := 0; j < len(variants) && fits; j++ {
			place := variants[j].places[w.secret]
			r := &variants[j].results[place]
			for int(r.observation) >= len(s.tallies) {
				s.tallies = append(s.tallies, tally{})
			}
			t := &s.tallies[r.observation]
			t.add(w.secret, r.isGoal)
			fits, c.isStill = place != 0 && t.secrets <= secrets, c.isStill && r.state == state
		}
		if !fits {
			s.meter.Add(1 + i/8)
			return c, false
		}
	}
	outcomes, worlds := 0, 0
	for _, t := range s.tallies {
		if outcomes, worlds = outcomes+min(t.worlds, 1), worlds+t.worlds; t.open > 0 {
			c.largest, c.squares, c.open = max(c.largest, t.worlds), c.squares+t.worlds*t.worlds, c.open+t.open
		}
	}
	s.meter.Add(1 + worlds/8)
	c.splits = outcomes > 1
	return c, true
}

// ranked yields the candidates, best first. The first one is often enough, so it does not wait for the sorting.
func ranked(all []candidate) iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		if len(all) == 0 || !yield(slices.MinFunc(all, candidate.compare)) {
			return
		}
		slices.SortStableFunc(all, candidate.compare)
		for _, c := range all[1:] {
			if !yield(c) {
				return
			}
		}
	}
}
