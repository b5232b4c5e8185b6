package derive

import (
	"cmp"
	"context"
	"slices"

	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/components"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
)

// node numbers a formula in a graph. No node has a lower number than one in its cone, unless they are on
// a cycle together.
type node = int32

// move is a hyperedge: a recipe that gives the conclusion once the premises are held. The search undoes it.
type move struct {
	recipe
	conclusion node
	premises   []node
}

// maxTabled is the most nodes for which cones are tabulated, in 64 MB.
const maxTabled = 1 << 15

// graph is what a search runs on. The goal is its last node.
type graph struct {
	nodes       int
	moves       []move
	ways, users lists[int32] // the moves with a node as their conclusion, and as a premise
	cycle       []node       // the highest node on a cycle with each node, or itself
	// oneWay says that with unlimited memory a node has no choice: its first way is its shortest, and any other
	// has the same premises.
	oneWay            []bool
	cyclic, allOneWay bool

	cones   []bitset.Set // nil in a graph too large
	visited []int        // for each node, the last walk of onTop that reached it
	walks   int
}

// newGraph takes moves whose goal is node 0, and renumbers the nodes.
func newGraph(nodes int, moves []move) *graph {
	g := &graph{nodes: nodes, moves: moves, cycle: make([]node, nodes), oneWay: make([]bool, nodes), allOneWay: true}
	g.index()
	number, next := make([]node, nodes), node(0)
	for _, component := range g.byDepth(g.components()) {
		g.cyclic = g.cyclic || len(component) > 1
		highest := next + node(len(component)) - 1
		for _, v := range slices.Backward(component) {
			number[v], g.cycle[next] = next, highest
			next++
		}
	}
	for i := range moves {
		m := &moves[i]
		m.conclusion = number[m.conclusion]
		for j, p := range m.premises {
			m.premises[j] = number[p]
		}
	}
	g.index()
	for v := range node(nodes) {
		ways := g.ways.of(v)
		g.oneWay[v] = len(ways) > 0 && !slices.ContainsFunc(ways, func(w int32) bool {
			return moves[w].steps < moves[ways[0]].steps || !slices.Equal(moves[w].premises, moves[ways[0]].premises)
		})
		g.allOneWay = g.allOneWay && g.oneWay[v]
	}
	if nodes <= maxTabled {
		g.tabulateCones()
	} else {
		g.visited = make([]int, nodes)
	}
	return g
}

func (g *graph) goal() node { return node(g.nodes - 1) }

func (g *graph) index() {
	g.ways = group(g.nodes, func(add func(node, int32)) {
		for i := range g.moves {
			add(g.moves[i].conclusion, int32(i))
		}
	})
	g.users = group(g.nodes, func(add func(node, int32)) {
		for i := range g.moves {
			for _, p := range g.moves[i].premises {
				add(p, int32(i))
			}
		}
	})
}

// premises visits the premises of every way to a node.
func (g *graph) premises(v node, visit func(node)) {
	for _, w := range g.ways.of(v) {
		for _, p := range g.moves[w].premises {
			visit(p)
		}
	}
}

// components returns the strongly connected components, each after its cone.
func (g *graph) components() [][]node {
	edges := group(g.nodes, func(add func(node, node)) {
		for v := range node(g.nodes) {
			g.premises(v, func(p node) { add(v, p) })
		}
	})
	premise := func(v, i int) (int, bool) {
		if out := edges.of(node(v)); i < len(out) {
			return int(out[i]), true
		}
		return 0, false
	}
	var found [][]node
	// Walk fails only if its context ends.
	_ = components.Walk(context.Background(), g.nodes, premise, func(members []node, _ bool) {
		found = append(found, slices.Clone(members))
	})
	return found
}

// isPrivate reports whether a node is a mere part of one move, as a conjunction often is of a modus ponens.
func (g *graph) isPrivate(v node) bool { return len(g.users.of(v)) == 1 && len(g.ways.of(v)) == 1 }

