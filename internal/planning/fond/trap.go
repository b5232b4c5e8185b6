package fond

import (
	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/planning/forward"
	"ken.example/ken/internal/support/bitset"
)

// trap proves a dead end that the relaxation misses. It is a set of states and a set of wanted literals, and stands for
// every state that lacks all the wanted literals that one of its own lacks. None of those is a goal, and no action that
// is allowed leads out of them.
//
// Both sets grow backwards from the goal. An action that gives no wanted literal is never tried, so the proof ignores
// what has no bearing on it, and holds whatever that is.
type trap struct {
	*planner
	states   forward.Registry
	progress []trapProgress // by state
	wanted   []task.Literal
	isWanted bitset.Set
}

type trapProgress struct {
	isBegun bool
	wanted  int // how many of those literals the state has been shown not to gain
}

// has and add take the reasons for a state's plight, whose negations would help it.
func (t *trap) has(l task.Literal) bool { return t.isWanted.Has(int(l.Not())) }

func (t *trap) add(l task.Literal) {
	if !t.has(l) {
		t.isWanted.Add(int(l.Not()))
		t.wanted = append(t.wanted, l.Not())
	}
}

// learnTrap tries to prove that a state is a dead end. Unless the meter stops, it fails only if there is a weak plan.
func (p *planner) learnTrap(s forward.State) bool {
	t := &trap{planner: p, isWanted: bitset.New(2 * len(p.task.Atoms))}
	t.include(s)
	for isClosed := false; !isClosed; {
		isClosed = true
		for id := int32(0); int(id) < t.states.Len(); id++ {
			if at := t.progress[id]; !at.isBegun || at.wanted < len(t.wanted) {
				if isClosed = false; !t.confine(id) {
					return false
				}
			}
		}
	}
	for id := range int32(t.states.Len()) {
		if state := t.states.State(id); id == 0 || p.meter.Spend(1) && p.knownDeadEnd(state) == nil {
			p.learnDeadEnd(state, t.wanted)
		}
	}
	return true
}

func (t *trap) include(s forward.State) {
	if _, isNew := t.states.Intern(s); isNew {
		t.progress = append(t.progress, trapProgress{})
	}
}

// confine accounts for the goal in one state, and for each action that could give it a wanted literal.
func (t *trap) confine(id int32) bool {
	state, at := t.states.State(id), t.progress[id]
	if !at.isBegun {
		if t.space.IsGoal(state) {
			return false
		}
		t.justifier.begin(state, t)
		t.justifier.justify(&t.task.Goal)
	}
	tried := bitset.New(len(t.task.Actions))
	for ; at.wanted < len(t.wanted) && t.meter.Spend(4); at.wanted++ {
		if l := t.wanted[at.wanted]; !state.Holds(l) {
			for _, action := range t.giversOf(l) {
				if !tried.Has(int(action)) {
					tried.Add(int(action))
					t.account(state, action)
				}
			}
		}
	}
	t.progress[id] = trapProgress{isBegun: true, wanted: at.wanted}
	return t.meter.Spend(len(tried))
}

// account shows that an action is impossible, is forbidden or stays in the trap.
func (t *trap) account(state forward.State, action int32) {
	a := &t.task.Actions[action]
	if !state.Satisfies(&a.Pre) {
		t.justifier.begin(state, t)
		t.justifier.justify(&a.Pre)
		return
	}
	results := t.results(state, action)
	if guard, isForbidden := t.failedGuard(state, action); isForbidden {
		for _, l := range guard {
			t.add(l.Not())
		}
		return
	}
	t.justifier.begin(state, t)
	for i := range a.Effects {
		t.justifier.justify(&a.Effects[i].Cond)
	}
	for _, next := range results {
		t.include(next)
	}
}

// results returns the new states that an action leads to, unless it is forbidden or turns out to be.
func (t *trap) results(state forward.State, action int32) (results []forward.State) {
	s, exists := t.firstStep(state, action), !t.isForbidden(state, action)
	for ; exists && t.meter.Spend(1); s, exists = t.nextStep(s) {
		next := t.after(s)
		if _, isIn := t.states.Find(next); isIn {
			continue
		}
		dead := t.knownDeadEnd(next)
		if dead == nil {
			_, dead = t.estimate(next)
		}
		if dead != nil {
			t.forbid(s, dead)
			break
		}
		results = append(results, next)
	}
	return results
}

// giversOf lists the actions with an effect that makes a literal true.
func (p *planner) giversOf(l task.Literal) []int32 {
	if p.givers.Len() == 0 {
		var gifts forward.Lists
		for action := range int32(len(p.task.Actions)) {
			var literals []int32
			for _, e := range p.effects(action) {
				for _, a := range e.Adds {
					literals = append(literals, int32(a.Is(true)))
				}
				for _, a := range e.Dels {
					literals = append(literals, int32(a.Is(false)))
				}
			}
			gifts.Append(literals)
		}
		p.givers = gifts.Inverse(2 * len(p.task.Atoms))
	}
	return p.givers.At(int32(l))
}
