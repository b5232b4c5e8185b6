package rulebase

import (
	"cmp"
	"strconv"
	"strings"

	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/seq"
)

// Parse reads a formula as a result spells it, but for spaces. Any other text gives a replay.Invalid.
func (k *K) Parse(text string) (kb.ID, error) {
	if id, known := k.parsed[text]; known {
		return id, nil
	}
	p := parser{K: k, rest: text}
	id := p.formula(kb.Iff)
	if p.failed || strings.Trim(p.rest, " ") != "" {
		return kb.None, replay.Foreign(text)
	}
	k.parsed[text] = id
	return id, nil
}

type parser struct {
	*K
	rest   string
	depth  int
	failed bool
}

var connectives = map[kb.Op]string{kb.And: "&", kb.Or: "|", kb.Implies: "->", kb.Iff: "<=>"}

func (p *parser) accept(token string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimLeft(p.rest, " "), token)
	return found
}

func (p *parser) expect(token string) { p.failed = p.failed || !p.accept(token) }

// formula reads no connective outside parentheses that binds more loosely than op. The values of Op are in that order.
func (p *parser) formula(op kb.Op) kb.ID {
	if op == kb.Not {
		return p.operand()
	}
	left := p.formula(op - 1)
	for !p.failed && p.accept(connectives[op]) {
		if op == kb.Implies {
			return p.omega.Compound(op, left, p.nested(op))
		}
		left = p.omega.Compound(op, left, p.formula(op-1))
	}
	return left
}

func (p *parser) nested(op kb.Op) kb.ID {
	if p.failed = p.failed || p.depth > 2*kb.MaxDepth; p.failed {
		return p.omega.Constant(false)
	}
	p.depth++
	defer func() { p.depth-- }()
	return p.formula(op)
}

func (p *parser) operand() kb.ID {
	if p.accept("!") {
		return p.omega.Compound(kb.Not, p.nested(kb.Not), kb.None)
	} else if p.accept("(") {
		defer p.expect(")")
		return p.nested(kb.Iff)
	}
	name := p.word(" ()&|-<,")
	var args []ruleset.Constant
	if p.accept("(") && !p.accept(")") {
		for more := true; more && !p.failed; more = p.accept(",") {
			args = append(args, p.constant())
		}
		p.expect(")")
	}
	relation, isNamed := p.relations[signature{name: name, arity: len(args)}]
	if !isNamed && len(args) == 0 && (name == "true" || name == "false") {
		return p.omega.Constant(name == "true")
	}
	id := p.omega.Atom(kb.AtomName(name, seq.Map(args, p.spell)))
	if _, known := p.atoms[id]; isNamed && !known && !p.failed {
		p.atoms[id] = ruleset.Atom{Relation: relation, Args: seq.Map(args, p.source.Program.Constants.Term)}
	}
	return id
}

func (p *parser) word(ends string) string {
	p.rest = strings.TrimLeft(p.rest, " ")
	word := p.rest
	if end := strings.IndexAny(word, ends); end >= 0 {
		word = word[:end]
	}
	p.rest, p.failed = p.rest[len(word):], p.failed || word == ""
	return word
}

func (p *parser) constant() ruleset.Constant {
	if p.source.Bare {
		return ruleset.Constant{Symbol: p.word(" (),")}
	}
	if p.rest = strings.TrimLeft(p.rest, " "); strings.HasPrefix(p.rest, `"`) {
		literal, unclosed := strconv.QuotedPrefix(p.rest)
		symbol, err := strconv.Unquote(literal)
		p.rest, p.failed = p.rest[len(literal):], p.failed || cmp.Or(unclosed, err) != nil
		return ruleset.Constant{Symbol: symbol}
	}
	number, err := strconv.ParseInt(p.word(" (),"), 10, 64)
	p.failed = p.failed || err != nil
	return ruleset.Constant{IsNumber: true, Number: number}
}

func (k *K) spell(c ruleset.Constant) string {
	if k.source.Bare {
		return c.Symbol
	}
	return c.String()
}
