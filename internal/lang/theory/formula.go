package theory

import "fmt"

// Formula is a first-order formula: one of the types below. The linter holds each type switch on it, on a Term
// or on an Effect to listing every kind, so that a new one cannot fall into a default.
//
//sumtype:decl
type Formula interface{ formula() }

type (
	Bool bool

	// Atom is false if an argument is outside its sort. Of a function, the last argument is the value.
	Atom struct {
		Fluent *Fluent
		Args   []Term
	}

	// Equal compares two terms of one sort, or two numbers. Either may be none, which equals only itself.
	Equal struct{ Left, Right Term }

	// Less compares two numbers, and is false if either is none.
	Less struct {
		Left, Right Term
		OrEqual     bool
	}

	Not struct{ Body Formula }
	And []Formula
	Or  []Formula
	Iff struct{ Left, Right Formula }

	Exists struct {
		Vars []*Variable
		Body Formula
	}

	Forall struct {
		Vars []*Variable
		Body Formula
	}

	// AtLeast says that N or more tuples of Vars satisfy Body; there may be infinitely many. Every
	// comparison of a count with a fixed number is a Boolean mix of these.
	AtLeast struct {
		N    int
		Vars []*Variable
		Body Formula
	}

	// Extension says that the fluent holds of these tuples, which may coincide, and of no others. It is
	// false if a term is outside its sort.
	Extension struct {
		Fluent *Fluent
		Tuples [][]Term
	}

	// Does, in a successor state axiom, says that this is the action being done.
	Does struct {
		Action *Action
		Args   []Term
	}
)

func (Bool) formula()      {}
func (Atom) formula()      {}
func (Equal) formula()     {}
func (Less) formula()      {}
func (Not) formula()       {}
func (And) formula()       {}
func (Or) formula()        {}
func (Iff) formula()       {}
func (Exists) formula()    {}
func (Forall) formula()    {}
func (AtLeast) formula()   {}
func (Extension) formula() {}
func (Does) formula()      {}

// Unhandled is the fault of an evaluator that meets a kind of formula for which it has no case.
func Unhandled(f Formula) error { return fmt.Errorf("an evaluator has no case for %T", f) }

// Effect is a statement of an action: one of the types below.
//
//sumtype:decl
type Effect interface{ effect() }

type (
	Add Atom
	Del Atom

	// Assign gives a function a new value at one place.
	Assign struct {
		Place *Apply
		Value Term
	}

	When struct {
		Cond       Formula
		Then, Else []Effect
	}

	// ForEach is the forall statement. A del with wildcards is a Del inside one.
	ForEach struct {
		Vars []*Variable
		Body []Effect
	}

	// Either takes one of its branches, unseen by the agent.
	Either [][]Effect

	// EitherOf runs Body for one tuple of Vars that satisfies Cond, unseen by the agent, or does nothing if there
	// is none.
	EitherOf struct {
		Vars []*Variable
		Cond Formula
		Body []Effect
	}

	// Cost adds to what the step costs, and changes no fact. Its Amount is never negative, and counts as 0 if it is none.
	Cost struct{ Amount Term }
)

func (Add) effect()      {}
func (Del) effect()      {}
func (Assign) effect()   {}
func (EitherOf) effect() {}
func (When) effect()     {}
func (ForEach) effect()  {}
func (Either) effect()   {}
func (Cost) effect()     {}
