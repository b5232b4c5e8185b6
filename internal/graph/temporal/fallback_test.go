package temporal_test

import (
	"errors"
	"testing"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/limit"
)

func TestFairPathsFollowMovesWithNoSureOutcome(t *testing.T) {
	labels := func(atom int) []property.Truth { return clique(3)[atom+1].atoms }
	either := move{outcomes: []outcome{{to: 2, mark: space.MayOutcome}, {to: 3, mark: space.MayOutcome}}}
	g := system{
		1: {atoms: labels(0), moves: []move{either}},
		2: {atoms: labels(1), moves: []move{to(4)}},
		3: {atoms: labels(1), moves: []move{to(4)}},
		4: {atoms: labels(2), moves: []move{to(1)}},
	}.graph()
	g.Roots = []space.State{1}
	f := apply(conjoin(3, func(i int) formula { return often(atom(i)) }), property.SomePath)
	if got := search(t, f, g).At(1); got != property.Unknown {
		t.Fatalf("a search alone finds %v, so the fallback is not tested", got)
	}
	for f, want := range map[formula]bool{f: true, not(f): false} {
		proof := prove(t, check(t, f, g), 1, usual)
		if proof.Holds != want || len(proof.Nodes[0].Steps[0].Moves[0].Outcomes) != 2 {
			t.Errorf("%v is %v, by %+v", f, proof.Holds, proof.Nodes)
		}
	}
}

func TestAutomataTakeOverFromAProductPastItsLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("it fills a product of a million pairs")
	}
	const n, delay = 1024, 11
	sys := make(system, n+1) // a ring, on which a path may choose whether atom 0 holds next
	for s := range n {
		sys[s+1].atoms = []property.Truth{property.Definite(s%2 == 0), property.Yes}
		sys[s+1].moves = []move{to(1 + (s+2)%n), to(1 + (s+3)%n)}
	}
	later := atom(1)
	for range delay {
		later = apply(later, property.Next)
	}
	f := apply(implies(atom(0), later), property.SomePath, property.Globally)
	_, err := temporal.CompileToSearches(f, temporal.Environment{}).Check(t.Context(), temporal.NewModel(sys.graph()))
	if _, isLimit := errors.AsType[limit.Reached](err); !isLimit {
		t.Fatalf("a search alone ends with %v, so the fallback is not tested", err)
	}
	if proof := prove(t, check(t, f, sys.graph()), 1, usual); !proof.Holds {
		t.Errorf("%v is refuted", f)
	}
}
