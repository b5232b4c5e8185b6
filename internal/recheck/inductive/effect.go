package inductive

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/unionfind"
)

const (
	maxOutcomes     = 1 << 16
	errManyOutcomes = limit.Reached("a step has too many outcomes for the self-check")
)

// write adds or deletes a fact under a condition. That of a := also has a place, whose other facts it deletes; its
// fact may end in none.
type write struct {
	when        ref
	fact, place *tuple
	isAdd       bool
}

// outcome is one way to take the branches of some either statements, which is open under a condition.
type outcome struct {
	when   ref
	writes []write
}

// choice lists outcomes, of which at least one is open in each world.
type choice []outcome

// block is what some statements do: all the writes, and those of one outcome of each choice.
type block struct {
	writes  []write
	choices []choice
	stray   ref // on some branch they write outside a sort
	brings  int // at most so many spares, by either x
}

// execute returns what the statements of an action do where its precondition holds.
func (inv *Invariant) execute(effects []theory.Effect) (b block) {
	if inv.run(&b, effects, always); b.brings == 0 {
		return b
	}
	// Two either statements may bring in the same spare or different ones, and a forall ranges over those too.
	known := inv.known
	inv.known, b = seq.Map(known, func(n int) int { return n + b.brings }), block{}
	inv.run(&b, effects, always)
	inv.known = known
	return b
}

// run adds to a block what statements do under a condition.
func (inv *Invariant) run(b *block, effects []theory.Effect, when ref) {
	if when == never {
		return
	}
	for _, e := range effects {
		switch e := e.(type) {
		case theory.Add:
			inv.eachTuple(inv.tuples[e.Fluent.Index], e.Args, when, func(fact *tuple, when ref) {
				inv.add(b, write{when: when, fact: fact, isAdd: true}, fact.isStray)
			})
		case theory.Del:
			inv.eachTuple(inv.tuples[e.Fluent.Index], e.Args, when, func(fact *tuple, when ref) { b.del(fact, when) })
		case theory.Assign:
			inv.assign(b, e, when)
		case theory.When:
			holds := inv.holds(e.Cond)
			if inv.run(b, e.Then, inv.and(when, holds)); len(e.Else) > 0 {
				inv.run(b, e.Else, inv.without(when, holds))
			}
		case theory.ForEach:
			if inv.guards[&e.Body[0]] == nil {
				inv.guards[&e.Body[0]] = reference.GuardOf(e.Body)
			}
			inv.each(e.Vars, inv.guards[&e.Body[0]], true, func() { inv.run(b, e.Body, when) })
		case theory.Either:
			inv.choose(b, nil, func(branch func([]theory.Effect, ref)) {
				for _, effects := range e {
					branch(effects, when)
				}
			})
		case theory.EitherOf:
			inv.choose(b, e.Vars, func(branch func([]theory.Effect, ref)) {
				inv.each(e.Vars, e.Cond, true, func() { branch(e.Body, inv.and(when, inv.holds(e.Cond))) })
			})
		case theory.Cost:
		}
	}
}

func (inv *Invariant) add(b *block, w write, isStray bool) {
	if isStray {
		b.stray = inv.or(b.stray, w.when)
	} else if w.when != never {
		b.writes = append(b.writes, w)
	}
}

func (b *block) del(fact *tuple, when ref) {
	if fact.holds != never && when != never {
		b.writes = append(b.writes, write{when: when, fact: fact})
	}
}

func (inv *Invariant) assign(b *block, e theory.Assign, when ref) {
	f, values := e.Place.Function, inv.options(e.Value)
	inv.eachTuple(inv.tuples[f.Index], e.Place.Args, when, func(place *tuple, when ref) {
		for _, fact := range place.values {
			b.del(fact, inv.and(when, fact.holds))
		}
		for _, o := range values {
			w := write{when: inv.and(when, o.when), fact: inv.extend(place, o.value), place: place, isAdd: true}
			inv.add(b, w, place.isStray || w.fact.isStray && (o.value != none || !f.IsPartial))
		}
	})
}

