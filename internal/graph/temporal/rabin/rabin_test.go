package rabin_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal/rabin"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/testkit/must"
)

func rounds(n int) int {
	if testing.Short() {
		return n / 10
	}
	return n
}

// randomGame has a goal and n other states. Steps mostly lead nearby, and fair events often to the goal.
func randomGame(r *rand.Rand, n int) *game {
	const patterns = 4
	g := newGame()
	for pattern := range patterns {
		switch r.IntN(4) {
		case 0:
			g.weak = append(g.weak, pattern)
		case 1, 2:
			g.strong = append(g.strong, pattern)
		}
	}
	for s := range n {
		var steps []step
		for range r.IntN(6) {
			st := step{Label: space.Label{Kind: []space.Kind{space.Move, space.Move, space.Event, space.Event, space.Event, space.Choice}[r.IntN(6)]}}
			for pattern := range patterns {
				if st.Kind == space.Event && r.IntN(3) == 0 {
					if st.Patterns = append(st.Patterns, pattern); r.IntN(6) == 0 {
						st.Unsure = append(st.Unsure, pattern)
					}
				}
			}
			for range 1 + r.IntN(4)/3 {
				if r.IntN(12) <= 2*len(st.Patterns) {
					st.to = append(st.to, 1)
				} else {
					st.to = append(st.to, 2+(s+n*3+r.IntN(7)-3)%n)
				}
			}
			steps = append(steps, st)
		}
		g.add(steps...)
	}
	return g
}

func TestSolutionsAgreeWithBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	needStrong := 0
	for range rounds(10000) {
		g := randomGame(r, 1+r.IntN(7))
		strategy := g.solve(t)
		for s, want := range g.bruteForce(t) {
			if strategy.Won.Has(s) != want {
				t.Fatalf("state %d should be won: %v, in %+v", s, want, g)
			}
		}
		g.checkStrategy(t, strategy, starts(strategy))
		if g.weak, g.strong = append(g.weak, g.strong...), nil; g.solve(t).Won.Count() < strategy.Won.Count() {
			needStrong++
		}
	}
	if needStrong < rounds(200) {
		t.Errorf("only %d games turn on strong fairness", needStrong)
	}
}

// Larger games are past brute force. Other roots and goals make the solver go by other ways to the same answer.
func TestLargerGamesAreSolvedAlikeByOtherWays(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range rounds(200) {
		g := randomGame(r, 20+r.IntN(1000))
		strategy := g.solve(t)
		g.checkStrategy(t, strategy, starts(strategy))
		again := g.explored(len(g.states))
		again.Graph.Roots = []space.State{space.State(2 + r.IntN(20))}
		for s := range strategy.Won.All() {
			if r.IntN(2) == 0 {
				again.Goal.Add(s)
			}
		}
		if other := must.Get(rabin.Solve(t.Context(), again))(t); !slices.Equal(other.Won, strategy.Won) {
			t.Fatalf("goals that were won anyway change the solution of %+v", g)
		}
	}
}

func TestPartialGraphsBoundTheSolution(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range rounds(3000) {
		g := randomGame(r, 2+r.IntN(5))
		before := 2 + r.IntN(len(g.states)-2)
		partial := g.explored(before)
		for _, partial.Optimistic = range []bool{false, true} {
			completed := *g
			completed.states = slices.Clone(g.states)
			for s := before; s < len(g.states); s++ {
				completed.states[s] = state{isGoal: partial.Optimistic}
			}
			got := must.Get(rabin.Solve(t.Context(), partial))(t).Won
			for s, want := range completed.bruteForce(t) {
				if s > 0 && got.Has(s) != want {
					t.Fatalf("state %d should be won: %v, with %d on unexplored in %+v", s, want, before, g)
				}
			}
		}
	}
}

func TestWithoutAGoalEvenAnOptimistLoses(t *testing.T) {
	g := &game{states: make([]state, 3)}
	partial := g.explored(1)
	partial.Optimistic = true
	if won := must.Get(rabin.Solve(t.Context(), partial))(t).Won; won.Count() > 0 {
		t.Errorf("won %b", won)
	}
}

