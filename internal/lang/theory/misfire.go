package theory

import (
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/seq"
)

// Misfire returns a normal formula over a.Params. Where the precondition holds, it is true exactly if on some branch
// an add or an assignment goes outside a sort, or one place gets two values. It leaves out each case that the sorts
// and the guards rule out, so for most actions it is Bool(false).
func Misfire(a *Action) Formula {
	var cases []Formula
	r := &refuter{pre: Normal(a.Pre)}
	for _, w := range writes(a.Effects) {
		for _, fault := range w.faults() {
			cases = append(cases, w.where(r, fault))
		}
	}
	return Disjoin(append(cases, clashes(r, site{}, a.Effects)...)...)
}

// Possible returns the normal formula that says when an instance can happen: its precondition holds, and it does not
// misfire.
func (a *Action) Possible() Formula { return Conjoin(Normal(a.Pre), Negation(Misfire(a))) }

// WellDefined returns the offline property that no step ever misfires, or nil if the guards show it.
func (t *Theory) WellDefined() *Property {
	var cases []Formula
	for _, a := range t.Actions {
		if a.Kind != Pin {
			cases = append(cases, Some(a.Params, Conjoin(Normal(a.Pre), Misfire(a))))
		}
	}
	misfires := Disjoin(cases...)
	if misfires == Bool(false) {
		return nil
	}
	atom := &property.Formula{Op: property.Atom, Text: "holds(no step misfires)"}
	return &Property{
		Name:    "well_defined",
		Offline: true,
		Formula: property.Apply(atom, property.AllPaths, property.Globally),
		Atoms:   []Query{{Formula: Negation(misfires), WellDefined: true}},
	}
}

// site is a point within an action. It is reached once for each binding of vars that satisfies the guards, on some
// branch.
type site struct {
	vars   []*Variable
	guards And
}

func (s site) within(vars []*Variable, guards ...Formula) site {
	return site{vars: slices.Concat(s.vars, vars), guards: slices.Concat(s.guards, guards)}
}

// where says that the site is reached with a fault, which is false if the guards contradict it.
func (s site) where(r *refuter, fault Formula) Formula {
	reached := Normal(append(And{fault}, s.guards...))
	if r.rulesOut(reached) {
		return Bool(false)
	}
	return Some(s.vars, reached)
}

// write is an add or an assignment, as the tuple that it writes.
type write struct {
	site
	tuple Atom
}

// block is a list of statements inside another.
type block struct {
	site
	effects []Effect
}

// blocks returns those directly inside a statement. One run of the statement enters at most one of them, and only that
// of a forall more than once.
func blocks(e Effect) []block {
	switch e := e.(type) {
	case When:
		return []block{{site{guards: And{e.Cond}}, e.Then}, {site{guards: And{Not{e.Cond}}}, e.Else}}
	case ForEach:
		return []block{{site{vars: e.Vars}, e.Body}}
	case EitherOf:
		return []block{{site{vars: e.Vars, guards: And{e.Cond}}, e.Body}}
	case Either:
		return seq.Map(e, func(branch []Effect) block { return block{effects: branch} })
	case Add, Del, Assign, Cost:
	}
	return nil
}

func writes(effects []Effect) (all []write) {
	for _, e := range effects {
		_, isDel := e.(Del)
		if tuple, ok := target(e); ok && !isDel {
			all = append(all, write{tuple: tuple})
		}
		for _, b := range blocks(e) {
			for _, w := range writes(b.effects) {
				all = append(all, write{site: b.within(w.vars, w.guards...), tuple: w.tuple})
			}
		}
	}
	return all
}

func assignments(effects []Effect) []write {
	return slices.DeleteFunc(writes(effects), func(w write) bool { return !w.tuple.Fluent.IsFunction })
}

