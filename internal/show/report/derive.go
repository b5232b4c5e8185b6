package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"ken.example/ken/internal/support/plural"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

func (p *page) derivation(d *result.Derivation) {
	switch d.Result {
	case result.None:
		p.line("%s %s", p.paint(red, "no derivation of "+d.Goal+":"), d.Reason)
		p.missing(d.Goal, d.Missing)
	case result.Listed:
		p.matches(d.Goal, d.Matches, d.Reason)
	case result.Unsettled:
		p.line("%s %s", p.paint(yellow, "unknown:"), d.Reason)
		if d.Classical && d.CellsAtLeast > 0 { // the search for one starts only then
			p.line("a SAT solver finds that the goal follows, but no derivation has been found")
		} else if d.CellsAtLeast > 0 && d.Cells > 0 {
			p.line("the goal follows, but no derivation in %s has been found", plural.Count(d.Cells, "cell"))
		}
		p.provedBounds(d)
	default:
		size, overwrites := plural.Count(d.Steps, "step"), plural.Count(d.Overwrites, "overwrite")
		if d.Size != d.Steps {
			size += " on the longest branch and " + plural.Count(d.Size, "step") + " in all,"
			if d.Overwrites > 0 {
				overwrites = "at most " + overwrites + " on a branch"
			}
		}
		p.line("%s in %s with %s and %s", p.paint(green, "derived "+d.Goal), size, plural.Count(d.Cells, "cell"), overwrites)
		p.optimalityOf(d)
		p.uncheckedAbsent(d.Unchecked)
		p.line("")
		table := derivationTable{page: p}
		table.measure(d.Derivation)
		table.row("step", "rule", "writes", "over", "memory")
		table.branch(d.Derivation, nil, 1)
	}
}

func (p *page) optimalityOf(d *result.Derivation) {
	if !d.Optimal {
		p.line("%s %s", p.paint(yellow, "not proved optimal:"), d.Reason)
		p.provedBounds(d)
		return
	}
	text := "with that memory none is " + map[string]string{"steps": "shorter", "size": "smaller"}[d.Minimized]
	if d.Cells <= d.CellsAtLeast {
		text = "no fewer cells work, and " + text
	}
	p.line("%s", p.paint(dim, text))
}

func (p *page) uncheckedAbsent(atoms []string) {
	if len(atoms) > 0 {
		p.line("%s a limit stopped the second check that these are absent: %s", p.paint(yellow, "not rechecked:"), strings.Join(clipped(atoms, maxFacts), ", "))
	}
}

func (p *page) provedBounds(d *result.Derivation) {
	if d.CellsAtLeast > 0 {
		p.line("any derivation needs at least %s", plural.Count(d.CellsAtLeast, "cell"))
	}
	if d.AtLeast > 0 && d.Cells > 0 {
		p.line("with %s it needs at least %s", plural.Count(d.Cells, "cell"), plural.Count(d.AtLeast, "step"))
	}
}

// cell is a place in a reasoner's memory.
type cell struct {
	formula string
	value   bool
}

func (c cell) String() string {
	if c.value {
		return c.formula
	}
	return c.formula + " is false"
}

// memory keeps each formula in its own cell from step to step.
type memory []cell

// after changes the memory by one outcome of a step, and returns it.
func (m memory) after(step *result.DerivationStep, outcome int) memory {
	find := func(formula string) int {
		return slices.IndexFunc(m, func(c cell) bool { return c.formula == formula })
	}
	for _, formula := range step.Overwrites {
		m[find(formula)] = cell{}
	}
	for _, c := range written(step, outcome) {
		if at := find(c.formula); at >= 0 {
			m[at] = c
		} else if at = find(""); at >= 0 {
			m[at] = c
		} else {
			m = append(m, c)
		}
	}
	return m
}

func written(step *result.DerivationStep, outcome int) (cells []cell) {
	for i, formula := range step.Writes {
		cells = append(cells, cell{formula: formula, value: step.Outcomes == nil || step.Outcomes[outcome][i]})
	}
	return cells
}

// caseText gives every formula its value, since "A, B is false" would read as if both were.
func caseText(cells []cell) string {
	return strings.Join(seq.Map(cells, func(c cell) string { return fmt.Sprintf("%s is %t", c.formula, c.value) }), ", ")
}

const (
	maxColumn       = 32
	maxCellsShown   = 12
	maxCellsTracked = 4 * maxCellsShown
)

// derivationTable has a row for each step, with the memory after it.
type derivationTable struct {
	*page
	rule, writes, over int  // the widths of the columns
	untracked          bool // the memory has grown past maxCellsTracked
}

func (t *derivationTable) measure(steps []result.DerivationStep) {
	widen := func(width *int, text string) {
		*width = max(*width, min(utf8.RuneCountInString(text), maxColumn), len("writes"))
	}
	for i := range steps {
		step := &steps[i]
		widen(&t.rule, step.Rule)
		widen(&t.over, strings.Join(step.Overwrites, ", "))
		widen(&t.writes, writesText(step))
		for _, c := range step.Cases {
			t.measure(c)
		}
	}
}

func writesText(step *result.DerivationStep) string {
	if len(step.Cases) > 0 || step.Outcomes == nil || !slices.Contains(step.Outcomes[0], false) {
		return strings.Join(step.Writes, ", ")
	}
	return caseText(written(step, 0))
}

func (t *derivationTable) row(number, rule, writes, over, memory string) {
	t.line("%4s  %-*s  %-*s  %-*s  %s", number, t.rule, rule, t.writes, writes, t.over, over, t.paint(dim, memory))
}

func (t *derivationTable) branch(steps []result.DerivationStep, m memory, first int) {
	for i := range steps {
		step := &steps[i]
		if len(step.Cases) == 0 {
			m = t.track(m, step, 0)
			t.row(fmt.Sprint(first+i), step.Rule, writesText(step), strings.Join(step.Overwrites, ", "), t.show(m))
			if len(step.Absent) > 0 {
				t.line("%4s  %s  %s", "", t.paint(yellow, fmt.Sprintf("%-*s", t.rule, "absent")), strings.Join(step.Absent, ", "))
			}
			continue
		}
		t.row(fmt.Sprint(first+i), step.Rule, writesText(step), strings.Join(step.Overwrites, ", "), plural.Count(len(step.Cases), "case"))
		for j, c := range step.Cases {
			next := t.track(slices.Clone(m), step, j)
			t.subtree(j == len(step.Cases)-1, "", func() {
				t.line(" case %s  %s", t.paint(bold, caseText(written(step, j))), t.paint(dim, t.show(next)))
				t.branch(c, next, first+i+1)
			})
		}
	}
}

// track follows the memory while it is small enough to show.
func (t *derivationTable) track(m memory, step *result.DerivationStep, outcome int) memory {
	t.untracked = t.untracked || len(m) > maxCellsTracked
	if t.untracked {
		return nil
	}
	return m.after(step, outcome)
}

func (t *derivationTable) show(m memory) string {
	if t.untracked {
		return "…"
	}
	var cells []string
	for _, c := range m {
		if c.formula != "" {
			cells = append(cells, "["+c.String()+"]")
		}
	}
	return strings.Join(clipped(cells, maxCellsShown), " ")
}
