package almostsure

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/testkit/must"
)

// plainBelief is a belief of a graph that is given whole.
type plainBelief struct {
	worlds int
	isGoal bool
	steps  []plainStep
}

type plainStep struct {
	kind     Kind
	outcomes []plainOutcome
}

type plainOutcome struct {
	to    int
	links [][2]int
}

func randomGraph(r *rand.Rand) []plainBelief {
	beliefs := make([]plainBelief, 2+r.IntN(7))
	for b := range beliefs {
		beliefs[b] = plainBelief{worlds: 1 + r.IntN(4), isGoal: b > 0 && r.IntN(4) == 0}
	}
	for b := range beliefs {
		for range r.IntN(6) {
			step := plainStep{kind: []Kind{Move, Move, Move, Move, Move, Event, Hidden}[r.IntN(7)], outcomes: []plainOutcome{{to: b}}}
			for i := 0; step.kind != Hidden && i < 1+r.IntN(2); i++ {
				step.outcomes = append(step.outcomes[:i], plainOutcome{to: []int{b, r.IntN(len(beliefs))}[min(r.IntN(3), 1)]})
			}
			for w := range beliefs[b].worlds {
				for n := r.IntN(2); n > 0 || n == 0 && step.kind == Move; n-- {
					o := &step.outcomes[r.IntN(len(step.outcomes))]
					o.links = append(o.links, [2]int{w, r.IntN(beliefs[o.to].worlds)})
				}
			}
			if !beliefs[b].isGoal {
				beliefs[b].steps = append(beliefs[b].steps, step)
			}
		}
	}
	return beliefs
}

// wins is the fixpoint as it is defined.
func wins(beliefs []plainBelief) []bool {
	won := slices.Repeat([]bool{true}, len(beliefs))
	isSafe := func(s plainStep) bool {
		return !slices.ContainsFunc(s.outcomes, func(o plainOutcome) bool { return !won[o.to] })
	}
	for shrank := true; shrank; {
		ends := map[[2]int]bool{}
		for known := -1; known < len(ends); {
			known = len(ends)
			for b, at := range beliefs {
				for _, s := range at.steps {
					for _, o := range s.outcomes {
						for _, l := range o.links {
							if isSafe(s) && (beliefs[o.to].isGoal || ends[[2]int{o.to, l[1]}]) {
								ends[[2]int{b, l[0]}] = true
							}
						}
					}
				}
			}
		}
		shrank = false
		for b, at := range beliefs {
			has := func(kind Kind, safe bool) bool {
				return slices.ContainsFunc(at.steps, func(s plainStep) bool { return s.kind == kind && isSafe(s) == safe })
			}
			isLost := has(Event, false) || has(Move, false) && !has(Move, true)
			for w := range at.worlds {
				isLost = isLost || !ends[[2]int{b, w}]
			}
			if won[b] && isLost && !at.isGoal {
				won[b], shrank = false, true
			}
		}
	}
	return won
}

// solve explores a graph, whose beliefs keep their numbers. Some may be too large.
func solve(t *testing.T, beliefs []plainBelief, isTooLarge func(int) bool) (policy []Node, work int64, err error) {
	var g Graph
	for _, b := range beliefs {
		if b.isGoal {
			g.AddBelief(b.worlds, 0)
		} else {
			g.AddBelief(b.worlds, 1)
		}
	}
	m := meter.New(t.Context(), meter.Options{Interval: 1 << 10})
	policy, err = g.Solve(func(b int) error {
		for _, s := range beliefs[b].steps {
			g.AddStep(b, s.kind)
			for _, o := range s.outcomes {
				g.AddOutcome(o.to)
				for _, l := range o.links {
					g.AddLink(l[0], l[1])
				}
			}
		}
		if isTooLarge != nil && isTooLarge(b) {
			return limit.TooLarge("too large")
		}
		return nil
	}, &m)
	return policy, m.Spent(), err
}

