// Package initial finds the worlds that satisfy a theory's init.
//
// It is a finite model finder in the style of MACE and Paradox (Claessen and Sörensson, "New techniques that
// improve MACE-style finite model finding", 2003): fix a domain, ground the formula, and ask a SAT solver. It
// differs in that it lists all the models, and in that the real domain is infinite, so it must first prove how many
// objects a world can use. The steps are:
//   - Rewrite counts that are spelt out with inequalities as counting quantifiers (counts.go).
//   - Skolemise the outer existentials, which leaves a tree of conjunctions and disjunctions (skolem.go), and
//     divide that into independent parts (part.go).
//   - Bound the number of objects in each argument place of each fluent (bound.go, hypothesis.go, evaluator.go,
//     symbol.go).
//   - Ground each part, over the constants and that many anonymous objects, to a circuit (ground.go, table.go,
//     function.go, term.go, witness.go, quantifier.go). Numbers are binary (word.go), so a range costs only its
//     digits. Tuples that cannot matter are skipped (cover.go, confine.go), most renamings are ruled out
//     (symmetry.go), and the work is limited (blame.go).
//   - List the models of the circuit with package sat, and read them as worlds (worlds.go).
package initial
