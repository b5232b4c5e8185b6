package randomtheory

import (
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/syntax"
)

// term is of a sort, and now and then computed.
func (g *generator) term(s *sort, scope []variable) syntax.Term {
	if len(g.functions) > 0 && !g.plainTerms && g.oneIn(8) {
		if computed := g.computed(s, scope); computed != nil {
			return computed
		}
	}
	return g.plainTerm(s, scope)
}

// plainTerm prefers variables to constants. It is the wildcard if the sort has neither.
func (g *generator) plainTerm(s *sort, scope []variable) syntax.Term {
	choices := slices.Clone(s.constants)
	for _, v := range scope {
		if v.sort == s {
			choices = append(choices, v.name, v.name, v.name)
		}
	}
	if len(choices) == 0 {
		return syntax.Wildcard{}
	}
	return pick(g, choices...)
}

// tuple has a term for each parameter, and reports whether none is the wildcard.
func (g *generator) tuple(s symbol, scope []variable) (args []syntax.Term, ok bool) {
	for _, param := range s.params {
		args = append(args, g.term(param, scope))
	}
	return args, !slices.ContainsFunc(args, syntax.IsWildcard)
}

// tuples gives up to n tuples without wildcards.
func (g *generator) tuples(f symbol, scope []variable, n int) (tuples []syntax.Tuple) {
	for range n {
		if args, ok := g.tuple(f, scope); ok {
			tuples = append(tuples, syntax.Tuple{Terms: args})
		}
	}
	return tuples
}

// atom has some wildcards, and each of the wanted variables for which there is a place.
func (g *generator) atom(s symbol, scope []variable, wanted ...variable) syntax.Atom {
	args, _ := g.tuple(s, scope)
	for _, i := range g.r.Perm(len(args)) {
		if j := slices.IndexFunc(wanted, func(v variable) bool { return v.sort == s.params[i] }); j >= 0 {
			args[i] = wanted[j].name
			wanted = slices.Concat(wanted[:j], wanted[j+1:])
		} else if g.oneIn(5) {
			args[i] = syntax.Wildcard{}
		}
	}
	return s.of(args...)
}

// atomAbout picks one of the symbols that have a place for v, if any has, and gives an atom of it that mentions v.
func (g *generator) atomAbout(v variable, symbols []symbol, scope []variable) (symbol, syntax.Atom, bool) {
	fitting := slices.DeleteFunc(slices.Clone(symbols), func(s symbol) bool { return !slices.Contains(s.params, v.sort) })
	if len(fitting) == 0 {
		return symbol{}, syntax.Atom{}, false
	}
	s := pick(g, fitting...)
	return s, g.atom(s, scope, v), true
}

// formula is first-order, with at most depth connectives and quantifiers above any literal.
func (g *generator) formula(scope []variable, depth int) syntax.Expr {
	if depth == 0 {
		return g.sign()(g.literal(scope))
	}
	switch g.r.IntN(10) {
	case 0, 1, 2, 3:
		op := pick(g, property.And, property.And, property.Or, property.Or, property.Implies, property.Iff)
		return binary(op, g.formula(scope, depth-1), g.formula(scope, g.r.IntN(depth)))
	case 4, 5:
		vars, body := g.boundFormula(scope, depth-1)
		return g.sign()(pick(g, exists, forall)(vars, body))
	case 6:
		vars, body := g.boundFormula(scope, depth-1)
		return compare(syntax.Count{Vars: declarations(vars), Body: body}, g.comparison(), g.threshold())
	}
	return g.formula(scope, depth-1)
}

// prefix is a unary operator that has been drawn before its operand.
type prefix func(syntax.Expr) syntax.Expr

func identity(e syntax.Expr) syntax.Expr { return e }

func (g *generator) sign() prefix { return pick(g, identity, identity, not) }

// boundFormula gives new variables and a formula that is likely to depend on them.
func (g *generator) boundFormula(scope []variable, depth int) ([]variable, syntax.Expr) {
	vars := g.newVariables(pick(g, 1, 1, 1, 2))
	scope = slices.Concat(scope, vars)
	body := g.formula(scope, depth)
	if _, atom, ok := g.atomAbout(vars[0], g.fluents, scope); ok && !g.oneIn(4) {
		body = binary(pick(g, property.And, property.And, property.Implies, property.Iff), atom, body)
	}
	return vars, body
}

func (g *generator) comparison() syntax.Comparison {
	return pick(g, syntax.Fewer, syntax.AtMost, syntax.Exactly, syntax.NotExactly, syntax.AtLeast, syntax.More)
}

func (g *generator) threshold() int { return pick(g, 0, 1, 1, 1, 2, 2, 3) }

func (g *generator) truthValue() syntax.Expr { return syntax.Bool{Value: g.oneIn(2)} }

func (g *generator) literal(scope []variable) syntax.Expr {
	if len(g.functions) > 0 && g.oneIn(3) {
		return g.valueLiteral(scope)
	}
	f := pick(g, g.fluents...)
	switch kind := g.r.IntN(40); {
	case kind == 0:
		return g.truthValue()
	case kind < 6 && len(scope) > 0:
		v := pick(g, scope...)
		others := slices.DeleteFunc(slices.Clone(scope), func(w variable) bool { return w == v })
		if other := g.term(v.sort, others); !syntax.IsWildcard(other) {
			return syntax.Equal{Left: v.name, Right: other, Negated: pick(g, false, true)}
		}
	case kind < 9:
		return f.extension(g.tuples(f, scope, g.r.IntN(3)))
	case kind < 12 && len(f.params) > 0:
		return f.count(g.comparison(), g.threshold())
	case kind < 18 && len(g.defs) > 0:
		return g.call(pick(g, g.defs...), scope)
	case kind >= 28 && g.inAxiom:
		return g.does(scope)
	}
	return g.atom(f, scope)
}

// call has no wildcard for a number, since the body of the def may give that a second range.
func (g *generator) call(def symbol, scope []variable) syntax.Atom {
	call := g.atom(def, scope)
	for i, param := range def.params {
		if param.hasNumbers() && syntax.IsWildcard(call.Args[i]) {
			call.Args[i] = param.constants[0]
		}
	}
	return call
}

func (g *generator) does(scope []variable) syntax.Expr {
	return syntax.Does{Action: g.atom(pick(g, g.actions...), scope)}
}
