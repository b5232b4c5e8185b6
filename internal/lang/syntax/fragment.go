package syntax

import (
	"strings"

	"ken.example/ken/internal/support/source"
)

// ParseProperty reads a temporal formula, which may follow `offline`, `of main:` or both. The result has no name.
func ParseProperty(file *source.File, errs *source.Collector) *Property {
	p := newParser(file, errs)
	d := &Property{Offline: p.accept(tOffline)}
	if p.atOfKeyword() {
		p.advance()
		d.Program = p.programOfProperty()
	}
	d.Body = p.whole(p.temporal())
	return d
}

// ParseFormula reads a first-order formula.
func ParseFormula(file *source.File, errs *source.Collector) Expr {
	p := newParser(file, errs)
	return p.whole(p.formula())
}

// ParseQuestion reads a first-order formula whose terms may be names such as #1 and "PX-17".
func ParseQuestion(file *source.File, errs *source.Collector) Expr {
	p := groundParser(file, errs)
	return p.whole(p.formula())
}

// groundParser reads text that may name objects. Its strings are data, so they are taken exactly, and not made plain.
func groundParser(file *source.File, errs *source.Collector) *parser {
	var text strings.Builder
	l, copied := lexer{text: file.Exact().Text}, 0
	for t := l.next(); t.kind != tEnd; t = l.next() {
		if t.kind == tString {
			text.WriteString(source.Plain(l.text[copied:t.start]) + t.text)
			copied = t.end
		}
	}
	if copied > 0 {
		file = &source.File{Name: file.Name, Text: text.String() + source.Plain(l.text[copied:])}
	}
	p := newParser(file, errs)
	p.numbered = true
	return p
}

// whole returns e if nothing follows it.
func (p *parser) whole(e Expr) Expr {
	if !p.at(tEnd) {
		p.expected("an operator or the end of the formula")
		return p.bad()
	}
	return e
}

// ParseMove reads a ground action such as `ask(#1)=true`, and reports whether it could.
func ParseMove(file *source.File, errs *source.Collector) (Move, bool) {
	p := groundParser(file, errs)
	m := Move{Action: p.atomOf(p.name(AnAction, "an action"), p.object)}
	m.SensedPos = p.pos()
	if p.accept(tEqual) {
		m.Sensed = list(p, p.sensed)
	}
	p.expect(tEnd, "the end of the action")
	return m, !p.failed
}

func (p *parser) object() Term {
	if !p.atTerm() || p.at(tWild) {
		return p.name(ATerm, "a constant, a number or a name such as `#1`")
	}
	return p.term()
}

func (p *parser) sensed() Expr {
	if start := p.pos(); p.at(tTrue) || p.at(tFalse) {
		return Bool{Value: p.advance().kind == tTrue, Span: p.since(start)}
	} else if !p.atTerm() {
		p.expected("a value, such as `true`, `3`, `none` or `#1`")
	}
	return AsExpr(p.object())
}
