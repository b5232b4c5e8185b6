package tptp

import (
	"fmt"
	"slices"

	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/source"
)

// maxNesting limits how deeply parentheses and negations nest.
const maxNesting = 1000

// parser is a recursive descent. Once stopped, by a fault or by its meter, it matches no token.
type parser struct {
	file            *source.File
	errs            *source.Collector
	work            *meter.Meter // nil for a single atom
	table           *kb.Builder
	token, previous token
	nesting         int
	stopped         bool
}

func (p *parser) pos() source.Pos { return source.Pos{File: p.file, Offset: p.token.start} }

func (p *parser) advance() token {
	p.previous, p.token = p.token, tokenAt(p.file.Text, p.token.end())
	if p.work != nil && !p.work.Spend(1) {
		p.stopped = true
	}
	return p.previous
}

func (p *parser) at(texts ...string) bool { return !p.stopped && slices.Contains(texts, p.token.text) }
func (p *parser) atKind(kinds ...kind) bool {
	return !p.stopped && slices.Contains(kinds, p.token.kind)
}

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

// fail reports a fault at the token in hand, unless it follows from an earlier one.
func (p *parser) fail(format string, args ...any) source.Report {
	if p.stopped {
		return source.Report{}
	}
	p.stopped = true
	pos := p.pos()
	if p.token.kind == tEnd {
		pos.Offset = p.previous.end()
	}
	return p.errs.Errorf(pos, format, args...)
}

// expected names the feature that the token in hand is a sign of, if there is one.
func (p *parser) expected(what string) {
	switch t := p.token; {
	case t.kind == tEnd:
		p.fail("expected %s, found the end of the input", what)
	case t.kind == tUnclosed && t.text[0] == '/':
		p.fail("this comment is never closed")
	case t.kind == tUnclosed:
		p.fail("this quotation is never closed")
	case p.at("=", "!="):
		p.refuse("equality")
	default:
		p.fail("expected %s, found `%.60s`", what, t.text)
	}
}

func (p *parser) refuse(what string) {
	p.fail("%s is not supported", what).WithHint("Ken reads propositional `fof` and `cnf`, whose atoms may have ground arguments")
}

func nested[T any](p *parser, parse func() T) (result T) {
	if p.nesting++; p.nesting > maxNesting {
		p.fail("nested more than %d levels deep", maxNesting)
	} else {
		result = parse()
	}
	p.nesting--
	return result
}

// tree is a formula in the parser's table. After a fault it is arbitrary.
type tree struct {
	id     kb.ID
	height int
}

func (p *parser) join(op kb.Op, left, right tree) tree {
	height := 1 + max(left.height, right.height)
	if height > kb.MaxDepth {
		p.fail("this formula is more than %d connectives deep", kb.MaxDepth).WithHint("name some of its parts with atoms")
	}
	return tree{id: p.table.Compound(op, left.id, right.id), height: height}
}

func (p *parser) not(t tree) tree { return p.join(kb.Not, t, tree{id: kb.None}) }

// connective says how one of TPTP is put in those of a knowledge base.
type connective struct {
	op                            kb.Op
	associative, swapped, negated bool
}

var connectives = map[string]connective{
	"&": {op: kb.And, associative: true}, "~&": {op: kb.And, negated: true},
	"|": {op: kb.Or, associative: true}, "~|": {op: kb.Or, negated: true},
	"=>": {op: kb.Implies}, "<=": {op: kb.Implies, swapped: true},
	"<=>": {op: kb.Iff}, "<~>": {op: kb.Iff, negated: true},
}

// formula reads a clause too. Binary connectives have no precedence in TPTP.
func (p *parser) formula() tree {
	left, symbol := p.unit(), p.token.text
	c, isBinary := connectives[symbol]
	for more := isBinary; more && p.accept(symbol); more = c.associative {
		right := p.unit()
		if c.swapped {
			left, right = right, left
		}
		if left = p.join(c.op, left, right); c.negated {
			left = p.not(left)
		}
	}
	if _, isBinary := connectives[p.token.text]; isBinary {
		p.fail("`%s` cannot follow `%s` without parentheses", p.token.text, symbol).WithHint("in TPTP only `&` and `|` chain, and each only with itself")
	}
	return left
}

func (p *parser) unit() tree {
	switch {
	case p.accept("~"):
		return p.not(nested(p, p.unit))
	case p.accept("("):
		inner := nested(p, p.formula)
		p.expect(")", "a connective or `)`")
		return inner
	case p.at("!", "?"):
		p.refuse(fmt.Sprintf("the quantifier `%s`", p.token.text))
	}
	name := p.atom()
	if name == "true" || name == "false" {
		return tree{id: p.table.Constant(name == "true")}
	}
	return tree{id: p.table.Atom(name)}
}
