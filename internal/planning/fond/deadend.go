package fond

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/planning/forward"
	"ken.example/ken/internal/support/bitset"
)

// deadEnds is what has been proved about the reachable states from which no policy exists.
type deadEnds struct {
	dead index[*partial]
	// guards are PRP's forbidden state-action pairs, negated: where one of an action's is false, it may lead to a dead end.
	guards       [][]clause
	mutexes      mutexes
	anticipating int64         // the work spent on that
	givers       forward.Lists // by literal, once a trap needs them
}

const (
	leastAnticipation   = 1 << 22 // work
	maxAnticipatedGuard = 2       // literals; a longer one may never matter
)

// clause is a disjunction.
type clause []task.Literal

func (c clause) holds(s forward.State) bool { return slices.ContainsFunc(c, s.Holds) }

func newDeadEnds(d *dynamics) deadEnds {
	return deadEnds{dead: newIndex[*partial](d.task, d.meter), guards: make([][]clause, len(d.task.Actions))}
}

// knownDeadEnd returns one that covers a state, or nil.
func (p *planner) knownDeadEnd(s forward.State) (found *partial) {
	p.dead.covering(s, func(dead *partial) bool {
		found = dead
		return false
	})
	return found
}

// learnDeadEnd records that no policy exists where the wanted literals that are false in a state are all false.
func (p *planner) learnDeadEnd(s forward.State, wanted []task.Literal) *partial {
	dead := new(around(slices.Clone(s)))
	for _, l := range wanted {
		if !s.Holds(l) {
			dead.add(l.Not())
		}
	}
	p.meter.Add(2 * len(wanted))
	p.dead.insert(dead, dead)
	return dead
}

// failedGuard returns a guard of an action that is false in a state, if there is one.
func (p *planner) failedGuard(s forward.State, action int32) (guard clause, exists bool) {
	p.meter.Add(16 * len(p.guards[action]))
	for _, guard := range slices.Backward(p.guards[action]) {
		if !guard.holds(s) {
			return guard, true
		}
	}
	return nil, false
}

func (p *planner) isForbidden(s forward.State, action int32) bool {
	_, exists := p.failedGuard(s, action)
	return exists
}

// forbid keeps an action out of every state from which it leads to a dead end as this step does.
func (p *planner) forbid(s step, dead *partial) {
	if !p.isForbidden(s.state, s.action) {
		p.addGuard(s.action, p.guardAgainst(s, dead))
	}
}

func (p *planner) guardAgainst(s step, dead *partial) (guard clause) {
	before := around(s.state)
	p.regress(s, dead, &before, bitset.New(len(s.outcome)))
	// What the precondition rules out would only blind the relaxation, in which it can be true as well.
	required := forward.Required(&p.task.Actions[s.action].Pre)
	for l := range before.literals() {
		if !slices.ContainsFunc(required, func(r task.Literal) bool { return p.implies(r, l) }) {
			guard = append(guard, l.Not())
		}
	}
	p.meter.Add(4 * before.fixed.Count() * (1 + len(required)))
	return guard
}

func (p *planner) addGuard(action int32, guard clause) {
	p.guards[action] = append(p.guards[action], guard)
	p.guide.guard(action, guard)
	p.withdraw(action, guard)
}

// anticipate forbids the risks that could lead to a dead end, without waiting for a search to take each of them. It
// tries them in its witness, altered to suit their preconditions: regression is sound in any state, reachable or not.
func (p *planner) anticipate(dead *partial) {
	began := p.meter.Spent()
	if p.anticipating > began/8+leastAnticipation {
		return
	}
	for _, action := range p.risks {
		if !p.meter.Spend(64) {
			break
		}
		pre, state := &p.task.Actions[action].Pre, slices.Clone(dead.witness)
		for _, l := range forward.Required(pre) {
			state.Set(l.Atom(), l.Value())
		}
		p.space.Derive(state)
		s, exists := p.firstStep(state, action), state.Satisfies(pre) && !p.isForbidden(state, action)
		for listed := 0; exists && listed < p.maxListed; listed++ {
			if dead.covers(p.after(s)) && !dead.covers(state) {
				if guard := p.guardAgainst(s, dead); len(guard) <= maxAnticipatedGuard {
					p.addGuard(action, guard)
				}
				break
			}
			s, exists = p.nextStep(s)
		}
	}
	p.anticipating += p.meter.Spent() - began
}

// implies reports whether one literal is known to hold in every reachable state in which another does.
func (p *planner) implies(given, l task.Literal) bool {
	return given == l || given.Value() && !l.Value() && p.mutexes.exclude(p.dynamics, given.Atom(), l.Atom())
}
