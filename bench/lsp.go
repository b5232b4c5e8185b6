package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/sourcegraph/jsonrpc2"
)

const (
	editedLines = 5000
	editRounds  = 21
	editedURI   = "file:///stations.ken"
)

// station is one of the like parts of the theory that is edited. The first line of its action takes the edits.
const station = `// Station @ holds a few items, and may be shut.
fluent Waiting@(x: Item), Done@(x: Item), Open@, load@: Level
def Busy@ := exists x. Waiting@(x) & !Done@(x)
action serve@(x: Item, r: Robot) {
  pre Open@ & Waiting@(x) & load@ < 3
  when Free(r) & !Done@(x) {
    del Waiting@(x)
    add Done@(x)
    load@ := load@ + 1
  }
}
action shut@ { pre !Busy@  del Open@ }
init Waiting@ = {First} & Done@ = {} & Open@ & load@ = 0
property calm@: AG (holds(Busy@) -> EF holds(!Busy@))

`

func stations(lines int) string {
	var text strings.Builder
	text.WriteString("sort Item\nsort Robot = {R1, R2}\nsort Level = 0..3\nconst First: Item\nfluent Free(r: Robot)\ninit Free = {R1}\n\n")
	for i := 0; i*strings.Count(station, "\n") < lines; i++ {
		text.WriteString(strings.ReplaceAll(station, "@", fmt.Sprint(i)))
	}
	return text.String()
}

// benchLSP times `ken lsp` over its pipes, as an editor would see it. Each request is timed just after an edit, when the
// server has yet to read the text and is also looking for errors, and then again.
func benchLSP(ctx context.Context, _ []string) error {
	return withKen(ctx, func(ken, _ string) error {
		e, err := startEditor(ctx, ken)
		if err != nil {
			return err
		}
		table := newTable()
		fmt.Fprintf(table, "%d lines\tafter an edit\tagain\n", len(e.lines))
		for _, c := range []struct{ name, method, typed string }{
			{name: "diagnostics, none", typed: " "},
			{name: "diagnostics, a misspelt name", typed: "x"},
			{name: "diagnostics, a syntax error", typed: ")"},
			{name: "hover", method: "hover"},
			{name: "definition", method: "definition"},
			{name: "references", method: "references"},
			{name: "rename", method: "rename"},
			{name: "completion", method: "completion"},
			{name: "outline", method: "documentSymbol"},
			{name: "lenses", method: "codeLens"},
			{name: "formatting", method: "formatting"},
		} {
			var first, again []measure
			for range editRounds {
				if c.method == "" {
					first = append(first, e.timed(func() { e.edit(c.typed); e.awaitDiagnostics(c.typed != " ") }))
					continue
				}
				first = append(first, e.timed(func() { e.edit("  "); e.ask(ctx, c.method) }))
				e.awaitDiagnostics(false)
				again = append(again, e.timed(func() { e.ask(ctx, c.method) }))
			}
			if e.err != nil {
				return fmt.Errorf("%s: %w", c.name, e.err)
			}
			fmt.Fprintf(table, "%s\t%s\t%s\n", c.name, milliseconds(first), milliseconds(again))
		}
		if err := errors.Join(e.conn.Call(ctx, "shutdown", nil, nil), e.conn.Notify(ctx, "exit", nil), e.server.Wait()); err != nil {
			return err
		}
		state := e.server.ProcessState
		fmt.Fprintf(table, "CPU time for each edit\t%d ms\n", (state.UserTime()+state.SystemTime()).Milliseconds()/int64(e.version))
		fmt.Fprintf(table, "peak memory\t%s\n", measure{peak: peakMemory(state)}.mebibytes())
		return table.Flush()
	})
}

func milliseconds(runs []measure) string {
	if len(runs) == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f ms", median(runs).wall.Seconds()*1000)
}

// editor is a client with one document. After its first error, it does nothing.
type editor struct {
	server    *exec.Cmd
	conn      *jsonrpc2.Conn
	notify    func(method, params string)
	published chan publication
	lines     []string
	line      int // the one that is edited
	version   int
	err       error
}

type publication struct {
	Version     int               `json:"version"`
	Diagnostics []json.RawMessage `json:"diagnostics"`
}

type pipes struct {
	io.Reader
	io.WriteCloser
}

func startEditor(ctx context.Context, ken string) (*editor, error) {
	text := stations(editedLines)
	e := &editor{server: exec.CommandContext(ctx, ken, "lsp"), published: make(chan publication, 1), lines: strings.Split(text, "\n")}
	for e.line = len(e.lines) / 2; !strings.HasPrefix(e.lines[e.line], "  pre "); {
		e.line++
	}
	e.server.Stderr = os.Stderr
	in, inErr := e.server.StdinPipe()
	out, outErr := e.server.StdoutPipe()
	if err := errors.Join(inErr, outErr, e.server.Start()); err != nil {
		return nil, err
	}
	e.conn = jsonrpc2.NewConn(ctx, jsonrpc2.NewBufferedStream(pipes{Reader: out, WriteCloser: in}, jsonrpc2.VSCodeObjectCodec{}), e)
	e.notify = func(method, params string) {
		e.err = errors.Join(e.err, e.conn.Notify(ctx, method, json.RawMessage(params)))
	}
	e.err = e.conn.Call(ctx, "initialize", struct{}{}, nil)
	e.notify("textDocument/didOpen", fmt.Sprintf(`{"textDocument": {"uri": %q, "version": 0, "text": %q}}`, editedURI, text))
	e.awaitDiagnostics(false)
	return e, e.err
}

// Handle is that of a jsonrpc2.Handler.
func (e *editor) Handle(_ context.Context, _ *jsonrpc2.Conn, r *jsonrpc2.Request) {
	var p publication
	if r.Method == "textDocument/publishDiagnostics" && json.Unmarshal(*r.Params, &p) == nil {
		e.published <- p
	}
}

func (e *editor) timed(work func()) measure {
	start := time.Now()
	if e.err == nil {
		work()
	}
	return measure{wall: time.Since(start)}
}

// edit puts the line back as it was, but with something typed after its first name.
func (e *editor) edit(typed string) {
	e.version++
	e.notify("textDocument/didChange", fmt.Sprintf(`{"textDocument": {"uri": %q, "version": %d}, "contentChanges": [
		{"range": {"start": {"line": %d, "character": 0}, "end": {"line": %[3]d, "character": 999}}, "text": %q}]}`,
		editedURI, e.version, e.line, strings.Replace(e.lines[e.line], " &", typed+" &", 1)))
}

func (e *editor) awaitDiagnostics(hasFault bool) {
	if e.err != nil {
		return
	}
	select {
	case p := <-e.published:
		if p.Version != e.version || hasFault != (len(p.Diagnostics) > 0) {
			e.err = fmt.Errorf("version %d got the diagnostics %s of version %d", e.version, p.Diagnostics, p.Version)
		}
	case <-e.conn.DisconnectNotify():
		e.err = jsonrpc2.ErrClosed
	}
}

// ask makes a request about the first name of the edited line.
func (e *editor) ask(ctx context.Context, method string) {
	params := fmt.Sprintf(`{"textDocument": {"uri": %q}, "position": {"line": %d, "character": 8}, "newName": "Ajar"}`, editedURI, e.line)
	var answer json.RawMessage
	if e.err = e.conn.Call(ctx, "textDocument/"+method, json.RawMessage(params), &answer); e.err == nil && len(answer) <= len("null") {
		e.err = fmt.Errorf("the answer is %s", answer)
	}
}
