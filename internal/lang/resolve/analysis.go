package resolve

import (
	"cmp"
	"slices"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/support/source"
)

// Analysis is all that can be made of a theory's text, which may have errors.
type Analysis struct {
	Tree *syntax.File
	// Module has the declarations that could be read, with their sorts. If there are errors, its formulas have
	// placeholders in them, and it must not be run.
	Module *Module
	// Uses has each use of a name whose declaration was found, in the order of the text.
	Uses []Use
	// Err is nil, or the source.Errors.
	Err error
}

// Use ties a name to its declaration.
type Use struct{ At, Declaration source.Span }

// Analyse reads a theory for a tool that must make sense of it while it is being written.
func Analyse(file *source.File) *Analysis {
	r, a := newResolver(newModule()), new(Analysis)
	r.index = &a.Uses
	a.Tree = syntax.ParseTheory(file, &r.errs)
	r.file(a.Tree, nil)
	slices.SortFunc(a.Uses, func(u, v Use) int { return cmp.Compare(u.At.Offset, v.At.Offset) })
	a.Uses = slices.Compact(a.Uses)
	a.Module, a.Err = r.Module, r.errs.Err()
	return a
}

// RecordUse records a use of a name, if there is an index. The built-in sort has no declaration.
func (r *resolver) RecordUse(use, declaration source.Span) {
	if r.index != nil && use.File != nil && declaration.File != nil {
		*r.index = append(*r.index, Use{At: use, Declaration: declaration})
	}
}