// randomQuotient returns a game whose steps rename two objects, and the game without symmetry that it is a quotient of. There
// a state is doubled by whether the objects are swapped, and each has a pattern. An object that is gone is a step of its
// pattern, since that too discharges it.
func randomQuotient(r *rand.Rand) (quotient, whole *game) {
	const followed, ofObject = 7, 8
	quotient = randomGame(r, 1+r.IntN(4))
	quotient.perObject = []int{followed}
	whole = &game{weak: append([]int{ofObject, ofObject + 1}, quotient.weak...), strong: quotient.strong}
	for _, st := range quotient.states {
		twins := []state{{isGoal: st.isGoal}, {isGoal: st.isGoal}}
		for i := range st.steps {
			own := &st.steps[i]
			var instances []space.Instance
			if own.Kind == space.Event && r.IntN(4) > 0 {
				instances = []space.Instance{{Pattern: followed, Objects: []uint16{uint16(r.IntN(2))}, Unsure: r.IntN(8) == 0}}
			}
			gone, swaps := -1, make([]int, len(own.to))
			if r.IntN(6) == 0 {
				gone = r.IntN(2)
			}
			for o := range own.to {
				renaming := []uint16{0, 1}
				if swaps[o] = r.IntN(2); swaps[o] == 1 {
					renaming = []uint16{1, 0}
				}
				if gone >= 0 {
					renaming[gone] = space.Gone
				}
				own.trails = append(own.trails, space.Trail{Instances: instances, Renaming: renaming})
			}
			for swapped := range twins {
				twin := step{Label: space.Label{Kind: own.Kind, Patterns: slices.Clone(own.Patterns), Unsure: slices.Clone(own.Unsure)}}
				for _, instance := range instances {
					pattern := ofObject + (int(instance.Objects[0]) ^ swapped)
					if twin.Patterns = append(twin.Patterns, pattern); instance.Unsure {
						twin.Unsure = append(twin.Unsure, pattern)
					}
				}
				if pattern := ofObject + (gone ^ swapped); gone >= 0 && !slices.Contains(twin.Patterns, pattern) {
					twin.Patterns, twin.Unsure = append(twin.Patterns, pattern), append(twin.Unsure, pattern)
				}
				for o, to := range own.to {
					twin.to = append(twin.to, 2*to+(swapped^swaps[o]))
				}
				twins[swapped].steps = append(twins[swapped].steps, twin)
			}
		}
		whole.states = append(whole.states, twins...)
	}
	return quotient, whole
}

func TestThreadsAgreeWithTheGameWithoutSymmetry(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	needThreads := 0
	for range rounds(10000) {
		quotient, whole := randomQuotient(r)
		strategy := quotient.solve(t)
		var won []lifted
		for s, want := range whole.bruteForce(t) {
			if strategy.Won.Has(s/2) != want {
				t.Fatalf("state %d should be won: %v, in %+v", s/2, want, quotient)
			} else if want {
				won = append(won, lifted{state: s, at: strategy.Start(space.State(s / 2))})
			}
		}
		whole.checkStrategy(t, strategy, won)
		if quotient.perObject = nil; quotient.solve(t).Won.Count() < strategy.Won.Count() {
			needThreads++
		}
	}
	if needThreads < rounds(200) {
		t.Errorf("only %d games turn on threads", needThreads)
	}
}

func expectMove(t *testing.T, g *game, s space.State, want int) {
	t.Helper()
	strategy := g.solve(t)
	if got := strategy.Move(strategy.Start(s)); !strategy.Won.Has(int(s)) || got != want {
		t.Errorf("state %d is won: %v, by edge %d; want edge %d", s, strategy.Won.Has(int(s)), got, want)
	}
}

func TestStrategiesAreNatural(t *testing.T) {
	t.Run("least depth", func(t *testing.T) {
		g := newGame()
		g.add(move(1))
		g.add(move(2))
		g.add(move(4), move(3), move(2), event(3))
		expectMove(t, g, 4, 2)
	})
	t.Run("fewest moves among endless events", func(t *testing.T) {
		g := newGame()
		g.add(move(1), event(2))
		g.add(move(2), event(3))
		g.add(move(4), move(3), move(2), event(4))
		expectMove(t, g, 4, 2)
	})
	t.Run("no waiting on fairness for what a move can do", func(t *testing.T) {
		g := newGame()
		g.weak = []int{0}
		g.add(move(1), event(2))
		g.add(move(3), move(2), event(1, 0), event(3))
		expectMove(t, g, 3, 1)
	})
	t.Run("trying while waiting", func(t *testing.T) {
		g := newGame()
		g.weak = []int{0}
		g.add(move(2), move(2, 1), event(1, 0))
		expectMove(t, g, 2, 1)
	})
}

