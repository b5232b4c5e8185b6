package certify

import (
	"errors"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify/cdcl"
	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/seq"
)

// ErrUnseen says that a policy is not one for Controller: the agent may not know the world, or is said to go by what it senses.
var ErrUnseen = errors.New("the policy is not that of an agent who always knows the world")

// stepper runs a few moves on one world at a time. Each fact that they can change is an input of the circuit, so a move is
// encoded once for all worlds. A world is the set of the slots of those that are true.
type stepper struct {
	*machine
	initial  bitset.Set
	slots    map[cdcl.Lit]int // by input
	supports map[cdcl.Lit][]int

	world  bitset.Set
	values map[cdcl.Lit]bool // of gates, in that world
}

// transition is what a move does or, if it has no Action, what the goal requires.
type transition struct {
	risks    []risk // their conditions are in the outcomes
	outcomes []outcome
}

// outcome is a transition with every choice made.
type outcome struct {
	risks  []cdcl.Lit
	writes map[int]cdcl.Lit // the next values, by slot
}

// newStepper also returns the transition of each move.
func newStepper(m *machine, goal theory.Formula, moves []theory.Move) (*stepper, []transition, error) {
	if err := m.fixStart(); err != nil {
		return nil, nil, err
	}
	s := &stepper{machine: m, slots: map[cdcl.Lit]int{}, supports: map[cdcl.Lit][]int{}, values: map[cdcl.Lit]bool{}}
	transitions := make([]transition, len(moves))
	// A fact that has become an input may let a conditional effect change another, so this goes round until none is new.
	for isStale := true; isStale && m.meter.Err() == nil; isStale = len(s.slots) < len(m.changed) {
		s.openChanged()
		for i, move := range moves {
			transitions[i] = s.encode(move, goal)
		}
	}
	return s, transitions, m.meter.Err()
}

// fixStart makes constants of the initial facts, if init has only one world.
func (m *machine) fixStart() error {
	if err := m.meter.Err(); err != nil {
		return err
	}
	ctx := m.meter.Context()
	if _, err := m.circuit.Solve(ctx); err != nil {
		return err
	}
	var differences []cdcl.Lit
	for _, r := range m.rows {
		value := m.circuit.Value(m.value(r))
		differences, r.start = append(differences, m.value(r).Is(!value)), cdcl.Const(value)
	}
	m.restore(nil)
	if hasOther, err := m.circuit.Solve(ctx, m.circuit.Or(differences...)); err != nil || !hasOther {
		return err
	}
	return ErrUnseen
}

func (s *stepper) openChanged() {
	s.initial = s.initial.Grow(len(s.changed))
	for _, r := range s.changed[len(s.slots):] {
		if r.start == cdcl.True {
			s.initial.Add(r.slot)
		}
		r.start = s.circuit.Var()
		s.slots[r.start] = r.slot
	}
}

func (s *stepper) encode(move theory.Move, goal theory.Formula) transition {
	s.restore(nil)
	s.risks = nil
	isSensed := map[cdcl.Lit]bool{}
	if move.Action == nil {
		s.require(Goal, 0, cdcl.True, goal)
	} else {
		for _, value := range slices.Concat(s.do(0, cdcl.True, move)...) {
			isSensed[value.when] = true
		}
	}
	lits := seq.Map(s.risks, func(r risk) cdcl.Lit { return r.when })
	var written []int
	for slot, value := range s.state {
		if value != s.changed[slot].start {
			lits, written = append(lits, value), append(written, slot)
			if _, isChosen := s.choiceIn([]cdcl.Lit{value}); isChosen && !isSensed[value] {
				s.meter.Stop(ErrUnseen)
			}
		}
	}
	t := transition{risks: s.risks}
	s.eachChoice(lits, map[string]bool{}, func(lits []cdcl.Lit) {
		o := outcome{risks: lits[:len(t.risks)], writes: make(map[int]cdcl.Lit, len(written))}
		for i, value := range lits[len(t.risks):] {
			if value != s.changed[written[i]].start {
				o.writes[written[i]] = value
			}
		}
		t.outcomes = append(t.outcomes, o)
	})
	return t
}

// eachChoice visits what some literals come to under each way of making the choices in them, once.
func (s *stepper) eachChoice(lits []cdcl.Lit, met map[string]bool, visit func([]cdcl.Lit)) {
	key := string(cdcl.AppendKey(nil, lits))
	if met[key] || !s.meter.Spend(1+len(lits)) {
		return
	}
	met[key] = true
	choice, isOpen := s.choiceIn(lits)
	if !isOpen {
		visit(lits)
		return
	}
	for _, value := range []cdcl.Lit{cdcl.True, cdcl.False} {
		s.eachChoice(s.circuit.Substitute(lits, choice, value), met, visit)
	}
}

// choiceIn returns the first variable under some literals that stands for no fact, if there is one.
func (s *stepper) choiceIn(lits []cdcl.Lit) (cdcl.Lit, bool) {
	for _, variable := range s.circuit.Variables(lits...) {
		if _, isFact := s.slots[variable]; !isFact {
			return variable, true
		}
	}
	return cdcl.False, false
}

// support lists the slots that a literal of an outcome reads.
func (s *stepper) support(l cdcl.Lit) []int {
	slots, isKnown := s.supports[l]
	if !isKnown {
		slots = seq.Map(s.circuit.Variables(l), func(variable cdcl.Lit) int { return s.slots[variable] })
		s.supports[l] = slots
	}
	return slots
}

// enterWorld sets the world that holds reads.
func (s *stepper) enterWorld(world bitset.Set) {
	s.world = world
	clear(s.values)
}

func (s *stepper) holds(l cdcl.Lit) bool {
	if l <= cdcl.True {
		return l == cdcl.True
	} else if l != l.Positive() {
		return !s.holds(l.Not())
	}
	inputs := s.circuit.Inputs(l)
	if inputs == nil {
		return s.world.Has(s.slots[l])
	}
	value, isKnown := s.values[l]
	if !isKnown {
		s.meter.Add(len(inputs))
		value = !slices.ContainsFunc(inputs, func(input cdcl.Lit) bool { return !s.holds(input) })
		s.values[l] = value
	}
	return value
}

// after returns the world to which an outcome leads from the present one.
func (s *stepper) after(o outcome) bitset.Set {
	next := slices.Clone(s.world)
	for slot, value := range o.writes {
		if next.Remove(slot); s.holds(value) {
			next.Add(slot)
		}
	}
	return next
}
