package pddl

import (
	"cmp"
	"maps"
	"slices"

	"ken.example/ken/internal/support/seq"
)

func (r *reader) formula(n node) formula {
	f := r.condition(n)
	f.span = cmp.Or(f.span, n.span)
	return f
}

// condition reads a formula. Only its atoms and the parts of the result get a span.
func (r *reader) condition(n node) formula {
	if n.isList() && len(n.items) == 0 {
		return formula{}
	}
	switch n.head() {
	case "and":
		return join(and, seq.Map(n.items[1:], r.formula)...)
	case "or":
		return join(or, seq.Map(n.items[1:], r.formula)...)
	case "not":
		if r.operands(n, 1) {
			return negate(r.formula(n.items[1]))
		}
	case "imply":
		if r.operands(n, 2) {
			return formula{op: imply, parts: seq.Map(n.items[1:], r.formula)}
		}
	case "forall":
		return r.quantified(n, forall, formula{})
	case "exists":
		return r.quantified(n, exists, falsehood)
	case "=":
		if slices.ContainsFunc(n.items, node.isList) {
			r.refuse(n.items[0], "numeric conditions")
		} else if terms, ok := r.terms(n.items[1:]); r.operands(n, 2) && ok {
			return formula{op: equal, terms: terms}
		}
	default:
		if atom, ok := r.atom(n, "a condition"); ok {
			return atom
		}
	}
	return formula{}
}

func (r *reader) quantified(n node, op connective, overNothing formula) formula {
	if !r.operands(n, 2) {
		return formula{}
	}
	vars, leave := r.bind(n.items[1])
	defer leave()
	body := r.formula(n.items[2])
	switch {
	case len(vars) == 0:
		return body
	case hasEmptyRange(vars):
		return overNothing
	}
	return formula{op: op, terms: vars, parts: []formula{body}}
}

var operators = []string{"and", "or", "not", "imply", "forall", "exists", "=", "when", "oneof", "unknown", "increase"}

// atom reads a predicate with its arguments. place names the context, for the error if n is a connective and not an
// atom.
func (r *reader) atom(n node, place string) (formula, bool) {
	if n.head() == "" {
		r.errorf(n, "expected an atom such as (at a), found %s", n)
		return formula{}, false
	}
	name, args := n.items[0], n.items[1:]
	p := r.predicates.byName[name.word]
	switch {
	case (name.word == "at" || name.word == "over") && len(args) == 2 && args[1].isList():
		r.refuse(name, "timed initial literals or durative actions")
	case p != nil:
		if !r.isQuery {
			r.noteImplied(p, args)
		}
		terms, ok := r.terms(args)
		atom := formula{span: n.span, op: atomic, predicate: p, terms: terms}
		if !r.takes(name, len(p.params), len(args)) || !ok {
			return atom, false
		}
		if !r.isQuery {
			r.noteArguments(n, atom)
		}
		return atom, true
	case name.word == "=" && slices.ContainsFunc(args, node.isList):
		r.refuse(name, "numeric conditions")
	case slices.Contains(operators, name.word):
		r.errorf(name, "%s cannot be used in %s", name, place)
	case !r.refuses(name):
		r.undeclared(name, "predicate", maps.Keys(r.predicates.byName))
	}
	return formula{}, false
}

func (r *reader) terms(items []node) ([]*term, bool) {
	terms := seq.Map(items, r.term)
	return terms, !slices.Contains(terms, nil)
}

func (r *reader) term(n node) *term {
	if v := r.scope[n.word]; v != nil {
		return v
	} else if o := r.objects.byName[n.word]; o != nil {
		if r.inAction {
			o.inAction = true
		}
		return o
	}
	switch {
	case r.implied.byName[n.word] != nil:
		return r.implied.byName[n.word]
	case n.isList():
		r.errorf(n, "expected an object or a variable, found %s", n)
	case n.word[0] == '?':
		r.errorf(n, "the variable %s is not bound", n).WithHint("add it to :parameters, or to a forall or exists around it")
	case r.lacksProblem && r.scope["?"+n.word] == nil:
		return &term{name: n.word, span: n.span, types: []string{rootType}}
	case r.scope["?"+n.word] != nil:
		r.errorf(n, "there is no object %s", n).WithHint("did you mean `?" + n.word + "`?")
	default:
		r.undeclared(n, "object", maps.Keys(r.objects.byName))
	}
	return nil
}

func (r *reader) effects(n node) []effect {
	if n.isList() && len(n.items) == 0 {
		return nil
	}
	switch n.head() {
	case "and":
		return slices.Concat(seq.Map(n.items[1:], r.effects)...)
	case "oneof":
		branches := seq.Map(r.alternatives(n), r.effects)
		if len(branches) < 2 {
			return slices.Concat(branches...)
		}
		return []effect{{span: n.span, kind: choice, branches: branches}}
	case "when":
		if r.operands(n, 2) {
			return []effect{{span: n.span, kind: conditional, formula: r.formula(n.items[1]), branches: seq.Map(n.items[2:], r.effects)}}
		}
	case "forall":
		if r.operands(n, 2) {
			return r.universal(n)
		}
	case "not":
		if r.operands(n, 1) {
			atom, _ := r.atom(n.items[1], "a negated effect")
			r.refuseDerived(atom, "an effect")
			return []effect{{span: n.span, formula: negate(atom)}}
		}
	default:
		if n.head() == "increase" && (r.predicates.byName["increase"] == nil || slices.ContainsFunc(n.items, node.isList)) {
			return r.increase(n)
		}
		atom, _ := r.atom(n, "an effect")
		r.refuseDerived(atom, "an effect")
		return []effect{{span: n.span, formula: atom}}
	}
	return nil
}

func (r *reader) alternatives(oneOf node) []node {
	if len(oneOf.items) == 1 {
		r.errorf(oneOf, "this oneof has nothing to choose from")
	}
	return oneOf.items[1:]
}

func (r *reader) universal(n node) []effect {
	vars, leave := r.bind(n.items[1])
	defer leave()
	effects := r.effects(n.items[2])
	switch {
	case len(vars) == 0:
		return effects
	case hasEmptyRange(vars):
		return nil
	}
	return []effect{{span: n.span, kind: universal, vars: vars, branches: [][]effect{effects}}}
}
