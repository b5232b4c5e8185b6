package fond

import (
	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/planning/forward"
	"ken.example/ken/internal/support/bitset"
)

// novelties says what a state has that none before it with the same estimate had (Lipovetzky and Geffner, AAAI 2017).
// That leads a search off a plateau. For each literal that a step has made true, it holds the atoms that came with it.
type novelties map[noveltyKey]bitset.Set

type noveltyKey struct {
	estimate int
	literal  task.Literal
}

// The grades of novelty.
const (
	newLiteral = iota
	newPair
	nothingNew
)

func (n novelties) grade(before, after forward.State, estimate int) int {
	grade := nothingNew
	for l := range changes(before, after) {
		key := noveltyKey{estimate: estimate, literal: l}
		if n[key] == nil {
			n[key], grade = make(bitset.Set, len(after)), newLiteral
		}
		if seen := n[key]; !seen.Includes(bitset.Set(after)) {
			seen.AddAll(bitset.Set(after))
			grade = min(grade, newPair)
		}
	}
	return grade
}
