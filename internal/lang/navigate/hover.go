package navigate

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

// Hover describes the name at Span.
type Hover struct {
	Span source.Span
	// Signature is in the language of the file, and Comment is plain text, which may be empty.
	Signature, Comment string
}

// builtIns describes the names that need no declaration.
var builtIns = map[string]Hover{
	"Object": {Signature: "sort Object", Comment: "The built-in infinite sort, of whatever is given no other."},
	"none":   {Signature: "none", Comment: "No value."},
	"min":    {Signature: "min(t, u)", Comment: "The lesser of two numbers."},
	"max":    {Signature: "max(t, u)", Comment: "The greater of two numbers."},
	"abs":    {Signature: "abs(t)", Comment: "The magnitude of a number."},
	"done":   {Signature: "done", Comment: "The program has ended."},
}

// Hover describes the name at an offset.
func (d *Document) Hover(offset int) (Hover, bool) {
	i, s := d.symbolAt(offset)
	switch {
	case s != nil:
		return Hover{Span: d.span(i, i), Signature: d.signature(s), Comment: d.comment(s)}, true
	case i >= 0 && d.isBuiltIn(i):
		h := builtIns[d.marks[i].Text]
		h.Span = d.span(i, i)
		return h, true
	}
	return Hover{}, false
}

// signature spells a declaration without its body, and with the sorts that were inferred.
func (d *Document) signature(s *symbol) string {
	p := d.parts[s.part]
	switch {
	case s.isFixpoint:
		return d.marks.text(s.mark-1) + " " + s.name
	case s.kind == Variable && d.isBase && !s.isImplicit:
		return "forall " + s.name
	case s.kind == Predicate:
		return "predicate " + s.name + d.blanks(s)
	case s.kind == Constant && d.isBase:
		return "constant " + s.name
	case s.kind == Variable, d.marks[s.mark].IsSkipped:
		return d.sorted(s)
	case s.kind == Constant:
		return "const " + d.sorted(s)
	case s.kind == Param:
		text := d.marks.spell(p.First, p.End)
		if value, ok := d.analysis.Params[s.name]; ok && d.marks.spell(s.mark+2, p.End) != strconv.Itoa(value) {
			text += " // " + strconv.Itoa(value)
		}
		return text
	case s.kind == Sort, s.kind == Rule, s.kind == Property:
		return d.marks.spell(p.First, p.End)
	case s.kind == Action:
		return d.marks.spell(p.First, s.mark) + " " + d.sorted(s)
	}
	return d.marks[p.First].Text + " " + d.sorted(s)
}

// blanks spells the arguments of a predicate's first atom as `(_, _)`.
func (d *Document) blanks(s *symbol) string {
	n := 0
	for i := s.mark + 1; d.marks.text(i) == "(" && n == 0 || d.marks.text(i) == "," && n > 0; i += 2 {
		n++
	}
	if n == 0 {
		return ""
	}
	return "(_" + strings.Repeat(", _", n-1) + ")"
}

// sorted spells a name with its parameters and its sort.
func (d *Document) sorted(s *symbol) string {
	text := s.name
	if len(s.params) > 0 {
		text += "(" + strings.Join(seq.Map(s.params, d.sorted), ", ") + ")"
	}
	if sort := d.sortOf(s); sort != "" {
		text += ": " + sort
	}
	return text
}

// sortOf names the sort of a term, or is empty if that is not known.
func (d *Document) sortOf(s *symbol) string {
	offset, p := d.marks[s.mark].Start, d.parts[s.part]
	inferred := d.analysis.Sorts[offset]
	switch written := d.analysis.Survey.Sorts[offset]; {
	case written != "", d.isBase:
		return written
	case s.kind == Param:
		return "number"
	case s.kind == Constant && d.marks.is(p.First, "sort"):
		return d.marks.text(p.First + 1)
	case s.kind == Constant && !p.IsBroken:
		return "Object"
	case inferred == nil, inferred.Name == "Object" && (p.IsBroken || s.part+1 < len(d.parts) && d.goesOn(s.part+1)):
		return "" // what could not be read might have decided otherwise
	}
	return inferred.Name
}

// comment returns what is written above a declaration or else, if nothing is, at the end of its line.
func (d *Document) comment(s *symbol) string {
	switch {
	case s.kind == Variable && s.isImplicit:
		return "Stands for any formula."
	case s.kind == Variable, s.isImplicit:
		return ""
	}
	first := d.parts[s.part].First
	if s.kind == Constant && d.marks.is(first, "sort") && !d.startsLine(s.mark) {
		return "" // a comment here is about the sort
	} else if d.startsLine(s.mark) {
		return cmp.Or(d.commentAbove(s.mark), d.commentBeside(s.mark), d.commentAbove(first))
	}
	return cmp.Or(d.commentAbove(first), d.commentBeside(s.mark))
}

func (d *Document) startsLine(i int) bool {
	return i == 0 || strings.Contains(d.file.Text[d.marks[i-1].End:d.marks[i].Start], "\n")
}

// commentsBefore returns those between a mark and the one before.
func (d *Document) commentsBefore(i int) []syntax.Comment {
	all := d.analysis.Survey.Comments
	from := func(offset int) int {
		n, _ := slices.BinarySearchFunc(all, offset, func(c syntax.Comment, offset int) int { return cmp.Compare(c.Offset, offset) })
		return n
	}
	if i == 0 {
		return all[:from(d.marks[0].Start)]
	}
	return all[from(d.marks[i-1].End):from(d.marks[i].Start)]
}

func (d *Document) commentAbove(i int) string {
	comments, below := d.commentsBefore(i), d.marks[i].Start
	n := len(comments)
	for n > 0 && comments[n-1].StartsLine && strings.Count(d.file.Text[comments[n-1].End:below], "\n") <= 1 {
		n, below = n-1, comments[n-1].Offset
	}
	return prose(comments[n:])
}

func (d *Document) commentBeside(i int) string {
	const farthest = 60 // tokens, so that a list on one endless line takes linear time
	for next := i + 1; next < min(len(d.marks), i+farthest); next++ {
		if d.startsLine(next) || next == len(d.marks)-1 {
			if comments := d.commentsBefore(next); len(comments) > 0 && !comments[0].StartsLine {
				return prose(comments[:1])
			}
			break
		}
	}
	return ""
}

// prose takes the delimiters and the indentation off comments.
func prose(comments []syntax.Comment) string {
	var lines []string
	for _, c := range comments {
		text, isLine := strings.CutPrefix(c.Text, "//")
		if !isLine {
			text = strings.TrimSuffix(c.Text[len("/*"):], "*/")
		}
		for line := range strings.SplitSeq(text, "\n") {
			if line = strings.TrimSpace(line); !isLine {
				line = strings.TrimSpace(strings.TrimPrefix(line, "*"))
			}
			lines = append(lines, line)
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
