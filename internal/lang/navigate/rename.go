package navigate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/support/source"
)

// PrepareRename returns the name at an offset, or an error that tells the user why it cannot be renamed.
func (d *Document) PrepareRename(offset int) (source.Span, error) {
	i, s := d.symbolAt(offset)
	switch {
	case i < 0:
		return source.Span{}, errors.New("there is no name here")
	case s == nil && (d.isBuiltIn(i) || d.marks[i].Role == syntax.AReasoner):
		return source.Span{}, fmt.Errorf("`%s` is built in", d.marks[i].Text)
	case s == nil:
		return source.Span{}, fmt.Errorf("`%s` is not declared", d.marks[i].Text)
	}
	for j := range d.marks {
		if d.mayHide(j, s) {
			return source.Span{}, fmt.Errorf("an error leaves it unclear whether line %d uses `%s`; mend that first", d.line(j), s.name)
		}
	}
	return d.span(i, i), nil
}

// mayHide reports whether a mark may or may not be, or hold, a use of a symbol.
func (d *Document) mayHide(i int, s *symbol) bool {
	m := &d.marks[i]
	switch {
	case m.IsOpaque:
		isReached := s.kind != Variable || s.mark < i && d.headOf(d.partAt(i)) == d.headOf(s.part)
		return isReached && slices.Contains(strings.FieldsFunc(m.Text, func(r rune) bool { return !syntax.InWord(r) }), s.name)
	case m.Text != s.name || d.meaning[i] != nil:
		return m.Text == s.name && slices.Contains(d.doubts[i], s)
	case !m.IsName: // an error can make a keyword of a name
		return d.parts[d.partAt(i)].IsBroken
	}
	// The name has no known meaning. A broken head may have made a parameter of what should be the next fluent.
	home := d.parts[s.part]
	return s.kind != Variable && (m.IsSkipped || home.IsBroken) || home.IsBroken && d.marks.is(home.First, "fluent", "rigid")
}

// Rename returns the spans to replace by a new name, in the order of the text, or an error for the user.
//
// It knows few rules of its own about names. It reads the text as it would be, and refuses unless each token is read as
// before, each name has the same declaration, and there is no new error.
func (d *Document) Rename(offset int, name string) ([]source.Span, error) {
	if _, err := d.PrepareRename(offset); err != nil {
		return nil, err
	}
	_, s := d.symbolAt(offset)
	switch name = source.Plain(name); {
	case !syntax.IsName(name):
		return nil, fmt.Errorf("`%s` is not a name, which starts with a letter and goes on with letters, digits and `_`", name)
	case syntax.IsReserved(name) && (!d.isBase || s.isFixpoint || slices.Contains(reservedInBase, name)):
		return nil, fmt.Errorf("`%s` is a reserved word", name)
	case s.kind == Rule && syntax.IsBuiltInRule(name):
		return nil, fmt.Errorf("`%s` is a built-in rule", name)
	}
	spans := d.References(offset, true)
	if err := d.compare(d.replaced(spans, name), name); err != nil {
		return nil, err
	}
	return spans, nil
}

var reservedInBase = []string{"not", "and", "or", "true", "false", "forall", "exists"}

func (d *Document) replaced(spans []source.Span, name string) *Document {
	var b strings.Builder
	end := 0
	for _, span := range spans {
		b.WriteString(d.file.Text[end:span.Offset] + name)
		end = span.End
	}
	b.WriteString(d.file.Text[end:])
	file := &source.File{Name: d.file.Name, Text: b.String()}
	if d.isBase {
		return Base(file)
	}
	return Theory(file)
}

// compare explains the first way in which a text means something else after a renaming.
func (d *Document) compare(after *Document, name string) error {
	for i := range d.marks {
		if i == len(after.marks) || d.marks[i].IsName != after.marks[i].IsName || d.marks[i].IsSkipped != after.marks[i].IsSkipped {
			return fmt.Errorf("`%s` would be read as a keyword on line %d", name, d.line(i))
		}
	}
	for _, s := range after.declared {
		if was := d.meaning[s.mark]; s.rival != nil && (was == nil || markOf(was.rival) != s.rival.mark) && s.name == name {
			other := s.rival
			if d.marks[other.mark].Text != name {
				other = s
			}
			return fmt.Errorf("`%s` is already declared on line %d", name, d.line(other.mark))
		}
	}
	for i, s := range d.meaning {
		if markOf(s) != markOf(after.meaning[i]) || len(after.doubts[i]) > len(d.doubts[i]) {
			return fmt.Errorf("`%s` is taken: the name on line %d would change its meaning", name, d.line(i))
		}
	}
	if had, has := faults(d.Err()), faults(after.Err()); len(has) > len(had) {
		isNew := func(e *source.Error) bool {
			return !slices.ContainsFunc(had, func(old *source.Error) bool { return old.Line == e.Line })
		}
		return errors.New(has[max(slices.IndexFunc(has, isNew), 0)].Message)
	}
	return nil
}

func markOf(s *symbol) int {
	if s == nil {
		return -1
	}
	return s.mark
}

func faults(err error) source.Errors {
	all, _ := errors.AsType[source.Errors](err)
	return all
}

func (d *Document) line(mark int) int { return d.span(mark, mark).Line() }
