package derive

import (
	"slices"

	"ken.example/ken/internal/support/meter"
)

const (
	// The table is given up when one estimate adds this many sets, or all of them this many members.
	maxSetsAtOnce = 1 << 19
	maxMembers    = 1 << 25
)

// hPlus gives the steps for any set with unlimited memory, in an acyclic graph, by branch and bound with a table
// of the sets met. It adds up parts whose cones are disjoint, and otherwise tries each way to the highest node. The
// set without that node gives the bound, as in Russian doll search (Verfaillie, Lemaître and Schiex, AAAI 1996).
// It recurses twice for each node at most, and is used only on graphs whose cones are tabulated.
type hPlus struct {
	*graph
	meter  *meter.Meter
	known  sets
	bounds []bound
	stack  []node

	setsAtOnce, maxSets int
	tooHard             bool
}

// bound is a lower bound on steps.
type bound struct {
	steps int
	final bool // asking again cannot raise it
}

// estimate returns the exact steps for a set, unless they are at least the limit and it can show that sooner.
func (s *hPlus) estimate(set []node, limit int) bound {
	s.maxSets = len(s.bounds) + s.setsAtOnce
	return s.solve(set, limit)
}

func (s *hPlus) solve(set []node, limit int) (b bound) {
	if len(set) == 0 {
		return bound{final: true}
	}
	s.meter.Add(8 + len(set))
	hash := hashOf(set...)
	id, found := s.known.find(hash, set, nil)
	if found {
		b = s.bounds[id]
	}
	if b.final || b.steps >= limit {
		return b
	}
	s.tooHard = s.tooHard || len(s.bounds) > s.maxSets || len(s.known.members)+len(s.stack) > maxMembers
	if s.tooHard || !s.meter.Spend(16+len(set)) {
		return bound{}
	}
	mark := len(s.stack)
	if linked, apart := s.split(set); len(apart) == 0 {
		b = s.undoHighest(set, b.steps, limit)
	} else {
		first := s.solve(apart, unlimited)
		b = s.solve(linked, limit-first.steps)
		b.steps = min(b.steps+first.steps, maxCount)
	}
	s.stack = s.stack[:mark]
	switch {
	case s.tooHard || s.meter.Err() != nil:
		return bound{}
	case found:
		s.bounds[id] = b
	default:
		s.known.add(hash, set)
		s.bounds = append(s.bounds, b)
	}
	return b
}

// split parts the members that are linked to the first by overlapping cones from the others.
func (s *hPlus) split(set []node) (linked, apart []node) {
	s.stack = append(s.stack, set...)
	members, count := s.stack[len(s.stack)-len(set):], 1
	for i := 0; i < count; i++ {
		for j := count; j < len(members); j++ {
			if s.overlap(min(members[i], members[j]), max(members[i], members[j])) {
				members[count], members[j] = members[j], members[count]
				count++
			}
		}
	}
	if count == len(set) {
		return set, nil
	}
	slices.Sort(members[:count])
	slices.Sort(members[count:])
	return members[:count], members[count:]
}

func (s *hPlus) overlap(low, high node) bool {
	for i, word := range s.cones[low] {
		s.meter.Add(1)
		if word&s.cones[high][i] != 0 {
			return true
		}
	}
	return s.cones[high].Has(int(low))
}

func (s *hPlus) undoHighest(set []node, atLeast, limit int) bound {
	ways, rest := s.ways.of(set[len(set)-1]), set[:len(set)-1]
	extra := maxCount
	for _, w := range ways {
		extra = min(extra, s.extra(&s.moves[w], rest))
	}
	atLeast = max(atLeast, min(extra+s.solve(rest, limit-extra).steps, maxCount))
	if atLeast >= limit {
		return bound{steps: atLeast}
	}
	best, mark := maxCount, len(s.stack)
	for _, w := range ways {
		s.stack = append(s.stack[:mark], set...)
		steps := s.undo(w, mark)
		if top := len(s.stack) - 1; top >= mark && s.oneWay[s.stack[top]] { // not worth a place in the table
			steps += s.undo(s.ways.of(s.stack[top])[0], mark)
		}
		if best = min(best, steps+s.solve(s.stack[mark:], min(best, limit)-steps).steps); best <= atLeast {
			break
		}
	}
	return bound{steps: max(best, atLeast), final: best < limit}
}

// undo applies a move to the set that is on the stack from mark on, and returns its steps.
func (s *hPlus) undo(w int32, mark int) int {
	s.stack = append(s.stack[:mark], s.moves[w].undo(s.stack[mark:])...)
	return s.moves[w].steps
}

// extra bounds the steps that a move adds to those of a lower set: its own, and the last for each premise that the
// set has no use for.
func (s *hPlus) extra(m *move, set []node) int {
	steps := m.steps
	for _, p := range m.premises {
		if !s.serves(p, set) {
			last := maxCount
			for _, w := range s.ways.of(p) {
				last = min(last, s.moves[w].steps)
			}
			steps += last
		}
	}
	return steps
}

// serves reports whether a node is in a sorted set or its cone.
func (s *hPlus) serves(p node, set []node) bool {
	for _, u := range slices.Backward(set) {
		if u <= p {
			return u == p
		}
		if s.cones[u].Has(int(p)) {
			return true
		}
	}
	return false
}
