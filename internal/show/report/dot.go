package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ken.example/ken/result"
)

// A picture has no room for more.
const (
	maxDrawnAlternatives = 8
	maxDrawnActions      = 4
)

// Graphviz refuses a node that is too wide or a line of 16 KiB, and crashes on a label of 32,768 lines.
const (
	maxLabelWidth = 120 // in characters
	maxLabelLines = 10_000
)

// DOT writes a drawing for Graphviz.
func DOT(w io.Writer, drawing *result.Drawing) error {
	out := beginDOT(w)
	for i, state := range drawing.States {
		extra := ""
		if state.Initial {
			extra += ", penwidth=2.5"
		}
		if state.Open {
			extra += `, style="rounded,dashed"`
		}
		lines := beliefLines(state.Belief)
		if drawing.Memory && len(state.Belief.Known) == 0 {
			lines = []string{"empty memory"}
		}
		fmt.Fprintf(out, "  s%d [label=%s%s];\n", i, dotLabel(lines), extra)
	}
	for i, state := range drawing.States {
		for _, edge := range state.Edges {
			extra := ""
			if edge.Event {
				extra = ", style=dashed"
			}
			fmt.Fprintf(out, "  s%d -> s%d [label=%s%s];\n", i, edge.To, dotLabel(clipped(edge.Actions, maxDrawnActions)), extra)
		}
	}
	fmt.Fprintln(out, "}")
	return out.Flush()
}

// PlanDOT writes a plan or a policy for Graphviz, under the first line of its text. A node has an action, and an edge
// says when it is followed. If there is no plan, there is no node.
func PlanDOT(w io.Writer, plan *result.Plan) error {
	out := beginDOT(w)
	fmt.Fprintf(out, "  graph [label=%s, labelloc=t, fontname=\"Helvetica\"];\n", dotLabel([]string{PlanHeading(plan)}))
	var policy []result.PolicyNode
	if plan.Result == result.Planned {
		policy = plan.AsPolicy()
	}
	for i, node := range policy {
		label, extra := node.Action+onLine(node.Line), ""
		if node.Action == "" && len(node.Events) > 0 {
			label = "wait"
		} else if node.Action == "" {
			label, extra = "done", ", peripheries=2"
		}
		if i == 0 {
			extra += ", penwidth=2.5"
		}
		fmt.Fprintf(out, "  n%d [label=%s%s];\n", i, dotLabel([]string{label}), extra)
	}
	for i, node := range policy {
		edge := func(o result.Outcome, lines []string, extra string) {
			if len(o.Renaming) > 0 {
				lines = append(slices.Clip(lines), strings.TrimPrefix(renamed(o.Renaming), ", "))
			}
			fmt.Fprintf(out, "  n%d -> n%d [label=%s%s];\n", i, o.To, dotLabel(lines), extra)
		}
		for j, o := range node.Outcomes {
			edge(o, outcomeLines(node, j), "")
		}
		for _, event := range node.Events {
			for _, o := range event.Outcomes {
				edge(o, []string{o.Observation().After(event.Action)}, ", style=dashed")
			}
		}
	}
	fmt.Fprintln(out, "}")
	return out.Flush()
}

// outcomeLines says when one outcome of a node's action is followed. That is the first whose literals hold, so they are
// numbered where the order can matter.
func outcomeLines(node result.PolicyNode, place int) []string {
	rest := result.PolicyNode{Outcomes: node.Outcomes[1:]}
	switch o := node.Outcomes[place]; {
	case !branches(node):
		return nil
	case len(o.When) > 0 && rest.HasWhen():
		return append([]string{fmt.Sprintf("%d. %s", place+1, o.When[0])}, o.When[1:]...)
	case len(o.When) > 0:
		return o.When
	case len(o.Observation()) == 0:
		return []string{"otherwise"}
	default:
		return []string{strings.Join(o.Observation(), ",")}
	}
}

func beginDOT(w io.Writer) *bufio.Writer {
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, "digraph ken {")
	fmt.Fprintln(out, `  node [shape=box, style=rounded, fontname="Helvetica"];`)
	fmt.Fprintln(out, `  edge [fontname="Helvetica", fontsize=10];`)
	return out
}

func beliefLines(b result.Belief) []string {
	if b.IsFactored() {
		return factoredLines(b)
	}
	var alternatives []string
	for i, facts := range b.Alternatives {
		alternatives = append(alternatives, alternativeWord(i)+" "+factList(facts))
	}
	if len(b.Known)+len(alternatives) == 0 {
		return []string{"no fact holds"}
	}
	return slices.Concat(b.Known, clippedFrom(alternatives, maxDrawnAlternatives, len(alternatives)+b.Omitted))
}

// dotEscapes also covers the entities that Graphviz expands in plain labels.
var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

// dotLabel quotes lines, flush left.
func dotLabel(lines []string) string {
	var rows []string
	for _, line := range lines {
		rows = append(rows, wrapped(strings.Map(blankControl, line), maxLabelWidth)...)
	}
	var label strings.Builder
	for _, line := range clipped(rows, maxLabelLines) {
		label.WriteString(dotEscapes.Replace(line) + `\l`)
	}
	return `"` + label.String() + `"`
}

// blankControl keeps out what Graphviz would copy into an SVG file, which has no place for it.
func blankControl(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}

// wrapped breaks a line into rows of some width, after a space where there is one.
func wrapped(line string, width int) (rows []string) {
	rest := []rune(line)
	for len(rest) > width {
		row := string(rest[:width])
		if space := strings.LastIndexByte(row, ' '); space > 0 {
			row = row[:space+1]
		}
		rows, rest = append(rows, row), rest[utf8.RuneCountInString(row):]
	}
	return append(rows, string(rest))
}
