package lsp

import (
	"context"
	"encoding/json"

	"github.com/sourcegraph/jsonrpc2"
)

// phase is how far a session has come.
type phase uint8

const (
	uninitialized phase = iota
	running
	shutDown
	exited
)

// admits refuses a method that comes at the wrong time.
func (p phase) admits(method string) error {
	switch {
	case p == uninitialized && method != "initialize":
		return refuse(codeServerNotInitialized, "initialize must come first")
	case p == running && method == "initialize":
		return refuse(jsonrpc2.CodeInvalidRequest, "initialize may come only once")
	case p == shutDown:
		return refuse(jsonrpc2.CodeInvalidRequest, "the server has been shut down")
	}
	return nil
}

// capabilities are the ServerCapabilities. A change of 2 is incremental.
const capabilities = `{
	"positionEncoding": "utf-16",
	"textDocumentSync": {"openClose": true, "change": 2, "save": {}},
	"hoverProvider": true,
	"definitionProvider": true,
	"referencesProvider": true,
	"renameProvider": {"prepareProvider": true},
	"completionProvider": {},
	"documentSymbolProvider": true,
	"documentFormattingProvider": true,
	"codeLensProvider": {},
	"executeCommandProvider": {"commands": ["` + checkCommand + `"]}
}`

type initializeResult struct {
	Capabilities json.RawMessage `json:"capabilities"`
	ServerInfo   serverInfo      `json:"serverInfo"`
}

type serverInfo struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
}

func (s *server) initialize(_ context.Context, p initializeParams) (answer, error) {
	s.phase, s.abilities = running, p.Capabilities
	s.configure(p.InitializationOptions)
	result := initializeResult{Capabilities: json.RawMessage(capabilities), ServerInfo: serverInfo{Name: "ken", Version: s.options.Version}}
	return func(context.Context) (any, error) { return result, nil }, nil
}

// fileWatch asks to hear of changes to the files that a document may depend on.
const fileWatch = `{"registrations": [{
	"id": "files", "method": "workspace/didChangeWatchedFiles",
	"registerOptions": {"watchers": [{"globPattern": "**/*.{pddl,dl,ax,tptp}"}]}
}]}`

func (s *server) initialized(context.Context, struct{}) error {
	if s.abilities.Workspace.DidChangeWatchedFiles.DynamicRegistration {
		s.client.call("client/registerCapability", json.RawMessage(fileWatch))
	}
	return nil
}

func (s *server) shutdown(context.Context, json.RawMessage) (answer, error) {
	s.phase = shutDown
	s.retireAll()
	return nil, nil
}

// retireAll stops the analyses and the checks of every document.
func (s *server) retireAll() {
	for _, d := range s.documents {
		d.current.retire()
	}
}
