package product

import (
	"cmp"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// Order is that in which diagrams test facts. Facts go by their objects first, so that those about one object are close.
type Order struct {
	// Poll is called each time an operation on sets in the order has taken some 30,000 steps. Its error stops that.
	Poll  func() error
	ranks map[*theory.Sort][]int // by constant, for the sorts that are not best taken as they were declared
}

// NewOrder keeps constants close if fixed facts link them, as the map of a grid links its cells. What the agent senses
// then ties facts that are close too, however the constants were declared.
func NewOrder(fixed theory.World) *Order {
	links := map[*theory.Sort][][]int{}
	for _, f := range fixed {
		for _, a := range f.Args {
			for _, b := range f.Args {
				if a.Sort != b.Sort || a == b || a.Sort.Numeric || a.Kind != theory.Declared || b.Kind != theory.Declared {
					continue
				} else if links[a.Sort] == nil {
					links[a.Sort] = make([][]int, a.Sort.Size())
				}
				links[a.Sort][a.Index] = append(links[a.Sort][a.Index], b.Index)
			}
		}
	}
	o := &Order{Poll: func() error { return nil }, ranks: map[*theory.Sort][]int{}}
	for sort, graph := range links {
		if ranks := cuthillMcKee(graph); span(graph, ranks) < span(graph, seq.Range(0, len(graph))) {
			o.ranks[sort] = ranks
		}
	}
	return o
}

// cuthillMcKee ranks the vertices of a graph breadth first, those with few neighbours first (Cuthill and McKee,
// "Reducing the bandwidth of sparse symmetric matrices", 1969).
func cuthillMcKee(graph [][]int) []int {
	byDegree := func(vertices []int) []int {
		return slices.SortedStableFunc(slices.Values(vertices), func(u, v int) int { return len(graph[u]) - len(graph[v]) })
	}
	ranks, queue := slices.Repeat([]int{-1}, len(graph)), []int(nil)
	reach := func(v int) {
		if ranks[v] < 0 {
			ranks[v], queue = len(queue), append(queue, v)
		}
	}
	next := 0
	for _, start := range byDegree(seq.Range(0, len(graph))) {
		for reach(start); next < len(queue); next++ {
			for _, v := range byDegree(graph[queue[next]]) {
				reach(v)
			}
		}
	}
	return ranks
}

// span adds up the lengths of the edges.
func span(graph [][]int, ranks []int) (sum int) {
	for u, neighbours := range graph {
		for _, v := range neighbours {
			sum += max(ranks[u]-ranks[v], 0)
		}
	}
	return sum
}

// Compare is 0 only for equal facts.
func (o *Order) Compare(f, g theory.Fact) int {
	return cmp.Or(slices.CompareFunc(f.Args, g.Args, o.compareObjects), cmp.Compare(f.Fluent.Index, g.Fluent.Index))
}

func (o *Order) compareObjects(a, b theory.Object) int {
	if a == b {
		return 0
	} else if a.Sort != b.Sort {
		return cmp.Compare(a.Sort.Index, b.Sort.Index)
	} else if ranks := o.ranks[a.Sort]; ranks != nil && a.Kind == theory.Declared && b.Kind == theory.Declared {
		return cmp.Compare(ranks[a.Index], ranks[b.Index])
	}
	return a.Compare(b)
}
