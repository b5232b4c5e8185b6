package datalog

import (
	"slices"
	"strings"

	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

// clause is a fact or a rule, with one head and no disjunction.
type clause struct {
	head atom
	body conjunction
}

func (c clause) isFact() bool {
	return len(c.body) == 0 && !slices.ContainsFunc(c.head.args, func(t term) bool { return t.variable != "" || t.isCompound() })
}

type atom struct {
	word
	args []term
}

// replace applies a function to each variable.
func (a atom) replace(variable func(term) term) atom {
	a.args = seq.Map(a.args, func(t term) term { return t.replace(variable) })
	return a
}

func (p *parser) clause(t *tree) {
	start := p.token
	heads, alternatives := list(p, ",", p.atom), body{{}}
	if p.at("<=") {
		p.refuse(p.pos(), "subsumption")
	}
	errs := p.errs
	if p.accept(":-") { // the heads are known, so a fault from here on may be theirs alone
		p.errs = &source.Collector{}
		alternatives = p.disjunction()
	}
	if p.accept(".") {
		for _, head := range heads {
			for _, c := range alternatives {
				t.clauses = append(t.clauses, clause{head: head, body: c})
			}
		}
		p.errs = errs
		return
	}
	if gap := p.file.Text[p.previous.end:p.token.offset]; strings.Contains(gap, "\n") {
		p.fail(source.Pos{File: p.file, Offset: p.previous.end}, "expected `.` at the end of the clause, or `,`")
	}
	p.expected("`,` or `.`")
	faults := p.errs
	p.errs = errs
	p.blameClause(t, start, faults)
}

// blameClause passes over a clause that stopped the parser. It charges the refusal or the faults to its heads,
// unless it may have swallowed another clause.
func (p *parser) blameClause(t *tree, start token, faults *source.Collector) {
	heads, alone := p.skipClause(start)
	switch {
	case alone && p.refused != nil:
		for _, head := range heads {
			t.refuse(head.text, p.refused)
		}
	case alone && faults != p.errs:
		for _, head := range heads {
			t.charge(head.text, faults)
		}
	case p.refused != nil:
		p.errs.Errorf(source.Pos{File: p.file, Offset: start.offset}, "this clause has no `.` at its end, or leaves a parenthesis open")
	default:
		p.errs.Merge(faults)
	}
	t.mentioned = append(t.mentioned, heads...)
}

// leadsIn has what can come before an atom or a functor in a clause, other than operators.
var leadsIn = []string{":-", ",", ";", "!", "(", "[", "{", ":", "@", "$", "bnot", "lnot", "count", "sum", "min", "max", "mean"}

// skipClause passes over a clause from its start. It is alone if it has an end, and nothing in it starts another.
func (p *parser) skipClause(start token) (heads []word, alone bool) {
	depth, inHead := 0, true
	alone = true
	for p.token = start; p.token.text != "."; p.advance() {
		switch text := p.token.text; {
		case p.token.kind == tEnd, p.token.kind == tDirective, text == "#":
			return heads, false
		case text == "(":
			depth++
		case text == ")":
			depth--
		case text == ":-" && inHead:
			inHead = false
		case text == ":-", p.token.kind == tUnclosed:
			alone = false
		case !p.atCall():
		case inHead && depth == 0:
			heads = append(heads, word{pos: p.pos(), text: text})
		case !slices.Contains(leadsIn, p.previous.text) && !continuesTerm(p.previous.text):
			alone = false
		}
	}
	p.advance()
	return heads, alone && depth == 0
}

// within returns a body, or refuses one that is past a limit.
func (p *parser) within(b body, past excess) body {
	if past != "" {
		p.refuse(p.pos(), string(past))
	}
	return b
}

func (p *parser) disjunction() body {
	b := p.conjunction()
	for p.accept(";") {
		b = p.within(b.or(p.conjunction()))
	}
	return b
}

func (p *parser) conjunction() body {
	b := p.literal()
	for p.accept(",") {
		b = p.within(b.and(p.literal()))
	}
	return b
}

func (p *parser) literal() body {
	switch {
	case p.accept("!"):
		return p.within(nested(p, p.literal).not())
	case p.accept("true"):
		return body{{}}
	case p.accept("false"):
		return nil
	case p.at("(") && !p.groupsTerm(p.token):
		p.advance()
		b := nested(p, p.disjunction)
		p.expect(")", "`,`, `;` or `)`")
		return b
	case p.atCall() && !p.at("match", "contains") && !p.groupsTerm(p.peek()):
		return body{{{role: present, atom: p.atom()}}}
	}
	left := p.term()
	if p.stopped || opposites[p.token.text] == "" {
		p.expected("`(` or a comparison")
		return nil
	}
	order := p.advance()
	return body{{{role: compared, atom: atom{word: order, args: []term{left, p.term()}}}}}
}

// groupsTerm reports whether a parenthesis is part of a term, as in `(x) < 7`, by what follows its match.
func (p *parser) groupsTerm(open token) bool {
	depth := 0
	for t := open; t.kind != tEnd && t.text != ":-" && opposites[t.text] == ""; {
		switch t.text {
		case "(":
			depth++
		case ")":
			depth--
		}
		if t = tokenAt(p.file.Text, t.end); depth == 0 {
			return continuesTerm(t.text)
		}
	}
	return false
}

func (p *parser) atom() atom { return atom{word: p.name("a relation"), args: parenthesised(p, p.term)} }
