package classical

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/planning/forward"
)

// lookahead carries out as much of a relaxed plan as it can, as YAHSP does (Vidal, ICAPS 2004). Where the relaxation is
// nearly right, one estimate then pays for many steps.
type lookahead struct {
	*problem
	pending  []int32 // the actions of the relaxed plan that are still to be done
	possible []int32
	readers  []int32 // by literal, how many of some actions require it; all 0 between uses
}

func newLookahead(p *problem) *lookahead {
	return &lookahead{problem: p, readers: make([]int32, 2*len(p.task.Atoms))}
}

func (l *lookahead) begin(relaxedPlan []int32) { l.pending = append(l.pending[:0], relaxedPlan...) }

// next returns an action that is possible in a state, and takes it, or the one that it stands in for, from the plan.
func (l *lookahead) next(state forward.State) (action int32, found bool) {
	l.possible = l.possible[:0]
	for _, action := range l.pending {
		if l.isPossible(action, state) {
			l.possible = append(l.possible, action)
		}
	}
	if len(l.possible) == 0 {
		return l.substitute(state)
	}
	l.count(l.possible, 1)
	action = l.possible[max(0, slices.IndexFunc(l.possible, l.isHarmless))]
	l.count(l.possible, -1)
	l.pending = slices.DeleteFunc(l.pending, func(a int32) bool { return a == action })
	return action, true
}

func (l *lookahead) isPossible(action int32, state forward.State) bool {
	l.meter.Add(12)
	return state.Satisfies(&l.task.Actions[action].Pre)
}

func (l *lookahead) count(actions []int32, by int32) {
	for _, action := range actions {
		for _, literal := range forward.Required(&l.task.Actions[action].Pre) {
			l.readers[literal] += by
		}
	}
	l.meter.Add(8 * len(actions))
}

// isHarmless reports whether an action deletes nothing that another of those counted requires.
func (l *lookahead) isHarmless(action int32) bool {
	a := &l.task.Actions[action]
	for i := range a.Effects {
		for _, atom := range a.Effects[i].Dels {
			if n := l.readers[atom.Is(true)]; n > 1 || n == 1 && !slices.Contains(a.Pre.Literals, atom.Is(true)) {
				return false
			}
		}
	}
	return true
}

// substitute finds a possible action that adds what a pending one was to add for the goal or for another.
func (l *lookahead) substitute(state forward.State) (action int32, found bool) {
	l.count(l.pending, 1)
	for _, literal := range forward.Required(&l.task.Goal) {
		l.readers[literal]++
	}
	defer clear(l.readers)
	l.meter.Add(len(l.readers) / 8)
	for i, planned := range slices.Backward(l.pending) {
		for _, e := range l.task.Actions[planned].Effects {
			for _, atom := range e.Adds {
				if l.readers[atom.Is(true)] == 0 || state.Has(atom) {
					continue
				} else if action, found = l.achiever(atom, state); found {
					l.pending = slices.Delete(l.pending, i, i+1)
					return action, true
				}
			}
		}
	}
	return 0, false
}

func (l *lookahead) achiever(atom task.Atom, state forward.State) (action int32, found bool) {
	for _, o := range l.graph.Achievers.At(int32(atom.Is(true))) {
		if action = l.graph.Actions[o]; action != forward.NoAction && l.isPossible(action, state) {
			return action, true
		}
	}
	return 0, false
}
