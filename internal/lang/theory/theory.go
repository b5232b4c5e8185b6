// Package theory is a resolved and sorted action theory, and the analyses of it that need no state.
// Definitions are expanded and every name is a pointer to its declaration.
//
// A theory is a basic action theory of the situation calculus (Reiter, "Knowledge in Action", 2001), with sorts,
// sensing and nondeterministic effects. theory.go and formula.go define it, and ground.go the objects, worlds and
// beliefs that it is about. The analyses are negation normal form with miniscoping (normal.go, fold.go), the lowering
// of effects and axioms to rules (rule.go), the condition for a step to misfire (misfire.go) less the cases that its
// guards rule out (guard.go), cone-of-influence reduction (slice.go), and the merging of actions that a slice cannot
// tell apart (standin.go, key.go). Derived fluents are evaluated by strata (derived.go), and costs matter only to
// planners (cost.go).
//
// Two constructs are lowered to derived theories, so that the engines need not know them: quantifiers across states
// (pin.go), and programs (program.go, condition.go). The flow graph of a program (flow.go) is unfolded into the ways from
// one step to the next (way.go), and each of those becomes an action (control.go).
// Symmetry is lowered too: the constants that a theory does not tell apart (symmetry.go) become names (demote.go,
// translation.go).
package theory

import (
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/source"
)

// Theory is immutable once built. Sorts, fluents and actions know their own Index in it.
type Theory struct {
	Params     map[string]int // the value of each param, for results to record
	Sorts      []*Sort
	Fluents    []*Fluent
	Actions    []*Action
	Fairness   []Fairness
	Programs   []*Program // those with no parameters
	Init       []Init
	Goal       Formula // nil if there is none
	Properties []*Property
}

// Sort is a set of objects. If it is Numeric, they are the numbers of Range, and it is Finite and has no Constants.
// Otherwise they are exactly its constants if Finite, else infinitely many more.
type Sort struct {
	Name      string
	Index     int
	Finite    bool
	Constants []*Constant
	Numeric   bool
	Range     Interval
}

// Size returns how many members are Declared: all of a finite sort, and the constants of an infinite one.
func (s *Sort) Size() int {
	if s.Numeric {
		return s.Range.High - s.Range.Low + 1
	}
	return len(s.Constants)
}

// Member returns the Declared member at a place below Size.
func (s *Sort) Member(place int) Object {
	if s.Numeric {
		return Integer(s.Range.Low + place)
	}
	return s.Constants[place].Object()
}

// Place is the inverse of Member.
func (s *Sort) Place(member Object) int { return member.Index - s.Range.Low }

// Has reports whether an object is a member.
func (s *Sort) Has(o Object) bool {
	if s.Numeric {
		return o.Sort == Integers && s.Range.Has(o.Index)
	}
	return o.Sort == s
}

// Constant is a declared object, at Sort.Constants[Index].
type Constant struct {
	Name  string
	Sort  *Sort
	Index int
}

// Fluent is a relation, which may change unless it is Rigid.
type Fluent struct {
	Name   string
	Index  int
	Pos    source.Pos
	Params []*Variable
	Rigid  bool
	Next   Formula // the successor state axiom, over Params; nil if there is none
	// Definition, over Params, makes this a derived fluent, of which actions and Init say nothing. In each world the derived
	// fluents of one Stratum are the least relations that contain their definitions. A definition reads those of its own
	// stratum only positively, and none of a higher one. All its variables have finite sorts.
	Definition Formula
	Stratum    int
	// A function is the relation of its tuples: the last of Params is the value. At each tuple of arguments it has
	// one value or, if IsPartial, at most one.
	IsFunction, IsPartial bool
	// IsAuxiliary marks a pin or a control fluent, which lowering has added and of which Init says nothing.
	IsAuxiliary bool
}

// Value returns the last parameter, which for a function is its value.
func (f *Fluent) Value() *Variable { return f.Params[len(f.Params)-1] }

// ActionKind says who takes an action, and what the agent sees of it.
type ActionKind uint8

const (
	// Plain actions are the agent's moves.
	Plain ActionKind = iota
	// Exogenous actions are events, which the environment chooses and the agent sees.
	Exogenous
	// Hidden actions happen unseen. Offline they are Exogenous.
	Hidden
	// Pin actions are no steps of the agent: they choose the object for a quantifier across states. Only a theory
	// from WithPins has any. No successor state axiom applies to them.
	Pin
)

// Action is a schema of ground actions.
type Action struct {
	Name    string
	Index   int
	Kind    ActionKind
	Pos     source.Pos
	Params  []*Variable
	Pre     Formula // never nil
	Senses  []Sense
	Effects []Effect

	// The rest is set only on the Moves of a Controlled.

	Of    *Action   // the theory's own action, whose Params come first in Params; nil if it Ends
	Ends  bool      // it ends the program, and no successor state axiom applies to it
	Line  int       // of its `do`
	Guard Condition // over Params, what must be true of the belief besides that Pre is known; nil if nothing
}

// IsControlled reports whether a is one of the Moves of a Controlled.
func (a *Action) IsControlled() bool { return a.Of != nil || a.Ends }

// Original returns the theory's own action, of which a is a step under a program, or else a itself.
func (a *Action) Original() *Action {
	if a.Of == nil {
		return a
	}
	return a.Of
}

// Sense is a formula or a term whose value the agent learns, as it is before the action or After it.
type Sense struct {
	Formula Formula // nil if it is a Term
	Term    Term
	After   bool
	Text    string // as written
}

// Fairness is one requirement for each value of the variables in its pattern.
type Fairness struct {
	Strong  bool
	Pattern Pattern
	Pos     source.Pos
}

// Init is one conjunct of the initial knowledge.
type Init struct {
	Formula Formula
	Pos     source.Pos
}

// Property is a temporal formula with the meaning of its atoms and patterns.
type Property struct {
	Name     string
	Offline  bool
	Program  *Program // that the agent follows; nil if it may take any move
	Formula  *property.Formula
	Atoms    []Query
	Patterns []Pattern
	// Variables are those of infinite sorts that it quantifies across states, by the Index of a ForAll or Exists.
	// They may be free in its atoms and patterns.
	Variables []*Variable
}

// Query asks of a belief whether a sentence is true in every world or, if Possible, in some.
type Query struct {
	Formula  Formula
	Possible bool
	// Implication says that, under any forall, it was written with an arrow. It is then an Or whose first
	// case denies the premise.
	Implication bool
	// WellDefined marks the atom of the property well_defined: no step misfires. The engines read Formula, and the
	// rechecks only this mark.
	WellDefined bool
	// Done marks the atom done: the program has ended. Its Formula is true, and means nothing.
	Done bool
}

// Pattern matches the instances of an action. It has one argument for each parameter: a *Constant, a Number, a
// *Variable, or nil, which matches any object.
//
// For the engines, a variable that is left stands for any object that is no constant, and an argument may also be
// the *Apply of a pin.
type Pattern struct {
	Action *Action
	Args   []Term
}
