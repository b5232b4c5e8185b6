package lsp

import "encoding/json"

// These are the protocol's types, under its own names, with just the fields that Ken reads or writes.

const (
	codeServerNotInitialized = -32002
	codeRequestCancelled     = -32800
	codeContentModified      = -32801
	codeRequestFailed        = -32803
)

// position counts lines, and UTF-16 code units within one, from 0.
type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type textRange struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

type location struct {
	URI   string    `json:"uri"`
	Range textRange `json:"range"`
}

type textEdit struct {
	Range   textRange `json:"range"`
	NewText string    `json:"newText"`
}

type textDocument struct {
	URI        string `json:"uri"`
	Version    int    `json:"version"`
	LanguageID string `json:"languageId,omitempty"`
	Text       string `json:"text,omitempty"`
}

type documentParams struct {
	TextDocument textDocument `json:"textDocument"`
}

type didChangeParams struct {
	documentParams
	ContentChanges []contentChange `json:"contentChanges"`
}

type contentChange struct {
	Range *textRange `json:"range,omitempty"` // nil for the whole text
	Text  string     `json:"text"`
}

type cancelParams struct {
	ID json.RawMessage `json:"id"`
}

type initializeParams struct {
	Capabilities          abilities       `json:"capabilities"`
	InitializationOptions json.RawMessage `json:"initializationOptions"`
}

// abilities are the ClientCapabilities.
type abilities struct {
	Workspace struct {
		CodeLens struct {
			RefreshSupport bool `json:"refreshSupport"`
		} `json:"codeLens"`
		DidChangeWatchedFiles struct {
			DynamicRegistration bool `json:"dynamicRegistration"`
		} `json:"didChangeWatchedFiles"`
		WorkspaceEdit struct {
			DocumentChanges bool `json:"documentChanges"`
		} `json:"workspaceEdit"`
	} `json:"workspace"`
	TextDocument struct {
		DocumentSymbol struct {
			HierarchicalDocumentSymbolSupport bool `json:"hierarchicalDocumentSymbolSupport"`
		} `json:"documentSymbol"`
		Hover struct {
			ContentFormat []string `json:"contentFormat"`
		} `json:"hover"`
	} `json:"textDocument"`
}

type configurationParams struct {
	Settings json.RawMessage `json:"settings"`
}

type severity int

const (
	errorSeverity       severity = 1
	informationSeverity severity = 3
)

type diagnostic struct {
	Range              textRange            `json:"range"`
	Severity           severity             `json:"severity"`
	Source             string               `json:"source"`
	Message            string               `json:"message"`
	RelatedInformation []relatedInformation `json:"relatedInformation,omitempty"`
}

type relatedInformation struct {
	Location location `json:"location"`
	Message  string   `json:"message"`
}

type publishDiagnosticsParams struct {
	URI         string       `json:"uri"`
	Version     *int         `json:"version,omitempty"` // nil once the document is closed
	Diagnostics []diagnostic `json:"diagnostics"`
}

type messageType int

const (
	errorMessage messageType = 1 + iota
	warningMessage
	infoMessage
)

type messageParams struct {
	Type    messageType `json:"type"`
	Message string      `json:"message"`
}