// byDepth sorts components into layers by their longest path from the goal, the deepest first. A private node stays
// beside its user. Undoing the highest node first then sweeps the graph with a narrow front.
func (g *graph) byDepth(components [][]node) [][]node {
	depth, layer := make([]int, g.nodes), make([]int, g.nodes)
	for _, component := range slices.Backward(components) {
		deepest := 0
		for _, v := range component {
			deepest = max(deepest, depth[v])
		}
		for _, v := range component {
			layer[v] = deepest
			g.premises(v, func(p node) { depth[p] = max(depth[p], deepest+1) })
		}
		if v := component[0]; len(component) == 1 && g.isPrivate(v) {
			layer[v] = layer[g.moves[g.users.of(v)[0]].conclusion]
		}
	}
	slices.SortStableFunc(components, func(a, b []node) int { return cmp.Compare(layer[b[0]], layer[a[0]]) })
	return components
}

// only returns the graph of a plan: moves that lead from the goal to the empty set, one for each node at most.
func (g *graph) only(plan []int32) *graph {
	number, moves := make([]node, g.nodes), make([]move, len(plan))
	for i, w := range plan {
		number[g.moves[w].conclusion] = node(i)
	}
	for i, w := range plan {
		premises := seq.Map(g.moves[w].premises, func(p node) node { return number[p] })
		moves[i] = move{recipe: g.moves[w].recipe, conclusion: node(i), premises: premises}
	}
	return newGraph(len(plan), moves)
}

func (g *graph) tabulateCones() {
	g.cones = make([]bitset.Set, g.nodes)
	var cone bitset.Set
	for v := range node(g.nodes) {
		if v == 0 || g.cycle[v] != g.cycle[v-1] {
			cone = bitset.New(int(g.cycle[v]) + 1)
		}
		g.cones[v] = cone
		g.premises(v, func(p node) {
			if !cone.Has(int(p)) && g.cycle[p] != g.cycle[v] {
				for i, word := range g.cones[p] {
					cone[i] |= word
				}
			}
			cone.Add(int(p))
		})
	}
}

// onTop reports whether a member of a sorted set is in the cone of no other member.
func (g *graph) onTop(v node, set []node, m *meter.Meter) bool {
	var stack []node
	for _, u := range slices.Backward(set) {
		if g.cycle[u] < v {
			break
		}
		m.Add(1)
		switch {
		case u == v:
		case g.cones == nil:
			stack = append(stack, u)
		case g.cones[u].Has(int(v)):
			return false
		}
	}
	for g.walks++; len(stack) > 0; m.Add(1) {
		u := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if g.cycle[u] == g.cycle[v] {
			return false
		}
		g.premises(u, func(p node) {
			if g.cycle[p] >= v && g.visited[p] != g.walks {
				g.visited[p] = g.walks
				stack = append(stack, p)
			}
		})
	}
	return true
}

// growth returns by how much a move enlarges a set that holds its conclusion.
func (m *move) growth(set []node) int {
	growth := -1
	for _, p := range m.premises {
		if _, found := slices.BinarySearch(set, p); !found {
			growth++
		}
	}
	return growth
}

// undo applies a move to a sorted set, in place.
func (m *move) undo(set []node) []node {
	at, _ := slices.BinarySearch(set, m.conclusion)
	set = append(set[:at], set[at+1:]...)
	for _, p := range m.premises {
		if at, found := slices.BinarySearch(set, p); !found {
			set = append(set, 0)
			copy(set[at+1:], set[at:])
			set[at] = p
		}
	}
	return set
}

// recipe joins moves that lead from the goal to the empty set.
func (g *graph) recipe(moves []int32) *recipe {
	r := &recipe{parts: make([]*recipe, len(moves)), cells: 1}
	needed, size := make([]bool, g.nodes), 1
	for i, w := range moves {
		m := &g.moves[w]
		needed[m.conclusion] = false
		size--
		for _, p := range m.premises {
			if !needed[p] {
				needed[p] = true
				size++
			}
		}
		r.parts[len(moves)-1-i] = &m.recipe
		r.steps, r.cells = min(r.steps+m.steps, maxCount), max(r.cells, size+m.cells)
	}
	return r
}
