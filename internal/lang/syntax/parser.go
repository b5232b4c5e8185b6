package syntax

import (
	"cmp"
	"fmt"
	"maps"
	"strconv"
	"unicode/utf8"

	"ken.example/ken/internal/support/source"
)

const (
	// MaxNesting limits how deeply brackets, blocks, prefix operators and binders nest.
	MaxNesting = 1000
	// MaxNumber is the largest end of a range, power or numbered name.
	MaxNumber = 1_000_000_000
)

// parser looks one token ahead; that token is said to be in hand. After an error the parser is failed: it matches
// no token and reports nothing, so the descent unwinds to a caller that knows where to resume.
type parser struct {
	file     *source.File
	errs     *source.Collector
	lexer    lexer
	token    token
	previous token
	comments []Comment // that have been passed, but not yet attached

	failed    bool
	lastFault int             // the offset of the token last complained of or resumed at
	depth     int             // of nesting
	braces    int             // open before token
	misused   map[string]bool // reserved words already reported as names

	fixpoints   []string                   // the variables in scope
	numbered    bool                       // whether #1 and strings are terms
	inCondition bool                       // whether holds and possible may stand in a formula
	relations   func() map[string]declared // of a theory's file
	atoms       AtomReader                 // if the atoms are those of another language

	survey *Survey  // nil unless one is wanted
	scope  *Binding // only for a survey
}

func newParser(file *source.File, errs *source.Collector) *parser {
	return startParser(file, errs, lexer{text: file.Text})
}

func startParser(file *source.File, errs *source.Collector, l lexer) *parser {
	p := &parser{file: file, errs: errs, lexer: l, lastFault: -1}
	p.relations = func() map[string]declared { return nil }
	p.advance()
	return p
}

// advance returns the token in hand and takes the next.
func (p *parser) advance() token {
	switch p.token.kind {
	case tLBrace:
		p.braces++
	case tRBrace:
		p.braces--
	}
	p.previous, p.token = p.token, p.lexer.next()
	known := len(p.comments)
	p.collectComments()
	if p.survey != nil {
		p.markPassing(p.previous.kind)
		p.markToken()
		p.survey.Comments = append(p.survey.Comments, p.comments[known:]...)
	}
	return p.previous
}

func (p *parser) peek() token {
	ahead := p.lexer
	return ahead.next()
}

// trial returns a copy that can read on, and fail, without a trace.
func (p *parser) trial() *parser {
	trial := *p
	trial.errs, trial.misused, trial.survey = new(source.Collector), maps.Clone(p.misused), nil
	return &trial
}

func (p *parser) pos() source.Pos { return source.Pos{File: p.file, Offset: p.token.start} }

func (p *parser) span(start, end int) source.Span {
	return source.Span{Pos: source.Pos{File: p.file, Offset: start}, End: end}
}

// since returns the span of what has been read since start.
func (p *parser) since(start source.Pos) source.Span {
	return p.span(start.Offset, max(start.Offset, p.previous.end))
}

func (p *parser) bad() Bad { return Bad{Span: p.since(p.pos())} }

// textFrom returns what has been read since start, tidied.
func (p *parser) textFrom(start source.Pos) string {
	return p.textOf(p.since(start))
}

func (p *parser) textOf(n Node) string {
	l := lexer{text: p.file.Text[:n.Extent().End], offset: n.Extent().Offset, foreign: p.lexer.foreign}
	return l.tidy()
}

func (p *parser) at(k kind) bool { return !p.failed && p.token.kind == k }

