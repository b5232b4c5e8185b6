package resolve

import (
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
)

// Analysis is all that can be made of a theory's text, which may have errors.
type Analysis struct {
	Survey *syntax.Survey
	// Sorts has the sort of each variable and each def of a term, by the offset of its name, unless that is open or an
	// error hides it. A number that has no one range is of theory.Integers.
	Sorts map[int]*theory.Sort
	// Defs says where each def can stand, by the offset of its name.
	Defs map[int]DefKind
	// Params has the value of each param that has one.
	Params map[string]int
	// Err is nil, or the source.Errors.
	Err error
}

// DefKind says what a def abbreviates. One of only connectives, quantifiers and does is a formula of both kinds.
type DefKind struct{ IsTerm, IsFirstOrder, IsTemporal bool }

// Analyse reads a theory for a tool that must make sense of it while it is being written.
func Analyse(file *source.File) *Analysis {
	r := newResolver(newModule())
	r.bound = map[int]*theory.Variable{}
	a := &Analysis{Survey: syntax.SurveyTheory(file, &r.errs), Defs: map[int]DefKind{}}
	r.file(a.Survey.Tree, nil)
	a.Sorts, a.Params, a.Err = make(map[int]*theory.Sort, len(r.bound)), r.Theory.Params, r.errs.Err()
	note := func(offset int, t theory.Term) {
		if s := theory.SortOf(t); s != nil && s != faultySort {
			a.Sorts[offset] = s
		}
	}
	for offset, v := range r.bound {
		note(offset, v)
	}
	for _, d := range r.defs {
		offset := d.decl.Head.Name.Offset
		a.Defs[offset] = DefKind{IsTerm: d.isTerm, IsFirstOrder: !d.isTerm && !d.isTemporal(), IsTemporal: d.logic != firstOrder}
		if d.value != nil {
			note(offset, d.value)
		}
	}
	return a
}
