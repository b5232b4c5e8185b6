package inductive

import (
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
)

// holds is the condition under which a formula is true.
func (s *space) holds(f theory.Formula) ref {
	switch f := f.(type) {
	case theory.Atom:
		holds := never
		s.eachTuple(s.tuples[f.Fluent.Index], f.Args, always, func(fact *tuple, when ref) { holds = s.or(holds, s.and(when, fact.holds)) })
		return holds
	case theory.Equal:
		return s.compare(s.options(f.Left), s.options(f.Right), isEqual)
	case theory.Less:
		return s.compare(s.options(f.Left), s.options(f.Right), func(a, b object) bool {
			return reference.IsLess(toValue(a), toValue(b), f.OrEqual)
		})
	case theory.Does:
		return s.does(f)
	case theory.Not:
		return s.not(s.holds(f.Body))
	case theory.And:
		return s.connect(f, never)
	case theory.Or:
		return s.connect(f, always)
	case theory.Iff:
		left, right := s.holds(f.Left), s.holds(f.Right)
		return s.or(s.and(left, right), s.not(s.or(left, right)))
	case theory.Exists:
		return s.union(s.instances(f.Vars, f.Body, true))
	case theory.Forall:
		return s.joint(s.instances(f.Vars, f.Body, false))
	case theory.AtLeast:
		return s.compare(s.count(f.Vars, f.Body, max(f.N, 0)), sure(f.N), func(count, n object) bool { return count >= n })
	case theory.Extension:
		return s.extension(f)
	case theory.Bool:
	}
	if f.(theory.Bool) {
		return always
	}
	return never
}

// connect is a conjunction, which never decides, or a disjunction, which always does.
func (s *space) connect(parts []theory.Formula, decisive ref) ref {
	conditions := make([]ref, 0, 8)
	for _, part := range parts {
		c := s.holds(part)
		if c == decisive {
			return c
		}
		conditions = append(conditions, c)
	}
	if decisive == always {
		return s.union(conditions)
	}
	return s.joint(conditions)
}

// instances lists the conditions of a body under its bindings, but for some under which it never has the value.
func (s *space) instances(vars []*theory.Variable, body theory.Formula, value bool) (conditions []ref) {
	s.each(vars, body, value, func() {
		if c := s.holds(body); c > always || (c == always) == value {
			conditions = append(conditions, c)
		}
	})
	return conditions
}

func isEqual(a, b object) bool { return a == b }

func (s *space) compare(left, right []option, test func(a, b object) bool) ref {
	cases, partners := make([]ref, 0, 8), make([]ref, 0, 8)
	for i := 0; i < len(left) && s.meter.Spend(len(right)); i++ {
		partners = partners[:0]
		for _, r := range right {
			if test(left[i].value, r.value) {
				partners = append(partners, r.when)
			}
		}
		if len(partners) > 0 {
			cases = append(cases, s.and(left[i].when, s.union(partners)))
		}
	}
	return s.union(cases)
}

func (s *space) does(f theory.Does) ref {
	if f.Action != s.action {
		return never
	}
	does := always
	for i, arg := range f.Args {
		does = s.and(does, s.compare(s.options(arg), sure(s.args[i]), isEqual))
	}
	return does
}

func (s *space) extension(f theory.Extension) ref {
	var conditions []ref
	listed := map[*tuple]ref{}
	for _, args := range f.Tuples {
		s.eachTuple(s.tuples[f.Fluent.Index], args, always, func(fact *tuple, when ref) {
			listed[fact], conditions = s.or(listed[fact], when), append(conditions, s.or(s.not(when), fact.holds))
		})
	}
	for _, fact := range s.rows[f.Fluent.Index] {
		conditions = append(conditions, s.or(s.not(fact.holds), listed[fact]))
	}
	return s.joint(conditions)
}

func conjuncts(f theory.Formula) (all []theory.Formula) {
	and, ok := f.(theory.And)
	if !ok {
		return []theory.Formula{f}
	}
	for _, part := range and {
		all = append(all, conjuncts(part)...)
	}
	return all
}
