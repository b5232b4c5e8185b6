package derive

import "ken.example/ken/internal/support/heap"

// heuristic says how the costs of a move's premises are combined (Bonet and Geffner, "Planning as heuristic
// search", 2001).
type heuristic uint8

const (
	hMax heuristic = iota // the greatest, which is a lower bound
	hAdd                  // their sum, as if they shared nothing
)

// relaxation estimates the cost of each node with unlimited memory.
type relaxation struct {
	*graph
	cost      []int   // of each move
	value     []int   // of each node
	best      []int32 // the way that gives a node its value
	order     []node  // by value
	missing   []int32 // how many premises of a move have no value
	costliest []node  // the premise of a move with the highest value
	sources   []int32 // the moves without premises
	arity     []int32 // of each move
	heads     []node  // the conclusion of each move
	queue     heap.Radix
}

func newRelaxation(g *graph) *relaxation {
	moves := len(g.moves)
	r := &relaxation{
		graph: g, value: make([]int, g.nodes), best: make([]int32, g.nodes), cost: make([]int, moves),
		missing: make([]int32, moves), costliest: make([]node, moves), arity: make([]int32, moves), heads: make([]node, moves),
	}
	for w := range g.moves {
		m := &g.moves[w]
		r.cost[w] = m.steps
		r.arity[w] = int32(len(m.premises))
		r.heads[w] = m.conclusion
		if len(m.premises) == 0 {
			r.sources = append(r.sources, int32(w))
		}
	}
	return r
}

// explore gives each node its value, by Dijkstra's algorithm.
func (r *relaxation) explore(h heuristic) {
	for v := range r.value {
		r.value[v] = unlimited
	}
	copy(r.missing, r.arity)
	r.order = r.order[:0]
	r.queue.Reset()
	for _, w := range r.sources {
		r.offer(w, r.cost[w])
	}
	for r.queue.Len() > 0 {
		key, v := r.queue.Pop()
		if key > r.value[v] {
			continue
		}
		r.order = append(r.order, v)
		for _, w := range r.users.of(v) {
			if r.missing[w]--; r.missing[w] > 0 {
				continue
			}
			r.costliest[w] = v
			value := r.cost[w] + key
			if h == hAdd {
				value = r.cost[w]
				for _, p := range r.moves[w].premises {
					value = min(value+r.value[p], unlimited/4)
				}
			}
			r.offer(w, value)
		}
	}
}

// lower brings hMax up to date after some moves have become cheaper, and returns the work that it took. It leaves the
// order as it was.
func (r *relaxation) lower(cheaper []int32) (work int) {
	r.queue.Reset()
	for _, w := range cheaper {
		r.reconsider(w)
	}
	for r.queue.Len() > 0 {
		key, v := r.queue.Pop()
		if key > r.value[v] {
			continue
		}
		users := r.users.of(v)
		for _, w := range users {
			if r.costliest[w] == v && r.missing[w] == 0 {
				r.reconsider(w)
			}
		}
		work += 4 + 2*len(users)
	}
	return work + 4*len(cheaper)
}

// reconsider finds the costliest premise of a move anew, and offers its value.
func (r *relaxation) reconsider(w int32) {
	highest := 0
	if premises := r.moves[w].premises; len(premises) > 0 {
		costliest := r.costliest[w]
		for _, p := range premises {
			if r.value[p] > r.value[costliest] {
				costliest = p
			}
		}
		r.costliest[w], highest = costliest, r.value[costliest]
	}
	r.offer(w, r.cost[w]+highest)
}

func (r *relaxation) offer(w int32, value int) {
	if v := r.heads[w]; value < r.value[v] {
		r.value[v], r.best[v] = value, w
		r.queue.Push(value, v)
	}
}
