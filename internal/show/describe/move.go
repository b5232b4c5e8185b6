package describe

import (
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/result"
)

// Observation spells sensed values.
func Observation(sensed []theory.Object) result.Observation { return Strings(sensed) }

// Step spells a move with what it sensed.
func Step(move theory.Move, sensed []theory.Object) string {
	return Observation(sensed).After(move.String())
}

// Trace lists the steps of evidence that does not branch.
func Trace(e *result.Evidence) (steps []string) {
	for _, node := range e.Nodes {
		for _, move := range node.Moves {
			steps = append(steps, move.Outcomes[0].After(move.Action))
		}
	}
	return steps
}
