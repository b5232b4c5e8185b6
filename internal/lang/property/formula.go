// Package property is the temporal language, apart from any kind of agent: the μ-calculus and
// CTL* over numbered atoms and numbered action patterns.
//
// The μ-calculus is that of Kozen ("Results on the propositional μ-calculus", 1983), and CTL* that of Emerson and
// Halpern ("'Sometimes' and 'not never' revisited", 1986). Here a move may have several outcomes, so there is a
// third modality, Force: the agent picks the move and the world picks the outcome.
package property

// Op is the operator at the root of a formula.
type Op uint8

const (
	True Op = iota
	False
	Atom // number Index
	Var  // bound by Binder

	Not
	And
	Or
	Implies
	Iff

	Diamond // some outcome of some move that matches pattern Index
	Box     // every outcome of every move that matches pattern Index
	Force   // <<->>: every outcome of some move, and never of an event
	Ensure  // the agent has a strategy by which every fair path reaches Left; with no events, mu Z. Left | <<->> Z
	Enabled // pattern Index is known to be enabled
	Mu
	Nu

	SomePath  // E
	AllPaths  // A
	Next      // X
	Finally   // F
	Globally  // G
	Until     // U
	Release   // R
	WeakUntil // W
	Does      // the next step matches pattern Index

	// ForAll and Exists quantify across states, over an infinite sort. Left is a state formula, and Index numbers the
	// variable.
	ForAll
	Exists

	// These two mean just what Left does. A quantifier over a finite sort is an Expansion, with a conjunction or a
	// disjunction under it, of one Instance for each member.
	Expansion
	Instance
)

// AnyMove is the Index of a Diamond or Box without a pattern.
const AnyMove = -1

// AnyEvent is the pattern that every event matches. Only proofs use it.
const AnyEvent = -2

// Formula is a tree, which may share closed subformulas. Fixpoint variables occur under an even
// number of negations, never under Iff and never free under a path quantifier; path operators occur only
// under a path quantifier, with nothing but connectives and path operators in between.
type Formula struct {
	Op          Op
	Left, Right *Formula // the only operand is Left
	Index       int
	Binder      *Formula
	// Text is the name of a Var, Mu or Nu; the pattern of a Diamond, Box, Enabled or Does; the variable of a ForAll or
	// Exists, as in "o: Order"; an Instance's choice, as in "p = 1"; or an Atom or a whole Expansion as the user
	// wrote it. possible(φ) is an atom in its own right.
	Text string
}
