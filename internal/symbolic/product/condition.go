package product

import (
	"context"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/dd"
	"ken.example/ken/internal/support/unionfind"
)

// Allows reports whether a formula is true in some world.
func (s *Set) Allows(ctx context.Context, f *task.Formula) (bool, error) {
	switch {
	case f.IsTrue() || f.IsFalse():
		return f.IsTrue(), nil
	case f.Need == 1 && len(f.Literals) > 0: // an unsure fact has each value somewhere
		return true, nil
	case f.Need == 1:
		for i := range f.Parts {
			if allows, err := s.Allows(ctx, &f.Parts[i]); allows || err != nil {
				return allows, err
			}
		}
		return false, nil
	}
	w, parts, _ := s.condition(ctx, f)
	isEmpty := slices.ContainsFunc(parts, func(p part) bool { return w.narrow(s, p) == dd.False })
	return !isEmpty && w.Err() == nil, w.Err()
}

// Knows reports whether a formula is true in every world.
func (s *Set) Knows(ctx context.Context, f *task.Formula) (bool, error) {
	if f.IsConjunction() && len(f.Literals) > 0 {
		return false, nil
	}
	allows, err := s.Allows(ctx, new(f.Not()))
	return !allows && err == nil, err
}

// Where returns the worlds in which a formula is true, or nil if there is none.
func (s *Set) Where(ctx context.Context, f *task.Formula) (*Set, error) {
	if f.IsTrue() {
		return s, nil
	} else if f.IsFalse() {
		return nil, nil
	}
	w, parts, t := s.condition(ctx, f)
	for _, p := range parts {
		worlds := w.narrow(s, p)
		if worlds == dd.False {
			return nil, w.Err()
		}
		w.keep(worlds, factsOf(p.factors))
	}
	return w.update(s, nil, t)
}

// part is some conjuncts of a formula, with the factors that they read and no others do.
type part struct {
	conjuncts []task.Formula
	factors   []*theory.Factor
}

func (w *workbench) narrow(s *Set, p part) dd.Func {
	return w.conjoin(s, w.load(p.factors...), nil, p.conjuncts)
}

// condition splits a formula that is not constant into independent parts.
func (s *Set) condition(ctx context.Context, f *task.Formula) (w *workbench, parts []part, t touched) {
	conjuncts := []task.Formula{*f}
	if f.IsConjunction() {
		conjuncts = slices.Clone(f.Parts)
		for _, l := range f.Literals {
			conjuncts = append(conjuncts, l.Formula())
		}
	}
	t = s.touch(atomsOf(nil, f))
	// The conjuncts come first, so each set that has one is named by one.
	linked := unionfind.New[int](len(conjuncts) + len(t))
	for i := range conjuncts {
		conjuncts[i].Each(func(l task.Literal) { linked.Union(i, len(conjuncts)+t.rank(s, l.Atom())) })
	}
	parts = make([]part, len(conjuncts))
	for i, c := range conjuncts {
		p := &parts[linked.Find(i)]
		p.conjuncts = append(p.conjuncts, c)
	}
	var facts []theory.Fact
	for i, place := range t {
		p := &parts[linked.Find(len(conjuncts)+i)]
		p.factors, facts = append(p.factors, s.factors[place]), append(facts, s.factors[place].Facts...)
	}
	return s.order.newWorkbench(ctx, facts, 0), slices.DeleteFunc(parts, func(p part) bool { return p.conjuncts == nil }), t
}

// atomsOf appends those of a formula to a list.
func atomsOf(atoms []task.Atom, f *task.Formula) []task.Atom {
	f.Each(func(l task.Literal) { atoms = append(atoms, l.Atom()) })
	return atoms
}
