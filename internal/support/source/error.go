package source

import (
	"fmt"
	"strings"

	"ken.example/ken/internal/support/seq"
)

// Error is one fault in an input.
type Error struct {
	File    string `json:"file"`
	Line    int    `json:"line"`   // from 1; 0 if the fault has no place
	Column  int    `json:"column"` // in characters, from 1
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
	Excerpt string `json:"-"` // the line at fault

	span Span
}

// SpanOf returns what a fault is about. The span is empty if only its start is known, and nowhere if not even that is.
// Error is public, and Span is not, so this is no method.
func SpanOf(e *Error) Span { return e.span }

// WithHint adds advice on how to mend the fault.
func (e *Error) WithHint(hint string) *Error {
	e.Hint = hint
	return e
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// Errors is every independent fault in an input, in the order of the text.
type Errors []*Error

func (es Errors) Error() string {
	return strings.Join(seq.Map(es, (*Error).Error), "\n")
}
