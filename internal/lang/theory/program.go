package theory

import "ken.example/ken/internal/support/source"

// Program is a ConGolog program with no parameters (De Giacomo, Lespérance and Levesque, "ConGolog, a concurrent
// programming language based on the situation calculus", 2000). Its calls are expanded, and if, while, loop and
// parallel over a sort are spelt with the commands below. No command occurs in it twice.
type Program struct {
	Name string
	Pos  source.Pos
	Body Command
	// IsEpistemic says that it is written with holds or possible, and so has no meaning offline.
	IsEpistemic bool
}

// Command is a part of a program: one of the types below.
//
//sumtype:decl
type Command interface{ command() }

type (
	// Do takes a plain action, if each argument has one known, named value in its sort.
	Do struct {
		Action   *Action
		Args     []Term
		Line     int
		Text     string   // the action and its arguments, as written
		ArgTexts []string // each argument, as written
	}

	// Test takes no step, and can end if its condition is true.
	Test struct {
		Cond Condition
		Line int
		// Callee is set if the test passes an argument t to a parameter x of the program with this name. Then Cond is
		// the Known of x = t, and its Text is t as written.
		Callee string
	}

	Sequence []Command
	Choose   []Command

	// Pick runs Body for some values of Vars, which are chosen with its first step, or when it ends without one.
	Pick struct {
		Vars []*Variable
		Body Command
	}

	Repeat struct{ Body Command }

	// Parallel interleaves its threads. If it is Prioritised, only the first that has a step may take one.
	Parallel struct {
		Threads     []Command
		Prioritised bool
		Members     []string // what each thread is for, as in "p = 2", if there is one for each member of some sorts
	}
)

func (*Do) command()       {}
func (*Test) command()     {}
func (Sequence) command()  {}
func (Choose) command()    {}
func (*Pick) command()     {}
func (*Repeat) command()   {}
func (*Parallel) command() {}

// Condition is true or false of a belief: one of the types below.
//
//sumtype:decl
type Condition interface{ condition() }

type (
	// Known is holds(Formula) or, if Possible, possible(Formula).
	Known struct {
		Formula  Formula
		Possible bool
		// Text is Formula as written. Where the program negates a first-order condition, as the end of a while does,
		// Formula is that negation, IsNegation is set, and Text is still what was written.
		Text       string
		IsNegation bool
	}

	Unless struct{ Cond Condition }
	AllOf  []Condition
	AnyOf  []Condition

	// ForSome ranges over constants, numbers and names, new ones too. Only lowering makes one.
	ForSome struct {
		Vars []*Variable
		Cond Condition
	}
)

func (Known) condition()   {}
func (Unless) condition()  {}
func (AllOf) condition()   {}
func (AnyOf) condition()   {}
func (ForSome) condition() {}
