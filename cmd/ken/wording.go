package main

import (
	"regexp"
	"strings"

	"ken.example/ken/result"
)

// The library knows nothing of flags. Where it speaks of something that a flag sets, the command names the flag.
var flagPhrases = []struct {
	phrase  *regexp.Regexp
	becomes string
}{
	{phrase: regexp.MustCompile(`out of time`), becomes: "$0 (--timeout)"},
	{phrase: regexp.MustCompile(`(?:^|: )more than \d+ states`), becomes: "$0 (--max-states)"},
	{phrase: regexp.MustCompile(`out of memory at [\d.]+ \w+|too many successors for the memory`), becomes: "$0 (--memory)"},
	{phrase: regexp.MustCompile(`a state has more than \d+ objects`), becomes: "$0 (--max-objects)"},
	{phrase: regexp.MustCompile(`raise the limit on objects`), becomes: "raise --max-objects"},
	{phrase: regexp.MustCompile(`or give a (goal|formula|program) with the question`), becomes: "or give --$1"},
	{phrase: regexp.MustCompile(`^give a formula such as`), becomes: "give a --formula such as"},
	{phrase: regexp.MustCompile(`^give a fact as the goal`), becomes: "name a fact with --goal"},
	{phrase: regexp.MustCompile(`, as in the goal (.*), (or list those that follow with) the goal (.*)`), becomes: ", as in --goal '$1', $2 --goal '$3'"},
	{phrase: regexp.MustCompile(`, as in the goal (.*)`), becomes: ", as in --goal '$1'"},
	{phrase: regexp.MustCompile(`(a symbol goes in double quotes): (.*)`), becomes: "$1, which a shell keeps inside single ones: --goal '$2'"},
	{phrase: regexp.MustCompile(`^give it at least 1 cell`), becomes: "give --cells N, with N at least 1"},
	{phrase: regexp.MustCompile(`with a number of cells`), becomes: "with --cells"},
	{phrase: regexp.MustCompile(`^name the folder of the facts`), becomes: "--facts names the folder"},
}

// nameFlags rewords reasons or hints of the library for the command line.
func nameFlags(texts ...*string) {
	for _, text := range texts {
		for _, p := range flagPhrases {
			*text = p.phrase.ReplaceAllString(*text, p.becomes)
		}
	}
}

// planAdvice names the flags in the text of a search that found no plan.
var planAdvice = strings.NewReplacer(
	"exists: ask for a cyclic one", "exists: --cyclic finds it",
	"if it does, read the outcomes as seen", "if it does, give --outcomes seen")

// reasonsIn lists the parts of a result that may speak of a limit.
func reasonsIn(r result.Result) (reasons []*string) {
	switch r := r.(type) {
	case *result.Check:
		reasons = append(reasons, &r.Reason)
		for i := range r.Properties {
			p := &r.Properties[i]
			reasons = append(reasons, &p.Reason)
			if p.Growth != nil {
				reasons = append(reasons, &p.Growth.Advice)
			}
		}
	case *result.Plan:
		reasons = append(reasons, &r.Reason)
		if r.Growth != nil {
			reasons = append(reasons, &r.Growth.Advice)
		}
	case *result.Bounds:
		reasons = append(reasons, &r.Reason)
		for i := range r.Fluents {
			reasons = append(reasons, &r.Fluents[i].Reason)
		}
	case *result.Replay:
		for i := range r.Items {
			reasons = append(reasons, &r.Items[i].Reason)
		}
	case *result.Graph:
		reasons = append(reasons, &r.Reason)
	case *result.Derivation:
		reasons = append(reasons, &r.Reason)
	case *result.Tradeoff:
		reasons = append(reasons, &r.Reason)
	case *result.Progression:
		reasons = append(reasons, &r.Reason)
	}
	return reasons
}
