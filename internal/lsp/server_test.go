package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/sourcegraph/jsonrpc2"
)

func TestLifecycle(t *testing.T) {
	c := connect(t, newTestServer())
	early := c.open("early.ken", "fluent")
	c.wantRefusal(c.send("textDocument/hover", early.at("fluent")), codeServerNotInitialized)
	wantIn(t, string(ask[initializeResult](c, "initialize", struct{}{}).Capabilities), "utf-16", checkCommand)
	c.wantRefusal(c.send("initialize", struct{}{}), jsonrpc2.CodeInvalidRequest)
	c.wantRefusal(c.send("textDocument/hover", early.at("fluent")), jsonrpc2.CodeInvalidParams) // since it was never opened
	c.notify("$/unheardOf", nil)
	c.wantRefusal(c.send("textDocument/unheardOf", nil), jsonrpc2.CodeMethodNotFound)
	c.wantRefusal(c.send("textDocument/hover", json.RawMessage(`{"position": 3}`)), jsonrpc2.CodeInvalidParams)
	if got := c.response(c.send("shutdown", nil)); string(got.Result) != "null" {
		t.Errorf("shutdown gave %+v", got)
	}
	c.wantRefusal(c.send("textDocument/hover", early.at("fluent")), jsonrpc2.CodeInvalidRequest)
	c.notify("exit", nil)
	if err := <-c.ended; err != nil || len(c.unread) > 0 {
		t.Errorf("it ended with %v, and also sent %+v", err, c.unread)
	}
}

func TestLeavingWithoutShutdown(t *testing.T) {
	c := start(t, "{}")
	c.notify("exit", nil)
	if err := <-c.ended; !errors.Is(err, ErrNoShutdown) {
		t.Errorf("exit gave %v", err)
	}
}

func TestEndOfInputAnswersRequestsAndStopsChecks(t *testing.T) {
	c := start(t, "{}")
	d := c.open("endless.ken", endless)
	running, formatting := d.check("never"), c.send("textDocument/formatting", d.params())
	_ = c.toServer.Close()
	c.wantRefusal(running, codeContentModified)
	if got := c.response(formatting); got.Error != nil {
		t.Error(got.Error)
	}
	_, _ = io.Copy(io.Discard, c.replies)
	if err := <-c.ended; !errors.Is(err, ErrNoShutdown) {
		t.Errorf("it ended with %v", err)
	}
}

func TestBadMessagesAreRefused(t *testing.T) {
	c := start(t, "{}")
	for body, code := range map[string]int64{`{"id": 1,, }`: jsonrpc2.CodeParseError, `{"id": 1`: jsonrpc2.CodeParseError, `[]`: jsonrpc2.CodeInvalidRequest} {
		_, _ = fmt.Fprintf(c.toServer, "Content-Length: %d\r\n\r\n%s", len(body), body)
		c.wantRefusal(json.RawMessage("null"), code)
	}
	c.open("a.kb", "goal )").wantFaults(")")
}

func TestPanicFailsOneRequest(t *testing.T) {
	s := newTestServer()
	s.methods["atOnce"] = func(context.Context, json.RawMessage) (answer, error) { panic("at once") }
	s.methods["later"] = func(context.Context, json.RawMessage) (answer, error) {
		return func(context.Context) (any, error) { panic("later") }, nil
	}
	c := connect(t, s)
	ask[initializeResult](c, "initialize", nil)
	c.wantRefusal(c.send("atOnce", nil), jsonrpc2.CodeInternalError)
	c.wantRefusal(c.send("later", nil), jsonrpc2.CodeInternalError)
	c.open("a.kb", "goal )").wantFaults(")")
}
