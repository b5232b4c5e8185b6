package lsp

import (
	"context"
	"errors"
	"strings"

	"ken.example/ken"
)

// format makes no edit to a text that does not parse, since its diagnostics already say why.
func (s *server) format(_ context.Context, p documentParams) (answer, error) {
	d, err := s.document(p.TextDocument.URI)
	if err != nil || d.kind != ken.TheoryKind && d.kind != ken.BaseKind {
		return nil, err
	}
	r := d.current
	return func(context.Context) (any, error) {
		formatted, err := ken.Format(r.name, []byte(r.text))
		if _, isInput := errors.AsType[ken.InputErrors](err); isInput {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		return r.editsTo(newBuffer(strings.ReplaceAll(string(formatted), "\n", r.lineEnd()))), nil
	}, nil
}

// lineEnd is that of the first line.
func (b buffer) lineEnd() string {
	if len(b.starts) == 1 {
		return "\n"
	}
	return b.text[len(b.line(0)):b.starts[1]]
}

// editsTo replaces the lines from the first that differs to the last, so the editor keeps its marks on the others.
func (b buffer) editsTo(wanted buffer) []textEdit {
	if b.text == wanted.text {
		return []textEdit{}
	}
	first := 0
	for first+1 < min(len(b.starts), len(wanted.starts)) && b.wholeLine(first) == wanted.wholeLine(first) {
		first++
	}
	start, kept := b.starts[first], 0
	for i, j := len(b.starts)-1, len(wanted.starts)-1; min(i, j) >= first && b.wholeLine(i) == wanted.wholeLine(j); i, j = i-1, j-1 {
		kept += len(b.wholeLine(i))
	}
	return []textEdit{{Range: b.between(start, len(b.text)-kept), NewText: wanted.text[start : len(wanted.text)-kept]}}
}
