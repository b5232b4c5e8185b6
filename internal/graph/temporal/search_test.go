package temporal_test

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/testkit/must"
)

func often(f formula) formula   { return apply(f, property.Globally, property.Finally) }
func settles(f formula) formula { return apply(f, property.Finally, property.Globally) }
func not(f formula) formula     { return apply(f, property.Not) }

func implies(a, b formula) formula { return join(property.Implies, a, b) }

func responds(p, q formula) formula {
	return apply(implies(p, apply(q, property.Finally)), property.Globally)
}

// assumptions are the usual ways to write fairness and responses.
var assumptions = map[string]func(p, q formula) formula{
	"recurrence":   func(_, q formula) formula { return often(q) },
	"weak":         func(p, q formula) formula { return implies(settles(p), often(q)) },
	"weak inside":  func(p, q formula) formula { return responds(apply(p, property.Globally), q) },
	"strong":       func(p, q formula) formula { return implies(often(p), often(q)) },
	"strong under": func(p, q formula) formula { return responds(often(p), q) },
	"response":     responds,
	"strict response": func(p, q formula) formula {
		return apply(implies(p, apply(q, property.Next, property.Finally)), property.Globally)
	},
	"endless response": func(p, q formula) formula { return apply(implies(p, often(q)), property.Globally) },
	"double response": func(p, q formula) formula {
		return apply(implies(p, join(property.And, apply(q, property.Finally), apply(p, property.Finally))), property.Globally)
	},
	"eventuality": func(_, q formula) formula { return apply(q, property.Finally) },
	"under G": func(p, q formula) formula {
		return apply(join(property.And, join(property.Or, p, not(p)), apply(q, property.Finally)), property.Globally)
	},
}

func conjoin(n int, part func(i int) formula) formula {
	f := part(0)
	for i := 1; i < n; i++ {
		f = join(property.And, f, part(i))
	}
	return f
}

func (g generator) fairFormula() formula {
	names := slices.Sorted(maps.Keys(assumptions))
	letter := func() formula { return g.state(g.IntN(2)*g.IntN(3), nil, nil) }
	one := func(int) formula { return assumptions[names[g.IntN(len(names))]](letter(), letter()) }
	assumed := conjoin(1+g.IntN(3), func(int) formula {
		if g.IntN(5) == 0 {
			return join(g.pick(property.Or, property.Implies, property.Iff, property.Until), one(0), settles(letter()))
		}
		return one(0)
	})
	f := apply(implies(assumed, g.path(g.IntN(3), 1)), property.AllPaths)
	switch g.IntN(5) {
	case 0:
		return apply(join(property.And, assumed, g.path(2, 1)), property.SomePath)
	case 1:
		return apply(f, g.pick(property.SomePath, property.AllPaths), g.pick(property.Next, property.Finally, property.Globally))
	case 2:
		return g.formula()
	}
	return f
}

// plain is the reference's model of a system without doubt.
func (sys system) plain() *reference.Model {
	m := &reference.Model{
		States:  make([]reference.State, len(sys)-1),
		Atom:    func(s, a int) property.Truth { return sys[s+1].atoms[a] },
		Matches: func(s, move, pattern int) bool { return sys[s+1].moves[move].matches(pattern) },
	}
	for s, st := range sys[1:] {
		m.States[s].AllMoves = true
		for _, move := range st.moves {
			plain := reference.Move{AllOutcomes: true}
			for _, o := range move.outcomes {
				plain.Outcomes = append(plain.Outcomes, o.to-1)
			}
			m.States[s].Moves = append(m.States[s].Moves, plain)
		}
	}
	return m
}

func search(t *testing.T, f formula, g *space.Graph) *temporal.Result {
	t.Helper()
	return must.Get(temporal.CompileToSearches(f, temporal.Environment{}).Check(t.Context(), temporal.NewModel(g)))(t)
}

func TestSearchesAgreeWithTheReference(t *testing.T) {
	eachCase(600, 6, func(seed int, rng *rand.Rand, sys system, _ formula) {
		f := generator{Rand: rng}.fairFormula()
		want := must.Get(sys.plain().Check(t.Context(), f))(t)
		inexact, blurred := sys.graph(), blur(rng, sys).graphBefore(len(sys)-rng.IntN(2))
		inexact.Exact = false
		whole := []*temporal.Result{check(t, f, sys.graph()), search(t, f, sys.graph()), search(t, f, inexact)}
		for i, result := range append(whole, check(t, f, blurred), search(t, f, blurred)) {
			for s := range want {
				if got := result.At(space.State(s + 1)); got != want[s] && (i < len(whole) || got != property.Unknown) {
					t.Fatalf("seed %d, check %d: %v is %v in state %d", seed, i, f, got, s+1)
				}
			}
		}
	})
}

