// Package kb is the knowledge base of a memory-bounded reasoner, as in Bertoli, Ghidini, Serafini and others,
// "Verifying space and time requirements for resource-bounded agents" (2006).
//
// In that paper's notation, K is the set of formulas that the reasoner may read, and Ω is all subformulas of K
// and of the goal, which is all that it can ever hold (base.go). Formulas are ground and hash-consed
// (formulas.go). The rule reasoner has modus ponens, conjunction introduction and the file's own rules, which
// are instantiated over Ω (inference.go). If the goal does not follow, abduction names facts that would make it
// (missing.go). The solvers of both reasoners answer in the types of derivation.go.
package kb

import (
	"context"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// ID numbers a formula. Two formulas have the same ID exactly if their trees are the same.
type ID int32

// None is no formula.
const None ID = -1

// Op is the connective at the root of a formula.
type Op uint8

const (
	Atom Op = iota
	True    // and False are connectives with no operands
	False
	Not
	And
	Or
	Implies
	Iff
)

// IsConstant reports whether op is True or False.
func (op Op) IsConstant() bool { return op == True || op == False }

// Apply returns the value of a connective on its operands, and ignores any that it does not have.
func (op Op) Apply(left, right bool) bool {
	//exhaustive:enforce
	switch op {
	case True, False:
		return op == True
	case Not:
		return !left
	case And:
		return left && right
	case Or:
		return left || right
	case Implies:
		return !left || right
	case Iff:
		return left == right
	case Atom: // it is no connective
	}
	return false
}

// Formula is a node of a tree. An operand that it does not have is None.
type Formula struct {
	Op          Op
	Left, Right ID     // the only operand of Not is Left
	Name        string // of an Atom, with its arguments, as in Parent(ann, bob)
}

// Base is what a reasoner starts from. It is immutable once built.
type Base struct {
	// Formulas is Ω, the subformulas of Known and of the goal: all that can ever be held.
	Formulas
	Known      []ID // K, without repeats
	Goal       ID   // None if there is none
	Classical  bool
	Schemas    []Schema // the file's own inference rules
	Properties []*Property
	// Places, if there are any, say where each formula of Known is written.
	Places []source.Pos
	// Causes, if set, explains a goal that does not follow by the rules of which Known has the instances.
	Causes func(context.Context) []result.Cause
}

// Schema is an inference rule. Its premises and conclusion are in Patterns, where each atom stands for
// any formula.
type Schema struct {
	Name       string
	Patterns   Formulas
	Premises   []ID
	Conclusion ID
}

// The names of the rule reasoner's own rules.
const (
	RuleRead = "read"
	RuleAnd  = "and"
	RuleMP   = "mp"
	RuleTrue = "true" // concludes the empty conjunction
)

// Inference is a ground instance of a rule of the rule reasoner. Its premises are distinct.
type Inference struct {
	Rule       string
	Premises   []ID
	Conclusion ID
}

// Property is a temporal formula with the meaning of its atoms.
type Property struct {
	Name    string
	Formula *property.Formula
	Atoms   []Query
}

// Query asks whether a condition is true of every alternative or, if Possible, of some. The rule
// reasoner has one alternative.
type Query struct {
	Condition *Condition
	Possible  bool
}

// Condition is a Boolean mix of believes and disbelieves. An Atom says that Formula is held with the
// given Value; it is false if Formula is None, as one outside Ω is.
type Condition struct {
	Op          Op
	Left, Right *Condition
	Formula     ID
	Value       bool
}
