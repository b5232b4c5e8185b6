package lsp

import (
	"context"
	"path/filepath"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
	"go.lsp.dev/uri"

	"ken.example/ken"
	"ken.example/ken/internal/support/source"
)

// document is a text that is open in the editor.
type document struct {
	identity
	current  *revision
	analysis *analysis // the latest
}

// identity is what never changes about a document.
type identity struct {
	uri  string
	path string // empty unless it is a file
	name string // for Ken's readers, which tell the language by its extension
	kind ken.Kind
}

// extensions gives one for each language ID.
var extensions = map[string]string{
	"ken": ".ken", "kb": ".kb", "pddl": ".pddl",
	"dl": ".dl", "datalog": ".dl", "souffle": ".dl", "tptp": ".tptp", "dimacs": ".cnf",
}

// identify tells a document's language by its extension, as the command does, or else by the client's word.
func identify(item textDocument) identity {
	id := identity{uri: item.URI, name: "untitled"}
	if parsed, err := uri.Parse(item.URI); err == nil && parsed.IsFile() {
		id.path = filepath.Clean(parsed.FsPath())
		id.name = id.path
	} else if err == nil && parsed.Path() != "" {
		id.name = filepath.Base(parsed.Path())
	}
	if ken.KindOf(id.name) == ken.UnknownKind {
		id.name += extensions[item.LanguageID]
	}
	id.kind = ken.KindOf(id.name)
	return id
}

// revision is one version of a document.
type revision struct {
	identity
	buffer
	version int
	// life ends when the revision is no longer current.
	life   context.Context //nolint:containedctx // it is the lifetime of the value, and not of a call
	retire context.CancelFunc
	// index returns nil unless the text is that of a theory or a knowledge base.
	index func() *index
	// checks has the latest for each property that has been asked about. The server's lock guards it.
	checks map[string]*check
}

func newRevision(ctx context.Context, id identity, text buffer, version int) *revision {
	r := &revision{identity: id, buffer: text, version: version, checks: map[string]*check{}}
	r.index = sync.OnceValue(r.newIndex)
	r.life, r.retire = context.WithCancel(ctx)
	return r
}

func (r *revision) decode() (*source.File, error) { return source.Decode(r.name, []byte(r.text)) }

func (s *server) document(uri string) (*document, error) {
	d, isOpen := s.documents[uri]
	if !isOpen {
		return nil, refuse(jsonrpc2.CodeInvalidParams, "%s is not open", uri)
	}
	return d, nil
}

func (s *server) didOpen(ctx context.Context, p documentParams) error {
	d, isOpen := s.documents[p.TextDocument.URI]
	if isOpen {
		d.current.retire()
	}
	d = &document{identity: identify(p.TextDocument)}
	d.current = newRevision(ctx, d.identity, newBuffer(p.TextDocument.Text), p.TextDocument.Version)
	s.documents[d.uri] = d
	s.analyse(d)
	s.analyseDependents(d.identity)
	return nil
}

func (s *server) didChange(ctx context.Context, p didChangeParams) error {
	d, err := s.document(p.TextDocument.URI)
	if err != nil {
		return err
	}
	text := d.current.buffer
	for _, change := range p.ContentChanges {
		text = text.edited(change)
	}
	old := d.current
	old.retire()
	d.current = newRevision(ctx, d.identity, text, p.TextDocument.Version)
	if len(old.checks) > 0 {
		s.refreshLenses()
	}
	s.analyse(d)
	s.analyseDependents(d.identity)
	return nil
}

// didSave looks at the disk again, since not every client tells of changes there.
func (s *server) didSave(_ context.Context, p documentParams) error {
	d, err := s.document(p.TextDocument.URI)
	if err == nil && d.analysis.readsOthers() {
		s.analyse(d)
	}
	return err
}

func (s *server) didClose(_ context.Context, p documentParams) error {
	d, err := s.document(p.TextDocument.URI)
	if err != nil {
		return err
	}
	d.current.retire()
	delete(s.documents, d.uri)
	s.client.notify("textDocument/publishDiagnostics", publishDiagnosticsParams{URI: d.uri, Diagnostics: []diagnostic{}})
	s.analyseDependents(d.identity)
	return nil
}

func (s *server) didChangeWatchedFiles(context.Context, struct{}) error {
	for _, d := range s.documents {
		if d.analysis.readsOthers() {
			s.analyse(d)
		}
	}
	return nil
}

func fileURI(path string) string { return uri.File(path).String() }
