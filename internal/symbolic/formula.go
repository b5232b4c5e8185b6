package symbolic

import (
	"slices"

	"ken.example/ken/internal/lang/property"
)

// formula is a state formula in a few existential operators. Formulas share their operands.
type formula struct {
	op       operator
	operands []*formula
	steps    selector   // of a next, an until or an always
	again    []selector // the steps that an always must take for ever; a stay will do for one that has no pattern
	atom     int
	binder   *formula   // of a variable
	free     []*formula // the binders of its free variables

	// source, if set, is the part of the property that this means or, if denies is set, contradicts.
	source *property.Formula
	denies bool
}

type operator uint8

const (
	opAnd operator = iota
	opOr
	opNot
	opAtom
	opNext     // some step leads to the operand
	opStay     // the agent has no move, and the operand holds
	opUntil    // some steps lead to the second operand, through the first
	opAlways   // some fair path stays in the first operand, and meets each of the others again and again
	opForce    // some move has only outcomes in the operand
	opEnsure   // the agent can bring the operand about
	opLeast    // the least fixpoint; a greatest one is the negation of its dual
	opVariable // of a fixpoint
)

func newFormula(op operator, operands ...*formula) *formula {
	f := &formula{op: op}
	f.setOperands(operands...)
	return f
}

func (f *formula) setOperands(operands ...*formula) {
	f.operands = operands
	for _, g := range operands {
		for _, binder := range g.free {
			if binder != f && !slices.Contains(f.free, binder) {
				f.free = append(f.free, binder)
			}
		}
	}
}

func (f *formula) isClosed() bool { return len(f.free) == 0 }

func (f *formula) over(steps selector) *formula {
	f.steps = steps
	return f
}

func constant(value bool) *formula {
	if value {
		return newFormula(opAnd)
	}
	return newFormula(opOr)
}

// signed returns a formula if the sign is true, and otherwise its negation.
func signed(f *formula, sign bool) *formula {
	if sign {
		return f
	}
	return newFormula(opNot, f)
}

// junction returns the conjunction if all is set, and otherwise the disjunction.
func junction(all bool, operands ...*formula) *formula {
	if all {
		return newFormula(opAnd, operands...)
	}
	return newFormula(opOr, operands...)
}

// parts returns the operands of nested conjunctions, or of nested disjunctions. It leaves closed ones whole.
func (f *formula) parts(op operator) (parts []*formula) {
	if f.op != op || f.isClosed() {
		return []*formula{f}
	}
	for _, g := range f.operands {
		parts = append(parts, g.parts(op)...)
	}
	return parts
}

// Decides reports whether a property is in the engine's fragment. That has the μ-calculus, ensure, CTL, and the path
// formulas that path.go can take apart.
func Decides(f *property.Formula) bool { return translate(f) != nil }

// translate returns nil for a property outside the fragment.
func translate(f *property.Formula) *formula {
	t := &translator{done: map[signedSource]*formula{}, modal: map[*property.Formula]*formula{}}
	if out := t.state(f, true); !t.isOutside {
		return out
	}
	return nil
}

type signedSource struct {
	source *property.Formula
	sign   bool
}

type translator struct {
	done      map[signedSource]*formula
	modal     map[*property.Formula]*formula // the one translation of each modality, for both signs
	pathParts int
	isOutside bool
}

// state translates a state formula, or its negation, with negations pushed through the connectives.
func (t *translator) state(f *property.Formula, sign bool) *formula {
	key := signedSource{source: f, sign: sign}
	if t.done[key] == nil {
		t.done[key] = t.connective(f, sign)
	}
	return t.done[key]
}

func (t *translator) connective(f *property.Formula, sign bool) *formula {
	switch f.Op {
	case property.True, property.False:
		return constant(sign == (f.Op == property.True))
	case property.Atom:
		return signed(&formula{op: opAtom, atom: f.Index}, sign)
	case property.Var:
		binder := t.modal[f.Binder]
		return signed(&formula{op: opVariable, binder: binder, free: []*formula{binder}}, sign != binder.denies)
	case property.Expansion, property.Instance:
		return t.state(f.Left, sign)
	case property.Not:
		return t.state(f.Left, !sign)
	case property.And, property.Or:
		return junction(sign == (f.Op == property.And), t.state(f.Left, sign), t.state(f.Right, sign))
	case property.Implies:
		return junction(!sign, t.state(f.Left, !sign), t.state(f.Right, sign))
	case property.Iff:
		return newFormula(opOr,
			newFormula(opAnd, t.state(f.Left, true), t.state(f.Right, sign)),
			newFormula(opAnd, t.state(f.Left, false), t.state(f.Right, !sign)))
	default:
		if t.modal[f] == nil {
			t.modality(f)
		}
		return signed(t.modal[f], sign != t.modal[f].denies)
	}
}

// modality translates an existential operator, or the negation of a universal one.
func (t *translator) modality(f *property.Formula) {
	isUniversal := slices.Contains([]property.Op{property.Box, property.ForAll, property.Nu, property.AllPaths}, f.Op)
	out := &formula{source: f, denies: isUniversal}
	t.modal[f] = out
	switch f.Op {
	case property.Diamond, property.Box, property.Exists, property.ForAll:
		out.op, out.steps = opNext, matching(f.Index)
	case property.Enabled:
		out.op, out.steps = opNext, matching(f.Index)
		out.setOperands(constant(true))
		return
	case property.Force:
		out.op = opForce
	case property.Ensure:
		out.op = opEnsure
	case property.Mu, property.Nu:
		out.op = opLeast
	case property.SomePath, property.AllPaths:
		out.setOperands(t.some(t.path(f.Left, !isUniversal))) // a conjunction of one
		return
	default:
		t.isOutside = true
		return
	}
	out.setOperands(t.state(f.Left, !isUniversal))
	if out.op == opLeast {
		out.asUntil()
	}
}

// asUntil respells `mu Z. goal | through & <a> Z`, which saturation solves far sooner than iteration does.
func (f *formula) asUntil() {
	goal, recursive := f.apart(f.operands[0], opOr)
	if recursive == nil {
		return
	}
	through, next := f.apart(recursive, opAnd)
	if next != nil && next.op == opNext && next.operands[0].binder == f {
		f.op, f.steps, f.operands = opUntil, next.steps, []*formula{through, goal}
	}
}

// apart splits a conjunction or a disjunction into the one part that has the variable of f, and the rest. It returns
// nil unless there is just one.
func (f *formula) apart(body *formula, op operator) (rest, recursive *formula) {
	parts := body.parts(op)
	isRecursive := func(g *formula) bool { return slices.Contains(g.free, f) }
	others := slices.DeleteFunc(slices.Clone(parts), isRecursive)
	if len(others) != len(parts)-1 {
		return nil, nil
	}
	return newFormula(op, others...), parts[slices.IndexFunc(parts, isRecursive)]
}
