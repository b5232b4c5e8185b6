package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ken.example/ken/internal/support/plural"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

const maxGiven = 4

func (p *page) missing(goal string, m *result.Missing) {
	if m == nil {
		return
	}
	if len(m.Countermodel) > 0 {
		if goal == "false" {
			p.line("it is true if")
		} else {
			p.line("it is false, and the knowledge base true, if")
		}
		p.facts("", dim, m.Countermodel)
	}
	label := "why not"
	for _, c := range m.Causes {
		for _, text := range causeLines(goal, c) {
			p.facts(label, yellow, []string{text})
			label = ""
		}
	}
	if !slices.Equal(m.Facts, []string{goal}) && (len(m.Facts) != 1 || !slices.ContainsFunc(m.Causes, func(c result.Cause) bool { return explains(c, m.Facts[0]) })) {
		p.facts("missing", yellow, m.Facts)
	}
	for _, l := range m.Lookalikes {
		p.facts("lookalike", yellow, []string{fmt.Sprintf("%s:%d has %s, but %s is needed", l.File, l.Line, l.Found, l.Wanted)})
	}
}

// explains reports whether a cause goes into why a formula fails, so that to call it missing would add nothing.
func explains(c result.Cause, formula string) bool {
	return slices.ContainsFunc(c.Misses, func(m result.Miss) bool {
		return c.Formula == formula || m.Premise != nil && explains(*m.Premise, formula)
	})
}

// causeLines names the formula only if the lines would not otherwise tell which it is.
func causeLines(goal string, c result.Cause) []string {
	if c.Formula == goal && len(c.Misses) > 0 {
		return missLines(c.Misses, "")
	}
	if c.Rules == 0 {
		return []string{c.Formula + " " + fate(c) + ", and no rule concludes it"}
	}
	return append([]string{c.Formula + " " + fate(c)}, missLines(c.Misses, "  ")...)
}

// missLines has a line for each miss, and under it those for the premise that it lacks.
func missLines(misses []result.Miss, indent string) (lines []string) {
	for _, m := range misses {
		text := "rule " + m.By
		if m.By == "" {
			text = placeText(m.Rule)
		}
		if m.Instead != "" {
			text += " gives " + m.Instead + " instead: it"
		}
		if len(m.Given) > 0 {
			text += " has " + strings.Join(clipped(m.Given, maxGiven), ", ") + ", but"
		}
		lines = append(lines, indent+text+" "+obstacle(m))
		if m.Premise != nil {
			lines = append(lines, missLines(m.Premise.Misses, indent+"  ")...)
		}
	}
	return lines
}

func obstacle(m result.Miss) string {
	switch {
	case m.Blocker != nil && m.Blocker.Derived:
		return "is blocked by " + m.Blocker.Fact + ", which follows by " + placeText(m.Blocker.From)
	case m.Blocker != nil:
		return "is blocked by " + m.Blocker.Fact + ", a fact at " + placeText(m.Blocker.From)
	case m.Evaluated != "":
		return "needs " + m.Comparison + ", that is " + m.Evaluated
	case m.Premise == nil:
		return "needs " + m.Comparison
	case len(m.Premise.Misses) > 0:
		return "needs " + m.Premise.Formula
	}
	return "needs " + m.Premise.Formula + ", which " + fate(*m.Premise)
}

func fate(c result.Cause) string {
	switch {
	case c.Circular:
		return "closes a cycle"
	case c.Rules > 0:
		return "does not follow"
	case len(c.FactFiles) > 0:
		return "is no fact in " + strings.Join(seq.Map(c.FactFiles, filepath.Base), " or ")
	}
	return "is no fact"
}

func placeText(place result.Place) string {
	return fmt.Sprintf("%s:%d", filepath.Base(place.File), place.Line)
}

// matches gives each fact a line of its own, so that it can be copied.
func (p *page) matches(goal string, m *result.Matches, reason string) {
	count := plural.Count(m.Count, "fact")
	if !m.Complete {
		count = "at least " + count
	}
	p.line("%s %s", p.paint(green, goal+" matches"), count)
	for _, fact := range clippedFrom(m.Facts, maxFacts, m.Count) {
		p.line("  %s", fact)
	}
	if !m.Complete {
		p.line("%s %s", p.paint(yellow, "there may be more:"), reason)
	}
}
