package rabin

import (
	"slices"

	"ken.example/ken/internal/support/components"
)

// The first search for a strong requirement takes 1<<firstSpread edges for each edge of its seeds, and each
// further one 1<<spreadGrowth times as many. So a small dominion is found at a small cost even in a large component,
// as in the local searches of Chatterjee and Henzinger (JACM 2014).
const (
	firstSpread  = 3
	spreadGrowth = 2
	// A search has no bound once that would let it take this fraction of the arena, or if the arena is small.
	wholeFraction = 16
	smallArena    = 256
)

// starveStrong wins the dominions near some seeds that never serve a strong requirement. It reports whether a later
// attempt would look further.
//
// A least dominion is strongly connected, so the components are tried apart, each after those that it leads to.
func (sv *solver) starveStrong(a *arena, seeds []int32, requirement, attempt int) (isCut bool) {
	spread := 1 << (firstSpread + spreadGrowth*attempt)
	if a.open <= smallArena || spread >= a.open/wholeFraction/len(seeds) {
		spread = 0
	}
	isNear := sv.withinComponents(a, seeds)
	reached, isCut := sv.reach(a, seeds, spread, func(v int32) bool { return isNear(v) && !sv.serves(a, v, requirement) })
	for _, v := range reached {
		a.vertices[v].suspect = int32(requirement)
	}
	for stack := [][]int32{reached}; len(stack) > 0 && sv.work.Err() == nil; {
		set := slices.DeleteFunc(stack[len(stack)-1], func(v int32) bool { return !a.isOpen(v) })
		stack = stack[:len(stack)-1]
		if !slices.ContainsFunc(set, func(v int32) bool { return sv.starves(a, v, requirement) }) {
			continue
		}
		p := sv.part(a, set)
		if cyclic := sv.cyclicComponents(p); len(cyclic) != 1 || len(cyclic[0]) < p.open {
			for _, component := range slices.Backward(cyclic) {
				stack = append(stack, p.origins(component))
			}
		} else if kept := sv.recur(p); p.open == 0 {
			sv.win(a, kept)
		} else {
			stack = append(stack, kept)
		}
	}
	return isCut
}

// withinComponents returns a test for the vertices that may share a cycle with some seed. The components that an arena
// first had will do for that, as they can only split.
func (sv *solver) withinComponents(a *arena, seeds []int32) func(v int32) bool {
	if a.components == nil {
		a.components = slices.Repeat([]int32{none}, len(a.vertices))
		for number, component := range sv.cyclicComponents(a) {
			for _, v := range component {
				a.components[v] = int32(number)
			}
		}
	}
	isSeeded := map[int32]bool{}
	for _, v := range seeds {
		isSeeded[a.components[v]] = a.components[v] != none
	}
	return func(v int32) bool { return isSeeded[a.components[v]] }
}

// recur is one round of Zielonka's algorithm (TCS 1998), as Horn has it for Streett games (GDV 2005). It supposes that
// the agent wins wherever a strong requirement is enabled that the whole arena never serves, and solves the rest, in
// which those requirements play no part. If nothing stays open the supposition was right, and otherwise the environment wins
// what does. It returns the origins of the vertices won.
//
// Taking all such requirements at once spares trying them in every order.
func (sv *solver) recur(a *arena) []int32 {
	vertices := a.having(open)
	for _, v := range vertices {
		sv.markServed(a, v, true)
	}
	starving := slices.DeleteFunc(slices.Clone(vertices), func(v int32) bool { return !slices.ContainsFunc(sv.unserved(a, v), sv.isStrong) })
	for _, v := range vertices {
		sv.markServed(a, v, false)
	}
	if len(starving) > 0 {
		sv.attract(a, starving)
		sv.solve(a)
	}
	return a.origins(a.having(won))
}

// cyclicComponents returns those of the open vertices, each after all that it reaches.
func (sv *solver) cyclicComponents(a *arena) (cyclic [][]int32) {
	if a.open == 0 {
		return nil
	}
	targets := slices.Repeat([]int32{components.Skip}, len(a.outcomes))
	for _, v := range a.having(open) {
		for i := range a.options(v) {
			for o, to := range a.outcomesOf(i) {
				if to >= 0 {
					targets[int(a.steps[i].firstOutcome)+o] = to
				}
			}
		}
	}
	edges := func(v, i int) (int, bool) {
		if i == a.degree(int32(v)) {
			return 0, false
		}
		return int(targets[int(a.steps[a.vertices[v].firstStep].firstOutcome)+i]), true
	}
	err := components.Walk(sv.work.Context(), len(a.vertices), edges, func(members []int32, isCyclic bool) {
		if isCyclic {
			cyclic = append(cyclic, slices.Clone(members))
		}
	})
	if err != nil {
		sv.work.Poll() // which reads the cause
		return nil
	}
	return cyclic
}
