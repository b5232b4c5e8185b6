package reference_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/recheck/reference"
)

const actions = 4 // of a random graph; the first is the agent's

// fairGraph is a random complete graph with events. Action i is pattern i, and atom 0 is the goal.
type fairGraph struct {
	states []reference.State
	action [][]int // by state and move
	goal   []bool
	duties [actions]*reference.Duty
}

func newFairGraph(r *rand.Rand) *fairGraph {
	const size = 6
	g := &fairGraph{states: make([]reference.State, size), action: make([][]int, size), goal: make([]bool, size)}
	for a := range g.duties {
		if r.IntN(4) > 0 {
			g.duties[a] = &reference.Duty{Requirement: a, Strong: r.IntN(3) > 0, OfEvent: a > 0}
		}
	}
	g.goal[size-1] = true
	for s := range g.states {
		g.states[s].AllMoves = true
		for range r.IntN(5) {
			a := r.IntN(actions) * r.IntN(2)
			move := reference.Move{Outcomes: []int{r.IntN(size)}, AllOutcomes: true, Event: a > 0}
			if r.IntN(4) == 0 {
				move.Outcomes = append(move.Outcomes, r.IntN(size))
			}
			if g.duties[a] != nil {
				move.Fulfils = []reference.Duty{*g.duties[a]}
			}
			g.states[s].Moves, g.action[s] = append(g.states[s].Moves, move), append(g.action[s], a)
		}
	}
	return g
}

func (g *fairGraph) model() *reference.Model {
	return &reference.Model{
		States:  g.states,
		Events:  true,
		Atom:    func(s, _ int) property.Truth { return property.Definite(g.goal[s]) },
		Matches: func(s, move, pattern int) bool { return g.action[s][move] == pattern },
		Enabled: func(s, pattern int) bool { return slices.Contains(g.action[s], pattern) },
		Due: func(s int) (due []reference.Duty) {
			for a, d := range g.duties {
				if d != nil && slices.Contains(g.action[s], a) {
					due = append(due, *d)
				}
			}
			return due
		},
	}
}

var atGoal = &property.Formula{Op: property.Atom}

func binary(op property.Op, left, right *property.Formula) *property.Formula {
	return &property.Formula{Op: op, Left: left, Right: right}
}

func does(action int) *property.Formula { return &property.Formula{Op: property.Does, Index: action} }

func TestFairPathsAreThoseThatAFormulaOfFairnessAllows(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	often := func(f *property.Formula) *property.Formula {
		return property.Apply(f, property.Globally, property.Finally)
	}
	for range 100 {
		g := newFairGraph(r)
		g.duties[3], g.duties[r.IntN(3)] = nil, nil // the tableau is exponential in them
		fair := &property.Formula{Op: property.True}
		for a, d := range g.duties {
			enabled := &property.Formula{Op: property.Enabled, Index: a}
			if d != nil && d.Strong {
				fair = binary(property.And, fair, binary(property.Implies, often(enabled), often(does(a))))
			} else if d != nil {
				fair = binary(property.And, fair, often(binary(property.Implies, enabled, does(a))))
			}
		}
		unfair := g.model()
		unfair.Due = nil
		for _, path := range []*property.Formula{property.Apply(atGoal, property.Globally, property.Not), often(does(1))} {
			got := check(t, g.model(), property.Apply(path, property.SomePath))
			if want := check(t, unfair, property.Apply(binary(property.And, fair, path), property.SomePath)); !slices.Equal(got, want) {
				t.Fatalf("E %v is %v, want %v, on %+v", path, got, want, g)
			}
		}
	}
}

// With a Rabin condition, whoever can win can do so without memory.
func TestEnsureIsWonBySomeStrategyWithoutMemory(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	for range 1000 {
		g := newFairGraph(r)
		got := check(t, g.model(), property.Apply(atGoal, property.Ensure))
		g.duties[0] = nil // the agent's own fairness does not count
		want, model := slices.Repeat([]property.Truth{property.No}, len(g.states)), g.model()
		for _, model.States = range strategies(g.states) {
			for s, value := range check(t, model, property.Apply(atGoal, property.AllPaths, property.Finally)) {
				if value == property.Yes {
					want[s] = value
				}
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("ensure is %v, want %v, on %+v", got, want, g)
		}
	}
}

// strategies lists the ways to leave each state all its events, and one of its moves if it has any.
func strategies(states []reference.State) [][]reference.State {
	if len(states) == 0 {
		return [][]reference.State{nil}
	}
	events := slices.DeleteFunc(slices.Clone(states[0].Moves), func(m reference.Move) bool { return !m.Event })
	var options [][]reference.Move
	for _, m := range states[0].Moves {
		if !m.Event {
			options = append(options, append(slices.Clip(events), m))
		}
	}
	if options == nil {
		options = append(options, events)
	}
	var all [][]reference.State
	for _, rest := range strategies(states[1:]) {
		for _, moves := range options {
			all = append(all, append([]reference.State{{Moves: moves, AllMoves: true}}, rest...))
		}
	}
	return all
}

func TestForgettingPartOfAGraphWithEventsNeverFlipsAValue(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	formulas := []*property.Formula{
		property.Apply(atGoal, property.Ensure),
		property.Apply(atGoal, property.Force),
		property.Apply(atGoal, property.AllPaths, property.Finally),
		property.Apply(does(1), property.SomePath, property.Globally, property.Finally),
		property.Apply(binary(property.WeakUntil, property.Apply(does(2), property.Not), atGoal), property.AllPaths),
	}
	for range 500 {
		g := newFairGraph(r)
		partial := g.model()
		partial.States = forget(r, g.states)
		for _, f := range formulas {
			want := check(t, g.model(), f)
			for s, got := range check(t, partial, f) {
				if want[s] == property.Unknown || got == want[s].Not() {
					t.Fatalf("%v is %v at state %d of %+v, and %v on %+v", f, got, s, partial.States, want[s], g)
				}
			}
		}
	}
}
