package reference

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// scope gives variables their values. An infinite sort is covered by finitely many cases: the
// objects that can be told apart, and one spare object, which stands for all the others.
type scope struct {
	present []theory.Object // every non-constant that may be in a fact or in the move
	facts   theory.World    // every fact that may be true
	// isSparse says which fluents have few facts, all of them in facts, so that a support may be read off
	// them. If it is nil, the facts are a world.
	isSparse func(*theory.Fluent) bool
	move     theory.Move
	vars     []*theory.Variable
	values   []theory.Object
	halt     halt
	work     *budget // may be nil
}

// spareAt is the spare object of the variable bound at the given depth.
func spareAt(sort *theory.Sort, depth int) theory.Object {
	return theory.Object{Sort: sort, Kind: theory.Anonymous, Index: -1 - depth}
}

func isSpare(o theory.Object) bool { return o.Kind == theory.Anonymous && o.Index < 0 }

// include makes present those of the objects that are no constants.
func (s *scope) include(objects ...theory.Object) {
	for _, o := range objects {
		if o.Kind != theory.Declared && !slices.Contains(s.present, o) {
			s.present = append(s.present, o)
		}
	}
}

// cases lists the values to try for the next variable to be bound, which is no number.
func (s *scope) cases(sort *theory.Sort) []theory.Object {
	cases := membersOf(sort, s.present)
	if sort.Finite {
		return cases
	}
	for depth, o := range s.values {
		if o == spareAt(sort, depth) {
			cases = append(cases, o)
		}
	}
	return append(cases, spareAt(sort, len(s.values)))
}

// membersOf lists the constants of a sort, then those of the others that belong to it.
func membersOf(sort *theory.Sort, others []theory.Object) []theory.Object {
	members := make([]theory.Object, 0, sort.Size()+len(others)+1)
	for place := range sort.Size() {
		members = append(members, sort.Member(place))
	}
	for _, o := range others {
		if o.Sort == sort {
			members = append(members, o)
		}
	}
	return members
}

func (s *scope) bind(v *theory.Variable, o theory.Object) {
	s.vars, s.values = append(s.vars, v), append(s.values, o)
}

func (s *scope) unbind() {
	s.vars, s.values = s.vars[:len(s.vars)-1], s.values[:len(s.values)-1]
}

// some binds vars to each case in turn until test succeeds, and reports whether it did. It may skip
// cases in which guard is false.
func (s *scope) some(vars []*theory.Variable, guard theory.Formula, test func() bool) bool {
	if len(vars) == 0 {
		return test()
	}
	if s.halt.isDue() {
		return true
	}
	// A variable that has a support goes first. So in x = y & y = C it is y, which then gives x a support.
	next, cases := s.firstSupported(vars, guard, true)
	v, rest := vars[max(next, 0)], allBut(vars, max(next, 0))
	try := func(o theory.Object) bool {
		s.bind(v, o)
		defer s.unbind()
		return s.some(rest, guard, test)
	}
	switch {
	case next >= 0:
		return slices.ContainsFunc(cases, try)
	case !v.Sort.Numeric:
		return slices.ContainsFunc(s.cases(v.Sort), try)
	}
	window := s.window(v, guard, true)
	for n := window.Low; n <= window.High; n++ {
		if s.halt.isDue() || s.work != nil && !s.work.Spend(groundingCost) || try(theory.Integer(n)) {
			return true
		}
	}
	return false
}

func allBut(vars []*theory.Variable, place int) []*theory.Variable {
	if place == 0 {
		return vars[1:]
	}
	return slices.Concat(vars[:place], vars[place+1:])
}

// each binds vars to each case in turn. It may skip cases in which guard is false.
func (s *scope) each(vars []*theory.Variable, guard theory.Formula, visit func()) {
	s.some(vars, guard, func() bool { visit(); return false })
}

// standsForMany reports whether the values of the last n variables stand for infinitely many tuples.
func (s *scope) standsForMany(n int) bool {
	for depth := len(s.values) - n; depth < len(s.values); depth++ {
		if o := s.values[depth]; o == spareAt(o.Sort, depth) {
			return true
		}
	}
	return false
}
