// Package rabin decides where an agent can ensure a goal against an environment that has to be fair, and how.
//
// In each state the agent names a move. The environment takes an outcome of it or of any event, and may stay if there is
// no move. The agent wins a play that reaches the goal or is unfair: it has only events from some point on, or it starves
// a requirement. That is a Rabin objective (Emerson and Jutla, FOCS 1988), so a strategy needs no memory, except to know
// which object it is watching in a graph that renames them.
//
// The agent's region grows from the goal by attractors and by dominions, which are sets where the agent can hold the play
// so that it is unfair unless it leaves for what is already won. Only the environment takes events, so a dominion has all
// the events of its states, and some state in it is starved: it enables a requirement whose events all lead to what is won.
// Dominions are therefore sought only from starved states, and again only near what has changed.
//
// arena.go holds a game or a part of one, and attract.go has both players' attractors. solve.go grows the region. A weak
// requirement takes a safety game, as does a thread (thread.go), and a strong one recursion (strong.go). strategy.go has
// the result.
package rabin

import (
	"context"
	"math"
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
)

// Game is a graph with a goal, and with the fairness that binds its events.
type Game struct {
	Graph *space.Graph
	Goal  bitset.Set

	// Each of these lists patterns. One of PerObject is a weak requirement for each of its threads.
	Weak, Strong, PerObject []int

	// Optimistic gives the agent the states whose edges are in doubt, Chaos among them, unless no state at all is a goal.
	// Otherwise it loses in those that are no goal.
	Optimistic bool
}

// Rabin games are NP-complete. With several strong requirements, the solver visits no more edges than this.
const (
	baseWork    = 1 << 27
	workPerEdge = 1 << 10
)

const (
	errTooHard  = limit.Reached("the game of an ensure has too many strong fairness requirements that depend on each other")
	errTooLarge = limit.Reached("the game of an ensure has more than 2147483647 edges")
)

// Solve returns a strategy that wins from every state from which any does. Where the goal can be forced without
// fairness, it does so in the fewest steps. It does not depend on how the states are numbered.
func Solve(ctx context.Context, g Game) (*Strategy, error) { return solveWithin(ctx, g, baseWork) }

func solveWithin(ctx context.Context, g Game, base int64) (*Strategy, error) {
	s := &Strategy{Won: slices.Clone(g.Goal), graph: g.Graph}
	if g.Goal.Count() == 0 { // the environment can always be fair
		return s, nil
	}
	var edges int64
	for state := range space.State(g.Graph.States) {
		targets, _ := g.Graph.Edges(state)
		edges += int64(len(targets)) + 1 // with a stay
	}
	if edges > math.MaxInt32 {
		return nil, errTooLarge
	}
	if err := limit.Afford(ctx, edges*bytesPerEdge+int64(g.Graph.States)*bytesPerVertex); err != nil {
		return nil, err
	}
	options := meter.Options{Interval: 1 << 14, PollFirst: true, OverLimit: func() error { return errTooHard }}
	if len(g.Strong) > 1 {
		options.Limit = base + workPerEdge*edges
	}
	s.moves, s.watches = make([]int32, g.Graph.States), map[space.State]watch{}
	sv := &solver{Game: g, strategy: s, work: meter.New(ctx, options), labels: newLabels(g)}
	sv.isServed = make([]bool, len(g.Weak)+len(g.Strong))

	a := sv.wholeArena(int(edges))
	if sv.work.Poll() {
		sv.attract(a, a.forced())
		sv.solve(a)
	}
	for _, v := range a.vertices {
		if v.status == won {
			s.Won.Add(int(v.state))
		}
	}
	if err := sv.work.Err(); err != nil {
		return nil, err
	}
	return s, nil
}

// label is what the game sees of a space.Label. Requirements are numbered through Game.Weak and then Game.Strong.
type label struct {
	kind            space.Kind
	serves, enables []int
}

func newLabels(g Game) []label {
	requirements := map[int][]int{} // by pattern
	for r, pattern := range slices.Concat(g.Weak, g.Strong) {
		requirements[pattern] = append(requirements[pattern], r)
	}
	labels := make([]label, g.Graph.Labels())
	for i := range labels {
		own, l := g.Graph.Label(space.Mark(i)), &labels[i]
		l.kind = own.Kind
		for _, pattern := range own.Patterns {
			l.serves = append(l.serves, requirements[pattern]...)
			if own.Enables(pattern) {
				l.enables = append(l.enables, requirements[pattern]...)
			}
		}
	}
	return labels
}

// wholeArena returns the game on the states that are neither goals nor in doubt. It adds to the strategy those in doubt
// that the agent is given.
func (sv *solver) wholeArena(edges int) *arena {
	isDoubtful := func(m space.Mark) bool {
		return m&(space.MayMove|space.MayOutcome) != 0 || m&space.EveryPattern == space.EveryPattern
	}
	order := sv.breadthFirst()
	numbers := make([]int32, len(order)) // by state
	n := 0
	for _, s := range order {
		switch _, marks := sv.Graph.Edges(s); {
		case sv.Goal.Has(int(s)):
			numbers[s] = toWon
		case !slices.ContainsFunc(marks, isDoubtful):
			numbers[s], order[n] = int32(n), s
			n++
		case sv.Optimistic:
			numbers[s] = toWon
			sv.strategy.Won.Add(int(s))
		default:
			numbers[s] = toLost
		}
	}

	a := newArena(n, edges, edges)
	for v, s := range order[:n] {
		targets, marks := sv.Graph.Edges(s)
		if !sv.work.Spend(len(targets) + 1) {
			return &arena{}
		}
		a.addVertex(s, int32(v))
		add := func(kind space.Kind) (isAny bool) {
			var number space.Mark
			for edge, mark := range marks {
				starts := mark&space.SameMove == 0
				if starts {
					number = mark & space.EveryPattern
				}
				if sv.labels[number].kind != kind {
					continue
				}
				if isAny = true; starts {
					a.addStep(step{edge: int32(edge), label: number, isEvent: kind == space.Event})
				}
				a.outcomes = append(a.outcomes, numbers[targets[edge]])
			}
			return isAny
		}
		if add(space.Event); !add(space.Move) {
			a.addStep(step{edge: space.Stay})
			a.outcomes = append(a.outcomes, int32(v))
		}
	}
	a.seal()
	return a
}

// breadthFirst lists all the states, in an order that depends only on that of the roots and the edges.
func (sv *solver) breadthFirst() []space.State {
	g := sv.Graph
	order, seen := make([]space.State, 0, g.States), bitset.New(g.States)
	add := func(states ...space.State) {
		for _, s := range states {
			if !seen.Has(int(s)) {
				seen.Add(int(s))
				order = append(order, s)
			}
		}
	}
	add(g.Roots...)
	for i := 0; i < len(order) && sv.work.Spend(1); i++ {
		targets, _ := g.Edges(order[i])
		add(targets...)
	}
	for s := range space.State(g.States) {
		add(s)
	}
	return order
}
