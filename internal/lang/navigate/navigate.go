// Package navigate answers an editor's questions about the text of a theory or a knowledge base, which may have
// errors. Places are byte offsets into that text, and one at the end of a word still counts as on it.
package navigate

import (
	"errors"

	"ken.example/ken/internal/lang/resolve"
	"ken.example/ken/internal/support/source"
)

// Document is one version of a text. Its methods may be called at the same time.
type Document struct {
	err error
}

// Theory reads a .ken file.
func Theory(file *source.File) *Document { return &Document{err: resolve.Analyse(file).Err} }

// Base reads a .kb file.
func Base(*source.File) *Document { return &Document{} }

// Err returns the source.Errors of a theory, or nil. Of a knowledge base it has only those of syntax.
func (d *Document) Err() error { return d.err }

// Kind is what a name stands for.
type Kind uint8

// The kinds. A Variable is also a parameter, a fixpoint variable or a metavariable of a rule.
const (
	Keyword Kind = iota
	Sort
	Constant
	Param
	Fluent
	Function
	Derived
	Def
	Action
	Program
	Property
	Variable
	Predicate
	Rule
	// Section is a declaration with no name of its own, such as init.
	Section
)

// Hover describes the name at Span.
type Hover struct {
	Span source.Span
	// Signature is in the language of the file, and Comment is plain text, which may be empty.
	Signature, Comment string
}

// Hover describes the name at an offset.
func (d *Document) Hover(int) (Hover, bool) { return Hover{}, false }

// Definition finds where the name at an offset is declared.
func (d *Document) Definition(int) (source.Span, bool) { return source.Span{}, false }

// References lists the occurrences of the name at an offset, in the order of the text.
func (d *Document) References(offset int, withDeclaration bool) []source.Span { return nil }

// PrepareRename returns the name at an offset, or an error that tells the user why it cannot be renamed.
func (d *Document) PrepareRename(int) (source.Span, error) {
	return source.Span{}, errors.ErrUnsupported
}

// Rename returns the spans to replace by a new name, in the order of the text, or an error for the user.
func (d *Document) Rename(offset int, name string) ([]source.Span, error) {
	return nil, errors.ErrUnsupported
}

// Candidate is a word that could be written.
type Candidate struct {
	Word               string
	Kind               Kind
	Signature, Comment string
}

// Complete returns the word being typed at an offset, which may be empty, and all that could stand in its place,
// the likeliest first. The editor is left to match them against what has been typed.
func (d *Document) Complete(int) (source.Span, []Candidate) { return source.Span{}, nil }

// Heading is an entry of the outline. Its Span holds its NameSpan and the spans of its Children.
type Heading struct {
	Name, Detail   string
	Kind           Kind
	Span, NameSpan source.Span
	Children       []Heading
}

// Outline lists the declarations, in the order of the text.
func (d *Document) Outline() []Heading { return nil }

// Properties lists the headings of the properties.
func (d *Document) Properties() []Heading { return nil }
