package pddl

import (
	"cmp"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

// name returns the theory's name for an object, a predicate or an action.
func (l *lowering) name(at source.Span, word string) syntax.Name {
	return syntax.Name{Span: at, Text: l.names.name(word)}
}

// another returns a new name for a word that may have one already.
func (l *lowering) another(at source.Span, word string) syntax.Name {
	name := l.names.fresh(word)
	l.others[name] = word
	return syntax.Name{Span: at, Text: name}
}

func (l *lowering) symbol(at source.Span, p *predicate) syntax.Name {
	if name, isFunction := l.functionNames[p]; isFunction {
		return syntax.Name{Span: at, Text: name}
	}
	return l.name(at, p.name)
}

func (l *lowering) term(at source.Span, t *term) syntax.Name {
	if t.over != nil {
		return syntax.Name{Span: at, Text: l.variables.name(t.name)}
	}
	return l.name(at, t.name)
}

func (l *lowering) arguments(atom formula) []syntax.Term {
	return seq.Map(atom.terms, func(t *term) syntax.Term { return l.term(atom.span, t) })
}

func (l *lowering) atom(f formula) syntax.Atom {
	return syntax.Atom{Span: f.span, Name: l.symbol(f.span, f.predicate), Args: l.arguments(f)}
}

// typed declares a variable with its sort.
func (l *lowering) typed(at source.Span, name string, sort *class) syntax.Variable {
	v := untyped(at, name)
	v.Sort = &syntax.Name{Span: at, Text: l.sorts[sort].name}
	return v
}

func untyped(at source.Span, name string) syntax.Variable {
	return syntax.Variable{Span: at, Name: syntax.Name{Span: at, Text: name}}
}

func (l *lowering) binders(vars []*term) []syntax.Variable {
	return seq.Map(vars, func(v *term) syntax.Variable { return l.typed(v.span, l.variables.name(v.name), v.sort()) })
}

// formula lowers f. A part that has no text of its own gets the span of what is around it.
func (l *lowering) formula(around source.Span, f formula) syntax.Expr {
	at := cmp.Or(f.span, around)
	switch f.op {
	case and:
		return syntax.Join(at, property.And, l.operands(at, f.parts))
	case or:
		return syntax.Join(at, property.Or, l.operands(at, f.parts))
	case imply:
		return syntax.Join(at, property.Implies, l.operands(at, f.parts))
	case not:
		if body := f.parts[0]; body.op == equal {
			return l.comparison(at, body.terms, true)
		}
		return syntax.Not{Span: at, Body: l.operand(at, f.parts[0])}
	case equal:
		return l.comparison(at, f.terms, false)
	case valued:
		return syntax.Equal{Span: at, Left: syntax.AsTerm(l.atom(f)), Right: syntax.Name{Span: at, Text: none}, Negated: true}
	case forall:
		body := f.parts[0]
		if guard := l.guard(f.terms); len(guard.conjuncts()) > 0 {
			body = formula{op: imply, parts: []formula{guard, body}}
		}
		return syntax.Quantified{Span: at, Universal: true, Vars: l.binders(f.terms), Body: l.formula(at, body)}
	case exists:
		return syntax.Quantified{Span: at, Vars: l.binders(f.terms), Body: l.formula(at, join(and, l.guard(f.terms), f.parts[0]))}
	default:
		return l.atom(f)
	}
}

// operand puts a compound formula in parentheses, as PDDL has it, so that its reader need not know what binds tighter.
func (l *lowering) operand(around source.Span, f formula) syntax.Expr {
	e := l.formula(around, f)
	if f.op == not || len(f.parts) == 0 {
		return e
	}
	return syntax.Paren{Span: e.Extent(), Body: e}
}

func (l *lowering) operands(around source.Span, parts []formula) []syntax.Expr {
	return seq.Map(parts, func(f formula) syntax.Expr { return l.operand(around, f) })
}

// comparison is a constant for terms of two sorts, which are never the same object.
func (l *lowering) comparison(at source.Span, terms []*term, negated bool) syntax.Expr {
	if terms[0].sort() != terms[1].sort() {
		return syntax.Bool{Span: at, Value: negated}
	}
	return syntax.Equal{Span: at, Left: l.term(at, terms[0]), Right: l.term(at, terms[1]), Negated: negated}
}
