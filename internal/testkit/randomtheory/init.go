package randomtheory

import (
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/syntax"
)

// declareInit constrains the fluents in order, each in a way that can be met whatever the earlier
// ones hold. Few are left uncertain, since their worlds multiply.
func (g *generator) declareInit() {
	g.plainTerms = true
	defer func(fluents, defs []symbol) { g.plainTerms, g.fluents, g.defs = false, fluents, defs }(g.fluents, g.defs)
	if g.derived > 0 { // of which init may say nothing, not even through a def
		g.fluents, g.defs = g.fluents[:len(g.fluents)-g.derived], nil
	}
	for _, f := range g.functions {
		g.declare(&syntax.Init{Body: g.initialValues(f)})
	}
	uncertain := pick(g, 0, 1, 1, 2, 2)
	if g.opts.Unknowns || g.opts.Senses {
		uncertain = max(uncertain, 1)
	}
	for rest := g.fluents; len(rest) > 0; {
		group := rest[:1]
		switch {
		case g.r.IntN(len(rest)) >= uncertain:
			g.declare(&syntax.Init{Body: g.exactly(group[0], g.tuples(group[0], nil, pick(g, 0, 0, 1, 1, 2)))})
		case g.oneIn(2):
			group = rest[:min(len(rest), pick(g, 1, 2))]
			g.declare(&syntax.Init{Body: g.alternatives(group)})
			uncertain--
		default:
			g.declare(&syntax.Init{Body: g.loosely(group[0])})
			uncertain--
		}
		rest = rest[len(group):]
	}
}

// exactly fixes the extension of a fluent, in one way or another.
func (g *generator) exactly(f symbol, tuples []syntax.Tuple) syntax.Expr {
	if len(f.params) == 0 || !g.oneIn(4) {
		return f.extension(tuples)
	}
	vars := g.variablesFor(f)
	if len(tuples) == 0 {
		return pick(g, not(f.ofAnything()), f.count(syntax.Exactly, 0))
	}
	return forall(vars, binary(property.Iff, f.of(terms(vars)...), among(vars, tuples)))
}

// among says that the variables are one of the tuples.
func among(vars []variable, tuples []syntax.Tuple) syntax.Expr {
	var cases []syntax.Expr
	for _, tuple := range tuples {
		var equations []syntax.Expr
		for i, v := range vars {
			equations = append(equations, syntax.Equal{Left: v.name, Right: tuple.Terms[i]})
		}
		cases = append(cases, and(equations...))
	}
	return or(cases...)
}

// witnesses makes up to n unknown individuals for the parameters of a fluent.
func (g *generator) witnesses(f symbol, n int) (vars []variable) {
	for i := 0; i < n && len(f.params) > 0; i++ {
		if s := pick(g, f.params...); s.finite || g.allowUnknowns(1) {
			vars = append(vars, g.newVariable(s))
		}
	}
	return vars
}

// allowUnknowns accounts for n more unknown individuals, if there may be so many.
func (g *generator) allowUnknowns(n int) bool {
	const most = 3
	if n > 0 && (!g.opts.Unknowns || g.unknowns+n > most) {
		return false
	}
	g.unknowns += n
	return true
}

// alternatives ties fluents together by witnesses and a disjunction. Only a later disjunct may be
// unsatisfiable.
func (g *generator) alternatives(group []symbol) syntax.Expr {
	vars := g.witnesses(group[0], pick(g, 0, 1, 1, 2))
	var cases []syntax.Expr
	for i := range max(1, pick(g, 2, 2, 3)-len(vars)) {
		var parts []syntax.Expr
		for _, f := range group {
			parts = append(parts, g.exactly(f, g.tuples(f, vars, pick(g, 0, 1, 1, 1, 2))))
		}
		if i > 0 && g.oneIn(3) {
			parts = append(parts, g.formula(vars, 2))
		}
		cases = append(cases, and(parts...))
	}
	parts := []syntax.Expr{or(cases...)}
	for i, v := range vars {
		if other := g.term(v.sort, vars[:i]); !v.sort.finite && !syntax.IsWildcard(other) && g.oneIn(2) {
			parts = append(parts, syntax.Equal{Left: v.name, Right: other, Negated: true})
		}
	}
	return exists(vars, and(parts...))
}

// loosely bounds a fluent without listing its extensions.
func (g *generator) loosely(f symbol) syntax.Expr {
	vars := g.variablesFor(f)
	atom := f.of(terms(vars)...)
	infinite := len(slices.DeleteFunc(slices.Clone(f.params), func(s *sort) bool { return s.finite }))
	unary := len(vars) == 1
	switch kind := g.r.IntN(6); {
	case len(vars) == 0 || unary && infinite == 0 && kind < 3:
		return syntax.Unknown{Fluent: atom.Name}
	case kind == 0 && unary && g.allowUnknowns(2*infinite):
		return g.atMost(f, 2)
	case kind == 1 && unary && len(f.params[0].constants) > 0 && g.allowUnknowns(infinite):
		isOther := syntax.Equal{Left: vars[0].name, Right: f.params[0].constants[0], Negated: true}
		return compare(syntax.Count{Vars: declarations(vars), Body: and(atom, isOther)}, syntax.AtMost, 1)
	case kind < 3 && len(vars) < 3 && g.allowUnknowns(infinite):
		return g.atMost(f, 1)
	case kind < 5 && unary:
		if _, source, ok := g.atomAbout(vars[0], g.fluents[:f.index], vars); ok {
			return forall(vars, binary(pick(g, property.Implies, property.Implies, property.Iff), atom, source))
		}
	}
	witnesses := g.witnesses(f, g.r.IntN(2))
	confined := binary(property.Implies, atom, among(vars, g.tuples(f, witnesses, pick(g, 1, 2))))
	return exists(witnesses, forall(vars, confined))
}

// atMost allows a fluent no more than n tuples, in one way or another.
func (g *generator) atMost(f symbol, n int) syntax.Expr {
	return pick(g, f.count(syntax.AtMost, n), f.count(syntax.Fewer, n+1), f.count(syntax.Exactly, n))
}
