package contingent

import (
	"context"
	"encoding/binary"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/logic/dd"
)

// worlds is a set of worlds: those in which the known literals hold, and the other atoms satisfy rest.
type worlds struct {
	known literals
	rest  dd.Func
}

// belief is a set of worlds in which every literal that holds throughout is among the known. That form
// is canonical, and each belief exists once.
type belief struct {
	worlds
	moves    []move // nil until they are listed
	estimate *estimate
	status
}

// space holds the beliefs of a task.
type space struct {
	task *task.Task
	layout
	store    *dd.Store
	beliefs  map[string]*belief
	factored map[dd.Func]factored
	key      []byte
}

// factored is a function split into its backbone, the literals that it forces, and what remains.
type factored struct {
	forced []task.Literal
	rest   dd.Func
}

func newSpace(ctx context.Context, t *task.Task, poll func() error) *space {
	l := newLayout(ctx, t)
	return &space{
		task: t, layout: l, store: dd.New(ctx, len(l.atoms), poll),
		beliefs: map[string]*belief{}, factored: map[dd.Func]factored{},
	}
}

func (s *space) initial() *belief {
	known := newLiterals(s.task)
	for atom := range s.task.Atoms {
		known.add(task.Atom(atom).Is(false))
	}
	for _, atom := range s.task.True {
		known.forget(atom)
		known.add(atom.Is(true))
	}
	for _, atom := range s.task.Open {
		known.forget(atom)
	}
	all := task.Formula{Need: len(s.task.Constraints), Parts: s.task.Constraints}
	return s.belief(worlds{known: known, rest: s.value(known, &all)})
}

// belief returns the canonical form of a set, or nil if it is empty.
func (s *space) belief(w worlds) *belief {
	if w.rest == dd.False {
		return nil
	}
	w = s.normal(w)
	s.key = binary.LittleEndian.AppendUint32(s.key[:0], uint32(w.rest))
	for _, word := range w.known {
		s.key = binary.LittleEndian.AppendUint64(s.key, word)
	}
	b := s.beliefs[string(s.key)]
	if b == nil {
		b = &belief{worlds: w}
		s.beliefs[string(s.key)] = b
	}
	return b
}

// normal moves the literals that hold throughout a set to the known.
func (s *space) normal(w worlds) worlds {
	split := s.factor(w.rest)
	w = worlds{known: slices.Clone(w.known), rest: split.rest}
	for _, l := range split.forced {
		w.known.add(l)
	}
	return w
}

func (s *space) factor(f dd.Func) factored {
	split, done := s.factored[f]
	if done {
		return split
	}
	split.rest = f
	forced := newLiterals(s.task)
	s.store.Forced(f, func(v dd.Var, value bool) {
		if atom := s.atoms[v]; s.store.Err() == nil {
			split.forced = append(split.forced, atom.Is(value))
			forced.addBoth(atom)
		}
	})
	if len(split.forced) > 0 {
		split.rest = s.store.Project(f, func(v dd.Var) (dd.Var, bool) { return v, !forced.mentions(s.atoms[v]) })
	}
	s.factored[f] = split
	return split
}

// project returns what a set of worlds says about some atoms only.
func (s *space) project(w worlds, atoms literals) worlds {
	rest := s.store.Project(w.rest, func(v dd.Var) (dd.Var, bool) { return v, atoms.mentions(s.atoms[v]) })
	return worlds{known: w.known.only(atoms), rest: rest}
}

// within reports whether all the worlds of a belief are in a set.
func (s *space) within(b *belief, w worlds) bool {
	return w.known.within(b.known) && s.store.Implies(b.rest, w.rest, s.fixed(b.known))
}

// fixed gives the values of the variables of known atoms.
func (s *space) fixed(known literals) func(dd.Var) (value, ok bool) {
	return func(v dd.Var) (value, ok bool) { return known.has(s.atoms[v].Is(true)), known.mentions(s.atoms[v]) }
}

func (s *space) literal(known literals, l task.Literal) dd.Func {
	if known.mentions(l.Atom()) {
		return dd.Const(known.has(l))
	}
	return s.store.Is(s.now[l.Atom()], l.Value())
}

// value returns a formula as a function of the atoms that are not known.
func (s *space) value(known literals, f *task.Formula) dd.Func {
	var buffer [8]dd.Func
	open, need, spare := buffer[:0], f.Need, f.Operands()-f.Need
	for i := 0; i < f.Operands() && need > 0 && spare >= 0; i++ {
		var operand dd.Func
		if i < len(f.Literals) {
			operand = s.literal(known, f.Literals[i])
		} else {
			operand = s.value(known, &f.Parts[i-len(f.Literals)])
		}
		switch operand {
		case dd.True:
			need--
		case dd.False:
			spare--
		default:
			open = append(open, operand)
		}
	}
	return s.store.AtLeast(need, open)
}

// knows reports whether a formula holds in all the worlds of a belief.
func (s *space) knows(b *belief, f *task.Formula) bool {
	if !f.IsConjunction() {
		return s.store.If(b.rest, s.value(b.known, f), dd.True) == dd.True
	}
	for _, l := range f.Literals {
		if !b.known.has(l) {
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