func (p *parser) accept(k kind) bool {
	if !p.at(k) {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(k kind, what string) {
	if !p.accept(k) {
		p.expected(what)
	}
}

// fail reports an error at the token in hand, unless it follows from an earlier one.
func (p *parser) fail(message string) source.Report {
	quiet := p.failed || p.lastFault == p.token.start
	p.failed, p.lastFault = true, p.token.start
	p.breakPart()
	if quiet {
		return source.Report{}
	}
	pos := p.pos()
	if t := p.token; t.kind == tEnd || t.startsLine && p.atTopLevelWord() || p.lexer.open > 0 && p.atNewItem() {
		pos.Offset = p.previous.end // the declaration before is the one that is cut short
	}
	return p.errs.Errorf(pos, "%s", message)
}

// expected fails for want of something. The caller's hint is dropped if the token in hand is at
// fault in itself.
func (p *parser) expected(what string) source.Report {
	t := p.token
	switch {
	case p.failed:
	case t.kind == tEnd:
		return p.fail("expected " + what + ", found the end of the input")
	case t.kind == tLineEnd:
		return p.fail("expected " + what + ", found the end of the line")
	case t.kind == tOpenComment:
		p.fail("this comment is never closed").WithHint("end it with `*/`")
	case t.kind == tInvalid:
		message, hint := explainInvalid(t.text)
		p.fail(message).WithHint(cmp.Or(p.slipHint(), hint))
	case t.kind == tNumbered && !p.lexer.base:
		p.fail(fmt.Sprintf("expected %s, found %s", what, quote(t.text))).
			WithHint("a numbered name belongs in a ground action; elsewhere, declare a constant")
	case t.kind == tString && !p.numbered:
		p.fail(fmt.Sprintf("expected %s, found the string %s", what, quote(t.text))).
			WithHint("a string names an object while a theory runs; here, declare a constant and write it without quotes")
	case t.kind == tMinus && p.previous.kind == tName && p.previous.end == t.start:
		p.fail("a name cannot hold a hyphen").WithHint("use `_`")
	case p.slipHint() != "":
		p.fail(fmt.Sprintf("expected %s, found %s", what, quote(t.text))).WithHint(p.slipHint())
	default:
		return p.fail(fmt.Sprintf("expected %s, found %s", what, quote(t.text)))
	}
	return source.Report{}
}

func quote(text string) string {
	const longest = 60
	if utf8.RuneCountInString(text) > longest {
		return fmt.Sprintf("`%.*s...`", longest, text)
	}
	return "`" + text + "`"
}

// nested parses one level further in, unless that is too deep.
func nested[T any](p *parser, levels int, parse func() T) (result T) {
	if p.depth+levels > MaxNesting {
		p.fail(fmt.Sprintf("nested more than %d levels deep", MaxNesting))
		return result
	}
	p.depth += levels
	result = parse()
	p.depth -= levels
	return result
}

func (p *parser) nestedExpr(levels int, parse func() Expr) Expr {
	if e := nested(p, levels, parse); e != nil {
		return e
	}
	return p.bad()
}

// list parses one or more items with commas between, and leaves out an item that fails.
func list[T any](p *parser, item func() T) []T {
	var items []T
	for more := true; more; more = p.accept(tComma) {
		if next := item(); !p.failed {
			items = append(items, next)
		}
	}
	return items
}

// arguments parses a list in parentheses, if there is one.
func arguments[T any](p *parser, item func() T) []T {
	if !p.accept(tLParen) {
		return nil
	} else if p.accept(tRParen) {
		return []T{}
	}
	items := list(p, item)
	p.expect(tRParen, "`,` or `)`")
	return items
}

func (p *parser) takeName() Name {
	if p.survey != nil {
		p.mark().IsName = true
	}
	return p.takeWord()
}

// takeWord is for a keyword that is spelt as a name.
func (p *parser) takeWord() Name {
	t := p.advance()
	return Name{Span: p.span(t.start, t.end), Text: t.text}
}

// atName also accepts a reserved word that was declared as a name, which has been reported once.
func (p *parser) atName() bool {
	return p.at(tName) || !p.failed && p.misused[p.token.text] && !p.token.startsLine
}

func (p *parser) name(role Role, what string) Name {
	if p.want(role); p.atName() {
		return p.takeName()
	}
	p.expected(what)
	return Name{Span: p.since(p.pos())}
}

// newName parses a name that is being declared.
func (p *parser) newName(role Role, what string) Name {
	if t := p.token; !p.failed && t.reserved() && !t.startsLine && !p.misused[t.text] {
		p.errs.Errorf(p.pos(), "`%s` is a reserved word", t.text).WithHint("choose another name")
		if p.misused == nil { // as it mostly stays, so that a trial has nothing to copy
			p.misused = map[string]bool{}
		}
		p.misused[t.text] = true
	}
	return p.name(role, what)
}

func (p *parser) number(limit int) int {
	if !p.at(tNumber) {
		p.expected("a number")
		return 0
	}
	n, err := strconv.Atoi(p.token.text)
	if err != nil || n > limit {
		p.fail(fmt.Sprintf("this number is above the limit of %d", limit))
		return 0
	}
	p.advance()
	return n
}
