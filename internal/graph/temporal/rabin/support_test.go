package rabin_test

import (
	"slices"
	"testing"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal/rabin"
	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/components"
	"ken.example/ken/internal/testkit/must"
)

// game is a game spelt out. Its state 0 stands for Chaos, and has no steps.
type game struct {
	states                  []state
	weak, strong, perObject []int
}

type state struct {
	isGoal bool
	steps  []step
}

type step struct {
	space.Label
	to     []int
	trails []space.Trail // by outcome, if objects are followed
}

func move(to ...int) step { return step{to: to} }

func event(to int, patterns ...int) step {
	return step{Label: space.Label{Kind: space.Event, Patterns: patterns}, to: []int{to}}
}

func (g *game) add(steps ...step) { g.states = append(g.states, state{steps: steps}) }

// newGame returns a game with just a goal, which is state 1.
func newGame() *game { return &game{states: []state{{}, {isGoal: true}}} }

// explored returns the game with only the states before one expanded.
func (g *game) explored(before int) rabin.Game {
	graph := &space.Graph{States: len(g.states), Roots: []space.State{space.State(len(g.states) - 1)}}
	out := rabin.Game{Graph: graph, Goal: bitset.New(len(g.states)), Weak: g.weak, Strong: g.strong, PerObject: g.perObject}
	for s, st := range g.states {
		if st.isGoal {
			out.Goal.Add(s)
		}
		if s == 0 || s >= before {
			continue
		}
		var targets []space.State
		var marks []space.Mark
		var trails []space.Trail
		for _, step := range st.steps {
			mark := graph.Mark(step.Label)
			for _, to := range step.to {
				targets, marks = append(targets, space.State(to)), append(marks, mark)
				mark |= space.SameMove
			}
			trails = append(trails, step.trails...)
		}
		graph.Append(targets, marks)
		graph.Follow(trails)
	}
	return out
}

func (g *game) solve(t *testing.T) *rabin.Strategy {
	t.Helper()
	return must.Get(rabin.Solve(t.Context(), g.explored(len(g.states))))(t)
}

// play is what is left of a game when the agent's moves are fixed. Goals have no edges.
type play [][]edge

type edge struct {
	to int
	space.Label
}

// edges returns those of a state, given the place of the first edge of the move made there, or space.Stay. With each
// goes its own place.
func (g *game) edges(s, chosen int) (edges []edge, places []int) {
	if g.states[s].isGoal {
		return nil, nil
	}
	if chosen == space.Stay {
		edges, places = []edge{{to: s}}, []int{space.Stay}
	}
	first := 0
	for _, step := range g.states[s].steps {
		for i, to := range step.to {
			if step.Kind == space.Event || first == chosen {
				edges, places = append(edges, edge{to: to, Label: step.Label}), append(places, first+i)
			}
		}
		first += len(step.to)
	}
	return edges, places
}

// choices returns what the agent may do in a state.
func (g *game) choices(s int) (firsts []int) {
	first := 0
	for _, step := range g.states[s].steps {
		if step.Kind == space.Move {
			firsts = append(firsts, first)
		}
		first += len(step.to)
	}
	if firsts == nil || g.states[s].isGoal {
		return []int{space.Stay}
	}
	return firsts
}

