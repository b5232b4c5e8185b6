package lsp

import (
	"sort"
	"strings"
	"unicode/utf16"

	"ken.example/ken/internal/support/source"
)

// buffer is a text as the editor has it.
type buffer struct {
	text   string
	starts []int // of the lines, which end in LF, CRLF or CR
}

func newBuffer(text string) buffer {
	starts := make([]int, 1, 1+strings.Count(text, "\n"))
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i:], "\r\n") {
			starts = append(starts, i+1)
		}
	}
	return buffer{text: text, starts: starts}
}

func (b buffer) wholeLine(n int) string {
	if n+1 == len(b.starts) {
		return b.text[b.starts[n]:]
	}
	return b.text[b.starts[n]:b.starts[n+1]]
}

// line returns a line without its end.
func (b buffer) line(n int) string { return strings.TrimRight(b.wholeLine(n), "\r\n") }

// offset takes a position past the end of its line, or of the text, as that end.
func (b buffer) offset(p position) int {
	if p.Line < 0 {
		return 0
	} else if p.Line >= len(b.starts) {
		return len(b.text)
	}
	line, units := b.line(p.Line), 0
	for i, r := range line {
		if units += utf16.RuneLen(r); units > p.Character {
			return b.starts[p.Line] + i
		}
	}
	return b.starts[p.Line] + len(line)
}

func (b buffer) position(offset int) position {
	p := position{Line: sort.SearchInts(b.starts, offset+1) - 1}
	line := b.line(p.Line)
	for _, r := range line[:min(offset-b.starts[p.Line], len(line))] {
		p.Character += utf16.RuneLen(r)
	}
	return p
}

func (b buffer) between(start, end int) textRange {
	return textRange{Start: b.position(start), End: b.position(end)}
}

func (b buffer) edited(change contentChange) buffer {
	if change.Range == nil {
		return newBuffer(change.Text)
	}
	start, end := b.offset(change.Range.Start), b.offset(change.Range.End)
	return newBuffer(b.text[:min(start, end)] + change.Text + b.text[max(start, end):])
}

// reading relates a buffer to the text that one of Ken's readers made of it, whose offsets differ.
type reading struct {
	buffer    buffer
	alignment source.Alignment
}

func (b buffer) readAs(file *source.File) reading {
	return reading{buffer: b, alignment: source.Align(b.text, file.Text)}
}

func (r reading) offset(p position) int { return r.alignment.Read(r.buffer.offset(p)) }

func (r reading) between(start, end int) textRange {
	return r.buffer.between(r.alignment.Typed(start, end))
}
