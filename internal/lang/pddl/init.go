package pddl

import (
	"slices"
	"strings"

	"ken.example/ken/internal/support/seq"
)

// initial reads the items of :init.
func (r *reader) initial(items []node) {
	for _, n := range items {
		switch head := n.head(); {
		case n.isList() && len(n.items) == 0:
		case head == "and":
			r.initial(n.items[1:])
		case head == "oneof":
			r.oneOf(n)
		case head == "or":
			r.clause(n)
		case head == "=" && len(n.items) > 1 && (n.items[1].isList() || r.functions.byName[n.items[1].word] != nil):
			r.initialValue(n)
		case len(n.items) < 2 || !n.items[1].isList():
			r.certain(n)
		case head == "invariant", head == "at-least-one", head == "at-most-one", head == "exactly-one":
			r.invariant(n)
		case head == "unknown":
			for _, item := range n.items[1:] {
				if l, ok := r.literal(item, "unknown"); ok {
					l.uncertain = true
				}
			}
		default:
			r.certain(n)
		}
	}
}

// invariant reads a constraint of K-replanner, for which a plain invariant is a clause. An atom that clauses only deny is
// false there, and its benchmarks rely on that.
func (r *reader) invariant(n node) {
	var literals []literal
	isClause := n.head() == "invariant" || n.head() == "at-least-one"
	for _, item := range n.items[1:] {
		if l, ok := r.literal(item, n.head()); ok {
			l.uncertain, literals = l.uncertain || !l.negated || !isClause, append(literals, l)
		}
	}
	literals = distinct(literals)
	constraint := join(or, seq.Map(literals, literal.formula)...)
	switch n.head() {
	case "exactly-one":
		r.init.oneOfs = append(r.init.oneOfs, oneOf{span: n.span, literals: literals})
		return
	case "at-most-one":
		constraint = atMostOne(seq.Map(literals, literal.formula))
	}
	constraint.span = n.span
	r.init.clauses = append(r.init.clauses, constraint)
}

func (r *reader) certain(n node) {
	l, ok := r.literal(n, "this part of :init")
	if !ok {
		return
	}
	l.listed, l.denied = l.listed || !l.negated, l.denied || l.negated
	if l.listed && l.denied {
		r.errorf(n, ":init says both that (%s) is true and that it is false", key(l.atom))
	}
}

func (r *reader) literal(n node, place string) (literal, bool) {
	if n.head() == "not" {
		if !r.operands(n, 1) {
			return literal{}, false
		}
		l, ok := r.literal(n.items[1], place)
		return literal{fact: l.fact, negated: !l.negated}, ok
	}
	atom, ok := r.atom(n, place)
	if !ok {
		return literal{}, false
	}
	return literal{fact: r.fact(atom)}, true
}

// key identifies a ground atom.
func key(atom formula) string {
	words := append(make([]string, 0, 8), atom.predicate.name) // most fit, and then stay on the stack
	for _, t := range atom.terms {
		words = append(words, t.name)
	}
	return strings.Join(words, " ")
}

func (r *reader) fact(atom formula) *fact {
	name := key(atom)
	f := r.init.facts.byName[name]
	if f == nil {
		r.refuseDerived(atom, ":init")
		f = &fact{atom: atom}
		r.init.facts.add(name, f)
	}
	return f
}

func (r *reader) clause(n node) {
	if at, found := quantifierIn(n); found {
		r.errorf(at, "%s cannot be used in :init", at)
		return
	}
	clause := r.formula(n)
	clause.span = n.span // even if it has only one part
	clause.walk(func(f formula) {
		if f.op == atomic {
			r.fact(f).uncertain = true
		}
	})
	r.init.clauses = append(r.init.clauses, clause)
}

func quantifierIn(n node) (node, bool) {
	if head := n.head(); head == "forall" || head == "exists" {
		return n.items[0], true
	}
	for _, item := range n.items {
		if at, found := quantifierIn(item); found {
			return at, true
		}
	}
	return node{}, false
}

func (r *reader) oneOf(n node) {
	alternatives := seq.Map(r.alternatives(n), func(item node) []literal { return distinct(r.conjunction(item)) })
	literals := distinct(slices.Concat(alternatives...))
	facts := map[*fact]bool{}
	for _, l := range literals {
		l.uncertain, facts[l.fact] = true, true
	}
	if !slices.ContainsFunc(alternatives, func(a []literal) bool { return len(a) != 1 }) {
		r.init.oneOfs = append(r.init.oneOfs, oneOf{span: n.span, literals: literals})
		return
	}
	hasNegation := slices.ContainsFunc(literals, func(l literal) bool { return l.negated })
	cases := make([][]*fact, len(alternatives))
	for i, alternative := range alternatives {
		mentioned := map[*fact]bool{}
		for _, l := range alternative {
			mentioned[l.fact] = true
			if !l.negated {
				cases[i] = append(cases[i], l.fact)
			}
		}
		// "The other atoms are false" and "the other alternatives are false" agree only on full descriptions.
		if hasNegation && (len(mentioned) != len(facts) || len(alternative) != len(facts)) {
			r.errorf(n.items[i+1], "a oneof of conjunctions that uses not is ambiguous unless each has every atom once").
				WithHint("leave out the negated atoms: those that the chosen conjunction lacks are false")
			return
		}
	}
	r.init.caseSplits = append(r.init.caseSplits, caseSplit{span: n.span, cases: cases})
}

func (r *reader) conjunction(n node) []literal {
	var literals []literal
	if n.head() == "and" {
		for _, item := range n.items[1:] {
			literals = append(literals, r.conjunction(item)...)
		}
	} else if l, ok := r.literal(n, "a oneof of :init"); ok {
		literals = append(literals, l)
	}
	return literals
}

// distinct keeps the first of each value.
func distinct[T comparable](values []T) []T {
	seen := make(map[T]bool, len(values))
	var kept []T
	for _, v := range values {
		if !seen[v] {
			seen[v] = true
			kept = append(kept, v)
		}
	}
	return kept
}
