// Package lsp serves Ken's languages to editors, by the Language Server Protocol 3.17.
//
// One goroutine reads the messages and applies edits in their order (server.go, lifecycle.go, documents.go). Each edit makes
// a new revision of its document, which never changes, and ends the context of the last. So all slow work runs beside that
// goroutine, on one revision, and stops when it is stale: finding faults (analysis.go, readers.go, diagnostics.go, and for
// the files that one belongs with, neighbours.go, domain.go and program.go), answering requests (navigation.go, outline.go,
// format.go) and checking properties (lens.go, check.go).
//
// Ken's readers count bytes of decoded text, and the protocol counts UTF-16 units of the editor's own. Only buffer.go converts.
package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"ken.example/ken/internal/support/parallel"
)

// ErrNoShutdown is the error of a session that the client ended without a shutdown request.
var ErrNoShutdown = errors.New("the editor left without a shutdown request")

// Options say how a session starts.
type Options struct {
	// Version is that of Ken.
	Version string
	// Settings hold wherever the client gives none.
	Settings Settings
}

// server is one session.
type server struct {
	options  Options
	client   *outbox
	methods  map[string]method
	requests sync.WaitGroup

	// lock guards the rest, and the mutable fields of documents and revisions. It is never held for slow work.
	lock      sync.Mutex
	phase     phase
	abilities abilities
	settings  Settings
	documents map[string]*document          // by URI, as the client spells it
	pending   map[string]context.CancelFunc // by the JSON of the request's ID
}

// A method begins to handle a message, with the lock held. If it is a request, the answer that is left to compute is returned.
type method func(ctx context.Context, params json.RawMessage) (answer, error)

// An answer computes the result of a request, without the lock. The result is anything that has a JSON form.
type answer func(context.Context) (any, error)

// Serve runs a session until the client ends it, its input ends, or the context does.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	return newServer(options).serve(ctx, in, out)
}

func newServer(options Options) *server {
	s := &server{options: options, settings: options.Settings, documents: map[string]*document{}, pending: map[string]context.CancelFunc{}}
	s.methods = map[string]method{
		"initialize":                       request(s.initialize),
		"initialized":                      notification(s.initialized),
		"shutdown":                         request(s.shutdown),
		"$/cancelRequest":                  notification(s.cancelRequest),
		"workspace/didChangeConfiguration": notification(s.didChangeConfiguration),
		"workspace/didChangeWatchedFiles":  notification(s.didChangeWatchedFiles),
		"textDocument/didOpen":             notification(s.didOpen),
		"textDocument/didChange":           notification(s.didChange),
		"textDocument/didSave":             notification(s.didSave),
		"textDocument/didClose":            notification(s.didClose),
		"textDocument/hover":               navigation(s, hoverAt),
		"textDocument/definition":          navigation(s, definitionAt),
		"textDocument/references":          navigation(s, referencesAt),
		"textDocument/prepareRename":       navigation(s, prepareRenameAt),
		"textDocument/rename":              navigation(s, renameAt),
		"textDocument/completion":          navigation(s, completionAt),
		"textDocument/documentSymbol":      navigation(s, outline),
		"textDocument/codeLens":            navigation(s, s.lenses),
		"textDocument/formatting":          request(s.format),
		"workspace/executeCommand":         request(s.executeCommand),
	}
	return s
}

func (s *server) serve(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s.client = newOutbox(out)
	_, err := parallel.Await(ctx, func() (struct{}, error) { return struct{}{}, s.listen(ctx, in) })
	s.lock.Lock()
	wasShutDown := s.phase == shutDown
	s.phase = exited
	s.retireAll()
	s.lock.Unlock()
	s.requests.Wait()
	s.client.close()
	if err == nil && !wasShutDown {
		return ErrNoShutdown
	}
	return err
}

// listen handles messages until an exit notification, or the end of the input.
func (s *server) listen(ctx context.Context, in io.Reader) error {
	for m, err := range messages(in) {
		if refusal, ok := errors.AsType[*jsonrpc2.Error](err); ok {
			s.client.reply(json.RawMessage("null"), nil, refusal)
		} else if err != nil {
			return err
		} else if m.Method == "exit" {
			break
		} else if m.Method != "" { // and not a response, of which none says anything that is needed
			s.dispatch(ctx, m)
		}
	}
	return nil
}

func (s *server) dispatch(ctx context.Context, m message) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.phase == exited {
		return
	}
	var rest answer
	err := parallel.Guard(func() (err error) {
		if err := s.phase.admits(m.Method); err != nil {
			return err
		}
		handle, isKnown := s.methods[m.Method]
		if !isKnown {
			return refuse(jsonrpc2.CodeMethodNotFound, "there is no method %s", m.Method)
		}
		rest, err = handle(ctx, m.Params)
		return err
	})()
	switch {
	case m.ID == nil:
		if refusal := asRefusal(err); refusal != nil && (refusal.Code == jsonrpc2.CodeInvalidParams || refusal.Code == jsonrpc2.CodeInternalError) {
			s.log(errorMessage, m.Method+": "+refusal.Message)
		}
	case err != nil || rest == nil:
		s.client.reply(m.ID, nil, asRefusal(err))
	case m.Method == "initialize": // nothing may overtake its response
		result, err := rest(ctx)
		s.client.reply(m.ID, result, asRefusal(err))
	default:
		s.answerLater(ctx, m.ID, rest)
	}
}

// answerLater replies when the answer is ready, or as soon as the request is cancelled.
func (s *server) answerLater(ctx context.Context, id json.RawMessage, rest answer) {
	ctx, cancel := context.WithCancel(ctx)
	s.pending[string(id)] = cancel
	s.requests.Go(func() {
		defer cancel()
		result, err := parallel.Await(ctx, func() (any, error) { return rest(ctx) })
		s.lock.Lock()
		defer s.lock.Unlock()
		delete(s.pending, string(id))
		s.client.reply(id, result, asRefusal(err))
	})
}

func (s *server) cancelRequest(_ context.Context, p cancelParams) error {
	if cancel, isPending := s.pending[string(p.ID)]; isPending {
		cancel()
	}
	return nil
}

func request[P any](begin func(context.Context, P) (answer, error)) method {
	return func(ctx context.Context, raw json.RawMessage) (answer, error) {
		var params P
		if len(raw) > 0 {
			if err := json.Unmarshal(raw, &params); err != nil {
				return nil, refuse(jsonrpc2.CodeInvalidParams, "%v", err)
			}
		}
		return begin(ctx, params)
	}
}

func notification[P any](handle func(context.Context, P) error) method {
	return request(func(ctx context.Context, params P) (answer, error) { return nil, handle(ctx, params) })
}

func refuse(code int64, format string, args ...any) error {
	return &jsonrpc2.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// asRefusal gives an error its code.
func asRefusal(err error) *jsonrpc2.Error {
	if refusal, ok := errors.AsType[*jsonrpc2.Error](err); ok || err == nil {
		return refusal
	} else if errors.Is(err, context.Canceled) {
		return &jsonrpc2.Error{Code: codeRequestCancelled, Message: "the request was cancelled"}
	}
	return &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError, Message: "this is a fault in Ken; please report it: " + err.Error()}
}

func (s *server) log(kind messageType, text string) {
	s.client.notify("window/logMessage", messageParams{Type: kind, Message: text})
}

func (s *server) show(kind messageType, text string) {
	s.client.notify("window/showMessage", messageParams{Type: kind, Message: text})
}
