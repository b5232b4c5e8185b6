package result

import (
	"fmt"
	"strings"
)

// Evidence is the part of a graph that shows a verdict, in real actions and with real names.
type Evidence struct {
	Kind EvidenceKind `json:"kind"`
	// Fluents lists those that the beliefs describe. The others cannot affect the verdict.
	Fluents []string `json:"fluents,omitzero"`
	// Starts lists the nodes to read from. Only offline evidence can have several.
	Starts []int  `json:"starts,omitempty"`
	Nodes  []Node `json:"nodes,omitempty"`
	// Notes say in words what the steps do not show, such as how a lasso is fair. A replay does not judge them.
	Notes []string `json:"notes,omitempty"`
	// Unlisted is what the beliefs of a theory leave out, for a page to say.
	Unlisted Unlisted `json:"-"`
	// Drawing is the graph around the evidence, if it was asked for.
	Drawing *Drawing `json:"-"`
}

// Unlisted is what some beliefs of a theory, and the steps between them, leave out.
type Unlisted struct {
	// Ignored names the fluents that cannot affect the answer.
	Ignored []string `json:"ignored,omitempty"`
	// Derived names the other derived fluents, whose facts follow from those listed.
	Derived []string `json:"derived,omitempty"`
	// Hidden names the hidden actions.
	Hidden []string `json:"hidden,omitempty"`
	// Unchanging lists facts that hold in every world of every node. Only a planner's illustration leaves them out.
	Unchanging []string `json:"unchanging,omitempty"`
}

// EvidenceKind is the form that evidence takes.
type EvidenceKind string

const (
	// WholeGraph evidence has no nodes: no small part of the graph shows the verdict.
	WholeGraph EvidenceKind = "whole graph"
	// Trace is a path, perhaps of no steps.
	Trace EvidenceKind = "trace"
	// Lasso is a path whose last step leads back into it.
	Lasso EvidenceKind = "lasso"
	// Branching is any other graph.
	Branching EvidenceKind = "branching"
)

// Node shows that a formula is true of a belief, by its atoms, claims and moves together.
type Node struct {
	Belief Belief `json:"belief"`
	Shows  string `json:"shows,omitempty"`
	// Atoms gives the value of each holds, possible and enabled that matters here.
	Atoms []Claim `json:"atoms,omitempty"`
	// Claims are subformulas that rest on much of the graph from here on, and are not shown.
	Claims []Claim `json:"claims,omitempty"`
	// Instances lists what quantifiers over finite sorts choose here, such as "p = 1".
	Instances []string `json:"instances,omitempty"`
	// Exhausts lists the action patterns for which every step has the same outcomes, up to renaming, as one of
	// Moves. It may also have AnyStep, AnyEvent and what AnyChoice returns.
	Exhausts []string `json:"exhausts,omitempty"`
	// Matching says how many steps each action pattern among Exhausts stands for here. A replay does not judge it.
	Matching map[string]Matching `json:"matching,omitempty"`
	Moves    []Move              `json:"moves,omitempty"`
	// Stays is the node, with the same belief, at which a path goes on if the agent has no move.
	Stays *int `json:"stays,omitempty"`
	// Stuck says where and why a program that has not ended gives the agent no move here.
	Stuck []Obstacle `json:"stuck,omitempty"`
}

// Matching says how many of the steps of a belief match a pattern.
type Matching string

const (
	// MatchesNone means that no step does.
	MatchesNone Matching = "none"
	// MatchesItself means that the pattern is a ground action, and a step.
	MatchesItself Matching = "itself"
	// MatchesSome means that the pattern leaves an argument open, and that one or more steps match.
	MatchesSome Matching = "some"
)

// These stand in Node.Exhausts for every move and event, and for every event.
const (
	AnyStep  = "-"
	AnyEvent = "(events)"
)

// AnyChoice stands in Node.Exhausts for every object that a quantifier, numbered as in a Binding, can choose.
func AnyChoice(quantifier int) string { return fmt.Sprintf("(quantifier %d)", quantifier) }

