package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"ken.example/ken"
	"ken.example/ken/result"
)

// longTrace is a check with one trace, along which each step adds a fact and drops one.
func longTrace(steps, facts int) *result.Check {
	all := make([]string, steps+facts)
	for i := range all {
		all[i] = fmt.Sprintf("Hungry(P%d)", i)
	}
	e := &result.Evidence{Kind: result.Trace, Starts: []int{0}, Nodes: make([]result.Node, steps+1)}
	for i := range e.Nodes {
		if e.Nodes[i].Belief.Known = all[i : i+facts]; i < steps {
			e.Nodes[i].Moves = []result.Move{{Action: "want(P1)", Outcomes: []result.Outcome{{To: i + 1}}}}
		}
	}
	return &result.Check{Properties: []result.Property{{Name: "p", Formula: "AG <want> true", Verdict: result.False, Evidence: e}}}
}

func TestAStreamedCheckIsItsPlainJSON(t *testing.T) {
	several := longTrace(3, 2)
	several.Properties = append(several.Properties, result.Property{Name: "no evidence"},
		result.Property{Name: `{"belief":{"known":null},"shows":"\u0000"}`, Evidence: &result.Evidence{Kind: result.WholeGraph}},
		result.Property{Growth: &result.Growth{Trace: &result.Evidence{Nodes: make([]result.Node, 1)}}},
		longTrace(0, 1).Properties[0])
	for _, check := range []*result.Check{{}, {Properties: []result.Property{}}, several} {
		var streamed, plain strings.Builder
		if err := errors.Join(streamJSON(&streamed, check), printJSON(&plain, check)); err != nil || streamed.String() != plain.String() {
			t.Errorf("got %v and\n%swant\n%s", err, &streamed, &plain)
		}
	}
}

func BenchmarkLongTrace(b *testing.B) {
	check := longTrace(2000, 2500)
	for name, write := range map[string]func() error{
		"text": func() error { return ken.WriteText(io.Discard, check, ken.TextOptions{}) },
		"json": func() error { return streamJSON(io.Discard, check) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := write(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
