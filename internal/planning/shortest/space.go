package shortest

import (
	"encoding/binary"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/meter"
)

const maxOutcomes = 1 << 16

// atoms is a set of atoms, one bit each.
type atoms []byte

func newAtoms(n int) atoms { return make(atoms, (n+7)/8) }

func (s atoms) has(a task.Atom) bool { return s[a/8]>>(a%8)&1 != 0 }

func (s atoms) set(a task.Atom, value bool) {
	if s[a/8] &^= 1 << (a % 8); value {
		s[a/8] |= 1 << (a % 8)
	}
}

// world numbers a world of a space.
type world int32

// belief lists worlds in order, once each.
type belief []world

func sortedSet(b belief) belief {
	slices.Sort(b)
	return slices.Compact(b)
}

func (b belief) appendKey(key []byte) []byte {
	for _, w := range b {
		key = binary.AppendUvarint(key, uint64(w))
	}
	return key
}

// space holds the worlds met so far. Many beliefs share few worlds, so each transition is worked out once.
type space struct {
	meter   *meter.Meter
	actions []task.Action
	goal    *task.Formula

	numbers  map[string]world
	worlds   []worldInfo
	outcomes []world // runs of successors, each after its length; the run at 0 is not used
}

type worldInfo struct {
	atoms  atoms
	isGoal bool
	next   []int32 // by action, a place in outcomes, or 0 until it is known
}

// refused is the place in outcomes of the empty run, which stands for a false precondition.
const refused = 1

func newSpace(m *meter.Meter, actions []task.Action, goal *task.Formula) *space {
	return &space{meter: m, actions: actions, goal: goal, numbers: map[string]world{}, outcomes: make([]world, refused+1)}
}

// intern may keep its argument.
func (s *space) intern(a atoms) world {
	w, known := s.numbers[string(a)]
	if !known {
		w = world(len(s.worlds))
		s.numbers[string(a)] = w
		s.worlds = append(s.worlds, worldInfo{atoms: a, isGoal: s.goal.Holds(a.has)})
	}
	return w
}

func (s *space) isGoal(b belief) bool {
	return !slices.ContainsFunc(b, func(w world) bool { return !s.worlds[w].isGoal })
}

// after returns the belief after an action, in the buffer's memory. It is empty if the action cannot be done.
func (s *space) after(buffer, b belief, action int) (belief, error) {
	next := buffer[:0]
	for _, w := range b {
		if s.worlds[w].next == nil {
			s.worlds[w].next = make([]int32, len(s.actions))
		}
		place := &s.worlds[w].next[action]
		if *place == 0 {
			var err error
			if *place, err = s.execute(s.worlds[w].atoms, &s.actions[action]); err != nil {
				return nil, err
			}
		}
		if *place == refused {
			s.meter.Spend(1 + len(next))
			return next[:0], s.meter.Err()
		}
		next = append(next, s.outcomes[*place+1:][:s.outcomes[*place]]...)
	}
	s.meter.Spend(len(next))
	return sortedSet(next), s.meter.Err()
}

// execute records the successors of a world under all unseen choices, and returns their place.
func (s *space) execute(before atoms, a *task.Action) (int32, error) {
	if !a.Pre.Holds(before.has) {
		return refused, nil
	}
	var next belief
	if err := s.eachOutcome(before, a, func(w world, _ int) { next = append(next, w) }); err != nil {
		return 0, err
	}
	next = sortedSet(next)
	place := len(s.outcomes)
	s.outcomes = append(append(s.outcomes, world(len(next))), next...)
	return int32(place), nil
}

// eachOutcome visits the world after each way that the unseen choices can go, with what the effects then cost.
func (s *space) eachOutcome(before atoms, a *task.Action, visit func(w world, cost int)) error {
	var enabled []*task.Effect
	ways, count := slices.Repeat([]int{1}, len(a.Choices)), 1 // a choice that enables nothing counts as one branch
	for i := range a.Effects {
		if e := &a.Effects[i]; e.Cond.Holds(before.has) {
			enabled = append(enabled, e)
			for _, b := range e.Branches {
				ways[b.Choice] = a.Choices[b.Choice]
			}
		}
	}
	for _, n := range ways {
		if count *= n; count > maxOutcomes {
			return ErrTooManyOutcomes
		}
	}
	for code := range count {
		if !s.meter.Spend(8 + len(a.Effects) + len(before)/8) {
			return s.meter.Err()
		}
		taken := make([]int, len(ways))
		for choice, n := range ways {
			taken[choice], code = code%n, code/n
		}
		after, cost := apply(before, enabled, taken)
		visit(s.intern(after), cost)
	}
	return nil
}

func apply(before atoms, enabled []*task.Effect, taken []int) (after atoms, cost int) {
	after = slices.Clone(before)
	var adds []task.Atom
	for _, e := range enabled {
		if e.IsTaken(taken) {
			for _, a := range e.Dels {
				after.set(a, false)
			}
			adds, cost = append(adds, e.Adds...), cost+e.Cost
		}
	}
	for _, a := range adds {
		after.set(a, true)
	}
	return after, cost
}

// solves reports whether a plan works in all these worlds.
func (s *space) solves(b belief, plan task.Plan) (bool, error) {
	for _, w := range b {
		reached := belief{w}
		for _, action := range plan {
			var err error
			if reached, err = s.after(nil, reached, action); len(reached) == 0 || err != nil {
				return false, err
			}
		}
		if !s.isGoal(reached) {
			return false, nil
		}
	}
	return true, nil
}
