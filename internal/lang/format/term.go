package format

import (
	"strconv"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
)

// precedence says how tightly an operator holds two terms.
type precedence int

const (
	ofSum precedence = iota
	ofProduct
	ofFactor
)

var operators = map[theory.Operator]struct {
	symbol string
	precedence
}{
	theory.Plus:   {symbol: "+", precedence: ofSum},
	theory.Minus:  {symbol: "-", precedence: ofSum},
	theory.Times:  {symbol: "*", precedence: ofProduct},
	theory.Divide: {symbol: "/", precedence: ofProduct},
	theory.Modulo: {symbol: "%", precedence: ofProduct},
}

func (p *printer) term(t syntax.Term) { p.operand(t, ofSum) }

// operand prints a term, in parentheses if it binds more loosely than its place allows.
func (p *printer) operand(t syntax.Term, loosest precedence) {
	if p.isOutOfRoom() {
		return
	} else if a, ok := t.(syntax.Arithmetic); ok && operators[a.Op].precedence < loosest {
		t = syntax.Group{Span: a.Span, Body: a}
	}
	p.node(t.Extent(), func() { p.termRoot(t) })
}

func (p *printer) termRoot(t syntax.Term) {
	switch t := t.(type) {
	case syntax.Name:
		p.write(t.Text)
	case syntax.Wildcard:
		p.write("_")
	case syntax.Quoted:
		p.write(source.Quote(t.Value))
	case syntax.Numbered:
		p.write(t.String())
	case syntax.Number:
		p.write(strconv.Itoa(t.Value))
	case syntax.Apply:
		p.atom(syntax.Atom(t))
	case syntax.Group:
		p.write("(")
		p.term(t.Body)
		p.write(")")
	case syntax.Negative:
		p.write("-")
		p.operand(t.Body, ofFactor)
	case syntax.Arithmetic:
		op := operators[t.Op]
		p.operand(t.Left, op.precedence)
		p.separate(t.Right, p.authorBreaksBefore(t.Right), p.indent+hang)
		p.write(op.symbol + " ")
		p.operand(t.Right, op.precedence+1)
	case syntax.Count:
		p.write("count(")
		if t.Body == nil {
			p.name(t.Fluent)
		} else {
			list(p, t.Vars, (*printer).variable)
			p.body(".", t.Body)
		}
		p.write(")")
	case syntax.Sum:
		p.write("sum(")
		list(p, t.Vars, (*printer).variable)
		p.body(".", syntax.AsExpr(t.Body))
		p.write(")")
	}
}

func (p *printer) numberRange(r *syntax.Range) {
	p.term(r.Low)
	p.write("..")
	p.term(r.High)
}
