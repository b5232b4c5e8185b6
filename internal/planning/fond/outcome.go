package fond

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/planning/forward"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
)

// outcome has the branch that each choice of an action takes.
type outcome []int

// with returns a copy in which one choice goes another way.
func (o outcome) with(choice, branch int) outcome {
	other := slices.Clone(o)
	other[choice] = branch
	return other
}

// step is one transition of the all-outcomes determinisation. That is never built, since an action has exponentially
// many outcomes in its number of choices.
type step struct {
	state   forward.State
	action  int32
	outcome outcome
}

func (s step) fires(e *task.Effect) bool { return e.IsTaken(s.outcome) && s.state.Satisfies(&e.Cond) }

// dynamics runs a task forwards, and explains what it did.
type dynamics struct {
	task      *task.Task
	meter     *meter.Meter
	space     *forward.Space
	justifier *justifier
	risks     []int32 // the actions that are not sure
}

func newDynamics(t *task.Task, m *meter.Meter) (*dynamics, error) {
	space, err := forward.NewSpace(t, m)
	if err != nil {
		return nil, err
	}
	d := &dynamics{task: t, meter: m, space: space, justifier: newJustifier(t, m)}
	d.risks = slices.DeleteFunc(seq.Range(0, int32(len(t.Actions))), d.isSure)
	return d, nil
}

func (d *dynamics) effects(action int32) []task.Effect { return d.task.Actions[action].Effects }

// isSure reports whether no effect of an action depends on a choice.
func (d *dynamics) isSure(action int32) bool {
	return !slices.ContainsFunc(d.effects(action), func(e task.Effect) bool { return len(e.Branches) > 0 })
}

// after returns the state that a step leads to.
func (d *dynamics) after(s step) forward.State {
	next, effects := slices.Clone(s.state), d.effects(s.action)
	fired := make([]*task.Effect, 0, 16)
	for i := range effects {
		if e := &effects[i]; s.fires(e) {
			fired = append(fired, e)
			for _, a := range e.Dels {
				next.Set(a, false)
			}
		}
	}
	for _, e := range fired {
		for _, a := range e.Adds {
			next.Set(a, true)
		}
	}
	d.meter.Add(64 + 8*len(effects) + len(next))
	d.space.Derive(next)
	return next
}

// firstStep takes the first branch of every choice.
func (d *dynamics) firstStep(state forward.State, action int32) step {
	return step{state: state, action: action, outcome: make(outcome, len(d.task.Actions[action].Choices))}
}

// nextStep returns the same action with its next outcome, if there is one. Outcomes are the leaves of a decision tree,
// so a choice inside a branch that is not taken, or under a false condition, does not multiply them.
func (d *dynamics) nextStep(s step) (next step, exists bool) {
	made, sizes := d.choicesMade(s), d.task.Actions[s.action].Choices
	for i, choice := range slices.Backward(made) {
		if s.outcome[choice]+1 < sizes[choice] {
			next = d.firstStep(s.state, s.action)
			for _, earlier := range made[:i+1] {
				next.outcome[earlier] = s.outcome[earlier]
			}
			next.outcome[choice]++
			return next, true
		}
	}
	return step{}, false
}

// choicesMade lists the choices that a step's effects depend on, in the order in which they ask.
func (d *dynamics) choicesMade(s step) (made []int) {
	effects := d.effects(s.action)
	for i := range effects {
		if e := &effects[i]; len(e.Branches) > 0 && s.state.Satisfies(&e.Cond) {
			for _, b := range e.Branches {
				if !slices.Contains(made, b.Choice) {
					made = append(made, b.Choice)
				}
				if s.outcome[b.Choice] != b.Number {
					break
				}
			}
		}
	}
	d.meter.Add(len(effects) * (8 + len(made)))
	return made
}
