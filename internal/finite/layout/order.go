package layout

import (
	"cmp"
	"math"
	"slices"

	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
)

// order lists the levels from the top down. From a few starts it looks for the least cost, and then moves the levels
// that the cost misjudges: hubs and selectors.
func (g *graph) order(m *meter.Meter) []int {
	isHub := g.detachHubs()
	var best []int
	least := math.MaxInt
	for _, start := range g.starts(m) {
		order := g.force(m, start)
		if other := reversed(order); g.cost(other) < g.cost(order) {
			order = other
		}
		g.sift(m, order)
		if cost := g.cost(order); cost < least {
			best, least = order, cost
		}
	}
	hubs := slices.DeleteFunc(slices.Clone(best), func(level int) bool { return !isHub[level] })
	best = slices.DeleteFunc(best, func(level int) bool { return isHub[level] })
	if slices.ContainsFunc(hubs, func(hub int) bool { return g.picks[hub] != nil }) {
		best = append(hubs, best...) // Hubs depend on each other, so they follow a selector to the top.
	} else {
		best = append(best, hubs...)
	}
	g.raiseSelectors(m, best)
	return best
}

// starts returns the levels as they came, by their edges with the busiest last, and breadth first from a few roots.
func (g *graph) starts(m *meter.Meter) [][]int {
	given := seq.Range(0, g.levels)
	starts := [][]int{given, slices.SortedStableFunc(slices.Values(given), g.byDegree)}
	for range 3 { // Each search begins where the last ended, which is far from the middle.
		starts = append(starts, g.cuthillMcKee(m, reversed(starts[len(starts)-1])))
	}
	return starts
}

func (g *graph) byDegree(a, b int) int { return len(g.edgesOf[a]) - len(g.edgesOf[b]) }

// The cost of an edge is its length, and less so the height of its top, up to which saturation must work before it can
// fire those steps (Siminiceanu and Ciardo, "New metrics for static variable ordering in decision diagrams", 2006).
const perLength, perHeight = 2, 1

func (g *graph) cost(order []int) (sum int) {
	position := positions(order)
	for _, e := range g.edges {
		top, bottom := e.ends(position)
		sum += e.weight * (perLength*(bottom-top) + perHeight*(g.levels-top))
	}
	return sum
}

// detachHubs takes out of all edges the levels that are in far more than most are, such as a lock that all processes
// take. They belong at the bottom: anywhere else, one would be the top of the steps of all the levels beneath it, and
// those could not be saturated one by one.
func (g *graph) detachHubs() (isHub []bool) {
	degrees := make([]int, g.levels)
	for _, e := range g.edges {
		for _, level := range e.levels {
			if e.weight > ofQuery && len(e.levels) > 1 {
				degrees[level]++
			}
		}
	}
	sorted := slices.Sorted(slices.Values(degrees))
	isHub = seq.Map(degrees, func(degree int) bool { return degree >= max(4, g.levels/3, 3*sorted[g.levels/2]) })
	for i, e := range g.edges {
		g.edges[i].levels = slices.DeleteFunc(e.levels, func(level int) bool { return isHub[level] })
	}
	g.edges = slices.DeleteFunc(g.edges, func(e edge) bool { return len(e.levels) == 0 })
	g.edgesOf = make([][]int, g.levels)
	for i, e := range g.edges {
		for _, level := range e.levels {
			g.edgesOf[level] = append(g.edgesOf[level], i)
		}
	}
	return isHub
}

// raiseSelectors moves each selector above the levels that it picks among. Below them, the relation of its step would
// have to tell apart all their combinations.
func (g *graph) raiseSelectors(m *meter.Meter, order []int) {
	for level, picked := range g.picks {
		if picked != nil && m.Spend(g.levels/4) {
			position := positions(order)
			top, _ := edge{levels: picked}.ends(position)
			copy(order[top+1:], order[top:position[level]])
			order[top] = level
		}
	}
}

// cuthillMcKee lists the levels breadth first, those with few edges first (Cuthill and McKee, "Reducing the bandwidth
// of sparse symmetric matrices", 1969). It begins each component at the first of roots in it. It follows no wide edge,
// and that of a query only when no other is left.
func (g *graph) cuthillMcKee(m *meter.Meter, roots []int) []int {
	order, listed := make([]int, 0, g.levels), make([]bool, g.levels)
	list := func(levels ...int) {
		for _, level := range levels {
			if !listed[level] {
				listed[level], order = true, append(order, level)
			}
		}
	}
	var putOff []int
	for next := range g.levels {
		for ; next == len(order) && len(putOff) > 0; putOff = putOff[:len(putOff)-1] {
			list(putOff[len(putOff)-1])
		}
		for ; next == len(order); roots = roots[1:] {
			list(roots[0])
		}
		old, edges := len(order), g.edgesOf[order[next]]
		for _, i := range edges {
			if e := g.edges[i]; len(e.levels) <= wide && e.weight > ofQuery {
				list(e.levels...)
			} else if len(e.levels) <= wide {
				putOff = append(putOff, e.levels...)
			}
		}
		slices.SortStableFunc(order[old:], g.byDegree)
		m.Add(1 + len(edges)/2)
	}
	return order
}

// force moves each level to the mean of the centres of its edges, for as long as that helps (Aloul, Markov and
// Sakallah, "FORCE: a fast and easy-to-implement variable-ordering heuristic", 2003). A wide edge pulls less.
func (g *graph) force(m *meter.Meter, start []int) (best []int) {
	const rounds, patience = 100, 3
	const scale = 1 << 10 // of fixed points, since floats round differently from one processor to another
	best, least := slices.Clone(start), g.cost(start)
	order, centre, target := slices.Clone(start), make([]int, len(g.edges)), make([]int, g.levels)
	for round, failures := 0, 0; round < rounds && failures < patience && m.Spend(2*g.levels+len(g.edges)/2); round++ {
		position := positions(order)
		for i, e := range g.edges {
			sum := 0
			for _, level := range e.levels {
				sum += position[level]
			}
			centre[i] = sum * scale / len(e.levels)
			m.Add(len(e.levels) / 4)
		}
		for level, edges := range g.edgesOf {
			sum, pulls := position[level]*scale, 1
			for _, i := range edges {
				if e := &g.edges[i]; len(e.levels) > 1 {
					pull := e.weight * 64 / len(e.levels)
					sum, pulls = sum+pull*centre[i], pulls+pull
				}
			}
			target[level] = sum / pulls
		}
		slices.SortFunc(order, func(a, b int) int { return cmp.Or(target[a]-target[b], position[a]-position[b]) })
		failures++
		if cost := g.cost(order); cost < least {
			least, failures = cost, 0
			copy(best, order)
		}
	}
	return best
}

func positions(order []int) []int {
	position := make([]int, len(order))
	for i, level := range order {
		position[level] = i
	}
	return position
}

func reversed[T any](items []T) []T {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}
