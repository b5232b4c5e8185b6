package lsp

import (
	"context"
	"errors"
	"time"

	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/parallel"
	"ken.example/ken/internal/support/source"
)

// analysisTime bounds the search for faults. Only a huge input or a hard `init` comes near it.
const analysisTime = 5 * time.Second

// analysis is one search for the faults of a revision.
type analysis struct {
	server   *server
	revision *revision
	cancel   context.CancelFunc
	done     chan struct{}

	// These are guarded by the server's lock.
	paths           map[string]bool // of the other files that it has tried to read
	readsNeighbours bool

	others map[string]otherFile // those that it has read, by name
	// premises go with each of the document's own faults.
	premises []relatedInformation
}

func (a *analysis) readsOthers() bool { return a.readsNeighbours || len(a.paths) > 0 }

// analyse publishes the diagnostics of a document, unless they are stale by then. The analyses of one document take
// turns, so a burst of edits costs no more than its first and its last.
func (s *server) analyse(d *document) {
	ctx, cancel := context.WithCancel(d.current.life)
	before := d.analysis
	a := &analysis{server: s, revision: d.current, cancel: cancel, done: make(chan struct{}), paths: map[string]bool{}, others: map[string]otherFile{}}
	d.analysis = a
	if before != nil {
		before.cancel()
	}
	go func() {
		defer close(a.done)
		defer cancel()
		if before != nil {
			<-before.done
		}
		if ctx.Err() != nil {
			return
		}
		diagnostics := []diagnostic{}
		err := parallel.Guard(func() error {
			found, err := a.diagnose(ctx)
			diagnostics = append(diagnostics, found...)
			return err
		})()
		s.lock.Lock()
		defer s.lock.Unlock()
		if ctx.Err() != nil {
			return
		} else if reason, isLimit := limit.Reason(err); isLimit {
			s.log(warningMessage, "the search for errors in "+a.revision.name+" stopped: "+reason)
		} else if err != nil {
			s.log(errorMessage, asRefusal(err).Message)
		}
		s.client.notify("textDocument/publishDiagnostics", publishDiagnosticsParams{URI: a.revision.uri, Version: &a.revision.version, Diagnostics: diagnostics})
	}()
}

// analyseDependents follows a change in one document to those that may read it.
func (s *server) analyseDependents(changed identity) {
	for _, d := range s.documents {
		if d.uri != changed.uri && (d.analysis.paths[changed.path] || d.analysis.readsNeighbours && changed.kind == d.kind) {
			s.analyse(d)
		}
	}
}

func (a *analysis) diagnose(ctx context.Context) ([]diagnostic, error) {
	ctx, cancel := context.WithTimeout(ctx, analysisTime)
	defer cancel()
	ctx, stop := limit.Limits{Memory: limit.DefaultMemory()}.Watch(ctx)
	defer stop()
	err := a.read(ctx)
	if faults, ok := errors.AsType[source.Errors](err); ok {
		return a.diagnostics(faults), nil
	} else if missing, ok := errors.AsType[*missingDomain](err); ok {
		return []diagnostic{missing.diagnostic(a.revision.buffer)}, nil
	}
	return nil, limit.Cause(ctx, err)
}
