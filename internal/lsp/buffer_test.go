package lsp

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestPositionsAreClamped(t *testing.T) {
	b := newBuffer("a😀b\r\nc\rd\n\u2028e")
	for p, rest := range map[position]string{
		{Line: 0, Character: 3}:  "b\r\n",
		{Line: 0, Character: 2}:  "😀",
		{Line: 0, Character: 99}: "\r\nc",
		{Line: 1, Character: 99}: "\rd",
		{Line: 2, Character: -1}: "d",
		{Line: 3, Character: 1}:  "e",
		{Line: -1, Character: 2}: "a",
	} {
		if got := b.text[b.offset(p):]; !strings.HasPrefix(got, rest) {
			t.Errorf("%+v is before %q, want %q", p, got, rest)
		}
	}
	if got := b.offset(position{Line: 4}); got != len(b.text) {
		t.Errorf("a line past the end is at %d", got)
	}
}

func TestEditsGiveTheWantedText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func() (s string) {
		for range random.IntN(7) {
			s += []string{"a", "😀", "\n", "\n", "\r\n", "\r"}[random.IntN(6)]
		}
		return s
	}
	for range 2000 {
		from, to := text(), text()
		d := &tab{client: &client{t: t}, textDocument: textDocument{Text: from}}
		edits, b := newBuffer(from).editsTo(newBuffer(to)), newBuffer(from)
		for _, e := range edits {
			b = b.edited(contentChange{Range: &e.Range, Text: e.NewText})
		}
		if got := d.after(edits); got != to || b.text != to {
			t.Fatalf("%+v make %q into %q and %q, want %q", edits, from, got, b.text, to)
		}
	}
}
