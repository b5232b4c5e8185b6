package lsp

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"ken.example/ken"
	"ken.example/ken/internal/lang/navigate"
	"ken.example/ken/internal/support/source"
)

// index knows the names in a revision.
type index struct {
	*navigate.Document
	reading reading
}

func (r *revision) newIndex() *index {
	read := map[ken.Kind]func(*source.File) *navigate.Document{ken.TheoryKind: navigate.Theory, ken.BaseKind: navigate.Base}[r.kind]
	if read == nil {
		return nil
	}
	file, err := r.decode()
	if err != nil {
		return nil
	}
	return &index{Document: read(file), reading: r.readAs(file)}
}

// query is a request about a revision that has an index.
type query struct {
	*index
	revision *revision
	client   abilities
	params   positionParams
	offset   int // of the position, in the text of the index
}

func (q query) rangeOf(span source.Span) textRange { return q.reading.between(span.Offset, span.End) }

func (q query) locationOf(span source.Span) location {
	return location{URI: q.revision.uri, Range: q.rangeOf(span)}
}

// navigation answers from the revision that is current when the request arrives, or with null if that has no index.
func navigation[R any](s *server, ask func(query) (R, error)) method {
	return request(func(_ context.Context, p positionParams) (answer, error) {
		d, err := s.document(p.TextDocument.URI)
		if err != nil {
			return nil, err
		}
		q := query{revision: d.current, client: s.abilities, params: p}
		return func(context.Context) (any, error) {
			if q.index = q.revision.index(); q.index == nil {
				return nil, nil
			}
			q.offset = q.reading.offset(p.Position)
			return ask(q)
		}, nil
	})
}

func hoverAt(q query) (*hover, error) {
	h, found := q.Hover(q.offset)
	if !found {
		return nil, nil
	}
	contents := markupContent{Kind: "plaintext", Value: h.Signature}
	if slices.Contains(q.client.TextDocument.Hover.ContentFormat, "markdown") {
		language := map[ken.Kind]string{ken.TheoryKind: "ken", ken.BaseKind: "kb"}[q.revision.kind]
		contents = markupContent{Kind: "markdown", Value: "```" + language + "\n" + h.Signature + "\n```"}
		h.Comment = markdownSyntax.ReplaceAllString(h.Comment, `\$0`)
	}
	if h.Comment != "" {
		contents.Value += "\n\n" + h.Comment
	}
	return &hover{Contents: contents, Range: q.rangeOf(h.Span)}, nil
}

// markdownSyntax matches what would turn a comment into emphasis, a link, an image or HTML. An underscore within a word
// does not, and is left alone since some editors show the backslash.
var markdownSyntax = regexp.MustCompile("[\\\\*`\\[<#]|\\b_|_\\b")

func definitionAt(q query) (*location, error) {
	span, found := q.Definition(q.offset)
	if !found {
		return nil, nil
	}
	return new(q.locationOf(span)), nil
}

func referencesAt(q query) ([]location, error) {
	locations := []location{}
	for _, span := range q.References(q.offset, q.params.Context.IncludeDeclaration) {
		locations = append(locations, q.locationOf(span))
	}
	return locations, nil
}

func prepareRenameAt(q query) (textRange, error) {
	span, err := q.PrepareRename(q.offset)
	if err != nil {
		return textRange{}, refuse(codeRequestFailed, "%v", err)
	}
	return q.rangeOf(span), nil
}

func renameAt(q query) (*workspaceEdit, error) {
	spans, err := q.Rename(q.offset, q.params.NewName)
	if err != nil {
		return nil, refuse(codeRequestFailed, "%v", err)
	}
	edits := []textEdit{}
	for _, span := range spans {
		edits = append(edits, textEdit{Range: q.rangeOf(span), NewText: q.params.NewName})
	}
	if !q.client.Workspace.WorkspaceEdit.DocumentChanges {
		return &workspaceEdit{Changes: map[string][]textEdit{q.revision.uri: edits}}, nil
	}
	// With a version, the client can refuse edits that come too late.
	document := textDocument{URI: q.revision.uri, Version: q.revision.version}
	return &workspaceEdit{DocumentChanges: []textDocumentEdit{{TextDocument: document, Edits: edits}}}, nil
}

func completionAt(q query) ([]completionItem, error) {
	span, candidates := q.Complete(q.offset)
	items := make([]completionItem, len(candidates))
	if len(candidates) == 0 {
		return items, nil
	}
	word := q.rangeOf(span)
	for i, c := range candidates {
		items[i] = completionItem{
			Label: c.Word, Kind: icons[c.Kind].completion, Detail: c.Signature, Documentation: c.Comment,
			SortText: fmt.Sprintf("%06d", i), FilterText: c.Word, TextEdit: textEdit{Range: word, NewText: c.Word},
		}
	}
	return items, nil
}
