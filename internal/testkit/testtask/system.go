package testtask

import (
	"fmt"
	"slices"

	"ken.example/ken/internal/finite/task"
)

// State lists the true atoms of a state of a task.System, in ascending order.
type State []task.Atom

// Has reports whether an atom is true.
func (s State) Has(a task.Atom) bool {
	_, found := slices.BinarySearch(s, a)
	return found
}

// Satisfies evaluates a formula.
func (s State) Satisfies(f task.Formula) bool { return f.Holds(s.Has) }

// Starts lists the initial states of a system.
func Starts(s *task.System) (states []State) {
	constraint := task.All(s.Constraints...)
	var extend func(state State, open []task.Atom)
	extend = func(state State, open []task.Atom) {
		switch {
		case !constraint.Given(func(l task.Literal) bool {
			return slices.Contains(open, l.Atom()) || slices.Contains(state, l.Atom()) == l.Value()
		}):
		case len(open) == 0:
			states = append(states, slices.Sorted(slices.Values(state)))
		default:
			extend(state, open[1:])
			extend(append(slices.Clip(state), open[0]), open[1:])
		}
	}
	extend(s.True, s.Open)
	return states
}

// After lists the outcomes of a step, once each. There are none if its precondition fails.
func (s State) After(step *task.Step) (outcomes []State) {
	if !s.Satisfies(step.Pre) {
		return nil
	}
	var choose func(effects []task.Effect, made []int)
	choose = func(effects []task.Effect, made []int) {
		var adds, dels []task.Atom
		for _, e := range effects {
			if i := slices.IndexFunc(e.Branches, func(b task.Branch) bool { return !slices.Contains(made, b.Choice) }); i >= 0 {
				choice := e.Branches[i].Choice
				for number := range step.Choices[choice] {
					isOther := func(b task.Branch) bool { return b.Choice == choice && b.Number != number }
					left := slices.DeleteFunc(slices.Clone(effects), func(e task.Effect) bool { return slices.ContainsFunc(e.Branches, isOther) })
					choose(left, append(slices.Clip(made), choice))
				}
				return
			}
			adds, dels = append(adds, e.Adds...), append(dels, e.Dels...)
		}
		next := append(slices.DeleteFunc(slices.Clone(s), func(a task.Atom) bool { return slices.Contains(dels, a) }), adds...)
		slices.Sort(next)
		outcomes = append(outcomes, slices.Compact(next))
	}
	choose(slices.DeleteFunc(slices.Clone(step.Effects), func(e task.Effect) bool { return !s.Satisfies(e.Cond) }), nil)
	slices.SortFunc(outcomes, slices.Compare)
	return slices.CompactFunc(outcomes, slices.Equal)
}

// Reachable lists the reachable states of a system breadth first, and stops at maxStates.
func Reachable(s *task.System, maxStates int) []State {
	var states []State
	seen := map[string]bool{}
	add := func(found []State) {
		for _, state := range found {
			if key := fmt.Sprint(state); !seen[key] && len(states) < maxStates {
				seen[key], states = true, append(states, state)
			}
		}
	}
	add(Starts(s))
	for at := 0; at < len(states) && len(states) < maxStates; at++ {
		for i := range s.Steps {
			add(states[at].After(&s.Steps[i]))
		}
	}
	return states
}
