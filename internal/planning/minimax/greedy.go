package minimax

import "slices"

// status is what the greedy search has found out about a belief. One that is active is being solved. A policy for it
// need not come back to it, so meanwhile it is assumed to fail.
type status struct{ isActive, isAssumed, hasFailed bool }

// Effort returns ample work for a greedy search that seldom goes back.
func (s *Search) Effort() int64 {
	return int64(min(1<<25+8*s.instances*float64(len(s.initial)), 1<<60))
}

// Greedy spends about so much work on a first policy, and reports whether it has proved that there is none. It may be
// called only once.
func (s *Search) Greedy(work int64) (isUnsolvable bool) {
	s.allow(work)
	return !s.solve(s.root) && s.running() && !s.isDoubtful
}

// solve is enforced hill-climbing (Hoffmann and Nebel, "The FF planning system", JAIR 2001), with backtracking: it goes
// breadth first by quiet moves, to the nearest belief in which a bold move works.
func (s *Search) solve(b *belief) bool {
	if b.isSolved() || s.isBarred(b) {
		return b.isSolved()
	}
	type arrival struct {
		at   *belief
		from int
		by   *choice
	}
	b.isActive = true
	queue, isQueued := []arrival{{at: b}}, map[*belief]bool{b: true}
	for i := 0; i < len(queue) && s.running(); i++ {
		from := queue[i].at
		if from.isSolved() {
			break
		}
		for _, c := range s.tryBold(from) {
			taken := s.take(from, c)
			if next := s.visit(&taken.outcomes[0]); !isQueued[next] && (next.isSolved() || !s.isBarred(next)) {
				queue, isQueued[next] = append(queue, arrival{at: next, from: i, by: taken}), true
			}
		}
		if from.isSolved() {
			break
		}
	}
	for i := slices.IndexFunc(queue, func(a arrival) bool { return a.at.isSolved() }); i > 0; i = queue[i].from {
		s.offer(queue[queue[i].from].at, queue[i].by)
	}
	if b.isActive = false; b.isSolved() {
		s.isDoubtful = s.isDoubtful || b.isAssumed
		return true
	}
	for _, a := range queue {
		a.at.hasFailed = true
	}
	return false
}

func (s *Search) isBarred(b *belief) bool {
	b.isAssumed = b.isAssumed || b.isActive
	return b.isActive || b.hasFailed || b.lower == never
}

// tryBold tries the bold moves of a belief until one solves it. Otherwise it returns the quiet moves, unless they are
// of no use: a belief has no policy if a part of it has none.
func (s *Search) tryBold(b *belief) (quiet []candidate) {
	bold, quiet := s.candidates(b, never)
	for c := range ranked(bold) {
		taken := s.take(b, c)
		i := 0
		for i < len(taken.outcomes) && s.solve(s.visit(&taken.outcomes[i])) {
			i++
		}
		if i == len(taken.outcomes) {
			s.offer(b, taken)
			return nil
		}
		if failed := taken.outcomes[i].to; !s.running() || failed != b && b.includes(failed) {
			return nil
		}
	}
	return quiet
}
