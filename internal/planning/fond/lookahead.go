package fond

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/planning/forward"
	"ken.example/ken/internal/support/bitset"
)

// outlook is a state with its relaxed plan.
type outlook struct {
	id       int32
	estimate int
	plan     []int32
}

// isHurried reports whether estimates are dear, and have taken long enough to be worth saving.
func (p *planner) isHurried() bool {
	return p.guide.graph.Needs.Size() >= p.largeTask && p.meter.Spent() > int64(p.patience)
}

// lookAhead does as much of a state's relaxed plan as it can, and evaluates only the state that it ends in (Vidal, ICAPS
// 2004). That saves most estimates, for a somewhat longer plan.
func (s *search) lookAhead(origin outlook) {
	wanted := bitset.New(2 * len(s.task.Atoms))
	want := func(l task.Literal) { wanted.Add(int(l)) }
	for _, action := range origin.plan {
		s.task.Actions[action].Pre.Each(want)
	}
	for _, l := range s.aim {
		want(l)
	}
	if s.manner != locally {
		s.task.Goal.Each(want)
	}
	var path []step
	var passed forward.Registry
	state, rest, isOver := s.states.State(origin.id), origin.plan, false
	for size := len(rest) + 1; len(rest) < size && !isOver && s.meter.Spend(16*len(rest)); {
		size = len(rest)
		for i := len(rest) - 1; i >= 0 && !isOver; i-- { // a relaxed plan lists its last actions first
			taken, next, isUseful := s.bestStep(state, rest[i], wanted)
			if !isUseful {
				continue
			} else if _, isNew := passed.Intern(next); isNew {
				path, state, rest = append(path, taken), next, slices.Delete(rest, i, i+1)
				isOver = s.match(state, anyRank) != nil
			}
		}
	}
	if len(path) < 2 {
		return
	}
	last, dead := s.sight(state)
	if dead != nil || last.end == nil && last.estimate >= origin.estimate {
		return
	}
	id := origin.id
	for i, taken := range path {
		seen := last
		if i+1 < len(path) {
			seen = sighting{state: path[i+1].state, estimate: origin.estimate}
		}
		seen.outcome = taken.outcome
		s.admit(move{from: id, action: taken.action}, seen)
		id, _ = s.states.Find(seen.state)
	}
}

// bestStep returns the outcome of an action that gains the most wanted literals, if the action is allowed and gains any.
func (s *search) bestStep(state forward.State, action int32, wanted bitset.Set) (best step, result forward.State, isUseful bool) {
	if !state.Satisfies(&s.task.Actions[action].Pre) || s.isForbidden(state, action) {
		return step{}, nil, false
	}
	most := 0
	taken, exists := s.firstStep(state, action), true
	for listed := 0; exists && listed < s.maxListed; listed++ {
		next := s.after(taken)
		if dead := s.knownDeadEnd(next); dead != nil {
			s.forbid(taken, dead)
			return step{}, nil, false
		}
		gains, losses := 0, 0
		for l := range changes(state, next) {
			if wanted.Has(int(l)) {
				gains++
			}
			if wanted.Has(int(l.Not())) {
				losses++
			}
		}
		if worth := 2*gains - losses; gains > 0 && (!isUseful || worth > most) {
			best, result, most, isUseful = taken, next, worth, true
		}
		taken, exists = s.nextStep(taken)
	}
	return best, result, isUseful
}
