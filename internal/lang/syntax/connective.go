package syntax

import "ken.example/ken/internal/lang/property"

// connectives parses operands joined by &, |, -> and <=>, which bind alike in every kind of formula.
func (p *parser) connectives(operand func() Expr) Expr {
	conjunction := func() Expr { return p.chain(tAnd, property.And, operand) }
	disjunction := func() Expr { return p.chain(tOr, property.Or, conjunction) }
	implication := func() Expr { return p.chain(tImplies, property.Implies, disjunction) }

	start, scope := p.pos(), p.scope
	e := implication()
	if p.accept(tIff) || p.accept(tDiamond) {
		e = Chain{Op: property.Iff, Operands: []Expr{e, implication()}, Span: p.since(start)}
	}
	if p.at(tIff) || p.at(tDiamond) {
		p.fail("equivalences do not chain").WithHint("write `(a <=> b) & (b <=> c)`, or group them with parentheses")
	}
	p.scope = scope // a binder reaches as far right as it can, which is to here
	if p.failed {
		return Bad{Span: p.since(start)}
	}
	return e
}

func (p *parser) chain(separator kind, op property.Op, operand func() Expr) Expr {
	start := p.pos()
	first := operand()
	if !p.at(separator) {
		return first
	}
	operands := []Expr{first}
	for p.accept(separator) {
		operands = append(operands, operand())
	}
	return Chain{Op: op, Operands: operands, Span: p.since(start)}
}

// propositional parses the operands that every kind of formula has: a truth value, a negated
// operand, or a whole formula in parentheses. It reports whether there was one.
func (p *parser) propositional(operand, whole func() Expr) (Expr, bool) {
	start := p.pos()
	switch {
	case p.at(tTrue), p.at(tFalse):
		return Bool{Value: p.advance().kind == tTrue, Span: p.since(start)}, true
	case p.accept(tNot):
		return Not{Body: p.nestedExpr(1, operand), Span: p.since(start)}, true
	case p.accept(tLParen):
		e := p.nestedExpr(1, whole)
		p.expect(tRParen, "an operator or `)`")
		return Paren{Body: e, Span: p.since(start)}, true
	}
	return nil, false
}
