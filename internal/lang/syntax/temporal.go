package syntax

import (
	"cmp"
	"slices"
	"strings"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/source"
)

var (
	pathInfixes = map[string]property.Op{"U": property.Until, "R": property.Release, "W": property.WeakUntil}
	// The Greek letters may start a name, so they are operators only before a variable and a dot.
	fixpointLetters = map[string]property.Op{"μ": property.Mu, "ν": property.Nu}
)

const wrapHint = "a first-order formula goes inside holds(…) or possible(…)"

func (p *parser) temporal() Expr { return p.connectives(p.until) }

func (p *parser) until() Expr {
	start := p.pos()
	left := p.temporalOperand()
	op, ok := pathInfixes[p.token.text]
	if !ok || p.failed {
		return left
	}
	return Until{Op: op, Left: left, OpPos: p.takeWord().Pos, Right: p.nestedExpr(1, p.until), Span: p.since(start)}
}

func (p *parser) temporalOperand() Expr {
	p.accept(tLineEnd) // the line ended in a temporal operator
	p.want(ATemporal)
	if e, ok := p.propositional(p.temporalOperand, p.temporal); ok {
		return e
	}
	start := p.pos()
	switch {
	case p.at(tHolds), p.at(tPossible):
		return p.query()
	case p.accept(tDiamond):
		return p.modal(start, property.Diamond, nil)
	case p.accept(tForce):
		return p.modal(start, property.Force, nil)
	case p.accept(tEnsure):
		return p.modal(start, property.Ensure, nil)
	case p.accept(tLess):
		return p.modal(start, property.Diamond, p.pattern(tGreater, "`>`"))
	case p.accept(tLBracket):
		return p.modal(start, property.Box, p.pattern(tRBracket, "`]`"))
	case p.accept(tMu):
		return p.fixpoint(start, property.Mu, p.newName(NewFixpoint, "a fixpoint variable"))
	case p.accept(tNu):
		return p.fixpoint(start, property.Nu, p.newName(NewFixpoint, "a fixpoint variable"))
	case p.atBelief():
		return Query{Bare: true, Body: p.belief(), Text: p.textFrom(start), Span: p.since(start)}
	case p.atEnabled():
		p.advance()
		return Enabled{Action: p.atom(AnAction, "an action"), Span: p.since(start)}
	case p.atName():
		return p.temporalWord()
	case p.accept(tDoes):
		return Does{Action: p.atom(AnAction, "an action"), Span: p.since(start)}
	case p.lexer.base && (p.at(tExists) || p.at(tForall)):
		p.fail("a property of a reasoner has no quantifiers").WithHint("join the instances with `&` or `|`")
	case p.at(tExists), p.at(tForall):
		return p.quantified(p.temporal)
	case !p.lexer.base && (p.atTerm() || IsPathWord(p.previous.text) && p.token.kind.followsTerm()):
		p.expected("a temporal formula").WithHint(wrapHint)
	default:
		p.expected("a temporal formula")
	}
	return p.bad()
}

func (p *parser) query() Expr {
	start := p.pos()
	keyword := p.advance()
	p.expect(tLParen, "`(` after `"+keyword.text+"`")
	inside := p.formula
	if p.lexer.base {
		inside = p.condition
	}
	body := inside()
	p.expect(tRParen, "an operator or `)`")
	return Query{Possible: keyword.kind == tPossible, Body: body, Text: p.textFrom(start), Span: p.since(start)}
}

func (p *parser) modal(start source.Pos, op property.Op, pattern *Atom) Expr {
	return Modal{Op: op, Pattern: pattern, Body: p.nestedExpr(1, p.temporalOperand), Span: p.since(start)}
}

func (p *parser) pattern(closer kind, spelling string) *Atom {
	var pattern *Atom
	if p.at(tNumber) && !p.lexer.base {
		p.expected("an action or `-`").WithHint(wrapHint)
	} else if p.at(closer) {
		p.expected("an action or `-`").WithHint("write `AG p` for `[] p`, `AF p` for `<> p`, `AG AF p` for `[]<> p` and `A F G p` for `<>[] p`")
	} else if !p.accept(tMinus) {
		action := p.atom(AnAction, "an action or `-`")
		pattern = &action
	}
	p.expect(closer, spelling)
	return pattern
}

func (p *parser) fixpoint(start source.Pos, op property.Op, variable Name) Expr {
	p.bind()
	p.expect(tDot, "`.` after the variable")
	p.fixpoints = append(p.fixpoints, variable.Text)
	body := p.nestedExpr(1, p.temporal)
	p.fixpoints = p.fixpoints[:len(p.fixpoints)-1]
	return Fixpoint{Op: op, Var: variable, Body: body, Span: p.since(start)}
}

