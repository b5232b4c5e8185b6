package syntax

import "ken.example/ken/internal/support/source"

// HasBlank reports whether a formula of a knowledge base has a `_`.
func HasBlank(formula string) bool {
	l := lexer{text: source.Plain(formula), base: true, open: 1}
	for {
		if kind := l.next().kind; kind == tWild || kind == tEnd {
			return kind == tWild
		}
	}
}

// ParseBasePattern reads one atom of a knowledge base, in which an argument may be the Name `_`.
func ParseBasePattern(file *source.File, errs *source.Collector) Expr {
	p := baseFragmentParser(file, nil, errs)
	atom := p.atomOf(p.word(AProposition, "an atom"), func() Term {
		if p.at(tWild) {
			return p.takeName()
		}
		return p.constant()
	})
	if !p.at(tEnd) {
		p.fail("a goal with `_` is a single atom")
	}
	return atom
}
