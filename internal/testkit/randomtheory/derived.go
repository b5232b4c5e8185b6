package randomtheory

import (
	"fmt"
	"slices"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
)

func (s symbol) isFinite() bool { return !slices.ContainsFunc(s.params, isInfinite) }

// finitePart returns a generator whose formulas have only variables of finite sorts.
func (g *generator) finitePart() *generator {
	finite := *g
	finite.hasTermDef = false
	finite.sorts = slices.DeleteFunc(slices.Clone(g.sorts), isInfinite)
	finite.fluents = slices.DeleteFunc(slices.Clone(g.fluents), func(f symbol) bool { return !f.isFinite() })
	finite.functions = slices.DeleteFunc(slices.Clone(g.functions), func(f function) bool { return !f.isFinite() || !f.value.finite })
	return &finite
}

// declareDerived adds a few strata, each of one or two relations. From then on they are read like any fluent.
func (g *generator) declareDerived() {
	for range pick(g, 1, 2, 2, 3) {
		var stratum []symbol
		finite := g.finitePart()
		for range pick(g, 1, 1, 2) {
			index := len(g.fluents) + len(stratum)
			stratum = append(stratum, symbol{name: fmt.Sprint("R", index), index: index, params: sortsOf(finite.newVariables(pick(g, 0, 1, 1, 1, 2, 2)))})
		}
		for _, f := range stratum {
			params := finite.variablesFor(f)
			g.declare(&syntax.Derived{Head: head(f.name, params), Body: finite.definition(stratum, params)})
		}
		g.variables, g.fluents, g.derived = finite.variables, append(g.fluents, stratum...), g.derived+len(stratum)
	}
}

// definition is a base case and, more often than not, a step that reads the relations of its own stratum.
func (g *generator) definition(stratum []symbol, params []variable) syntax.Expr {
	base := g.formula(params, g.r.IntN(2))
	for _, v := range params {
		if _, atom, ok := g.atomAbout(v, g.fluents, params); ok && g.oneIn(2) {
			base = and(atom, base)
		} else if len(v.sort.constants) > 0 && g.oneIn(2) { // which leaves the other tuples to the step
			base = and(syntax.Equal{Left: v.name, Right: pick(g, v.sort.constants...)}, base)
		}
	}
	if g.oneIn(4) {
		return base
	}
	return or(base, g.recursion(stratum, params, 1))
}

// recursion is a formula in which a stratum occurs only positively.
func (g *generator) recursion(stratum []symbol, scope []variable, depth int) syntax.Expr {
	f := pick(g, stratum...)
	vars := g.variablesFor(f)
	if len(vars) > 0 {
		vars = vars[g.r.IntN(len(vars)):]
	}
	inner := slices.Concat(scope, vars)
	var premise syntax.Expr = g.atom(f, inner, vars...)
	if depth > 0 && g.oneIn(3) {
		premise = pick(g, and, or)(premise, g.recursion(stratum, inner, depth-1))
	}
	link := g.formula(inner, g.r.IntN(2))
	if len(vars) > 0 && g.oneIn(4) {
		return pick(g, forall(vars, or(link, premise)), not(exists(vars, and(link, not(premise)))))
	}
	return exists(vars, and(premise, link))
}

// mayCost reports whether the action being generated may have a cost, which one of the environment may not.
func (g *generator) mayCost() bool {
	return g.opts.Costs && g.actions[len(g.actions)-1].kind == theory.Plain
}

// cost has an amount that is plainly not negative, and may be none.
func (g *generator) cost(scope []variable) syntax.Statement {
	if g.opts.Numbers && g.oneIn(2) {
		return &syntax.Cost{Amount: call("abs", g.number(scope, g.r.IntN(2)))}
	}
	return &syntax.Cost{Amount: syntax.Number{Value: pick(g, 0, 1, 2, 3, 7)}}
}
