package reference

import "ken.example/ken/internal/lang/theory"

// window is support for a number that has none: an interval of its sort in which it must be.
func (s *scope) window(v *theory.Variable, f theory.Formula, value bool) theory.Interval {
	switch f := f.(type) {
	case theory.Not:
		return s.window(v, f.Body, !value)
	case theory.And:
		return s.windowOfParts(v, f, value, value)
	case theory.Or:
		return s.windowOfParts(v, f, value, !value)
	case theory.Exists:
		return s.windowUnder(v, f.Vars, f.Body, value)
	case theory.Forall:
		return s.windowUnder(v, f.Vars, f.Body, value)
	case theory.Less:
		if f.Left == v && s.isSettled(f.Right) {
			return beside(v.Sort.Range, s.value(f.Right), value)
		} else if f.Right == v && s.isSettled(f.Left) {
			return beside(v.Sort.Range, s.value(f.Left), !value)
		}
	case theory.Equal:
		for _, sides := range [][2]theory.Term{{f.Left, f.Right}, {f.Right, f.Left}} {
			if count, ok := sides[1].(*theory.Count); ok && value && sides[0] == v && s.readsOnlySparse(count) {
				return meet(v.Sort.Range, theory.Interval{High: s.mostInstances(count)})
			}
		}
	case theory.Bool, theory.Atom, theory.Extension, theory.Does, theory.Iff, theory.AtLeast:
	}
	objects, ok := s.support(v, f, value)
	if !ok {
		return v.Sort.Range
	}
	window := noNumbers
	for _, o := range objects {
		if v.Sort.Has(o) {
			window = hull(window, theory.Interval{Low: o.Index, High: o.Index})
		}
	}
	return window
}

// readsOnlySparse reports whether a count is over finite sorts, and all the facts that it may read are listed.
func (s *scope) readsOnlySparse(c *theory.Count) bool {
	for f := range theory.FluentsOf(c.Body) {
		if s.isSparse == nil || !s.isSparse(f) {
			return false
		}
	}
	return allFinite(c.Vars)
}

// mostInstances is how many tuples of a count are not plainly false.
func (s *scope) mostInstances(c *theory.Count) (n int) {
	s.each(c.Vars, c.Body, func() { n++ })
	return n
}

// beside is the part of an interval that is up to a limit, or else from it on. If the limit is none, it is the whole.
func beside(i theory.Interval, limit theory.Object, upTo bool) theory.Interval {
	switch {
	case limit == theory.Nothing:
	case upTo:
		i.High = min(i.High, limit.Index)
	default:
		i.Low = max(i.Low, limit.Index)
	}
	return i
}

func (s *scope) windowOfParts(v *theory.Variable, parts []theory.Formula, value, all bool) theory.Interval {
	window, join := noNumbers, hull
	if all {
		window, join = v.Sort.Range, meet
	}
	for _, part := range parts {
		window = join(window, s.window(v, part, value))
	}
	return window
}

func (s *scope) windowUnder(v *theory.Variable, vars []*theory.Variable, body theory.Formula, value bool) theory.Interval {
	next, witnesses := s.firstSupported(vars, body, value)
	if next < 0 {
		return s.window(v, body, value)
	}
	window := noNumbers
	for _, o := range witnesses {
		s.bind(vars[next], o)
		window = hull(window, s.windowUnder(v, allBut(vars, next), body, value))
		s.unbind()
	}
	return window
}
