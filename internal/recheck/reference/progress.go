package reference

import (
	"cmp"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// change is what an action's statements do under one choice of its either branches. An assigned fact may end in none.
type change struct{ added, deleted, assigned []theory.Fact }

// successors lists the worlds after a step whose precondition holds, one or more for each choice of either branches.
// They are none if it misfires. The names are those that `either x` can tell from strangers.
func (s *Semantics) successors(w theory.World, m theory.Move, names []theory.Object) []theory.World {
	changes := s.changes(w, m, names)
	if s.actions[m.Action.Index].mayMisfire && misfireAmong(changes, m) != nil {
		return nil
	}
	byAxiom := s.axiomFacts(w, m)
	return seq.Map(changes, func(c change) theory.World {
		deleted, assigned := worldOf(c.deleted), worldOf(c.assigned)
		made := worldOf(slices.DeleteFunc(slices.Concat(c.added, assigned, byAxiom), func(f theory.Fact) bool {
			return slices.Contains(f.Args, theory.Nothing)
		}))
		return slices.DeleteFunc(union(w, made), func(f theory.Fact) bool {
			isLost := f.Fluent.Next != nil || deleted.Has(f) || f.Fluent.IsFunction && len(factsOf(assigned, f.Fluent, placeOf(f)...)) > 0
			return !s.kept.Has(f.Fluent) || isLost && !made.Has(f)
		})
	})
}

// placeOf returns the arguments of a function's fact, without the value.
func placeOf(f theory.Fact) []theory.Object { return f.Args[:len(f.Args)-1] }

// axiomFacts lists the facts that the successor state axioms make true.
func (s *Semantics) axiomFacts(w theory.World, m theory.Move) []theory.Fact {
	var facts []theory.Fact
	now := s.at(w, m)
	now.vars, now.values = nil, nil // an axiom sees the arguments only through does
	for _, f := range s.theory.Fluents {
		if f.Next == nil || !s.kept.Has(f) {
			continue
		}
		now.each(f.Params, f.Next, func() {
			if now.holds(f.Next) {
				facts = append(facts, now.fact(theory.Atom{Fluent: f, Args: theory.Terms(f.Params)}))
			}
		})
	}
	return facts
}

// execution runs the statements of one step.
type execution struct {
	*scope
	known []theory.Object // the objects present at first; `either x` may bring in others
}

// changes lists the ways of running a step's statements.
func (s *Semantics) changes(w theory.World, m theory.Move, names []theory.Object) []change {
	now, effects := s.at(w, m), s.actions[m.Action.Index].effects
	now.include(names...)
	x := execution{scope: now, known: slices.Clone(now.present)}
	changes := x.extend([]change{{}}, effects)
	if len(x.present) > len(x.known) { // a forall must range over what a later either brings in
		changes = x.extend([]change{{}}, effects)
	}
	return changes
}

// extend continues each of the changes, in place, by every way of running the effects.
func (x execution) extend(changes []change, effects []theory.Effect) []change {
	for _, e := range effects {
		if x.halt.isDue() {
			return nil
		}
		switch e := e.(type) {
		case theory.Add:
			for i := range changes {
				changes[i].added = append(changes[i].added, x.fact(theory.Atom(e)))
			}
		case theory.Del:
			for i := range changes {
				changes[i].deleted = append(changes[i].deleted, x.fact(theory.Atom(e)))
			}
		case theory.Assign:
			for i := range changes {
				changes[i].assigned = append(changes[i].assigned, x.fact(e.Place.Tuple(e.Value)))
			}
		case theory.When:
			if x.holds(e.Cond) {
				changes = x.extend(changes, e.Then)
			} else {
				changes = x.extend(changes, e.Else)
			}
		case theory.ForEach:
			x.each(e.Vars, GuardOf(e.Body), func() { changes = x.extend(changes, e.Body) })
		case theory.Either:
			var all []change
			for _, branch := range e {
				all = append(all, x.extend(seq.Map(changes, change.clone), branch)...)
			}
			changes = distinctChanges(all)
		case theory.EitherOf:
			var all []change
			for _, c := range changes {
				all = append(all, x.choose(c, e)...)
			}
			changes = distinctChanges(all)
		case theory.Cost:
		}
	}
	return changes
}

// choose continues a change by each choice of an `either x`. Of the objects that are in no fact, it tries those that
// the step has met, and as many strangers as there are variables.
func (x execution) choose(c change, e theory.EitherOf) []change {
	written := slices.DeleteFunc(individuals(slices.Concat(c.added, c.assigned)), isSpare)
	met := slices.Concat(x.known, x.values, written)
	for _, v := range e.Vars {
		if !v.Sort.Finite {
			met = append(met, stranger(v.Sort, met))
			x.include(met[len(met)-1])
		}
	}
	isUnmet := func(o theory.Object) bool { return o.Kind != theory.Declared && !slices.Contains(met, o) }
	var all []change
	x.each(e.Vars, e.Cond, func() {
		if !slices.ContainsFunc(x.tuple(theory.Terms(e.Vars)), isUnmet) && x.holds(e.Cond) {
			all = append(all, x.extend([]change{c.clone()}, e.Body)...)
		}
	})
	if all == nil {
		return []change{c}
	}
	return all
}

// GuardOf returns a formula without which the effects do nothing.
func GuardOf(effects []theory.Effect) theory.Formula {
	var guard theory.Or
	for _, e := range effects {
		switch e := e.(type) {
		case theory.Del:
			guard = append(guard, theory.Atom(e))
		case theory.When:
			guard = append(guard, theory.And{e.Cond, GuardOf(e.Then)}, GuardOf(e.Else))
		case theory.ForEach:
			guard = append(guard, theory.Exists{Vars: e.Vars, Body: GuardOf(e.Body)})
		case theory.EitherOf:
			guard = append(guard, theory.Exists{Vars: e.Vars, Body: e.Cond})
		case theory.Add, theory.Assign, theory.Either:
			return theory.Bool(true)
		case theory.Cost:
		}
	}
	return guard
}

func (c change) clone() change {
	return change{added: slices.Clone(c.added), deleted: slices.Clone(c.deleted), assigned: slices.Clone(c.assigned)}
}

// distinctChanges keeps choices that make no difference from multiplying.
func distinctChanges(changes []change) []change {
	for i, c := range changes {
		changes[i] = change{added: worldOf(c.added), deleted: worldOf(c.deleted), assigned: worldOf(c.assigned)}
	}
	compare := func(c, d change) int {
		return cmp.Or(slices.CompareFunc(c.added, d.added, theory.Fact.Compare),
			slices.CompareFunc(c.deleted, d.deleted, theory.Fact.Compare), slices.CompareFunc(c.assigned, d.assigned, theory.Fact.Compare))
	}
	slices.SortFunc(changes, compare)
	return slices.CompactFunc(changes, func(c, d change) bool { return compare(c, d) == 0 })
}
