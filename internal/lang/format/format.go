// Package format prints syntax trees. It writes all the text of theories that Ken produces, and is `ken fmt`.
//
// Spelling, spacing and indentation are the printer's. Where lines break is the author's, as with gofmt: a tree
// that was parsed keeps its line breaks between operands and list items, its blocks that are on one line, and its
// blank lines. A tree that was built has no author, so its long lines are wrapped. Either way, printing what was
// printed changes nothing.
//
// Wrapping is greedy: an item starts a line if it would not fit on this one. printer.go lays out lines and
// comments, block.go braces, and declaration.go, command.go, formula.go and term.go say what each node looks like.
package format

import (
	"errors"
	"strings"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/support/source"
)

// File prints a tree that has no syntax error.
func File(f *syntax.File) string {
	p := &printer{source: f.Source, isBase: f.IsBase}
	for _, d := range f.Declarations {
		p.item(d.Common(), func() { p.declaration(d) })
	}
	p.commentLines(f.Closing)
	if p.column > 0 {
		p.newline(0)
	}
	return string(alignRemarks(p.out, p.remarks))
}

// Formula prints a formula on one line, without comments.
func Formula(e syntax.Expr) string {
	p := &printer{isFlat: true}
	p.formula(e)
	return string(p.out)
}

// Term prints a term likewise.
func Term(t syntax.Term) string {
	p := &printer{isFlat: true}
	p.term(t)
	return string(p.out)
}

// Parser is syntax.ParseTheory or syntax.ParseBase.
type Parser func(*source.File, *source.Collector) *syntax.File

var errUnfaithful = errors.New("the formatted text does not read back with the same comments")

// Source formats a text. Its syntax errors are returned as source.Errors.
func Source(file *source.File, parse Parser) (string, error) {
	var errs source.Collector
	tree := parse(file, &errs)
	if err := errs.Err(); err != nil {
		return "", err
	}
	// The text may replace the user's own, so it is read back first.
	formatted := &source.File{Name: file.Name, Text: File(tree)}
	if parse(formatted, &errs); errs.Err() != nil || commentWords(formatted) != commentWords(file) {
		return "", errUnfaithful
	}
	return formatted.Text, nil
}

func commentWords(file *source.File) string {
	return strings.Join(strings.Fields(strings.Join(syntax.Comments(file), " ")), " ")
}
