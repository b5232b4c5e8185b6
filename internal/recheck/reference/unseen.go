package reference

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// Leg is a step of a path as the agent sees it.
type Leg struct {
	// Move has no Action if no time passes. Its arguments are then the names that come into use.
	Move   theory.Move
	Sensed []theory.Object
	Picked []theory.Object // the names that a program holds after it
	// Renaming has all the names that the belief keeps after the step, with what they are called from then on.
	Renaming Renaming
}

// Unseen is a hidden action, taken after so many legs of a path.
type Unseen struct {
	Legs int
	Move theory.Move
}

// course is a world after some legs, and the last of the fewest hidden actions that lead there.
type course struct {
	legs   int
	world  theory.World
	unseen *Unseen
	before *course // where that action was taken
}

// Unseen finds a shortest sequence of hidden actions by which a world comes about at the end of a path from the
// initial worlds. The search is breadth first in hidden actions, and takes the legs for free.
func (s *Semantics) Unseen(initial theory.Belief, path []Leg, target theory.World) (actions []Unseen, found bool) {
	names, seen := [][]theory.Object{initial.Names}, []*worldSet{setOf(nil)}
	for _, leg := range path {
		var kept []theory.Object
		for _, name := range leg.Renaming {
			kept = append(kept, name)
		}
		names, seen = append(names, sorted(kept)), append(seen, setOf(nil))
	}
	goal := setOf([]theory.World{target})
	var level []*course
	for _, w := range initial.Worlds {
		level = append(level, &course{world: w})
	}
	for len(level) > 0 && !s.halt.isDue() {
		var next []*course
		for i := 0; i < len(level); i++ {
			c := level[i]
			if !seen[c.legs].add(c.world) {
				continue
			} else if c.legs < len(path) {
				for _, w := range s.along(c.world, names[c.legs], path[c.legs]) {
					level = append(level, &course{legs: c.legs + 1, world: w, unseen: c.unseen, before: c.before})
				}
			} else if goal.hasAll([]theory.World{c.world}) {
				return c.actions(), true
			}
			next = append(next, s.hiddenFrom(c, names[c.legs])...)
		}
		level = next
	}
	return nil, false
}

func (c *course) actions() (actions []Unseen) {
	for ; c.unseen != nil; c = c.before {
		actions = append(actions, *c.unseen)
	}
	slices.Reverse(actions)
	return actions
}

// hiddenFrom continues a course by each hidden action.
func (s *Semantics) hiddenFrom(c *course, names []theory.Object) (next []*course) {
	for _, a := range s.theory.Actions {
		if a.Kind != theory.Hidden {
			continue
		}
		for m := range s.instances(c.world, names, a, a.Pre) {
			unseen := &Unseen{Legs: c.legs, Move: theory.Move{Action: a, Args: slices.Clone(m.Args)}}
			for _, w := range s.successors(c.world, m, names) {
				next = append(next, &course{legs: c.legs, world: w, unseen: unseen, before: c})
			}
		}
	}
	return next
}

// along lists the worlds that a leg can make of one, with no hidden action.
func (s *Semantics) along(w theory.World, names []theory.Object, leg Leg) (worlds []theory.World) {
	b, m := Split(theory.Belief{Names: names, Worlds: []theory.World{w}}, slices.Concat(leg.Move.Args, leg.Sensed, leg.Picked)), leg.Move
	for _, before := range b.Worlds {
		if m.Action == nil || m.Action == End {
			worlds = append(worlds, leg.rename(before))
		} else if s.isPossible(before, m) {
			for _, after := range s.successors(before, m, b.Names) {
				if slices.Equal(s.sense(before, m, after), leg.Sensed) {
					worlds = append(worlds, leg.rename(after))
				}
			}
		}
	}
	return worlds
}

// rename also makes an unknown individual of each name that is not kept.
func (leg Leg) rename(w theory.World) theory.World {
	r, taken := Renaming{}, anonymous(w)
	for _, o := range individuals(w) {
		if name, isKept := leg.Renaming[o]; isKept {
			r[o] = name
		} else if o.Kind == theory.Named {
			r[o] = stranger(o.Sort, taken)
			taken = append(taken, r[o])
		}
	}
	return renameWorld(w, r)
}
