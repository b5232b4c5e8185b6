package verify

import (
	"cmp"
	"slices"
)

// makeRoom frees some memory, which has run out in the turn of a search. Rivals go first, the largest before the others,
// so that they cost no search a verdict. One that was alone in filling the heap has met its limit. Any other starts again
// once there is a contender less, which bounds how often it does.
func (sc *scheduler) makeRoom(running *Search, full error) error {
	var rivals []*Rival
	for _, s := range sc.searches {
		if s.Rival.isLive() && s.Rival.turns != nil {
			rivals = append(rivals, s.Rival)
		}
	}
	if rivals == nil {
		return sc.end(sc.largest(running), full)
	}
	rival := slices.MaxFunc(rivals, func(a, b *Rival) int { return cmp.Compare(a.turns.Meter.States, b.turns.Meter.States) })
	err := rival.end()
	if len(rivals) == 1 && !slices.ContainsFunc(sc.searches, (*Search).IsLive) {
		rival.Limit = full
	} else {
		rival.ended = false
		rival.crowd = sc.contenders()
	}
	return err
}

// largest returns the search to give up when memory runs out in the turn of another.
func (sc *scheduler) largest(running *Search) *Search {
	largest := running
	for _, s := range sc.searches {
		// A small graph is not what has filled the memory.
		if s.bytes() > max(largest.bytes(), sc.limits.Memory/16) {
			largest = s
		}
	}
	return largest
}

// contenders counts the searches and rivals that may still want memory. It never grows.
func (sc *scheduler) contenders() (count int) {
	for _, s := range sc.searches {
		if s.IsLive() {
			count++
		}
		if s.Rival.isWanted() {
			count++
		}
	}
	return count
}

// recall lets the rivals that wait for room start again, if a contender has gone since they gave way.
func (sc *scheduler) recall() {
	for _, s := range sc.searches {
		if s.isWaiting() && sc.contenders() < s.Rival.crowd {
			s.Rival.crowd = 0
		}
	}
}

// isWaiting reports whether the search has a rival that waits for room.
func (s *Search) isWaiting() bool { return s.Rival != nil && s.Rival.crowd > 0 }

// isWaiting reports whether a team can do nothing but wait for room.
func (t *team) isWaiting() bool {
	return slices.ContainsFunc(t.searches, (*Search).isWaiting) && !slices.ContainsFunc(t.searches, (*Search).needsTurns)
}
