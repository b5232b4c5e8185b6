package report

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"ken.example/ken/internal/support/plural"
	"ken.example/ken/result"
)

const (
	pageWidth       = 100
	labelWidth      = 11
	maxAlternatives = 8
	maxFacts        = 60
)

// room is the width that is left after a label.
func (p *page) room() int { return max(pageWidth-utf8.RuneCountInString(p.margin)-labelWidth, 30) }

// facts writes a labelled list, wrapped under its first item.
func (p *page) facts(label string, c colour, facts []string) {
	lead := p.paint(c, fmt.Sprintf("%-*s", labelWidth, label))
	room := p.room()
	row := ""
	facts = clipped(facts, maxFacts)
	for i, fact := range facts {
		if i < len(facts)-1 {
			fact += ","
		}
		if row != "" && utf8.RuneCountInString(row+fact) > room {
			p.line("%s%s", lead, row)
			lead, row = strings.Repeat(" ", labelWidth), ""
		}
		row += fact + " "
	}
	if row != "" {
		p.line("%s%s", lead, row)
	}
}

// belief writes what is known, and then the alternatives or the constraints.
func (p *page) belief(b result.Belief) {
	if b.IsFactored() {
		p.factored(b)
	} else if len(b.Alternatives) == 0 {
		p.facts("known", dim, orNothing(b.Known))
	} else {
		p.facts("known", dim, b.Known)
	}
	p.alternatives(b)
	p.explainUnknowns(b)
}

func alternativeWord(i int) string {
	if i == 0 {
		return "either"
	}
	return "or"
}

func factList(facts []string) string {
	if len(facts) == 0 {
		return "nothing more"
	}
	return strings.Join(facts, ", ")
}

func orNothing(facts []string) []string {
	if len(facts) == 0 {
		return []string{"every fact is false"}
	}
	return facts
}

func (p *page) alternatives(b result.Belief) {
	for i, facts := range b.Alternatives[:min(len(b.Alternatives), maxAlternatives)] {
		if len(facts) == 0 && len(b.Known) == 0 {
			facts = orNothing(nil)
		} else if len(facts) == 0 {
			facts = []string{factList(nil)}
		}
		p.facts(alternativeWord(i), dim, facts)
	}
	if more := len(b.Alternatives) + b.Omitted - maxAlternatives; more > 0 {
		p.facts("or", dim, []string{"… " + plural.Count(more, "more world")})
	}
}

func (p *page) explainUnknowns(b result.Belief) {
	hasUnknown := func(fact string) bool { return strings.Contains(fact, "?") }
	if !slices.ContainsFunc(slices.Concat(b.Known, b.Unsure, slices.Concat(b.Alternatives...)), hasUnknown) {
		return
	}
	text := "?1, ?2… are unknown individuals: distinct, and no constant"
	if len(b.Names) > 0 {
		text += " nor " + strings.Join(clipped(b.Names, maxAlternatives), ", ")
	}
	p.facts("where", dim, []string{text})
}

// certainty says in which worlds of a belief a fact holds.
type certainty uint8

const (
	inNone certainty = iota
	inSome
	inAll
)

var unknownNumber = regexp.MustCompile(`\?\d+`)

// role drops the numbers of unknown individuals, which do not carry over from one belief to the next.
func role(fact string) string {
	if !strings.Contains(fact, "?") {
		return fact
	}
	return unknownNumber.ReplaceAllString(fact, "?")
}

// certainties returns a fact of each role that may hold, in order, and the certainty of each role.
func certainties(b result.Belief) (order []string, status map[string]certainty) {
	order, status = make([]string, 0, len(b.Known)), make(map[string]certainty, len(b.Known))
	note := func(facts []string, s certainty) {
		for _, fact := range facts {
			if status[role(fact)] == inNone {
				order = append(order, fact)
				status[role(fact)] = s
			}
		}
	}
	note(b.Known, inAll)
	note(b.Unsure, inSome)
	for _, facts := range b.Alternatives {
		note(facts, inSome)
	}
	return order, status
}

