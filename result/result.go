// Package result holds what Ken's questions return. The types are plain data, and their JSON is what
// `ken --json` prints and `ken replay` reads.
package result

import "fmt"

// Format is the version of the JSON. It changes only when a field's meaning does.
const Format = 1

// Result is the answer to any question.
type Result interface {
	// Answer sums the result up: it is True if all went as the asker hoped.
	Answer() Verdict
}

// Header starts every result.
type Header struct {
	Format  int    `json:"format"`
	Command string `json:"command"`
	File    string `json:"file"`
	// Program names the one that the agent follows, if the question gave one.
	Program string `json:"program,omitempty"`
	// Params has the value of each of the theory's params.
	Params map[string]int `json:"params,omitempty"`
	// Outcomes says how a PDDL task with a oneof in an effect was read.
	Outcomes Outcomes `json:"outcomes,omitempty"`
}

// Outcomes says whether the agent sees which effect of a oneof happens.
type Outcomes string

const (
	// OutcomesSeen means that after an action the agent sees each atom that a oneof of the action mentions.
	OutcomesSeen Outcomes = "seen"
	// OutcomesUnseen means that it learns only what the action observes.
	OutcomesUnseen Outcomes = "unseen"
)

// NewHeader returns the header of a command's result.
func NewHeader(command, file string) Header {
	return Header{Format: Format, Command: command, File: file}
}

// Verdict is a value of three-valued logic. Unknown means that a limit was reached, never a guess.
type Verdict uint8

const (
	Unknown Verdict = iota
	True
	False
)

func (v Verdict) String() string { return [...]string{"unknown", "true", "false"}[v] }

// MarshalText writes the verdict as a word.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads what MarshalText writes.
func (v *Verdict) UnmarshalText(text []byte) error {
	for *v = Unknown; *v <= False; *v++ {
		if v.String() == string(text) {
			return nil
		}
	}
	return fmt.Errorf("%q is not a verdict", text)
}

func (v Verdict) and(w Verdict) Verdict {
	if v == True || w == False {
		return w
	}
	return v
}

func trueIf(complete bool) Verdict {
	if complete {
		return True
	}
	return Unknown
}
