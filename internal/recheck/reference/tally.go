package reference

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// groundCounting is ground for a formula without operands that has counts among its terms. It takes one count, and
// goes through the values that this may have.
func (g *grounder) groundCounting(f theory.Formula, counts []theory.Term, value bool) gate {
	if bounds, ok := g.asBounds(f); ok {
		return g.ground(bounds, value)
	}
	closed := slices.IndexFunc(counts, func(t theory.Term) bool { return !g.readsLoose(t) })
	count := counts[max(closed, 0)].(*theory.Count)
	given := func(n int) gate {
		return g.ground(theory.MapTerms(f, func(t theory.Term) theory.Term { return replaced(t, count, n) }), value)
	}
	var cases []gate
	most := 0
	g.some(count.Vars, count.Body, func() bool {
		if !g.ground(count.Body, true).is(false) {
			most++
		}
		return g.work.Err() != nil
	})
	for n := 0; n <= most && g.work.Err() == nil; n++ {
		if rest := given(n); !rest.is(false) {
			cases = append(cases, allOf(g.count(reaches(count, n), true), g.count(reaches(count, n+1), false), rest))
		}
	}
	// Any more must be outside the pool. Those are all alike, unless a loose column tells them apart.
	more := g.count(reaches(count, most+1), true)
	if closed >= 0 && !more.is(false) {
		more = allOf(more, given(theory.Infinity))
	}
	return anyOf(append(cases, more)...)
}

func reaches(c *theory.Count, n int) theory.AtLeast {
	return theory.AtLeast{N: n, Vars: c.Vars, Body: c.Body}
}

// asBounds rewrites the comparison of a count with a settled term by counting quantifiers.
func (g *grounder) asBounds(f theory.Formula) (theory.Formula, bool) {
	less, isLess := f.(theory.Less)
	if _, isEqual := f.(theory.Equal); !isLess && !isEqual {
		return nil, false
	}
	sides := theory.Arguments(f)
	for i, side := range sides {
		count, ok := side.(*theory.Count)
		if !ok || g.isUnsettled(sides[1-i]) {
			continue
		}
		n := g.value(sides[1-i])
		if n == theory.Nothing {
			return theory.Bool(false), true
		}
		var atLeast, above theory.Formula = reaches(count, n.Index), theory.Bool(false)
		if n.Index < theory.Infinity {
			above = reaches(count, n.Index+1)
		}
		switch {
		case !isLess:
			return theory.And{atLeast, theory.Not{Body: above}}, true
		case i == 0 && less.OrEqual:
			return theory.Not{Body: above}, true
		case i == 0:
			return theory.Not{Body: atLeast}, true
		case less.OrEqual:
			return atLeast, true
		}
		return above, true
	}
	return nil, false
}

func (g *grounder) readsLoose(t theory.Term) bool {
	for f := range theory.FluentsOf(theory.Reading(t)) {
		if slices.ContainsFunc(columnsOf(f), g.isLoose) {
			return true
		}
	}
	return false
}

// replaced puts a number for a count in a flat term.
func replaced(t theory.Term, count *theory.Count, n int) theory.Term {
	if t == count {
		return theory.Number(n)
	} else if a, ok := t.(*theory.Arithmetic); ok {
		return &theory.Arithmetic{Op: a.Op, Left: replaced(a.Left, count, n), Right: replaced(a.Right, count, n)}
	}
	return t
}