func TestProofsOfSearchesSettleTheFormulaAlone(t *testing.T) {
	eachCase(2000, 10, func(seed int, rng *rand.Rand, sys system, _ formula) {
		if rng.IntN(3) == 0 {
			sys = blur(rng, sys)
		}
		f, g := generator{Rand: rng}.fairFormula(), sys.graph()
		result := search(t, f, g)
		if result.At(1) == property.Unknown {
			return
		}
		proof := prove(t, result, 1, usual)
		partial, claims := rebuild(t, g, proof)
		if got := search(t, assume(f, claims, map[formula]formula{}), partial.graph()).At(1); got != result.At(1) {
			t.Fatalf("seed %d: %v is %v, but %v by its proof %+v", seed, f, result.At(1), got, proof.Nodes)
		}
	})
}

// clique has a move between any two of its n states, and atom i holds in state i+1 alone.
func clique(n int) system {
	sys := make(system, n+1)
	for s := 1; s <= n; s++ {
		for i := range n {
			sys[s].atoms = append(sys[s].atoms, property.Definite(s == i+1))
			sys[s].moves = append(sys[s].moves, to(i+1))
		}
	}
	return sys
}

func TestDozensOfAssumptions(t *testing.T) {
	const n = 40
	sys := clique(n)
	for name, assumption := range assumptions {
		assumed := conjoin(n, func(i int) formula { return assumption(not(atom((i+1)%n)), atom((i+1)%n)) })
		if f := apply(implies(assumed, apply(atom(n-1), property.Finally)), property.AllPaths); check(t, f, sys.graph()).At(1) != property.Yes {
			t.Errorf("%s: a fair path misses a state", name)
		}
		f := apply(implies(assumed, settles(not(atom(1)))), property.AllPaths)
		proof := prove(t, check(t, f, sys.graph()), 1, usual)
		if proof.Holds || len(proof.Nodes) > n+1 {
			t.Errorf("%s: the verdict is %v, by %d nodes", name, proof.Holds, len(proof.Nodes))
		}
		model := sys.plain()
		for _, node := range proof.Nodes {
			model.Positions = append(model.Positions, reference.Position{State: int(node.State) - 1, Next: node.Steps[0].Moves[0].Outcomes[0].Node})
		}
		if got := must.Get(model.CheckAt(t.Context(), f, []int{0}))(t)[0]; got != property.No {
			t.Errorf("%s: the reference finds the formula %v on its lasso", name, got)
		}
	}
}

func TestManyEventualitiesBeforeAnEnd(t *testing.T) {
	const n = 30
	path := join(property.And, conjoin(n, func(i int) formula { return apply(atom(i), property.Finally) }), settles(atom(0)))
	if proof := prove(t, check(t, apply(path, property.SomePath), clique(n).graph()), 1, usual); !proof.Holds || len(proof.Nodes) > 2*n {
		t.Errorf("the verdict is %v, by %d nodes", proof.Holds, len(proof.Nodes))
	}
}

func TestManyEventualitiesAlongAnUnfinishedPath(t *testing.T) {
	const n = 1000
	chain := make(system, n+1)
	for s := 1; s <= n; s++ {
		chain[s].atoms = slices.Repeat([]property.Truth{property.No}, n)
		chain[s].atoms[s-1], chain[s].unexplored = property.Yes, s == n
		if s < n {
			chain[s].moves = []move{to(s + 1)}
		}
	}
	f := apply(conjoin(n, func(i int) formula { return apply(atom(i), property.Finally) }), property.SomePath)
	if got := search(t, f, chain.graphBefore(n)).At(1); got != property.Yes {
		t.Errorf("got %v", got)
	}
}

func TestFormulasPastTheLimitsAreRefused(t *testing.T) {
	const n = 40
	choice := func(i int) formula {
		return join(property.Or, apply(atom(i), property.Next), apply(atom(i), property.Next, property.Next))
	}
	checker := temporal.Compile(apply(conjoin(n, choice), property.SomePath))
	_, err := checker.Check(t.Context(), temporal.NewModel(clique(n).graph()))
	if _, ok := errors.AsType[limit.Reached](err); !ok {
		t.Errorf("got %v", err)
	}
}
