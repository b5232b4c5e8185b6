package temporal

import (
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/property"
)

// Proof is the part of a graph that shows a verdict. Its states, atoms and steps, with its claims
// taken as given, settle the formula whatever the rest of the graph is. It never visits Chaos.
type Proof struct {
	Holds bool
	Nodes []Node // the root is first; several may be in one state
}

// Node shows that a formula is true in a state, by all of its atoms, claims and steps together.
type Node struct {
	State space.State
	// Shows is for readers. It is a part of the formula, perhaps negated, perhaps with the variables
	// of fixpoints around it, or what remains of a path formula.
	Shows   *property.Formula
	Atoms   []Claim // each an Atom
	Enabled []Claim // each a property.Enabled, which the edges of the state show
	Claims  []Claim // left unexpanded
	Steps   []Step
	// Instances has the Text of each property.Instance that the prover picks here.
	Instances []string
}

// Claim is the value of a closed state subformula of the formula that was compiled.
type Claim struct {
	Formula *property.Formula
	Holds   bool
}

// NoNode is the value of Step.Repeats where the state does not repeat.
const NoNode = -1

// Step is one chosen move or stay, or all the moves that match a pattern. Here an event, and the choice of a
// quantifier, count as moves.
type Step struct {
	Pattern int  // or property.AnyMove, or property.AnyEvent
	Choice  bool // the moves are a quantifier's choices, and Pattern is its Index
	Every   bool // the state has no matching move but these, which may be none
	Moves   []Move
	// Repeats is the node, in the same state, at which a path goes on if the agent has no move.
	Repeats int
}

// Move is a move of the graph, with the outcomes that the proof needs.
type Move struct {
	Edge     int        // the place of its first edge among the Edges of the state
	Mark     space.Mark // of that edge
	Every    bool       // the proof rests on there being no outcome but these; otherwise there is one
	Outcomes []Outcome
}

// Outcome leads to a node that shows what is needed after a move, and perhaps more.
type Outcome struct {
	Edge int // its place among the Edges of the state
	Node int // in Proof.Nodes
}

// Options limits the parts of a proof that branch. A part that would be larger becomes a claim.
// A path or a lasso has no limit.
type Options struct {
	Branching int // nodes for a formula about every move
	MaxNodes  int // nodes for a strategy
}
