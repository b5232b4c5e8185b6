package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"ken.example/ken"
	"ken.example/ken/result"
)

// writeError is a failure to deliver output.
type writeError struct {
	to  string
	err error
}

func (e *writeError) Error() string { return fmt.Sprintf("cannot write %s: %v", e.to, e.err) }

func writing(to string, err error) error {
	if err == nil {
		return nil
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return &writeError{to: to, err: err}
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" }

func (a *app) textOptions() ken.TextOptions {
	return ken.TextOptions{Colour: isTerminal(a.stdout) && os.Getenv("NO_COLOR") == ""}
}

func (a *app) print(r result.Result) error {
	nameFlags(reasonsIn(r)...)
	if check, ok := r.(*result.Check); ok && a.flags.json {
		return writing("standard output", streamJSON(a.stdout, check))
	} else if a.flags.json {
		return printJSON(a.stdout, r)
	} else if plan, ok := r.(*result.Plan); ok && plan.Result != result.Planned {
		var text strings.Builder
		if err := ken.WriteText(&text, r, a.textOptions()); err != nil {
			return err
		}
		_, err := planAdvice.WriteString(a.stdout, text.String())
		return writing("standard output", err)
	}
	return writing("standard output", ken.WriteText(a.stdout, r, a.textOptions()))
}

// printJSON writes one object on one line.
func printJSON[T any](stdout io.Writer, value T) error {
	return writing("standard output", newEncoder(stdout).Encode(value))
}

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// streamJSON writes what printJSON would. Evidence can have millions of facts, and an encoder would hold all their text
// several times over. So it encodes an outline with a gap for each list of nodes, and fills the gaps a node at a time.
func streamJSON(w io.Writer, check *result.Check) error {
	gap := result.Node{Shows: "\x00"} // which is no formula
	outline := *check
	outline.Properties = slices.Clone(check.Properties)
	var lists [][]result.Node
	for i, p := range check.Properties {
		if p.Evidence != nil && len(p.Evidence.Nodes) > 0 {
			hollow := *p.Evidence
			lists, hollow.Nodes = append(lists, hollow.Nodes), []result.Node{gap}
			outline.Properties[i].Evidence = &hollow
		}
	}
	var text, gapText, nodeText bytes.Buffer
	if err := errors.Join(newEncoder(&text).Encode(outline), newEncoder(&gapText).Encode(gap)); err != nil {
		return err
	}
	out, encoder := bufio.NewWriter(w), newEncoder(&nodeText) // out keeps its first error for Flush
	for i, part := range bytes.Split(text.Bytes(), bytes.TrimSpace(gapText.Bytes())) {
		_, _ = out.Write(part)
		for j := 0; i < len(lists) && j < len(lists[i]); j++ {
			if nodeText.Reset(); j > 0 {
				nodeText.WriteByte(',')
			}
			if err := encoder.Encode(&lists[i][j]); err != nil {
				return err
			}
			_, _ = out.Write(bytes.TrimSpace(nodeText.Bytes()))
		}
	}
	return out.Flush()
}
