package almostsure

import (
	"encoding/binary"
	"math"
	"slices"

	"ken.example/ken/internal/support/seq"
)

// Node is a node of a policy, which starts at its first. Nodes are numbered breadth first.
type Node struct {
	Belief int
	// Steps has the move, if the belief has any, and every event, in the order in which they were added. A goal has none.
	Steps []Step
}

// Step is a step of a belief, by its place among them all, and the node after each of its outcomes.
type Step struct {
	Place int
	To    []int
}

// strategy writes down a policy for a region whose routes are shortest.
//
// Mostly one move for each belief will do. Elsewhere a node also remembers which worlds it still owes a run, as in the
// breakpoint construction of Miyano and Hayashi. It serves the one that is nearest a goal, and each of the others goes
// along by its best link. So along any branch the debts get fewer or the nearest gets nearer, and when none is left the
// policy starts again with all the worlds of its belief.
type strategy struct {
	*region
	usual     []int32 // by belief: its move, if the policy needs no memory from there on
	forgetful *region // where it needs none

	nodes   []Node
	debts   [][]pair // by node
	numbers map[memory]int

	byMove, byEvent []option // by pair; scratch
}

// memory is a belief and the debts in it.
type memory struct {
	belief int32
	debts  string
}

// option is the best link that some steps offer a pair.
type option struct {
	length  int32 // of the route from its target
	outcome int32
	to      pair
}

var noOption = option{length: math.MaxInt32}

func (r *region) policy() ([]Node, error) {
	r.forgetRoutes()
	s := &strategy{
		region: r.shrink(), usual: make([]int32, len(r.beliefs)), numbers: map[memory]int{},
		byMove: make([]option, r.pairs), byEvent: make([]option, r.pairs),
	}
	if s.tryWithoutMemory(); r.work.Err() == nil {
		s.reach(0, nil)
	}
	for n := 0; n < len(s.nodes) && r.work.Spend(1); n++ {
		s.leave(n)
	}
	if err := r.work.Err(); err != nil {
		return nil, err
	}
	return s.nodes, nil
}

// tryWithoutMemory gives each belief the move that does most for the world farthest from a goal, and finds where that wins.
func (s *strategy) tryWithoutMemory() {
	s.forgetful = s.newRegion(atWorst, s.work)
	for b := range int32(len(s.beliefs)) {
		if s.usual[b] = none; !s.has(b) || !s.work.Spend(1) {
			s.forgetful.lose(b)
			continue
		}
		s.usual[b] = s.choose(b, s.allWorlds(b), slices.Max)
		for step := range s.beliefs[b].steps.all() {
			if s.steps[step].kind == Move && step != s.usual[b] {
				s.forgetful.forbid(step)
			}
		}
	}
	s.forgetful.shrink()
}

func (s *strategy) allWorlds(belief int32) []pair {
	return s.settle(seq.Range(s.beliefs[belief].pairs.first, s.beliefs[belief].pairs.end))
}

// settle moves some pairs past the hidden steps with which their routes begin, and makes a set of them.
func (s *strategy) settle(pairs []pair) []pair {
	for i := range pairs {
		for r := s.routes[pairs[i]]; r.step != none && s.steps[r.step].kind == Hidden; r = s.routes[r.next] {
			pairs[i] = r.next
			s.work.Add(1)
		}
	}
	slices.Sort(pairs)
	return slices.Compact(pairs)
}

// choose returns the move, or none, after which some pairs of a belief have the least key among the lengths of their
// routes. Ties go to the one that does most for them all. It leaves what the events offer in s.byEvent.
func (s *strategy) choose(belief int32, pairs []pair, key func(lengths []int32) int32) int32 {
	steps := s.beliefs[belief].steps
	s.clear(s.byEvent, belief)
	for step := range steps.all() {
		if s.steps[step].kind == Event {
			s.offer(s.byEvent, step)
		}
	}
	best, least, lengths := int32(none), []int{math.MaxInt}, make([]int32, len(pairs))
	for step := range steps.all() {
		if s.steps[step].kind != Move || !s.allows(step) {
			continue
		}
		s.clear(s.byMove, belief)
		s.offer(s.byMove, step)
		total := 0
		for i, p := range pairs {
			lengths[i] = min(s.byMove[p].length, s.byEvent[p].length)
			total += int(s.byMove[p].length)
		}
		if score := []int{int(key(lengths)), total}; slices.Compare(score, least) < 0 {
			best, least = step, score
		}
	}
	return best
}

func (s *strategy) clear(options []option, belief int32) {
	for p := range s.beliefs[belief].pairs.all() {
		options[p] = noOption
	}
}

// offer improves the options by the links of a step.
func (s *strategy) offer(options []option, step int32) {
	for o := range s.steps[step].outcomes.all() {
		links := s.linksIn(s.outcomes[o].links)
		s.work.Add(1 + len(links))
		for _, l := range links {
			if length := s.routes[l.to].length; length < options[l.from].length {
				options[l.from] = option{length: length, outcome: o, to: l.to}
			}
		}
	}
}

// reach returns the node for a belief in which some worlds are owed a run.
func (s *strategy) reach(belief int32, debts []pair) int {
	switch {
	case s.forgetful.has(belief):
		debts = nil
	case debts == nil:
		debts = s.allWorlds(belief)
	default:
		debts = s.settle(debts)
	}
	var spelt []byte
	for _, p := range debts {
		spelt = binary.AppendUvarint(spelt, uint64(p-s.beliefs[belief].pairs.first))
	}
	key := memory{belief: belief, debts: string(spelt)}
	n, isKnown := s.numbers[key]
	if !isKnown {
		n, s.numbers[key] = len(s.nodes), len(s.nodes)
		s.nodes, s.debts = append(s.nodes, Node{Belief: int(belief)}), append(s.debts, debts)
	}
	return n
}

// leave gives a node its steps.
func (s *strategy) leave(node int) {
	belief := int32(s.nodes[node].Belief)
	move, owed := s.usual[belief], map[int32][]pair(nil)
	if debts := s.debts[node]; debts != nil {
		move, owed = s.serve(belief, debts)
	}
	var taken []Step
	steps := s.beliefs[belief].steps
	for number := range steps.all() {
		if number != move && s.steps[number].kind != Event {
			continue
		}
		step := Step{Place: int(number - steps.first)}
		for o := range s.steps[number].outcomes.all() {
			step.To = append(step.To, s.reach(s.outcomes[o].to, owed[o]))
		}
		taken = append(taken, step)
	}
	s.nodes[node].Steps, s.debts[node] = taken, nil
}

// serve returns the move for the nearest of some debts, and the debts after each outcome of that move or of an event.
func (s *strategy) serve(belief int32, debts []pair) (move int32, owed map[int32][]pair) {
	move, owed = s.choose(belief, debts, slices.Min), map[int32][]pair{}
	if s.clear(s.byMove, belief); move != none {
		s.offer(s.byMove, move)
	}
	for _, p := range debts {
		best := s.byMove[p]
		if s.byEvent[p].length < best.length {
			best = s.byEvent[p]
		}
		owed[best.outcome] = append(owed[best.outcome], best.to)
	}
	return move, owed
}
