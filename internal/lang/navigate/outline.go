package navigate

import (
	"cmp"
	"slices"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

// Heading is an entry of the outline. Its Span holds its NameSpan and the spans of its Children.
type Heading struct {
	Name, Detail   string
	Kind           Kind
	Span, NameSpan source.Span
	Children       []Heading
}

// Outline lists the declarations, in the order of the text. The children of a sort are its members, and those of anything
// else its parameters.
func (d *Document) Outline() (headings []Heading) {
	rest := d.declared
	for part, p := range d.parts {
		var named []*symbol
		for ; len(rest) > 0 && rest[0].part == part; rest = rest[1:] {
			if s := rest[0]; s.kind != Variable && !s.isImplicit {
				named = append(named, s)
			}
		}
		switch {
		case len(named) == 0 && d.isStray(part):
		case len(named) == 0:
			headings = append(headings, d.section(p))
		case named[0].kind == Sort:
			h := d.heading(named[0], p.First, p.End-1)
			h.Children = seq.Map(named[1:], d.leaf)
			headings = append(headings, h)
		case len(named) == 1:
			headings = append(headings, d.heading(named[0], p.First, p.End-1))
		default:
			for n, s := range named {
				last := p.End - 1
				if n+1 < len(named) {
					last = max(named[n+1].mark-2, s.mark) // before the comma
				}
				headings = append(headings, d.heading(s, s.mark, last))
			}
		}
	}
	return headings
}

// Properties lists the headings of the properties.
func (d *Document) Properties() (headings []Heading) {
	for _, s := range d.declared {
		if p := d.parts[s.part]; s.kind == Property {
			headings = append(headings, d.heading(s, p.First, p.End-1))
		}
	}
	return headings
}

func (d *Document) heading(s *symbol, first, last int) Heading {
	return Heading{
		Name: s.name, Detail: d.signature(s), Kind: s.kind, Span: d.span(first, last), NameSpan: d.span(s.mark, s.mark),
		Children: seq.Map(s.params, d.leaf),
	}
}

func (d *Document) leaf(s *symbol) Heading {
	span := d.span(s.mark, s.mark)
	return Heading{Name: s.name, Detail: d.sortOf(s), Kind: s.kind, Span: span, NameSpan: span}
}

// section is the heading of a declaration that declares no name.
func (d *Document) section(p syntax.Part) Heading {
	end := p.End
	switch first := &d.marks[p.First]; {
	case first.IsName:
	case first.Text == "init", first.Text == "goal":
		end = p.First + 1
	case first.Text == "next":
		end = min(p.First+2, end)
	}
	return Heading{
		Name: d.marks.spell(p.First, end), Detail: d.marks.spell(end, p.End), Kind: Section,
		Span: d.span(p.First, p.End-1), NameSpan: d.span(p.First, end-1),
	}
}

// partAt returns the index of the last part that starts at a mark or before it, or -1.
func (d *Document) partAt(mark int) int {
	i, _ := slices.BinarySearchFunc(d.parts, mark+1, func(p syntax.Part, mark int) int { return cmp.Compare(p.First, mark) })
	return i - 1
}

// headOf returns the first of the parts into which errors have cut a declaration.
func (d *Document) headOf(part int) int {
	for part > 0 && d.goesOn(part) {
		part--
	}
	return part
}
