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