// temporalWord parses an operand that starts with a name.
func (p *parser) temporalWord() Expr {
	start, word, next := p.pos(), p.token.text, p.peek().kind
	for letter, op := range fixpointLetters {
		switch variable, ok := strings.CutPrefix(word, letter); {
		case ok && variable == "" && next == tName:
			p.advance()
			return p.fixpoint(start, op, p.name(NewFixpoint, "a fixpoint variable"))
		case ok && variable != "" && next == tDot:
			p.markFixpointAfterLetter(letter, variable)
			return p.fixpoint(start, op, Name{Span: p.takeName().Span, Text: variable})
		}
	}
	if slices.Contains(p.fixpoints, word) && next != tCaret {
		return Recursion{Var: word, Span: p.takeName().Span}
	}
	// In a knowledge base, A and F are likely names of atoms.
	if IsPathWord(word) && (!p.lexer.base || next != tEnd && next != tRParen && (!next.joins() || next == tDiamond)) {
		return p.pathWord()
	}
	return p.call()
}

// IsPathWord reports whether a name is read as path letters in a temporal formula.
func IsPathWord(word string) bool { return word != "" && strings.Trim(word, "EAXFG") == "" }

// pathWord parses path letters and their operand.
func (p *parser) pathWord() Expr {
	word := p.takeWord()
	path := Path{Letters: word.Text}
	if p.accept(tCaret) {
		path.Power = new(p.number(MaxNumber))
	}
	operand := p.temporalOperand
	if isQuantifier(word.Text[len(word.Text)-1]) && p.at(tLBracket) && !p.atBox() {
		operand = p.bracketedPath
	}
	letters := path.expanded()
	levels := len(letters)
	for i := 1; i < len(letters); i++ {
		if isQuantifier(letters[i-1]) && !isQuantifier(letters[i]) {
			levels-- // a pair such as EX is one operator
		}
	}
	path.Body = p.nestedExpr(max(levels, 1), operand)
	path.Span = p.since(word.Pos)
	return path
}

// atBox tells the bracket of `E [a] p` from that of `E[p U q]`.
func (p *parser) atBox() bool {
	ahead := p.lexer
	if first := ahead.next().kind; first != tName {
		return first == tMinus
	}
	t := ahead.next()
	if t.kind == tLParen && ahead.skipArguments() {
		t = ahead.next()
	}
	return t.kind == tRBracket
}

func (p *parser) bracketedPath() Expr {
	start := p.pos()
	p.advance()
	e := p.temporal()
	p.expect(tRBracket, "an operator or `]`")
	return Paren{Body: e, Square: true, Span: p.since(start)}
}

// call parses the call of a def, and reports a name that cannot be one.
func (p *parser) call() Expr {
	start, word := p.pos(), p.token.text
	switch {
	case p.lexer.base && (word == "does" || word == "enabled"):
		p.fail("a reasoner has no named actions").WithHint("write `<->` or `[-]` for any step")
	case p.lexer.base:
		p.fail(NotTemporal(word)).WithHint(cmp.Or(SuggestOperator(word, p.fixpoints), source.DidYouMean(word, beliefWords), beliefHint))
	case p.atWholeRelation():
		e := p.relation(p.term())
		if _, isAtom := e.(Atom); isAtom {
			p.recast(e, ATemporal)
			return e
		}
		p.errs.Errorf(start, "%s", NotTemporal(word)).WithHint(KnowingHint(p.textFrom(start)))
	case p.atFairness():
		p.fail(NotTemporal(word)).WithHint(fairHint)
	default:
		p.fail(NotTemporal(word)).WithHint(cmp.Or(SuggestOperator(word, p.fixpoints), wrapHint))
	}
	return p.bad()
}

// NotTemporal is the error for a name that means nothing in a temporal formula.
func NotTemporal(word string) string {
	return quote(word) + " is not a temporal operator or a fixpoint variable in scope"
}

// KnowingHint is the hint for a first-order formula that stands bare in a temporal one.
func KnowingHint(formula string) string {
	return "to ask whether the agent knows it, write " + quote("holds("+formula+")")
}

// SuggestOperator returns a hint if a word looks like a temporal operator, or like one of some other names.
func SuggestOperator(word string, others []string) string {
	if upper := strings.ToUpper(word); len(upper) == 2 && isQuantifier(upper[0]) && strings.Trim(upper[1:], "XFG") == "" {
		return "did you mean `" + upper + "`?"
	}
	return source.DidYouMean(word, append([]string{"holds", "possible", "ensure", "enabled", "true", "false", "mu", "nu"}, others...))
}

// atWholeRelation reports whether a first-order atom comes next, with no operand straight after it.
// If so, the rest of the property can still be checked.
func (p *parser) atWholeRelation() bool {
	trial := p.trial()
	trial.relation(trial.term())
	_, infix := pathInfixes[trial.token.text]
	return !trial.failed && (!trial.token.kind.startsOperand() || infix || trial.atDeclarationWord())
}
