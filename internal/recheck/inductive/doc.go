// Package inductive verifies that a set of worlds, given as a decision diagram, is an inductive invariant of a theory:
// it has the initial worlds, and no step leads out of it. Such a set has every reachable world, so what is true all
// over it is true of the graph of single worlds. The package reads the theory as written, and shares no grounder,
// evaluator or diagram with the engine that found the set.
//
// A Certificate (certificate.go) divides the facts among levels, and the facts of one level in a world are its local
// state (space.go, tuple.go). A condition is a set of worlds, and a relation a set of pairs of them; both are diagrams
// over those levels (diagram.go). A formula evaluates to a condition (formula.go), and a term to a condition for each
// value (term.go), with variables bound by joins over the facts that may hold (bind.go). The statements of a ground
// action evaluate to writes (effect.go), and those to a relation (step.go). Verify (invariant.go) checks the initial
// worlds (initial.go), and then walks the set with the relations, which also serve to search backwards (reach.go).
//
// # Infinite sorts
//
// A name is an object of the certificate that is no constant. A spare is one that is not in the certificate, and so
// in no fact. A theory cannot tell spares apart, so a variable need only try the constants, the names, the spares that
// are bound already, and one more. Nor can it tell a world from a renaming of it, so it is enough that some renaming
// of each initial world, and of each successor of a world of the diagram, is in the diagram.
//
// By roles, a role is a fact with a hole for its one name, and the profile of an object is the set of its roles. A
// world is then, up to renaming, its facts without names and the number of objects that have each profile. Local
// states are compared in that form, so a step may put a spare into facts like any other object.
//
// With a pool, a successor must be in the diagram as it is, unless it has spares. Suppose that it has k of a sort, and
// that k names of that sort are free: in no fact of the world before. Swapping those with the spares leaves that world
// alone. So it gives another step from there, to a renaming of the successor that has no spare, provided that the
// first step used no free name. Every step is a renaming of one that uses none. Hence it is enough to check that so
// many names are free, and that the successors without spares are in the diagram.
package inductive
