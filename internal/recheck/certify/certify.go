// Package certify checks plans and policies exactly, in all initial worlds and under all unseen choices.
//
// It executes the theory as written symbolically, as bounded model checking does, but along given actions.
// Each fact is a literal of a circuit whose inputs are the initial facts that init leaves open (init.go) and
// the choices. The machine holds those literals in a table for each fluent (machine.go), evaluates formulas
// on them (formula.go), binding variables from the tables where it can (bind.go), and applies actions
// (action.go). A function has a fact for each value that it may have (function.go), and a term is the list
// of its possible values, each with a literal (term.go). Derived fluents are closed where they are read
// (derived.go). The branches of a policy are merged where they
// meet (policy.go). Each way in which a precondition or the goal might fail, or a step misfire, is noted as
// a risk, and a SAT solver looks for inputs that bring one about (risk.go), unless it is
// quicker to try each initial world (simulate.go). The same solver finds the most that a run can cost (cost.go).
//
// A strong cyclic policy of an agent who always knows the world has runs of any length. So each of its moves is encoded
// once (transition.go), and the pairs of a node and a world are explored (controller.go), on just the facts that can still
// matter there (liveness.go).
//
// The package shares no encoding, circuit builder or solver with the engines, so it is a second opinion on their
// plans, and judges anyone else's. Sorts must be finite, and all actions plain.
//
// The same machine lets package reference work on beliefs that are too large to list. A Bundler (bundle.go) starts it
// in a set of worlds, and turns the circuit of one formula or step into decision diagrams (diagram.go), from which it
// gets the set that follows (image.go). There a variable may also range over an infinite sort (object.go).
package certify

import (
	"context"
	"errors"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify/cdcl"
)

var (
	// ErrInfinite says that the answer needs a list of the objects of an infinite sort.
	ErrInfinite = errors.New("a variable ranges over an infinite sort")
	// ErrTooLarge says that the facts that may hold are too many to list.
	ErrTooLarge = errors.New("more than 4,000,000 facts may hold")
	// ErrEnvironment says that a run is not made of the agent's moves alone.
	ErrEnvironment = errors.New("the theory has events or hidden actions")
)

// Step is an action of a plan. If Sensed has values, the plan goes on only where they are sensed.
type Step struct {
	Move   theory.Move
	Sensed []theory.Object
}

// Node is the action to do next or, if the Move has no Action, the end of a branch.
type Node struct {
	Move theory.Move
	Next []Edge
}

// Edge matches if these values are sensed or, if it has none, always. The first that matches is followed.
type Edge struct {
	Sensed []theory.Object
	When   []Literal // for Controller, what must hold after the action
	To     int
}

// Kind says what is wrong.
type Kind uint8

const (
	// Precondition means that the action cannot be done in some world.
	Precondition Kind = iota
	// Goal means that the goal is false at the end in some world.
	Goal
	// NoBranch means that in some world the action senses values that no edge matches.
	NoBranch
	// Impossible means that in no world does the step sense what it says.
	Impossible
	// BadMove means that the arguments are not constants that fit the action's parameters.
	BadMove
	// BadIndex means that an edge of the node leads to no node, or that there are no nodes.
	BadIndex
	// Cycle means that an edge of the node leads back to one before it.
	Cycle
	// Misfire means that in some world the precondition holds, but the statements cannot be run.
	Misfire
	// Trap means that a run can come to the node in a world from which no run ends.
	Trap
)

// Failure is the first fault of a plan or, of a policy, one with no other on any path to it. Faults of
// form (BadMove, BadIndex and Cycle) are looked for first.
type Failure struct {
	Kind Kind
	// At is the index of the step or node. A plan's goal is at len(steps).
	At int
	// World is an initial world that shows a Precondition, Misfire, Goal or NoBranch failure, under some
	// unseen choices. It lists the true facts, but for those that init states outright.
	World []theory.Fact
	// IsUncertain says that init leaves some fact open. If it does not, there is one world, and World is empty.
	IsUncertain bool
	// Wrong lists facts that spoil the precondition or goal there. It leaves out those under a count or an
	// equivalence, or nested deeper than in a clause.
	Wrong []Literal
	// Sensed is what a NoBranch has no edge for.
	Sensed []theory.Object
}

// Literal is a fact with the value that it has.
type Literal struct {
	Fact  theory.Fact
	Holds bool
}

// Satisfiable reports whether init has a world. If it has none, every well-formed policy is valid.
func Satisfiable(ctx context.Context, t *theory.Theory) (bool, error) {
	m := start(ctx, t)
	if m.meter.Err() != nil {
		return false, m.meter.Err()
	}
	return m.circuit.Solve(ctx)
}

// Plan returns nil if each step can be done and the goal then holds, whatever the world. A nil goal is true.
func Plan(ctx context.Context, t *theory.Theory, goal theory.Formula, steps []Step) (*Failure, error) {
	if hasEnvironment(t) {
		return nil, ErrEnvironment
	}
	for i, step := range steps {
		if !fits(step.Move) {
			return &Failure{Kind: BadMove, At: i}, nil
		}
	}
	m := start(ctx, t)
	reached, after := cdcl.True, make([]cdcl.Lit, len(steps))
	for i, step := range steps {
		reached = m.circuit.And(reached, m.matches(m.do(i, reached, step.Move), step.Sensed))
		after[i] = reached
	}
	m.require(Goal, len(steps), reached, goal)
	// Nothing is required past an impossible step, so any other failure comes before it.
	if failure, err := m.firstFailure(); failure != nil || err != nil {
		return failure, err
	}
	return m.firstImpossible(after)
}

// Policy returns nil if every run from the first node ends with the goal true, whatever the world.
func Policy(ctx context.Context, t *theory.Theory, goal theory.Formula, nodes []Node) (*Failure, error) {
	if hasEnvironment(t) {
		return nil, ErrEnvironment
	}
	order, failure := topologicalOrder(nodes)
	if failure != nil {
		return failure, nil
	}
	m := start(ctx, t)
	m.walk(nodes, order, func(at int, reached cdcl.Lit, arrivals []arrival) {
		if nodes[at].Move.Action == nil {
			m.require(Goal, at, reached, goal)
		} else {
			m.branch(at, reached, nodes[at], arrivals)
		}
	})
	if isSafe, err := m.isSafeInEachWorld(nodes, order); isSafe || err != nil {
		return nil, err
	}
	return m.firstFailure()
}

func hasEnvironment(t *theory.Theory) bool {
	return slices.ContainsFunc(t.Actions, func(a *theory.Action) bool { return a.Kind != theory.Plain })
}

func fits(move theory.Move) bool {
	if move.Action == nil || len(move.Args) != len(move.Action.Params) {
		return false
	}
	for i, o := range move.Args {
		if sort := move.Action.Params[i].Sort; o.Kind != theory.Declared || !sort.Has(o) || sort.Place(o) < 0 || sort.Place(o) >= sort.Size() {
			return false
		}
	}
	return true
}
