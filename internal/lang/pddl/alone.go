package pddl

import (
	"context"
	"iter"
	"strings"

	"ken.example/ken/internal/support/source"
)

// Heading is what a file says that it is.
type Heading struct {
	IsProblem bool
	// Domain is the name of the file's domain, or of the one that it is a problem of, in lower case. It is empty if there is none.
	Domain string
	At     source.Span // of that name, or else of the word "problem"
}

// ReadHeading goes by the words alone, so that it works on a file with faults, or on the start of one.
func ReadHeading(file *source.File) (h Heading) {
	var second, last string // the two words before this one
	for w := range words(file) {
		switch {
		case second == "define" && last == "domain", h.IsProblem && last == ":domain":
			h.Domain, h.At = w.word, w.span
			return h
		case last == "define" && w.word == "problem":
			h.IsProblem, h.At = true, w.span
		}
		second, last = last, w.word
	}
	return h
}

func words(file *source.File) iter.Seq[node] {
	return func(yield func(node) bool) {
		for rest := uncommented(file.Text); rest != ""; rest = uncommented(rest) {
			if strings.ContainsAny(rest[:1], "()") {
				rest = rest[1:]
				continue
			}
			word, size := firstWord(rest)
			at := len(file.Text) - len(rest)
			if !yield(node{word: word, span: source.Span{Pos: source.Pos{File: file, Offset: at}, End: at + size}}) {
				return
			}
			rest = rest[size:]
		}
	}
}

// CheckAlone returns, as source.Errors, the faults of a domain or a problem that do not depend on the other file.
// Of a problem, those are only in its parentheses and its heading.
func CheckAlone(ctx context.Context, file *source.File) error {
	r := newReader()
	role := "domain"
	if ReadHeading(file).IsProblem {
		role = "problem"
	}
	d := r.definition(file, role)
	if d == nil || d.kind == "problem" {
		return r.errs.Err()
	}
	r.lacksProblem = true
	if _, err := r.readSections(ctx, d.sections); err != nil {
		return err
	}
	r.scaleCosts()
	if err := r.checkStrata(ctx); err != nil {
		return err
	}
	return r.errs.Err()
}
