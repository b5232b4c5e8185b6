package fond

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/planning/forward"
	"ken.example/ken/internal/support/bitset"
)

// mutexes knows pairs of atoms that no reachable state has, by h² (Haslum and Geffner, AIPS 2000). Many tasks have
// no dead end and never ask, so it finds them on demand. It pairs effect by effect, where package classical takes
// whole actions, because the branches of a choice never add together.
type mutexes struct {
	isTried bool
	with    []bitset.Set // by atom, those that may be true with it; nil if that was too much work
}

const (
	maxMutexAtoms = 1 << 14
	maxMutexWork  = 1 << 29
)

func (m *mutexes) exclude(d *dynamics, a, b task.Atom) bool {
	if !m.isTried && len(d.task.Atoms) <= maxMutexAtoms {
		var with []bitset.Set
		if d.meter.Attempt(maxMutexWork, func() { with = reachablePairs(d) }) {
			m.with = with
		}
		m.isTried = d.meter.Err() == nil
	}
	return m.with != nil && !d.justifier.isDerived(a) && !m.with[a].Has(int(b))
}

type pairs struct {
	*dynamics
	with     []bitset.Set
	reached  bitset.Set
	hasGrown bool
	before   bitset.Set // scratch
	beside   bitset.Set
}

func reachablePairs(d *dynamics) []bitset.Set {
	atoms := len(d.task.Atoms)
	p := &pairs{dynamics: d, reached: bitset.New(atoms), before: bitset.New(atoms), beside: bitset.New(atoms)}
	for range atoms {
		p.with = append(p.with, bitset.New(atoms))
	}
	for _, a := range d.task.True {
		p.reached.Add(int(a))
	}
	for _, a := range d.task.True {
		copy(p.with[a], p.reached)
	}
	for p.hasGrown = true; p.hasGrown; {
		p.hasGrown = false
		for action := int32(0); int(action) < len(d.task.Actions) && d.meter.Spend(16); action++ {
			if copy(p.before, p.reached); p.assume(p.before, &d.task.Actions[action].Pre) {
				for i := 0; i < len(d.effects(action)) && d.meter.Spend(16); i++ {
					p.fire(d.effects(action), i)
				}
			}
		}
	}
	return p.with
}

// assume keeps the atoms that may be true with those that a condition requires, and reports whether those are left.
func (p *pairs) assume(possible bitset.Set, f *task.Formula) bool {
	for _, l := range forward.Required(f) {
		p.meter.Add(4 + len(possible))
		switch a := l.Atom(); {
		case p.justifier.isDerived(a):
		case !l.Value():
			possible.Remove(int(a))
		case !possible.Has(int(a)):
			return false
		default:
			possible.KeepOnly(p.with[a])
		}
	}
	return true
}

// fire pairs the adds of one effect with all that may be true after it.
func (p *pairs) fire(effects []task.Effect, i int) {
	e := &effects[i]
	if copy(p.beside, p.before); len(e.Adds) == 0 || !p.assume(p.beside, &e.Cond) {
		return
	}
	p.meter.Add(16*len(effects) + 4*len(p.beside)*len(e.Adds))
	for j := range effects {
		if j == i || accompanies(&effects[j], e) {
			for _, a := range effects[j].Dels {
				p.beside.Remove(int(a))
			}
		}
	}
	for j := range effects {
		if !areRivals(&effects[j], e) {
			for _, a := range effects[j].Adds {
				p.beside.Add(int(a))
			}
		}
	}
	for _, a := range e.Adds {
		if p.reached.Add(int(a)); p.with[a].Includes(p.beside) {
			continue
		}
		p.hasGrown = true
		news := slices.Clone(p.beside)
		news.RemoveAll(p.with[a])
		p.with[a].AddAll(news)
		for b := range news.All() {
			p.with[b].Add(int(a))
			p.meter.Add(4)
		}
	}
}

// accompanies reports whether an effect is sure to fire when another does.
func accompanies(e, other *task.Effect) bool {
	required := forward.Required(&other.Cond)
	return !slices.ContainsFunc(e.Branches, func(b task.Branch) bool { return !slices.Contains(other.Branches, b) }) &&
		e.Cond.Given(func(l task.Literal) bool { return slices.Contains(required, l) })
}

// areRivals reports whether two effects lie in different branches of a choice.
func areRivals(e, other *task.Effect) bool {
	return slices.ContainsFunc(e.Branches, func(b task.Branch) bool {
		return slices.ContainsFunc(other.Branches, func(c task.Branch) bool { return b.Choice == c.Choice && b.Number != c.Number })
	})
}
