package minimax

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/bitset"
)

// move is what is kept of a ground action in all states.
type move struct {
	// Past the first keptMoves, an action is kept only once it is ground again: a puzzle may have very many, and one state.
	action       *task.Action
	isGround     bool
	readings     []task.Reading
	observations []string // a byte for each Sense: 1 if it holds
}

// step is what a move does in a state. It has a variant for each way in which the unseen choices can go.
type step struct{ variants []variant }

// impossible is the step of a move that no secret allows.
var impossible = new(step)

type variant struct {
	places  []uint16 // by secret: that of its result, or 0 if the precondition fails
	results []result
}

type result struct {
	observation, state int32
	isGoal             bool
}

func (s *Search) action(number int) *task.Action {
	for len(s.moves) <= number {
		s.moves = append(s.moves, new(move))
	}
	m := s.moves[number]
	if m.action != nil {
		return m.action
	}
	a := s.catalogue.Action(number)
	if m.isGround || number < keptMoves {
		m.action = a
	}
	m.isGround, m.readings = true, a.Readings
	return a
}

func (m *move) observe(senses []bitset.Set, secret int) int32 {
	sensed := make([]byte, len(senses))
	for i, set := range senses {
		if set.Has(secret) {
			sensed[i] = 1
		}
	}
	number := slices.Index(m.observations, string(sensed))
	if number < 0 {
		number, m.observations = len(m.observations), append(m.observations, string(sensed))
	}
	return int32(number)
}

func (s *Search) step(state int32, move int) *step {
	if int(state) < len(s.steps) && move < len(s.steps[state]) && s.steps[state][move] != nil {
		return s.steps[state][move]
	}
	s.steps = append(s.steps, make([][]*step, max(0, int(state)+1-len(s.steps)))...)
	s.steps[state] = append(s.steps[state], make([]*step, max(0, move+1-len(s.steps[state])))...)
	s.steps[state][move] = s.tabulate(state, move)
	return s.steps[state][move]
}

// tabulate runs a move once for each set of secrets on which all its conditions agree.
func (s *Search) tabulate(state int32, move int) *step {
	a := s.action(move)
	if !a.Pre.Given(func(l task.Literal) bool { return s.isRigid(l) || s.holds(l, state) }) {
		return impossible
	}
	t := &tabulation{Search: s, from: state, move: s.moves[move], ground: a, senses: map[int32][]bitset.Set{}, ways: make([]int, len(a.Choices))}
	for i := range a.Effects {
		if cond := s.in(state, &a.Effects[i].Cond); !cond.IsEmpty() {
			t.effects, t.conds = append(t.effects, &a.Effects[i]), append(t.conds, cond)
			for _, branch := range a.Effects[i].Branches {
				t.ways[branch.Choice] = a.Choices[branch.Choice]
			}
		}
	}
	parts := s.partition(s.in(state, &a.Pre), t.conds...)
	if parts == nil {
		return impossible
	}
	made := new(step)
	for taken := make([]int, len(a.Choices)); ; {
		if made.variants = append(made.variants, t.variant(parts, taken)); len(made.variants) > maxVariants {
			s.meter.Stop(errUnsuited)
		}
		if !t.advance(taken) || s.meter.Err() != nil {
			return made
		}
	}
}

type tabulation struct {
	*Search
	from    int32
	move    *move
	ground  *task.Action
	effects []*task.Effect         // those that may happen
	conds   []bitset.Set           // by effect
	ways    []int                  // by choice: its branches, or 0 if it makes no difference
	senses  map[int32][]bitset.Set // by next state
}

// advance goes on to the next way to take the choices, and reports whether there is one.
func (t *tabulation) advance(taken []int) bool {
	for i := range taken {
		if taken[i]++; taken[i] < t.ways[i] {
			return true
		}
		taken[i] = 0
	}
	return false
}

func (t *tabulation) variant(parts []bitset.Set, taken []int) variant {
	v := variant{places: make([]uint16, len(t.secrets.atoms)), results: []result{{}}}
	t.meter.Spend(len(v.places) / 16)
	for _, part := range parts {
		next := t.apply(first(part), taken)
		senses, goal := t.sense(next), t.goal(next)
		for _, same := range t.partition(part, append(slices.Clip(senses), goal)...) {
			for secret := range same.All() {
				v.places[secret] = uint16(len(v.results))
			}
			v.results = append(v.results, result{observation: t.move.observe(senses, first(same)), state: next, isGoal: goal.Has(first(same))})
		}
	}
	return v
}

// apply returns the next state for a secret.
func (t *tabulation) apply(secret int, taken []int) int32 {
	var adds []task.Atom
	atoms := slices.Clone(t.states.atoms[t.from])
	for i, e := range t.effects {
		if t.conds[i].Has(secret) && e.IsTaken(taken) {
			adds, atoms = append(adds, e.Adds...), slices.DeleteFunc(atoms, func(a task.Atom) bool { return slices.Contains(e.Dels, a) })
		}
	}
	atoms = append(atoms, adds...)
	t.meter.Spend(1 + (len(atoms)+len(t.effects))/4)
	slices.Sort(atoms)
	return t.states.add(slices.Compact(atoms))
}

// sense returns where each Sense holds, on the way to a state.
func (t *tabulation) sense(next int32) []bitset.Set {
	if !slices.ContainsFunc(t.ground.Senses, func(s task.Sense) bool { return s.After }) {
		next = t.from
	}
	if t.senses[next] == nil {
		for i := range t.ground.Senses {
			sense, state := &t.ground.Senses[i], t.from
			if sense.After {
				state = next
			}
			t.senses[next] = append(t.senses[next], t.in(state, &sense.Formula))
		}
	}
	return t.senses[next]
}
