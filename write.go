package ken

import (
	"io"

	"ken.example/ken/internal/show/page"
	"ken.example/ken/internal/show/report"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// TextOptions say how results are laid out for a terminal.
type TextOptions struct {
	// Colour allows ANSI colours.
	Colour bool
}

// WriteText writes a result for a person to read.
func WriteText(w io.Writer, r result.Result, options TextOptions) error {
	return report.Text(w, r, report.Style(options))
}

// MaxPageStates is the most states of a Graph's drawing that WriteHTML shows.
const MaxPageStates = page.MaxStates

// Input is what a result can be about: a *Theory, a *Task, a *Base or a *Reasoner.
type Input interface{ files() []*source.File }

func (t *Theory) files() []*source.File   { return []*source.File{t.file} }
func (t *Task) files() []*source.File     { return t.sources }
func (b *Base) files() []*source.File     { return []*source.File{b.file} }
func (r *Reasoner) files() []*source.File { return r.base.files() }

// WriteHTML writes one self-contained page for a result of Check, Graph, Plan, Derive or Tradeoff, with
// the text of its input.
func WriteHTML(w io.Writer, r result.Result, input Input) error {
	return page.Write(w, r, input.files())
}

// WriteDOT writes a drawing for Graphviz.
func WriteDOT(w io.Writer, drawing *result.Drawing) error { return report.DOT(w, drawing) }

// WritePlanDOT writes a plan or a policy for Graphviz.
func WritePlanDOT(w io.Writer, plan *result.Plan) error { return report.PlanDOT(w, plan) }

// WriteCSV writes the curve of a trade-off.
func WriteCSV(w io.Writer, tradeoff *result.Tradeoff) error { return report.CSV(w, tradeoff) }
