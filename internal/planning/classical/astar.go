package classical

import (
	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/planning/forward"
	"ken.example/ken/internal/support/heap"
)

// cheapest returns a cheapest plan if one costs less than the bound, and a cost that no plan is below. Unless the meter
// stops, that is the least cost. Where LM-cut is slow or weak a blind search is the better one, so the search that has
// proved more gets more turns.
func (p *problem) cheapest(bound int) (plan task.Plan, atLeast int) {
	const leaderTurns = 4
	leader, other := newAStar(p, newLMCut(p), bound), newAStar(p, nil, bound)
	for round := 1; ; round++ {
		if other.atLeast > leader.atLeast {
			leader, other = other, leader
		}
		s := leader
		if round%(leaderTurns+1) == 0 {
			s = other
		}
		if p.takeTurn(s) {
			return s.plan, max(leader.atLeast, other.atLeast)
		}
	}
}

// aStar looks for plans that cost less than a bound. It reopens states, as its estimates are not consistent. A state is
// queued with the cuts that it inherits, and gets the rest only when it comes first.
type aStar struct {
	*problem
	tree
	heuristic *lmCut // nil for a blind search
	bound     int
	costs     []int      // by state, of the cheapest path to it so far
	estimates []estimate // by state, unless the search is blind
	queue     heap.Binary[int, [2]int, int32]

	next    forward.State
	actions []int32
	atLeast int
}

type estimate struct {
	toGo int
	// cuts are those of the state if isOwn, and otherwise of its parent. They are kept only while the state is queued.
	cuts  []*cut
	isOwn bool
}

func newAStar(p *problem, heuristic *lmCut, bound int) *aStar {
	s := &aStar{problem: p, heuristic: heuristic, bound: bound, next: p.space.NewState()}
	s.reach(p.start, edge{}, 0, nil)
	return s
}

// step takes the first state from the queue. The search is over when atLeast is the least cost.
func (s *aStar) step() (isOver bool) {
	if s.meter.Queue = len(s.queue); len(s.queue) == 0 {
		s.atLeast = s.bound
		return true
	}
	key, id := s.queue.Pop()
	s.meter.Add(128)
	total, cost, state := key[0], -key[1], s.State(id)
	if cost > s.costs[id] {
		return false
	}
	s.atLeast = max(s.atLeast, total)
	if s.space.IsGoal(state) {
		s.plan = s.planTo(id)
		return true
	}
	var cuts []*cut
	if s.heuristic != nil {
		e := &s.estimates[id]
		if !e.isOwn {
			s.evaluate(id)
		}
		if e.toGo > total-cost {
			s.push(id, e.toGo)
			return false
		}
		cuts, e.cuts = e.cuts, nil
	}
	s.actions = s.space.Applicable(s.actions, state)
	for i := 0; i < len(s.actions) && s.meter.Spend(8); i++ {
		if step, isViable := s.apply(s.next, state, s.actions[i]); isViable {
			s.reach(s.next, edge{from: id, action: s.actions[i]}, cost+step, cuts)
		}
	}
	return false
}

func (s *aStar) evaluate(id int32) {
	e := &s.estimates[id]
	inherited := make([]*cut, 0, len(e.cuts)+1)
	for _, c := range e.cuts {
		if s.heuristic.survives(c, s.edges[id].action) {
			inherited = append(inherited, c)
		}
	}
	cuts, toGo := s.heuristic.complete(s.State(id), inherited, s.bound-s.costs[id])
	*e = estimate{toGo: max(e.toGo, toGo), cuts: cuts, isOwn: true}
}

// reach queues a state, unless it is known at that cost or too dear. The cuts are those of its parent.
func (s *aStar) reach(state forward.State, by edge, cost int, cuts []*cut) {
	toGo := 0
	for _, c := range cuts {
		if s.heuristic.survives(c, by.action) {
			toGo += c.cost
		}
	}
	if s.meter.Add(12 * len(cuts)); cost+toGo >= s.bound {
		return
	}
	id, isNew := s.add(state, by, s.meter)
	if isNew {
		s.costs = append(s.costs, cost)
	} else if cost >= s.costs[id] {
		return
	}
	s.costs[id], s.edges[id] = cost, by
	if s.heuristic != nil {
		if isNew {
			s.estimates = append(s.estimates, estimate{})
		}
		toGo = max(toGo, s.estimates[id].toGo)
		s.estimates[id] = estimate{toGo: toGo, cuts: cuts}
	}
	s.push(id, toGo)
}

// push breaks ties in favour of the state that has come furthest.
func (s *aStar) push(id int32, toGo int) {
	if cost := s.costs[id]; toGo < s.bound-cost {
		s.queue.Push([2]int{cost + toGo, -cost}, id)
	} else if s.heuristic != nil {
		s.estimates[id].cuts = nil
	}
}