// fairCycles marks the vertices, of those inside, that lie on a fair cycle there. It follows Emerson and Lei.
func (g *game) fairCycles(t *testing.T, p play, inside, fair []bool) {
	t.Helper()
	edges := func(v, i int) (int, bool) {
		if !inside[v] || i == len(p[v]) {
			return 0, false
		}
		return p[v][i].to, true
	}
	err := components.Walk(t.Context(), len(p), edges, func(members []int32, _ bool) {
		rest, taken, hasMove := make([]bool, len(p)), map[int]bool{}, false
		for _, v := range members {
			rest[v] = inside[v]
		}
		for _, v := range members {
			for _, e := range p[v] {
				if rest[v] && rest[e.to] {
					hasMove = hasMove || e.Kind == space.Move
					for _, pattern := range e.Patterns {
						taken[pattern] = true
					}
				}
			}
		}
		starves := func(v int32, pattern int) bool {
			return !taken[pattern] && slices.ContainsFunc(p[v], func(e edge) bool { return e.Enables(pattern) })
		}
		if !hasMove || slices.ContainsFunc(g.weak, func(pattern int) bool {
			return !slices.ContainsFunc(members, func(v int32) bool { return !starves(v, pattern) })
		}) {
			return
		}
		isFair := true
		for _, v := range members {
			if slices.ContainsFunc(g.strong, func(pattern int) bool { return starves(v, pattern) }) {
				rest[v], isFair = false, false
			}
		}
		if !isFair {
			g.fairCycles(t, p, rest, fair)
			return
		}
		for _, v := range members {
			fair[v] = true
		}
	})
	if err != nil {
		t.Fatal(err)
	}
}

// escapes returns the vertices from which some fair path never reaches a goal.
func (g *game) escapes(t *testing.T, p play) []bool {
	t.Helper()
	escapes := make([]bool, len(p))
	g.fairCycles(t, p, slices.Repeat([]bool{true}, len(p)), escapes)
	for grew := true; grew; {
		grew = false
		for v, edges := range p {
			if !escapes[v] && slices.ContainsFunc(edges, func(e edge) bool { return escapes[e.to] }) {
				escapes[v], grew = true, true
			}
		}
	}
	return escapes
}

// bruteForce tries every strategy without memory.
func (g *game) bruteForce(t *testing.T) []bool {
	t.Helper()
	won, p := make([]bool, len(g.states)), make(play, len(g.states))
	var try func(s int)
	try = func(s int) {
		if s == len(p) {
			for v, escapes := range g.escapes(t, p) {
				won[v] = won[v] || !escapes
			}
			return
		}
		for _, chosen := range g.choices(s) {
			p[s], _ = g.edges(s, chosen)
			try(s + 1)
		}
	}
	try(0)
	return won
}

// lifted is a state of a game, with the position of a strategy that stands for it.
type lifted struct {
	state int
	at    rabin.Position
}

// checkStrategy fails unless a strategy wins from some starts. The strategy may be for a quotient of the game, whose edges
// are in the same order.
func (g *game) checkStrategy(t *testing.T, strategy *rabin.Strategy, starts []lifted) {
	t.Helper()
	queue, numbers := slices.Clone(starts), map[lifted]int{}
	for i, start := range starts {
		numbers[start] = i
	}
	var p play
	for i := 0; i < len(queue); i++ {
		from, chosen := queue[i], space.Stay
		if !g.states[from.state].isGoal {
			chosen = strategy.Move(from.at)
		}
		if !strategy.Won.Has(int(from.at.State)) || !slices.Contains(g.choices(from.state), chosen) {
			t.Fatalf("the strategy takes edge %d in state %d of %+v", chosen, from.state, g)
		}
		edges, places := g.edges(from.state, chosen)
		for j, e := range edges {
			next := from
			if places[j] != space.Stay {
				next = lifted{state: e.to, at: strategy.After(from.at, places[j])}
			}
			if _, ok := numbers[next]; !ok {
				numbers[next], queue = len(queue), append(queue, next)
			}
			edges[j].to = numbers[next]
		}
		p = append(p, edges)
	}
	if v := slices.Index(g.escapes(t, p), true); v >= 0 {
		t.Fatalf("a fair path escapes the strategy from state %d of %+v", queue[v].state, g)
	}
}

// starts returns the positions in which a strategy claims to win.
func starts(strategy *rabin.Strategy) (all []lifted) {
	for s := range strategy.Won.All() {
		all = append(all, lifted{state: s, at: strategy.Start(space.State(s))})
	}
	return all
}
