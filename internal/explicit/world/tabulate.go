package world

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// normal is theory.Normal, but turns F(x) = y into an atom. A function then costs a join no more than a relation, and
// its rules are as often pointwise.
func normal(f theory.Formula) theory.Formula {
	return theory.Rewrite(f, func(leaf theory.Formula) theory.Formula {
		if eq, ok := leaf.(theory.Equal); ok {
			for _, sides := range [...][2]theory.Term{{eq.Left, eq.Right}, {eq.Right, eq.Left}} {
				if apply, ok := sides[0].(*theory.Apply); ok && isPlain(sides[1], theory.SortOf(apply)) {
					return apply.Tuple(sides[1])
				}
			}
		}
		return leaf
	})
}

// tabulate restates the conditions of a rule as normal does. A loop that clears a function then finds the tuples to
// delete as a wildcard does.
func tabulate(r theory.Rule) theory.Rule {
	r = tabulateParts(r)
	if len(r.Vars) == 0 || len(r.Dels) != 1 || len(r.Adds)+len(r.Nested)+len(r.Choices)+len(r.Picks) > 0 {
		return r
	}
	place, ok := theory.ClearedPlace(r.Dels[0])
	if !ok {
		return r
	}
	goals := slices.DeleteFunc(slices.Clone(theory.Conjuncts(r.Cond)), func(goal theory.Formula) bool {
		other, ok := valued(goal)
		return ok && theory.Same(other, place) // implied by the atom below
	})
	for _, goal := range goals {
		if old, ok := goal.(theory.Atom); ok && old.Fluent == place.Function && slices.Equal(old.Args[:len(place.Args)], place.Args) {
			r.Cond, r.Dels = theory.Conjoin(goals...), []theory.Atom{old}
			return r
		}
	}
	old := anyValue(place)
	r.Vars = slices.Concat(r.Vars, []*theory.Variable{old.Args[len(place.Args)].(*theory.Variable)})
	r.Cond, r.Dels = theory.Conjoin(append(goals, theory.Normal(old))...), []theory.Atom{old}
	return r
}

// tabulateParts keeps the bindings of the rule itself. A pick needs them all: one that changes nothing is an outcome too.
func tabulateParts(r theory.Rule) theory.Rule {
	if readsFunction(r.Cond) {
		r.Cond = normal(r.Cond)
	}
	r.Nested, r.Picks = seq.Map(r.Nested, tabulate), seq.Map(r.Picks, tabulateParts)
	r.Choices = seq.Map(r.Choices, func(branches []theory.Rule) []theory.Rule { return seq.Map(branches, tabulate) })
	return r
}

func readsFunction(f theory.Formula) bool {
	for fluent := range theory.FluentsOf(f) {
		if fluent.IsFunction {
			return true
		}
	}
	return false
}