// choose adds a choice among branches, each open under a condition. Where none is open it does nothing.
func (inv *Invariant) choose(b *block, vars []*theory.Variable, eachBranch func(func([]theory.Effect, ref))) {
	var c choice
	var open []ref
	brings := 0
	eachBranch(func(effects []theory.Effect, when ref) {
		if when == never {
			return
		}
		var branch block
		inv.run(&branch, effects, when)
		c, open = append(c, inv.product(outcome{when: when, writes: branch.writes}, branch.choices)...), append(open, when)
		b.stray, brings = inv.or(b.stray, branch.stray), max(brings, branch.brings)
	})
	for _, v := range vars {
		if !v.Sort.Finite {
			brings++
		}
	}
	c = slices.CompactFunc(c, func(o, p outcome) bool { return o.when == p.when && slices.Equal(o.writes, p.writes) })
	b.choices, b.brings = append(b.choices, append(c, outcome{when: inv.not(inv.union(open))})), b.brings+brings
}

// product continues an outcome in every way that is open by one of each choice.
func (inv *Invariant) product(first outcome, choices []choice) choice {
	all := choice{first}
	for _, c := range choices {
		var longer choice
		for _, before := range all {
			for _, o := range c {
				if when := inv.and(before.when, o.when); when != never && inv.meter.Spend(1+len(before.writes)) {
					longer = append(longer, outcome{when: when, writes: slices.Concat(before.writes, o.writes)})
				}
			}
			if len(longer) > maxOutcomes {
				inv.meter.Stop(errManyOutcomes)
				return nil
			}
		}
		all = longer
	}
	return all
}

// applyAxioms adds the writes of the successor state axioms, which see a step only through does.
func (inv *Invariant) applyAxioms(b *block, a *theory.Action, args []object) {
	bindings := inv.bindings
	inv.bindings, inv.action, inv.args = nil, a, args
	for _, f := range inv.axioms {
		stays, head := map[*tuple]bool{}, theory.Terms(f.Params)
		inv.each(f.Params, f.Next, true, func() {
			inv.eachTuple(inv.tuples[f.Index], head, inv.holds(f.Next), func(fact *tuple, when ref) {
				if stays[fact] = when == fact.holds; !stays[fact] {
					inv.add(b, write{when: when, fact: fact, isAdd: true}, false)
				}
			})
		})
		for _, fact := range inv.rows[f.Index] {
			if !stays[fact] {
				b.del(fact, fact.holds)
			}
		}
	}
	inv.bindings, inv.action, inv.args = bindings, nil, nil
}

// factors rewrites a block as choices of which no two write to one level or one place. So a forall of n either
// statements about different levels makes n choices, and not 2ⁿ outcomes.
func (inv *Invariant) factors(b block) (factors []choice) {
	if len(b.choices) == 0 {
		return []choice{{{when: always, writes: b.writes}}}
	}
	parts := b.choices
	for i := range b.writes {
		parts = append(parts, choice{{when: always, writes: b.writes[i : i+1]}})
	}
	groups, writer := unionfind.New[int](len(parts)), map[int32]int{}
	claim := func(part int, key int32) {
		if _, ok := writer[key]; !ok {
			writer[key] = part
		}
		groups.Union(writer[key], part)
	}
	for i, part := range parts {
		for _, o := range part {
			for _, w := range o.writes {
				if level := w.fact.level; inv.isCounted(w.fact) || inv.countsAt[level] {
					claim(i, 0) // any level that counts may gain or lose an object
				} else if !w.fact.isStray {
					claim(i, level)
				}
				if w.place != nil {
					claim(i, ^int32(w.place.id))
				}
			}
		}
	}
	members := make([][]choice, len(parts))
	for i, part := range parts {
		members[groups.Find(i)] = append(members[groups.Find(i)], part)
	}
	for _, group := range members {
		if group != nil {
			factors = append(factors, inv.product(outcome{when: always}, group))
		}
	}
	return factors
}

// clash is the condition under which writes give a place two values.
func (inv *Invariant) clash(writes []write) ref {
	var values map[*tuple][]option
	var places []*tuple
	for _, w := range writes {
		if w.place == nil {
			continue
		} else if values == nil {
			values = map[*tuple][]option{}
		}
		if values[w.place] == nil {
			places = append(places, w.place)
		}
		values[w.place] = append(values[w.place], option{value: w.fact.args[len(w.place.args)], when: w.when})
	}
	clash := never
	for _, place := range places {
		whens := seq.Map(inv.merge(values[place]), func(o option) ref { return o.when })
		inv.fold(whens, never, func(a, b ref) ref {
			clash = inv.or(clash, inv.and(a, b))
			return inv.or(a, b)
		})
	}
	return clash
}
