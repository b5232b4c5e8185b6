package initial

import (
	"math"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/sat"
)

// tally gathers the instances of a quantifier's body.
type tally struct {
	*grounder
	body    theory.Formula
	value   bool
	missing int       // how many more instances must have the value
	single  []sat.Lit // conditions that each stand for one instance
	endless []sat.Lit // and for infinitely many

	// With a summand, it gathers the values of that in place of the instances.
	summand theory.Term
	addends []word
}

// count returns the condition under which n or more instances of body have the value.
func (g *grounder) count(n int, vars []*theory.Variable, body theory.Formula, value bool) sat.Lit {
	if n == 1 {
		// Nested quantifiers of one kind are merged, so that one atom can bind all their variables.
		vars, body, value = quantified(vars, body, value)
	}
	t := g.gather(n, vars, body, value)
	return g.circuit.Or(append(t.endless, g.atLeast(t.missing, t.single))...)
}

func (g *grounder) gather(n int, vars []*theory.Variable, body theory.Formula, value bool) tally {
	vars, body, value = solve(vars, body, value)
	t := tally{grounder: g, body: body, value: value, missing: n}
	t.join(vars)
	return t
}

func (g *grounder) cardinality(count *theory.Count) value {
	t := g.gather(theory.Infinity, count.Vars, count.Body, true)
	if t.missing == 0 {
		return value{object: theory.Infinity}
	}
	addends := []word{constantWord(theory.Infinity - t.missing)}
	for _, lit := range t.single {
		addends = append(addends, word{lit, sat.False})
	}
	return g.number(g.words.choose(g.circuit.Or(t.endless...), constantWord(theory.Infinity), g.total(addends)), sat.True)
}

func (g *grounder) sum(sum *theory.Sum) value {
	t := tally{grounder: g, body: theory.Equal{Left: sum.Body, Right: theory.None{}}, missing: math.MaxInt, summand: sum.Body}
	t.join(sum.Vars)
	return g.number(g.total(t.addends), sat.True)
}

// total adds words in a balanced tree, which keeps the sums narrow.
func (g *grounder) total(words []word) word {
	switch {
	case len(words) == 0 || !g.meter.Spend(1):
		return constantWord(0)
	case len(words) == 1:
		return words[0]
	}
	return g.words.add(g.total(words[:len(words)/2]), g.total(words[len(words)/2:]), false)
}

// solve drops each variable of a range that a conjunct of the body equates with a term (the one-point rule), so that
// the range is not swept. As many instances have the value as before.
func solve(vars []*theory.Variable, body theory.Formula, value bool) ([]*theory.Variable, theory.Formula, bool) {
	for i, v := range vars {
		if !v.Sort.Numeric {
			continue
		}
		if t := solution(v, body, value); t != nil {
			if !value {
				body = theory.Not{Body: body}
			}
			return solve(slices.Concat(vars[:i], vars[i+1:]), theory.Conjoin(
				theory.Less{Left: theory.Number(v.Sort.Range.Low), Right: t, OrEqual: true},
				theory.Less{Left: t, Right: theory.Number(v.Sort.Range.High), OrEqual: true},
				theory.Substitute(body, map[*theory.Variable]theory.Term{v: t}),
			), true)
		}
	}
	return vars, body, value
}

// solution returns a term that v must equal for f to have the value, or nil. It has no v, and binds no variable.
func solution(v *theory.Variable, f theory.Formula, value bool) theory.Term {
	f, value = unwrap(f, value)
	if parts, ok := junction(f, value, true); ok {
		for _, part := range parts {
			if t := solution(v, part, value); t != nil {
				return t
			}
		}
	}
	equal, ok := asEquation(f)
	if !ok || !value || equal.Left != v && equal.Right != v {
		return nil
	}
	t := equal.Left
	if t == v {
		t = equal.Right
	}
	for part := range theory.TermsOf(theory.Reading(t)) {
		_, counts := part.(*theory.Count)
		if _, sums := part.(*theory.Sum); counts || sums || part == v {
			return nil
		}
	}
	return t
}

// asEquation returns an equation that follows from f, which is one or is the atom of a function.
func asEquation(f theory.Formula) (theory.Equal, bool) {
	if atom, ok := f.(theory.Atom); ok && atom.Fluent.IsFunction {
		last := len(atom.Args) - 1
		return theory.Equal{Left: &theory.Apply{Function: atom.Fluent, Args: atom.Args[:last]}, Right: atom.Args[last]}, true
	}
	equal, ok := f.(theory.Equal)
	return equal, ok
}

func (t *tally) open() bool { return t.missing > 0 && t.meter.Spend(1) }

// join takes the values of vars from a cover of the body as far as it can, and sweeps the rest.
func (t *tally) join(vars []*theory.Variable) {
	if len(vars) == 0 {
		t.sweep(nil, false)
		return
	}
	patterns := coverer{grounder: t.grounder, vars: vars}.cover(t.body, t.value)
	var rest []*theory.Variable
	for i, v := range vars {
		if slices.ContainsFunc(patterns, func(p pattern) bool { return p[i] == wildcard }) {
			rest = append(rest, v)
			for _, p := range patterns {
				p[i] = wildcard
			}
		}
	}
	if len(rest) == len(vars) {
		t.sweep(vars, false)
		return
	}
	slices.SortFunc(patterns, slices.Compare)
	for _, p := range slices.CompactFunc(patterns, slices.Equal) {
		if !t.open() {
			break
		}
		for i, object := range p {
			if object != wildcard {
				t.variables[vars[i]] = object
			}
		}
		t.join(rest)
	}
	for _, v := range vars {
		delete(t.variables, v)
	}
}

// sweep tries every object for each of vars. An instance with a new outsider stands for infinitely many.
func (t *tally) sweep(vars []*theory.Variable, endless bool) {
	if len(vars) == 0 {
		t.record(endless)
		return
	}
	v := vars[0]
	known := t.size(v.Sort)
	if !v.Sort.Finite && t.open() {
		known += t.outsiders[v.Sort.Index]
		t.variables[v] = known
		t.outsiders[v.Sort.Index]++
		t.sweep(vars[1:], true)
		t.outsiders[v.Sort.Index]--
	}
	for place := 0; place < known && t.open(); place++ {
		t.variables[v] = v.Sort.Range.Low + place
		t.sweep(vars[1:], endless)
	}
	delete(t.variables, v)
}

// record takes in the instance that the variables now give.
func (t *tally) record(endless bool) {
	if t.summand != nil {
		if v := t.grounder.value(t.summand); !endless {
			t.addends = append(t.addends, t.words.masked(v.defined, v.bits()))
		}
		return
	}
	switch lit := t.formula(t.body).Is(t.value); {
	case lit == sat.False:
	case lit == sat.True && endless:
		t.missing = 0
	case lit == sat.True:
		t.missing--
	case endless:
		t.endless = append(t.endless, lit)
	default:
		t.single = append(t.single, lit)
	}
}
