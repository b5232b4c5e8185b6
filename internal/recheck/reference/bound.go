package reference

import (
	"context"
	"errors"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// column is an argument place, of an infinite sort, of a fluent.
type column struct {
	fluent *theory.Fluent
	place  int
}

func columnsOf(f *theory.Fluent) (columns []column) {
	for place, param := range f.Params {
		if !param.Sort.Finite {
			columns = append(columns, column{fluent: f, place: place})
		}
	}
	return columns
}

// unknowns proves, by sort, a bound on the individuals in the facts of any world of a part.
//
// That no world has exactly k+1 individuals would prove nothing: one may have k+3. So the argument is about
// pieces of worlds, and goes by induction on columns. A column is closed once its individuals are within
// the bound, and loose until then.
//
// At first the closed columns are those of the fluents that extensions list, whose individuals are all
// witnesses of an exists. Now suppose that the closed columns have at most k individuals, and that in some
// world they have more together with the next columns, of a fluent F.
//
//  1. Take the individuals of the closed columns, and then those of one fact of F after another, until
//     there are more than k of some sort.
//  2. These fit in a pool a little larger than k, with a fact for each column that each is in (poolFor).
//  3. The world's facts within that pool satisfy the gate of init, since that assumes nothing of the facts
//     outside the pool that the loose columns allow.
//
// So if the gate has no model with more than k objects in the closed and the next columns (mayExceed),
// there is no such world, of any size, and the next columns are closed.
func (in *Init) unknowns(ctx context.Context, p *part) ([]int, error) {
	if known := p.unknowns.Load(); known != nil {
		return *known, nil
	}
	// Whole fluents need the smaller pools. Single columns serve where fluents bound each other.
	bound, err := in.prove(ctx, p, func(loose []column) [][]column {
		return seq.Map(slices.CompactFunc(slices.Clone(loose), sameFluent), func(c column) []column { return columnsOf(c.fluent) })
	})
	if errors.As(err, new(TooLarge)) && slices.ContainsFunc(p.fluents, func(f *theory.Fluent) bool { return len(columnsOf(f)) > 1 }) {
		bound, err = in.prove(ctx, p, func(loose []column) [][]column { return slices.Collect(slices.Chunk(loose, 1)) })
	}
	if err == nil {
		p.unknowns.Store(&bound)
	}
	return bound, err
}

func sameFluent(c, d column) bool { return c.fluent == d.fluent }

// proof is the state of the argument of unknowns.
type proof struct {
	*Init
	part  *part
	work  *budget
	loose []column
	bound []int // on the other columns
}

// prove closes all the columns, by the steps offered. One step may have to wait for another, so each is
// tried before the bound is raised.
func (in *Init) prove(ctx context.Context, p *part, steps func(loose []column) [][]column) ([]int, error) {
	pr := proof{Init: in, part: p, work: newBudget(ctx, ""), bound: in.witnesses(p.sentence)}
	listed := listings(p.sentence)
	for _, f := range p.fluents {
		if _, ok := listed[f]; !ok {
			pr.loose = append(pr.loose, columnsOf(f)...)
		}
	}
	for more := 0; len(pr.loose) > 0 && pr.work.Err() == nil; {
		pr.work.task = "prove that init bounds " + pr.loose[0].fluent.Name
		if slices.ContainsFunc(steps(pr.loose), func(next []column) bool { return pr.tryBound(next, more) }) {
			more = 0
		} else {
			more += 1 + more/8
		}
	}
	return pr.bound, pr.work.Err()
}

// tryBound tries to prove that the next columns add at most `more` individuals of each sort, and records the bound if
// so.
func (pr *proof) tryBound(next []column, more int) bool {
	bound := pr.raised(pr.bound, next[0].fluent, more)
	if !hasAtMost(next[0].fluent, more) && pr.mayExceed(next, bound) {
		return false
	}
	for sort := range bound { // some may have been raised only for the sake of another
		for bound[sort] > pr.bound[sort] && !pr.isSingleSorted(next[0].fluent) {
			if bound[sort]--; pr.mayExceed(next, bound) {
				bound[sort]++
				break
			}
		}
	}
	pr.bound, pr.loose = bound, without(pr.loose, next)
	return true
}

// hasAtMost reports whether a fluent is a function with no more than n places, and so no more values.
func hasAtMost(f *theory.Fluent, n int) bool {
	return f.IsFunction && allFinite(f.Params[:len(f.Params)-1]) && tuplesOf(f.Params[:len(f.Params)-1]) <= n
}

func without(columns, others []column) []column {
	return slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return slices.Contains(others, c) })
}

