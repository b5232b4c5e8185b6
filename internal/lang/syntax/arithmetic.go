package syntax

import (
	"strconv"

	"ken.example/ken/internal/lang/theory"
)

var (
	additive       = map[kind]theory.Operator{tPlus: theory.Plus, tMinus: theory.Minus}
	multiplicative = map[kind]theory.Operator{tTimes: theory.Times, tSlash: theory.Divide, tPercent: theory.Modulo}
)

func (p *parser) term() Term { return p.termFrom(p.factor()) }

// termFrom parses the rest of a term whose first factor has been read.
func (p *parser) termFrom(first Term) Term {
	if p.failed || !p.token.kind.computes() {
		return first
	}
	product := func() Term { return p.operations(multiplicative, p.factor(), p.factor) }
	return p.operations(additive, p.operations(multiplicative, first, p.factor), product)
}

// operations groups to the left, so each operator is one more level of nesting.
func (p *parser) operations(operators map[kind]theory.Operator, left Term, operand func() Term) Term {
	for levels := 1; !p.failed; levels++ {
		op, ok := operators[p.token.kind]
		if !ok {
			break
		}
		p.advance()
		left = Arithmetic{Op: op, Left: left, Right: p.nestedTerm(levels, operand), Span: p.since(left.Extent().Pos)}
	}
	return left
}

func (p *parser) nestedTerm(levels int, parse func() Term) Term {
	if t := nested(p, levels, parse); t != nil {
		return t
	}
	return Name{Span: p.since(p.pos())}
}

// atTerm reports whether a term starts here, other than with a parenthesis.
func (p *parser) atTerm() bool {
	return p.atName() || p.at(tWild) || p.at(tNumber) || p.at(tMinus) || p.at(tCount) || p.numbered && (p.at(tNumbered) || p.at(tString))
}

func (p *parser) factor() Term {
	start := p.pos()
	switch p.want(ATerm); {
	case p.atSum():
		return p.sum()
	case p.atName():
		return p.atomOf(p.takeName(), p.argument).asTerm()
	case p.accept(tWild):
		return Wildcard{Span: p.since(start)}
	case p.numbered && p.at(tNumbered):
		return Numbered{Digits: p.advance().text[len("#"):], Span: p.since(start)}
	case p.numbered && p.at(tString):
		return p.quoted()
	case p.at(tNumber):
		return Number{Value: p.number(theory.Infinity - 1), Span: p.since(start)}
	case p.accept(tMinus):
		return Negative{Body: p.nestedTerm(1, p.factor), Span: p.since(start)}
	case p.accept(tLParen):
		body := p.nestedTerm(1, p.term)
		p.expect(tRParen, "an operator or `)`")
		return Group{Body: body, Span: p.since(start)}
	case p.at(tCount):
		return p.count()
	}
	return p.name(ATerm, "a term")
}

func (p *parser) quoted() Term {
	start := p.pos()
	value, err := strconv.Unquote(p.token.text)
	if err != nil {
		p.fail("this string is never closed, or has an escape that is not valid").WithHint("write `\\\\` for a backslash, `\\\"` for a quote and `\\u00e9` for a character by its code")
		return Name{Span: p.since(start)}
	}
	p.advance()
	return Quoted{Value: value, Span: p.since(start)}
}

func (p *parser) sum() Term {
	start, scope := p.takeWord().Pos, p.scope
	p.advance()
	sum := Sum{Vars: p.binder(), Body: p.nestedTerm(1, p.term)}
	p.expect(tRParen, "an operator or `)`")
	sum.Span, p.scope = p.since(start), scope
	return sum
}

// argument counts as a level of nesting unless it is one word.
func (p *parser) argument() Term {
	if p.depth == MaxNesting && p.peek().kind != tLParen {
		return p.term()
	}
	return p.nestedTerm(1, p.term)
}

func (p *parser) count() Term {
	var c Count
	start, scope := p.pos(), p.scope
	p.advance()
	p.expect(tLParen, "`(` after `count`")
	switch p.peek().kind {
	case tRParen:
		c.Fluent = p.name(AFluent, "a fluent")
	case tLParen:
		p.fail("`count` takes a bare fluent, or variables and a formula").WithHint("write `count(P)` or `count(x. P(x))`")
	default:
		c.Vars, c.Body = p.binder(), p.nestedExpr(1, p.formula)
	}
	p.expect(tRParen, "an operator or `)`")
	c.Span, p.scope = p.since(start), scope
	return c
}

// binder parses `x, y.`
func (p *parser) binder() []Variable {
	vars := list(p, p.variable)
	p.expect(tDot, "`.` after the variables")
	return vars
}

func (p *parser) variable() Variable {
	start := p.pos()
	name := p.newName(NewVariable, "a variable")
	p.bind()
	v := Variable{Name: name, Sort: p.optionalSort(), Span: p.since(start)}
	p.noteSort(name, v.Sort)
	if v.Sort == nil && p.atMembership() {
		p.fail("a variable's sort follows a colon").WithHint("write " + quote(v.Name.Text+": "+p.sortAhead()))
	}
	return v
}

func (p *parser) optionalSort() SortExpr {
	if !p.accept(tColon) {
		return nil
	}
	if p.want(ASort); p.at(tLBrace) {
		p.expected("a sort").WithHint(p.bracedSortHint("declare `sort S = {A, B}`, and write `S` here"))
	}
	if !p.atRange() {
		return new(p.name(ASort, "a sort"))
	}
	return p.numberRange()
}

// atRange tells a range from the name of a sort.
func (p *parser) atRange() bool {
	if !p.atName() {
		return p.at(tNumber) || p.at(tMinus) || p.at(tLParen)
	}
	next := p.peek().kind
	return next == tRange || next == tLParen || next.computes()
}

func (p *parser) numberRange() *Range {
	start := p.pos()
	low := p.nestedTerm(1, p.term)
	if !p.accept(tRange) {
		p.expected("`..`").WithHint("a range is written `1..10`")
	}
	return &Range{Low: low, High: p.nestedTerm(1, p.term), Span: p.since(start)}
}
