package randomtheory

import (
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
)

// actionKind mostly leaves the first action to the agent, always under Programs, and never hides it.
// Without it, the agent often has no move,
// and a path may stay. A hidden action makes beliefs grow as an either does.
func (g *generator) actionKind(isFirst bool) theory.ActionKind {
	switch {
	case !g.opts.Environment, isFirst && g.opts.Programs:
		return theory.Plain
	case isFirst:
		return pick(g, theory.Plain, theory.Plain, theory.Exogenous)
	case g.oneIn(2):
		return theory.Plain
	case g.opts.Either && g.oneIn(3):
		return theory.Hidden
	}
	return theory.Exogenous
}

// confine returns preconditions that keep some parameters to objects in facts, and notes them in the action.
func (g *generator) confine(action *symbol, params []variable) (body []syntax.Statement) {
	for i, v := range params {
		if _, atom, ok := g.atomAbout(v, g.fluents, params); ok && !g.oneIn(3) {
			body, action.confined = append(body, &syntax.Pre{Body: atom}), append(action.confined, i)
		}
	}
	return body
}

func (g *generator) declareFairness() {
	for _, action := range g.actions {
		if g.oneIn(3) {
			continue
		}
		declared := &syntax.Fairness{Strong: g.oneIn(2)}
		pattern := g.pattern(action, nil)
		for i, s := range action.params {
			isAllowed := s.finite || slices.Contains(action.confined, i) && (!declared.Strong || action.kind == theory.Plain)
			if isAllowed && !g.oneIn(4) {
				v := g.newVariable(s)
				declared.Vars, pattern.Args[i] = append(declared.Vars, declarations([]variable{v})...), v.name
			}
		}
		declared.Patterns = []syntax.Atom{pattern}
		g.declare(declared)
	}
}

// pattern has only constants, numbers, variables and wildcards.
func (g *generator) pattern(action symbol, scope []variable) syntax.Atom {
	defer func(outer bool) { g.plainTerms = outer }(g.plainTerms)
	g.plainTerms = true
	return g.atom(action, scope, scope...)
}

// visibleAction is one that the property being generated may name.
func (g *generator) visibleAction() symbol {
	return pick(g, slices.DeleteFunc(slices.Clone(g.actions), func(a symbol) bool { return a.kind == theory.Hidden && !g.offline })...)
}

// quantified binds a variable across states in a body, which is mostly made to depend on it. On a path, the variable
// is of a finite sort; the result is nil if none was drawn.
func (g *generator) quantified(onPath bool, body func() syntax.Expr) syntax.Expr {
	v := g.newVariables(1)[0]
	if onPath && !v.sort.finite || len(g.chosen) == 2 {
		return nil
	}
	outer := g.chosen
	g.chosen = append(slices.Clip(outer), v)
	inner := body()
	if _, atom, ok := g.atomAbout(v, g.fluents, g.chosen); ok && g.oneIn(2) {
		inner = binary(pick(g, property.And, property.Implies), syntax.Query{Possible: g.oneIn(4), Body: g.sign()(atom)}, inner)
	}
	g.chosen = outer
	return pick(g, exists, forall)([]variable{v}, inner)
}

// liveness says that something happens to each object in the end, which is what fairness is for.
func (g *generator) liveness() syntax.Expr {
	eventually := pick(g, word("AF"), word("AF"), word("AGF"), word("EG"), modal(property.Ensure, nil))
	each := g.quantified(false, func() syntax.Expr { return eventually(g.query()) })
	return pick(g, word("AG"), word("EF"))(each)
}

// nested stacks path quantifiers and quantifiers across states, so that several paths leave one state, by a stay too.
func (g *generator) nested(depth int) syntax.Expr {
	if depth == 0 {
		return g.temporal(fixpoints{}, 0)
	} else if g.oneIn(4) {
		if each := g.quantified(false, func() syntax.Expr { return g.nested(depth - 1) }); each != nil {
			return each
		}
	}
	return word(pick(g, "EX", "AX", "EX", "AX", "EG", "AF", "EF", "AG", "EGF", "AGF", "EFG"))(g.nested(depth - 1))
}

// pathOfSteps is a path formula with does, W or a quantifier at its root. It may be nil.
func (g *generator) pathOfSteps(depth int) syntax.Expr {
	switch {
	case depth <= 0:
		return syntax.Does{Action: g.pattern(g.visibleAction(), g.chosen)}
	case g.oneIn(2):
		return syntax.Until{Op: property.WeakUntil, Left: g.path(depth - 1), Right: g.path(0)}
	case g.oneIn(2):
		return g.quantified(true, func() syntax.Expr { return g.path(depth - 1) })
	}
	return nil
}