// mayExceed reports false only if no world has more individuals than the bound in the closed and the
// next columns.
func (pr *proof) mayExceed(next []column, bound []int) bool {
	g := newGrounder(pr.theory, pr.part, pr.poolFor(next, bound), pr.work)
	g.loose = pr.loose
	uncounted, uses := without(pr.loose, next), map[theory.Object][]gate{}
	for atom, fact := range g.facts {
		for place, o := range fact.Args {
			if o.Kind == theory.Anonymous && !slices.Contains(uncounted, column{fluent: fact.Fluent, place: place}) {
				uses[o] = append(uses[o], literal(atom, true))
			}
		}
	}
	used := make([][]gate, len(bound))
	for _, o := range g.present {
		used[o.Sort.Index] = append(used[o.Sort.Index], anyOf(uses[o]...))
	}
	var excess []gate
	for sort, most := range bound {
		excess = append(excess, atLeast(most+1, used[sort]))
	}
	return g.satisfiable(allOf(anyOf(excess...), g.groundUpToRenaming(pr.part.sentence))) || pr.work.Err() != nil
}

// poolFor returns a pool with room for the bound and the fact that goes past it. Where a fluent still has a loose
// column, an individual counted in another of its columns needs room for the rest of a fact.
func (pr *proof) poolFor(next []column, bound []int) []int {
	pool, rest := plus(bound, pr.width(next[0].fluent)), pr.tally(nil)
	for _, c := range slices.CompactFunc(slices.Clone(pr.loose), sameFluent) {
		f := c.fluent
		partial := len(without(columnsOf(f), pr.loose))
		if f == next[0].fluent && partial+len(next) < len(columnsOf(f)) {
			partial += len(next)
		}
		for sort, n := range pr.width(f) {
			if n > 0 && pr.isSingleSorted(f) {
				n-- // the individual itself
			}
			rest[sort] += partial * n
		}
	}
	counted := 0
	for _, n := range pool {
		counted += n
	}
	return plus(pool, seq.Map(rest, func(n int) int { return n * counted }))
}

func (in *Init) isSingleSorted(f *theory.Fluent) bool {
	return slices.Max(in.width(f)) == len(columnsOf(f))
}

// width counts, by sort, the arguments of a fluent that may be individuals.
func (in *Init) width(f *theory.Fluent) []int { return in.tally(f.Params) }

func (in *Init) tally(vars []*theory.Variable) []int {
	counts := make([]int, len(in.theory.Sorts))
	for _, v := range vars {
		if !v.Sort.Finite {
			counts[v.Sort.Index]++
		}
	}
	return counts
}

// raised returns the bound with `more` added for the sorts of a fluent's arguments.
func (in *Init) raised(bound []int, f *theory.Fluent, more int) []int {
	raise := in.width(f)
	for sort, n := range raise {
		raise[sort] = min(n, 1) * more
	}
	return plus(bound, raise)
}

// witnesses counts, by sort, the most witnesses that one way of satisfying f puts in listings.
func (in *Init) witnesses(f theory.Formula) []int {
	counts := in.tally(nil)
	switch f := f.(type) {
	case theory.Exists:
		var extensions theory.And
		for sub := range theory.Subformulas(f.Body) {
			if _, ok := sub.(theory.Extension); ok {
				extensions = append(extensions, sub)
			}
		}
		return plus(in.tally(among(f.Vars, extensions)), in.witnesses(f.Body))
	case theory.And:
		for _, part := range f {
			counts = plus(counts, in.witnesses(part))
		}
	case theory.Or:
		for _, part := range f {
			for sort, n := range in.witnesses(part) {
				counts[sort] = max(counts[sort], n)
			}
		}
	case theory.Bool, theory.Atom, theory.Equal, theory.Less, theory.Extension, theory.Does, theory.Not, theory.Iff,
		theory.Forall, theory.AtLeast:
	}
	return counts
}

func plus(a, b []int) []int {
	sum := slices.Clone(a)
	for i, n := range b {
		sum[i] += n
	}
	return sum
}
