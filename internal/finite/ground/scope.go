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
	return len(infinite(contentsOf(t, goal).variables(t, nil))) == 0
}

// A task spells numbers out, one by one. Past these limits the graph of beliefs, which computes with them, does
// better.
const (
	maxRange        = 1 << 10 // members of a range
	maxCombinations = 1 << 16 // of the values of the terms in one atom, comparison or change
)

// Suits reports whether a theory IsFinite, and has numbers few enough to be worth grounding.
func Suits(t *theory.Theory, goal theory.Formula) bool {
	return IsFinite(t, goal) && contentsOf(t, goal).isNarrow(t, maxCombinations)
}

// SuitsCatalogue is Suits for a Catalogue, which grounds less, and so can bear more, but has no axioms.
func SuitsCatalogue(t *theory.Theory, goal theory.Formula) bool {
	return len(t.Strata(t.Slice(goal))) == 0 && IsFinite(t, goal) && contentsOf(t, goal).isNarrow(t, maxRange*maxRange)
}

// contents is what grounding meets.
type contents struct {
	fluents theory.FluentSet   // those that have tables
	vars    []*theory.Variable // bound outside read
	read    theory.And         // has all that is evaluated
}

// isNarrow reports whether the numbers are few enough to spell out, in at most so many combinations at a time.
func (c *contents) isNarrow(t *theory.Theory, most int) bool {
	known := known(t)
	if slices.ContainsFunc(c.variables(t, known), func(v *theory.Variable) bool { return v.Sort.Numeric && span(v.Sort.Range) > maxRange }) {
		return false
	}
	for f := range theory.Subformulas(c.read) {
		_, isList := f.(theory.Extension)
		if terms := theory.Arguments(f); !isList && combinations(known, terms...) > most {
			return false
		}
	}
	return true
}

func contentsOf(t *theory.Theory, goal theory.Formula) *contents {
	c := &contents{fluents: t.AllFluents(), read: theory.And{goal}}
	for _, init := range t.Init {
		c.read = append(c.read, init.Formula)
	}
	for _, f := range t.Fluents {
		if f.IsDerived() {
			c.read = append(c.read, f.Definition)
		}
	}
	for _, a := range t.Actions {
		c.addAction(a, new(t.CostedRule(a, c.fluents)), a.Pre, theory.Misfire(a))
		for _, sense := range a.Senses {
			c.read = append(c.read, sense.Read())
		}
	}
	return c
}

func (c *contents) addAction(a *theory.Action, rule *theory.Rule, read ...theory.Formula) {
	c.vars, c.read = append(c.vars, a.Params...), append(c.read, read...)
	rule.Walk(func(r *theory.Rule) {
		c.vars, c.read = append(c.vars, r.Vars...), append(c.read, r.Cond, theory.Reading(r.Costs...))
		for _, atom := range slices.Concat(r.Adds, r.Dels) {
			c.read = append(c.read, atom)
		}
	})
}

// variables returns all that grounding binds. That includes the parameters of fluents, unless they are known.
func (c *contents) variables(t *theory.Theory, known theory.FluentSet) []*theory.Variable {
	vars := slices.Clone(c.vars)
	for _, f := range t.Fluents {
		if c.fluents.Has(f) && (known == nil || !known.Has(f)) {
			vars = append(vars, f.Params...)
		}
	}
	for f := range theory.Subformulas(c.read) {
		vars = append(vars, theory.BoundBy(f)...)
	}
	for term := range theory.TermsOf(c.read) {
		vars = append(vars, boundBy(term)...)
	}
	return vars
}

// boundBy returns the variables of a count or a sum.
func boundBy(t theory.Term) []*theory.Variable {
	if count, ok := t.(*theory.Count); ok {
		return count.Vars
	} else if sum, ok := t.(*theory.Sum); ok {
		return sum.Vars
	}
	return nil
}

// known returns the rigid fluents whose extension init lists. They have no atoms, however large their sorts.
func known(t *theory.Theory) theory.FluentSet {
	set := make(theory.FluentSet, len(t.Fluents))
	for _, conjunct := range conjuncts(t) {
		if f, _, start := listing(conjunct); start == property.Yes {
			set[f.Index] = f.Rigid
		}
	}
	return set
}

// countless is more than any limit allows.
const countless = 1 << 21

// combinations estimates how many cases the terms have together, up to countless. Only a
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
		total = min(total*n, countless)
	}
	return total
}

// units estimates the length of the tally of a term.
func units(known theory.FluentSet, t theory.Term) int {
	if sum, ok := t.(*theory.Arithmetic); ok && (sum.Op == theory.Plus || sum.Op == theory.Minus) {
		return units(known, sum.Left) + units(known, sum.Right)
	}
	if len(infinite(boundBy(t))) > 0 {
		return 1 // it depends on the supply of names, which starts small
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

// span returns how many numbers an interval has, up to countless.
func span(i theory.Interval) int { return int(min(uint(i.High-i.Low), countless-1)) + 1 }
