package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"ken.example/ken/internal/support/plural"
	"ken.example/ken/result"
)

const (
	chartWidth = 40
	// mostSpareRows are shown past the shortest derivation, where only the overwrites change.
	mostSpareRows = 40
)

func (p *page) tradeoff(t *result.Tradeoff) {
	if t.Matches != nil {
		p.matches(t.Goal, t.Matches, t.Reason)
		return
	}
	if t.Complete && len(t.Curve) == 0 {
		p.line("%s %s", p.paint(red, "no derivation of "+t.Goal+":"), t.Reason)
		p.missing(t.Goal, t.Missing)
		return
	}
	if len(t.Curve) > 0 {
		p.curve(t)
		p.line("")
	}
	p.uncheckedAbsent(t.Unchecked)
	if !t.Complete {
		p.line("%s %s", p.paint(yellow, "incomplete:"), t.Reason)
		if t.CellsAtLeast > 0 {
			p.line("any derivation needs at least %s and at least %s", plural.Count(t.CellsAtLeast, "cell"), plural.Count(t.StepsAtLeast, "step"))
		}
		return
	}
	least, shortest, last := t.Curve[0], t.Curve[firstShortest(t)], t.Curve[len(t.Curve)-1]
	p.line("the least memory is %s", plural.Count(least.Cells, "cell"))
	p.line("the shortest derivation has %s and needs %s; more memory only saves overwrites",
		plural.Count(shortest.Steps, "step"), plural.Count(shortest.Cells, "cell"))
	if t.All && last.WithOverwrites == last.Steps {
		p.line("with %s nothing is overwritten", plural.Count(last.Cells, "cell"))
	} else if t.All {
		p.line("more than %s save no overwrite in the tree found", plural.Count(last.Cells, "cell"))
	}
}

// firstShortest returns the index of the first point that has as few steps as the last.
func firstShortest(t *result.Tradeoff) int {
	return slices.IndexFunc(t.Curve, func(p result.Point) bool { return p.Steps == t.Curve[len(t.Curve)-1].Steps })
}

func (p *page) curve(t *result.Tradeoff) {
	longest := 1
	for _, point := range t.Curve {
		longest = max(longest, point.WithOverwrites)
	}
	p.line("deriving %s", p.paint(bold, t.Goal))
	p.line("cells    steps  with overwrites  %s", p.paint(dim, "█ steps  ░ overwrites"))
	shortest, last := firstShortest(t), len(t.Curve)-1
	stride := 1
	for last-shortest > stride*mostSpareRows {
		stride = nextRound(stride)
	}
	for i, point := range t.Curve {
		if shortest < i && i < last && point.Cells%stride != 0 {
			continue
		}
		solid := max(1, point.Steps*chartWidth/longest)
		bar := strings.Repeat("█", solid) + strings.Repeat("░", max(0, point.WithOverwrites*chartWidth/longest-solid))
		steps := strconv.Itoa(point.Steps)
		if !point.Optimal {
			steps, bar = "≤ "+steps, bar+fmt.Sprintf("  at least %d", point.AtLeast)
		}
		p.line("%5d  %7s  %15d  %s", point.Cells, steps, point.WithOverwrites, bar)
	}
	if stride > 1 {
		p.line("%s", p.paint(dim, fmt.Sprintf("past %s, one row in %d is shown; the CSV and the JSON have all", plural.Count(t.Curve[shortest].Cells, "cell"), stride)))
	}
}

// nextRound returns what follows n in 1, 2, 5, 10, 20, 50, …
func nextRound(n int) int {
	if strconv.Itoa(n)[0] == '2' {
		return n / 2 * 5
	}
	return 2 * n
}

// CSV writes a curve, one row for each size of memory.
func CSV(w io.Writer, t *result.Tradeoff) error {
	rows := [][]string{{"cells", "steps", "with_overwrites", "optimal", "at_least"}}
	for _, p := range t.Curve {
		rows = append(rows, []string{
			strconv.Itoa(p.Cells), strconv.Itoa(p.Steps), strconv.Itoa(p.WithOverwrites), strconv.FormatBool(p.Optimal), strconv.Itoa(p.AtLeast),
		})
	}
	return csv.NewWriter(w).WriteAll(rows)
}
