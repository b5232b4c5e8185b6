// Package page writes a result as one self-contained HTML file.
//
// All that comes from the user travels as JSON, and the scripts put it on the page only as text. The
// page's Content Security Policy forbids it to load anything. The scripts in assets draw all that is seen.
package page

import (
	"bytes"
	"embed"
	"encoding/json"
	"html/template"
	"io"
	"io/fs"
	"math/big"
	"path/filepath"
	"slices"
	"strings"

	"ken.example/ken/internal/support/plural"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

//go:embed assets
var assets embed.FS

// Beyond these limits a page would be slow to open.
const (
	maxSource = 256 << 10 // bytes of one file
	// MaxStates is the most states of a graph that a page draws.
	MaxStates = 250
)

// data is what the scripts get.
type data struct {
	Result result.Result `json:"result"`
	// Drawings has one entry for each property, or just one. They may be null.
	Drawings []*result.Drawing `json:"drawings"`
	// Rounded has an entry for each property, or for a graph: the counts that are too long for a script's numbers, in words.
	Rounded []rounded `json:"rounded"`
	// Captions has an entry for each property, or for a plan or a graph.
	Captions []caption `json:"captions"`
	Sources  []listing `json:"sources"`
}

type rounded struct {
	States      string `json:"states,omitempty"`
	Transitions string `json:"transitions,omitempty"`
}

type listing struct {
	Name string `json:"name"`
	Text string `json:"text"`
	Cut  bool   `json:"cut"`
}

// Write shows a result of check, graph, plan, derive or tradeoff, with the files that it is about.
func Write(w io.Writer, r result.Result, files []*source.File) error {
	d := data{Result: withoutFolders(r), Drawings: drawings(r), Rounded: roundedCounts(r), Captions: captions(r), Sources: []listing{}}
	var names []string
	for _, file := range files {
		l := listing{Name: filepath.Base(file.Name), Text: file.Text, Cut: len(file.Text) > maxSource}
		if l.Cut {
			l.Text = strings.ToValidUTF8(l.Text[:maxSource], "")
		}
		d.Sources = append(d.Sources, l)
		names = append(names, l.Name)
	}
	encoded, err := json.Marshal(d) // it escapes < > and &, so nothing can end the script element
	if err != nil {
		return err
	}
	// A page gets passed around, and need not say where its author keeps things.
	path, _ := json.Marshal(files[len(files)-1].Name) // a string always encodes
	encoded = bytes.Replace(encoded, append([]byte(`"file":`), path...), []byte(`"file":""`), 1)
	page, err := template.ParseFS(assets, "assets/page.html")
	if err != nil {
		return err
	}
	return page.Execute(w, struct {
		Title        string
		Style        template.CSS
		Data, Script template.JS
	}{
		Title:  strings.Join(names, ", "),
		Style:  template.CSS(read("page.css", "*.css")), // a view's rules come later, and so win
		Data:   template.JS(encoded),
		Script: template.JS(read("*.js")),
	})
}

// read joins the assets that match some patterns, each once.
func read(patterns ...string) string {
	var text strings.Builder
	done := map[string]bool{}
	for _, pattern := range patterns {
		names, _ := fs.Glob(assets, "assets/"+pattern) // the patterns are well formed
		for _, name := range names {
			if !done[name] {
				content, _ := assets.ReadFile(name) // it is embedded
				text.Write(content)
			}
			done[name] = true
		}
	}
	return text.String()
}

func drawings(r result.Result) (all []*result.Drawing) {
	of := func(e *result.Evidence) *result.Drawing {
		if e == nil {
			return nil
		}
		return withoutEdges(e.Drawing)
	}
	switch r := r.(type) {
	case *result.Check:
		for _, p := range r.Properties {
			all = append(all, of(p.Evidence))
		}
	case *result.Plan:
		all = append(all, of(r.Evidence))
	case *result.Graph:
		all = append(all, withoutEdges(r.Drawing.First(MaxStates)))
	}
	return all
}

// withoutEdges leaves out of a drawing what the scripts work out from its moves.
func withoutEdges(d *result.Drawing) *result.Drawing {
	if d == nil {
		return nil
	}
	light := *d
	light.States = slices.Clone(d.States)
	for i := range light.States {
		light.States[i].Edges = nil
	}
	return &light
}

func roundedCounts(r result.Result) (all []rounded) {
	ifLong := func(n *big.Int) string {
		if plural.IsLong(n) {
			return plural.Rounded(n)
		}
		return ""
	}
	switch r := r.(type) {
	case *result.Check:
		for _, p := range r.Properties {
			all = append(all, rounded{States: ifLong(p.ExactStates())})
		}
	case *result.Graph:
		all = append(all, rounded{States: ifLong(r.ExactStates()), Transitions: ifLong(r.ExactTransitions())})
	}
	return all
}
