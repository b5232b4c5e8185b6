package contingent

import (
	"context"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/logic/dd"
)

// layout gives diagram variables to the atoms that can ever be unknown, and to the unseen choices.
// Atoms that depend on each other are kept close, so independent groups add their sizes.
type layout struct {
	now     []dd.Var    // by atom; the variable after it stands for the atom's next value
	atoms   []task.Atom // by variable, for both of those; noAtom for a choice
	choices [][]dd.Var  // by action and choice: the first of its variables, one fewer than its branches
	certain literals    // the atoms that are never unknown, and have no variable
}

const noAtom task.Atom = -1

func newLayout(ctx context.Context, t *task.Task) layout {
	l := layout{now: make([]dd.Var, len(t.Atoms)), choices: make([][]dd.Var, len(t.Actions))}
	// A choice sits just before an atom that it affects. Actions share these variables.
	room := make([]dd.Var, len(t.Atoms))
	anchors := make([][]task.Atom, len(t.Actions))
	for i := range t.Actions {
		anchors[i] = anchorsOf(&t.Actions[i])
		used := map[task.Atom]dd.Var{}
		for c, atom := range anchors[i] {
			if atom != noAtom {
				used[atom] += dd.Var(t.Actions[i].Choices[c] - 1)
				room[atom] = max(room[atom], used[atom])
			}
			l.choices[i] = append(l.choices[i], -used[atom])
		}
	}
	l.certain = newLiterals(t)
	for atom := range task.Atom(len(t.Atoms)) {
		l.certain.addBoth(atom)
	}
	for _, atom := range order(ctx, t, uncertainAtoms(ctx, t)) {
		l.certain.forget(atom)
		l.atoms = append(l.atoms, slices.Repeat([]task.Atom{noAtom}, int(room[atom]))...)
		l.now[atom] = dd.Var(len(l.atoms))
		l.atoms = append(l.atoms, atom, atom)
	}
	for i := range anchors {
		for c, atom := range anchors[i] {
			if atom != noAtom {
				l.choices[i][c] += l.now[atom]
			}
		}
	}
	return l
}

// anchorsOf returns an atom that each choice affects, or noAtom.
func anchorsOf(a *task.Action) []task.Atom {
	anchors := slices.Repeat([]task.Atom{noAtom}, len(a.Choices))
	for i := range a.Effects {
		for _, b := range a.Effects[i].Branches {
			if changed := a.Effects[i].Changed(); len(changed) > 0 {
				anchors[b.Choice] = changed[0]
			}
		}
	}
	return anchors
}

// uncertainAtoms marks the open atoms, and all that they or an unseen choice can influence.
func uncertainAtoms(ctx context.Context, t *task.Task) []bool {
	queue := slices.Clone(t.Open)
	readers := make([][]*task.Effect, len(t.Atoms))
	for _, a := range t.Actions {
		for i := range a.Effects {
			e := &a.Effects[i]
			e.Cond.Each(func(l task.Literal) { readers[l.Atom()] = append(readers[l.Atom()], e) })
			if len(e.Branches) > 0 {
				queue = append(queue, e.Changed()...)
			}
		}
	}
	uncertain := make([]bool, len(t.Atoms))
	for ; len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
		if atom := queue[0]; !uncertain[atom] {
			uncertain[atom] = true
			for _, e := range readers[atom] {
				queue = append(queue, e.Changed()...)
			}
		}
	}
	return uncertain
}
