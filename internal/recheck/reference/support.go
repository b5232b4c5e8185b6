package reference

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// support lists, in order, objects among which v must be for f to have the value, whatever the other
// unbound variables are. Some may be outside its sort. It reports false if it knows of no such list. Without it,
// a quantifier over a few facts would try every tuple of constants.
func (s *scope) support(v *theory.Variable, f theory.Formula, value bool) ([]theory.Object, bool) {
	switch f := f.(type) {
	case theory.Bool:
		return nil, bool(f) != value
	case theory.Iff:
		if !value { // one side is true
			return s.supportOfParts(v, theory.Operands(f), true, false)
		}
	case theory.Not:
		return s.support(v, f.Body, !value)
	case theory.And:
		return s.supportOfParts(v, f, value, value)
	case theory.Or:
		return s.supportOfParts(v, f, value, !value)
	case theory.Exists:
		return s.supportUnder(v, f.Vars, f.Body, value)
	case theory.Forall:
		return s.supportUnder(v, f.Vars, f.Body, value)
	case theory.AtLeast:
		if value && f.N > 0 {
			return s.supportUnder(v, f.Vars, f.Body, true)
		}
	case theory.Less:
		return nil, s.isSettled(f.Left) && s.isSettled(f.Right) && s.holds(f) != value
	case theory.Equal:
		if s.isSettled(f.Left) && s.isSettled(f.Right) {
			return nil, (s.value(f.Left) == s.value(f.Right)) != value
		} else if f.Right == (theory.None{}) && !mayBeNone(f.Left) {
			return nil, value
		} else if objects, ok := s.supportOfEquation(v, f.Left, f.Right, value); ok {
			return objects, true
		}
		return s.supportOfEquation(v, f.Right, f.Left, value)
	case theory.Atom:
		if value {
			return s.supportOfAtom(v, f)
		}
	case theory.Does:
		if value && f.Action != s.move.Action {
			return nil, true
		} else if place := slices.Index(f.Args, theory.Term(v)); value && place >= 0 {
			return []theory.Object{s.move.Args[place]}, true
		}
	case theory.Extension:
	}
	return nil, false
}

// excludes reports whether it can show that f is false under the current bindings, whatever the unbound variables
// are. It asks for the support of a variable that is not in f, which exists only in that case.
func (s *scope) excludes(f theory.Formula) bool {
	_, ok := s.support(nil, f, true)
	return ok
}

// supportOfParts is support for a connective that needs all of its parts to have the value or, if all is false, at
// least one.
func (s *scope) supportOfParts(v *theory.Variable, parts []theory.Formula, value, all bool) ([]theory.Object, bool) {
	var union []theory.Object
	for _, part := range parts {
		objects, ok := s.support(v, part, value)
		if ok == all {
			return objects, ok
		}
		union = append(union, objects...)
	}
	return slices.Compact(sorted(union)), !all
}

// supportUnder is support for a quantifier. No sort is empty, so either value is that of some instance. A number
// may be fixed only by way of that instance, as in exists u. P(u) & v = u + 1.
func (s *scope) supportUnder(v *theory.Variable, vars []*theory.Variable, body theory.Formula, value bool) ([]theory.Object, bool) {
	if objects, ok := s.support(v, body, value); ok || v == nil || !v.Sort.Numeric {
		return objects, ok
	}
	next, witnesses := s.firstSupported(vars, body, value)
	if next < 0 {
		return nil, false
	}
	var union []theory.Object
	for _, o := range witnesses {
		s.bind(vars[next], o)
		objects, ok := s.supportUnder(v, allBut(vars, next), body, value)
		s.unbind()
		if !ok {
			return nil, false
		}
		union = append(union, objects...)
	}
	return slices.Compact(sorted(union)), true
}

// firstSupported returns the place of the first of vars that has a support, or -1, and the members of its sort there.
func (s *scope) firstSupported(vars []*theory.Variable, f theory.Formula, value bool) (int, []theory.Object) {
	for i, v := range vars {
		if objects, ok := s.support(v, f, value); ok {
			return i, slices.DeleteFunc(objects, func(o theory.Object) bool { return !v.Sort.Has(o) })
		}
	}
	return -1, nil
}

