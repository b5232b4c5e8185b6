package classical

import (
	"math/bits"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/planning/forward"
	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
)

// The work that finding pairs may take.
const (
	briefPairing = 1 << 29
	longPairing  = 1 << 31
)

const maxPairedAtoms = 1 << 13

// pairs says which two atoms can be true together in a state along some plan. Any other two are mutex. A derived atom
// counts as able to be true anywhere.
type pairs struct {
	atoms bitset.Set   // those that can be true at all
	with  []bitset.Set // by atom
}

// findPairs alternates h² reachability from the start and from the goal, each within what the other has left (Alcázar and
// Torralba, "A reminder about the importance of computing and exploiting invariants in planning", ICAPS 2015). It also
// returns the actions that a plan may have. If the budget ends, the last whole pass counts.
func findPairs(t *task.Task, m *meter.Meter, budget int) (found *pairs, actions []int) {
	actions = seq.Range(0, len(t.Actions))
	n := len(t.Atoms)
	if n > maxPairedAtoms || n > 1<<10 && limit.Afford(m.Context(), int64(n*n/4)) != nil {
		return nil, actions
	}
	m.Attempt(budget, func() {
		h := newPairing(t, m)
		for pass, quiet := 0, 0; quiet < 2 && m.Err() == nil; pass++ {
			reached, used := h.pass(pass%2 == 1, actions)
			if m.Err() != nil {
				return
			} else if quiet++; pass == 0 || len(used) < len(actions) {
				quiet = 1
			}
			found, actions, h.allowed = reached, used, reached
		}
	})
	return found, actions
}

// allPairs returns those among some atoms.
func allPairs(n int, atoms bitset.Set) *pairs {
	p := &pairs{atoms: atoms, with: make([]bitset.Set, n)}
	rows := make(bitset.Set, n*len(atoms))
	for a := range p.with {
		if p.with[a] = rows[a*len(atoms):][:len(atoms)]; atoms.Has(a) {
			copy(p.with[a], atoms)
		}
	}
	return p
}

// admit reports whether the atoms that a step has made true go with all the others.
func (p *pairs) admit(next, before forward.State) bool {
	for i, word := range next {
		for word &^= before[i]; word != 0; word &= word - 1 {
			if !p.with[i<<6|bits.TrailingZeros64(word)].Includes(bitset.Set(next)) {
				return false
			}
		}
	}
	return true
}

// together reports whether every two of the atoms are a pair.
func (p *pairs) together(atoms []task.Atom) bool {
	for i, a := range atoms {
		for _, b := range atoms[i:] {
			if !p.with[a].Has(int(b)) {
				return false
			}
		}
	}
	return true
}

// narrow removes from a set what is mutex with one of the atoms.
func (p *pairs) narrow(set bitset.Set, atoms []task.Atom) {
	for _, a := range atoms {
		set.KeepOnly(p.with[a])
	}
}

// outline is what is sure of an action, in whatever state it is done.
type outline struct {
	before, after []task.Atom // true then
	absent        []task.Atom // false before
	deleted       []task.Atom // false after, unless added
	adds, dels    []task.Atom // under any condition
}

func newOutline(a *task.Action, derived bitset.Set) (o outline) {
	o.before, o.absent = requiredAtoms(&a.Pre, derived)
	for i := range a.Effects {
		e := &a.Effects[i]
		if o.adds, o.dels = append(o.adds, e.Adds...), append(o.dels, e.Dels...); e.Cond.IsTrue() {
			o.after, o.deleted = append(o.after, e.Adds...), append(o.deleted, e.Dels...)
		}
	}
	for _, atom := range o.before {
		if !slices.Contains(o.dels, atom) {
			o.after = append(o.after, atom)
		}
	}
	return o
}

// requiredAtoms returns atoms that a formula needs to be true, and to be false. None is derived.
func requiredAtoms(f *task.Formula, derived bitset.Set) (present, absent []task.Atom) {
	for _, l := range forward.Required(f) {
		switch {
		case derived.Has(int(l.Atom())):
		case l.Value():
			present = append(present, l.Atom())
		default:
			absent = append(absent, l.Atom())
		}
	}
	return present, absent
}

func derivedAtoms(t *task.Task) bitset.Set {
	derived := bitset.New(len(t.Atoms))
	for i := range t.Axioms {
		derived.Add(int(t.Axioms[i].Head))
	}
	return derived
}

// pairing is the search for pairs.
type pairing struct {
	task     *task.Task
	meter    *meter.Meter
	derived  bitset.Set
	outlines []outline
	allowed  *pairs // by earlier passes
	reached  *pairs // in this one

	clock  int
	grown  []int // by atom, when it last got a partner
	beside bitset.Set
}

