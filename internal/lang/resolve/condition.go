package resolve

import (
	"ken.example/ken/internal/lang/format"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
)

// condition is a part of a template, with the number of its subformulas and arguments.
type condition struct {
	theory.Condition
	size int
}

// dilemma is a condition and its negation. If it is first-order, both may be false.
type dilemma struct{ positive, negative condition }

func (r *commandResolver) condition(e syntax.Expr) dilemma {
	before := r.expansion.size
	var positive, negative theory.Condition
	if r.logicOf(e)&temporal == 0 {
		known := r.known(e)
		positive, negative = known, theory.Known{Formula: theory.Not{Body: known.Formula}, Text: known.Text, IsNegation: true}
	} else {
		if r.target.epistemic == nil {
			r.target.epistemic = e
		}
		positive = r.epistemic(e, nil)
		negative = theory.Unless{Cond: positive}
	}
	size := r.expansion.size - before
	return dilemma{positive: condition{Condition: positive, size: size}, negative: condition{Condition: negative, size: size}}
}

func (r *resolver) logicOf(e syntax.Expr) logic { return classifier{resolver: r}.logicOf(e) }

func (r *resolver) known(e syntax.Expr) theory.Known {
	return theory.Known{Formula: r.formula(e), Text: format.Formula(e)}
}

// epistemic resolves a Boolean mix of holds and possible. If that is from a def, call is the outermost call.
func (r *resolver) epistemic(e, call syntax.Expr) theory.Condition {
	r.expansion.enter()
	defer r.expansion.leave()
	e = syntax.Unparen(e)
	blamed := call
	if call == nil {
		blamed = e
	}
	switch r.logicOf(e) {
	case firstOrder:
		r.errorf(blamed.Extent(), "this condition mixes a bare formula with holds(…) or possible(…)").WithHint(syntax.KnowingHint(format.Formula(e)))
		return r.known(e)
	case 0: // such as true
		return r.known(e)
	}
	switch e := e.(type) { //nolint:gochecksumtype // any other kind is refused
	case syntax.Query:
		known := r.known(e.Body)
		known.Possible = e.Possible
		return known
	case syntax.Not:
		return theory.Unless{Cond: r.epistemic(e.Body, call)}
	case syntax.Chain:
		return r.epistemicChain(e, call)
	case syntax.Atom:
		if !r.isDone(e) {
			return r.epistemicCall(e, blamed)
		}
	case syntax.Quantified:
		r.errorf(blamed.Extent(), "in a condition, a quantifier goes inside holds(…) or possible(…)").
			WithHint("for an object of which something is known, write `pick x where holds(…) { … }`")
		return theory.AnyOf{}
	}
	r.errorf(blamed.Extent(), "`%s` is temporal, so it cannot stand in a condition", format.Formula(blamed)).
		WithHint("a condition is a first-order formula, or a Boolean mix of holds(…) and possible(…)")
	return theory.AnyOf{}
}

func (r *resolver) epistemicCall(e syntax.Atom, outermost syntax.Expr) theory.Condition {
	d := r.defs[e.Name.Text]
	if r.scope["none"] != nil && wordsOf(d.decl.Body)["none"] {
		r.errorf(outermost.Extent(), "the variable `none` hides a word of `%s`", e.Name.Text).WithHint("choose another name")
	} else if body, ok := r.writeOut(d, e); ok {
		return r.epistemic(body, outermost)
	}
	return theory.AnyOf{}
}

func (r *resolver) epistemicChain(e syntax.Chain, call syntax.Expr) theory.Condition {
	before, operands := r.expansion.size, make([]theory.Condition, len(e.Operands))
	for i, operand := range e.Operands {
		operands[i] = r.epistemic(operand, call)
		if e.Op == property.Implies && i < len(operands)-1 {
			operands[i] = theory.Unless{Cond: operands[i]}
		}
	}
	switch e.Op {
	case property.And:
		return theory.AllOf(operands)
	case property.Iff:
		r.chargeCopy(e.Pos, r.expansion.size-before, 0) // each side is there twice
		return theory.AnyOf{theory.AllOf(operands), theory.Unless{Cond: theory.AnyOf(operands)}}
	}
	return theory.AnyOf(operands)
}
