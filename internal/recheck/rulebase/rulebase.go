// Package rulebase rechecks claims about a K that is given by a program, and may be infinite. It grounds nothing. It
// parses each formula that a result spells (parse.go), and finds the fact or the instance of a rule that puts it in K
// (member.go). That gives the part of K that a derivation needs (derivation.go). What follows is decided by package
// perfect, as far as that gets (follows.go).
package rulebase

import (
	"context"

	"ken.example/ken/internal/recheck/perfect"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/ruleset"
)

// Source is a K and a goal, as a reader gives them.
type Source struct {
	Program *ruleset.Program
	// Bodies says how each rule groups its premises, and is nil for a rule whose formula is just its head.
	Bodies []*ruleset.Grouping
	// Bare says that all constants are symbols, written without quotes.
	Bare bool
	// Formulas has Goal, whose atoms are Atoms, and Idle, which are the formulas of K that are not in Program.
	Formulas kb.Formulas
	Goal     kb.ID
	Atoms    []ruleset.Atom
	Idle     []kb.ID
	// Engine gives a search for what the plain evaluator leaves open. It is called at most once for a program.
	Engine func(*ruleset.Program) Search
	// Work is what the plain evaluator may do before that, in its own unit.
	Work int64
}

// Search reports whether some instance of an atom follows. Each variable stands for `_`.
type Search func(context.Context, ruleset.Atom) (bool, error)

// K answers questions about a Source. It adds to the program's Constants.
type K struct {
	source    Source
	relations map[signature]int

	omega  kb.Builder
	parsed map[string]kb.ID
	atoms  map[kb.ID]ruleset.Atom // those that are of the program's relations
	idle   map[kb.ID]bool

	oracle *perfect.Oracle
	search Search
	// searched has the atoms that the plain evaluator left open, as they are spelt.
	searched map[string]bool
}

type signature struct {
	name  string
	arity int
}

// New takes time linear in the program.
func New(s Source) *K {
	k := &K{
		source: s, relations: map[signature]int{}, parsed: map[string]kb.ID{}, atoms: map[kb.ID]ruleset.Atom{},
		idle: map[kb.ID]bool{}, oracle: perfect.NewOracle(s.Program, s.Work), searched: map[string]bool{},
	}
	isNamed := make([]bool, len(s.Program.Relations))
	name := func(atoms ...ruleset.Atom) {
		for _, a := range atoms {
			if !isNamed[a.Relation] {
				isNamed[a.Relation] = true
				k.relations[signature{name: s.Program.Relations[a.Relation].Name, arity: len(a.Args)}] = a.Relation
			}
		}
	}
	name(s.Atoms...)
	name(s.Program.Facts...)
	for _, rule := range s.Program.Rules {
		name(rule.Head)
		name(rule.Body...)
		name(rule.Absent...)
	}
	for _, id := range k.omega.Import(s.Formulas, s.Idle...) {
		k.idle[id] = true
	}
	return k
}

func (k *K) goal() (kb.ID, error) { return k.Parse(k.source.Formulas.Text(k.source.Goal)) }
