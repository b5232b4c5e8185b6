// Package world runs a theory on single worlds. Its System is the offline graph (system.go), and package belief
// builds the online one on it.
//
// A world is a small relational database: a sorted list of facts, each packed in one word (layout.go). An object
// that is no constant has only a number within its world, called a slot. A Program is a slice of a theory, with its
// initial worlds (program.go, initial.go). A Machine compiles its formulas and effects to closures (machine.go,
// formula.go, term.go, effect.go, choice.go). Quantifiers and preconditions are evaluated as conjunctive queries, by
// nested-loop joins (join.go, loop.go), which take values from facts and equations where they can (supply.go). A
// function is the relation of its tuples (tabulate.go). Derived facts are in no world: the machine works them out when
// it loads one (derived.go).
//
// An action has infinitely many instances, of which few need trying:
//   - Objects that are in no fact are all alike, so one new object stands for them.
//   - An executable instance is active if its arguments may matter to what it changes, what it senses or which
//     action patterns of the properties it matches. The others are idle: they all do the same, and one stands for
//     the rest. Only the active ones are listed (action.go, pattern.go, enumerate.go).
//   - A parameter that nothing reads needs only one value (unread.go).
//   - Of the moves that a symmetry of the world exchanges, one will do (orbits.go).
//
// A state's key is the canonical form of its world (structure.go). In general that takes package canon
// (relational.go, codec.go). If no fact links two slots, sorting is enough (monadic.go), and many moves become
// cached bit masks (patch.go). With functions and only finite sorts, the key is a vector of bit fields (vector.go),
// and the actions are ground to guarded commands that edit it (ground.go, groundterm.go, groundformula.go,
// groundrule.go).
//
// Climb searches the same graph for its largest worlds, to check bounds (climb.go).
package world
