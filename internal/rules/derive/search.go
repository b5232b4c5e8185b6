package derive

import (
	"math"
	"slices"

	"ken.example/ken/internal/support/heap"
)

// strategy is the order in which a search takes its states. Each is complete.
type strategy uint8

const (
	aStar          strategy = iota // proves a derivation shortest
	weightedAStar                  // finds a short derivation soon
	greedyByHeight                 // the set nearest to the facts first, which finds some derivation soon
	greedyBySize                   // the smallest set first, which gains most from dominance in proving that there is none
)

// countsSteps reports whether a strategy cares how long a derivation is.
func (s strategy) countsSteps() bool { return s == aStar || s == weightedAStar }

const (
	noMove = -1
	weight = 3 // of the steps that remain, for weightedAStar
)

type state struct {
	steps, rest int   // g and h: those undone so far, and a lower bound on those that remain
	parent      int32 // the root has none
	move        int32 // from the parent; the forced moves that follow it are not stored
	estimated   bool  // the heuristic is evaluated lazily; until then rest may be lower than it gives
	expanded    bool
}

// search explores the sets that fit in some cells, and tells its problem what it learns.
type search struct {
	*problem
	cells     int
	strategy  strategy
	bound     int   // on the steps, proved by aStar
	credit    int64 // work that it may still do
	sets      sets
	states    []state
	landmarks map[int32][]*landmark
	queue     heap.Binary[int64, entry, struct{}]

	next  []node  // the set that follow made
	trail []int32 // and the moves that it took
}

func (p *problem) newSearch(cells int, how strategy) *search {
	s := &search{problem: p, cells: cells, strategy: how, bound: p.atLeast(cells), landmarks: map[int32][]*landmark{}}
	root := []node{p.goal()}
	s.sets.add(hashOf(root...), root)
	s.states = []state{{rest: p.atLeast(unlimited), move: noMove}}
	s.enqueue(0)
	return s
}

// advance does this much work, on average. A search that was stopped cannot go on.
func (s *search) advance(work int) {
	limit := s.meter.Spent() + min(s.credit, 0) + int64(work)
	defer func() { s.credit = limit - s.meter.Spent() }()
	for s.meter.Spent() < limit && s.meter.Spend(16) {
		best := s.found.steps(s.cells)
		if len(s.queue) == 0 {
			s.bound = best
			if best == unlimited {
				s.cellsAtLeast = max(s.cellsAtLeast, s.cells+1)
			}
			return
		}
		if s.strategy == aStar {
			s.bound = max(s.bound, s.queue[0].Key.key())
		}
		if s.bound >= best || !s.strategy.countsSteps() && best != unlimited {
			return
		}
		s.meter.Queue = len(s.queue)
		e, _ := s.queue.Pop()
		s.visit(e)
	}
}

func (s *search) visit(e entry) {
	id := e.id()
	st, set := &s.states[id], s.sets.at(id)
	if st.expanded || st.steps+st.rest >= s.found.steps(s.cells) || s.dominated(set, hashOf(set...), st.steps) {
		return
	}
	if s.strategy.countsSteps() && !s.allOneWay {
		if !st.estimated {
			b := s.estimate(id, e)
			st.rest, st.estimated = max(st.rest, b.steps), b.final
			if s.entry(id).key() > e.key() {
				s.enqueue(id)
				return
			}
		} else if s.hPlus == nil {
			s.lmCut.load(s.landmarks[id], nil)
		}
	}
	st.expanded = true
	for _, v := range s.choices(set) {
		for _, w := range s.ways.of(v) {
			if m := &s.moves[w]; s.fits(m, set) && s.meter.Spend(16+len(set)) {
				s.reach(id, w)
			}
		}
	}
}

