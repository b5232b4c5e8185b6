package resolve

import (
	"slices"

	"ken.example/ken/internal/lang/syntax"
)

// logic says where a formula can stand. One made only of connectives, quantifiers and does is neither first-order nor
// temporal, and can stand anywhere; one that is both is taken as temporal, and is in error.
type logic uint8

const (
	firstOrder logic = 1 << iota
	temporal
)

// classifier tells what kind of body each def has. It goes by names alone, since the names of terms must be known
// before any variable is declared.
type classifier struct {
	*resolver
	hasParameters map[string]bool // of actions
}

func (r *resolver) classifyDefs(defs []*def, actions []*syntax.Action) {
	c := classifier{resolver: r, hasParameters: make(map[string]bool, len(actions))}
	for _, a := range actions {
		c.hasParameters[a.Head.Name.Text] = len(a.Head.Params) > 0
	}
	for _, d := range defs {
		c.classify(d)
		if name := d.decl.Head.Name; d.isTerm && r.defs[name.Text] == d {
			r.claim(r.declared.terms, name)
		}
	}
}

func (c classifier) classify(d *def) *def {
	if !d.isClassified && c.chargeCopy(d.decl.Pos, 0, 1) {
		d.isClassified = true
		d.isTerm = c.isTerm(d.decl.Body, d.decl.Head.Params)
		if d.logic = firstOrder; !d.isTerm {
			d.logic = c.logicOf(d.decl.Body)
		}
	}
	return d
}

func (c classifier) isTerm(e syntax.Expr, params []syntax.Variable) bool {
	c.expansion.enter()
	defer c.expansion.leave()
	atom, _ := syntax.Unparen(e).(syntax.Atom)
	if d := c.defs[atom.Name.Text]; d != nil {
		c.classify(d)
	}
	return c.readsAsTerm(e, slices.ContainsFunc(params, func(p syntax.Variable) bool { return p.Name.Text == atom.Name.Text }))
}

// readsAsTerm decides where both a formula and a term could stand. A name is the relation or def if there is one.
func (r *resolver) readsAsTerm(e syntax.Expr, isVariable bool) bool {
	atom, isAtom := syntax.Unparen(e).(syntax.Atom)
	switch name := atom.Name.Text; {
	case !isAtom:
		return syntax.AsTerm(e) != nil
	case r.fluents[name] != nil || r.defs[name] != nil:
		return r.isApplied(name)
	case atom.Args != nil:
		return builtIns[name].arity > 0
	default:
		return isVariable || r.scope[name] != nil || r.constants[name] != nil || r.params[name] != nil || name == "none"
	}
}

func (c classifier) logicOf(e syntax.Expr) (l logic) {
	c.expansion.enter()
	defer c.expansion.leave()
	e = syntax.Unparen(e)
	switch e := e.(type) {
	case syntax.Atom:
		if d := c.defs[e.Name.Text]; d != nil {
			return c.classify(d).logic
		} else if c.isDone(e) && c.fluents[e.Name.Text] == nil {
			return temporal
		}
		return firstOrder
	case syntax.Does:
		if e.Action.Args == nil && c.hasParameters[e.Action.Name.Text] {
			return temporal // only a pattern may leave its arguments out
		}
	case syntax.Equal, syntax.Order, syntax.Extension, syntax.Value, syntax.Unknown:
		return firstOrder
	case syntax.Query, syntax.Belief, syntax.Modal, syntax.Enabled, syntax.Path, syntax.Until, syntax.Fixpoint, syntax.Recursion:
		return temporal
	case syntax.Bad, syntax.Bool, syntax.Not, syntax.Paren, syntax.Chain, syntax.Quantified:
	}
	for operand := range syntax.Operands(e) {
		l |= c.logicOf(operand)
	}
	return l
}
