// Package online says what an engine for beliefs offers. There are two: package belief lists the worlds of each
// belief, and package factored keeps them as decision diagrams. What asks questions of an agent need not know which it has.
package online

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/theory"
)

// System is the graph of an agent. A state is a belief up to one renaming of all its worlds.
type System interface {
	space.System
	// NewAgent returns an agent whose keys are those of the system.
	NewAgent() Agent
	// Worlds counts the initial worlds, before any hidden action, up to their unknown individuals.
	Worlds() *big.Int
	// MayGrow reports whether the graph can be infinite though the offline one is not.
	MayGrow() bool
	// HasTaken reports whether an action has a step in some state that has been expanded. Under a program, all the
	// actions with one original count as one.
	HasTaken(*theory.Action) bool
	// Misfired lists the actions that have been seen to misfire.
	Misfired() []*theory.Action
}

// State is a belief with real names. It is immutable, and serves only the agents of the system that made it.
type State interface {
	// Names returns, in order, the objects that the belief tells from unused ones, constants apart.
	Names() []theory.Object
	// Worlds counts its worlds, up to their unknown individuals.
	Worlds() *big.Int
}

// Agent steps through a system in the theory's own terms: no renaming ever happens, so an object keeps its name from the
// first step to the last. It serves one goroutine.
//
// Where a formula has free variables, they stand for the given distinct names. A name that is new splits the worlds, as
// it does in a move.
type Agent interface {
	// Starts returns the roots of the system, in order.
	Starts(ctx context.Context) ([]State, error)
	// From returns the agent's system with another state as its only root.
	From(State) space.System

	// Belief converts a state to the terms of the theory.
	Belief(State) theory.Belief
	// State is the inverse of Belief. It drops the fluents that the system does not keep, and the names that then make no
	// difference. The belief must be closed under hidden actions.
	State(context.Context, theory.Belief) (State, error)
	// Key returns the key of a belief, and its names in the order of the key: two beliefs with one key are equal under
	// the renaming from one list to the other.
	Key(State) ([]byte, []theory.Object)
	// Decode returns the belief with a key, with its names numbered from 1.
	Decode(key []byte) State
	// Surplus returns how many more names, at least, the belief with a key has than any one of its worlds uses. It stays small
	// in a finite graph.
	Surplus(key []byte) int
	// Same reports whether two beliefs are equal, names included.
	Same(ctx context.Context, s, t State) (bool, error)

	// Moves lists the moves, events and pins of a belief in order, with new names numbered from fresh. Unless all are
	// asked for, one stands for the others that must have the same outcomes, up to renaming.
	Moves(ctx context.Context, s State, fresh int, all bool) ([]theory.Move, error)
	// Label returns what an expander reports for a step.
	Label(context.Context, State, theory.Move) (space.Label, error)
	// Do returns the outcomes of a move, an event or a pin, or a *Refusal. Names that come in other than as arguments are
	// numbered from fresh, or from past those of the belief and the move if that is more.
	Do(ctx context.Context, s State, move theory.Move, fresh int) ([]Outcome, error)
	// Observe returns the belief after a step that sensed some values, or nil if no world gives them. A sensed name that
	// neither the belief nor the move has is that of an unknown individual. The errors are those of Do.
	Observe(ctx context.Context, s State, move theory.Move, sensed []theory.Object) (State, error)

	// Satisfies reports whether a condition with no free variables is true of a belief.
	Satisfies(context.Context, State, theory.Condition) (bool, error)
	// Tally counts the worlds of a belief, up to its unknown individuals, and those that satisfy a formula.
	Tally(ctx context.Context, s State, f theory.Formula, free []*theory.Variable, names []theory.Object) (satisfying, worlds *big.Int, err error)
	// Presences is Tally, for a caller that must tell unknown individuals from objects in no fact. It says whether the
	// formula holds in every world. For those in which it does hold, it lists in order which of the names they have in their
	// facts, as a bit for each.
	Presences(ctx context.Context, s State, f theory.Formula, free []*theory.Variable, names []theory.Object) (everywhere bool, presences []uint64, err error)
	// Example returns a world in which a sentence is true, if there is one.
	Example(ctx context.Context, s State, sentence theory.Formula) (theory.World, bool, error)
	// Tell returns the belief of an agent that has learnt a formula, or nil if that holds in no world. Hidden actions may
	// make the formula false again at once.
	Tell(ctx context.Context, s State, f theory.Formula, free []*theory.Variable, names []theory.Object) (State, error)
}

// Outcome is a belief after a step, and what was sensed on the way.
type Outcome struct {
	Sensed []theory.Object // nil offline
	State  State
	// Trail is what an expander reports for the outcome. It is zero unless the system follows objects.
	Trail space.Trail
}

// ErrForeign says that no steps of a system could lead to some belief.
var ErrForeign = errors.New("the theory cannot reach such a belief")

// Refusal is the error for a ground action that is no step.
type Refusal struct {
	Move  theory.Move
	World theory.World // in which a move is impossible; nil for an event, which is impossible in all, or if a guard is false
}

func (r *Refusal) Error() string {
	if kind := r.Move.Action.Kind; kind == theory.Exogenous || kind == theory.Hidden {
		return fmt.Sprintf("%s cannot be seen to happen", r.Move)
	}
	return fmt.Sprintf("%s is not known to be executable", r.Move)
}

// SortError says that one name was used for objects of two sorts.
type SortError struct{ Was, Now theory.Object }

func (e *SortError) Error() string {
	return fmt.Sprintf("%s is of sort %s, and cannot also be of sort %s", e.Was, e.Was.Sort.Name, e.Now.Sort.Name)
}
