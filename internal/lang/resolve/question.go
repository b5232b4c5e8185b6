package resolve

import (
	"cmp"
	"slices"
	"strconv"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
)

// Question is a formula about named objects: each free variable stands for the name at its place.
type Question struct {
	Formula theory.Formula
	Vars    []*theory.Variable
	Names   []theory.Object
}

// numberedNames has the numbered names met so far, and a variable for each.
type numberedNames struct {
	known   []theory.Object
	written []syntax.Numbered
	numbers []int
	vars    []*theory.Variable
}

// Question reads a first-order formula that may use names such as #1. Those that are not known get
// their sorts from their uses.
func (m *Module) Question(text string, known []theory.Object) (Question, error) {
	return fragment(m, "formula", text, func(r *resolver, file *source.File) Question {
		r.numberedNames.known = known
		formula := r.formulaIn(elsewhere, syntax.ParseQuestion(file, &r.errs))
		q := Question{Formula: formula, Vars: r.numberedNames.vars}
		for i, v := range q.Vars {
			if sort := cmp.Or(r.inference.sortOf(v), m.object); sort != faultySort {
				q.Names = append(q.Names, r.numbered(r.numberedNames.written[i], sort, map[int]*theory.Sort{}))
			}
		}
		return q
	})
}

// numberedVariable returns the free variable that stands for a name such as #1.
func (r *resolver) numberedVariable(name syntax.Numbered) *theory.Variable {
	m := &r.numberedNames
	n, _ := strconv.Atoi(name.Digits) // numbered reports one that is out of range
	if i := slices.Index(m.numbers, n); i >= 0 {
		return m.vars[i]
	}
	v := r.inference.fresh(name.String(), source.Pos{})
	r.inference.excuse(v)
	if i := slices.IndexFunc(m.known, func(o theory.Object) bool { return o.Index == n }); i >= 0 {
		v.Sort = m.known[i].Sort
	}
	m.written = append(m.written, name)
	m.numbers = append(m.numbers, n)
	m.vars = append(m.vars, v)
	return v
}
