package syntax

// formula parses a first-order formula. Only declarations tell some terms from formulas, so it takes a term too.
func (p *parser) formula() Expr { return p.connectives(p.operand) }

func (p *parser) operand() Expr {
	if p.inCondition {
		p.want(ACondition)
	}
	p.want(AFormula)
	if p.atMisplacedEnabled() {
		p.expected("a first-order formula").
			WithHint("`enabled` belongs in a property, outside holds(…) and possible(…); elsewhere, share the action's `pre` through a def")
	} else if p.atName() && !p.atSum() {
		atom := p.atom(AFormula, "a formula")
		if !p.token.kind.followsTerm() && p.token.kind != tInvalid && !p.atMembership() && p.operatorHint() == "" {
			return atom // most are, and need not be made terms first
		}
		p.recast(atom.Name, ATerm)
		return p.relation(p.termFrom(atom.asTerm()))
	} else if p.atTerm() {
		return p.relation(p.term())
	}
	if e, ok := p.propositional(p.operand, p.formula); ok {
		if p.token.kind.followsTerm() && AsTerm(e) != nil {
			p.recast(Ungroup(AsTerm(e)), ATerm)
			return p.relation(p.termFrom(AsTerm(e)))
		}
		return e
	}
	pos := p.pos()
	switch {
	case p.at(tExists), p.at(tForall):
		return p.quantified(p.formula)
	case p.accept(tDoes):
		return Does{Action: p.atom(AnAction, "an action"), Span: p.since(pos)}
	case p.accept(tUnknown):
		return Unknown{Fluent: p.name(AFluent, "a fluent"), Span: p.since(pos)}
	case p.inCondition && (p.at(tHolds) || p.at(tPossible)):
		p.inCondition = false
		defer func() { p.inCondition = true }()
		return p.query()
	case p.at(tHolds), p.at(tPossible), p.at(tEnsure), p.at(tMu), p.at(tNu), p.at(tDiamond), p.at(tForce):
		p.expected("a first-order formula").
			WithHint(quote(p.token.text) + " belongs in a property, outside holds(…) and possible(…)")
	default:
		p.expected("a formula")
	}
	return p.bad()
}

func (p *parser) quantified(body func() Expr) Expr {
	start := p.pos()
	return Quantified{Universal: p.advance().kind == tForall, Vars: p.binder(), Body: p.nestedExpr(1, body), Span: p.since(start)}
}

var comparisons = map[kind]Comparison{
	tLess: Fewer, tLessEqual: AtMost, tEqual: Exactly, tNotEqual: NotExactly, tGreaterEqual: AtLeast, tGreater: More,
}

// relation parses the rest of an atom, a comparison or an extension that starts with a term.
func (p *parser) relation(left Term) Expr {
	start := left.Extent().Pos
	comparison, ok := comparisons[p.token.kind]
	if !ok || p.failed {
		if IsWildcard(left) {
			p.expected("`=` or `!=` after `_`")
		} else if p.token.text == "'" || p.operatorHint() != "" {
			p.expected("an operator")
		}
		p.refuseRange(left)
		return AsExpr(left)
	}
	p.advance()
	name, isName := left.(Name)
	switch equates := comparison == Exactly || comparison == NotExactly; {
	case p.at(tEqual):
		p.expected("a term").WithHint("equality is a single `=`")
	case p.at(tGreater) && comparison == Fewer:
		p.expected("a term").WithHint("inequality is `!=`")
	case p.at(tTrue), p.at(tFalse):
		p.expected("a term").WithHint("write " + quote(p.textOf(left)) + " or " + quote("!"+p.textOf(left)))
	case isName && equates && p.accept(tLBrace):
		p.recast(name, AFluent)
		return Extension{Fluent: name, Negated: comparison == NotExactly, Tuples: p.tuples(), Span: p.since(start)}
	}
	right := p.term()
	if _, chained := comparisons[p.token.kind]; chained && !p.failed {
		p.fail("comparisons do not chain").WithHint("write `a < b & b < c`")
	} else if p.at(tRange) {
		p.fail(rangeIsNoTerm).WithHint(betweenHint(p.textOf(left), p.textOf(right), p.termAhead()))
	}
	return Compare(p.since(start), left, comparison, right)
}

func (p *parser) tuples() (tuples []Tuple) {
	if !p.at(tRBrace) {
		tuples = list(p, p.tuple)
	}
	if p.at(tRange) {
		p.fail("a range cannot stand between braces").
			WithHint("list the tuples, or write a formula such as `forall x. P(x) <=> 1 <= x & x <= 10`")
	}
	p.expect(tRBrace, "`,` or `}`")
	return tuples
}

func (p *parser) tuple() Tuple {
	start := p.pos()
	if !p.accept(tLParen) {
		return Tuple{Terms: []Term{p.term()}, Span: p.since(start)}
	}
	terms := list(p, p.argument)
	p.expect(tRParen, "`,` or `)`")
	switch {
	case len(terms) != 1:
	case p.token.kind.computes():
		terms[0] = p.termFrom(Group{Body: terms[0], Span: p.since(start)})
	default:
		only := Ungroup(terms[0])
		return Tuple{Terms: []Term{only}, Span: only.Extent()}
	}
	return Tuple{Terms: terms, Span: p.since(start)}
}

func (p *parser) atom(role Role, what string) Atom { return p.atomOf(p.name(role, what), p.argument) }

// atomOf parses the arguments of a name that has been read.
func (p *parser) atomOf(name Name, argument func() Term) Atom {
	if p.atSubscript() {
		p.expected("`(`")
	}
	return Atom{Name: name, Args: arguments(p, argument), Span: p.since(name.Pos)}
}

// skipArguments passes over what could be the arguments of an atom, just after their `(`, and
// reports whether they were.
func (l *lexer) skipArguments() bool {
	for open := 1; open > 0; {
		switch k := l.next().kind; {
		case k == tLParen:
			open++
		case k == tRParen:
			open--
		case k != tName && k != tWild && k != tComma && k != tNumber && !k.computes():
			return false
		}
	}
	return true
}
