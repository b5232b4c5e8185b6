package temporal_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"testing"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/testkit/must"
)

func TestAgreesWithNaiveSemantics(t *testing.T) {
	eachCase(3000, 20, func(seed int, _ *rand.Rand, sys system, f formula) {
		want, g := naive{sys: sys, env: map[formula][]bool{}}.eval(f), sys.graph()
		for _, g.Exact = range []bool{true, false} {
			result := check(t, f, g)
			for s := 1; s < len(sys); s++ {
				if got := result.At(space.State(s)); got != property.Definite(want[s]) {
					t.Fatalf("seed %d, exact %v: %v is %v in state %d", seed, g.Exact, f, got, s)
				}
			}
		}
	})
}

func TestDefiniteVerdictsSurviveCompletion(t *testing.T) {
	definite, total := 0, 0
	eachCase(4000, 20, func(seed int, rng *rand.Rand, sys system, f formula) {
		blurred, unexpanded := blur(rng, sys), len(sys)
		if rng.IntN(3) == 0 {
			unexpanded = rng.IntN(len(sys))
		}
		g := blurred.graphBefore(unexpanded)
		whole, partial := check(t, f, sys.graph()), check(t, f, g)
		for s := space.State(1); int(s) < len(sys); s++ {
			total++
			if got := partial.At(s); got != property.Unknown {
				definite++
				if got != whole.At(s) {
					t.Fatalf("seed %d: %v is %v in state %d, but not in a completion", seed, f, got, s)
				}
			}
		}
	})
	if definite < total/2 {
		t.Errorf("only %d of %d verdicts are definite", definite, total)
	}
}

// ladder is a chain in which every other state has p0 and the rest may idle. Only the last has p1.
// It takes Büchi algorithms that peel off one rung at a time quadratic time.
func ladder(n int) system {
	sys := make(system, n+1)
	for s := 1; s <= n; s++ {
		idles := (n-s)%2 == 0
		sys[s].atoms = []property.Truth{property.Definite(!idles), property.Definite(s == n)}
		if idles {
			sys[s].moves = append(sys[s].moves, to(s))
		}
		if s < n {
			sys[s].moves = append(sys[s].moves, to(s+1))
		}
	}
	return sys
}

func TestLongChains(t *testing.T) {
	const n = 50_000
	g := ladder(n).graph()
	for _, test := range []struct {
		f     formula
		want  property.Truth
		nodes int
	}{
		{apply(atom(1), property.SomePath, property.Finally), property.Yes, n},
		{apply(atom(1), property.AllPaths, property.Finally), property.No, 2},
		{apply(atom(0), property.SomePath, property.Globally, property.Finally), property.No, 1},
		{apply(atom(1), property.SomePath, property.Globally, property.Finally), property.Yes, n},
		{apply(atom(1), property.Ensure), property.Yes, 1},
	} {
		result := check(t, test.f, g)
		if got, nodes := result.At(1), len(prove(t, result, 1, usual).Nodes); got != test.want || nodes != test.nodes {
			t.Errorf("%v is %v by %d nodes, want %v by %d", test.f, got, nodes, test.want, test.nodes)
		}
	}
}

func TestStopsWhenCancelled(t *testing.T) {
	checker := temporal.Compile(apply(atom(1), property.SomePath, property.Finally))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := checker.Check(ctx, temporal.NewModel(ladder(10).graph())); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// switches has a state for each setting of n bits, and a move that flips each. A bit can be set only while the one
// before it is, and that move is under strong fairness. Atom 0 is the last bit.
func switches(n int) (*space.Graph, temporal.Environment) {
	states := 1 + 1<<n
	g := &space.Graph{States: states, Exact: true, Holds: []bitset.Set{bitset.New(states)}, Fails: []bitset.Set{bitset.New(states)}}
	var env temporal.Environment
	var setting []space.Mark
	for bit := range n {
		env.Fairness = append(env.Fairness, temporal.Requirement{Pattern: bit, Strong: true})
		setting = append(setting, g.Mark(space.Label{Patterns: []int{bit}}))
	}
	for bits := range 1 << n {
		if bits>>(n-1) == 1 {
			g.Holds[0].Add(1 + bits)
		} else {
			g.Fails[0].Add(1 + bits)
		}
		var targets []space.State
		var marks []space.Mark
		for bit := range n {
			switch other := space.State(1 + (bits ^ 1<<bit)); {
			case bits>>bit&1 == 1:
				targets, marks = append(targets, other), append(marks, 0)
			case bit == 0 || bits>>(bit-1)&1 == 1:
				targets, marks = append(targets, other), append(marks, setting[bit])
			}
		}
		g.Append(targets, marks)
	}
	return g, env
}

// Each requirement comes into play only once the states that enable the next are gone.
func TestAChainOfStrongRequirements(t *testing.T) {
	const n = 17
	g, env := switches(n)
	f := apply(atom(0), property.AllPaths, property.Globally, property.AllPaths, property.Finally)
	if got := must.Get(temporal.CompileIn(f, env).Check(t.Context(), temporal.NewModel(g)))(t).At(1); got != property.Yes {
		t.Errorf("%v is %v", f, got)
	}
	env.Fairness[n-1].Strong = false
	proof := prove(t, must.Get(temporal.CompileIn(f, env).Check(t.Context(), temporal.NewModel(g)))(t), 1, usual)
	if proof.Holds || len(proof.Nodes) > 3*n {
		t.Errorf("with one weak requirement, %v is %v by %d nodes", f, proof.Holds, len(proof.Nodes))
	}
}

// BenchmarkLargeGraph includes the predecessor index in every check.
func BenchmarkLargeGraph(b *testing.B) {
	const n = 1_300_000
	rng := rand.New(rand.NewPCG(1, 1))
	g := &space.Graph{States: n + 1, Exact: true}
	for range 3 {
		g.Holds, g.Fails = append(g.Holds, bitset.New(n+1)), append(g.Fails, bitset.New(n+1))
	}
	for s := 1; s <= n; s++ {
		for a, holds := range [...]bool{s%1000 == 0, s == n, true} {
			if holds {
				g.Holds[a].Add(s)
			} else {
				g.Fails[a].Add(s)
			}
		}
		targets := []space.State{space.State(s%n + 1)}
		for range 11 {
			targets = append(targets, space.State(1+(s+rng.IntN(n/10))%n))
		}
		g.Append(targets, make([]space.Mark, len(targets)))
	}
	for _, f := range []formula{
		apply(join(property.And, atom(0), apply(atom(1), property.Finally)), property.SomePath, property.Finally),
		apply(join(property.Implies, atom(0), apply(atom(1), property.Diamond)), property.AllPaths, property.Globally),
		apply(atom(1), property.AllPaths, property.Globally, property.SomePath, property.Finally),
		apply(atom(2), property.AllPaths, property.Globally),
		apply(atom(1), property.AllPaths, property.Finally),
		apply(atom(1), property.SomePath, property.Globally, property.Finally),
	} {
		b.Run("check "+f.String(), func(b *testing.B) {
			for b.Loop() {
				check(b, f, g)
			}
		})
		b.Run("prove "+f.String(), func(b *testing.B) {
			result := check(b, f, g)
			for b.Loop() {
				prove(b, result, 1, usual)
			}
		})
	}
}

func BenchmarkStrongFairness(b *testing.B) {
	g, env := switches(20)
	checker := temporal.CompileIn(apply(atom(0), property.AllPaths, property.Globally, property.AllPaths, property.Finally), env)
	for b.Loop() {
		must.Get(checker.Check(b.Context(), temporal.NewModel(g)))(b)
	}
}
