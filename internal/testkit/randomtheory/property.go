package randomtheory

import (
	"fmt"
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/syntax"
)

// fixpoints are the variables in scope, by whether the negations since their binder are even or odd. Only the even
// ones may be used, so that every fixpoint is monotone.
type fixpoints struct{ even, odd []syntax.Recursion }

func (z fixpoints) negated() fixpoints { return fixpoints{even: z.odd, odd: z.even} }

func (g *generator) declareProperties() {
	const online, offline = 6, 2
	for i := range online + offline {
		g.offline = i >= online
		program := g.followedProgram()
		g.mayEnd = program != nil
		g.declare(&syntax.Property{Name: syntax.Name{Text: fmt.Sprint("p", i)}, Offline: g.offline, Program: program, Body: g.property()})
	}
}

func (g *generator) property() syntax.Expr {
	if g.opts.Environment && g.oneIn(4) {
		return g.liveness()
	} else if g.opts.Environment && g.oneIn(3) {
		return g.nested(pick(g, 2, 3, 3, 4))
	}
	switch g.r.IntN(6) {
	case 0:
		common := pick(g, word("AG"), word("EF"), alwaysPossibly, word("AF"), word("EG"), modal(property.Ensure, nil))
		return common(g.temporal(fixpoints{}, g.r.IntN(2)))
	case 1:
		return g.alternation()
	case 2:
		return g.pathQuantifier(3)
	}
	return g.temporal(fixpoints{}, pick(g, 2, 3, 4))
}

// word is path quantifiers and temporal operators, such as AG.
func word(letters string) prefix {
	return func(e syntax.Expr) syntax.Expr { return syntax.Path{Letters: letters, Body: e} }
}

func alwaysPossibly(e syntax.Expr) syntax.Expr { return word("AG")(word("EF")(e)) }

func inTwoSteps(e syntax.Expr) syntax.Expr { return syntax.Path{Letters: "X", Power: new(2), Body: e} }

func modal(op property.Op, pattern *syntax.Atom) prefix {
	return func(e syntax.Expr) syntax.Expr { return syntax.Modal{Op: op, Pattern: pattern, Body: e} }
}

func fixpoint(op property.Op, z syntax.Recursion, body syntax.Expr) syntax.Expr {
	return syntax.Fixpoint{Op: op, Var: syntax.Name{Text: z.Var}, Body: body}
}

func (g *generator) query() syntax.Expr {
	if g.mayEnd && g.oneIn(4) {
		return syntax.Call("done")
	}
	return syntax.Query{Possible: pick(g, false, false, true), Body: g.formula(g.chosen, pick(g, 0, 0, 1, 2))}
}

func (g *generator) modality() prefix {
	if g.oneIn(2) {
		return modal(pick(g, property.Diamond, property.Diamond, property.Box, property.Box, property.Force), nil)
	}
	action := g.visibleAction()
	pattern := pick(g, action.of(), g.pattern(action, g.chosen), g.pattern(action, g.chosen))
	return modal(pick(g, property.Diamond, property.Box), &pattern)
}

func (g *generator) fixpointVariable() syntax.Recursion {
	g.variables++
	return syntax.Recursion{Var: fmt.Sprint("Z", g.variables)}
}

// alternation nests a least and a greatest fixpoint that depend on each other.
func (g *generator) alternation() syntax.Expr {
	outer, inner := g.fixpointVariable(), g.fixpointVariable()
	outerOp, innerOp := property.Mu, property.Nu
	if g.oneIn(2) {
		outerOp, innerOp = innerOp, outerOp
	}
	first := and(g.query(), g.modality()(outer))
	second := g.modality()(inner)
	if g.oneIn(2) {
		second = and(g.query(), second)
	}
	return fixpoint(outerOp, outer, fixpoint(innerOp, inner, or(first, second)))
}

// temporal is a state formula.
func (g *generator) temporal(z fixpoints, depth int) syntax.Expr {
	if depth <= 0 {
		switch {
		case len(z.even) > 0 && !g.oneIn(3):
			return pick(g, g.modality(), g.modality(), identity)(pick(g, z.even...))
		case g.oneIn(8):
			return g.truthValue()
		case g.opts.Environment && g.oneIn(6):
			return syntax.Enabled{Action: g.pattern(g.visibleAction(), g.chosen)}
		}
		return g.query()
	}
	depth--
	if g.opts.Environment && g.oneIn(6) {
		if each := g.quantified(false, func() syntax.Expr { return g.temporal(z, depth) }); each != nil {
			return each
		}
	}
	switch g.r.IntN(14) {
	case 0:
		return not(g.temporal(z.negated(), depth))
	case 1, 2:
		return binary(pick(g, property.And, property.Or), g.temporal(z, depth), g.temporal(z, depth))
	case 3:
		return binary(property.Implies, g.temporal(z.negated(), depth), g.temporal(z, depth))
	case 4:
		return binary(property.Iff, g.temporal(fixpoints{}, depth), g.temporal(fixpoints{}, depth-1))
	case 5, 6, 7:
		v := g.fixpointVariable()
		z.even = append(slices.Clip(z.even), v)
		body := binary(pick(g, property.And, property.Or), g.temporal(z, depth-1), g.modality()(g.temporal(z, depth)))
		return fixpoint(pick(g, property.Mu, property.Nu), v, body)
	case 8:
		return modal(property.Ensure, nil)(g.temporal(z, depth))
	case 9, 10:
		return g.pathQuantifier(depth + 1)
	}
	return g.modality()(g.temporal(z, depth))
}

func (g *generator) pathQuantifier(depth int) syntax.Expr {
	return syntax.Path{Letters: pick(g, "E", "A"), Body: syntax.Paren{Body: g.path(min(depth, 3))}}
}

// path is a path formula of CTL*.
func (g *generator) path(depth int) syntax.Expr {
	if g.opts.Environment && g.oneIn(3) {
		if e := g.pathOfSteps(depth); e != nil {
			return e
		}
	}
	if depth <= 0 {
		return g.temporal(fixpoints{}, pick(g, 0, 0, 0, 0, 1))
	}
	switch g.r.IntN(8) {
	case 0, 1:
		return syntax.Until{Op: pick(g, property.Until, property.Release), Left: g.path(depth - 1), Right: g.path(g.r.IntN(depth))}
	case 2, 3:
		return binary(pick(g, property.And, property.Or, property.Implies, property.Iff), g.path(depth-1), g.path(depth-1))
	}
	op := pick(g, word("X"), inTwoSteps, word("F"), word("F"), word("G"), word("G"), word("GF"), word("FG"), not)
	return op(g.path(depth - 1))
}
