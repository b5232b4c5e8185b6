package lsp

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/sourcegraph/jsonrpc2"

	"ken.example/ken"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// checkCommand takes a document's URI and the name of a property.
const checkCommand = "ken.check"

// check is a run on one property of one revision. Since the revision holds it, its verdict goes with the next edit.
type check struct {
	cancel  context.CancelFunc
	verdict *verdict // nil while it runs
}

func (s *server) lenses(q query) ([]codeLens, error) {
	properties := q.Properties()
	s.lock.Lock()
	defer s.lock.Unlock()
	lenses := make([]codeLens, len(properties))
	for i, p := range properties {
		title := "Check"
		if c := q.revision.checks[p.Name]; c != nil && q.revision.life.Err() == nil {
			if title = "Checking…"; c.verdict != nil {
				title = c.verdict.title()
			}
		}
		lenses[i] = codeLens{Range: q.rangeOf(p.NameSpan), Command: command{Title: title, Command: checkCommand, Arguments: []string{q.revision.uri, p.Name}}}
	}
	return lenses, nil
}

func (s *server) refreshLenses() {
	if s.abilities.Workspace.CodeLens.RefreshSupport {
		s.client.call("workspace/codeLens/refresh", nil)
	}
}

// executeCommand answers only when the verdict is known, because that is when a client with no other means asks for
// the lenses again. A second check of a property replaces the first.
func (s *server) executeCommand(_ context.Context, p command) (answer, error) {
	if p.Command != checkCommand || len(p.Arguments) != 2 {
		return nil, refuse(jsonrpc2.CodeInvalidParams, "the only command is %s, with a document's URI and the name of a property", checkCommand)
	}
	d, err := s.document(p.Arguments[0])
	if err != nil {
		return nil, err
	} else if d.kind != ken.TheoryKind && d.kind != ken.BaseKind {
		return nil, refuse(jsonrpc2.CodeInvalidParams, "only a .ken or a .kb file has properties")
	}
	r, property, settings := d.current, p.Arguments[1], s.settings
	if earlier := r.checks[property]; earlier != nil {
		earlier.cancel()
	}
	run, cancel := context.WithCancel(r.life)
	c := &check{cancel: cancel}
	r.checks[property] = c
	s.refreshLenses()
	return func(request context.Context) (any, error) {
		defer cancel()
		defer context.AfterFunc(request, cancel)()
		v, err := r.decide(run, property, settings)
		go debug.FreeOSMemory() // a server that is idle would otherwise keep a search's memory for minutes
		s.lock.Lock()
		defer s.lock.Unlock()
		switch {
		case r.life.Err() != nil:
			return nil, refuse(codeContentModified, "the check of %s was stopped, since its text has changed or been closed", property)
		case r.checks[property] != c:
			return nil, context.Canceled
		case request.Err() != nil:
			err = context.Canceled
		}
		return s.conclude(r, property, v, err)
	}, nil
}

// conclude shows how a check has ended.
func (s *server) conclude(r *revision, property string, v *verdict, err error) (*verdict, error) {
	defer s.refreshLenses()
	if err != nil {
		delete(r.checks, property)
		if faults, ok := errors.AsType[source.Errors](err); ok {
			s.show(errorMessage, fmt.Sprintf("%s cannot be checked: %s", property, describeElsewhere(faults[0])))
			return nil, nil
		}
		return nil, err
	}
	r.checks[property].verdict = v
	if v.report != "" {
		s.log(infoMessage, v.report)
	}
	if v.Verdict == result.True && len(v.Warnings) == 0 {
		s.show(infoMessage, v.message())
	} else {
		s.show(warningMessage, v.message())
	}
	return v, nil
}
