package resolve

import (
	"fmt"
	"slices"

	"ken.example/ken/internal/lang/format"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
)

// Vocabulary gives meaning to the parts of a temporal formula that depend on what it is about.
type Vocabulary interface {
	Query(syntax.Query) *property.Formula
	Pattern(syntax.Atom) (index int, text string)
	Fault(pos source.Pos, message string) source.Report
}

// temporalResolver reads one temporal formula.
type temporalResolver struct {
	vocabulary Vocabulary
	binders    map[string]binder
	// ofTheory reads quantifiers and calls, which the parser allows only in a theory.
	ofTheory *propertyResolver
}

// Temporal resolves a temporal formula about any kind of agent.
func Temporal(e syntax.Expr, v Vocabulary) *property.Formula {
	r := temporalResolver{vocabulary: v, binders: map[string]binder{}}
	return r.temporal(e, position{})
}

// position sums up the operators above a subformula.
type position struct {
	negated           bool
	iffs, quantifiers int
	onPath            bool // only connectives and path operators lie between here and an E or A
	leftPath          bool // so it would be, but for a quantifier over an infinite sort
	depth             int
	call              source.Pos // of the outermost def

	pinned    *theory.Variable // of the nearest quantifier over an infinite sort
	instances int              // that the quantifiers over finite sorts make of this place
	copies    map[binding]int  // the variables met so far under the outermost of those
}

// binder is a fixpoint whose variable is in scope.
type binder struct {
	formula *property.Formula
	name    source.Span
	at      position
}

func (r *temporalResolver) temporal(e syntax.Expr, at position) *property.Formula {
	if at.depth++; at.depth > syntax.MaxNesting && at.call.File != nil {
		r.vocabulary.Fault(at.call, fmt.Sprintf("with its defs expanded, this formula is nested more than %d levels deep", syntax.MaxNesting))
		return faultyProperty()
	}
	switch e := e.(type) {
	case syntax.Bool:
		if e.Value {
			return &property.Formula{Op: property.True}
		}
		return &property.Formula{Op: property.False}
	case syntax.Not:
		at.negated = !at.negated
		return &property.Formula{Op: property.Not, Left: r.temporal(e.Body, at)}
	case syntax.Paren:
		return r.temporal(e.Body, at)
	case syntax.Chain:
		return r.connective(e, at)
	case syntax.Query:
		return r.vocabulary.Query(e)
	case syntax.Modal:
		return r.modal(e, at)
	case syntax.Path:
		return r.path(e, at)
	case syntax.Until:
		at = r.pathOperator(e.Op, e.OpPos, at)
		return &property.Formula{Op: e.Op, Left: r.temporal(e.Left, at), Right: r.temporal(e.Right, at)}
	case syntax.Fixpoint:
		f := &property.Formula{Op: e.Op, Text: e.Var.Text}
		hidden := r.binders[f.Text]
		at.onPath, at.leftPath = false, false
		r.binders[f.Text] = binder{formula: f, name: e.Var.Span, at: at}
		f.Left = r.temporal(e.Body, at)
		r.binders[f.Text] = hidden
		return f
	case syntax.Recursion:
		return r.recursion(e, at)
	case syntax.Does:
		r.pathOperator(property.Does, e.Pos, at)
		index, text := r.vocabulary.Pattern(e.Action)
		return &property.Formula{Op: property.Does, Index: index, Text: text}
	case syntax.Enabled:
		index, text := r.vocabulary.Pattern(e.Action)
		return &property.Formula{Op: property.Enabled, Index: index, Text: text}
	case syntax.Quantified:
		return r.ofTheory.quantified(e, at)
	case syntax.Atom:
		return r.ofTheory.call(e, at)
	case syntax.Equal, syntax.Order, syntax.Extension, syntax.Value, syntax.Unknown:
		r.vocabulary.Fault(e.Extent().Pos, "expected a temporal formula").WithHint(syntax.KnowingHint(format.Formula(e)))
	case syntax.Bad, syntax.Belief:
	}
	return faultyProperty()
}

// faultyProperty stands in for a temporal formula with an error.
func faultyProperty() *property.Formula { return &property.Formula{Op: property.False} }

