package datalog

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/source"
)

// maxDisjuncts limits the rules that the `;` of one clause may stand for.
const maxDisjuncts = 1000

// clause is a fact or a rule, with one head and no disjunction.
type clause struct {
	head atom
	conjunction
}

type conjunction struct {
	atoms       []atom
	comparisons []comparison
}

type atom struct {
	word
	args []term
}

type comparison struct {
	word
	left, right term
}

// term is a constant, unless it names a variable.
type term struct {
	pos      source.Pos
	variable string
	sort     sort
	ruleset.Constant
}

var (
	comparators = []string{"=", "!=", "<", "<=", ">", ">="}
	operators   = []string{
		"+", "-", "*", "/", "%", "^", "&", "|", "band", "bor", "bxor", "bshl", "bshr", "bshru", "land", "lor", "lxor",
	}
	aggregates = []string{"count", "sum", "min", "max", "mean"}
)

func (p *parser) clause(t *tree) {
	start := p.token
	heads, bodies := list(p, ",", p.atom), []conjunction{{}}
	if p.at("<=") {
		p.refuse(p.pos(), "subsumption")
	}
	if p.accept(":-") {
		bodies = p.disjunction()
	}
	if p.accept(".") {
		for _, head := range heads {
			for _, body := range bodies {
				t.clauses = append(t.clauses, clause{head: head, conjunction: body})
			}
		}
		return
	}
	if gap := p.file.Text[p.previous.end:p.token.offset]; strings.Contains(gap, "\n") {
		p.fail(source.Pos{File: p.file, Offset: p.previous.end}, "expected `.` at the end of the clause, or `,`")
	}
	p.expected("`,` or `.`")
	p.skipClause(t, start)
}

// skipClause passes over a clause from its start, and charges any refusal to its heads.
func (p *parser) skipClause(t *tree, start token) {
	depth, inHead := 0, true
	for p.token = start; p.token.text != "."; p.advance() {
		switch text := p.token.text; {
		case p.token.kind == tEnd, p.token.kind == tDirective, text == ":-" && !inHead && p.refused != nil:
			if p.refused != nil {
				p.errs.Errorf(source.Pos{File: p.file, Offset: start.offset}, "this clause has no `.` at its end")
			}
			return
		case text == "(":
			depth++
		case text == ")":
			depth--
		case text == ":-":
			inHead = false
		case inHead && depth == 0 && p.refused != nil && p.atCall():
			t.refuse(text, p.refused)
		}
	}
	p.advance()
}

func (p *parser) disjunction() []conjunction {
	disjuncts := p.conjunction()
	for p.accept(";") {
		disjuncts = append(disjuncts, p.conjunction()...)
		p.checkDisjuncts(len(disjuncts))
	}
	return disjuncts
}

func (p *parser) checkDisjuncts(n int) {
	if n > maxDisjuncts {
		p.refuse(p.pos(), fmt.Sprintf("a clause with more than %d alternatives", maxDisjuncts))
	}
}

// conjunction parses literals joined by commas, into disjunctive normal form.
func (p *parser) conjunction() []conjunction {
	disjuncts := p.literal()
	for p.accept(",") {
		pos, next := p.pos(), p.literal()
		p.checkDisjuncts(len(disjuncts) * len(next))
		if p.stopped {
			return nil
		}
		var product []conjunction
		for _, a := range disjuncts {
			for _, b := range next {
				both := conjunction{atoms: slices.Concat(a.atoms, b.atoms), comparisons: slices.Concat(a.comparisons, b.comparisons)}
				if max(len(both.atoms), len(both.comparisons)) > ruleset.MaxBody {
					p.refuse(pos, fmt.Sprintf("a body of more than %d atoms or comparisons", ruleset.MaxBody))
				}
				product = append(product, both)
			}
		}
		disjuncts = product
	}
	return disjuncts
}

func (p *parser) literal() []conjunction {
	pos := p.pos()
	switch {
	case p.at("!"):
		p.refuse(pos, "negation")
	case p.accept("true"):
		return []conjunction{{}}
	case p.accept("false"):
	case p.accept("("):
		disjuncts := nested(p, p.disjunction)
		p.expect(")", "`,`, `;` or `)`")
		return disjuncts
	case p.atCall() && !p.at("match", "contains"):
		a := p.atom()
		if p.at(comparators...) || p.at(operators...) {
			p.refuse(pos, "a functor")
		}
		return []conjunction{{atoms: []atom{a}}}
	default:
		left := p.term()
		if !p.at(comparators...) {
			p.expected("`(` or a comparison")
			return nil
		}
		return []conjunction{{comparisons: []comparison{{word: p.advance(), left: left, right: p.term()}}}}
	}
	return nil
}

func (p *parser) atom() atom { return atom{word: p.name("a relation"), args: parenthesised(p, p.term)} }

func (p *parser) term() term {
	t := term{pos: p.pos()}
	switch {
	case p.atKind(tString):
		t.sort, t.Symbol = symbols, unquote(p.advance().text)
	case p.atKind(tNumber), p.at("-") && p.peek().kind == tNumber:
		t.sort, t.Constant = numbers, p.number()
	case p.at(aggregates...) && !endsTerm(p.peek().text):
		p.refuse(t.pos, "an aggregate")
	case p.at("-", "(", "~", "bnot", "lnot"):
		p.refuse(t.pos, "arithmetic")
	case p.at("[", "$", "nil"):
		p.refuse(t.pos, "a record")
	case p.at("@"), p.atKind(tName) && p.atCall():
		p.refuse(t.pos, "a functor")
	default:
		t.variable = p.name("a variable or a constant").text
	}
	if p.at(operators...) {
		p.refuse(p.pos(), "arithmetic")
	}
	return t
}

func endsTerm(text string) bool {
	return text == "," || text == ")" || text == "." || text == ";" || slices.Contains(comparators, text)
}

func (p *parser) number() ruleset.Constant {
	pos, text := p.pos(), ""
	if p.accept("-") {
		text = "-"
	}
	text += p.advance().text
	value, ok := parseNumber(text)
	if strings.Contains(text, ".") {
		p.refuse(pos, "a floating-point number")
	} else if !ok {
		p.fail(pos, fmt.Sprintf("`%.60s` is not a whole number of 64 bits", text))
	}
	return value
}

func parseNumber(text string) (ruleset.Constant, bool) {
	base := 10 // a leading zero does not mean octal
	if strings.ContainsAny(text, "xb") {
		base = 0
	}
	n, err := strconv.ParseInt(strings.TrimSuffix(text, "u"), base, 64)
	return ruleset.Constant{IsNumber: true, Number: n}, err == nil
}
