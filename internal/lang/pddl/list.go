package pddl

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/support/source"
)

// maxNesting lets the text of the theory be read back, though it may spend three levels on one list.
const maxNesting = syntax.MaxNesting / 4

// node is a word in lower case, or a list in parentheses.
type node struct {
	span  source.Span
	word  string // empty for a list
	items []node
}

func (n node) isList() bool { return n.word == "" }

// head returns the word that a list starts with, if there is one.
func (n node) head() string {
	if len(n.items) == 0 {
		return ""
	}
	return n.items[0].word
}

func (n node) mentions(word string) bool {
	return n.word == word || slices.ContainsFunc(n.items, func(item node) bool { return item.mentions(word) })
}

// String abbreviates n for a message.
func (n node) String() string {
	switch {
	case !n.isList():
		return n.word
	case len(n.items) == 0:
		return "()"
	case n.head() == "":
		return "a list of lists"
	}
	return "(" + n.head() + " …)"
}

// lists parses a stretch of a file, and reports whether its parentheses are sound.
func (r *reader) lists(file *source.File, start, end int) ([]node, bool) {
	// The items of the open lists share one stack, so that each list is allocated once, at its size.
	var stack []node
	var open []int // the place of each open list in the stack, before its items
	closeLast := func(end int) {
		at := open[len(open)-1]
		stack[at].span.End, stack[at].items = end, slices.Clone(stack[at+1:])
		stack, open = stack[:at+1], open[:len(open)-1]
	}
	for at := start; at < end; {
		rest, pos := file.Text[at:end], source.Pos{File: file, Offset: at}
		c, size := utf8.DecodeRuneInString(rest)
		switch {
		case unicode.IsSpace(c):
		case c == ';':
			comment, _, _ := strings.Cut(rest, "\n")
			size = len(comment)
		case c == '(' && len(open) == maxNesting:
			r.errs.Errorf(pos, "parentheses nest more than %d deep", maxNesting)
			return nil, false
		case c == '(':
			open, stack = append(open, len(stack)), append(stack, node{span: source.Span{Pos: pos}})
		case c == ')' && len(open) == 0:
			r.errs.Errorf(pos, "this ) closes nothing").WithHint("it is one too many, or an earlier one is")
			return nil, false
		case c == ')':
			closeLast(at + size)
		default:
			var word string
			word, size = firstWord(rest)
			stack = append(stack, node{span: source.Span{Pos: pos, End: at + size}, word: word})
		}
		at += size
	}
	if len(open) > 0 {
		closeLast(end)
		r.errs.Errorf(unclosed(stack[len(stack)-1]).span.Pos, "this ( is never closed")
		return nil, false
	}
	return stack, true
}

// firstWord returns the word that text starts with, in lower case, and its size as written.
func firstWord(text string) (word string, size int) {
	isASCII := true
	for i, c := range text {
		if i > 0 && (c == '(' || c == ')' || c == ';' || c == '?' || unicode.IsSpace(c)) {
			text = text[:i]
			break
		}
		isASCII = isASCII && c < utf8.RuneSelf
	}
	if isASCII {
		return strings.ToLower(text), len(text)
	}
	return strings.ToLower(strings.Map(source.Lookalike, text)), len(text)
}

// unclosed finds the likely culprit in a list that the text ends in: the section that swallowed the next.
func unclosed(list node) node {
	for _, item := range list.items {
		if isSection(item) && holdsSection(item) {
			return item
		}
	}
	return list
}

func isSection(n node) bool { return strings.HasPrefix(n.head(), ":") }

func holdsSection(n node) bool {
	return slices.ContainsFunc(n.items, func(item node) bool { return isSection(item) || holdsSection(item) })
}
