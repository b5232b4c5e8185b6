package layout

import (
	"slices"

	"ken.example/ken/internal/support/meter"
)

// sifter keeps the ends of all edges while neighbouring levels swap places.
type sifter struct {
	*graph
	m               *meter.Meter
	order, position []int
	top, bottom     []int // by edge
	shift           []int // by edge: zero between swaps
}

// sift lowers the cost of an order by trying each level at the places around its own, as Rudell does with the diagram
// itself ("Dynamic variable ordering for ordered binary decision diagrams", 1993). The larger the graph, the fewer places.
func (g *graph) sift(m *meter.Meter, order []int) {
	const rounds, effort = 8, 1 << 13
	n, size := len(g.edges), 1
	s := sifter{graph: g, m: m, order: order, position: positions(order), top: make([]int, n), bottom: make([]int, n), shift: make([]int, n)}
	for i, e := range g.edges {
		s.top[i], s.bottom[i] = e.ends(s.position)
		size += len(e.levels)
	}
	reach := effort / (size + g.levels)
	for round, gains := 0, reach > 0; round < rounds && gains && m.Spend(1); round++ {
		gains = false
		for _, level := range slices.Clone(order) {
			gains = s.settle(level, reach) || gains
		}
	}
}

// settle moves a level to the best place within reach, and reports whether that is a new one.
func (s *sifter) settle(level, reach int) bool {
	from := s.position[level]
	cost, least, best := 0, 0, from
	for s.position[level] > max(0, from-reach) {
		cost += s.swap(s.position[level] - 1)
	}
	for {
		if cost < least {
			least, best = cost, s.position[level]
		}
		if s.position[level] == min(s.levels-1, from+reach) {
			break
		}
		cost += s.swap(s.position[level])
	}
	for s.position[level] > best {
		s.swap(s.position[level] - 1)
	}
	return best != from
}

// swap exchanges the level at a position with the one below it, and returns the change of cost.
func (s *sifter) swap(at int) (change int) {
	down, up := s.order[at], s.order[at+1]
	s.order[at], s.order[at+1], s.position[up], s.position[down] = up, down, at, at+1
	for _, i := range s.edgesOf[down] {
		s.shift[i]++
	}
	for _, i := range s.edgesOf[up] {
		s.shift[i]--
	}
	for _, edges := range [][]int{s.edgesOf[down], s.edgesOf[up]} {
		for _, i := range edges {
			shift := s.shift[i]
			if s.top[i] == at || s.top[i] == at+1 {
				s.top[i] += shift
				change -= shift * s.edges[i].weight * (perLength + perHeight)
			}
			if s.bottom[i] == at || s.bottom[i] == at+1 {
				s.bottom[i] += shift
				change += shift * s.edges[i].weight * perLength
			}
			s.shift[i] = 0
		}
	}
	s.m.Add(1 + (len(s.edgesOf[down])+len(s.edgesOf[up]))/8)
	return change
}
