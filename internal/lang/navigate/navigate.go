// Package navigate answers an editor's questions about the text of a theory or a knowledge base, which may have
// errors. Places are byte offsets into that text, and one at the end of a word still counts as on it.
//
// It works on a syntax.Survey, which has every token with its role and scope, and takes sorts from package resolve.
// Each name is tied to its declaration (symbol.go), by its spelling and its neighbours where the parser had to skip it
// (guess.go). hover.go, rename.go, complete.go with keywords.go, and outline.go each answer one kind of question.
package navigate

import (
	"cmp"
	"slices"
	"strings"

	"ken.example/ken/internal/lang/resolve"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/support/source"
)

// Document is one version of a text. Its methods may be called at the same time.
type Document struct {
	file     *source.File
	isBase   bool
	analysis *resolve.Analysis
	marks    tokens
	parts    []syntax.Part

	declared []*symbol // in the order of the text
	globals  map[key]*symbol
	// meaning has the symbol that each mark declares or uses, or nil.
	meaning []*symbol
	// doubts has all that a mark could mean, where an error leaves that open.
	doubts map[int][]*symbol
}

// Theory reads a .ken file.
func Theory(file *source.File) *Document { return newDocument(file, resolve.Analyse(file)) }

// Base reads a .kb file.
func Base(file *source.File) *Document {
	var errs source.Collector
	survey := syntax.SurveyBase(file, &errs)
	return newDocument(file, &resolve.Analysis{Survey: survey, Err: errs.Err()})
}

func newDocument(file *source.File, a *resolve.Analysis) *Document {
	d := &Document{
		file: file, isBase: a.Survey.Tree.IsBase, analysis: a, marks: a.Survey.Marks, parts: a.Survey.Parts,
		globals: map[key]*symbol{}, meaning: make([]*symbol, len(a.Survey.Marks)), doubts: map[int][]*symbol{},
	}
	d.declareAll()
	d.bindAll()
	slices.SortFunc(d.declared, func(s, t *symbol) int { return cmp.Compare(s.mark, t.mark) })
	return d
}

// Err returns the source.Errors of a theory, or nil. Of a knowledge base it has only those of syntax.
func (d *Document) Err() error { return d.analysis.Err }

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

// Definition finds where the name at an offset is declared. What a knowledge base does not declare is found where it is
// first written.
func (d *Document) Definition(offset int) (source.Span, bool) {
	if _, s := d.symbolAt(offset); s != nil {
		return d.span(s.mark, s.mark), true
	}
	return source.Span{}, false
}

// References lists the occurrences of the name at an offset, in the order of the text.
func (d *Document) References(offset int, withDeclaration bool) (spans []source.Span) {
	_, s := d.symbolAt(offset)
	if s == nil {
		return nil
	}
	for i, t := range d.meaning {
		if t == s && (i != s.mark || withDeclaration || s.isImplicit) {
			spans = append(spans, d.span(i, i))
		}
	}
	return spans
}

// nameAt returns the index of the mark of the name at an offset, or -1.
func (d *Document) nameAt(offset int) int {
	last := d.analysis.Survey.MarkAt(offset+1) - 1
	for i := last; i >= 0 && d.marks[i].End >= offset; i-- {
		if d.marks[i].IsName {
			return i
		}
	}
	return -1
}

func (d *Document) symbolAt(offset int) (mark int, s *symbol) {
	if mark = d.nameAt(offset); mark >= 0 {
		s = d.meaning[mark]
	}
	return mark, s
}

// span reaches from one mark to another.
func (d *Document) span(first, last int) source.Span {
	return source.Span{Pos: source.Pos{File: d.file, Offset: d.marks[first].Start}, End: d.marks[last].End}
}

// tokens are the marks of a text.
type tokens []syntax.Mark

// text is empty for an index that is out of range.
func (ts tokens) text(i int) string {
	if i < 0 || i >= len(ts) {
		return ""
	}
	return ts[i].Text
}

// is reports whether a token is one of some words.
func (ts tokens) is(i int, words ...string) bool { return slices.Contains(words, ts.text(i)) }

// spell returns the tokens from first up to end on one line, and cuts them short if they are many.
func (ts tokens) spell(first, end int) string {
	const longest = 120
	var b strings.Builder
	for i := first; i < end; i++ {
		if i > first && ts[i].Start > ts[i-1].End {
			b.WriteByte(' ')
		}
		if b.Len() > longest || ts[i].IsOpaque {
			return b.String() + "…"
		}
		b.WriteString(ts[i].Text)
	}
	return strings.TrimSpace(b.String())
}

// opener finds the parenthesis that is open before a token, and counts the commas since.
func (ts tokens) opener(i int) (open, commas int) {
	for depth := 0; i > 0; {
		i--
		switch text := ts[i].Text; {
		case text == ")":
			depth++
		case text == "(" && depth == 0:
			return i, commas
		case text == "(":
			depth--
		case text == "," && depth == 0:
			commas++
		}
	}
	return -1, 0
}
