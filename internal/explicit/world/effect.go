package world

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// delta is a change to a world. A fact that is both added and deleted holds afterwards.
type delta struct{ adds, dels []Tuple }

// changes is what a rule does: a delta that is certain, and for each either that it met, a choice of one more.
type changes struct {
	delta
	choices [][]delta
}

func (c *changes) reset() { c.adds, c.dels, c.choices = c.adds[:0], c.dels[:0], c.choices[:0] }

// rule compiles a rule to a function that records its changes in the machine. Its result means nothing.
func (c *compiler) rule(r *theory.Rule, bound scope) test {
	switch atom, isAtom := r.Cond.(theory.Atom); {
	case isAtom && isWildcardDelete(r, atom):
		return c.deleteMatches(atom, bound)
	case len(r.Vars) > 0 && len(r.Choices)+len(r.Picks) > 0:
		return c.choosingLoop(r, bound)
	case len(r.Vars) == 0 && r.Cond == theory.Bool(true):
		return c.body(r, bound)
	}
	return c.search(r.Cond, r.Vars, bound, c.body(r, bound.with(r.Vars...)))
}

// body compiles what a rule does for one binding. The result is always false.
func (c *compiler) body(r *theory.Rule, bound scope) test {
	m := c.Machine
	adds, computedAdds := c.facts(r.Adds, bound, &m.changes.adds)
	dels, computedDels := c.facts(slices.DeleteFunc(slices.Clone(r.Dels), isClearing), bound, &m.changes.dels)
	nested := slices.Concat(computedAdds, computedDels, c.rules(r.Nested, bound))
	for _, del := range r.Dels {
		if place, ok := theory.ClearedPlace(del); ok {
			atom, bound, ready := c.evaluateArgs(anyValue(place), bound)
			nested = append(nested, sequence(ready, c.deleteMatches(atom, bound)))
		}
	}
	for _, choice := range r.Choices {
		nested = append(nested, c.either(choice, bound))
	}
	for i := range r.Picks {
		nested = append(nested, c.pick(&r.Picks[i], bound))
	}
	return func() bool {
		for _, add := range adds {
			m.changes.adds = append(m.changes.adds, add.fill())
		}
		for _, del := range dels {
			m.changes.dels = append(m.changes.dels, del.fill())
		}
		for _, run := range nested {
			run()
		}
		return false
	}
}

// facts compiles the plain atoms to templates, and the others to steps that append them to a list.
func (c *compiler) facts(atoms []theory.Atom, bound scope, list *[]Tuple) (plain []*template, computed []test) {
	for _, atom := range atoms {
		atom, bound, ready := c.evaluateArgs(atom, bound)
		if fact := c.fact(atom, bound); ready == nil {
			plain = append(plain, fact)
		} else {
			computed = append(computed, func() bool {
				if ready() {
					*list = append(*list, fact.fill())
				}
				return false
			})
		}
	}
	return plain, computed
}

func isClearing(del theory.Atom) bool {
	_, ok := theory.ClearedPlace(del)
	return ok
}

// isWildcardDelete recognises `del At(x, _)`.
func isWildcardDelete(r *theory.Rule, cond theory.Atom) bool {
	if len(r.Dels) != 1 || len(r.Adds)+len(r.Nested)+len(r.Choices)+len(r.Picks) > 0 || !isPlainAtom(cond) {
		return false
	}
	wildcards := slices.DeleteFunc(slices.Clone(cond.Args), func(t theory.Term) bool { return !slices.Contains(theory.Terms(r.Vars), t) })
	return r.Dels[0].Fluent == cond.Fluent && slices.Equal(r.Dels[0].Args, cond.Args) && len(wildcards) == len(r.Vars)
}

// deleteMatches deletes facts as it finds them, without taking them apart.
func (c *compiler) deleteMatches(atom theory.Atom, bound scope) test {
	m, table, pattern, prefix := c.Machine, c.table(atom.Fluent), c.fact(atom, bound), c.prefix(atom, bound)
	return func() bool {
		key := pattern.fill()
		for _, fact := range narrow(*table, key, prefix) {
			if fact&pattern.known == key {
				m.changes.dels = append(m.changes.dels, fact)
			}
		}
		return false
	}
}

func (c *compiler) rules(rules []theory.Rule, bound scope) []test {
	var compiled []test
	for i := range rules {
		compiled = append(compiled, c.rule(&rules[i], bound))
	}
	return compiled
}

// applyTo appends the sorted facts after the change.
func (d *delta) applyTo(dst, facts []Tuple) []Tuple {
	slices.Sort(d.adds)
	slices.Sort(d.dels)
	// The runs of facts between changes are copied whole.
	for adds, dels := d.adds, d.dels; len(adds)+len(dels) > 0; {
		isAdd := len(dels) == 0 || len(adds) > 0 && adds[0] <= dels[0]
		next := dels
		if isAdd {
			next = adds
		}
		changed, run := next[0], 0
		for run < len(facts) && facts[run] < changed {
			run++
		}
		dst, facts = append(dst, facts[:run]...), facts[run:]
		if isAdd {
			dst = append(dst, changed)
		}
		facts, adds, dels = skip(facts, changed), skip(adds, changed), skip(dels, changed)
	}
	return append(dst, facts...)
}

func skip(sorted []Tuple, first Tuple) []Tuple {
	for len(sorted) > 0 && sorted[0] == first {
		sorted = sorted[1:]
	}
	return sorted
}
