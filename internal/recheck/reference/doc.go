// Package reference is the meaning of a theory, written to be plainly right rather than fast. It shares no
// evaluation code with the engines, which are tested against it and whose evidence it replays. It has four
// parts, best read in this order.
//
// # Worlds and steps
//
// A world is a sorted list of facts (world.go), on which formulas and terms are evaluated by recursion
// (holds.go, term.go). A quantifier over an infinite sort tries the objects that can be told apart and one
// spare object, which stands for all the others (scope.go). The one shortcut is the support of a variable:
// the few values, or the window of a range, outside which the body is plainly false (support.go, window.go).
// A world lists no derived facts: they are worked out before anything is evaluated in it (derived.go).
//
// On this rest an action's statements (progress.go), whose misfires are found by running them (misfire.go);
// a move or an event, with its sensing and the closure under hidden actions (execute.go); and the steps of a
// belief (moves.go) and of a pattern (pattern.go). All are for one slice of the theory (semantics.go). A slice
// may leave a statement out only if interval arithmetic shows that it cannot misfire (slice.go, interval.go).
//
// A program is interpreted: its Trans and Final (program.go) work on a list of the commands that are left, with the
// values of the variables that they read (remainder.go). For a plan from the middle of a run, resume.go lists
// all such lists.
//
// # Beliefs up to renaming
//
// A belief keeps only the names that it tells from unused ones (names.go). Two beliefs are one state if a
// renaming turns one into the other (equal.go). It is searched for by individualisation and refinement,
// and accepted only by applying it (shape.go).
//
// A belief that is too large to list has bundles in place of worlds (bundle.go). Formulas and statements are then left to a
// Bundler, and all else stays as it is.
//
// # Properties
//
// A Model is a graph that may be known only in part (model.go). It is checked in three-valued logic, as in
// Bruns and Godefroid, "Model Checking Partial State Spaces with 3-Valued Temporal Logics" (CAV 1999), but
// here moves and outcomes may be unknown too (check.go). A path formula takes a tableau (tableau.go) or,
// where that is too large, is evaluated on the paths that the evidence suggests (paths.go). Either way the path
// must be fair (fair.go) to each duty, which is a requirement with objects for its variables (duty.go). With
// events, `ensure` is a game (game.go).
//
// A View gives the states and steps of a theory, with the objects that quantifiers have chosen and what is left
// of a program, as the parts of a Model (view.go). Tests build whole graphs from it to compare the engines with
// (explore.go). To explain evidence, unseen.go finds the hidden actions behind a world.
//
// # Initial worlds
//
// Listing the models of init, a first-order sentence over infinite sorts, is the hard part, and nothing
// above depends on it. Init.Belief (initial.go) goes through these stages:
//
//  1. It reads functions as relations and sums as counts (flatten.go), rewrites "there are n distinct
//     tuples" as a count (counts.go), and splits init into parts that share no fluent.
//  2. It proves a bound on the unknown individuals in any world (bound.go), and takes a pool of that many
//     anonymous objects.
//  3. It lists the facts about the constants and the pool that may be true (candidates.go), going by what
//     init implies of each (consequence.go).
//  4. It grounds init (ground.go, tally.go) to a gate, which is a propositional formula over those facts
//     (gate.go).
//  5. It enumerates the gate's models by DPLL, skipping those that differ by a renaming (search.go).
//
// The proof of stage 2 itself uses stages 3 to 5, on trial pools. All the work is counted (budget.go), and
// at the limit the answer is a TooLarge, never a part of the worlds.
package reference
