package agent

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

// A reader who takes a drawn move and renames as told has the facts that the target shows.
func TestDrawnMovesLeadWhereTheySay(t *testing.T) {
	eachSample(t, func(t *testing.T, s *sample) {
		drawing := must.Get(s.Graph(t.Context(), false, 6, upTo(6)))(t).Drawing
		if drawing == nil || len(s.initial.Names) > 0 {
			return
		}
		beliefs := map[int]theory.Belief{0: s.initial}
		for from, state := range drawing.States {
			b, isReached := beliefs[from]
			for i := 0; isReached && i < len(state.Moves); i++ {
				drawn := state.Moves[i]
				move, _, err := s.Step(drawn.Action)
				if err != nil {
					t.Fatal(err)
				}
				outcomes, _, err := s.semantics.Do(b, move)
				if err != nil {
					t.Fatal(err)
				}
				for _, o := range drawn.Outcomes {
					if o.To == result.NotDrawn || strings.Contains(o.Which, "#") { // a sensed name may be any new one
						continue
					}
					j := slices.IndexFunc(outcomes, func(plain reference.Outcome) bool { return describe.Observation(plain.Sensed).After("") == o.Which })
					if j < 0 {
						t.Fatalf("state %d has no step %s%s", from, drawn.Action, o.Which)
					}
					reached := renamedAs(outcomes[j].Belief, o.Renaming)
					if got, want := namedFacts(describe.Belief(reached)), namedFacts(drawing.States[o.To].Belief); !maps.Equal(got, want) {
						t.Fatalf("from state %d, %s%s with %v gives %v, not %v", from, drawn.Action, o.Which, o.Renaming, got, want)
					}
					beliefs[o.To] = reached
				}
			}
		}
	})
}

func renamedAs(b theory.Belief, spelt map[string]string) theory.Belief {
	renaming := reference.Renaming{}
	for _, name := range b.Names {
		if index, err := strconv.Atoi(strings.TrimPrefix(spelt[name.String()], "#")); err == nil {
			renaming[name] = theory.Object{Sort: name.Sort, Kind: theory.Named, Index: index}
		}
	}
	return reference.Rename(b, renaming)
}

// namedFacts says of each possible fact whether it is known. Unknown individuals have no fixed numbers, and are left out.
func namedFacts(b result.Belief) map[string]bool {
	facts := map[string]bool{}
	for _, fact := range slices.Concat(b.Known, b.Unsure, slices.Concat(b.Alternatives...)) {
		if !strings.Contains(fact, "?") {
			facts[fact] = slices.Contains(b.Known, fact)
		}
	}
	return facts
}

func TestADrawingCountsTheMovesThatItLeavesOut(t *testing.T) {
	m := load(t, "fluent On(n: 1..300)\naction set(n: 1..300) { pre !On(_) add On(n) }\ninit On = {}")
	for drawn, listed := range map[int]int{5: 100, 200: 199} {
		start := must.Get(m.Graph(t.Context(), false, drawn, upTo(1000)))(t).Drawing.First(3).States[0]
		if len(start.Moves) != listed || start.Omitted != 300-listed || !start.Open {
			t.Errorf("with %d states drawn, %d moves are listed and %d left out", drawn, len(start.Moves), start.Omitted)
		}
		if near, far := start.Moves[1].Outcomes[0].To, start.Moves[2].Outcomes[0].To; near != 2 || far != result.NotDrawn {
			t.Errorf("moves lead to %d and %d", near, far)
		}
	}
}
