package inductive

import (
	"cmp"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
)

// option is a value that a term has under a condition. The conditions of a term's options partition the worlds.
type option struct {
	value object
	when  ref
}

func sure(value object) []option { return []option{{value: value, when: always}} }

func fromValue(o theory.Object) object {
	if o == theory.Nothing {
		return none
	}
	return o.Index
}

// toValue needs a number or none.
func toValue(o object) theory.Object {
	if o == none {
		return theory.Nothing
	}
	return theory.Integer(o)
}

// options lists the values of a term, once each.
func (s *space) options(t theory.Term) []option {
	switch t := t.(type) {
	case *theory.Apply:
		return s.apply(t)
	case *theory.Arithmetic:
		return s.combine(s.options(t.Left), s.options(t.Right), func(a, b object) object {
			return fromValue(reference.Compute(t.Op, toValue(a), toValue(b)))
		})
	case *theory.Count:
		return s.count(t.Vars, t.Body, theory.Infinity)
	case *theory.Sum:
		var addends [][]option
		s.each(t.Vars, theory.Bool(true), true, func() { addends = append(addends, s.options(t.Body)) })
		return s.total(addends, func(sum, addend object) object {
			if addend == none {
				return sum
			}
			return sum + addend
		})
	case *theory.Variable, *theory.Constant, theory.Number, theory.None:
	}
	o, _ := s.plain(t)
	return sure(o)
}

// eachTuple visits the ways in which terms may extend a tuple within a condition.
func (s *space) eachTuple(t *tuple, terms []theory.Term, when ref, visit func(t *tuple, when ref)) {
	if when == never || !s.meter.Spend(1) {
		return
	} else if len(terms) == 0 {
		visit(t, when)
	} else if o, ok := s.plain(terms[0]); ok {
		s.eachTuple(s.extend(t, o), terms[1:], when, visit)
	} else {
		for _, o := range s.options(terms[0]) {
			s.eachTuple(s.extend(t, o.value), terms[1:], s.and(when, o.when), visit)
		}
	}
}

func (s *space) apply(t *theory.Apply) []option {
	var options []option
	s.eachTuple(s.tuples[t.Function.Index], t.Args, always, func(place *tuple, when ref) {
		if place.options == nil {
			var defined []ref
			for _, fact := range place.values {
				place.options, defined = append(place.options, option{value: fact.args[len(t.Args)], when: fact.holds}), append(defined, fact.holds)
			}
			place.options = s.merge(append(place.options, option{value: none, when: s.not(s.union(defined))}))
		}
		for _, o := range place.options {
			options = append(options, option{value: o.value, when: s.and(when, o.when)})
		}
	})
	return s.merge(options)
}

// merge leaves one option for each value that is possible, in ascending order.
func (s *space) merge(options []option) []option {
	options = slices.DeleteFunc(options, func(o option) bool { return o.when == never })
	slices.SortFunc(options, func(a, b option) int { return cmp.Compare(a.value, b.value) })
	merged, same := options[:0], make([]ref, 0, 8)
	for i, o := range options {
		if same = append(same, o.when); i+1 == len(options) || options[i+1].value != o.value {
			merged, same = append(merged, option{value: o.value, when: s.union(same)}), same[:0]
		}
	}
	return merged
}

func (s *space) combine(left, right []option, op func(a, b object) object) (options []option) {
	for i := 0; i < len(left) && s.meter.Spend(len(right)); i++ {
		for _, r := range right {
			options = append(options, option{value: op(left[i].value, r.value), when: s.and(left[i].when, r.when)})
		}
	}
	return s.merge(options)
}

// count is how many tuples satisfy the body, up to enough. A tuple with a new spare stands for infinitely many.
func (s *space) count(vars []*theory.Variable, body theory.Formula, enough int) []option {
	var addends [][]option
	spares := s.spares
	s.each(vars, body, true, func() {
		if holds := s.holds(body); holds != never && s.spares > spares {
			addends = append(addends, s.either(holds, theory.Infinity))
		} else if holds != never {
			addends = append(addends, s.either(holds, 1))
		}
	})
	return s.total(addends, func(sum, addend object) object { return sum + min(addend, enough-sum) })
}

// either is n under a condition, and otherwise 0.
func (s *space) either(when ref, n int) []option {
	return []option{{value: n, when: when}, {value: 0, when: s.not(when)}}
}

// total adds from the bottom level up, so that each addend only puts nodes on top.
func (s *space) total(addends [][]option, plus func(sum, addend object) object) []option {
	if s.meter.Err() != nil {
		return nil
	}
	slices.SortStableFunc(addends, func(a, b []option) int { return int(s.level(b[0].when) - s.level(a[0].when)) })
	sum := sure(0)
	for _, addend := range addends {
		sum = s.combine(sum, addend, plus)
	}
	return sum
}
