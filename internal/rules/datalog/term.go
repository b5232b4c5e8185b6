package datalog

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

// term is a variable, an operator applied to operands, or else a constant.
type term struct {
	pos      source.Pos
	variable string
	operator ruleset.Operator
	operands []term
	sort     sort // of a constant
	unsigned bool // a number with the suffix u
	ruleset.Constant
}

// The operators that typing replaces by those of ruleset.
const (
	cast               ruleset.Operator = "as" // to the type that is the term's Symbol
	toUnsigned         ruleset.Operator = "to_unsigned"
	shiftRightUnsigned ruleset.Operator = "bshru"
)

const anonymous = "_"

func number(pos source.Pos, n int64) term {
	return term{pos: pos, sort: numbers, Constant: ruleset.Constant{IsNumber: true, Number: n}}
}

func (t term) isCompound() bool { return len(t.operands) > 0 }

func (t term) equals(u term) bool {
	return t.variable == u.variable && t.operator == u.operator && t.Constant == u.Constant && slices.EqualFunc(t.operands, u.operands, term.equals)
}

// replace applies a function to each variable.
func (t term) replace(variable func(term) term) term {
	if t.variable != "" {
		return variable(t)
	}
	t.operands = seq.Map(t.operands, func(operand term) term { return operand.replace(variable) })
	return t
}

var (
	// precedences has the binary operators that group to the left. Prefix operators bind tighter, and ^ tighter still.
	precedences = map[string]int{
		"lor": 1, "lxor": 2, "land": 3, "bor": 4, "bxor": 5, "band": 6, "bshl": 7, "bshr": 7, "bshru": 7,
		"+": 8, "-": 8, "*": 9, "/": 9, "%": 9,
	}
	conversions = map[string]ruleset.Operator{
		"to_number": ruleset.ToNumber, "utoi": ruleset.ToNumber, "to_unsigned": toUnsigned, "itou": toUnsigned, "to_string": ruleset.ToString,
	}
	aggregates = []string{"count", "sum", "min", "max", "mean"}
)

// continuesTerm reports whether a token is an operator or a comparator.
func continuesTerm(text string) bool {
	return precedences[text] > 0 || text == "^" || opposites[text] != ""
}

func (p *parser) term() term { return p.binary(1) }

// binary parses by precedence climbing. Each link of a chain is a level of nesting, since it is one of the tree.
func (p *parser) binary(weakest int) term {
	left, depth := p.prefixed(), p.depth
	for !p.stopped && precedences[p.token.text] >= weakest {
		operator := p.advance()
		left = applied(operator, left, nested(p, func() term { return p.binary(precedences[operator.text] + 1) }))
		p.depth++
	}
	p.depth = depth
	return left
}

func applied(operator word, operands ...term) term {
	return term{pos: operator.pos, operator: ruleset.Operator(operator.text), operands: operands}
}

func (p *parser) prefixed() term {
	switch {
	case p.at("-") && p.peek().kind == tNumber && tokenAt(p.file.Text, p.peek().end).text != "^":
		return p.number()
	case p.at("-"):
		minus := p.advance()
		return applied(minus, number(minus.pos, 0), nested(p, p.prefixed))
	case p.at("bnot", "lnot"):
		return applied(p.advance(), nested(p, p.prefixed))
	}
	base := p.primary()
	if p.at("^") {
		return applied(p.advance(), base, nested(p, p.prefixed))
	}
	return base
}

func (p *parser) primary() term {
	t := term{pos: p.pos()}
	switch {
	case p.atKind(tString):
		t.sort, t.Symbol = symbols, unquote(p.advance().text)
	case p.atKind(tNumber):
		return p.number()
	case p.accept("("):
		t = nested(p, p.term)
		p.expect(")", "an operator or `)`")
	case p.atKind(tName) && p.atCall():
		return nested(p, p.call)
	case p.at(aggregates...) && startsAggregate(p.peek().text):
		p.refuse(t.pos, "an aggregate")
	case p.at("[", "$", "nil"):
		p.refuse(t.pos, "a record")
	case p.at("@"):
		p.refuse(t.pos, "a user-defined functor")
	default:
		t.variable = p.name("a variable or a constant").text
	}
	return t
}

// startsAggregate tells an aggregate from a variable that is called `count`, say, by the token after it.
func startsAggregate(next string) bool {
	return next == "-" || !continuesTerm(next) && !slices.Contains([]string{",", ")", ".", ";"}, next)
}

func (p *parser) call() term {
	name := p.advance()
	t := term{pos: name.pos}
	switch {
	case name.text == string(cast):
		p.advance()
		t = applied(name, p.term())
		p.expect(",", "`,` and a type")
		t.Symbol = p.name("a type").text
		p.expect(")", "`)`")
	case conversions[name.text] != "":
		p.advance()
		t.operator, t.operands = conversions[name.text], []term{p.term()}
		p.expect(")", "an operator or `)`")
	case name.text == string(ruleset.Min), name.text == string(ruleset.Max):
		if operands := parenthesised(p, p.term); len(operands) > 1 {
			return balanced(name, operands)
		}
		fallthrough
	case slices.Contains(aggregates, name.text):
		p.refuse(name.pos, "an aggregate")
	default:
		p.refuse(name.pos, fmt.Sprintf("the functor `%.60s`", name.text))
	}
	return t
}

// balanced applies an associative operator to any number of operands.
func balanced(operator word, operands []term) term {
	half := len(operands) / 2
	if half == 0 {
		return operands[0]
	}
	return applied(operator, balanced(operator, operands[:half]), balanced(operator, operands[half:]))
}

func (p *parser) number() term {
	t, text := term{pos: p.pos(), sort: numbers}, ""
	if p.accept("-") {
		text = "-"
	}
	text += p.advance().text
	var err error
	t.Constant, err = parseNumber(text)
	t.unsigned = strings.HasSuffix(text, "u")
	switch {
	case strings.Contains(text, "."):
		p.refuse(t.pos, "a floating-point number")
	case errors.Is(err, strconv.ErrRange):
		p.refuse(t.pos, "a number that does not fit in 64 bits with a sign")
	case err != nil:
		p.fail(t.pos, fmt.Sprintf("`%.60s` is not a whole number", text))
	}
	return t
}

func parseNumber(text string) (ruleset.Constant, error) {
	base := 10 // a leading zero does not mean octal
	if strings.ContainsAny(text, "xb") {
		base = 0
	}
	n, err := strconv.ParseInt(strings.TrimSuffix(text, "u"), base, 64)
	return ruleset.Constant{IsNumber: true, Number: n}, err
}
