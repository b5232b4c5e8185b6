package datalog

import (
	"maps"
	"slices"
	"strings"

	"ken.example/ken/internal/support/source"
)

// component reads a .comp only to refuse the relations outside it that it adds to.
func (p *parser) component(t *tree, pos source.Pos) {
	for p.token.kind != tEnd && p.token.kind != tDirective && !p.at("{") {
		p.advance()
	}
	p.expect("{", "`{`")
	if p.stopped {
		return
	}
	inner := nested(p, func() *tree {
		inner := newTree(p.errs)
		p.items(inner, "}")
		return inner
	})
	if p.includer.abandoned = p.includer.abandoned || inner == nil; p.includer.abandoned {
		return
	}
	p.expect("}", "`}`")
	written := slices.AppendSeq(slices.Collect(maps.Keys(inner.refusals)), maps.Keys(inner.faults))
	for _, c := range inner.clauses {
		written = append(written, c.head.text)
	}
	for _, in := range inner.inputs {
		written = append(written, in.text)
	}
	own := map[string]bool{}
	for _, d := range inner.decls {
		own[d.text] = true
	}
	for _, name := range written {
		if !own[name] {
			t.refuse(name, &refusal{pos: pos, what: "a component"})
		}
	}
}

// inComponent reports whether a name such as `graph.edge` belongs to an instance of a component.
func (t *tree) inComponent(name string) bool {
	instance, _, qualified := strings.Cut(name, ".")
	return qualified && t.instances[instance]
}

// qualify extends the current name over `.part`s. The lexer cannot, since the dot in `x = y.p(1).` ends a clause.
func (p *parser) qualify() {
	text := p.file.Text
	for p.token.kind == tName && strings.HasPrefix(text[p.token.end:], ".") && p.token.text != "true" && p.token.text != "false" {
		part := tokenAt(text, p.token.end+1)
		if p.peek().kind == tDirective || part.kind != tName || part.offset != p.token.end+1 {
			return
		}
		p.token.text, p.token.end = text[p.token.offset:part.end], part.end
	}
}
