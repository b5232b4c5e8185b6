package syntax

import "ken.example/ken/internal/support/source"

// AtomReader reads the atom of another language that starts at a position, in a formula whose connectives are those
// of a knowledge base. It returns the one spelling of that atom, which it can read back, or else `true` or `false`,
// and the offset of its end. If there is no atom there, it reports the fault and returns "".
type AtomReader func(at source.Pos, errs *source.Collector) (name string, end int)

// atForeignAtom takes any word but `true` and `false` for an atom, since ours are not reserved in other languages.
func (p *parser) atForeignAtom() bool {
	switch k := p.token.kind; {
	case p.atoms == nil, p.failed, k == tEnd, k == tLParen, k == tRParen, k == tTrue, k == tFalse:
		return false
	default:
		return k != tNot || p.token.text == "not"
	}
}

func (p *parser) foreignAtom() Expr {
	start := p.token.start
	name, end := p.atoms(p.pos(), p.errs)
	if name == "" {
		p.failed = true
		return p.bad()
	}
	p.token = token{kind: tName, text: name, start: start, end: end}
	p.lexer.foreign[start], p.lexer.offset = p.token, end
	word := p.takeName()
	if name == "true" || name == "false" {
		return Bool{Value: name == "true", Span: word.Span}
	}
	return Atom{Name: word, Span: word.Span}
}