func newPairing(t *task.Task, m *meter.Meter) *pairing {
	n := len(t.Atoms)
	h := &pairing{task: t, meter: m, derived: derivedAtoms(t), allowed: allPairs(n, bitset.Full(n)), beside: bitset.New(n)}
	h.outlines = make([]outline, len(t.Actions))
	for i := 0; i < len(t.Actions) && m.Spend(256+32*len(t.Actions[i].Effects)); i++ {
		h.outlines[i] = newOutline(&t.Actions[i], h.derived)
		m.Add(len(h.outlines[i].before) * len(h.outlines[i].dels) / 2)
	}
	return h
}

// origin returns the pairs of the start, or of all the goal states.
func (h *pairing) origin(isBackward bool) *pairs {
	atoms := slices.Clone(h.derived)
	if isBackward {
		present, absent := requiredAtoms(&h.task.Goal, h.derived)
		copy(atoms, h.allowed.atoms)
		h.allowed.narrow(atoms, present)
		for _, a := range absent {
			atoms.Remove(int(a))
		}
		if slices.ContainsFunc(present, func(a task.Atom) bool { return !atoms.Has(int(a)) }) {
			clear(atoms)
		}
	} else {
		for _, a := range h.task.True {
			atoms.Add(int(a))
		}
		if slices.ContainsFunc(h.task.True, func(a task.Atom) bool { return !h.allowed.with[a].Includes(atoms) }) {
			clear(atoms)
		}
	}
	p := allPairs(len(h.task.Atoms), atoms)
	for a, row := range p.with {
		row.KeepOnly(h.allowed.with[a])
	}
	h.meter.Add(2 * len(p.with) * len(atoms))
	return p
}

// pass returns the pairs that the actions reach in one direction, and those of the actions that can be used.
func (h *pairing) pass(isBackward bool, actions []int) (reached *pairs, used []int) {
	h.reached, h.grown, h.clock = h.origin(isBackward), make([]int, len(h.task.Atoms)), 0
	tried, isUsed := slices.Repeat([]int{-1}, len(actions)), make([]bool, len(actions))
	for last := -1; last < h.clock; {
		last = h.clock
		for i, action := range actions {
			o := &h.outlines[action]
			from, to := o.before, o.after
			if isBackward {
				from, to = to, from
			}
			if !h.meter.Spend(8 + len(from)) {
				return nil, nil
			} else if len(from) > 0 && !slices.ContainsFunc(from, func(a task.Atom) bool { return h.grown[a] > tried[i] }) {
				continue
			}
			tried[i] = h.clock
			if !isUsed[i] {
				h.meter.Add(len(from) * len(from))
				isUsed[i] = h.reached.together(from) && h.allowed.together(to)
			}
			if isUsed[i] {
				h.cross(o, from, to, isBackward)
			}
		}
	}
	for i, action := range actions {
		if isUsed[i] {
			used = append(used, action)
		}
	}
	return h.reached, used
}

// cross pairs each atom that can become true across an action with all that can be true on that side of it.
func (h *pairing) cross(o *outline, from, to []task.Atom, isBackward bool) {
	copy(h.beside, h.reached.atoms)
	h.reached.narrow(h.beside, from)
	set := func(atoms []task.Atom, value bool) {
		for _, a := range atoms {
			forward.State(h.beside).Set(a, value)
		}
	}
	gained := o.adds
	if isBackward {
		gained = o.dels
		set(gained, true)
		set(o.absent, false)
	} else {
		set(o.absent, false)
		set(o.deleted, false)
		set(gained, true)
	}
	h.beside.KeepOnly(h.allowed.atoms)
	h.allowed.narrow(h.beside, to)
	h.meter.Add(32 + len(h.beside)*(2+len(from)+len(to)+2*len(gained))/2)
	for _, a := range gained {
		if h.beside.Has(int(a)) {
			h.pair(int(a))
		}
	}
}

func (h *pairing) pair(a int) {
	row, allowed := h.reached.with[a], h.allowed.with[a]
	for i, word := range h.beside {
		for word &= allowed[i] &^ row[i]; word != 0; word &= word - 1 {
			b := i<<6 | bits.TrailingZeros64(word)
			row.Add(b)
			h.reached.with[b].Add(a)
			h.clock++
			h.grown[a], h.grown[b] = h.clock, h.clock
			h.meter.Add(4)
		}
	}
	h.reached.atoms.Add(a)
}
