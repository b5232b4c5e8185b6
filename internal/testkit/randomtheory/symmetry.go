package randomtheory

import (
	"slices"

	"ken.example/ken/internal/lang/syntax"
)

// declareSymmetricSort declares a sort with spare members. A range is not numeric to the rest of the generator, which
// therefore only tests it for equality.
func (g *generator) declareSymmetricSort(mustBeFinite bool) *sort {
	var s *sort
	size, mentioned := pick(g, 2, 3, 3), 0
	if g.oneIn(4) {
		size, mentioned = pick(g, 3, 3, 4), 1
		s = &sort{name: "Item", finite: true}
		for n := range size {
			s.constants = append(s.constants, syntax.Number{Value: n + 1})
		}
		g.sorts = append(g.sorts, s)
		g.declare(&syntax.Sort{Name: syntax.Name{Text: s.name}, Finite: true, Range: &syntax.Range{Low: s.constants[0], High: s.constants[size-1]}})
	} else if s = g.declareSort("Item", mustBeFinite || !g.oneIn(4), size); size > 2 {
		mentioned = g.r.IntN(2)
	}
	s.constants, s.spare = s.constants[:mentioned], s.constants[mentioned:]
	return s
}

func (s *sort) hasNumbers() bool {
	return slices.ContainsFunc(s.constants, func(t syntax.Term) bool {
		_, ok := t.(syntax.Number)
		return ok
	})
}

// declareInitOfAll is declareInit, which may also mention the spare members. It must, if a function needs a value.
func (g *generator) declareInitOfAll() {
	s := g.sorts[0]
	if s.spare != nil && (g.oneIn(2) || len(s.constants) == 0 && len(g.functions) > 0) {
		defer func(mentioned []syntax.Term) { s.constants = mentioned }(s.constants)
		s.constants = slices.Concat(s.constants, s.spare)
	}
	g.declareInit()
}
