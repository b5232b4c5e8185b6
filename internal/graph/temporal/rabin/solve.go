package rabin

import (
	"slices"

	"ken.example/ken/internal/support/meter"
)

// solver holds what the arenas of one game share. Once its work has stopped, it unwinds with results that mean nothing.
type solver struct {
	Game
	strategy *Strategy
	labels   []label
	work     meter.Meter

	isServed []bool // by requirement; false between uses
	starving []int  // the last result of starved
}

// tier says how soon a search for a dominion is made. The order spares work, and keeps a strategy from waiting on
// fairness where it could get on by itself.
type tier int

const (
	progressTier tier = iota // only finitely many events come in a row
	weakTier
	threadTier
	strongTier // and those after it, whose searches go ever further
)

// search is a search for dominions that starve one requirement, if its tier has several.
type search struct {
	tier        tier
	requirement int
}

// agenda holds the searches that are due, with the vertices to start each from.
type agenda struct {
	tiers [][]search
	seeds map[search]*[]int32
}

func (ag *agenda) add(s search, seeds ...int32) {
	list := ag.seeds[s]
	if list == nil {
		for len(ag.tiers) <= int(s.tier) {
			ag.tiers = append(ag.tiers, nil)
		}
		list = new([]int32)
		ag.tiers[s.tier], ag.seeds[s] = append(ag.tiers[s.tier], s), list
	}
	*list = append(*list, seeds...)
}

// next removes the oldest search of the first tier that has one.
func (ag *agenda) next() (s search, seeds []int32, ok bool) {
	for t, due := range ag.tiers {
		if len(due) > 0 {
			s, seeds, ag.tiers[t] = due[0], *ag.seeds[due[0]], due[1:]
			delete(ag.seeds, s)
			return s, seeds, true
		}
	}
	return s, nil, false
}

// solve gives the agent every vertex that it can win, in an arena where nothing is left to attract.
//
// A new dominion has a vertex that was touched, and searches follow those. That finds all but some that starve a strong
// requirement, so the end comes only when a search from every vertex has won nothing.
func (sv *solver) solve(a *arena) {
	due := agenda{seeds: map[search]*[]int32{}}
	for {
		before := a.open
		for v := range int32(len(a.vertices)) {
			a.touch(v)
		}
		sv.pursue(a, &due)
		if a.open == 0 || a.open == before || len(sv.Strong) == 0 {
			return
		}
	}
}

// pursue makes the searches that the touched vertices call for, and those that their gains do.
func (sv *solver) pursue(a *arena, due *agenda) {
	for a.open > 0 && sv.work.Spend(1) {
		sv.plan(a, due)
		if s, seeds, ok := due.next(); ok {
			sv.search(a, due, s, seeds)
			continue
		}
		if len(a.deferred) == 0 {
			return
		}
		for _, v := range a.deferred {
			a.touch(v)
		}
		a.deferred = a.deferred[:0]
	}
}

// plan adds the searches that the touched vertices call for.
func (sv *solver) plan(a *arena, due *agenda) {
	for _, v := range a.touched {
		own := &a.vertices[v]
		if own.isTouched, own.touches = false, 0; own.status != open || !sv.work.Spend(a.degree(v)) {
			continue
		}
		if own.exit != none {
			due.add(search{tier: progressTier}, v)
		}
		for _, r := range sv.starved(a, v) {
			if sv.isStrong(r) {
				due.add(search{tier: strongTier, requirement: r}, v)
			} else {
				due.add(search{tier: weakTier, requirement: r}, v)
			}
		}
		if len(sv.PerObject) > 0 {
			due.add(search{tier: threadTier}, v)
		}
		if own.suspect != none {
			due.add(search{tier: strongTier, requirement: int(own.suspect)}, v)
		}
	}
	a.touched = a.touched[:0]
}

func (sv *solver) search(a *arena, due *agenda, s search, seeds []int32) {
	switch s.tier {
	case progressTier:
		sv.confine(a, seeds, func(v int32) bool { return a.vertices[v].exit != none })
	case weakTier:
		sv.confine(a, seeds, func(v int32) bool { return sv.starves(a, v, s.requirement) })
	case threadTier:
		sv.confineThreads(a, seeds)
	default:
		if isCut := sv.starveStrong(a, seeds, s.requirement, int(s.tier-strongTier)); isCut {
			due.add(search{tier: s.tier + 1, requirement: s.requirement}, seeds...)
		}
	}
}

// confine wins the vertices, of those that some seeds lead to, from which the agent can keep to bad ones: a play
// that has only such vertices from some point on is unfair.
func (sv *solver) confine(a *arena, seeds []int32, isBad func(v int32) bool) {
	if reached, _ := sv.reach(a, seeds, 0, isBad); len(reached) > 0 {
		p := sv.part(a, reached)
		safe := p.having(open)
		sv.choose(p, safe)
		sv.win(a, p.origins(safe))
	}
}

func (sv *solver) isStrong(requirement int) bool { return requirement >= len(sv.Weak) }

// serves reports whether the environment can meet a requirement at a vertex, by an event that may lead to what is not won.
func (sv *solver) serves(a *arena, v int32, requirement int) bool {
	for _, s := range a.events(v) {
		if s.pending > 0 && slices.Contains(sv.labels[s.label].serves, requirement) {
			return true
		}
	}
	return false
}

// starves reports whether a vertex enables a requirement that it does not serve.
func (sv *solver) starves(a *arena, v int32, requirement int) bool {
	for _, s := range a.events(v) {
		if slices.Contains(sv.labels[s.label].enables, requirement) {
			return !sv.serves(a, v, requirement)
		}
	}
	return false
}

// starved returns the requirements that a vertex starves, perhaps with repeats, until the next call.
func (sv *solver) starved(a *arena, v int32) []int {
	sv.markServed(a, v, true)
	defer sv.markServed(a, v, false)
	return sv.unserved(a, v)
}

// markServed sets isServed for the requirements that a vertex serves.
func (sv *solver) markServed(a *arena, v int32, value bool) {
	for _, s := range a.events(v) {
		for _, r := range sv.labels[s.label].serves {
			if s.pending > 0 {
				sv.isServed[r] = value
			}
		}
	}
}

// unserved returns the requirements that a vertex enables and that are not marked, as starved does.
func (sv *solver) unserved(a *arena, v int32) []int {
	sv.starving = sv.starving[:0]
	for _, s := range a.events(v) {
		for _, r := range sv.labels[s.label].enables {
			if !sv.isServed[r] {
				sv.starving = append(sv.starving, r)
			}
		}
	}
	return sv.starving
}
