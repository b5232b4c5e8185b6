// Package ruleset is a Datalog program with its names resolved: facts, and rules with stratified negation and
// integer arithmetic. It is plain data and evaluates nothing, so that the grounder and its recheck can share it.
package ruleset

import (
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

const (
	// MaxArity is the most arguments that an atom may have.
	MaxArity = 64
	// MaxBody is the most atoms that the body of a rule may have.
	MaxBody = 100
)

// Program is a set of ground facts and of rules.
type Program struct {
	Relations []Relation
	Constants *Constants
	Facts     []Atom
	Rules     []Rule
}

// Relation is a predicate.
type Relation struct {
	Name string
	// Stratum is at least that of each relation in the Body of its rules, and above that of each Absent one.
	Stratum int
}

// Term is a constant, by its number in Constants, or a Variable.
type Term int32

// Variable returns a rule's variable number i.
func Variable(i int) Term { return ^Term(i) }

// In returns a term's value, given those of the variables.
func (t Term) In(values []Term) Term {
	if t < 0 {
		return values[^t]
	}
	return t
}

// Atom applies one of a program's Relations to the same number of terms wherever it is used.
type Atom struct {
	Relation int
	Args     []Term
}

// In returns an instance of the atom.
func (a Atom) In(values []Term) Atom {
	return Atom{Relation: a.Relation, Args: seq.Map(a.Args, func(t Term) Term { return t.In(values) })}
}

// Rule concludes Head from Body, where all Comparisons hold and no Absent atom follows.
//
// Arithmetic is only in Comparisons: `p(x + 1)` is `p(y), y = x + 1`. Each variable is in Body, or is one side of an
// equation whose other side has only variables that get a value before it, or else stands for `_` in an Absent atom.
// An instance leaves the last kind Unbound.
type Rule struct {
	Head        Atom
	Body        []Atom
	Absent      []Atom
	Comparisons []Comparison
	Variables   int
	Pos         source.Pos
}

// Grouping makes a formula of a rule's premises: the conjunction of Left and Right or, without them, the atom with
// an index in Body. An atom that it leaves out only decides which instances exist.
type Grouping struct {
	Left, Right *Grouping
	Atom        int
}

// Unbound is the value of a variable that has none.
const Unbound Term = -1

// Instance gives values to the variables of Rules[Rule].
type Instance struct {
	Rule   int
	Values []Term
}

// Spell writes an atom, with `_` for each variable.
func (p *Program) Spell(a Atom) string {
	return kb.AtomName(p.Relations[a.Relation].Name, seq.Map(a.Args, func(t Term) string {
		if t < 0 {
			return "_"
		}
		return p.Constants.Value(t).String()
	}))
}
