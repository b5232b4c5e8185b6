package lsp

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"strconv"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
)

// message is a request, a notification if it has no ID, or a response if it has no Method.
type message struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
}

// messages reads to the end of the input. It can go on after a *jsonrpc2.Error, which is about one message, but after no other.
func messages(in io.Reader) iter.Seq2[message, error] {
	return func(yield func(message, error) bool) {
		for buffered := bufio.NewReader(in); ; {
			var m message
			err := jsonrpc2.VSCodeObjectCodec{}.ReadObject(buffered, &m)
			if errors.Is(err, io.EOF) {
				return
			} else if _, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax || errors.Is(err, io.ErrUnexpectedEOF) {
				err = refuse(jsonrpc2.CodeParseError, "%v", err)
			} else if _, isShape := errors.AsType[*json.UnmarshalTypeError](err); isShape {
				err = refuse(jsonrpc2.CodeInvalidRequest, "%v", err)
			}
			if !yield(m, err) {
				return
			}
		}
	}
}

// outgoing is a message to the client.
type outgoing struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  any             `json:"params,omitempty"`
	Result  *any            `json:"result,omitempty"` // a pointer, since null is a result
	Error   *jsonrpc2.Error `json:"error,omitempty"`
}

// outbox writes messages in the order in which they were posted. Posting never waits, so a client that is busy
// writing cannot deadlock with the server.
type outbox struct {
	out io.Writer

	lock     sync.Mutex
	last     chan struct{} // closed when all that has been posted is written
	calls    int
	isClosed bool
}

func newOutbox(out io.Writer) *outbox {
	o := &outbox{out: out, last: make(chan struct{})}
	close(o.last)
	return o
}

func (o *outbox) notify(method string, params any) { o.post(outgoing{Method: method, Params: params}) }

// call sends a request whose response is of no interest.
func (o *outbox) call(method string, params any) {
	o.lock.Lock()
	o.calls++
	id := strconv.Itoa(o.calls)
	o.lock.Unlock()
	o.post(outgoing{ID: json.RawMessage(id), Method: method, Params: params})
}

func (o *outbox) reply(id json.RawMessage, result any, refusal *jsonrpc2.Error) {
	if refusal != nil {
		o.post(outgoing{ID: id, Error: refusal})
	} else {
		o.post(outgoing{ID: id, Result: &result})
	}
}

func (o *outbox) post(m outgoing) {
	o.lock.Lock()
	defer o.lock.Unlock()
	if o.isClosed {
		return
	}
	m.Version = "2.0"
	before, written := o.last, make(chan struct{})
	o.last = written
	go func() {
		defer close(written)
		<-before
		_ = jsonrpc2.VSCodeObjectCodec{}.WriteObject(o.out, m) // a client that has gone also ends the input
	}()
}

// close waits until all that has been posted is written, and drops whatever comes later.
func (o *outbox) close() {
	o.lock.Lock()
	o.isClosed = true
	last := o.last
	o.lock.Unlock()
	<-last
}
