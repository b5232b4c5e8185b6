package world

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// update is what one branch of a ground action does.
type update struct {
	fixed []wordEdit
	rest  []func(*words, *edits)
}

type wordEdit struct {
	clear, set uint64
	word       uint8
}

func (u *update) run(w *words, e *edits) {
	for _, f := range u.fixed {
		e.clear[f.word%maxWords] |= f.clear
		e.set[f.word%maxWords] |= f.set
	}
	for _, run := range u.rest {
		run(w, e)
	}
}

func (u *update) isEmpty() bool { return len(u.fixed)+len(u.rest) == 0 }

// with returns the update that does what both do.
func (u *update) with(other update) update {
	both := update{fixed: slices.Clone(u.fixed), rest: slices.Concat(u.rest, other.rest)}
	for _, e := range other.fixed {
		if i := slices.IndexFunc(both.fixed, func(f wordEdit) bool { return f.word == e.word }); i >= 0 {
			both.fixed[i].clear |= e.clear
			both.fixed[i].set |= e.set
		} else {
			both.fixed = append(both.fixed, e)
		}
	}
	return both
}

func computed(run func(*words, *edits)) update { return update{rest: []func(*words, *edits){run}} }

// branch is an outcome of a ground rule, in the states that satisfy its guard. Some branch of a list always applies.
type branch struct {
	guard condition
	update
}

// maxBranches is where listing the outcomes of a rule beforehand stops paying.
const maxBranches = 256

// rule returns the branches of a rule, with all its choices multiplied out.
func (g *grounder) rule(r *theory.Rule) []branch {
	all := []branch{{}}
	g.each(r.Vars, maxBindings, func() {
		if cond := g.formula(r.Cond); !cond.never {
			all = g.product(all, guarded(cond, g.body(r)))
		}
	})
	return all
}

func (g *grounder) body(r *theory.Rule) []branch {
	var certain update
	for _, del := range r.Dels {
		certain = certain.with(g.del(del))
	}
	for _, add := range r.Adds {
		certain = certain.with(g.add(add))
	}
	all := []branch{{update: certain}}
	for i := range r.Nested {
		all = g.product(all, g.rule(&r.Nested[i]))
	}
	for _, choice := range r.Choices {
		var options []branch
		for i := range choice {
			options = append(options, g.rule(&choice[i])...)
		}
		all = g.product(all, options)
	}
	for i := range r.Picks {
		all = g.product(all, g.pick(&r.Picks[i]))
	}
	return all
}

func (g *grounder) pick(r *theory.Rule) (options []branch) {
	var conds []condition
	g.each(r.Vars, maxBindings, func() {
		if cond := g.formula(r.Cond); !cond.never {
			conds, options = append(conds, cond), append(options, g.product([]branch{{guard: cond}}, g.body(r))...)
		}
	})
	return append(options, branch{guard: negate(disjoin(conds...))})
}

// guarded returns the branches of something that happens only under a condition.
func guarded(cond condition, branches []branch) []branch {
	if cond.isAlways() || len(branches) == 1 && branches[0].isEmpty() {
		return branches
	} else if len(branches) == 1 {
		return []branch{{update: computed(func(w *words, e *edits) {
			if cond.holds(w) {
				branches[0].run(w, e)
			}
		})}}
	}
	for i := range branches {
		branches[i].guard = conjoin(cond, branches[i].guard)
	}
	return append(branches, branch{guard: negate(cond)})
}

// product returns the branches of two things that choose independently.
func (g *grounder) product(firsts, seconds []branch) (all []branch) {
	if len(firsts)*len(seconds) > maxBranches {
		g.giveUp()
	}
	for _, first := range firsts {
		for _, second := range seconds {
			if guard := conjoin(first.guard, second.guard); g.spend() && !guard.never {
				all = append(all, branch{guard: guard, update: first.with(second.update)})
			}
		}
	}
	return all
}

func (g *grounder) del(tuple theory.Atom) update {
	c := &g.vector.columns[tuple.Fluent.Index]
	switch a := g.address(tuple.Fluent, tuple.Args[:len(c.args)]); {
	case a.fixed < 0:
		return update{}
	case a.digits == nil:
		place := c.places[a.fixed]
		return update{fixed: []wordEdit{{clear: place.mask << place.shift, word: place.word}}}
	default:
		return computed(func(w *words, e *edits) {
			if index := a.at(w); index >= 0 {
				e.clearField(c.places[index])
			}
		})
	}
}

func (g *grounder) add(tuple theory.Atom) update {
	c, value, low := &g.vector.columns[tuple.Fluent.Index], constant(0), 0
	if tuple.Fluent.IsFunction {
		value, low = g.term(tuple.Args[len(c.args)]), c.value.Sort.Range.Low
	}
	a := g.address(tuple.Fluent, tuple.Args[:len(c.args)])
	if a.fixed < 0 {
		return update{}
	}
	if v := uint64(value.base - low); a.digits == nil && value.isConstant() && v < c.value.constants {
		place := c.places[a.fixed]
		return update{fixed: []wordEdit{{set: (v + c.reserve) << place.shift, word: place.word}}}
	}
	return computed(func(w *words, e *edits) {
		if index, v := a.at(w), uint64(value.at(w)-low); index >= 0 && v < c.value.constants {
			e.setField(c.places[index], v+c.reserve)
		}
	})
}