// IsActionPattern reports whether an item of Node.Exhausts is none of AnyStep, AnyEvent and an AnyChoice.
func IsActionPattern(item string) bool { return item != AnyStep && !strings.HasPrefix(item, "(") }

// Obstacle is what keeps a program from going on at some line.
type Obstacle struct {
	Line int `json:"line"`
	// Reason is a sentence, such as "`Broken` is not known either way".
	Reason string `json:"reason"`
}

// Claim is the value of a formula in a belief.
type Claim struct {
	Formula string `json:"formula"`
	Holds   bool   `json:"holds"`
	// World is one of the belief's alternatives that decides an atom by itself.
	World []string `json:"world,omitzero"`
	// Unseen lists hidden actions by which that world can have come about, in order.
	Unseen []Unseen `json:"unseen,omitempty"`
}

// Unseen is a hidden action, taken while the agent was at a node.
type Unseen struct {
	Node   int    `json:"node"`
	Action string `json:"action"`
}

// End is the Action of the move that ends a program. No action can be spelt so.
const End = "the program ends"

// Move is a step, with the outcomes that matter: a ground action, or the choice of a quantifier.
type Move struct {
	Action string `json:"action"`
	// Event says that the environment takes the action.
	Event bool `json:"event,omitempty"`
	// Line is that of the program's `do` that makes the move.
	Line int `json:"line,omitempty"`
	// Chooses is set on the choice of a quantifier, which takes no time. Action then spells it.
	Chooses  *Binding  `json:"chooses,omitempty"`
	Outcomes []Outcome `json:"outcomes"`
}

// Outcome leads to a node.
type Outcome struct {
	// Sensed holds the value of each formula that the action senses.
	Sensed []bool `json:"sensed,omitempty"`
	// Values takes the place of Sensed if the action senses a term. It spells each value, as in "3", "#1" or "true".
	// A name that the belief did not have stands for any such name.
	Values []string `json:"values,omitempty"`
	// When takes the place of both in a policy for an agent that always knows the world. It lists literals, such as
	// "(not (held a))" or "!Held(A)". The first outcome whose literals all hold after the action is followed.
	// In the evidence of a PDDL task with seen outcomes, it stands beside Sensed, and says the same in literals.
	When []string `json:"when,omitempty"`
	// Case tells apart the outcomes of a classical reasoner's step, if it has several. It lists what the step writes
	// in this one, as in "B is false".
	Case []string `json:"case,omitempty"`
	To   int      `json:"to"`
	// Renaming maps names of the belief reached to those that the node uses, where they differ.
	Renaming map[string]string `json:"renaming,omitempty"`
}

// Warning is a sign that a model may not say what its author meant.
type Warning struct {
	// Property is empty if the warning is about the whole theory.
	Property string `json:"property,omitempty"`
	Message  string `json:"message"`
}

// Replay says whether saved evidence is valid.
type Replay struct {
	Header
	// Goal is the one that was used, if it is not the file's own.
	Goal string `json:"goal,omitempty"`
	// FileGoal is the goal of a .ken file, if a plan was judged by that.
	FileGoal string     `json:"file_goal,omitempty"`
	Items    []Replayed `json:"items"`
	// Assumes lists the steps of a plan that pick an outcome, as ask(Ada)=true does. The items say nothing
	// of the other outcomes.
	Assumes []string `json:"assumes,omitempty"`
	// Unchecked lists what the result says and no item judges.
	Unchecked []string `json:"unchecked,omitempty"`
}

// Replayed is the judgement on one claim, or on one piece of evidence.
type Replayed struct {
	Name   string  `json:"name"`
	Valid  Verdict `json:"valid"`
	Reason string  `json:"reason"`
}

// Answer is False if any item is invalid, else Unknown if any could not be judged.
func (r *Replay) Answer() Verdict {
	answer := True
	for _, item := range r.Items {
		answer = answer.and(item.Valid)
	}
	return answer
}
