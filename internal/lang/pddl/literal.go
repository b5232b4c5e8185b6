package pddl

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

// Absent is the Index of the fluent of a fact that is true in no world, and for which the theory has no place: its
// predicate is unused, or an argument is outside its sort.
const Absent = -1

// Literal reads (p a), which says that its fact holds, or (not (p a)). Its error is a source.Errors.
func (t *Task) Literal(text string) (fact theory.Fact, holds bool, err error) {
	r := reader{model: model{objects: t.objects, predicates: t.predicates}, isQuery: true}
	file := &source.File{Name: "literal", Text: source.Plain(text)}
	lists, ok := r.lists(file, 0, len(file.Text))
	if ok && len(lists) != 1 {
		r.errs.Errorf(source.Pos{File: file}, "expected one literal, such as (at a) or (not (at a))")
	} else if ok {
		n := lists[0]
		if holds = n.head() != "not" || len(n.items) != 2; !holds {
			n = n.items[1]
		}
		if atom, isAtom := r.atom(n, "a literal"); isAtom {
			return t.fact(atom), holds, nil
		}
	}
	return theory.Fact{}, false, r.errs.Err()
}

func (t *Task) fact(atom formula) theory.Fact {
	args := seq.Map(atom.terms, func(o *term) theory.Object { return t.constants[o.name] })
	f := t.fluents[atom.predicate]
	if f == nil || !slices.EqualFunc(f.Params, args, func(p *theory.Variable, o theory.Object) bool { return p.Sort.Has(o) }) {
		f = &theory.Fluent{Name: t.names[atom.predicate.name], Index: Absent, Rigid: true}
	}
	return theory.Fact{Fluent: f, Args: args}
}
