package source

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestAlignFindsAWordInAnyNoise(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"e", " ", "\n", "\r", "\r\n", "\u0301", "\u0323", "\u200b", "\ufeff", "\u00a0", "\u2028", "ﬃ", "😀", "\u212b", "\u1100", "\u1161", "\u11a8"}
	noise := func() (text string) {
		for range random.IntN(8) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 3000 {
		typed := noise() + "<ﬁe\u0301>" + noise()
		plain, err := Decode("", []byte(typed))
		if err != nil {
			t.Fatal(err)
		}
		for _, read := range []string{plain.Text, plain.Exact().Text} {
			a := Align(typed, read)
			from, to := strings.Index(read, "<"), strings.Index(read, ">")
			if start, end := a.Typed(from, to); typed[start:end] != "<ﬁe\u0301" || a.Read(start) != from || a.Read(end) != to {
				t.Fatalf("in %+q, read as %+q, the word is %+q, at %d to %d", typed, read, typed[start:end], a.Read(start), a.Read(end))
			}
		}
	}
}
