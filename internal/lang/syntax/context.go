package syntax

import "slices"

// The words in this file are keywords only by their place, so that they can still be names.

// atWordBefore reports whether the token in hand is this name, and the next is of one of these kinds.
func (p *parser) atWordBefore(word string, kinds ...kind) bool {
	return p.token.kind == tName && p.token.text == word && slices.Contains(kinds, p.peek().kind)
}

func (p *parser) acceptWord(word string) bool { return p.token.text == word && p.accept(tName) }

func (p *parser) atFairness() bool {
	return p.atWordBefore("fair", tName, tForall) || p.token.text == "strongly" && p.peek().text == "fair"
}

func (p *parser) atDerived() bool {
	ahead := p.lexer
	return p.token.text == "derived" && ahead.next().kind == tName && ahead.opensDefinition()
}

// opensDefinition reports whether what comes next can follow the name of a derived relation.
func (l lexer) opensDefinition() bool {
	k := l.next().kind
	return k == tDefine || k == tLParen
}

// atCost tells the statement `cost (X + 1)` from an assignment to a function of that name.
func (p *parser) atCost() bool {
	if p.token.text != "cost" {
		return false
	}
	trial := p.trial()
	trial.failed = false
	trial.atom(AFluent, "a function")
	if trial.at(tMinus) {
		return trial.peek().kind != tEqual && trial.peek().kind != tMinus
	}
	return !trial.at(tDefine) && !trial.at(tEqual) && (!trial.token.kind.computes() || trial.previous.kind == tRParen)
}

// atDeclarationWord reports whether a declaration starts here with a word that is not reserved.
func (p *parser) atDeclarationWord() bool {
	return p.atFairness() || p.atWordBefore("param", tName) || p.atWordBefore("program", tName) || p.atDerived() ||
		p.atWordBefore("exogenous", tAction) || p.atWordBefore("hidden", tAction)
}

// atTopLevelWord reports whether the token in hand starts a declaration. Between braces only a reserved word does.
func (p *parser) atTopLevelWord() bool {
	return p.token.kind.startsDeclaration() || !p.lexer.base && p.braces <= 0 && p.atDeclarationWord()
}

func (p *parser) atDeclarationEnd() bool {
	return p.at(tEnd) || !p.failed && p.atTopLevelWord()
}

// declared is what a glance at a text says of a name.
type declared struct{ bare, withParameters bool }

// declaredRelations finds the fluents, derived relations and defs of a theory without parsing it.
func declaredRelations(text string) map[string]declared {
	found := map[string]declared{}
	l := lexer{text: text}
	var declaration, before kind
	open := 0
	for t, next := l.next(), l.next(); t.kind != tEnd; before, t, next = t.kind, next, l.next() {
		switch {
		case t.kind.startsDeclaration():
			declaration, open = t.kind, 0
		case t.text == "derived" && next.kind == tName && l.opensDefinition():
			t.kind, declaration = tDef, tDef
		case t.kind == tLParen:
			open++
		case t.kind == tRParen:
			open--
		case before == tDef, (declaration == tFluent || declaration == tRigid) && open == 0 && (before == declaration || before == tComma):
			found[t.text] = declared{bare: next.kind != tLParen, withParameters: next.kind == tLParen}
		}
	}
	return found
}

// atAfterKeyword tells the `after` that precedes what is sensed from a name in it.
func (p *parser) atAfterKeyword() bool {
	if p.token.text != "after" {
		return false
	}
	ahead := p.lexer
	switch ahead.next().kind {
	case tName:
		trial := p.trial()
		trial.advance()
		trial.atom(AFluent, "a function")
		return !trial.at(tDefine)
	case tWild, tNot, tTrue, tFalse, tExists, tCount, tDoes, tUnknown, tNumber:
		return true
	case tMinus:
		return !p.relations()["after"].bare
	case tForall:
		return !ahead.opensBlock()
	case tLParen:
		return !ahead.skipArguments() || !p.relations()["after"].withParameters
	}
	return false
}

// atOfKeyword tells the `of` before a program from a def of that name, as in `of U p`.
func (p *parser) atOfKeyword() bool {
	if !p.atWordBefore("of", tName) {
		return false
	}
	ahead := p.lexer
	_, infix := pathInfixes[ahead.next().text]
	return !infix || ahead.next().kind == tColon
}

// atSum tells `sum(x. …` and `sum(x: …` from a name with its arguments.
func (p *parser) atSum() bool {
	if p.failed || !p.atWordBefore("sum", tLParen) {
		return false
	}
	ahead := p.lexer
	ahead.next()
	for {
		if k := ahead.next().kind; k != tName && k != tComma {
			return k == tDot || k == tColon
		}
	}
}

// atAssignment reports whether an atom comes next, and then `:=` or something that may be meant for it.
func (p *parser) atAssignment() bool {
	if p.token.kind != tName {
		return false
	}
	trial := p.trial()
	trial.failed = false
	trial.atom(AFluent, "a function")
	return trial.at(tDefine) || trial.at(tEqual) || trial.atSubscript() || !trial.failed && (trial.token.kind.computes() || trial.token.text == "'")
}

// opensBlock reports whether the variables that come next are those of a statement, and not of a quantifier.
func (l lexer) opensBlock() bool {
	for before := tForall; ; {
		switch t := l.next(); {
		case t.text == "where" && (before == tName || before == tNumber || before == tRParen):
			return true
		case t.kind.computes() || slices.Contains([]kind{tName, tComma, tColon, tNumber, tRange, tLParen, tRParen}, t.kind):
			before = t.kind
		default:
			return t.kind == tLBrace
		}
	}
}

// atEnabled tells the `enabled` before a pattern from a def or a fixpoint variable of that name.
func (p *parser) atEnabled() bool {
	if p.failed || p.lexer.base || !p.atWordBefore("enabled", tName) {
		return false
	}
	trial := p.trial()
	trial.advance()
	_, infix := pathInfixes[trial.token.text]
	return !infix && !trial.atDeclarationWord() || !p.relations()["enabled"].bare && !slices.Contains(p.fixpoints, "enabled")
}

// defBody parses a term, a formula or a temporal formula. A text that reads as more than one is first-order,
// unless it has path letters that name nothing. Of two readings that fail, the one that gets further is reported.
func (p *parser) defBody() Expr {
	first := p.trial()
	body := first.formula()
	if first.atDeclarationEnd() && first.errs.Err() == nil && !p.hasPathWord(body) {
		if p.survey != nil {
			return p.formula() // a trial leaves no marks
		}
		first.errs = p.errs
		*p = *first
		return body
	}
	second := p.trial()
	second.temporal()
	if first.atDeclarationEnd() && second.atDeclarationEnd() && p.hasPathWord(body) ||
		!first.atDeclarationEnd() && second.token.start > first.token.start {
		return p.temporal()
	}
	return p.formula()
}

// hasPathWord reports whether a formula has path letters where no fluent or def of that name could stand.
func (p *parser) hasPathWord(e Expr) bool {
	if atom, ok := e.(Atom); ok {
		if !IsPathWord(atom.Name.Text) {
			return false
		}
		d := p.relations()[atom.Name.Text]
		return !d.withParameters && (!d.bare || len(atom.Args) > 0)
	}
	for operand := range Operands(e) {
		if p.hasPathWord(operand) {
			return true
		}
	}
	return false
}
