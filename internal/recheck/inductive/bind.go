package inductive

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// scope gives variables their values.
type scope struct {
	bindings []binding
	known    []int // by Sort.Index, how many objects are told apart; the next is the spare that stands for all others
	spares   int   // how many variables are bound to a spare that they introduced

	// In a successor state axiom, the step that is being taken.
	action *theory.Action
	args   []object
}

type binding struct {
	variable *theory.Variable
	object   object
}

// plain returns the value of a literal or a bound variable.
func (s *scope) plain(t theory.Term) (object, bool) {
	if v, ok := t.(*theory.Variable); ok {
		for _, b := range slices.Backward(s.bindings) {
			if b.variable == v {
				return b.object, true
			}
		}
		return none, false
	}
	o, ok := theory.Literal(t)
	return fromValue(o), ok
}

// isClosed reports whether a term plainly has no variable that is unbound.
func (s *scope) isClosed(t theory.Term) bool {
	if parts := theory.Subterms(t); len(parts) > 0 {
		_, isSum := t.(*theory.Sum)
		return !isSum && !slices.ContainsFunc(parts, func(part theory.Term) bool { return !s.isClosed(part) })
	}
	_, isApply := t.(*theory.Apply)
	_, isPlain := s.plain(t)
	return isApply || isPlain
}

// each visits the bindings of some variables, skipping only some under which the guard has the value in no world.
func (s *space) each(vars []*theory.Variable, guard theory.Formula, value bool, visit func()) {
	if len(vars) == 0 {
		visit()
		return
	}
	v, sort := vars[0], vars[0].Sort
	try := func(o object) {
		isNew := !sort.Finite && o == s.known[sort.Index]
		if isNew {
			s.known[sort.Index]++
			s.spares++
		}
		s.bindings = append(s.bindings, binding{variable: v, object: o})
		s.each(vars[1:], guard, value, visit)
		s.bindings = s.bindings[:len(s.bindings)-1]
		if isNew {
			s.known[sort.Index]--
			s.spares--
		}
	}
	if objects, ok := s.candidates(v, guard, value); ok {
		for _, o := range objects {
			if has(sort, o) && s.meter.Spend(1) {
				try(o)
			}
		}
		return
	}
	first, last := sort.Range.Low, sort.Range.Low+sort.Size()-1
	if !sort.Finite {
		last = s.known[sort.Index]
	}
	for o := first; o <= last && s.meter.Spend(1); o++ {
		try(o)
	}
}

// candidates lists, once each, objects among which v must be for f to have a value in some world, whatever the other
// unbound variables are. It reports false if it knows of no such list.
func (s *space) candidates(v *theory.Variable, f theory.Formula, value bool) ([]object, bool) {
	switch f := f.(type) {
	case theory.Bool:
		return nil, bool(f) != value
	case theory.Not:
		return s.candidates(v, f.Body, !value)
	case theory.And:
		return s.candidatesOfParts(v, f, value, value)
	case theory.Or:
		return s.candidatesOfParts(v, f, value, !value)
	case theory.Exists: // no sort is empty, so either value of a quantifier is that of some instance
		return s.candidates(v, f.Body, value)
	case theory.Forall:
		return s.candidates(v, f.Body, value)
	case theory.Atom:
		if value {
			return s.column(v, f)
		}
	case theory.Equal:
		if objects, ok := s.solutions(v, f.Left, f.Right, value); ok {
			return objects, true
		}
		return s.solutions(v, f.Right, f.Left, value)
	case theory.Does:
		if value && f.Action != s.action {
			return nil, true
		} else if place := slices.Index(f.Args, theory.Term(v)); value && place >= 0 {
			return s.args[place : place+1], true
		}
	case theory.Less, theory.Iff, theory.AtLeast, theory.Extension:
	}
	return nil, false
}

// candidatesOfParts is for a connective that needs all its parts to have the value or, if not all, at least one.
func (s *space) candidatesOfParts(v *theory.Variable, parts []theory.Formula, value, all bool) (objects []object, found bool) {
	for _, part := range parts {
		switch some, ok := s.candidates(v, part, value); {
		case !all && !ok:
			return nil, false
		case !all:
			objects = append(objects, some...)
		case ok && (!found || len(some) < len(objects)):
			objects, found = some, true
		}
	}
	if all {
		return objects, found
	}
	slices.Sort(objects)
	return slices.Compact(objects), true
}

// solutions is candidates for t = other, going by what t is.
func (s *space) solutions(v *theory.Variable, t, other theory.Term, value bool) (objects []object, found bool) {
	if value && t == v && s.isClosed(other) {
		for _, o := range s.options(other) {
			objects = append(objects, o.value)
		}
		return objects, true
	} else if apply, ok := t.(*theory.Apply); ok {
		if o, isPlain := s.plain(other); isPlain && value && o != none {
			return s.column(v, apply.Tuple(other))
		} else if isPlain && !value && o == none {
			return s.column(v, theory.Atom{Fluent: apply.Function, Args: apply.Args})
		}
	}
	return nil, false
}

// column names an index of a fluent's rows: from the object at one place to those at another. If the places are the
// same, all are under none.
type column struct{ fluent, by, place int }

// column is candidates for an atom to be true. It goes by the bound argument that leaves the fewest.
func (s *space) column(v *theory.Variable, a theory.Atom) ([]object, bool) {
	place := slices.Index(a.Args, theory.Term(v))
	if place < 0 {
		return nil, false
	}
	objects := s.index(column{fluent: a.Fluent.Index, by: place, place: place})[none]
	for by, arg := range a.Args {
		if o, ok := s.plain(arg); ok {
			if some := s.index(column{fluent: a.Fluent.Index, by: by, place: place})[o]; len(some) < len(objects) {
				objects = some
			}
		}
	}
	return objects, true
}

func (s *space) index(c column) map[object][]object {
	index, ok := s.columns[c]
	if ok {
		return index
	}
	index = map[object][]object{}
	for _, row := range s.rows[c.fluent] {
		key := none
		if c.by != c.place {
			key = row.args[c.by]
		}
		index[key] = append(index[key], row.args[c.place])
	}
	for key, objects := range index {
		slices.Sort(objects)
		index[key] = slices.Compact(objects)
	}
	s.columns[c] = index
	return index
}