// The large games would meet the limit on work if they took quadratic or exponential time.
func expectAllWon(t *testing.T, g *game) {
	t.Helper()
	if won := g.solve(t).Won.Count(); won != len(g.states)-1 {
		t.Errorf("won %d states of %d", won, len(g.states)-1)
	}
}

func upTo(n int) (patterns []int) {
	for pattern := range n {
		patterns = append(patterns, pattern)
	}
	return patterns
}

// Messages go one by one over 20 lossy links in turn, and the sender may always start again.
func TestALongChainOfDominionsInOneComponent(t *testing.T) {
	g, messages := newGame(), rounds(200_000)
	g.strong = upTo(20)
	for i := range messages {
		idle := len(g.states)
		g.add(move(2*messages), move(idle+1))
		g.add(event(idle), event(max(idle-2, 1), i%20))
	}
	expectAllWon(t, g)
}

// The agent may wait at each of many levels, but is offered the goal only on the way down from one.
func TestALongChainThatIsLost(t *testing.T) {
	g := newGame()
	g.strong = upTo(20)
	g.add()
	for i := range rounds(200_000) {
		offer := len(g.states)
		g.add(move(offer-1), event(1, i%20))
		g.add(move(offer+1), move(offer))
	}
	if won := g.solve(t).Won.Count(); won != 1 {
		t.Errorf("won %d states", won)
	}
}

// The agent can go to any of 20 doors, where it is offered the goal, unless the environment may keep it in the hall.
func TestManyStrongRequirementsAreNotTriedInEveryOrder(t *testing.T) {
	const doors, hall = 20, 2
	for _, isShutOut := range []bool{false, true} {
		g := newGame()
		g.strong = upTo(doors)
		g.add()
		for door := range doors {
			g.states[hall].steps = append(g.states[hall].steps, move(len(g.states)))
			if g.add(move(hall), event(1, door)); isShutOut {
				g.states[hall].steps[door].to = append(g.states[hall].steps[door].to, hall)
			}
		}
		if won := g.solve(t).Won.Has(hall); won == isShutOut {
			t.Errorf("shut out: %v, won: %v", isShutOut, won)
		}
	}
}

// One event leads from the start to every stage of a chain, whose stages are won one at a time.
func TestAStateWithVeryManyEdges(t *testing.T) {
	g, scatter := newGame(), event(1)
	g.strong = upTo(2)
	for range rounds(200_000) {
		s := len(g.states)
		g.add(move(s-1), event(s))
		scatter.to = append(scatter.to, s)
	}
	g.add(move(1), scatter, event(len(g.states)))
	expectAllWon(t, g)
}

func TestSolvingStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	g := randomGame(rand.New(rand.NewPCG(5, 5)), 100)
	if _, err := rabin.Solve(ctx, g.explored(len(g.states))); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// In a dense game with no pattern to it, the requirements may have to be tried in very many orders.
func TestAnExponentialGameMeetsTheLimit(t *testing.T) {
	const states, requirements = 1000, 20
	r := rand.New(rand.NewPCG(6, 6))
	anywhere := func() int { return 2 + r.IntN(states) }
	for range 20 {
		g := newGame()
		g.strong = upTo(requirements)
		for s := range states {
			steps := []step{move(anywhere()), move(anywhere(), anywhere()), move(anywhere(), anywhere())}
			if s%200 == 0 {
				steps = append(steps, event(1, r.IntN(requirements)))
			} else if s%2 == 0 {
				steps = append(steps, event(anywhere(), r.IntN(requirements)))
			}
			g.add(steps...)
		}
		if _, err := rabin.SolveWithin(t.Context(), g.explored(len(g.states)), 0); err != nil {
			if _, isLimit := errors.AsType[limit.Reached](err); !isLimit {
				t.Error(err)
			}
			return
		}
	}
	t.Error("no game met the limit")
}
