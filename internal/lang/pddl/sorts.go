package pddl

import (
	"slices"

	"ken.example/ken/internal/support/unionfind"
)

// Types may overlap and atoms may ignore them, but sorts are disjoint and strict. So a sort is a class
// of the objects that can meet in one variable or in one argument of a predicate.

// class is an element of a union-find structure. The zero class is alone.
type class = unionfind.Node[struct{}]

// sort returns the class that a term's values come from.
func (t *term) sort() *class {
	if t.over != nil {
		return t.over.class.Find()
	}
	return t.class.Find()
}

// sorter merges classes, and notes what the task uses.
type sorter struct{ extents []*extent }

// inferSorts returns the ranges of all variables.
func inferSorts(m *model) []*extent {
	var s sorter
	first := map[string]*term{}
	for _, o := range m.objects.all {
		if first[o.types[0]] == nil {
			first[o.types[0]] = o
		}
		first[o.types[0]].class.Union(&o.class)
	}
	for _, a := range m.possibleActions() {
		s.bind(a.params)
		s.formula(formula{op: and, parts: a.observed})
		s.formula(a.pre)
		s.effects(a.effects)
	}
	for _, f := range m.init.facts.all {
		s.formula(f.atom)
	}
	s.formula(m.goal)
	for _, p := range m.predicates.all {
		for _, r := range p.rules {
			s.bind(r.vars)
			s.formula(formula{op: atomic, predicate: p, terms: r.vars})
			s.formula(r.body)
		}
	}
	for _, f := range m.functions.all {
		for _, v := range f.values.all {
			if f.used {
				s.formula(v.place)
			}
		}
	}
	extents := distinct(s.extents)
	for _, e := range extents {
		for _, o := range e.members {
			e.class.Union(&o.class)
		}
	}
	return extents
}

// possibleActions leaves out those with a parameter whose type has no object.
func (m *model) possibleActions() []*action {
	return slices.DeleteFunc(slices.Clone(m.actions), func(a *action) bool { return hasEmptyRange(a.params) })
}

func (s *sorter) bind(vars []*term) {
	for _, v := range vars {
		s.extents = append(s.extents, v.over)
	}
}

func (s *sorter) formula(f formula) {
	f.walk(func(f formula) {
		switch f.op {
		case forall, exists:
			s.bind(f.terms)
		case atomic, valued:
			f.predicate.used = true
			for i, t := range f.terms {
				f.predicate.classes[i].Union(t.sort())
			}
		}
	})
}

func (s *sorter) effects(effects []effect) {
	walkEffects(effects, func(e effect) {
		s.bind(e.vars)
		s.formula(e.formula)
		if e.kind == change {
			e.formula.unsigned().predicate.changed = true
		}
	})
}
