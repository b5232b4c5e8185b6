package pddl

import (
	"slices"
	"strings"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

// initial declares what each predicate may hold of, and then the constraints. Nothing here is quadratic in
// the size of :init, and there is no auxiliary fluent, so the theory has exactly the task's worlds.
func (l *lowering) initial() {
	possible := map[*predicate][]*fact{}
	for _, f := range l.init.facts.all {
		if f.possible() {
			possible[f.atom.predicate] = append(possible[f.atom.predicate], f)
		}
	}
	for _, p := range l.predicates.all {
		if p.used && !p.isDerived {
			l.extension(p, possible[p])
		}
	}
	for _, f := range l.functions.all {
		l.values(f)
	}
	l.paragraph()
	l.firstConstraint = len(syntax.All[*syntax.Init](&l.tree))
	counter := counter{possible: possible, counts: map[shape]map[string]int{}}
	for _, oneOf := range l.init.oneOfs {
		l.exactlyOne(oneOf.span, oneOf.literals, counter)
	}
	for _, oneOf := range l.init.caseSplits {
		f, _ := oneCase(oneOf.cases)
		l.require(oneOf.span, f)
	}
	for _, clause := range l.init.clauses {
		l.require(clause.span, clause)
	}
}

func (l *lowering) require(at source.Span, f formula) { l.declareInit(at, l.formula(at, f)) }

func (l *lowering) declareInit(at source.Span, e syntax.Expr) { l.declare(at, &syntax.Init{Body: e}) }

// extension says that p holds of nothing but the possible facts, and which of those are known.
func (l *lowering) extension(p *predicate, possible []*fact) {
	at := p.span
	if len(possible) > 0 {
		at = possible[0].atom.span
	}
	name, params := l.name(at, p.name), l.parameters(p)
	uncertain := slices.ContainsFunc(possible, func(f *fact) bool { return !f.listed })
	switch {
	case len(params) == 0 && len(possible) == 0:
		l.declareInit(at, syntax.Not{Span: at, Body: syntax.Atom{Span: at, Name: name}})
	case len(params) == 0 && uncertain:
		l.declareInit(at, syntax.Unknown{Span: at, Fluent: name})
	case len(params) > 0 && uncertain:
		vars := seq.Map(params, func(param string) syntax.Variable { return untyped(at, param) })
		atom := syntax.Atom{Span: at, Name: name, Args: seq.Map(vars, func(v syntax.Variable) syntax.Term { return v.Name })}
		body := syntax.Join(at, property.Implies, []syntax.Expr{atom, l.among(at, params, possible)})
		l.declareInit(at, syntax.Quantified{Span: at, Universal: true, Vars: vars, Body: body})
	case len(params) > 0:
		tuples := seq.Map(possible, func(f *fact) syntax.Tuple { return syntax.Tuple{Span: f.atom.span, Terms: l.arguments(f.atom)} })
		l.declareInit(at, syntax.Extension{Span: at, Fluent: name, Tuples: tuples})
		return
	}
	var known []formula
	for _, f := range possible {
		if f.listed || f.denied {
			known = append(known, literal{fact: f, negated: f.denied}.formula())
		}
	}
	if len(known) > 0 {
		l.require(known[0].unsigned().span, join(and, known...))
	}
}

// among says that vars are the arguments of one of the facts. An empty name skips an argument.
func (l *lowering) among(at source.Span, vars []string, facts []*fact) syntax.Expr {
	return syntax.Join(at, property.Or, seq.Map(facts, func(f *fact) syntax.Expr {
		at, equations := f.atom.span, make([]syntax.Expr, 0, len(vars))
		for i, v := range vars {
			if v != "" {
				equations = append(equations, syntax.Equal{Span: at, Left: syntax.Name{Span: at, Text: v}, Right: l.term(at, f.atom.terms[i])})
			}
		}
		return syntax.Join(at, property.And, equations)
	}))
}

func (l *lowering) exactlyOne(at source.Span, literals []literal, c counter) {
	first := literals[0]
	isUncountable := func(other literal) bool { return other.negated || other.atom.predicate != first.atom.predicate }
	switch {
	case len(literals) == 2 && first.fact == literals[1].fact: // p or not p
	case len(literals) > 1 && !slices.ContainsFunc(literals, isUncountable):
		l.countOne(at, seq.Map(literals, func(positive literal) *fact { return positive.fact }), c)
	default:
		parts := seq.Map(literals, literal.formula)
		l.require(at, join(or, parts...))
		if len(parts) > 1 {
			l.require(at, atMostOne(parts))
		}
	}
}

// atMostOne says that no two parts are true: the halves do not both have a true part, and neither has two. Its
// size is n log n, where the pairwise encoding is quadratic and the linear ones need auxiliary variables.
func atMostOne(parts []formula) formula {
	if len(parts) < 2 {
		return formula{}
	}
	left, right := parts[:len(parts)/2], parts[len(parts)/2:]
	return join(and, negate(join(and, join(or, left...), join(or, right...))), atMostOne(left), atMostOne(right))
}

// oneCase says that the true facts are those of one case, and returns all the facts. It halves the cases
// so as not to list, in each, every fact that is false.
func oneCase(cases [][]*fact) (formula, []*fact) {
	if len(cases) == 1 {
		return join(and, seq.Map(cases[0], func(f *fact) formula { return f.atom })...), cases[0]
	}
	left, inLeft := oneCase(cases[:len(cases)/2])
	right, inRight := oneCase(cases[len(cases)/2:])
	only := func(f formula, own, others []*fact) formula {
		absent := distinct(slices.Concat(own, others))[len(own):]
		return join(and, f, join(and, seq.Map(absent, func(f *fact) formula { return negate(f.atom) })...))
	}
	return join(or, only(left, inLeft, inRight), only(right, inRight, inLeft)), distinct(slices.Concat(inLeft, inRight))
}

// countOne says that exactly one of several facts of a predicate is true. It counts over the arguments
// in which they differ, and lists them only if other facts would be counted too.
func (l *lowering) countOne(at source.Span, facts []*fact, c counter) {
	first := facts[0].atom
	pattern, vars := l.atom(first), l.parameters(first.predicate)
	var bound []syntax.Variable
	for i, t := range first.terms {
		if slices.ContainsFunc(facts, func(f *fact) bool { return f.atom.terms[i] != t }) {
			v := untyped(at, vars[i])
			pattern.Args[i] = v.Name
			bound = append(bound, v)
		} else {
			vars[i] = ""
		}
	}
	count := syntax.Count{Span: at}
	switch {
	case len(facts) == len(c.possible[first.predicate]):
		count.Fluent = pattern.Name
	case len(facts) == c.matches(first, vars):
		count.Vars, count.Body = bound, pattern
	default:
		listed := syntax.Paren{Span: at, Body: l.among(at, vars, facts)}
		count.Vars, count.Body = bound, syntax.Join(at, property.And, []syntax.Expr{pattern, listed})
	}
	l.declareInit(at, syntax.Equal{Span: at, Left: count, Right: syntax.Number{Span: at, Value: 1}})
}

// counter counts the possible facts that match a pattern, in one pass for all patterns of a shape.
type counter struct {
	possible map[*predicate][]*fact
	counts   map[shape]map[string]int
}

type shape struct {
	predicate *predicate
	vars      string
}

// matches counts the facts that agree with atom at each place where vars is empty.
func (c counter) matches(atom formula, vars []string) int {
	fixed := func(atom formula) string {
		var words []string
		for i, v := range vars {
			if v == "" {
				words = append(words, atom.terms[i].name)
			}
		}
		return strings.Join(words, " ")
	}
	s := shape{predicate: atom.predicate, vars: strings.Join(vars, ",")}
	if c.counts[s] == nil {
		c.counts[s] = map[string]int{}
		for _, f := range c.possible[atom.predicate] {
			c.counts[s][fixed(f.atom)]++
		}
	}
	return c.counts[s][fixed(atom)]
}
