package almostsure

import (
	"cmp"
	"errors"
	"math"

	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
)

const (
	// firstSize is how far a graph grows before it is first solved. A small one is then whole, and gives its best policy.
	firstSize = 1 << 12
	// maxSize leaves room for the expansion that crosses it.
	maxSize = math.MaxInt32 / 2
	// bytesToSolve is what solving takes for each pair, outcome and link.
	bytesToSolve = 16
)

const errFull = limit.Reached("the beliefs have more than 2^30 worlds and steps of worlds")

// Expand adds all the steps of a belief to the graph, and the beliefs that they lead to. An error that wraps
// limit.ErrTooLarge leaves just this belief unexplored.
type Expand func(belief int) error

// Solve returns a policy for the root, which the graph must have, or nil if there is none.
//
// Whenever the graph has grown by some factor, it is solved twice. A policy that keeps to the explored part is one of
// the whole. If there is none even with all the rest for a goal, there is none at all. Otherwise the graph grows, where such
// a hopeful policy could lead.
func (g *Graph) Solve(expand Expand, work *meter.Meter) ([]Node, error) {
	s := &search{Graph: g, expand: expand}
	var lost bitset.Set
	for frontier := []int32{0}; ; {
		stop := s.grow(frontier)
		if stop == nil {
			stop = s.runProbe(lost)
		}
		if _, isLimit := limit.Reason(stop); stop != nil && (!isLimit || !work.Poll()) {
			return nil, stop
		} else if err := limit.Afford(work.Context(), bytesToSolve*int64(g.size())); err != nil {
			return nil, err
		}
		explored := g.reverse()
		if sure := explored.newRegion(atWorst, work).shrink(); work.Err() == nil && sure.has(0) {
			return sure.policy()
		}
		hopeful := explored.newRegion(atBest, work).shrink()
		if work.Err() != nil || !hopeful.has(0) {
			return nil, work.Err()
		}
		if frontier, lost = hopeful.frontier(), hopeful.lost; stop != nil || frontier == nil {
			return nil, cmp.Or(stop, s.skipped)
		}
	}
}

type search struct {
	*Graph
	expand  Expand
	skipped error // why the first belief was too large
}

// grow expands beliefs breadth first from a frontier, until the graph is half as large again.
func (s *search) grow(queue []int32) error {
	queued := bitset.New(len(s.beliefs))
	for _, b := range queue {
		queued.Add(int(b))
	}
	for size := max(firstSize, s.size()+s.size()/2); len(queue) > 0 && s.size() < size; queue = queue[1:] {
		if s.size() > maxSize {
			return errFull
		}
		known := len(s.outcomes)
		if err := s.visit(queue[0]); err != nil {
			return err
		}
		queued = queued.Grow(len(s.beliefs))
		for _, o := range s.outcomes[known:] {
			if !queued.Has(int(o.to)) {
				queued.Add(int(o.to))
				queue = append(queue, o.to)
			}
		}
	}
	return nil
}

// visit expands a belief if it is open. After an error the belief has no steps.
func (s *search) visit(b int32) error {
	if s.beliefs[b].status != open {
		return nil
	}
	steps, outcomes, links := len(s.steps), len(s.outcomes), len(s.links)
	err := s.expand(int(b))
	if err == nil {
		s.beliefs[b].status, s.beliefs[b].steps = expanded, span{first: int32(steps), end: int32(len(s.steps))}
		return nil
	}
	s.steps, s.outcomes, s.links = s.steps[:steps], s.outcomes[:outcomes], s.links[:links]
	if !errors.Is(err, limit.ErrTooLarge) {
		return err
	}
	s.beliefs[b].status, s.skipped = tooLarge, cmp.Or(s.skipped, err)
	return nil
}
