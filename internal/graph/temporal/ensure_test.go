package temporal_test

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/testkit/must"
)

func checkAsGame(t *testing.T, f formula, g *space.Graph) *temporal.Result {
	t.Helper()
	return must.Get(temporal.CompileIn(f, temporal.Environment{Events: true}).Check(t.Context(), temporal.NewModel(g)))(t)
}

// If no event ever happens, the game comes to the fixpoint, on partial graphs too.
func TestEnsureAsAGameAgreesWithItsFixpoint(t *testing.T) {
	eachCase(1500, 20, func(seed int, rng *rand.Rand, sys system, goal formula) {
		f := apply(goal, property.Ensure)
		whole := check(t, f, sys.graph())
		exact, g := checkAsGame(t, f, sys.graph()), sys.graphBefore(1+rng.IntN(len(sys)))
		partial := checkAsGame(t, f, g)
		simple := apply(atom(0), property.Ensure)
		byGame, byFixpoint := checkAsGame(t, simple, g), check(t, simple, g)
		for s := space.State(1); int(s) < len(sys); s++ {
			if want, got := whole.At(s), partial.At(s); exact.At(s) != want || got != property.Unknown && got != want {
				t.Fatalf("seed %d: %v is %v in state %d, and %v on a part; want %v", seed, f, exact.At(s), s, got, want)
			}
			if got, want := byGame.At(s), byFixpoint.At(s); got != want {
				t.Fatalf("seed %d: %v is %v in state %d of a part, want %v", seed, simple, got, s, want)
			}
		}
	})
}

func TestStrategiesOfGamesAreAsShallowAsThoseOfTheFixpoint(t *testing.T) {
	f, roomy := apply(atom(0), property.Ensure), temporal.Options{MaxNodes: 100}
	eachCase(1000, 20, func(seed int, _ *rand.Rand, sys system, _ formula) {
		byGame, byFixpoint := checkAsGame(t, f, sys.graph()), check(t, f, sys.graph())
		for s := 1; s < len(sys); s++ {
			proof := prove(t, byGame, s, roomy)
			if proof.Holds && depth(proof, 0) != depth(prove(t, byFixpoint, s, roomy), 0) {
				t.Fatalf("seed %d: the strategy from state %d is %+v", seed, s, proof)
			}
			if !proof.Holds || len(proof.Nodes) > 1 {
				claim := []temporal.Claim{{Formula: f, Holds: proof.Holds}}
				if short := prove(t, byGame, s, temporal.Options{MaxNodes: 1}); len(short.Nodes) != 1 || !reflect.DeepEqual(short.Nodes[0].Claims, claim) {
					t.Fatalf("seed %d: with no room, the proof from state %d is %+v", seed, s, short)
				}
			}
		}
	})
}
