// Package almostsure finds strong cyclic policies on a graph of beliefs: from every world of every belief that such a
// policy reaches, some run comes to a goal.
//
// That is almost-sure reachability in a POMDP, as Baier, Bertrand and Größer, and Chatterjee, Doyen and Henzinger, decide it.
// The beliefs alone do not settle it, since the way from one to the goal may be open to only some of its worlds. So the
// graph also links the pairs of a belief and one of its worlds (graph.go). The agent wins on the greatest set of beliefs in
// which each pair has a route to a goal, by steps whose outcomes all stay in the set (region.go). The graph grows only until
// that decides its root, breadth first (search.go) and greedily (probe.go). Worlds may need different moves, so a policy may
// need memory (policy.go).
package almostsure

import "iter"

// Kind says who takes a step.
type Kind uint8

const (
	Move   Kind = iota // the agent picks one, and must if there is any
	Event              // may come in place of the move
	Hidden             // changes the world within its belief, and is no step of a policy
)

// Graph is the explored part of a graph of beliefs, which are numbered from 0, the root. The zero Graph is empty.
type Graph struct {
	beliefs  []belief
	steps    []step
	outcomes []outcome
	links    []link
	pairs    pair
}

// pair numbers a belief together with one of its worlds.
type pair = int32

// span is the numbers from first up to, but not including, end.
type span struct{ first, end int32 }

func emptySpan(at int) span { return span{first: int32(at), end: int32(at)} }

func (s span) all() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for i := s.first; i < s.end; i++ {
			if !yield(i) {
				return
			}
		}
	}
}

type status uint8

const (
	open status = iota
	tooLarge
	expanded
	goal
)

type belief struct {
	pairs, steps span
	estimate     int32
	status       status
}

type step struct {
	from            int32
	outcomes, links span
	kind            Kind
}

type outcome struct {
	to    int32
	links span
}

type link struct{ from, to pair }

// AddBelief adds a belief with so many worlds, and returns its number. The estimate of how far it is from a goal is 0 just
// if it is one, and otherwise only guides the search.
func (g *Graph) AddBelief(worlds, estimate int) int {
	b := belief{pairs: span{first: g.pairs, end: g.pairs + pair(worlds)}, estimate: int32(estimate)}
	if estimate == 0 {
		b.status = goal
	}
	g.beliefs, g.pairs = append(g.beliefs, b), b.pairs.end
	return len(g.beliefs) - 1
}

// AddStep gives one more step to the belief that is being expanded.
func (g *Graph) AddStep(from int, kind Kind) {
	g.steps = append(g.steps, step{from: int32(from), kind: kind, outcomes: emptySpan(len(g.outcomes)), links: emptySpan(len(g.links))})
}

// AddOutcome gives the last step one more outcome. That of a Hidden step is its own belief.
func (g *Graph) AddOutcome(to int) {
	g.outcomes = append(g.outcomes, outcome{to: int32(to), links: emptySpan(len(g.links))})
	g.steps[len(g.steps)-1].outcomes.end++
}

// AddLink lets a run go from a world of the last step's belief to one of the last outcome. Each is given by its place
// in its belief. A Move must link every world to some other.
func (g *Graph) AddLink(from, to int) {
	s, o := &g.steps[len(g.steps)-1], &g.outcomes[len(g.outcomes)-1]
	g.links = append(g.links, link{from: g.beliefs[s.from].pairs.first + pair(from), to: g.beliefs[o.to].pairs.first + pair(to)})
	s.links.end++
	o.links.end++
}

func (g *Graph) size() int { return int(g.pairs) + len(g.outcomes) + len(g.links) }

func (g *Graph) linksIn(s span) []link { return g.links[s.first:s.end] }

func (g *Graph) outcomesOf(s int32) []outcome {
	return g.outcomes[g.steps[s].outcomes.first:g.steps[s].outcomes.end]
}

// reversed is a graph that has stopped growing for now, and can be read backwards.
type reversed struct {
	*Graph
	stepsInto table[int32] // by belief
	linksInto table[entry] // by pair
}

// entry is a link, seen from its target.
type entry struct {
	from pair
	step int32
}

func (g *Graph) reverse() *reversed {
	return &reversed{
		Graph: g,
		stepsInto: tabulate(len(g.beliefs), func(add func(int32, int32)) {
			for s := range int32(len(g.steps)) {
				for _, o := range g.outcomesOf(s) {
					add(o.to, s)
				}
			}
		}),
		linksInto: tabulate(int(g.pairs), func(add func(pair, entry)) {
			for s, each := range g.steps {
				for _, l := range g.linksIn(each.links) {
					add(l.to, entry{from: l.from, step: int32(s)})
				}
			}
		}),
	}
}

// table has a list for each of some rows, all in one array.
type table[T any] struct {
	starts []int32
	items  []T
}

// tabulate calls fill twice, to count and then to store.
func tabulate[T any](rows int, fill func(add func(row int32, item T))) table[T] {
	t := table[T]{starts: make([]int32, rows+2)}
	fill(func(row int32, _ T) { t.starts[row+2]++ })
	for i := range rows {
		t.starts[i+2] += t.starts[i+1]
	}
	t.items = make([]T, t.starts[rows+1])
	fill(func(row int32, item T) {
		t.items[t.starts[row+1]] = item
		t.starts[row+1]++
	})
	return t
}

func (t table[T]) row(i int32) []T { return t.items[t.starts[i]:t.starts[i+1]] }
