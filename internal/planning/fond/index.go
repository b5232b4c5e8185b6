package fond

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/planning/forward"
	"ken.example/ken/internal/support/meter"
)

// index finds the partial states that cover a state. It is a decision tree with a third branch, for those that leave
// the atom free. A partial state may fix more atoms once it is filed, as it then covers only fewer states.
type index[T any] struct {
	root   fork[T]
	meter  *meter.Meter
	counts []int32 // scratch, by literal
}

type filed[T any] struct {
	*partial
	item T
}

type fork[T any] struct {
	atom     task.Atom
	branches *[3]fork[T] // nil at a leaf
	entries  []filed[T]
}

// The branches of a fork.
const (
	ifFalse = iota
	ifTrue
	ifFree
)

const leafSize = 32

func newIndex[T any](t *task.Task, m *meter.Meter) index[T] {
	return index[T]{meter: m, counts: make([]int32, 2*len(t.Atoms))}
}

func (f *fork[T]) branchOf(p *partial) *fork[T] {
	switch {
	case !p.fixed.Has(int(f.atom)):
		return &f.branches[ifFree]
	case p.witness.Has(f.atom):
		return &f.branches[ifTrue]
	}
	return &f.branches[ifFalse]
}

func (x *index[T]) insert(p *partial, item T) {
	f := &x.root
	for ; f.branches != nil; f = f.branchOf(p) {
		x.meter.Add(4)
	}
	if f.entries = append(f.entries, filed[T]{partial: p, item: item}); len(f.entries)%leafSize == 0 {
		x.split(f)
	}
}

// split forks a leaf on the atom that best tells its entries apart, if any does.
func (x *index[T]) split(f *fork[T]) {
	var seen []task.Literal
	for _, e := range f.entries {
		for l := range e.literals() {
			if x.counts[l]++; x.counts[l] == 1 {
				seen = append(seen, l)
			}
			x.meter.Add(4)
		}
	}
	best := int32(0)
	for _, l := range seen {
		// Most atoms are false in most states, so a lookup skips the entries that need a true one most often.
		yes, no := x.counts[l.Atom().Is(true)], x.counts[l.Atom().Is(false)]
		if worth := 16*min(yes, no) + 4*yes + no; worth > best && int(max(yes, no)) < len(f.entries) {
			best, f.atom = worth, l.Atom()
		}
	}
	for _, l := range seen {
		x.counts[l] = 0
	}
	if best > 0 {
		f.branches = new([3]fork[T])
		for _, e := range f.entries {
			branch := f.branchOf(e.partial)
			branch.entries = append(branch.entries, e)
		}
		f.entries = nil
	}
}

func (x *index[T]) remove(p *partial) {
	x.leaves(&x.root, p.witness, func(f *fork[T]) bool {
		f.entries = slices.DeleteFunc(f.entries, func(e filed[T]) bool { return e.partial == p })
		return true
	})
}

// covering visits the items whose partial states cover a state, while visit returns true.
func (x *index[T]) covering(s forward.State, visit func(T) bool) {
	x.leaves(&x.root, s, func(f *fork[T]) bool {
		x.meter.Add(len(f.entries) * (8 + len(s)/2))
		return !slices.ContainsFunc(f.entries, func(e filed[T]) bool { return e.covers(s) && !visit(e.item) })
	})
}

// leaves visits those that a state can reach from a fork, and reports whether visit always returned true.
func (x *index[T]) leaves(f *fork[T], s forward.State, visit func(*fork[T]) bool) bool {
	for ; f.branches != nil; f = &f.branches[ifFree] {
		x.meter.Add(4)
		branch := &f.branches[ifFalse]
		if s.Has(f.atom) {
			branch = &f.branches[ifTrue]
		}
		if (branch.branches != nil || len(branch.entries) > 0) && !x.leaves(branch, s, visit) {
			return false
		}
	}
	return visit(f)
}
