package datalog

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"ken.example/ken/internal/support/source"
)

// maxNesting limits how deeply parentheses and operators nest.
const maxNesting = 1000

type word struct {
	pos  source.Pos
	text string
}

// refusal is a feature that has no meaning as a rule base. It is an error only if the goal depends on it.
type refusal struct {
	pos        source.Pos
	what, hint string
}

// parser is a recursive descent. Once stopped, by an error or a refusal, it matches no token.
type parser struct {
	file            *source.File
	errs            *source.Collector
	token, previous token
	depth           int
	stopped         bool
	refused         *refusal
	includer        *includer
	openGuards      []source.Pos
}

func newParser(file *source.File, errs *source.Collector) *parser {
	file = &source.File{Name: file.Name, Text: plainOutsideStrings(file.Exact().Text)}
	p := &parser{file: file, errs: errs, token: tokenAt(file.Text, 0)}
	p.qualify()
	return p
}

func (p *parser) pos() source.Pos { return source.Pos{File: p.file, Offset: p.token.offset} }
func (p *parser) peek() token     { return tokenAt(p.file.Text, p.token.end) }

func (p *parser) advance() word {
	taken := word{pos: p.pos(), text: p.token.text}
	p.previous, p.token = p.token, p.peek()
	if p.token.kind == tName && !continuesTerm(taken.text) && taken.text != "bnot" && taken.text != "lnot" {
		p.qualify()
	}
	return taken
}

func (p *parser) at(texts ...string) bool { return !p.stopped && slices.Contains(texts, p.token.text) }
func (p *parser) atKind(k kind) bool      { return !p.stopped && p.token.kind == k }

// atCall reports whether a name and a parenthesis come next, as at the start of a clause.
func (p *parser) atCall() bool { return p.token.kind == tName && p.peek().text == "(" }

func (p *parser) accept(text string) bool {
	if !p.at(text) {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(text, what string) {
	if !p.accept(text) {
		p.expected(what)
	}
}

func (p *parser) fail(pos source.Pos, message string) source.Report {
	if p.stopped {
		return source.Report{}
	}
	p.stopped = true
	return p.errs.Errorf(pos, "%s", message)
}

func (p *parser) expected(what string) {
	switch t := p.token; {
	case t.kind == tEnd:
		p.fail(source.Pos{File: p.file, Offset: p.previous.end}, "expected "+what+", found the end of the input")
	case t.kind == tUnclosed && t.text[0] != '/':
		p.fail(p.pos(), "this string is never closed")
	case t.kind == tUnclosed:
		p.fail(p.pos(), "this comment is never closed")
	case p.at("'", "‘", "’"):
		p.fail(p.pos(), "expected "+what+", found `"+t.text+"`").WithHint(`a symbol goes in double quotes, as in "a"`)
	default:
		p.fail(p.pos(), fmt.Sprintf("expected %s, found `%.60s`", what, t.text))
	}
}

func (p *parser) refuse(pos source.Pos, what string) {
	if !p.stopped {
		p.stopped, p.refused = true, &refusal{pos: pos, what: what}
	}
}

func (p *parser) name(what string) word {
	if p.atKind(tName) {
		return p.advance()
	}
	p.expected(what)
	return word{pos: p.pos()}
}

func list[T any](p *parser, separator string, item func() T) []T {
	items := []T{item()}
	for p.accept(separator) {
		items = append(items, item())
	}
	return items
}

// parenthesised parses a list, which may be empty.
func parenthesised[T any](p *parser, item func() T) (items []T) {
	p.expect("(", "`(`")
	if !p.at(")") {
		items = list(p, ",", item)
	}
	p.expect(")", "`,` or `)`")
	return items
}

func nested[T any](p *parser, parse func() T) (result T) {
	if p.depth++; p.depth > maxNesting {
		p.fail(p.pos(), fmt.Sprintf("nested more than %d levels deep", maxNesting))
	} else {
		result = parse()
	}
	p.depth--
	return result
}

// unquote reads Soufflé's escapes, and those by number that source.Quote writes. It leaves any other
// backslash as it is.
func unquote(literal string) string {
	_, opening := utf8.DecodeRuneInString(literal)
	_, closing := utf8.DecodeLastRuneInString(literal)
	rest := literal[opening : len(literal)-closing]
	var text strings.Builder
	for rest != "" {
		r, _, tail, err := strconv.UnquoteChar(rest, '"')
		if strings.HasPrefix(rest, `\'`) {
			r, tail = '\'', rest[2:]
		} else if err != nil {
			r, tail = rune(rest[0]), rest[1:]
		}
		text.WriteRune(r)
		rest = tail
	}
	return text.String()
}
