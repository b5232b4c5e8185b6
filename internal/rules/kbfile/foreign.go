package kbfile

import (
	"slices"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/rules/kb"
)

// Pose does for a base in another language what Read does with a goal and formulas. They are written as in a .kb
// file, except for their atoms.
func Pose(b *kb.Base, atoms syntax.AtomReader, goal string, formulas []string) (*kb.Base, error) {
	if goal == "" && len(formulas) == 0 {
		return b, nil
	}
	r, tree := &reader{base: *b, atoms: atoms}, new(items)
	if err := r.addFragments(tree, goal, formulas); err != nil {
		return nil, err
	}
	if goal == "" {
		ids := r.omega.Import(b.Formulas, append(slices.Clip(b.Known), b.Goal)...)
		r.base.Known, r.base.Goal = ids[:len(b.Known)], ids[len(b.Known)]
	} else if asked := tree.Goals[0]; r.checkDepth(asked.Pos, asked.Body) {
		r.base.Known = r.omega.Import(b.Formulas, b.Known...)
		r.base.Goal = intern(&r.omega, asked.Body, nil)
	}
	return r.finish(tree)
}

// Question is a goal, or None, and properties, about a K that is yet to be ground.
type Question struct {
	// Omega has the goal and each formula that a property names, with their subformulas.
	Omega      *kb.Builder
	Goal       kb.ID
	Properties []*kb.Property
}

// Ask reads a goal and formulas as Pose does, before there is a base.
func Ask(atoms syntax.AtomReader, goal string, formulas ...string) (*Question, error) {
	r, tree := &reader{base: kb.Base{Goal: kb.None}, atoms: atoms, isOpen: true}, new(items)
	if err := r.addFragments(tree, goal, formulas); err != nil {
		return nil, err
	}
	if goal != "" && r.checkDepth(tree.Goals[0].Pos, tree.Goals[0].Body) {
		r.base.Goal = intern(&r.omega, tree.Goals[0].Body, nil)
	}
	r.properties(tree.Properties)
	return &Question{Omega: &r.omega, Goal: r.base.Goal, Properties: r.base.Properties}, r.errs.Err()
}
