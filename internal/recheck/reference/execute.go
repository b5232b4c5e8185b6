package reference

import (
	"context"
	"fmt"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// Outcome is a belief after a step, and the value of each of the action's Senses that leads to it. A name among those
// values that neither the belief before nor the move had stands for any such name.
type Outcome struct {
	Sensed []theory.Object
	Belief theory.Belief
}

// mostRepeats is how often a step may come to each world before a belief counts as crowded.
const mostRepeats = 16

// Do takes a move or an event online, and closes each outcome under hidden actions. If the ground action is no step
// of the belief, it returns instead a world in which it is not possible. Names keep their numbers, and new ones are
// numbered on. All but those to keep may leave the belief.
func (s *Semantics) Do(b theory.Belief, m theory.Move, keep ...theory.Object) (outcomes []Outcome, refusal *theory.World, err error) {
	if m.Action.Kind == theory.Hidden {
		return nil, nil, fmt.Errorf("%s is hidden, and so is no step online", m.Action.Name)
	}
	b, refusal = s.allowing(Split(b, slices.Concat(m.Args, keep)), possibility(m))
	if refusal != nil {
		return nil, refusal, nil
	}
	for _, before := range b.Worlds {
		if slices.ContainsFunc(outcomes, func(o Outcome) bool { return checkCrowding(len(o.Belief.Worlds)/mostRepeats, s.most) != nil }) {
			return nil, nil, ErrCrowded
		}
		for _, after := range s.results(before, m, b.Names) {
			learnt := naming(after.Sensed, b.Names)
			sensed := learnt.Apply(after.Sensed)
			i := slices.IndexFunc(outcomes, func(o Outcome) bool { return slices.Equal(o.Sensed, sensed) })
			if i < 0 {
				i = len(outcomes)
				outcomes = append(outcomes, Outcome{Sensed: sensed, Belief: theory.Belief{Names: namesAmong(b.Names, sensed)}})
			}
			outcomes[i].Belief.Worlds = append(outcomes[i].Belief.Worlds, renameWorld(after.World, learnt))
		}
	}
	for i, o := range outcomes {
		if outcomes[i].Belief, err = s.Close(o.Belief, keep...); err != nil {
			return nil, nil, err
		}
	}
	return outcomes, nil, s.err()
}

// results lists what a step makes of a world in which it is possible.
func (s *Semantics) results(w theory.World, m theory.Move, names []theory.Object) []Result {
	if s.bundler != nil {
		return s.bundler.Step(w, m, names)
	}
	return seq.Map(s.successors(w, m, names), func(after theory.World) Result { return Result{Sensed: s.sense(w, m, after), World: after} })
}

// DoOffline takes a step of any kind in a world whose individuals are all named. It returns the distinct worlds that
// may follow, which are none exactly if the step is not possible. An object that `either x` brings in may be one of
// those to keep, or else gets a new name.
func (s *Semantics) DoOffline(w theory.World, m theory.Move, keep ...theory.Object) []theory.World {
	if !s.isPossible(w, m) {
		return nil
	}
	names := namesAmong(individuals(w), m.Args, keep)
	return seq.Map(distinct(s.successors(w, m, names)), func(after theory.World) theory.World {
		return renameWorld(after, naming(anonymous(after), names))
	})
}

// Successors lists the beliefs of Do or, each by itself, the worlds of DoOffline.
func (s *Semantics) Successors(b theory.Belief, m theory.Move, offline bool, keep ...theory.Object) ([]theory.Belief, error) {
	if offline {
		return seq.Map(s.DoOffline(b.Worlds[0], m, keep...), func(w theory.World) theory.Belief {
			return theory.Belief{Names: namesAmong(individuals(w), keep), Worlds: []theory.World{w}}
		}), nil
	}
	outcomes, _, err := s.Do(b, m, keep...)
	return seq.Map(outcomes, func(o Outcome) theory.Belief { return o.Belief }), err
}

// Close adds to a belief all the worlds that hidden actions lead to, and reduces it. It fails with a TooLarge if they
// are too many.
func (s *Semantics) Close(b theory.Belief, keep ...theory.Object) (theory.Belief, error) {
	if s.bundler != nil {
		return s.closeBundles(b, keep)
	} else if !s.theory.Has(theory.Hidden) {
		b = Reduce(b, keep...)
		return b, checkCrowding(len(b.Worlds), s.most)
	}
	b = Split(b, keep)
	closure, work := setOf(b.Worlds), newBudget(context.Background(), "list the worlds that hidden actions lead to")
	for i := 0; i < len(closure.worlds) && !s.halt.isDue(); i++ {
		if err := checkCrowding(len(closure.worlds), s.most); err != nil {
			return theory.Belief{}, err
		}
		w := closure.worlds[i]
		unknowns := len(anonymous(w)) // the search for a renaming is what costs most
		for _, a := range s.theory.Actions {
			if a.Kind != theory.Hidden {
				continue
			}
			for m := range s.instances(w, b.Names, a, a.Pre) {
				successors := s.successors(w, m, b.Names)
				if !work.Spend((1 + len(successors)) * (groundingCost + (1+unknowns*unknowns)*len(w))) {
					return theory.Belief{}, work.Err()
				}
				for _, after := range successors {
					if closure.add(after) {
						work.Add(atomCost + factCost*len(after))
						work.worlds = len(closure.worlds)
					}
				}
			}
		}
	}
	return Reduce(theory.Belief{Names: b.Names, Worlds: closure.worlds}, keep...), nil
}

// Allows reports whether a ground action is a move or an event of a belief.
func (s *Semantics) Allows(b theory.Belief, m theory.Move) bool {
	_, refusal := s.allowing(Split(b, m.Args), possibility(m))
	return refusal == nil
}

func (s *Semantics) isPossible(w theory.World, m theory.Move) bool {
	return s.at(w, m).holds(m.Action.Pre) && s.misfires(w, m) == nil
}

// allowing returns the worlds in which a step goes ahead: a move must be possible in all, and an event in some.
// Otherwise it returns one in which it is not.
func (s *Semantics) allowing(b theory.Belief, isPossible Test) (allowed theory.Belief, refusal *theory.World) {
	if isPossible.Move.Action.Kind == theory.Plain {
		if w, found := s.Find(b, isPossible, false); found {
			return theory.Belief{}, new(w)
		}
		return b, nil
	}
	allowed.Names = b.Names
	for _, w := range b.Worlds {
		if part, found := s.part(w, isPossible, true); found {
			allowed.Worlds = append(allowed.Worlds, part)
		}
	}
	if len(allowed.Worlds) == 0 && len(b.Worlds) > 0 {
		return theory.Belief{}, new(s.example(b.Worlds[0]))
	}
	return allowed, nil
}

func (s *Semantics) sense(before theory.World, m theory.Move, after theory.World) []theory.Object {
	var values []theory.Object
	for _, sense := range m.Action.Senses {
		w := before
		if sense.After {
			w = after
		}
		if now := s.at(w, m); sense.Formula == nil {
			values = append(values, now.value(sense.Term))
		} else {
			values = append(values, theory.Truth(now.holds(sense.Formula)))
		}
	}
	return values
}

// namesAmong lists, in order and once each, the names in the lists.
func namesAmong(lists ...[]theory.Object) []theory.Object {
	names := slices.DeleteFunc(slices.Concat(lists...), func(o theory.Object) bool { return o.Kind != theory.Named })
	return slices.Compact(sorted(names))
}

func conjuncts(f theory.Formula) []theory.Formula {
	and, ok := f.(theory.And)
	if !ok {
		return []theory.Formula{f}
	}
	var all []theory.Formula
	for _, part := range and {
		all = append(all, conjuncts(part)...)
	}
	return all
}
