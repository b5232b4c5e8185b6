package lsp

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/sourcegraph/jsonrpc2"
)

// incoming is any message from the server.
type incoming struct {
	message
	Result json.RawMessage `json:"result"`
	Error  *jsonrpc2.Error `json:"error"`
}

// client is an editor at the other end of a pair of pipes. It reads only when it waits for something.
type client struct {
	t        *testing.T
	toServer io.WriteCloser
	replies  *bufio.Reader
	ended    chan error
	unread   []incoming
	calls    int
	folder   string
}

func connect(t *testing.T, s *server) *client {
	t.Helper()
	in, toServer := io.Pipe()
	replies, out := io.Pipe()
	c := &client{t: t, toServer: toServer, replies: bufio.NewReader(replies), ended: make(chan error, 1), folder: t.TempDir()}
	go func() {
		err := s.serve(t.Context(), in, out)
		_ = out.Close()
		c.ended <- err
	}()
	// This only turns a hang into a failure that says what was awaited.
	hang := time.AfterFunc(2*time.Minute, func() { _ = replies.Close() })
	t.Cleanup(func() {
		hang.Stop()
		_, _ = toServer.Close(), replies.Close()
	})
	return c
}

func newTestServer() *server {
	settings := DefaultSettings()
	settings.Timeout = time.Hour
	return newServer(Options{Settings: settings})
}

// start initializes a session, with the given JSON as its parameters.
func start(t *testing.T, params string) *client {
	t.Helper()
	c := connect(t, newTestServer())
	ask[initializeResult](c, "initialize", json.RawMessage(params))
	c.notify("initialized", struct{}{})
	return c
}

func (c *client) write(m outgoing) {
	c.t.Helper()
	m.Version = "2.0"
	if err := (jsonrpc2.VSCodeObjectCodec{}).WriteObject(c.toServer, m); err != nil {
		c.t.Fatal(err)
	}
}

func (c *client) notify(method string, params any) { c.write(outgoing{Method: method, Params: params}) }

func (c *client) send(method string, params any) json.RawMessage {
	c.calls++
	id := json.RawMessage(strconv.Quote("call " + strconv.Itoa(c.calls)))
	c.write(outgoing{ID: id, Method: method, Params: params})
	return id
}

// await takes the first message that matches.
func (c *client) await(what string, matches func(incoming) bool) incoming {
	c.t.Helper()
	for !slices.ContainsFunc(c.unread, matches) {
		var m incoming
		if err := (jsonrpc2.VSCodeObjectCodec{}).ReadObject(c.replies, &m); err != nil {
			c.t.Fatalf("no %s came: %v", what, err)
		}
		c.unread = append(c.unread, m)
	}
	i := slices.IndexFunc(c.unread, matches)
	m := c.unread[i]
	c.unread = slices.Delete(c.unread, i, i+1)
	return m
}

func (c *client) response(id json.RawMessage) incoming {
	c.t.Helper()
	return c.await("response", func(m incoming) bool { return m.Method == "" && string(m.ID) == string(id) })
}

func (c *client) next(method string) json.RawMessage {
	c.t.Helper()
	return c.await(method, func(m incoming) bool { return m.Method == method }).Params
}

func (c *client) hasReceived(method string) bool {
	return slices.ContainsFunc(c.unread, func(m incoming) bool { return m.Method == method })
}

func decoded[T any](c *client, raw json.RawMessage) (value T) {
	c.t.Helper()
	if err := json.Unmarshal(raw, &value); err != nil {
		c.t.Fatalf("%s: %v", raw, err)
	}
	return value
}

func ask[T any](c *client, method string, params any) T {
	c.t.Helper()
	m := c.response(c.send(method, params))
	if m.Error != nil {
		c.t.Fatalf("%s: %v", method, m.Error)
	}
	return decoded[T](c, m.Result)
}

