package source

import (
	"sort"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Alignment relates the offsets in a text as it was typed to those in the text that was read from it.
type Alignment struct {
	respellings []respelling // in the order of the text
	typedSize   int
}

// respelling is a stretch that differs between the two texts.
type respelling struct{ typed, read stretch }

type stretch struct{ start, end int }

// Align compares a text with what Decode made of it. Any part of that may have been left Exact.
func Align(typed, read string) Alignment {
	a := Alignment{typedSize: len(typed)}
	if typed == read {
		return a
	}
	t := len(typed) - len(strings.TrimPrefix(typed, "\ufeff")) // even Exact text has lost its byte order mark
	a.respellings = []respelling{{typed: stretch{end: t}}}
	for r := 0; t < len(typed); {
		before := firstCluster(typed[t:])
		after := before
		if !strings.HasPrefix(read[r:], before) {
			after = Plain(lineEnds.Replace(before))
			_, same := utf8.DecodeRuneInString(before)
			if !strings.HasPrefix(after, before[:same]) {
				same = 0
			}
			end := min(r+len(after), len(read))
			a.respellings = append(a.respellings, respelling{
				typed: stretch{start: t + same, end: t + len(before)},
				read:  stretch{start: min(r+same, end), end: end},
			})
		}
		t, r = t+len(before), min(r+len(after), len(read))
	}
	return a
}

// firstCluster returns the least start of a text that is respelt in the same way whatever follows it.
func firstCluster(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	if strings.HasPrefix(text, "\r\n") {
		return text[:2]
	}
	for size < len(text) && text[size] >= utf8.RuneSelf {
		_, next := utf8.DecodeRuneInString(text[size:])
		if norm.NFC.PropertiesString(text[size:]).BoundaryBefore() && typesetting.Replace(text[size:size+next]) != "" {
			break
		}
		size += next
	}
	return text[:size]
}

// Read returns the offset that a typed one became. One inside a respelt character goes to its start.
func (a Alignment) Read(typed int) int {
	r := a.last(func(r respelling) bool { return r.typed.start <= typed })
	if typed < r.typed.end {
		return r.read.start
	}
	return r.read.end + typed - r.typed.end
}

// Typed returns the least stretch that was typed for one that was read.
func (a Alignment) Typed(start, end int) (typedStart, typedEnd int) {
	first := a.last(func(r respelling) bool { return r.read.start <= start })
	typedStart = first.typed.end + start - first.read.end
	if start < first.read.end {
		typedStart = first.typed.start
	}
	last := a.last(func(r respelling) bool { return r.read.start < end })
	typedEnd = last.typed.end + max(end-last.read.end, 0)
	return min(typedStart, a.typedSize), min(max(typedStart, typedEnd), a.typedSize)
}

// last returns the last respelling that is early enough, or else an empty one at the start.
func (a Alignment) last(isEarly func(respelling) bool) respelling {
	if i := sort.Search(len(a.respellings), func(i int) bool { return !isEarly(a.respellings[i]) }); i > 0 {
		return a.respellings[i-1]
	}
	return respelling{}
}
