package reference

import (
	"cmp"
	"maps"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// necessaryFor returns conditions that the arguments of head meet whenever it and the flat sentences are true.
// There is one for each place where a sentence lists its fluent, or applies it: a relation to variables alone, or a
// function to anything.
func necessaryFor(head theory.Atom, sentences theory.And) (conditions theory.And) {
	for _, sentence := range sentences {
		for f := range theory.Subformulas(sentence) {
			in := instantiation{head: head, terms: map[theory.Term]theory.Term{}}
			if e, ok := f.(theory.Extension); ok && e.Fluent == head.Fluent && hasWideVariable(theory.Arguments(e)) {
				conditions = append(conditions, in.consequence(sentence, true))
			}
			a, ok := f.(theory.Atom)
			if !ok || a.Fluent != head.Fluent {
				continue
			}
			for place, arg := range a.Args {
				if _, isVariable := arg.(*theory.Variable); isVariable {
					in.terms[arg] = head.Args[place]
				}
			}
			if len(a.Args) > 0 && len(in.terms) == len(a.Args) || a.Fluent.IsFunction {
				conditions = append(conditions, in.consequence(sentence, true))
			}
		}
	}
	return conditions
}

// instantiation puts the arguments of an atom, which is supposed true, for some universal variables.
type instantiation struct {
	head  theory.Atom
	terms map[theory.Term]theory.Term // by variable
}

// consequence returns a formula, with no quantifier but exists, that is true whenever f has the value. It is meant
// for support, which never evaluates a count, and so counts are left as they are.
func (in instantiation) consequence(f theory.Formula, value bool) theory.Formula {
	same := func(f theory.Formula) theory.Formula { return in.consequence(f, value) }
	switch f := f.(type) {
	case theory.Bool:
		return theory.Bool(bool(f) == value)
	case theory.Atom:
		return in.ofAtom(theory.Atom{Fluent: f.Fluent, Args: seq.Map(f.Args, in.term)}, value)
	case theory.Equal, theory.Less:
		if value {
			return theory.MapTerms(f, in.term)
		}
		return theory.Not{Body: theory.MapTerms(f, in.term)}
	case theory.Not:
		return in.consequence(f.Body, !value)
	case theory.And:
		return connect(value, seq.Map(f, same))
	case theory.Or:
		return connect(!value, seq.Map(f, same))
	case theory.Iff:
		return theory.Or{
			theory.And{in.consequence(f.Left, true), same(f.Right)},
			theory.And{in.consequence(f.Left, false), in.consequence(f.Right, !value)},
		}
	case theory.Forall:
		return in.ofQuantifier(f.Vars, value, f.Body, value)
	case theory.Exists:
		return in.ofQuantifier(f.Vars, !value, f.Body, value)
	case theory.Extension:
		if value && f.Fluent == in.head.Fluent {
			return theory.Or(seq.Map(f.Tuples, func(tuple []theory.Term) theory.Formula { return in.begins(seq.Map(tuple, in.term)) }))
		}
	case theory.Does, theory.AtLeast:
	}
	return theory.Bool(true)
}

func (in instantiation) ofAtom(a theory.Atom, value bool) theory.Formula {
	isHead := a.Fluent == in.head.Fluent
	switch {
	case isHead && slices.Equal(a.Args, in.head.Args):
		return theory.Bool(value)
	case isHead && a.Fluent.IsFunction && value: // at one place there is one value
		return theory.Or{theory.Not{Body: in.begins(a.Args[:len(a.Args)-1])}, in.begins(a.Args)}
	case isHead && a.Fluent.IsFunction:
		return theory.Not{Body: in.begins(a.Args)}
	case value:
		return a
	}
	return theory.Bool(true)
}

// begins says that the head's first arguments are the terms.
func (in instantiation) begins(terms []theory.Term) theory.Formula {
	var all theory.And
	for i, t := range terms {
		if t != in.head.Args[i] {
			all = append(all, theory.Equal{Left: in.head.Args[i], Right: t})
		}
	}
	return all
}

// ofQuantifier is the consequence of the body having the value for all or, unless isUniversal, for some values.
func (in instantiation) ofQuantifier(vars []*theory.Variable, isUniversal bool, body theory.Formula, value bool) theory.Formula {
	var unless theory.Or // cases in which the instance says nothing
	if !isUniversal {
		in.terms = maps.Clone(in.terms)
		for _, v := range vars {
			delete(in.terms, v)
		}
	}
	var open []*theory.Variable
	for _, v := range vars {
		if place, ok := in.placeDefining(v, body); ok && !isUniversal && value {
			unless = append(unless, theory.Not{Body: in.begins(seq.Map(place, in.term))})
			in.terms[v] = in.head.Args[len(place)]
		}
		if t, ok := in.terms[v]; !ok {
			open = append(open, v)
		} else if isUniversal && !isAlwaysIn(t, v.Sort) {
			low, high := theory.Number(v.Sort.Range.Low), theory.Number(v.Sort.Range.High)
			unless = append(unless, theory.Less{Left: t, Right: low}, theory.Less{Left: high, Right: t})
		}
	}
	return theory.Exists{Vars: open, Body: append(unless, in.consequence(body, value))}
}

// placeDefining finds the arguments at which the body says that v is the value of the head's function. They have no
// variable that is yet to be instantiated.
func (in instantiation) placeDefining(v *theory.Variable, body theory.Formula) ([]theory.Term, bool) {
	if !in.head.Fluent.IsFunction {
		return nil, false
	}
	isOpen := func(u *theory.Variable) bool { return in.terms[u] == nil }
	for _, f := range conjuncts(body) {
		if a, ok := f.(theory.Atom); ok && a.Fluent == in.head.Fluent && a.Args[len(a.Args)-1] == v {
			place := a.Args[:len(a.Args)-1]
			return place, !slices.ContainsFunc(theory.FreeVariables(theory.Reading(place...)), isOpen)
		}
	}
	return nil, false
}

func (in instantiation) term(t theory.Term) theory.Term {
	if a, ok := t.(*theory.Arithmetic); ok {
		return &theory.Arithmetic{Op: a.Op, Left: in.term(a.Left), Right: in.term(a.Right)}
	}
	return cmp.Or(in.terms[t], t)
}

func connect(all bool, parts []theory.Formula) theory.Formula {
	if all {
		return theory.And(parts)
	}
	return theory.Or(parts)
}
