// Package report writes results as text for a terminal, as DOT and as CSV. It reads only package result, so it can
// show whatever was saved as JSON.
//
// text.go has the writer of indented lines. belief.go, factored.go and memory.go write a state and its changes, and
// evidence.go the paths and trees of states that show a verdict, with exhaustion.go for the steps that they leave out.
// The other files each write one kind of result.
package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"ken.example/ken/internal/support/plural"
	"ken.example/ken/result"
)

// Style says how text is laid out.
type Style struct {
	Colour bool
}

// Text writes a result for a person to read.
func Text(w io.Writer, r result.Result, style Style) error {
	p := &page{out: bufio.NewWriter(w), Style: style}
	switch r := r.(type) {
	case *result.Check:
		p.check(r)
	case *result.Graph:
		p.graph(r)
	case *result.Plan:
		p.plan(r)
	case *result.Bounds:
		p.bounds(r)
	case *result.Replay:
		p.replay(r)
	case *result.Progression:
		p.progression(r)
	case *result.Attempt:
		p.attempt(r)
	case *result.Told:
		p.told(r)
	case *result.Next:
		p.next(r)
	case *result.SavedRun:
		p.line("saved in %s after %s", r.Path, plural.Count(r.Steps, "step"))
	case *result.Undo:
		p.undo(r)
	case *result.Situation:
		p.situation(r)
	case *result.Query:
		p.query(r)
	case *result.Moves:
		p.choices(r)
	case *result.Derivation:
		p.derivation(r)
	case *result.Tradeoff:
		p.tradeoff(r)
	default:
		return fmt.Errorf("no text form for %T", r)
	}
	return p.out.Flush()
}

// page writes indented lines. Its buffer keeps the first failure to write for the final Flush.
type page struct {
	Style
	out       *bufio.Writer
	lines     int // written so far
	margin    string
	explained string // the last reason given for growth
	hanging   string // if set, the margin of just the next line
	hidden    bool   // the first belief has not been shown, as hidden actions add to it
	reasoner  bool   // the states are memories, and not beliefs
}

func (p *page) line(format string, args ...any) {
	fmt.Fprintln(p.out, strings.TrimRight(cmp.Or(p.hanging, p.margin)+fmt.Sprintf(format, args...), " "))
	p.hanging = ""
	p.lines++
}

func (p *page) indented(by string, body func()) {
	outer := p.margin
	p.margin += by
	body()
	p.margin = outer
}

// subtree indents what body writes as one branch of a tree, with a gap after the lines of the tree.
func (p *page) subtree(isLast bool, gap string, body func()) {
	first, rest := "├─", "│ "
	if isLast {
		first, rest = "└─", "  "
	}
	p.hanging = p.margin + first + gap
	p.indented(rest+gap, body)
	p.hanging = ""
}

// colour is a parameter of the ANSI escape sequence SGR.
type colour string

const (
	bold   colour = "1"
	dim    colour = "2"
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
	cyan   colour = "36"
)

func (p *page) paint(c colour, text string) string {
	if !p.Colour || text == "" {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

func verdictColour(v result.Verdict) colour {
	return map[result.Verdict]colour{result.True: green, result.False: red, result.Unknown: yellow}[v]
}

// clipped cuts a list short, and then says how many items are left out.
func clipped(items []string, most int) []string { return clippedFrom(items, most, len(items)) }

// clippedFrom is clipped for the first items of a longer list.
func clippedFrom(items []string, most, total int) []string {
	shown := items[:min(most, len(items))]
	if len(shown) == total {
		return items
	}
	return append(slices.Clip(shown), fmt.Sprintf("… and %d more", total-len(shown)))
}

// listed joins words as a sentence would.
func listed(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}
