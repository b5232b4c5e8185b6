package ground

import (
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
)

// IsFinite reports whether a theory has only plain actions, and every variable of its dynamics and of the goal has a
// finite sort.
func IsFinite(t *theory.Theory, goal theory.Formula) bool {
	if slices.ContainsFunc(t.Actions, func(a *theory.Action) bool { return a.Kind != theory.Plain }) {
		return false
	}
	vars, _ := contents(t, goal)
	for _, f := range t.Fluents {
		vars = append(vars, f.Params...)
	}
	return !slices.ContainsFunc(vars, func(v *theory.Variable) bool { return !v.Sort.Finite })
}

// A task spells numbers out, one by one. Past these limits the graph of beliefs, which computes with them, does
// better.
const (
	maxRange        = 1 << 10 // members of a range
	maxCombinations = 1 << 16 // of the values of the terms in one atom, comparison or change
)

// Suits reports whether a theory IsFinite, and has numbers few enough to be worth grounding.
func Suits(t *theory.Theory, goal theory.Formula) bool {
	if !IsFinite(t, goal) {
		return false
	}
	vars, read := contents(t, goal)
	known := known(t)
	for _, f := range t.Fluents {
		if !known.Has(f) {
			vars = append(vars, f.Params...)
		}
	}
	if slices.ContainsFunc(vars, func(v *theory.Variable) bool { return v.Sort.Numeric && span(v.Sort.Range) > maxRange }) {
		return false
	}
	for f := range theory.Subformulas(read) {
		_, isList := f.(theory.Extension)
		if terms := theory.Arguments(f); !isList && combinations(known, terms...) > maxCombinations {
			return false
		}
	}
	return true
}

// contents returns the variables that grounding binds, and a formula that has all that it evaluates.
func contents(t *theory.Theory, goal theory.Formula) (vars []*theory.Variable, read theory.And) {
	read = theory.And{goal}
	for _, init := range t.Init {
		read = append(read, init.Formula)
	}
	all := t.AllFluents()
	for _, a := range t.Actions {
		vars, read = append(vars, a.Params...), append(read, a.Pre, theory.Misfire(a))
		for _, sense := range a.Senses {
			read = append(read, sense.Read())
		}
		rule := t.Rule(a, all)
		rule.Walk(func(r *theory.Rule) {
			vars, read = append(vars, r.Vars...), append(read, r.Cond)
			for _, atom := range slices.Concat(r.Adds, r.Dels) {
				read = append(read, atom)
			}
		})
	}
	for f := range theory.Subformulas(read) {
		vars = append(vars, theory.BoundBy(f)...)
	}
	for term := range theory.TermsOf(read) {
		if count, ok := term.(*theory.Count); ok {
			vars = append(vars, count.Vars...)
		} else if sum, ok := term.(*theory.Sum); ok {
			vars = append(vars, sum.Vars...)
		}
	}
	return vars, read
}

// known returns the rigid fluents whose extension init lists. They have no atoms, however large their sorts.
func known(t *theory.Theory) theory.FluentSet {
	set := make(theory.FluentSet, len(t.Fluents))
	for _, init := range t.Init {
		for _, conjunct := range theory.Conjuncts(theory.Normal(init.Formula)) {
			if f, _, start := listing(conjunct); start == property.Yes {
				set[f.Index] = f.Rigid
			}
		}
	}
	return set
}

// combinations estimates how many cases the terms have together, and stops counting past maxCombinations. Only a
// number can have so many.
func combinations(known theory.FluentSet, terms ...theory.Term) int {
	total := 1
	for _, t := range terms {
		n := combinations(known, theory.Subterms(t)...)
		if apply, ok := t.(*theory.Apply); ok && !known.Has(apply.Function) {
			n *= span(apply.Function.Value().Sort.Range)
		} else if isLong(t) {
			n = units(known, t)
		}
		total = min(total*n, maxCombinations+1)
	}
	return total
}

// units estimates the length of the tally of a term.
func units(known theory.FluentSet, t theory.Term) int {
	if sum, ok := t.(*theory.Arithmetic); ok && (sum.Op == theory.Plus || sum.Op == theory.Minus) {
		return units(known, sum.Left) + units(known, sum.Right)
	}
	varies := false
	for f := range theory.FluentsOf(theory.Reading(t)) {
		varies = varies || !known.Has(f)
	}
	if varies {
		return span(theory.Values(t))
	}
	return 1
}

// span returns how many numbers an interval has, or just over maxCombinations.
func span(i theory.Interval) int { return int(min(uint(i.High-i.Low), maxCombinations)) + 1 }
