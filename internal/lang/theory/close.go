package theory

import (
	"cmp"
	"slices"

	"ken.example/ken/internal/support/seq"
)

// Closed returns the theory under the domain closure assumption, that each sort has only its constants, and a goal in its terms.
// That changes what quantifiers mean, so its plans are only guesses at the original's. It has no fairness, programs or properties.
func (t *Theory) Closed(goal Formula) (*Theory, Formula) {
	closed := &Theory{Params: t.Params, Sorts: slices.Clone(t.Sorts)}
	tr := &translation{sorts: map[*Sort]*Sort{}, variables: map[*Variable]*Variable{}}
	for _, old := range t.Sorts {
		if !old.Finite {
			sort := &Sort{Name: old.Name, Index: old.Index, Finite: true}
			sort.Constants = seq.Map(old.Constants, func(c *Constant) *Constant { return &Constant{Name: c.Name, Sort: sort, Index: c.Index} })
			closed.Sorts[old.Index], tr.sorts[old] = sort, sort
		}
	}
	tr.object = func(o Object, _ *Sort) Object {
		o.Sort = cmp.Or(tr.sorts[o.Sort], o.Sort)
		return o
	}
	closed.Fluents, closed.Actions = tr.dynamics(t)
	closed.Init = seq.Map(t.Init, func(init Init) Init { return Init{Formula: tr.formula(init.Formula), Pos: init.Pos} })
	return closed, tr.formula(goal)
}
