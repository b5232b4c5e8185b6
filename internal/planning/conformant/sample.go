package conformant

import (
	"slices"

	"ken.example/ken/internal/finite/task"
)

// belief is the state of every sampled world after some actions.
type belief struct {
	rows []row // by atom
	turn int   // how many of the actions so far made choices; it picks the branches of the next
}

func (b belief) clone() belief { return belief{rows: slices.Clone(b.rows), turn: b.turn} }

func (b belief) of(l task.Literal) row { return b.rows[l.Atom()] ^ row(l&1) }

// change gives an atom another row.
type change struct {
	atom task.Atom
	row  row
}

// swap applies the changes, and overwrites them with their inverse, so that a second call undoes the first.
func (b belief) swap(changes []change) {
	for i := range changes {
		c := &changes[i]
		b.rows[c.atom], c.row = c.row, b.rows[c.atom]
	}
}

// sample runs actions on some worlds at once. The worlds repeat to fill the last word.
type sample struct {
	task   *task.Task
	worlds []world
	meter  *allowance
	words  int
	start  belief

	rows     rows
	branches map[choicePoint][]lanes
	scratch  arena
	fired    []firing
	next     []lanes // by atom, while an action changes it
	changes  []change
}

type choicePoint struct{ turn, choice, branches int }

// firing is an effect, with the lanes in which it happens.
type firing struct {
	effect *task.Effect
	where  lanes
}

func newSample(t *task.Task, worlds []world, m *allowance) *sample {
	words := wordsFor(len(worlds))
	s := &sample{
		task: t, worlds: worlds, meter: m, words: words, start: belief{rows: make([]row, len(t.Atoms))},
		rows: newRows(words), branches: map[choicePoint][]lanes{}, scratch: arena{words: words},
		next: make([]lanes, len(t.Atoms)),
	}
	for _, a := range t.True {
		s.start.rows[a] = everywhere
	}
	open := make([]lanes, len(t.Atoms))
	for _, a := range t.Open {
		open[a] = make(lanes, words)
	}
	for lane := range s.size() {
		for _, a := range s.world(lane).open {
			open[a].Add(lane)
		}
		m.Add(len(s.world(lane).open) + 1)
	}
	for _, a := range t.Open {
		s.start.rows[a] = s.rows.intern(open[a])
	}
	return s
}

func (s *sample) size() int             { return 64 * s.words }
func (s *sample) world(lane int) *world { return &s.worlds[lane%len(s.worlds)] }

// where returns the lanes in which a formula holds, as a scratch set.
func (s *sample) where(b belief, f *task.Formula) lanes {
	s.meter.Add((2 + s.words/2) * (1 + f.Operands()))
	return s.scratch.evaluate(f, func(l task.Literal) lanes { return s.rows.lanes(b.of(l)) })
}

// count returns in how many lanes a formula holds.
func (s *sample) count(b belief, f *task.Formula) int {
	if f.Need == 1 && f.Operands() == 1 && len(f.Literals) == 1 {
		return int(s.rows.counts[b.of(f.Literals[0])])
	}
	defer s.scratch.release(s.scratch.used)
	return s.where(b, f).Count()
}

// knows reports whether a formula holds in every lane.
func (s *sample) knows(b belief, f *task.Formula) bool {
	if !f.IsConjunction() {
		return s.count(b, f) == s.size()
	}
	for _, l := range f.Literals {
		if b.of(l) != everywhere {
			return false
		}
	}
	for i := range f.Parts {
		if !s.knows(b, &f.Parts[i]) {
			return false
		}
	}
	return true
}

// apply changes a belief by an action, whatever its precondition.
func (s *sample) apply(b *belief, action int) {
	b.swap(s.effects(*b, action))
	b.turn += min(1, len(s.task.Actions[action].Choices))
}

// effects returns what an action would change. The result lasts until the next call.
func (s *sample) effects(b belief, action int) []change {
	defer s.scratch.release(s.scratch.used)
	s.fire(b, &s.task.Actions[action])
	touched := s.changes[:0]
	next := func(a task.Atom) lanes {
		if s.next[a] == nil {
			s.next[a] = s.scratch.clone(s.rows.lanes(b.rows[a]))
			touched = append(touched, change{atom: a})
		}
		return s.next[a]
	}
	for _, f := range s.fired {
		for _, a := range f.effect.Dels {
			next(a).RemoveAll(f.where)
		}
	}
	for _, f := range s.fired {
		for _, a := range f.effect.Adds {
			next(a).AddAll(f.where)
		}
	}
	s.meter.Add(len(touched) * (12 + 2*s.words))
	s.changes = touched[:0]
	for _, c := range touched {
		if !slices.Equal(s.next[c.atom], s.rows.lanes(b.rows[c.atom])) {
			s.changes = append(s.changes, change{atom: c.atom, row: s.rows.intern(s.next[c.atom])})
		}
		s.next[c.atom] = nil
	}
	return s.changes
}

// fire lists the effects that happen in some lane.
func (s *sample) fire(b belief, a *task.Action) {
	s.fired = s.fired[:0]
	s.meter.Add(4 + 2*len(a.Effects))
	for i := range a.Effects {
		e := &a.Effects[i]
		if e.Cond.IsConjunction() && slices.ContainsFunc(e.Cond.Literals, func(l task.Literal) bool { return b.of(l) == nowhere }) {
			continue
		}
		where := s.where(b, &e.Cond)
		for _, branch := range e.Branches {
			where.KeepOnly(s.branchLanes(choicePoint{turn: b.turn, choice: branch.Choice, branches: a.Choices[branch.Choice]})[branch.Number])
		}
		if !where.IsEmpty() {
			s.fired = append(s.fired, firing{effect: e, where: where})
		}
	}
}

// branchLanes returns the lanes that take each branch.
func (s *sample) branchLanes(at choicePoint) []lanes {
	taken := s.branches[at]
	if taken == nil {
		for range at.branches {
			taken = append(taken, make(lanes, s.words))
		}
		for lane := range s.size() {
			taken[s.world(lane).branch(at.turn, at.choice, at.branches)].Add(lane)
		}
		s.branches[at] = taken
		s.meter.Add(4 * s.size())
	}
	return taken
}

// follow does as much of a plan as is possible in every lane, and returns that part and where it leads.
func (s *sample) follow(plan task.Plan) (task.Plan, belief) {
	b := s.start.clone()
	for step, action := range plan {
		if !s.knows(b, &s.task.Actions[action].Pre) {
			return plan[:step], b
		}
		s.apply(&b, action)
	}
	return plan, b
}
