package format

import (
	"strings"

	"ken.example/ken/internal/lang/syntax"
)

// block prints statements or commands in braces.
func block[S syntax.Entry](p *printer, b *syntax.Braces[S], printEntry func(*printer, S)) {
	p.commentsBefore(b.Offset, p.indent)
	if p.mustBreak {
		p.newline(p.indent)
	}
	p.space()
	p.write("{")
	inline := func(p *printer) { inlineEntries(p, b.Statements, printEntry) }
	// An author's block always has room on its line.
	if b.Inline && (p.source != nil || !p.breaksBefore(b, len("}"), inline)) || len(b.Statements)+len(b.Opening)+len(b.Closing) == 0 {
		p.trailing(b.Opening)
		inline(p)
	} else {
		p.indent += step
		p.trailing(b.Opening)
		for _, s := range b.Statements {
			p.item(s.Common(), func() { printEntry(p, s) })
		}
		p.commentLines(b.Closing)
		p.indent -= step
		p.newline(p.indent)
	}
	p.write("}")
	p.passed = b.End
}

// inlineEntries puts two spaces between entries, since nothing else separates them.
func inlineEntries[S syntax.Entry](p *printer, entries []S, printEntry func(*printer, S)) {
	wasFlat := p.isFlat
	p.isFlat = true
	for i, s := range entries {
		p.write(strings.Repeat(" ", min(i+1, 2)))
		p.inlineItem(s.Common(), func() { printEntry(p, s) })
	}
	p.isFlat = wasFlat
	p.space()
}

// branches prints blocks with a keyword before the first, and another between them.
func branches[S syntax.Entry](p *printer, keyword, between string, blocks []syntax.Braces[S], printEntry func(*printer, S)) {
	p.write(keyword)
	for i := range blocks {
		if i > 0 {
			p.joiner(between, &blocks[i])
		}
		block(p, &blocks[i], printEntry)
	}
}

// joiner prints the keyword between a block and the next. In a tree that was built, each `or` and `and` starts a line.
func (p *printer) joiner(keyword string, next syntax.Node) {
	p.separate(next, p.authorBreaksBefore(next) || keyword != "else" && p.source == nil && !p.isFlat, p.indent)
	p.write(keyword)
}

// elseBefore prints the start of `else when` or `else if`.
func (p *printer) elseBefore(next syntax.Node) {
	p.joiner("else", next)
	p.write(" ")
	p.passed = next.Extent().Offset
}

// binding prints variables after a keyword, and their condition unless it is nil.
func (p *printer) binding(keyword string, vars []syntax.Variable, where syntax.Expr) {
	p.write(keyword)
	list(p, vars, (*printer).variable)
	if where != nil {
		p.body(" where", where)
	}
}