var nameOrUnknown = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[#?]\d+`)

// forgotten lists the names that a belief has dropped. Each may now be any unknown individual of its sort.
type forgotten []string

// pattern spells these names as unknown individuals, and numbers all of those in the order of the text.
func (names forgotten) pattern(text string) string {
	var seen []string
	return nameOrUnknown.ReplaceAllStringFunc(text, func(object string) string {
		if object[0] != '?' && !slices.Contains(names, object) {
			return object
		} else if !slices.Contains(seen, object) {
			seen = append(seen, object)
		}
		return fmt.Sprint("?", slices.Index(seen, object)+1)
	})
}

// placeOf returns Level(Small) for the fact Level(Small) = 3, and "" for a fact of a relation.
func placeOf(fact string) string {
	if place, _, isValue := strings.Cut(fact, " = "); isValue {
		return place
	}
	return ""
}

// assignments tidies the facts gained and lost, given all that may hold now. The old values of a function go without
// saying beside a new one, and one that has no value left becomes none.
func assignments(gained, lost, now []string, dropped forgotten) (stillGained, stillLost []string) {
	isAssigned, hasValue := map[string]bool{}, map[string]bool{}
	for _, fact := range gained {
		isAssigned[placeOf(fact)] = true
	}
	for _, fact := range now {
		hasValue[dropped.pattern(placeOf(fact))] = true
	}
	for _, fact := range lost {
		switch place := placeOf(fact); {
		case place == "" || hasValue[dropped.pattern(place)] && !isAssigned[place]:
			stillLost = append(stillLost, fact)
		case !isAssigned[place]:
			gained, isAssigned[place] = append(gained, place+" = none"), true
		}
	}
	return gained, stillLost
}

// change writes only how a belief differs from the one before.
func (p *page) change(before, after result.Belief) {
	earlier, was := certainties(before)
	later, is := certainties(after)
	became := map[certainty][]string{}
	for _, fact := range later {
		if now := is[role(fact)]; now != was[role(fact)] {
			became[now] = append(became[now], fact)
		}
	}
	dropped := forgotten(slices.DeleteFunc(slices.Clone(before.Names), func(name string) bool { return slices.Contains(after.Names, name) }))
	mayHold := map[string]bool{}
	if len(dropped) > 0 {
		for _, fact := range slices.Concat(after.Known, after.Unsure, slices.Concat(after.Alternatives...)) {
			mayHold[dropped.pattern(fact)] = true
		}
	}
	for _, fact := range earlier {
		switch {
		case is[role(fact)] != inNone:
		case !mayHold[dropped.pattern(fact)]:
			became[inNone] = append(became[inNone], fact)
		case was[role(fact)] == inAll:
			became[inSome] = append(became[inSome], fact)
		}
	}
	became[inAll], became[inNone] = assignments(became[inAll], became[inNone], later, dropped)
	if before.IsFactored() || after.IsFactored() {
		p.factoredChange(before, after, became)
		return
	}
	p.facts("now true", green, became[inAll])
	p.facts("now false", red, became[inNone])
	p.facts("now unsure", yellow, became[inSome])

	sameWorlds := slices.EqualFunc(before.Alternatives, after.Alternatives, slices.Equal)
	switch {
	case before.ExactWorlds().Cmp(after.ExactWorlds()) != 0:
		p.facts("worlds", dim, []string{fmt.Sprintf("%d, from %d", after.ExactWorlds(), before.ExactWorlds())})
	case !maps.Equal(was, is): // the lines above say it all
	case !slices.Equal(before.Known, after.Known):
		p.belief(after)
	case after.Omitted > 0:
		p.line("%s", p.paint(dim, "the same facts are known, and the same are unsure"))
	case !sameWorlds:
		p.alternatives(after)
	case !slices.Equal(before.Names, after.Names):
		p.explainUnknowns(after)
	default:
		p.line("%s", p.paint(dim, "nothing changes"))
	}
}
