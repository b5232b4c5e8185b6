package kb

import (
	"slices"

	"ken.example/ken/internal/support/heap"
)

// Missing reports whether the goal follows with unlimited memory. If not, it returns a few formulas
// that would make it follow if they were added to K, preferring atoms that nothing concludes.
func (b *Base) Missing(inferences []Inference) (follows bool, facts []ID) {
	if b.Goal == None {
		return false, nil
	}
	g := newGraph(len(b.Formulas), inferences)
	held := g.closure(nil)
	if held[b.Goal] {
		return true, nil
	}
	facts = assumptions(b.Goal, g.cheapestWays(b, held))
	// Each trial takes a closure, and a long list gains little from being a bit shorter.
	const mostTrials = 32
	for i := len(facts) - 1; i >= 0 && len(facts) <= mostTrials; i-- {
		if fewer := slices.Delete(slices.Clone(facts), i, i+1); g.closure(fewer)[b.Goal] {
			facts = fewer
		}
	}
	slices.Sort(facts)
	return false, facts
}

// Closure says which formulas follow with unlimited memory.
func (b *Base) Closure(inferences []Inference) []bool {
	return newGraph(len(b.Formulas), inferences).closure(nil)
}

// graph indexes inferences by premise.
type graph struct {
	inferences []Inference
	starts     []int32 // of each formula's stretch of uses
	uses       []int32
}

func newGraph(formulas int, inferences []Inference) graph {
	starts := make([]int32, formulas+1)
	for _, inference := range inferences {
		for _, p := range inference.Premises {
			starts[p]++
		}
	}
	for id := range formulas {
		starts[id+1] += starts[id]
	}
	uses := make([]int32, starts[formulas])
	for i, inference := range inferences {
		for _, p := range inference.Premises {
			starts[p]--
			uses[starts[p]] = int32(i)
		}
	}
	return graph{inferences: inferences, starts: starts, uses: uses}
}

// release counts a formula towards its uses, and fires those that now have all their premises.
func (g graph) release(id ID, met []int32, fire func(*Inference)) {
	for _, i := range g.uses[g.starts[id]:g.starts[id+1]] {
		if met[i]++; int(met[i]) == len(g.inferences[i].Premises) {
			fire(&g.inferences[i])
		}
	}
}

// closure says which formulas follow, with unlimited memory, from K and some assumptions.
func (g graph) closure(assumed []ID) []bool {
	held, met, pending := make([]bool, len(g.starts)-1), make([]int32, len(g.inferences)), slices.Clone(assumed)
	for _, inference := range g.inferences {
		if len(inference.Premises) == 0 {
			pending = append(pending, inference.Conclusion)
		}
	}
	for len(pending) > 0 {
		id := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if !held[id] {
			held[id] = true
			g.release(id, met, func(i *Inference) { pending = append(pending, i.Conclusion) })
		}
	}
	return held
}

// rank orders formulas as explanations, the best first. An atom that no inference concludes is a likely missing
// fact, whereas to assume the goal itself explains nothing.
type rank uint8

const (
	alreadyHeld rank = iota
	unconcludedAtom
	unconcluded
	concludedAtom
	concluded
	theGoal
)

// way gets a formula by an inference or, if that is nil, by assuming it or holding it already.
type way struct {
	formula        ID
	by             *Inference
	worst          rank    // of its assumptions
	assumed, steps float64 // counted along every path, which can overflow an integer
}

func (w *way) cost() [3]float64 { return [3]float64{float64(w.worst), w.assumed, w.steps} }

// cheapestWays finds the least costly assumptions for each formula, until it reaches the goal (Knuth, "A
// generalization of Dijkstra's algorithm", 1977).
func (g graph) cheapestWays(b *Base, held []bool) []*way {
	isConcluded := make([]bool, len(held))
	for _, i := range g.inferences {
		isConcluded[i.Conclusion] = isConcluded[i.Conclusion] || !slices.Contains(i.Premises, i.Conclusion)
	}
	open := make(heap.Binary[float64, [3]float64, *way], len(held))
	for i, f := range b.Formulas {
		w := &way{formula: ID(i), worst: concluded, assumed: 1}
		switch {
		case held[i]:
			w.worst, w.assumed = alreadyHeld, 0
		case w.formula == b.Goal:
			w.worst = theGoal
		case f.Op == Atom && !isConcluded[i]:
			w.worst = unconcludedAtom
		case !isConcluded[i]:
			w.worst = unconcluded
		case f.Op == Atom:
			w.worst = concludedAtom
		}
		open[i].Key, open[i].Value = w.cost(), w
	}
	open.Init()
	best, met := make([]*way, len(held)), make([]int32, len(g.inferences))
	for best[b.Goal] == nil {
		_, w := open.Pop()
		if best[w.formula] != nil {
			continue
		}
		best[w.formula] = w
		g.release(w.formula, met, func(i *Inference) {
			next := &way{formula: i.Conclusion, by: i, steps: 1}
			for _, p := range i.Premises {
				next.worst = max(next.worst, best[p].worst)
				next.assumed += best[p].assumed
				next.steps += best[p].steps
			}
			open.Push(next.cost(), next)
		})
	}
	return best
}

func assumptions(goal ID, best []*way) []ID {
	var facts []ID
	seen := make([]bool, len(best))
	for pending := []ID{goal}; len(pending) > 0; pending = pending[1:] {
		switch w := best[pending[0]]; {
		case seen[w.formula] || w.worst == alreadyHeld:
		case w.by == nil:
			facts = append(facts, w.formula)
		default:
			pending = append(pending, w.by.Premises...)
		}
		seen[pending[0]] = true
	}
	return facts
}