func (c *client) wantRefusal(id json.RawMessage, code int64) {
	c.t.Helper()
	if m := c.response(id); m.Error == nil || m.Error.Code != code {
		c.t.Errorf("got %s and %v, want the code %d", m.Result, m.Error, code)
	}
}

func (c *client) shown() string {
	c.t.Helper()
	return decoded[messageParams](c, c.next("window/showMessage")).Message
}

func (c *client) save(name, text string) {
	c.t.Helper()
	if err := os.WriteFile(filepath.Join(c.folder, name), []byte(text), 0o600); err != nil {
		c.t.Fatal(err)
	}
}

// tab is the client's copy of a document. It counts positions by itself.
type tab struct {
	*client
	textDocument
}

func (c *client) open(name, text string) *tab {
	return c.openItem(textDocument{URI: fileURI(filepath.Join(c.folder, name)), Version: 1, Text: text})
}

func (c *client) openItem(item textDocument) *tab {
	c.notify("textDocument/didOpen", documentParams{TextDocument: item})
	return &tab{client: c, textDocument: item}
}

func (d *tab) params() documentParams {
	return documentParams{TextDocument: textDocument{URI: d.URI, Version: d.Version}}
}

func (d *tab) close() { d.notify("textDocument/didClose", d.params()) }

func (d *tab) positionAt(offset int) position {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(d.Text[:offset]), "\n")
	return position{Line: len(lines) - 1, Character: len(utf16.Encode([]rune(lines[len(lines)-1])))}
}

func (d *tab) offsetAt(p position) int {
	d.t.Helper()
	for offset := range d.Text + " " {
		if d.positionAt(offset) == p {
			return offset + len(d.Text[offset:]) - len(d.restAfterLineEnd(offset))
		}
	}
	d.t.Fatalf("there is no %+v in %q", p, d.Text)
	return 0
}

// restAfterLineEnd skips the second half of a CRLF.
func (d *tab) restAfterLineEnd(offset int) string {
	if strings.HasSuffix(d.Text[:offset], "\r") {
		return strings.TrimPrefix(d.Text[offset:], "\n")
	}
	return d.Text[offset:]
}

func (d *tab) under(r textRange) string { return d.Text[d.offsetAt(r.Start):d.offsetAt(r.End)] }

// at points to the start of the last occurrence of some text.
func (d *tab) at(text string) positionParams {
	return positionParams{documentParams: d.params(), Position: d.positionAt(strings.LastIndex(d.Text, text))}
}

// replace edits the last occurrence of some text.
func (d *tab) replace(old, text string) {
	at := strings.LastIndex(d.Text, old)
	change := contentChange{Range: &textRange{Start: d.positionAt(at), End: d.positionAt(at + len(old))}, Text: text}
	d.Text, d.Version = d.Text[:at]+text+d.Text[at+len(old):], d.Version+1
	d.notify("textDocument/didChange", didChangeParams{documentParams: d.params(), ContentChanges: []contentChange{change}})
}

func (d *tab) after(edits []textEdit) string {
	text := d.Text
	for _, e := range slices.Backward(edits) {
		text = text[:d.offsetAt(e.Range.Start)] + e.NewText + text[d.offsetAt(e.Range.End):]
	}
	return text
}

// wantFaults takes the next diagnostics of the present version, which must underline just the given texts.
func (d *tab) wantFaults(underlined ...string) (found []diagnostic) {
	d.t.Helper()
	d.await("diagnostics", func(m incoming) bool {
		if m.Method != "textDocument/publishDiagnostics" {
			return false
		}
		p := decoded[publishDiagnosticsParams](d.client, m.Params)
		found = p.Diagnostics
		return p.URI == d.URI && p.Version != nil && *p.Version == d.Version
	})
	var got []string
	for _, fault := range found {
		got = append(got, d.under(fault.Range))
	}
	if !slices.Equal(got, underlined) {
		d.t.Fatalf("%q are underlined, want %q: %+v", got, underlined, found)
	}
	return found
}

func wantIn(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q lacks %q", got, part)
		}
	}
}