// faults lists the ways in which a write may go outside a sort, as far as the sorts of its terms tell.
func (w write) faults() (ways []Formula) {
	for i, arg := range w.tuple.Args {
		ways = append(ways, beyond(arg, w.tuple.Fluent.Params[i].Sort)...)
		if !w.tuple.Fluent.IsPartial || i < len(w.tuple.Args)-1 {
			ways = append(ways, undefined(arg)...)
		}
	}
	return ways
}

// beyond lists the ways in which a term may be a number outside a sort.
func beyond(t Term, s *Sort) (ways []Formula) {
	if !s.Numeric || t == (None{}) {
		return nil
	}
	values := Values(t)
	if values.Low < s.Range.Low {
		ways = append(ways, Less{Left: t, Right: Number(s.Range.Low)})
	}
	if values.High > s.Range.High {
		ways = append(ways, Less{Left: Number(s.Range.High), Right: t})
	}
	return ways
}

// undefined lists the ways in which a term may be none.
func undefined(t Term) (ways []Formula) {
	switch t := t.(type) {
	case None:
		return []Formula{Bool(true)}
	case *Apply:
		if t.Function.IsPartial {
			return []Formula{Equal{Left: t, Right: None{}}}
		}
		for i, arg := range t.Args {
			ways = slices.Concat(ways, undefined(arg), beyond(arg, t.Function.Params[i].Sort))
		}
	case *Arithmetic:
		ways = append(undefined(t.Left), undefined(t.Right)...)
		if (t.Op == Divide || t.Op == Modulo) && Values(t.Right).Has(0) {
			ways = append(ways, Equal{Left: t.Right, Right: Number(0)})
		}
	case *Constant, *Variable, Number, *Count, *Sum:
	}
	return ways
}

// IsDefined reports whether the sorts alone show that a term is never none.
func IsDefined(t Term) bool { return len(undefined(t)) == 0 }

// IsMember reports whether the sorts alone show that a term is always in a sort.
func IsMember(t Term, s *Sort) bool { return IsDefined(t) && len(beyond(t, s)) == 0 }

// clashes lists the ways in which one run of some statements may give a place two values. The two assignments part
// either at two statements of a block or at two turns of a forall, and from there on each makes its own choices.
func clashes(r *refuter, at site, effects []Effect) (ways []Formula) {
	var earlier []write
	for i, e := range effects {
		own := assignments(effects[i : i+1])
		if len(own) == 0 {
			continue
		}
		ways, earlier = append(ways, at.pairs(r, earlier, own, nil)...), append(earlier, own...)
		for _, b := range blocks(e) {
			ways = append(ways, clashes(r, at.within(b.vars, b.guards...), b.effects)...)
		}
		if loop, ok := e.(ForEach); ok {
			ways = append(ways, at.pairs(r, own, own, loop.Vars)...)
		}
	}
	return ways
}

// pairs lists the ways in which two assignments may clash. If turn has variables, the lists are the same, and the two
// differ in these.
func (s site) pairs(r *refuter, firsts, seconds []write, turn []*Variable) (ways []Formula) {
	for i, first := range firsts {
		for j, second := range seconds {
			if first.tuple.Fluent != second.tuple.Fluent || turn != nil && j < i {
				continue
			}
			apart, copies := Substitution{}.Apart(second.vars)
			args, value := seq.Map(second.tuple.Args, apart.Term), len(second.tuple.Args)-1
			clash := And{equalities(first.tuple.Args[:value], args), Not{Equal{Left: first.tuple.Args[value], Right: args[value]}}}
			if turn != nil {
				clash = append(clash, Not{equalities(Terms(turn), Terms(copies))})
			}
			both := s.within(first.vars, first.guards...).within(copies, apart.Formula(second.guards))
			ways = append(ways, both.where(r, clash))
		}
	}
	return ways
}

// equalities says that each of left equals the term at the same place in right.
func equalities(left, right []Term) Formula {
	same := make(And, len(left))
	for i := range left {
		same[i] = Equal{Left: left[i], Right: right[i]}
	}
	return same
}
