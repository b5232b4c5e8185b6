package theory_test

import (
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/testkit/testtheory"
)

func TestClosedSortsHaveOnlyTheirConstants(t *testing.T) {
	for sorts, want := range map[string]int{"x: Item, y: Item": 4, "x: Key, y: Item": 0, "x: Item, y: Key": 0} {
		th := testtheory.Parse(t, "sort Item  sort Key  const A, B: Item  fluent P("+sorts+")  init P = {}  goal count(P) % 3 = 1")
		_, goal := th.Closed(th.Goal)
		counts := 0
		for term := range theory.TermsOf(goal) {
			if count, ok := term.(*theory.Count); ok {
				if counts++; theory.Values(count) != (theory.Interval{High: want}) {
					t.Errorf("P(%s) has %v tuples, want up to %d", sorts, theory.Values(count), want)
				}
			}
		}
		if counts != 1 {
			t.Errorf("the goal has %d counts", counts)
		}
	}
}
