package report

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/plural"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// The text of a factored belief has no more than these. Its JSON has everything.
const (
	maxOfFluent    = 12 // items in a list
	maxConstraints = 24
	maxRows        = 4 // of one constraint
)

// factored writes what is known, what is free, and the constraints on the rest.
func (p *page) factored(b result.Belief) {
	p.facts("known", dim, brief(b.Known))
	p.phrases("free", dim, freeText(b))
	p.phrases("such that", dim, seq.Map(b.Constraints, inWords))
}

func inWords(c result.Constraint) string { return c.Text }

// freeText is one phrase, or none.
func freeText(b result.Belief) []string {
	if len(b.Free) == 0 {
		return nil
	} else if len(b.FreeText) == 0 {
		return []string{strings.Join(b.Free, ", ")}
	}
	return []string{strings.Join(b.FreeText, ", ")}
}

// phrases writes each on a line of its own under a label, wrapped with a hanging indent.
func (p *page) phrases(label string, c colour, all []string) {
	lead, room := p.paint(c, fmt.Sprintf("%-*s", labelWidth, label)), p.room()
	for _, text := range clipped(all, maxConstraints) {
		rows := wrapped(text, room)
		if len(rows) > maxRows {
			rows = append(rows[:maxRows-1], "… the rest is in the JSON")
		}
		for _, row := range rows {
			p.line("%s%s", lead, row)
			lead = strings.Repeat(" ", labelWidth+2)
		}
		lead = strings.Repeat(" ", labelWidth)
	}
}

// brief abbreviates runs of facts, and cuts each long fluent short, so that a large map does not hide where the agent is.
func brief(facts []string) (items []string) {
	for len(facts) > 0 {
		name, _, _ := strings.Cut(facts[0], "(")
		n := 1
		for n < len(facts) && strings.HasPrefix(facts[n], name+"(") {
			n++
		}
		own := describe.Runs(facts[:n])
		if len(own) > maxOfFluent {
			own = append(slices.Clip(facts[:3]), fmt.Sprintf("… %d more of %s", n-3, name))
		}
		items, facts = append(items, own...), facts[n:]
	}
	return items
}

// factoredChange is the end of change, if either belief is factored.
func (p *page) factoredChange(before, after result.Belief, became map[certainty][]string) {
	start := p.lines
	p.facts("now true", green, brief(became[inAll]))
	p.facts("now false", red, brief(became[inNone]))
	p.facts("now unsure", yellow, brief(became[inSome]))
	isNoNews := setOf(slices.Concat(before.Free, became[inSome]))
	p.facts("now free", yellow, brief(slices.DeleteFunc(slices.Clone(after.Free), func(fact string) bool { return isNoNews[fact] })))
	p.phrases("now known", green, news(before, after))
	p.alternatives(after)
	if was, is := before.ExactWorlds(), after.ExactWorlds(); was.Cmp(is) != 0 {
		p.facts("worlds", dim, []string{number(is) + ", from " + number(was)})
	}
	switch {
	case p.lines > start:
	case !slices.Equal(before.Known, after.Known):
		p.belief(after)
	case !slices.Equal(before.Names, after.Names):
		p.explainUnknowns(after)
	case slices.ContainsFunc(after.Constraints, func(c result.Constraint) bool { return c.Unstated != nil }):
		p.line("%s", p.paint(dim, "the same facts are known, and the same are unsure"))
	default:
		p.line("%s", p.paint(dim, "nothing changes"))
	}
}

// news returns the constraints that are new. A tally that has only lost some facts that are now known is not, unless few
// are left.
func news(before, after result.Belief) (texts []string) {
	const few = 4
	isOld, isUnsure := setOf(seq.Map(before.Constraints, inWords)), setOf(after.Unsure)
	key := func(c result.Constraint) string {
		left := slices.DeleteFunc(slices.Clone(c.Terms), func(term []string) bool { return len(term) == 1 && !isUnsure[strings.TrimPrefix(term[0], "!")] })
		return fmt.Sprint(c.Least, min(c.Most, len(left)), c.Parity, left)
	}
	wasSaid := setOf(seq.Map(before.Constraints, key))
	for _, c := range after.Constraints {
		if !isOld[c.Text] && (len(c.Terms) <= few || !wasSaid[key(c)]) {
			texts = append(texts, c.Text)
		}
	}
	return texts
}

func setOf(texts []string) map[string]bool {
	set := make(map[string]bool, len(texts))
	for _, text := range texts {
		set[text] = true
	}
	return set
}

// number groups the digits of a large one, and rounds a long one.
func number(n *big.Int) string {
	if plural.IsLong(n) {
		return plural.Rounded(n)
	}
	return humanize.Comma(n.Int64())
}

// factoredLines labels a node of a drawing.
func factoredLines(b result.Belief) []string {
	free := seq.Map(freeText(b), func(text string) string { return "free " + text })
	return slices.Concat(brief(b.Known), free, clipped(seq.Map(b.Constraints, inWords), maxDrawnAlternatives))
}
