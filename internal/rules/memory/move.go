package memory

import (
	"slices"

	"ken.example/ken/internal/rules/kb"
)

// Kind says what a move does with its subject.
type Kind uint8

const (
	Idle   Kind = iota // nothing; it has no subject
	Forget             // erases it
	Read               // copies it from the knowledge base
	Infer              // concludes it by a named rule
	Split              // guesses its value, with an outcome for each
	Make               // computes its value from those of its operands
	Elim               // gives values to its operands, with an outcome for each way that agrees with its own
)

// Move is a step of one alternative, with its choice of what to overwrite.
type Move struct {
	Kind    Kind
	Rule    string // for Infer
	Subject kb.ID

	writes, erases pair
	outcomes       uint8
	values         [maxOutcomes][2]bool // for each outcome, those of writes
}

// maxOutcomes is the most rows in which the truth table of a connective has one value.
const maxOutcomes = 3

// pair is up to two formulas, with kb.None for those that are missing.
type pair [2]kb.ID

var neither = pair{kb.None, kb.None}

func only(id kb.ID) pair { return pair{id, kb.None} }

func (p pair) has(id kb.ID) bool { return p[0] == id || p[1] == id }

// writing returns the move that gives its subject a value.
func writing(kind Kind, id kb.ID, value bool) Move {
	mv := Move{Kind: kind, Subject: id, writes: only(id), erases: neither}
	mv.addOutcome([2]bool{value})
	return mv
}

func inferring(rule string, conclusion kb.ID) Move {
	mv := writing(Infer, conclusion, true)
	mv.Rule = rule
	return mv
}

func splitting(id kb.ID) Move {
	mv := writing(Split, id, true)
	mv.addOutcome([2]bool{false})
	return mv
}

func forgetting(id kb.ID) Move {
	return Move{Kind: Forget, Subject: id, writes: neither, erases: only(id), outcomes: 1}
}

var idling = Move{Kind: Idle, Subject: kb.None, writes: neither, erases: neither, outcomes: 1}

func (mv *Move) addOutcome(values [2]bool) {
	mv.values[mv.outcomes] = values
	mv.outcomes++
}

// Overwrites returns the formulas that make way for those that the move writes.
func (mv *Move) Overwrites() []kb.ID {
	if mv.writes == neither {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(mv.erases[:]), func(id kb.ID) bool { return id == kb.None })
}

// Written returns the cells that an outcome writes, in the order of the subject's operands.
func (mv *Move) Written(outcome int) (cells []Cell) {
	for i, id := range mv.writes {
		if id != kb.None {
			cells = append(cells, newCell(id, mv.values[outcome][i]))
		}
	}
	return cells
}

// apply returns what an outcome makes of an alternative. It reuses the storage of next.
func (mv *Move) apply(next, from Alternative, outcome uint8) Alternative {
	next = next[:0]
	for _, c := range from {
		if id := c.Formula(); !mv.erases.has(id) && !mv.writes.has(id) {
			next = append(next, c)
		}
	}
	for i, id := range mv.writes {
		if id == kb.None {
			break
		}
		next = append(next, newCell(id, mv.values[outcome][i]))
		for j := len(next) - 1; j > 0 && next[j] < next[j-1]; j-- {
			next[j], next[j-1] = next[j-1], next[j]
		}
	}
	return next
}
