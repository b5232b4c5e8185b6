package initial

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/sat"
	"ken.example/ken/internal/support/seq"
)

// anyMember returns a value that may be any object of a sort in the domain.
func (g *grounder) anyMember(sort *theory.Sort) value {
	if sort.Numeric {
		return value{word: g.words.unknown(sort.Range)}
	}
	return g.selection(seq.Range(0, g.size(sort)))
}

// selection returns a value that is exactly one of the candidates.
func (g *grounder) selection(candidates []int) value {
	if len(candidates) == 1 {
		return value{object: candidates[0]}
	}
	v := value{candidates: candidates}
	if len(candidates) == 0 || !g.reserve(amount(len(candidates))) {
		g.circuit.Require(sat.False)
		return value{}
	}
	for range candidates {
		v.selectors = append(v.selectors, g.circuit.Input())
	}
	g.circuit.Require(g.circuit.Or(v.selectors...))
	g.circuit.Require(g.atLeast(2, v.selectors).Not())
	return v
}

// chooseWitnesses gives values to the witnesses of the outermost block. Those that kept fluents speak of are pinned
// by the least number heuristic, and returned: up to renaming, each is a constant, an earlier one or the next
// anonymous object. One that must differ from all of the former is thus fixed without any search. The other
// witnesses may be anything, or their order would multiply the forms of each projected world.
func (g *grounder) chooseWitnesses(b block, kept theory.FluentSet) (pinned []*witness) {
	isPinned, comparisons := map[*witness]bool{}, map[*witness][]*clause{}
	for _, c := range b.clauses {
		equal, compares := c.formula.(theory.Equal)
		isKept := slices.ContainsFunc(c.fluents, kept.Has)
		for _, w := range c.uses {
			isPinned[w] = isPinned[w] || isKept
			if compares && (c.stands(equal.Left, w) || c.stands(equal.Right, w)) {
				comparisons[w] = append(comparisons[w], c)
			}
		}
	}
	reach := map[*theory.Sort]int{} // the objects below it may be constants or earlier pinned witnesses
	for _, w := range b.witnesses {
		if !isPinned[w] || w.sort.Numeric {
			continue
		}
		taken := max(reach[w.sort], len(w.sort.Constants))
		g.witnesses[w] = g.selection(g.candidates(min(taken+1, g.size(w.sort)), comparisons[w]))
		reach[w.sort] = max(taken, slices.Max(g.members(g.witnesses[w], w.sort))+1)
		pinned = append(pinned, w)
	}
	for _, w := range b.witnesses {
		if w.sort.Numeric {
			g.witnesses[w] = g.anyMember(w.sort)
		} else if !isPinned[w] {
			g.witnesses[w] = g.selection(g.candidates(g.size(w.sort), comparisons[w]))
		}
	}
	return pinned
}

// stands reports whether a term of c is the witness itself.
func (c *clause) stands(t theory.Term, w *witness) bool {
	v, ok := t.(*theory.Variable)
	return ok && c.scope[v] == w
}

// candidates lists the objects below end that a witness with no value yet can be, given its
// comparisons with terms that are fixed.
func (g *grounder) candidates(end int, comparisons []*clause) []int {
	excluded := map[int]bool{}
	candidates := seq.Range(0, end)
	for _, c := range comparisons {
		equal := c.formula.(theory.Equal)
		g.scope = c.scope
		for _, t := range [...]theory.Term{equal.Left, equal.Right} {
			switch v, ok := g.lookUp(t); {
			case !ok || !v.isFixed():
			case c.value:
				candidates = []int{v.object}
			default:
				excluded[v.object] = true
			}
		}
	}
	return slices.DeleteFunc(candidates, func(object int) bool { return excluded[object] })
}
