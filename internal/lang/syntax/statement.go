package syntax

import (
	"cmp"
	"strings"

	"ken.example/ken/internal/support/source"
)

var statementWords = []string{"pre", "senses", "add", "del", "when", "forall", "either", "cost"}

func (p *theoryParser) block(topLevel bool) Block {
	return braces(p, func() Statement { return p.statement(topLevel) }, p.resumesStatements)
}

// braces parses entries in braces, leaving out those that fail. After one, it skips until resumes says that another starts.
func braces[S Entry](p *theoryParser, entry func() S, resumes func() bool) Braces[S] {
	open := p.pos()
	outside := p.commentsBefore(open.Offset)
	p.expect(tLBrace, "`{`")
	level, scope := p.braces, p.scope
	b := Braces[S]{Opening: p.commentsOnThisLine()}
	for !p.failed && !p.accept(tRBrace) {
		if p.resumesDeclarations() || p.at(tOpenComment) || p.givesUp() {
			p.unclosed(open)
			break
		}
		item := p.startItem()
		if s := entry(); p.failed {
			p.skipEntry(level, item.Offset, resumes)
		} else {
			*s.Common() = p.finishItem(item, p.previous.end)
			b.Statements = append(b.Statements, s)
		}
		p.scope = scope
	}
	b.Span = p.since(open)
	b.Inline, b.Closing = !strings.Contains(p.file.Text[b.Offset:b.End], "\n"), p.commentsBefore(b.End)
	p.comments = append(outside, p.comments...)
	return b
}

func (p *theoryParser) unclosed(open source.Pos) {
	if p.at(tOpenComment) {
		p.expected("`}`")
		return
	}
	p.errs.Errorf(open, "this `{` is never closed")
	p.failed = true
	p.breakPart()
}

// skipEntry resumes after the entry that began at start: at the next one at that level of braces, or at the end of
// their block. If it meets neither, the parser stays failed.
func (p *theoryParser) skipEntry(level, start int, resumes func() bool) {
	for ; !p.resumesDeclarations(); p.advance() {
		if p.braces == level && (p.token.kind == tRBrace || p.token.start > start && resumes()) {
			p.failed = false
			return
		}
	}
}

func (p *theoryParser) resumesStatements() bool {
	t := p.token
	meantAsName := !t.startsLine && (t.start == p.lastFault || p.misused[t.text])
	startsWithName := t.startsLine && t.start != p.lastFault && !p.previous.kind.continuesLine() && !p.previous.kind.followsTerm() && (p.atAssignment() || p.atCost())
	return (t.kind.startsStatement() || p.atForallStatement() || startsWithName) && !meantAsName && p.previous.kind != tElse
}

func (p *theoryParser) statement(topLevel bool) Statement {
	pos := p.pos()
	if p.want(AStatement); !topLevel && (p.at(tPre) || p.at(tSenses)) {
		p.errs.Errorf(pos, "`%s` belongs at the top level of an action", p.token.text).
			WithHint("move it out of this block, and put the condition into its formula")
	}
	switch {
	case p.accept(tPre):
		return &Pre{Body: p.formula()}
	case p.accept(tSenses):
		return p.senses()
	case p.at(tAdd), p.at(tDel):
		return &Change{Add: p.advance().kind == tAdd, Atom: p.atom(AFluent, "a fluent")}
	case p.accept(tWhen):
		return p.when()
	case p.accept(tForall):
		return p.loop()
	case p.accept(tEither):
		return p.either()
	case p.atCost():
		p.advance()
		return &Cost{Amount: p.term()}
	case p.atAssignment():
		return p.assignment()
	case p.at(tDefine), p.at(tEqual):
		p.expected("a statement or `}`").WithHint("a function is changed by a statement of its own, such as `X := 1`")
	case p.atDeclarationWord():
		p.expected("a statement or `}`").WithHint("this declaration belongs outside the braces of the action")
	case p.at(tName) && p.token.text == "if":
		p.expected("a statement or `}`").WithHint("write `when φ { … } else { … }`")
	case p.atCommand():
		p.expected("a statement or `}`").WithHint(quote(p.token.text) + " belongs in a program; an action is one step, made of statements such as `add`")
	case p.at(tComma), p.at(tAnd):
		p.expected("a statement or `}`").WithHint("each `add` or `del` takes one atom, and nothing separates statements")
	default:
		p.expected("a statement or `}`").WithHint(cmp.Or(source.DidYouMean(p.token.text, statementWords),
			"a statement starts with pre, senses, add, del, cost, when, forall or either, or is `X := term`"))
	}
	return nil
}

