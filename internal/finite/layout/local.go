package layout

import (
	"encoding/binary"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/meter"
)

// closure lists the local states of any set of atoms. It closes the initial ones under the steps
// that write those atoms, and reads conditions in Kleene's three values: the atoms of the set are known, and the
// others are not.
type closure struct {
	m           *meter.Meter
	s           *task.System
	cellOf      []task.Atom // by atom: one that names its cell, or noCell
	initially   []truth     // by atom
	constraints [][]int     // by atom: those that mention it
	writes      []write     // in the order of the steps and their effects
	writesOf    [][]int32

	// What is known or assumed of the state before a step. All else is unknown.
	value  []truth     // by atom
	holder []task.Atom // by cell: its true atom, or noAtom
	trail  []task.Atom // the atoms that have a value, oldest first
	taken  []int       // by choice of the step: its branch, or undecided

	// Of the set at hand.
	effects   []effect
	changes   []task.Atom // holds the adds and dels of effects
	triggered [][]int32   // by atom: effects that happen only if it is true
	found     [][]task.Atom
	seen      map[string]struct{}
	most      int
	deadline  int64 // on the meter

	// Of the step at hand.
	before, added, deleted, after []task.Atom
	key                           []byte
}

type truth int8

const (
	unknown truth = iota
	yes
	no
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

const noCell, noAtom, undecided = -1, -1, -1

type write struct {
	step, effect int32
	literal      task.Literal
}

// effect is one of a step's, with only its changes to the set at hand.
type effect struct {
	step       *task.Step
	whole      *task.Effect
	adds, dels []task.Atom // dels in ascending order
}

func initialValues(s *task.System) []truth {
	values := slices.Repeat([]truth{no}, len(s.Facts))
	for _, atom := range s.True {
		values[atom] = yes
	}
	for _, atom := range s.Open {
		values[atom] = unknown
	}
	return values
}

func newClosure(m *meter.Meter, s *task.System) *closure {
	n := len(s.Facts)
	c := &closure{
		m: m, s: s,
		cellOf: slices.Repeat([]task.Atom{noCell}, n), initially: initialValues(s),
		constraints: make([][]int, n), writesOf: make([][]int32, n), triggered: make([][]int32, n),
		value: make([]truth, n), holder: slices.Repeat([]task.Atom{noAtom}, n), seen: map[string]struct{}{},
	}
	for _, cell := range s.Cells {
		if len(cell) > 0 {
			c.setCell(cell, cell[0])
		}
	}
	for i := range s.Constraints {
		s.Constraints[i].Each(func(l task.Literal) {
			if list := c.constraints[l.Atom()]; len(list) == 0 || list[len(list)-1] != i {
				c.constraints[l.Atom()] = append(list, i)
			}
		})
	}
	for i := 0; i < len(s.Steps) && m.Spend(1); i++ {
		for j := range s.Steps[i].Effects {
			e := &s.Steps[i].Effects[j]
			for k, atoms := range [][]task.Atom{e.Adds, e.Dels} {
				for _, atom := range atoms {
					c.writesOf[atom] = append(c.writesOf[atom], int32(len(c.writes)))
					c.writes = append(c.writes, write{step: int32(i), effect: int32(j), literal: atom.Is(k == 0)})
				}
				m.Add(len(atoms))
			}
		}
	}
	return c
}

// setCell takes it for granted that at most one of some atoms is true or, given noCell, no longer does.
func (c *closure) setCell(atoms []task.Atom, name task.Atom) {
	for _, atom := range atoms {
		c.cellOf[atom] = name
	}
}

// states returns the local states of some atoms, given in ascending order. It gives up if there are more than most, or
// if they take much more work than to read the steps.
func (c *closure) states(atoms []task.Atom, most int) (_ [][]task.Atom, ok bool) {
	if c.m.Err() != nil {
		return nil, false
	}
	defer c.retract(0)
	untriggered, size := c.project(atoms)
	c.found, c.most, c.deadline = nil, most, c.m.Spent()+int64(1<<14+256*size)
	clear(c.seen)
	c.start(atoms)
	if len(c.found) == 0 { // init has no model
		return [][]task.Atom{nil}, c.goesOn(0)
	}
	var active []int32
	for i := 0; i < len(c.found) && c.goesOn(1); i++ {
		c.before, active = c.found[i], append(active[:0], untriggered...)
		for _, atom := range c.before {
			c.value[atom] = yes
			active = append(active, c.triggered[atom]...)
		}
		slices.Sort(active)
		for rest := active; len(rest) > 0; {
			step, n := c.effects[rest[0]].step, 1
			for n < len(rest) && c.effects[rest[n]].step == step {
				n++
			}
			if c.evaluate(&step.Pre) != no {
				c.taken = c.taken[:0]
				for range step.Choices {
					c.taken = append(c.taken, undecided)
				}
				c.outcomes(rest[:n])
			}
			rest = rest[n:]
		}
		for _, atom := range c.before {
			c.value[atom] = no
		}
	}
	return c.found, c.goesOn(0)
}

func (c *closure) goesOn(work int) bool {
	return c.m.Spend(work) && len(c.found) <= c.most && c.m.Spent() <= c.deadline
}

// project makes some atoms the set at hand, all false. It files each effect on them under one that it needs, so that
// a counter's thousand effects are not all tried at each of its values. It returns the others, and the size of all.
func (c *closure) project(atoms []task.Atom) (untriggered []int32, size int) {
	var writes []int32
	for _, atom := range atoms {
		c.assume(atom.Is(false))
		c.triggered[atom] = c.triggered[atom][:0]
		writes = append(writes, c.writesOf[atom]...)
	}
	slices.Sort(writes)
	c.effects, c.changes = c.effects[:0], slices.Grow(c.changes[:0], len(writes))
	size = len(atoms) + len(writes)
	for len(writes) > 0 {
		first, start, adds := c.writes[writes[0]], len(c.changes), 0
		for ; len(writes) > 0; writes = writes[1:] {
			w := c.writes[writes[0]]
			if w.step != first.step || w.effect != first.effect {
				break
			}
			if c.changes = append(c.changes, w.literal.Atom()); w.literal.Value() {
				adds++
			}
		}
		step := &c.s.Steps[first.step]
		e := effect{step: step, whole: &step.Effects[first.effect], adds: c.changes[start : start+adds], dels: c.changes[start+adds:]}
		slices.Sort(e.dels)
		if atom := c.trigger(&e.whole.Cond, &step.Pre); atom != noAtom {
			c.triggered[atom] = append(c.triggered[atom], int32(len(c.effects)))
		} else {
			untriggered = append(untriggered, int32(len(c.effects)))
		}
		c.effects = append(c.effects, e)
		size += (e.whole.Cond.Operands() + step.Pre.Operands()) / 8
	}
	c.m.Add(size)
	return untriggered, size
}

// trigger returns an atom of the set at hand without which one of the conditions is false, or noAtom.
func (c *closure) trigger(conditions ...*task.Formula) task.Atom {
	for _, f := range conditions {
		for _, l := range f.Literals {
			if f.IsConjunction() && l.Value() && c.value[l.Atom()] != unknown {
				return l.Atom()
			}
		}
	}
	return noAtom
}

// start finds the initial local states, and leaves the atoms false again.
func (c *closure) start(atoms []task.Atom) {
	var open []task.Atom
	c.before = nil
	for _, atom := range atoms {
		switch c.value[atom] = c.initially[atom]; c.value[atom] {
		case yes:
			c.before = append(c.before, atom)
		case unknown:
			open = append(open, atom)
		case no:
		}
	}
	c.guess(open)
	for _, atom := range atoms {
		c.value[atom] = no
	}
}

// guess gives open atoms all the values that no constraint or cell rules out.
func (c *closure) guess(open []task.Atom) {
	if len(open) == 0 {
		c.record()
		return
	}
	atom, mark := open[0], len(c.trail)
	for _, value := range []bool{false, true} {
		if c.literal(atom.Is(value)) == no || !c.goesOn(1) {
			continue
		}
		c.assume(atom.Is(value))
		if !slices.ContainsFunc(c.constraints[atom], func(i int) bool { return c.evaluate(&c.s.Constraints[i]) == no }) {
			added := len(c.added)
			if value {
				c.added = append(c.added, atom)
			}
			c.guess(open[1:])
			c.added = c.added[:added]
		}
		c.retract(mark)
	}
}

// outcomes records what the rest of a step's effects can lead to. Where one may or may not happen it splits cases on
// the atoms outside, so that of `when` and `else` only one happens, and `X := Y` gives X one value.
func (c *closure) outcomes(effects []int32) {
	defer c.undo(len(c.added), len(c.deleted))
	for i, index := range effects {
		if !c.goesOn(1) {
			return
		}
		e := &c.effects[index]
		happens := c.evaluate(&e.whole.Cond)
		if happens == no || slices.ContainsFunc(e.whole.Branches, c.isPassedBy) {
			continue
		}
		if j := slices.IndexFunc(e.whole.Branches, c.isUndecided); j >= 0 {
			choice := e.whole.Branches[j].Choice
			for c.taken[choice] = range e.step.Choices[choice] {
				c.outcomes(effects[i:])
			}
			c.taken[choice] = undecided
			return
		}
		added, deleted := len(c.added), len(c.deleted)
		if isNew := c.apply(e); !isNew || happens == yes {
			continue
		}
		atom, open := c.unknowns(&e.whole.Cond)
		if open > maxCaseAtoms {
			c.outcomes(effects[i+1:])
			c.undo(added, deleted)
			continue
		}
		c.undo(added, deleted)
		for _, value := range []bool{true, false} {
			c.assume(atom.Is(value))
			c.outcomes(effects[i:])
			c.retract(len(c.trail) - 1)
		}
		return
	}
	c.record()
}

// maxCaseAtoms is the most unknown atoms on which a condition is split. One with more is just taken both ways.
const maxCaseAtoms = 6

// undo keeps only the oldest of the noted changes.
func (c *closure) undo(added, deleted int) { c.added, c.deleted = c.added[:added], c.deleted[:deleted] }

func (c *closure) isUndecided(b task.Branch) bool { return c.taken[b.Choice] == undecided }

func (c *closure) isPassedBy(b task.Branch) bool {
	return !c.isUndecided(b) && c.taken[b.Choice] != b.Number
}

// apply notes the changes of an effect, and reports whether any is new.
func (c *closure) apply(e *effect) bool {
	noted := len(c.added) + len(c.deleted)
	for _, atom := range e.adds {
		if !slices.Contains(c.added, atom) {
			c.added = append(c.added, atom)
		}
	}
	for _, atom := range c.before {
		if _, ok := slices.BinarySearch(e.dels, atom); ok && !slices.Contains(c.deleted, atom) {
			c.deleted = append(c.deleted, atom)
		}
	}
	c.m.Add((len(e.adds) + len(c.before)) / 4)
	return len(c.added)+len(c.deleted) > noted
}

// record keeps the local state after the noted changes, unless a cell rules it out.
func (c *closure) record() {
	c.after = append(c.after[:0], c.added...)
	for _, atom := range c.before {
		if !slices.Contains(c.deleted, atom) {
			c.after = append(c.after, atom)
		}
	}
	slices.Sort(c.after)
	c.after, c.key = slices.Compact(c.after), c.key[:0]
	for _, atom := range c.after {
		c.key = binary.AppendUvarint(c.key, uint64(atom))
	}
	c.m.Add(1 + len(c.after)/2)
	if _, ok := c.seen[string(c.key)]; ok {
		return
	}
	c.seen[string(c.key)] = struct{}{}
	for i, atom := range c.after {
		if cell := c.cellOf[atom]; cell != noCell && slices.ContainsFunc(c.after[:i], func(a task.Atom) bool { return c.cellOf[a] == cell }) {
			return
		}
	}
	c.found = append(c.found, slices.Clone(c.after))
}

func (c *closure) literal(l task.Literal) truth {
	atom := l.Atom()
	value := c.value[atom]
	if cell := c.cellOf[atom]; value == unknown && cell != noCell && c.holder[cell] != noAtom {
		value = no
	}
	if value == unknown {
		return unknown
	}
	return truthOf((value == yes) == l.Value())
}

func (c *closure) evaluate(f *task.Formula) truth {
	var count [3]int
	for _, l := range f.Literals {
		count[c.literal(l)]++
	}
	spare := f.Operands() - f.Need
	for i := 0; i < len(f.Parts) && count[yes] < f.Need && count[no] <= spare; i++ {
		count[c.evaluate(&f.Parts[i])]++
	}
	c.m.Add((f.Operands() + 4) / 8)
	switch {
	case count[yes] >= f.Need:
		return yes
	case count[no] > spare:
		return no
	}
	return unknown
}

// unknowns counts the unknown literals of a formula, and returns the atom of one.
func (c *closure) unknowns(f *task.Formula) (atom task.Atom, count int) {
	f.Each(func(l task.Literal) {
		if c.literal(l) == unknown {
			atom = l.Atom()
			count++
		}
	})
	return atom, count
}

func (c *closure) assume(l task.Literal) {
	atom := l.Atom()
	c.trail, c.value[atom] = append(c.trail, atom), truthOf(l.Value())
	if cell := c.cellOf[atom]; cell != noCell && l.Value() {
		c.holder[cell] = atom
	}
}

// retract forgets all but the oldest assumptions.
func (c *closure) retract(kept int) {
	for _, atom := range c.trail[kept:] {
		c.value[atom] = unknown
		if cell := c.cellOf[atom]; cell != noCell && c.holder[cell] == atom {
			c.holder[cell] = noAtom
		}
	}
	c.trail = c.trail[:kept]
}
