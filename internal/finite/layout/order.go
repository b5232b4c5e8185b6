package layout

import (
	"cmp"
	"slices"

	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
)

// order lists the levels from the top down, so that edges are short and, for saturation, their tops are low
// (Siminiceanu and Ciardo, "New metrics for static variable ordering in decision diagrams", 2006).
func (g *graph) order(m *meter.Meter) []int {
	hubs := g.hubs()
	g.detach(hubs)
	edgesOf := g.incidence()
	best, least := g.force(m, seq.Range(0, g.levels), edgesOf)
	start := best
	for range 3 {
		// Each search begins where the last ended, which is far from the middle (George and Liu, 1979).
		start = g.cuthillMcKee(m, reversed(start), edgesOf)
		if order, span := g.force(m, start, edgesOf); span < least {
			best, least = order, span
		}
	}
	if other := reversed(best); g.tops(other) < g.tops(best) {
		best = other
	}
	return append(slices.DeleteFunc(best, func(level int) bool { return slices.Contains(hubs, level) }), hubs...)
}

// hubs returns the levels that share steps with far more levels than most do, such as a lock that all processes take.
// They belong at the bottom: anywhere else, one would be the top of the steps of all the levels beneath it, and those
// could not be saturated one by one.
func (g *graph) hubs() []int {
	degree := make([]int, g.levels)
	for _, e := range g.edges {
		if e.weight == ofStep {
			for _, level := range e.levels {
				degree[level]++
			}
		}
	}
	levels := seq.Range(0, g.levels)
	slices.SortStableFunc(levels, func(a, b int) int { return cmp.Compare(degree[a], degree[b]) })
	for i, level := range levels {
		if degree[level] >= max(4, g.levels/4, 3*degree[levels[g.levels/2]]) {
			return levels[i:]
		}
	}
	return nil
}

// detach takes some levels out of all edges.
func (g *graph) detach(levels []int) {
	for i := range g.edges {
		e := &g.edges[i]
		e.levels = slices.DeleteFunc(e.levels, func(level int) bool { return slices.Contains(levels, level) })
	}
	g.edges = slices.DeleteFunc(g.edges, func(e edge) bool { return len(e.levels) < 2 })
}

// cuthillMcKee lists the levels breadth first, those with few edges first (Cuthill and McKee, 1969). It begins each
// component at the first of roots in it, and follows a wide or light edge only when no other is left.
func (g *graph) cuthillMcKee(m *meter.Meter, roots []int, edgesOf [][]int) []int {
	order := make([]int, 0, g.levels)
	listed, met := make([]bool, g.levels), make([]bool, len(g.edges))
	list := func(level int) {
		if !listed[level] {
			listed[level], order = true, append(order, level)
		}
	}
	var putOff []int
	for next := 0; next < g.levels; next++ {
		for ; next == len(order) && len(putOff) > 0; putOff = putOff[:len(putOff)-1] {
			list(putOff[len(putOff)-1])
		}
		for ; next == len(order); roots = roots[1:] {
			list(roots[0])
		}
		old := len(order)
		for _, i := range edgesOf[order[next]] {
			if e := g.edges[i]; !met[i] {
				met[i] = true
				m.Add(len(e.levels) / 2)
				if len(e.levels) <= wide && e.weight == ofStep {
					for _, level := range e.levels {
						list(level)
					}
				} else if len(e.levels) <= wide {
					putOff = append(putOff, e.levels...)
				}
			}
		}
		slices.SortStableFunc(order[old:], func(a, b int) int { return cmp.Compare(len(edgesOf[a]), len(edgesOf[b])) })
	}
	return order
}

// force moves each level to the mean of the centres of its edges, for as long as that shortens them (Aloul, Markov
// and Sakallah, "FORCE", 2003). It returns the best order that it met, and its span.
func (g *graph) force(m *meter.Meter, start []int, edgesOf [][]int) (best []int, least int) {
	const patience, scale = 3, 1 << 10 // Fixed point, since floats round differently from one processor to another.
	best, least = start, g.span(start)
	order := slices.Clone(start)
	centre, target := make([]int, len(g.edges)), make([]int, g.levels)
	for round, failures := 0, 0; round < 100 && failures < patience && m.Spend(g.levels+len(g.edges)); round++ {
		position := positions(order)
		for i, e := range g.edges {
			sum := 0
			for _, level := range e.levels {
				sum += position[level]
			}
			centre[i] = sum * scale / len(e.levels)
			m.Add(len(e.levels) / 8)
		}
		for level, edges := range edgesOf {
			sum, weights := position[level]*scale, 1
			for _, i := range edges {
				weight := g.edges[i].weight * 64 / len(g.edges[i].levels)
				sum, weights = sum+weight*centre[i], weights+weight
			}
			target[level] = sum / weights
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(target[a], target[b]) })
		failures++
		if span := g.span(order); span < least {
			best, least, failures = slices.Clone(order), span, 0
		}
	}
	return best, least
}

// span is the total length of the edges.
func (g *graph) span(order []int) int {
	return g.tops(order) + g.tops(reversed(order)) - g.totalWeight()*(g.levels-1)
}

func (g *graph) totalWeight() (sum int) {
	for _, e := range g.edges {
		sum += e.weight
	}
	return sum
}

// tops is the total height of the edges' highest levels.
func (g *graph) tops(order []int) (sum int) {
	position := positions(order)
	for _, e := range g.edges {
		top := g.levels
		for _, level := range e.levels {
			top = min(top, position[level])
		}
		sum += e.weight * (g.levels - 1 - top)
	}
	return sum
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
