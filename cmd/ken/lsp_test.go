package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"testing"

	"github.com/sourcegraph/jsonrpc2"
)

func TestLSPExitsAsTheProtocolSaysAndPrintsNothingElse(t *testing.T) {
	const (
		initialize = `{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {}}`
		shutdown   = `{"jsonrpc": "2.0", "id": 2, "method": "shutdown"}`
		exit       = `{"jsonrpc": "2.0", "method": "exit"}`
	)
	for _, test := range []struct {
		messages      []string
		replies, code int
	}{
		{messages: []string{initialize, shutdown, exit}, replies: 2},
		{messages: []string{initialize, shutdown}, replies: 2},
		{messages: []string{initialize, exit}, replies: 1, code: 1},
		{code: 1},
	} {
		var in bytes.Buffer
		for _, m := range test.messages {
			fmt.Fprintf(&in, "Content-Length: %d\r\n\r\n%s", len(m), m)
		}
		command := exec.CommandContext(t.Context(), "ken", "lsp", "--stdio", "--json") // TestMain puts it on the PATH
		command.Stdin = &in
		printed, err := command.Output()
		if code := command.ProcessState.ExitCode(); code != test.code {
			t.Errorf("%s ended with %d: %v", test.messages, code, err)
		}
		out := bufio.NewReader(bytes.NewReader(printed))
		for range test.replies {
			if err := (jsonrpc2.VSCodeObjectCodec{}).ReadObject(out, new(json.RawMessage)); err != nil {
				t.Errorf("%s: %v", printed, err)
			}
		}
		if _, err := out.ReadByte(); err == nil {
			t.Errorf("%s has more than %d replies", printed, test.replies)
		}
	}
}