// estimate bounds the steps that remain. Of h+ it asks only whether the state can keep its place in the queue.
// Without h+, it leaves the state's landmarks loaded.
func (s *search) estimate(id int32, e entry) bound {
	st, set := s.states[id], s.sets.at(id)
	if s.hPlus != nil {
		limit := s.found.steps(s.cells) - st.steps
		if s.strategy == aStar {
			limit = min(limit, e.key()-st.steps+1)
		}
		if b := s.hPlus.estimate(set, limit); !s.hPlus.tooHard {
			return b
		}
		s.hPlus = nil
	}
	s.trail = s.trail[:0]
	if st.move != noMove {
		s.follow(s.sets.at(st.parent), st.move)
	}
	s.lmCut.load(s.landmarks[st.parent], s.trail)
	steps := s.lmCut.estimate(set)
	s.landmarks[id] = slices.Clone(s.lmCut.current)
	return bound{steps: steps, final: true}
}

// reach records the state that a move leads to.
func (s *search) reach(parent, w int32) {
	from := s.states[parent]
	steps, hDrop := s.follow(s.sets.at(parent), w)
	to := state{steps: from.steps + steps, rest: max(from.rest-hDrop, 0), parent: parent, move: w}
	if s.strategy.countsSteps() && !s.allOneWay && s.hPlus == nil {
		inherited := s.lmCut.total
		for _, w := range s.trail {
			inherited -= s.moves[w].steps - s.lmCut.cost[w]
		}
		to.rest = max(to.rest, inherited)
	}
	if s.meter.Err() != nil || to.steps+to.rest >= s.found.steps(s.cells) {
		return
	}
	if len(s.next) == 0 {
		if moves := s.path(to); s.meter.Err() == nil {
			s.found = s.found.with(s.recipe(moves))
		}
		return
	}
	hash := hashOf(s.next...)
	id, known := s.sets.find(hash, s.next, nil)
	switch {
	case !known:
		id = s.sets.add(hash, s.next)
		s.states = append(s.states, to)
		s.meter.States++
	case to.steps < s.states[id].steps && (s.strategy.countsSteps() || !s.states[id].expanded):
		to.rest, to.estimated = max(to.rest, s.states[id].rest), s.states[id].estimated
		s.states[id] = to
	default:
		return
	}
	s.enqueue(id)
}

func (s *search) enqueue(id int32) { s.queue.Push(s.entry(id), struct{}{}) }

// entry orders states by a key, then by a tie-breaker, and then the newest first. The last two share a word.
type entry [2]int64

func newEntry(key int, tie, id int32) entry {
	return entry{int64(key), int64(tie)<<32 | int64(math.MaxInt32-id)}
}

func (e entry) key() int  { return int(e[0]) }
func (e entry) id() int32 { return math.MaxInt32 - int32(e[1]) }

func (s *search) entry(id int32) entry {
	st, set := &s.states[id], s.sets.at(id)
	rest := int32(min(st.rest, math.MaxInt32))
	switch s.strategy {
	case aStar: // states below the bound tie, so that it dives for a derivation that attains it
		return newEntry(max(st.steps+st.rest, s.bound), rest, id)
	case weightedAStar:
		return newEntry(st.steps+weight*st.rest, rest, id)
	case greedyByHeight:
		return newEntry(int(s.highest(set)), int32(len(set)), id)
	default:
		return newEntry(len(set), s.highest(set), id)
	}
}

func (s *search) highest(set []node) (height int32) {
	for _, v := range set {
		height = max(height, s.height[v])
	}
	return height
}

// dominated reports whether the set without one of its members was reached as cheaply.
func (s *search) dominated(set []node, hash uint32, steps int) bool {
	s.meter.Add(4 * len(set))
	for i, v := range set {
		id, found := s.sets.find(hash-hashOf(v), set[:i], set[i+1:])
		if found && (!s.strategy.countsSteps() || s.states[id].steps <= steps) {
			return true
		}
	}
	return false
}

// path returns all the moves from the goal to a state.
func (s *search) path(to state) []int32 {
	var moves []int32
	for ; to.move != noMove; to = s.states[to.parent] {
		s.follow(s.sets.at(to.parent), to.move)
		slices.Reverse(s.trail)
		moves = append(moves, s.trail...)
	}
	slices.Reverse(moves)
	return moves
}
