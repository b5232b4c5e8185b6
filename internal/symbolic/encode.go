package symbolic

import (
	"encoding/binary"
	"slices"

	"ken.example/ken/internal/finite/layout"
	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/mdd"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
)

// encoder turns the parts of a system into diagrams. The values of a level number its local states.
type encoder struct {
	*mdd.Store
	meter  *meter.Meter
	system *task.System
	layout *layout.Layout

	literals []mdd.Set        // by literal
	values   []map[string]int // by level and keyOf a local state
	key      []byte
	// unlisted has the states from which a step leads to a local state that the layout does not list. None of them may
	// be reachable.
	unlisted mdd.Set
}

// A label has room for every local state, or this does not compile.
const _ uint = mdd.MaxValues - layout.MaxStates

func newEncoder(m *meter.Meter, system *task.System, levels *layout.Layout, memory int64) *encoder {
	sizes := seq.Map(levels.Levels, func(l layout.Level) int { return len(l.States) })
	e := &encoder{Store: mdd.New(m, sizes, memory), meter: m, system: system, layout: levels, literals: make([]mdd.Set, 2*len(system.Facts))}
	holders := make([][]int, len(system.Facts)) // by atom, the values that have it
	for number, level := range levels.Levels {
		values := map[string]int{}
		for value, atoms := range level.States {
			values[string(e.keyOf(atoms))] = value
			for _, atom := range atoms {
				holders[atom] = append(holders[atom], value)
			}
		}
		for _, atom := range level.Atoms {
			set := e.Among(number, holders[atom]...)
			e.literals[atom.Is(true)], e.literals[atom.Is(false)] = set, e.Not(set)
		}
		e.values = append(e.values, values)
	}
	return e
}

func (e *encoder) keyOf(atoms []task.Atom) []byte {
	e.key = e.key[:0]
	for _, atom := range atoms {
		e.key = binary.AppendUvarint(e.key, uint64(atom))
	}
	return e.key
}

// condition returns the states in which a formula holds, reachable or not.
func (e *encoder) condition(f *task.Formula) mdd.Set {
	if f.Need == 1 && len(f.Literals) == 1 && len(f.Parts) == 0 {
		return e.literals[f.Literals[0]]
	}
	operands := make([]mdd.Set, 0, f.Operands())
	for _, l := range f.Literals {
		operands = append(operands, e.literals[l])
	}
	for i := range f.Parts {
		operands = append(operands, e.condition(&f.Parts[i]))
	}
	return e.AtLeast(f.Need, operands)
}

// where returns the states of a bound in which a formula holds. A formula that relates many distant levels has a
// huge diagram although it may be simple on the reachable states, so one that takes long is taken apart.
func (e *encoder) where(f task.Formula, bound mdd.Set) mdd.Set {
	const wholeWork, workPerOperand = 1 << 16, 1 << 8
	isJunction := f.Need == 1 || f.IsConjunction()
	var whole mdd.Set
	switch {
	case bound == mdd.Empty:
		return mdd.Empty
	case !isJunction || len(f.Parts) == 0:
		return e.And(e.condition(&f), bound)
	case e.meter.Attempt(wholeWork+workPerOperand*f.Operands(), func() { whole = e.condition(&f) }):
		return e.And(whole, bound)
	case e.meter.Err() != nil:
		return mdd.Empty
	}
	operands := append(seq.Map(f.Literals, task.Literal.Formula), f.Parts...)
	first, rest := operands[:len(operands)/2], operands[len(operands)/2:]
	if f.Need > 1 {
		return e.where(task.All(rest...), e.where(task.All(first...), bound))
	}
	some := e.where(task.AtLeast(1, first...), bound)
	return e.Or(some, e.where(task.AtLeast(1, rest...), e.Minus(bound, some)))
}

// initial returns the initial states.
func (e *encoder) initial() mdd.Set {
	fixed := make([]task.Literal, len(e.system.Facts))
	for atom := range fixed {
		fixed[atom] = task.Atom(atom).Is(false)
	}
	for _, atom := range e.system.True {
		fixed[atom] = atom.Is(true)
	}
	const open = -1
	for _, atom := range e.system.Open {
		fixed[atom] = open
	}
	fixed = slices.DeleteFunc(fixed, func(l task.Literal) bool { return l == open })
	return e.where(task.All(e.system.Constraints...), e.condition(&task.Formula{Need: len(fixed), Literals: fixed}))
}

// world returns the one that a state stands for.
func (e *encoder) world(state mdd.State) theory.World {
	var atoms []task.Atom
	for level, value := range state {
		atoms = append(atoms, e.layout.Levels[level].States[value]...)
	}
	e.meter.Add(len(state) + len(atoms))
	return e.system.World(atoms)
}