func (r *temporalResolver) connective(e syntax.Chain, at position) *property.Formula {
	if e.Op == property.Iff {
		at.iffs++
	}
	last := len(e.Operands) - 1
	operands := make([]*property.Formula, len(e.Operands))
	for i, operand := range e.Operands {
		here := at
		here.negated = at.negated != (e.Op == property.Implies && i < last)
		operands[i] = r.temporal(operand, here)
	}
	if e.Op != property.Implies {
		return groupLeft(e.Op, operands)
	}
	premises, f := operands[:last], operands[last]
	if len(operands) > longestChain {
		premises = []*property.Formula{groupLeft(property.And, premises)}
	}
	for _, premise := range slices.Backward(premises) {
		f = &property.Formula{Op: property.Implies, Left: premise, Right: f}
	}
	return f
}

// longestChain is the most operands that are joined one by one. More would make too deep a tree.
const longestChain = 256

// groupLeft joins operands from the left. Beyond longestChain of them, it joins groups of them instead.
func groupLeft(op property.Op, operands []*property.Formula) *property.Formula {
	f, rest := operands[0], operands[1:]
	for group := range slices.Chunk(rest, 1+(len(operands)-2)/(longestChain-1)) {
		f = &property.Formula{Op: op, Left: f, Right: groupLeft(op, group)}
	}
	return f
}

func (r *temporalResolver) modal(e syntax.Modal, at position) *property.Formula {
	f := &property.Formula{Op: e.Op}
	if e.Pattern != nil {
		f.Index, f.Text = r.vocabulary.Pattern(*e.Pattern)
	} else if e.Op == property.Diamond || e.Op == property.Box {
		f.Index = property.AnyMove
	}
	at.onPath, at.leftPath = false, false
	f.Left = r.temporal(e.Body, at)
	return f
}

var pathAdvice = map[property.Op]struct{ letter, example string }{
	property.Next:      {letter: "X", example: "`AX p` or `EX p`"},
	property.Finally:   {letter: "F", example: "`AF p` or `EF p`"},
	property.Globally:  {letter: "G", example: "`AG p` or `EG p`"},
	property.Until:     {letter: "U", example: "`A(p U q)` or `E(p U q)`"},
	property.Release:   {letter: "R", example: "`A(p R q)` or `E(p R q)`"},
	property.WeakUntil: {letter: "W", example: "`A(p W q)` or `E(p W q)`"},
	property.Does:      {letter: "does", example: "`A does a` or `EF does a`"},
}

func (r *temporalResolver) path(e syntax.Path, at position) *property.Formula {
	ops := e.Operators()
	at.depth += max(len(ops)-2, 0)
	for _, op := range ops {
		at = r.pathOperator(op, e.Pos, at)
	}
	f := r.temporal(e.Body, at)
	for _, op := range slices.Backward(ops) {
		f = &property.Formula{Op: op, Left: f}
	}
	return f
}

// pathOperator returns the position of the operands of a path quantifier or a path operator.
func (r *temporalResolver) pathOperator(op property.Op, pos source.Pos, at position) position {
	if advice, isOperator := pathAdvice[op]; !isOperator {
		at.quantifiers++
	} else if !at.onPath && at.leftPath {
		r.vocabulary.Fault(pos, "path operator `"+advice.letter+"` needs an `E` or `A` inside the quantifier of `"+at.pinned.Name+"`, whose sort is infinite").
			WithHint("put the quantifier first: `forall o. A …` for `A forall o. …`, and `exists o. E …` for `E exists o. …`; " +
				"for `A exists` and `E forall` that changes the meaning, to one object for all paths and to a path for each object")
	} else if !at.onPath {
		r.vocabulary.Fault(pos, "path operator `"+advice.letter+"` needs an `E` or `A` of its own").
			WithHint("say whether all paths or some path is meant, as in " + advice.example)
	}
	at.onPath = true
	return at
}

func (r *temporalResolver) recursion(e syntax.Recursion, at position) *property.Formula {
	b := r.binders[e.Var]
	switch {
	case at.quantifiers > b.at.quantifiers:
		r.vocabulary.Fault(e.Pos, "fixpoint variable `"+e.Var+"` cannot be used under `E` or `A`").
			WithHint("take a step with `<->` or `[-]` instead")
	case at.iffs > b.at.iffs:
		r.vocabulary.Fault(e.Pos, "fixpoint variable `"+e.Var+"` cannot be used under `<=>`").
			WithHint("an equivalence negates both its sides, and `<->` between two formulas is one")
	case at.negated != b.at.negated:
		r.vocabulary.Fault(e.Pos, "fixpoint variable `"+e.Var+"` is under an odd number of negations").
			WithHint("the left side of `->` counts as a negation")
	}
	return &property.Formula{Op: property.Var, Binder: b.formula, Text: e.Var}
}
