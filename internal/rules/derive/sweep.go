package derive

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"ken.example/ken/internal/support/meter"
)

const (
	maxFronts     = 1 << 13        // the width of a sweep's beam
	maxCandidates = 16 * maxFronts // before pruning; a sweep that makes more has failed
)

// sweep finds a shortest derivation with unlimited memory, in an acyclic graph whose cones are tabulated. Order does
// not matter then, so it undoes the nodes from the highest to the lowest, in all fronts at once. This is dynamic
// programming over a path decomposition. Since the fronts keep in step, it can drop each that another dominates,
// and few are left.
type sweep struct {
	*graph
	meter  *meter.Meter
	next   node
	fronts []front // none if the sweep has failed
	exact  bool    // no front has been lost to the beam
	own    []int   // for each node, the fewest steps that can serve no other
	atMost int     // steps that are known to suffice
	credit int64   // work that it may still do

	inUse  slotSet
	slot   []slotSet         // of each node, or 0
	holder [maxSlots]node    // of each slot
	below  [maxSlots]slotSet // the cone of each holder

	undone  []front
	members []slotSet // of the fronts kept so far, packed for scanning
}

// front is a set that is needed once the nodes above some node are undone.
type front struct {
	members slotSet
	steps   int
	trail   *trail
}

// slotSet is a set of nodes. A node has a slot from when it is first needed until it is undone.
type slotSet = uint64

const maxSlots = 64

// trail lists moves in the order of the derivation.
type trail struct {
	move int32
	rest *trail
}

func newSweep(g *graph, m *meter.Meter) *sweep {
	s := &sweep{graph: g, meter: m, next: g.goal(), exact: true, slot: make([]slotSet, g.nodes), own: make([]int, g.nodes)}
	for v := range node(g.nodes) {
		s.own[v] = maxCount
		for _, w := range g.ways.of(v) {
			steps := g.moves[w].steps
			for _, p := range g.moves[w].premises {
				if len(g.users.of(p)) == 1 {
					steps += s.own[p]
				}
			}
			s.own[v] = min(s.own[v], steps)
		}
	}
	s.fronts = []front{{members: s.slotOf(g.goal())}}
	return s
}

// advance does this much work, on average, and reports whether the sweep has ended. It drops the fronts that are
// longer than a derivation in hand.
func (s *sweep) advance(work, atMost int) bool {
	limit := s.meter.Spent() + min(s.credit, 0) + int64(work)
	defer func() { s.credit = limit - s.meter.Spent() }()
	s.atMost = atMost
	for s.next >= 0 && len(s.fronts) > 0 {
		if s.meter.Spent() >= limit || !s.meter.Spend(1) {
			return false
		}
		changed := s.undoNext()
		for s.next >= 0 && s.isPrivate(s.next) && s.meter.Spend(1) {
			changed = s.undoNext() || changed
		}
		if changed {
			s.prune()
		}
	}
	return true
}

// plan returns the moves from the goal to the empty set, or nil if the sweep has failed.
func (s *sweep) plan() (moves []int32) {
	if len(s.fronts) == 0 {
		return nil
	}
	for t := s.fronts[0].trail; t != nil; t = t.rest {
		moves = append(moves, t.move)
	}
	slices.Reverse(moves)
	return moves
}

// undoNext replaces the next node by the premises of each of its ways, and reports whether any front needed it.
func (s *sweep) undoNext() bool {
	v, slot := s.next, s.slot[s.next]
	s.next--
	s.inUse &^= slot
	others := s.fronts[:0]
	s.undone = s.undone[:0]
	for _, f := range s.fronts {
		if f.members&slot == 0 {
			others = append(others, f)
		} else {
			s.undone = append(s.undone, f)
		}
	}
	s.meter.Add(len(s.fronts))
	if s.fronts = others; len(s.undone) == 0 {
		return false
	}
	ways := s.ways.of(v)
	if s.oneWay[v] {
		ways = ways[:1]
	}
	for _, w := range ways {
		var premises slotSet
		for _, p := range s.moves[w].premises {
			if s.slotOf(p) == 0 || len(s.fronts) > maxCandidates {
				s.fronts = nil
				return false
			}
			premises |= s.slot[p]
		}
		for _, f := range s.undone {
			if steps := min(f.steps+s.moves[w].steps, maxCount); steps <= s.atMost {
				s.fronts = append(s.fronts, front{members: f.members&^slot | premises, steps: steps, trail: &trail{move: w, rest: f.trail}})
			}
		}
		s.meter.Add(4 * len(s.undone))
	}
	return true
}

// slotOf gives a node a slot if it has none. It returns 0 if all are taken.
func (s *sweep) slotOf(v node) slotSet {
	if s.slot[v] != 0 || s.inUse == math.MaxUint64 {
		return s.slot[v]
	}
	i := bits.TrailingZeros64(^s.inUse)
	s.slot[v], s.holder[i], s.below[i] = 1<<i, v, 0
	for others := s.inUse; others != 0; others &= others - 1 {
		j := bits.TrailingZeros64(others)
		s.below[j] &^= 1 << i
		switch u := s.holder[j]; {
		case u > v && s.cones[u].Has(int(v)):
			s.below[j] |= 1 << i
		case v > u && s.cones[v].Has(int(u)):
			s.below[i] |= 1 << j
		}
	}
	s.inUse |= 1 << i
	return s.slot[v]
}

// prune drops the fronts that are dominated and, if too many remain, the largest.
func (s *sweep) prune() {
	slices.SortFunc(s.fronts, func(a, b front) int {
		return cmp.Or(bits.OnesCount64(a.members)-bits.OnesCount64(b.members), a.steps-b.steps)
	})
	s.meter.Add(16 * len(s.fronts))
	kept := s.fronts[:0]
	s.members = s.members[:0]
	for _, f := range s.fronts {
		if s.dominated(f, kept) {
			continue
		}
		if len(kept) == maxFronts {
			s.exact = false
			break
		}
		kept, s.members = append(kept, f), append(s.members, f.members)
	}
	s.fronts = kept
}

// dominated reports whether a subset of a front is kept that must lead to as short a derivation.
func (s *sweep) dominated(f front, kept []front) bool {
	s.meter.Add(len(kept) / 16)
	for i, members := range s.members {
		if members&^f.members == 0 && kept[i].steps <= f.steps+s.extra(f.members, members) {
			return true
		}
	}
	return false
}

// extra bounds the steps that a set takes beyond those of a subset: the own steps of each member that the subset
// has no use for.
func (s *sweep) extra(set, subset slotSet) (steps int) {
	set &^= subset
	for ; subset != 0; subset &= subset - 1 {
		set &^= s.below[bits.TrailingZeros64(subset)]
	}
	for ; set != 0; set &= set - 1 {
		steps += s.own[s.holder[bits.TrailingZeros64(set)]]
	}
	return steps
}
