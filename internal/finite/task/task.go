// Package task is a ground planning task: what a theory over finite sorts comes to once its variables are gone.
// It is propositional ADL, with conditional effects, extended with nondeterministic effects and with sensing. Its
// initial worlds are given by constraints, and never listed.
//
// This file has the task and its solutions, and formula.go the conditions in it. unfold.go compiles its axioms away.
// system.go has the ground form of a theory for model checking.
package task

import "slices"

// Task is immutable once built.
type Task struct {
	Atoms []string // for messages
	// At the start the atoms of True hold, those of Open have any values that satisfy all Constraints,
	// and the rest are false.
	True, Open  []Atom
	Constraints []Formula
	Actions     []Action
	Goal        Formula
	// Axioms define the derived atoms, one each, in order of their strata. No action changes those, and none is in True or Open.
	Axioms []Axiom
	// HasCosts says that a step costs what its effects add up to, which may be 0. Otherwise each step costs 1.
	HasCosts bool
}

// Axiom makes its Head true where its Body holds. In each world the heads of one Stratum are the least set that is closed
// under that. A body reads the heads of its own stratum only positively, and none of a higher one.
type Axiom struct {
	Head    Atom
	Body    Formula
	Stratum int
}

// Action can be done if Pre holds in every world. Conditions are read before it, and an add wins over
// a delete.
type Action struct {
	Name    string
	Pre     Formula
	Effects []Effect
	// A choice is one `either`: the environment takes one of its branches, unseen by the agent. Choices gives
	// the number of branches of each.
	Choices []int
	Senses  []Sense
	// Readings share out the Senses, in order, among the formulas and terms that the theory's action senses.
	Readings []Reading
}

// Reading spells the values of something sensed. Each but the last has a Sense, of which at most one is true, and
// the last is the value if none is.
type Reading []string

// Observation spells what an action senses, given the values of its Senses.
func (a *Action) Observation(sensed []bool) (values []string) {
	for _, reading := range a.Readings {
		last := len(reading) - 1
		if i := slices.Index(sensed[:last], true); i >= 0 {
			values = append(values, reading[i])
		} else {
			values = append(values, reading[last])
		}
		sensed = sensed[last:]
	}
	return values
}

// Effect happens if Cond holds and all of Branches are taken.
type Effect struct {
	Cond       Formula
	Branches   []Branch
	Adds, Dels []Atom
	Cost       int // never negative
}

// Changed lists the atoms that e adds, and then those that it deletes.
func (e *Effect) Changed() []Atom { return slices.Concat(e.Adds, e.Dels) }

// IsTaken reports whether e lies in the branches taken, which are given by choice.
func (e *Effect) IsTaken(taken []int) bool {
	return !slices.ContainsFunc(e.Branches, func(b Branch) bool { return taken[b.Choice] != b.Number })
}

// Branch is one alternative of one of an action's Choices.
type Branch struct{ Choice, Number int }

// Sense is a formula whose value the agent learns, as it is before the action or After it.
type Sense struct {
	Formula Formula
	After   bool
}

// Plan lists indexes of actions.
type Plan []int

// Policy starts at its first node. Only a strong cyclic one has a cycle.
type Policy []Node

// From returns the nodes that one leads to, as a policy that starts there.
func (p Policy) From(root int) Policy {
	policy, places := Policy{p[root]}, map[int]int{root: 0}
	for at := 0; at < len(policy); at++ {
		next := slices.Clone(policy[at].Next)
		for i, edge := range next {
			if _, isPlaced := places[edge.To]; !isPlaced {
				places[edge.To], policy = len(policy), append(policy, p[edge.To])
			}
			next[i].To = places[edge.To]
		}
		policy[at].Next = next
	}
	return policy
}

// Node is the action to do next, or the end of a branch if it has no Next.
type Node struct {
	Action int
	Next   []Edge
}

// Edge matches if the action's Senses have the values Sensed or, for an agent that always knows the world, if all of When
// hold afterwards. One with neither always matches. The first that matches is followed.
type Edge struct {
	Sensed []bool
	When   []Literal
	To     int
}

// Chooses reports whether any action makes an unseen choice.
func (t *Task) Chooses() bool {
	return slices.ContainsFunc(t.Actions, func(a Action) bool { return len(a.Choices) > 0 })
}

// Senses reports whether any action senses.
func (t *Task) Senses() bool {
	return slices.ContainsFunc(t.Actions, func(a Action) bool { return len(a.Senses) > 0 })
}
