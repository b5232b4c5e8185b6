package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// This file explains what those who know other languages are likely to write.

const (
	rangeIsNoTerm = "a range is a sort, not a term"
	fairHint      = "fairness is a declaration of its own, such as `fair a`, outside every action and property"
)

var characterHints = map[rune]string{
	';':  "declarations and statements need no terminator",
	'~':  "negation is written `!`",
	'#':  "a comment starts with `//`",
	'%':  "a comment starts with `//`",
	'?':  "a variable is a plain name, such as `x`",
	'\'': "an action gives a function its next value with `X := X + 1`, and changes a relation with `add` and `del`",
	'\\': "write `&`, `|`, `forall x: S.` and `exists x: S.`",
}

func explainInvalid(text string) (message, hint string) {
	first, size := utf8.DecodeRuneInString(text)
	if size == len(text) {
		return fmt.Sprintf("unexpected character %#U", first), characterHints[first]
	}
	if i := strings.IndexFunc(text, invisible); i >= 0 {
		hidden, _ := utf8.DecodeRuneInString(text[i:])
		return fmt.Sprintf("this name holds the invisible character %U", hidden), "retype the name"
	}
	return quote(text) + " is not a name", "a name starts with a letter"
}

// slipHint returns advice for an unexpected token in a theory, if the tokens around it show what was meant.
func (p *parser) slipHint() string {
	switch t := p.token; {
	case p.lexer.base:
	case t.kind == tPercent, t.kind == tQuestion:
		return characterHints[rune(t.text[0])]
	case p.operatorHint() != "":
		return p.operatorHint()
	case t.text == "~" && p.peek().kind == tGreater:
		return "write `AG (p -> AF q)` for `p ~> q`"
	case t.text == "weakly" && p.peek().text == "fair":
		return "write `fair` alone, which is weak fairness"
	case p.atSubscript():
		return "arguments go in parentheses, as in " + quote(p.previous.text+"(i, j)")
	case t.kind == tSlash:
		return "write `&` for and, and `!=` for not equal"
	case t.kind == tRange:
		return "a range is a sort, so bind a variable to it, as in `exists x: 1..10. P(x)` or `forall x: 1..10 { … }`"
	case p.atFairness(), p.previous.text == "fair" && t.kind == tName && !t.startsLine:
		return fairHint
	case p.previous.kind == tName && len(p.previous.text) > 1 && IsPathWord(p.previous.text) && !t.startsLine && t.kind.startsOperand():
		return "temporal operators belong in a property, outside holds(…), as in `forall x. AF holds(P(x))`"
	}
	return ""
}

// operatorHint returns advice if a term goes on with arithmetic that Ken lacks.
func (p *parser) operatorHint() string {
	switch t := p.token; {
	case p.lexer.base:
	case t.kind == tCaret:
		return "there are no powers: multiply, as in `X * X`"
	case t.kind == tDot && p.previous.kind == tNumber && p.peek().kind == tNumber:
		return "numbers are whole: count in a smaller unit, such as tenths"
	case p.atWordBefore("mod", tName, tNumber):
		return "write `%` for the remainder"
	}
	return ""
}

// atSubscript reports whether a bracket touches the name before it, as in `V[1]`.
func (p *parser) atSubscript() bool {
	return p.token.kind == tLBracket && p.previous.kind == tName && p.previous.end == p.token.start && !p.lexer.base
}

// atConditionalTerm reports whether `if φ then` comes next, and these words cannot be names.
func (p *parser) atConditionalTerm() bool {
	if p.token.text != "if" {
		return false
	}
	trial := p.trial()
	trial.advance()
	trial.formula()
	return trial.at(tName) && trial.token.text == "then" && !trial.atAssignment()
}

// atMisplacedEnabled reports whether a first-order formula starts with `enabled` and a pattern.
func (p *parser) atMisplacedEnabled() bool {
	if !p.atEnabled() || p.relations()["enabled"].bare {
		return false
	}
	trial := p.trial()
	trial.advance()
	return !trial.atAssignment() && !trial.atDeclarationWord()
}

// atMembership reports whether `in`, `∈` or `\in` comes next.
func (p *parser) atMembership() bool {
	return !p.failed && (p.token.text == "in" || p.token.text == "∈" || p.token.text == `\` && p.peek().text == "in")
}

// ahead returns the text of what parse would read after the token in hand, or an example if it would fail.
func (p *parser) ahead(example string, parse func(*parser)) string {
	trial := p.trial()
	trial.failed = false
	if trial.advance().text == `\` {
		trial.advance()
	}
	trial.accept(tLBrace)
	start := trial.pos()
	if parse(trial); trial.failed {
		return example
	}
	return trial.textFrom(start)
}

func (p *parser) termAhead() string { return p.ahead("10", func(q *parser) { q.term() }) }

func (p *parser) rangeAhead() string { return p.ahead("", func(q *parser) { q.numberRange() }) }

func (p *parser) sortAhead() string {
	if written := p.rangeAhead(); written != "" {
		return written
	}
	return p.ahead("S", func(q *parser) { q.name(ASort, "a sort") })
}

// bracedSortHint is for a `{` before what should be a sort.
func (p *parser) bracedSortHint(otherwise string) string {
	if written := p.rangeAhead(); written != "" {
		return "a range has no braces: write " + quote(written)
	}
	return otherwise
}

func betweenHint(term, low, high string) string {
	return fmt.Sprintf("write `%s <= %s & %[2]s <= %s`", low, term, high)
}

// refuseRange reports `x in 1..10` after its first term.
func (p *parser) refuseRange(left Term) {
	if !p.atMembership() || p.token.startsLine {
		return
	}
	hint := "write an atom such as `P(x)`, or give the variable its sort where it is bound, as in `exists x: S.`"
	if low, high, ok := strings.Cut(p.rangeAhead(), ".."); ok {
		hint = betweenHint(p.textOf(left), strings.TrimSpace(low), strings.TrimSpace(high))
	}
	p.fail("there is no test of membership").WithHint(hint)
}
