package main

import (
	"fmt"
	"os"
	"time"

	"github.com/dustin/go-humanize"

	"ken.example/ken"
	"ken.example/ken/internal/support/plural"
)

// progressLine keeps one line of a terminal up to date, once a run has taken a second.
type progressLine struct {
	terminal    *os.File // nil if there is none
	start, next time.Time
	shown       bool
}

func newProgressLine(stderr *os.File) *progressLine {
	line := &progressLine{start: time.Now()}
	if line.next = line.start.Add(time.Second); isTerminal(stderr) {
		line.terminal = stderr
	}
	return line
}

func (l *progressLine) update(p ken.Progress) {
	now := time.Now()
	if l.terminal == nil || now.Before(l.next) {
		return
	}
	l.next, l.shown = now.Add(200*time.Millisecond), true
	fmt.Fprintf(l.terminal, "\r%s, %s\x1b[K", workDone(p, now.Sub(l.start)), humanize.IBytes(uint64(p.Memory)))
}

// workDone words how far a search has come. Diagrams grow and shrink, so their nodes have no rate.
func workDone(p ken.Progress, elapsed time.Duration) string {
	switch {
	case p.Steps > 0:
		return fmt.Sprintf("best so far (Ctrl-C shows it): %s with %s", plural.Count(p.Steps, "step"), plural.Count(p.Cells, "cell"))
	case p.Symbolic && p.Nodes == 0:
		return "working symbolically"
	case p.Symbolic:
		return "working symbolically, on diagrams of " + plural.Count(p.Nodes, "node")
	}
	rate := float64(p.States) / elapsed.Seconds()
	return fmt.Sprintf("%s states, %s a second, %s queued", humanize.Comma(int64(p.States)), humanize.Comma(int64(rate)), humanize.Comma(int64(p.Queue)))
}

func (l *progressLine) clear() {
	if l.shown {
		fmt.Fprint(l.terminal, "\r\x1b[K")
	}
}
