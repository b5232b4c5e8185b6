package report

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"ken.example/ken/internal/support/plural"
	"ken.example/ken/result"
)

func (p *page) check(c *result.Check) {
	if p.reasoner = c.Cells > 0; p.reasoner {
		p.line("%s: a memory of %s, empty at the start", c.File, plural.Count(c.Cells, "cell"))
	}
	if c.Reason != "" && len(c.Properties) == 0 {
		p.line("stopped: %s", c.Reason)
		return
	}
	if c.Initial != nil {
		p.line("%s: %s", subject(c.Header), initialSummary(c.Initial))
		if p.hidden = c.Initial.Hidden; c.Initial.Belief != nil && !p.hidden {
			p.indented("  ", func() { p.belief(*c.Initial.Belief) })
		}
	} else if slices.ContainsFunc(c.Properties, func(p result.Property) bool { return p.Engine == result.Planner }) || c.Outcomes != "" {
		p.line("%s", subject(c.Header))
	}
	tally := map[result.Verdict]int{}
	for i := range c.Properties {
		p.line("")
		p.property(&c.Properties[i], c.Warnings)
		tally[c.Properties[i].Verdict]++
	}
	if slices.ContainsFunc(c.Warnings, func(w result.Warning) bool { return w.Property == "" }) {
		p.line("")
		p.warnings(c.Warnings, "")
	}
	if p.lines > screen && len(c.Properties) > 1 {
		p.line("")
		p.verdictList(c)
	}
	var totals []string
	for _, v := range []result.Verdict{result.True, result.False, result.Unknown} {
		if tally[v] > 0 {
			totals = append(totals, p.paint(verdictColour(v), fmt.Sprint(tally[v], " ", v)))
		}
	}
	if c.Reason != "" {
		totals = append(totals, p.paint(yellow, "any other unknown: "+c.Reason))
	}
	p.line("")
	p.line("%s", strings.Join(totals, ", "))
}

// screen is the number of lines past which the first verdicts have scrolled out of sight.
const screen = 24

// verdictList repeats the verdicts, one a line.
func (p *page) verdictList(c *result.Check) {
	warned := map[string]bool{}
	for _, w := range c.Warnings {
		warned[w.Property] = true
	}
	for _, property := range c.Properties {
		remark := ""
		if warned[property.Name] {
			remark = p.paint(yellow, ", with a warning")
		}
		p.line("%s %s%s", p.verdict(property.Verdict), property.Name, remark)
	}
}

func (p *page) verdict(v result.Verdict) string {
	return p.paint(verdictColour(v), fmt.Sprintf("%-7s", v))
}

func initialSummary(initial *result.Initial) string {
	text := plural.About(initial.ExactWorlds(), "initial world")
	if initial.MoreWorlds {
		text = "more than " + text
	}
	switch {
	case initial.Hidden:
		return text + ", to which hidden actions may add more"
	case initial.Unknowns:
		return text + " up to who the unknown individuals are, with " + listed(initial.Differ) + " not fully known"
	case len(initial.Differ) > 0:
		return text + ", which differ in " + listed(initial.Differ)
	}
	return text + ", so everything is known at the start"
}

func (p *page) property(property *result.Property, warnings []result.Warning) {
	title := p.paint(bold, property.Name)
	if property.Program != "" && !strings.Contains(property.Name, "of "+property.Program) {
		title += " of " + property.Program
	}
	if property.Offline && !strings.HasPrefix(property.Name, "offline") {
		title += " (offline)"
	}
	if isNamedByText := strings.ContainsAny(property.Name, " (<[") || property.Name == property.Formula; !isNamedByText {
		title += ": " + property.Formula
	}
	p.line("%s %s", p.verdict(property.Verdict), title)
	p.indented("        ", func() {
		switch e := property.Evidence; {
		case e == nil || property.Abstraction != "" || property.Certified && e.Kind == result.WholeGraph:
			p.line("%s", p.paint(dim, property.Reason))
		case e.Kind == result.WholeGraph:
			p.line("%s", p.paint(dim, property.Reason+"; it rests on all of them"))
		default:
			p.line("%s", p.paint(dim, property.Reason+"; "+heading(e, property.Verdict)))
			p.story(e, property.Offline || p.hidden, "")
		}
		p.notes(property.Evidence)
		p.growthOfBeliefs(property.Growth)
		p.warnings(warnings, property.Name)
	})
}

// growthOfBeliefs explains an unknown verdict, once.
func (p *page) growthOfBeliefs(g *result.Growth) {
	if g == nil {
		return
	}
	if p.explained == g.Why {
		p.line("the beliefs keep growing, as above")
		return
	}
	p.explained = g.Why
	p.line("the beliefs keep growing: %s", g.Why)
	if g.Trace != nil {
		p.story(g.Trace, false, "and so on")
	}
	p.line("%s %s", p.paint(yellow, "to settle it,"), g.Advice)
}

func (p *page) notes(e *result.Evidence) {
	for i := 0; e != nil && i < len(e.Notes); i++ {
		p.line("%s", p.paint(cyan, e.Notes[i]))
	}
}

// subject names the file of a result, and how it was read.
func subject(h result.Header) string {
	text := h.File
	if h.Program != "" {
		text += ", under " + h.Program
	}
	if len(h.Params) > 0 {
		text += ", with " + settings(h.Params)
	}
	if h.Outcomes != "" {
		text += ", with outcomes " + string(h.Outcomes)
	}
	return text
}

func settings(params map[string]int) string {
	var values []string
	for _, name := range slices.Sorted(maps.Keys(params)) {
		values = append(values, fmt.Sprint(name, " = ", params[name]))
	}
	return listed(values)
}

func (p *page) warnings(warnings []result.Warning, property string) {
	for _, w := range warnings {
		if w.Property == property {
			p.line("%s %s", p.paint(yellow, "warning:"), w.Message)
		}
	}
}

func (p *page) graph(g *result.Graph) {
	noun := "belief"
	switch {
	case g.Offline:
		noun = "world"
	case g.Alternatives:
		noun = "single alternative"
	case g.Cells > 0:
		noun = "state"
	}
	size := func(spell func(*big.Int, string) string) string {
		text := spell(g.ExactStates(), noun) + " and " + spell(g.ExactTransitions(), "transition")
		if g.Worlds > 0 {
			text += ", from " + spell(g.ExactWorlds(), "initial world")
		}
		if g.Cells > 0 {
			text += ", with " + plural.Count(g.Cells, "cell")
		}
		if !g.Complete {
			return "at least " + text
		}
		return text
	}
	if exact := size(plural.Exactly); len(exact) <= pageWidth {
		p.line("%s: %s", subject(g.Header), exact)
	} else {
		p.line("%s: %s", subject(g.Header), size(plural.About))
		p.digits(g.ExactStates(), noun)
		p.digits(g.ExactTransitions(), "transition")
		p.digits(g.ExactWorlds(), "initial world")
	}
	if !g.Complete {
		p.line("%s %s", p.paint(yellow, "incomplete:"), g.Reason)
	}
	p.warnings(g.Warnings, "")
}

// digits writes out a count that a sentence has rounded, if it fits a line.
func (p *page) digits(n *big.Int, noun string) {
	if text := fmt.Sprintf("  %d %ss", n, noun); plural.IsLong(n) && len(text) <= pageWidth {
		p.line("%s", text)
	}
}