// supportOfEquation is support for t = other, from what t is.
func (s *scope) supportOfEquation(v *theory.Variable, t, other theory.Term, value bool) ([]theory.Object, bool) {
	if apply, ok := t.(*theory.Apply); ok {
		if value && !mayBeNone(other) {
			return s.supportOfAtom(v, apply.Tuple(other))
		} else if !value && other == (theory.None{}) {
			return s.supportOfAtom(v, apply.Tuple(new(theory.Variable)))
		}
	} else if value && s.isSettled(other) {
		return s.solve(v, t, s.value(other))
	}
	return nil, false
}

// solve finds the v for which t is the target, if t is v with settled terms added or subtracted.
func (s *scope) solve(v *theory.Variable, t theory.Term, target theory.Object) ([]theory.Object, bool) {
	sum, ok := t.(*theory.Arithmetic)
	switch {
	case t == v:
		return []theory.Object{target}, true
	case !ok || target == theory.Nothing:
	case sum.Op == theory.Plus && s.isSettled(sum.Right):
		return s.solve(v, sum.Left, Compute(theory.Minus, target, s.value(sum.Right)))
	case sum.Op == theory.Plus && s.isSettled(sum.Left):
		return s.solve(v, sum.Right, Compute(theory.Minus, target, s.value(sum.Left)))
	case sum.Op == theory.Minus && s.isSettled(sum.Right):
		return s.solve(v, sum.Left, Compute(theory.Plus, target, s.value(sum.Right)))
	case sum.Op == theory.Minus && s.isSettled(sum.Left):
		return s.solve(v, sum.Right, Compute(theory.Minus, s.value(sum.Left), target))
	}
	return nil, false
}

// supportOfAtom is support for an atom to be true.
func (s *scope) supportOfAtom(v *theory.Variable, a theory.Atom) ([]theory.Object, bool) {
	if s.isSparse != nil && !s.isSparse(a.Fluent) {
		return nil, false
	} else if place := slices.Index(a.Args, theory.Term(v)); place >= 0 {
		return s.column(a, place), true
	}
	for place, arg := range a.Args {
		if _, solvable := s.solve(v, arg, theory.Integer(0)); solvable {
			var union []theory.Object
			for _, o := range s.column(a, place) {
				objects, _ := s.solve(v, arg, o)
				union = append(union, objects...)
			}
			return slices.Compact(sorted(union)), true
		}
	}
	return nil, !slices.ContainsFunc(a.Args, s.isUnsettled) && !s.facts.Has(s.fact(a))
}

// column lists the objects at a place of the facts that agree with the atom's settled arguments.
func (s *scope) column(a theory.Atom, place int) []theory.Object {
	prefix := a.Args[:slices.IndexFunc(a.Args, s.isUnsettled)]
	agrees := func(t theory.Term, o theory.Object) bool { return s.isUnsettled(t) || s.value(t) == o }
	var objects []theory.Object
	for _, f := range factsOf(s.facts, a.Fluent, s.tuple(prefix)...) {
		if slices.EqualFunc(a.Args, f.Args, agrees) {
			objects = append(objects, f.Args[place])
		}
	}
	slices.SortFunc(objects, theory.Object.Compare)
	return slices.Compact(objects)
}

// isSettled reports whether a term has a value here: its variables are bound, and the facts that it reads are sure.
func (s *scope) isSettled(t theory.Term) bool {
	switch t := t.(type) {
	case *theory.Variable:
		return slices.Contains(s.vars, t)
	case *theory.Arithmetic:
		return s.isSettled(t.Left) && s.isSettled(t.Right)
	case *theory.Apply:
		return s.isSparse == nil && !slices.ContainsFunc(t.Args, s.isUnsettled)
	case *theory.Count, *theory.Sum:
		return s.isSparse == nil && !slices.ContainsFunc(theory.Terms(theory.FreeVariables(theory.Reading(t))), s.isUnsettled)
	case *theory.Constant, theory.Number, theory.None:
	}
	return true
}

func (s *scope) isUnsettled(t theory.Term) bool { return !s.isSettled(t) }