func (p *theoryParser) innerBlock() Block {
	return nested(p.parser, 1, func() Block { return p.block(false) })
}

func (p *theoryParser) assignment() Statement {
	s := &Assign{Place: p.atom(AFluent, "a function")}
	place := p.textOf(s.Place)
	switch symbol, next := p.token.text, p.peek(); {
	case p.accept(tDefine):
	case p.at(tEqual):
		p.expected("`:=`").WithHint("`=` compares; write " + quote(place+" := "+p.termAhead()))
	case p.token.kind.computes() && (next.kind == tEqual || next.text == symbol):
		step := "1"
		if trial := p.trial(); next.kind == tEqual {
			trial.advance()
			step = trial.ahead(step, func(q *parser) { q.term() })
		}
		if strings.ContainsAny(step, "+-*/%") {
			step = "(" + step + ")"
		}
		p.fail("there is no " + quote(symbol+next.text)).WithHint("write " + quote(place+" := "+place+" "+symbol+" "+step))
	default:
		p.expected("`:=`")
	}
	if p.at(tTrue) || p.at(tFalse) {
		p.expected("a term").WithHint("a relation is changed by " + quote("add "+place) + " and " + quote("del "+place))
	} else if p.atConditionalTerm() {
		p.fail("there is no conditional term").WithHint("write `when φ { " + place + " := … } else { " + place + " := … }`")
	}
	if s.Value = p.term(); p.at(tRange) {
		p.fail(rangeIsNoTerm).WithHint("to take any of its numbers, write " +
			quote("either n: "+p.textOf(s.Value)+".."+p.termAhead()+" { "+place+" := n }"))
	}
	return s
}

func (p *theoryParser) when() *When {
	w := &When{Cond: p.formula(), Then: p.innerBlock()}
	if !p.accept(tElse) {
		return w
	}
	if start := p.pos(); !p.accept(tWhen) {
		w.Else = new(p.innerBlock())
	} else if w.ElseWhen = nested(p.parser, 1, p.when); w.ElseWhen != nil {
		w.ElseWhen.Span = p.since(start)
	}
	return w
}

// loop parses `x, y where φ { … }`.
func (p *theoryParser) loop() *ForEach {
	s := &ForEach{Vars: list(p.parser, p.variable)}
	if p.acceptWord("where") {
		s.Where = p.formula()
	} else if p.at(tDot) {
		p.expected("`{` or `where`").WithHint("in a statement the variables are followed by a block, as in `forall x where P(x) { del P(x) }`")
	}
	s.Body = p.innerBlock()
	return s
}

func (p *theoryParser) either() Statement {
	if p.atName() {
		return (*EitherOf)(p.loop())
	}
	e := &Either{Branches: []Block{p.innerBlock()}}
	if !p.at(tOr) {
		p.expected("`or`").WithHint("for an effect that may not happen, write `either { … } or { }`")
	}
	for p.accept(tOr) {
		e.Branches = append(e.Branches, p.innerBlock())
	}
	return e
}

func (p *theoryParser) senses() Statement {
	s := new(Senses)
	s.After = p.atAfterKeyword()
	if s.After {
		p.advance()
	}
	start := p.pos()
	s.Body = p.formula()
	s.Text = p.textFrom(start)
	return s
}

func (p *theoryParser) atForallStatement() bool {
	return p.token.kind == tForall && p.lexer.opensBlock()
}
