package reference

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// A run is what happens to one world while the agent follows a policy with retries. It may take any branch of an
// `either`, but may count on the environment only for what is declared fair. Nor may it count on luck: a new name that
// the agent tries is none of its unknown individuals.

// RunAlong lists the worlds to which a leg can take a run from one world of a belief with some names.
func (s *Semantics) RunAlong(w theory.World, names []theory.Object, leg Leg) []theory.World {
	if leg.Move.Action.Kind == theory.Plain {
		return s.along(w, namesAmong(names, leg.Move.Args, leg.Picked), leg)
	} else if s.isFair(leg.Move) {
		return s.along(w, names, leg)
	}
	return nil
}

// RunUnseen is RunAlong for one hidden action.
func (s *Semantics) RunUnseen(w theory.World, names []theory.Object) (worlds []theory.World) {
	for _, a := range s.theory.Actions {
		if a.Kind != theory.Hidden || !slices.ContainsFunc(s.theory.Fairness, func(f theory.Fairness) bool { return f.Pattern.Action == a }) {
			continue
		}
		for m := range s.instances(w, names, a, a.Pre) {
			if s.isFair(m) {
				worlds = append(worlds, s.successors(w, m, names)...)
			}
		}
	}
	return worlds
}

// isFair reports whether a step is an instance of some declaration of fairness.
func (s *Semantics) isFair(m theory.Move) bool {
	return slices.ContainsFunc(s.theory.Fairness, func(f theory.Fairness) bool {
		isOutside := func(x *theory.Variable) bool {
			return !x.Sort.Has(m.Args[slices.Index(f.Pattern.Args, theory.Term(x))])
		}
		return Matches(f.Pattern, m, nil) && !slices.ContainsFunc(VariablesOf(f.Pattern), isOutside)
	})
}
