package anytime

import (
	"context"

	"ken.example/ken/internal/rules/horn"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// Source is a goal, and a K that is given by a program: its facts, and the formula `body -> head` for each instance
// of a rule, or `head` if there is no body.
type Source struct {
	Program *ruleset.Program
	// Omega holds Goal and its subformulas, whose atoms are Atoms. Grounding adds to it.
	Omega *kb.Builder
	Goal  kb.ID
	Atoms []ruleset.Atom
	// Idle lists further formulas of K in Omega, from which no atom or conjunction can be derived.
	Idle []kb.ID
	// Spell names an atom in Omega. The default is the Program's own spelling.
	Spell func(ruleset.Atom) string
	// Bare says that Spell writes each constant, which is a symbol, without quotes.
	Bare bool
	// Bodies has the body of each rule, or nil for a rule whose formula is its head alone. The default is all the
	// atoms of a rule, grouped to the left.
	Bodies []*ruleset.Grouping
	// WhyNot explains a Goal that does not follow, given the model that has shown it.
	WhyNot func(context.Context, *horn.Model) *result.Missing
}

func (s Source) withDefaults() Source {
	if s.Spell == nil {
		s.Spell = s.Program.Spell
	}
	if s.Bodies == nil {
		byLength := []*ruleset.Grouping{nil, {}}
		s.Bodies = seq.Map(s.Program.Rules, func(r ruleset.Rule) *ruleset.Grouping {
			for n := len(byLength); n <= len(r.Body); n++ {
				byLength = append(byLength, &ruleset.Grouping{Left: byLength[n-1], Right: &ruleset.Grouping{Atom: n - 1}})
			}
			return byLength[len(r.Body)]
		})
	}
	return s
}
