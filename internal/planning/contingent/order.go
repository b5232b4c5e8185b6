package contingent

import (
	"context"
	"slices"

	"ken.example/ken/internal/finite/task"
)

// hyperedge is a set of atoms that a constraint or an effect relates.
type hyperedge struct {
	unplaced   []task.Atom
	constraint bool
}

func hyperedgesOf(t *task.Task, uncertain []bool) (byAtom [][]*hyperedge) {
	byAtom = make([][]*hyperedge, len(t.Atoms))
	add := func(f *task.Formula, atoms []task.Atom, constraint bool) {
		f.Each(func(l task.Literal) { atoms = append(atoms, l.Atom()) })
		atoms = slices.DeleteFunc(atoms, func(a task.Atom) bool { return !uncertain[a] })
		slices.Sort(atoms)
		added := &hyperedge{unplaced: slices.Compact(atoms), constraint: constraint}
		for _, atom := range added.unplaced {
			byAtom[atom] = append(byAtom[atom], added)
		}
	}
	for i := range t.Constraints {
		add(&t.Constraints[i], nil, true)
	}
	for _, a := range t.Actions {
		for i := range a.Effects {
			add(&a.Effects[i].Cond, a.Effects[i].Changed(), false)
		}
	}
	return byAtom
}

// order lists the uncertain atoms so that related ones are close. A sweep that starts in the middle of a chain has to
// keep both ends open, so a second one starts where the first has ended.
func order(ctx context.Context, t *task.Task, uncertain []bool) (atoms []task.Atom) {
	for atom := range task.Atom(len(t.Atoms)) {
		if uncertain[atom] {
			atoms = append(atoms, atom)
		}
	}
	atoms = sweep(ctx, t, uncertain, atoms)
	slices.Reverse(atoms)
	return sweep(ctx, t, uncertain, atoms)
}

// sweep orders each connected group of atoms from the first of them among the starts. It is greedy: the next atom comes
// from the hyperedge that has some atoms placed and the fewest left. Constraints go before effects, so as not to mix
// their groups, except for an effect that lacks just one atom, which is in no constraint.
func sweep(ctx context.Context, t *task.Task, uncertain []bool, starts []task.Atom) (atoms []task.Atom) {
	edges, placed := hyperedgesOf(t, uncertain), make([]bool, len(t.Atoms))
	constrained := func(atom task.Atom) bool { return edges[atom][0].constraint }
	var begun queue[*hyperedge]
	place := func(atom task.Atom) {
		placed[atom] = true
		atoms = append(atoms, atom)
		for _, edge := range edges[atom] {
			i, _ := slices.BinarySearch(edge.unplaced, atom)
			edge.unplaced = slices.Delete(edge.unplaced, i, i+1)
			if left := len(edge.unplaced); edge.constraint || left == 1 && !constrained(edge.unplaced[0]) {
				begun.push(rank{0, left}, edge)
			} else {
				begun.push(rank{1, left}, edge)
			}
		}
	}
	for _, first := range starts {
		if !placed[first] {
			place(first)
		}
		for begun.Len() > 0 && ctx.Err() == nil {
			if edge := begun.pop(); len(edge.unplaced) > 0 {
				place(edge.unplaced[0])
			}
		}
	}
	return atoms
}
