// Package source holds input text, positions in it, and the diagnostics that every reader reports.
package source

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"
)

// File is a decoded input.
type File struct {
	Name string
	Text string

	exact string // if Text has been made plain
}

// Exact returns the file with its characters as they were saved, except that CRLF is "\n". It is for
// data, in which what reads the same need not be the same.
func (f *File) Exact() *File { return &File{Name: f.Name, Text: cmp.Or(f.exact, f.Text)} }

// Pos is a place in a file. The zero Pos is nowhere.
type Pos struct {
	File   *File
	Offset int // in bytes
}

// Excerpt is a piece of a file, and where it starts.
type Excerpt struct {
	Text string
	Pos  Pos
}

// From returns the rest of the excerpt after so many bytes.
func (e Excerpt) From(offset int) Excerpt {
	return Excerpt{Text: e.Text[offset:], Pos: Pos{File: e.Pos.File, Offset: min(e.Pos.Offset+offset, len(e.Pos.File.Text))}}
}

// Span is a stretch of a file, from its Pos up to End. The zero Span is nowhere.
type Span struct {
	Pos
	End int
}

// Extent returns the span itself, so that whatever embeds one can be asked for it.
func (s Span) Extent() Span { return s }

// Line counts from 1, in time linear in the offset. The Pos must be somewhere.
func (p Pos) Line() int { return strings.Count(p.File.Text[:p.Offset], "\n") + 1 }

// Place is a Pos, a Span, or whatever embeds one. An editor underlines all of a Span, but only the token at a Pos.
type Place interface {
	Errorf(format string, args ...any) *Error
}

// Errorf describes a fault in s.
func (s Span) Errorf(format string, args ...any) *Error {
	e := s.Pos.Errorf(format, args...)
	e.span.End = max(s.End, s.Offset)
	return e
}

// Errorf describes a fault at p.
func (p Pos) Errorf(format string, args ...any) *Error {
	e := &Error{Message: fmt.Sprintf(format, args...), span: Span{Pos: p, End: p.Offset}}
	if p.File == nil {
		return e
	}
	before := p.File.Text[:p.Offset]
	start := strings.LastIndexByte(before, '\n') + 1
	e.File = p.File.Name
	e.Line = p.Line()
	e.Column = utf8.RuneCountInString(before[start:]) + 1
	e.Excerpt, _, _ = strings.Cut(p.File.Text[start:], "\n")
	return e
}
