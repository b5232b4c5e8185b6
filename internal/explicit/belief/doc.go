// Package belief runs a theory on sets of worlds. Its System is the online graph: a state is what the agent
// believes, a move is a ground action that is executable in every world, an event is one that is possible in some,
// and each sensing result is an outcome. If objects must be followed from state to state, it is the offline graph too.
//
// The belief after a move is the progression of De Giacomo, Lespérance, Patrizi and Vassos ("Progression and
// Verification of Situation Calculus Agents with Bounded Beliefs", Studia Logica, 2016). The paper writes a belief
// as a first-order sentence; here its worlds are listed, and each is progressed alone (progress.go).
//
// Worlds repeat across beliefs far more than beliefs do, so each is held in two parts:
//   - Its shape is the world up to renaming, with a numbered slot for each object that is no constant. Shapes are
//     interned (shape.go) and remember what each move does to them (step.go), so progressing a belief takes one
//     lookup a world.
//   - Its names say which object is in each slot. A name is an object that is the same in all worlds of the belief.
//     A slot with no name holds an unknown individual, which may be any other object (belief.go).
//
// The steps of a belief are lifted from those of its shapes (moves.go), in a way that depends on the kind of action
// (traits.go). Under a program, a step may also have a guard, which is about the belief as a whole (guard.go).
// An object that a step brings in unseen may be any name that the world lacks, and one that is sensed
// gets a name (newcomer.go). The worlds are divided by what they sensed (outcome.go). A successor loses its repeated
// worlds and redundant names (tidy.go, order.go, symmetry.go), is closed under the hidden actions (hidden.go), and is
// keyed by its canonical form (key.go). Its edge says which patterns the step matches, and where each name has gone
// (label.go). An Agent takes the same steps with real names, for evidence and simulation (agent.go, do.go,
// question.go).
//
// The graph may be infinite even if the theory is bounded, as docs/infinite.md shows. Two finite three-valued
// abstractions then stand in for it (abstraction.go, variant.go): one keeps only some worlds (generic.go), and one
// forgets names (forgetting.go).
package belief