// product is the graph of a policy's own nodes, in which the agent has nothing left to choose.
func product(t *testing.T, beliefs []plainBelief, policy []Node) (nodes []plainBelief) {
	for n, node := range policy {
		at, moves := beliefs[node.Belief], 0
		steps := at.steps
		at.steps = nil
		for place, s := range steps {
			to := []int{n}
			if i := slices.IndexFunc(node.Steps, func(s Step) bool { return s.Place == place }); i >= 0 {
				to = node.Steps[i].To
			} else if s.kind == Move {
				continue
			} else if s.kind == Event {
				t.Fatalf("node %d ignores an event", n)
			}
			if s.outcomes = slices.Clone(s.outcomes); s.kind == Move {
				moves++
			}
			for i, o := range s.outcomes {
				if s.outcomes[i].to = to[i]; policy[to[i]].Belief != o.to {
					t.Fatalf("node %d leads to another belief than its step", n)
				}
			}
			at.steps = append(at.steps, s)
		}
		if moves > 1 || moves == 0 && slices.ContainsFunc(steps, func(s plainStep) bool { return s.kind == Move }) {
			t.Fatalf("node %d has %d moves", n, moves)
		}
		nodes = append(nodes, at)
	}
	return nodes
}

func TestRandomGraphsAgreeWithTheFixpoint(t *testing.T) {
	var won, lost, remembering, unknown int
	for seed := range uint64(10000) {
		r := rand.New(rand.NewPCG(seed, 0))
		beliefs := randomGraph(r)
		large := r.IntN(3 * len(beliefs))
		policy, _, err := solve(t, beliefs, func(b int) bool { return b == large })
		switch want := wins(beliefs)[0]; {
		case errors.Is(err, limit.ErrTooLarge):
			unknown++
		case err != nil || want != (policy != nil):
			t.Fatalf("seed %d: got %v and %v, want %v", seed, policy, err, want)
		case !want:
			lost++
		case !wins(product(t, beliefs, policy))[0]:
			t.Fatalf("seed %d: %v does not win", seed, policy)
		default:
			won++
			if last := policy[len(policy)-1]; slices.IndexFunc(policy, func(n Node) bool { return n.Belief == last.Belief }) < len(policy)-1 {
				remembering++
			}
		}
	}
	if t.Logf("%d won, %d of them with memory; %d lost, %d unknown", won, remembering, lost, unknown); min(won, lost, unknown) < 1000 || remembering < 20 {
		t.Error("the graphs are too much alike")
	}
}

// walk is a line of beliefs with the goal at its start and a trap at its end. The agent may rest, or stagger either way.
func walk(length int) []plainBelief {
	to := func(b int) plainOutcome { return plainOutcome{to: b, links: [][2]int{{0, 0}}} }
	beliefs := slices.Repeat([]plainBelief{{worlds: 1}}, length+1)
	beliefs[length].isGoal = true
	for b := range length - 1 {
		back := (b + length) % (length + 1)
		beliefs[b].steps = []plainStep{{kind: Move, outcomes: []plainOutcome{to(b)}}, {kind: Move, outcomes: []plainOutcome{to(back), to(b + 1)}}}
	}
	return beliefs
}

func TestLosingOneBeliefARoundTakesLinearWork(t *testing.T) {
	const length = 20000
	policy, work, err := solve(t, walk(length), nil)
	if policy != nil || err != nil || work > 100*length {
		t.Errorf("got %v and %v, after %d units of work", policy, err, work)
	}
}

func TestAnswersComeBeforeTheGraphIsWhole(t *testing.T) {
	const length = 100000
	farthest := 0
	note := func(b int) bool {
		farthest = max(farthest, b)
		return false
	}
	beliefs := walk(length)
	beliefs[0].steps = append(beliefs[0].steps, plainStep{kind: Move, outcomes: []plainOutcome{{to: length, links: [][2]int{{0, 0}}}}})
	policy, _, err := solve(t, beliefs, note)
	if must.Get(policy, err)(t); len(policy) != 2 || farthest > length/2 {
		t.Errorf("got %v, after %d beliefs", policy, farthest)
	}
	beliefs[0].steps = append(beliefs[0].steps, plainStep{kind: Event, outcomes: []plainOutcome{{to: length - 1}}})
	beliefs[length-2].steps, farthest = nil, 0
	policy, _, err = solve(t, beliefs, func(b int) bool { return b < length-1 && note(b) })
	if policy != nil || err != nil || farthest > length/2 {
		t.Errorf("got %v and %v, after %d beliefs", policy, err, farthest)
	}
}
