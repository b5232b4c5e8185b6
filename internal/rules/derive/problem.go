package derive

import "ken.example/ken/internal/support/meter"

// problem is what has been found and proved about a graph.
type problem struct {
	*graph
	meter   *meter.Meter
	hPlus   *hPlus   // nil if it is of no use
	sweep   *sweep   // nil if it is of no use, or has ended
	plan    *problem // the moves that the sweep chose, which remain to be ordered
	lmCut   *lmCut
	pebbler *pebbler
	height  []int32 // of each node, in an order in which they can be derived

	found        frontier
	cellsAtLeast int
	stepsAtLeast map[int]int // with so many cells, and so with fewer
}

func newProblem(g *graph, m *meter.Meter) *problem {
	r := newRelaxation(g)
	p := &problem{graph: g, meter: m, lmCut: newLMCut(r, m), height: make([]int32, g.nodes), cellsAtLeast: 1}
	r.explore(hAdd)
	p.pebbler = newPebbler(r)
	p.found = frontier{p.pebbler.withoutRecomputing()}
	r.explore(hMax)
	p.found = p.found.with(newPebbler(r).withoutRecomputing())
	for i, v := range r.order {
		p.height[v] = int32(i)
	}
	p.stepsAtLeast = map[int]int{unlimited: min(r.value[g.goal()], maxCount)}
	if g.allOneWay {
		p.stepsAtLeast[unlimited] = p.found.shortest().steps
	} else if !g.cyclic && g.nodes <= maxTabled {
		p.hPlus = &hPlus{graph: g, meter: m, setsAtOnce: maxSetsAtOnce}
		p.sweep = newSweep(g, m)
	}
	return p
}

// atLeast returns the best lower bound proved on the steps in so many cells.
func (p *problem) atLeast(cells int) int {
	bound := 0
	for more, steps := range p.stepsAtLeast {
		if more >= cells {
			bound = max(bound, steps)
		}
	}
	return bound
}

// sizes returns the sizes of memory along the frontier: all of them or, after a stop, those with a recipe
// of their own.
func (p *problem) sizes() (sizes []int) {
	for cells := p.found[0].cells; cells <= p.found.shortest().cells; cells++ {
		if p.meter.Err() == nil || p.found.within(cells).cells == cells {
			sizes = append(sizes, cells)
		}
	}
	return sizes
}
