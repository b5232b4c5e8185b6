package fair

import (
	"context"
	"iter"
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
)

// ErrTooHard ends a search that has turned exponential, as the problem is NP-complete in general.
// Weak and strong fairness never cause it.
const ErrTooHard = limit.Reached("a path formula is too large: its conditions can be combined in too many ways")

// Starts returns the vertices at which some fair path begins that meets a condition, in a graph of states Itself.
func Starts(ctx context.Context, s *System, c *Condition) (bitset.Set, error) {
	r := newRefiner(ctx, s)
	r.wantsAll = false
	visit := func(members []Vertex) {
		if slices.ContainsFunc(members, func(v Vertex) bool { return r.live.Has(int(v)) }) || r.isCyclic(members) && r.refine(members, c) {
			for _, v := range members {
				r.live.Add(int(v))
			}
		}
	}
	if !s.Space.Exact { // most of a partial graph leads to Chaos
		r.search(space.Chaos, visit)
		r.spread()
	}
	// States are numbered in order of depth, so the last ones reach little, and searches from them stay in the cache.
	for v := s.Len() - 1; v >= 0 && r.meter.Err() == nil; v-- {
		r.search(Vertex(v), visit)
	}
	return r.live, r.meter.Err()
}

// components returns strongly connected sets of the vertices that some roots reach, which may overlap. A path that
// takes all the steps of one for ever, in every way, is fair and meets the condition, and every such path from a
// root ends up inside one.
func components(ctx context.Context, s *System, roots iter.Seq[int], c *Condition) ([][]Vertex, error) {
	r := newRefiner(ctx, s)
	visit := func(members []Vertex) {
		if r.isCyclic(members) {
			r.refine(members, c)
		}
	}
	for root := range roots {
		if r.search(Vertex(root), visit); r.meter.Err() != nil {
			break
		}
	}
	return r.found, r.meter.Err()
}

// refiner breaks components down until each is fair as a whole.
//
// The algorithm is that of Baier et al., "Generic emptiness check for fun and profit" (ATVA 2019). It
// takes one pass for weak fairness, and at most one more for each Streett pair.
type refiner struct {
	tarjan
	banks     []*bank
	threads   *threads   // nil if no requirement follows objects
	inside    bitset.Set // the component being judged
	allowance int        // of vertices and conditions to look at again after guesses
	wantsAll  bool       // else it is enough to know that a component has a fair part
	found     [][]Vertex // if all are wanted
}

func newRefiner(ctx context.Context, s *System) *refiner {
	const fewGuesses, guessesPerVertex = 1 << 20, 1 << 10
	work := new(meter.New(ctx, meter.Options{Interval: 1 << 12, PollFirst: true}))
	return &refiner{
		tarjan:    newTarjan(s, work),
		banks:     s.banks(),
		threads:   newThreads(newWalker(s, work)),
		inside:    bitset.New(s.Len()),
		allowance: fewGuesses + guessesPerVertex*s.Len(),
		wantsAll:  true,
	}
}

// isOver reports whether there is no point in refining further.
func (r *refiner) isOver(found bool) bool { return found && !r.wantsAll || r.meter.Err() != nil }

// decompose refines each component of the subgraph on some vertices, and reports whether any has a fair part.
func (r *refiner) decompose(vertices []Vertex, c *Condition) (found bool) {
	for _, v := range vertices {
		r.open.Add(int(v))
	}
	var parts [][]Vertex
	visit := func(members []Vertex) {
		if r.isCyclic(members) {
			parts = append(parts, slices.Clone(members))
		}
	}
	for i := 0; i < len(vertices) && r.meter.Err() == nil; i++ {
		r.search(vertices[i], visit)
	}
	for i := 0; i < len(parts) && !r.isOver(found); i++ {
		part := parts[i]
		parts[i] = nil // or every level of the recursion would hold on to its own
		found = r.refine(part, c) || found
	}
	return found
}

// refine keeps a component that is fair as a whole, and otherwise looks for fair parts of it. It reports
// whether it has found any.
func (r *refiner) refine(component []Vertex, c *Condition) bool {
	kept := r.prune(component)
	switch {
	case len(kept) == 0 || !r.meter.Spend(len(component)):
		return false
	case len(kept) < len(component):
		return r.decompose(kept, c)
	}
	if !c.isTrivial() {
		c = restrictTo(component).of(c)
	}
	if c.met || c.isTrivial() {
		if r.wantsAll {
			r.found = append(r.found, slices.Clone(component))
		}
		return true
	}
	return c != never && r.narrow(component, c)
}

// prune returns the vertices of a component that a path inside it may pass infinitely often and still be fair to
// the environment, as far as one look shows. They are all of them just if the component is fair as a whole.
func (r *refiner) prune(component []Vertex) []Vertex {
	if r.banks == nil {
		return component
	}
	for _, v := range component {
		r.inside.Add(int(v))
	}
	defer func() {
		for _, v := range component {
			r.inside.Remove(int(v))
		}
	}()
	for _, b := range r.banks {
		if !r.meter.Spend(len(component)) {
			return nil
		}
		switch neglected := b.neglected(component, r.inside); {
		case neglected&b.weak != 0:
			return nil
		case neglected != 0:
			return without(component, func(v Vertex) bool { return b.enabled(v)&neglected != 0 })
		}
	}
	if r.threads != nil {
		return r.threads.prune(component, r.inside)
	}
	return component
}

// narrow looks for the fair parts of a component that does not meet a condition as a whole.
func (r *refiner) narrow(component []Vertex, c *Condition) (found bool) {
	conjuncts := []*Condition{c}
	if c.op == all {
		conjuncts = c.operands
	}
	kept := without(component, func(v Vertex) bool {
		return slices.ContainsFunc(conjuncts, func(c *Condition) bool { return c.op == eventuallyAlways && !c.set(v) })
	})
	if len(kept) < len(component) {
		return r.decompose(kept, c)
	}
	// No FG among the conjuncts excludes a vertex, so the unmet one is a disjunction. Try each of its operands.
	unmet := slices.IndexFunc(conjuncts, func(c *Condition) bool { return !c.met })
	for _, guess := range conjuncts[unmet].operands {
		if r.isOver(found) {
			break
		}
		if r.allowance -= len(component) + len(conjuncts); r.allowance < 0 {
			r.meter.Stop(ErrTooHard)
		}
		narrowed := slices.Clone(conjuncts)
		narrowed[unmet] = guess
		found = r.refine(component, All(narrowed...)) || found
	}
	return found
}

func without(vertices []Vertex, drop Set) []Vertex {
	var kept []Vertex
	for _, v := range vertices {
		if !drop(v) {
			kept = append(kept, v)
		}
	}
	return kept
}
