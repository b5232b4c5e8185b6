package ground

import (
	"cmp"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
)

// ErrDerived is how a System, a Frame, a Catalogue and an Opening decline. Only a Task has axioms.
const ErrDerived = limit.TooLarge("the engines on decision diagrams take no derived fluents")

// axioms gives the task an axiom for each derived atom that it reads, or that those axioms do.
func (g *grounder) axioms(derived []*theory.Fluent) {
	definitions := map[*theory.Fluent]func([]int) task.Formula{}
	for _, f := range derived {
		body, slots := g.formula(theory.Normal(f.Definition), f.Params), seq.Map(theory.Terms(f.Params), g.slot)
		definitions[f] = func(args []int) task.Formula {
			for i, slot := range slots {
				*slot = args[i]
			}
			return body()
		}
	}
	for atom := 0; atom < len(g.rows) && g.running(); atom++ { // each body may bring more
		if r := g.rows[atom]; r.table.fluent.IsDerived() {
			body := definitions[r.table.fluent](r.args)
			g.task.Axioms = push(g.task.Axioms, task.Axiom{Head: task.Atom(atom), Body: body, Stratum: r.table.fluent.Stratum})
			g.size++
		}
	}
	slices.SortStableFunc(g.task.Axioms, func(a, b task.Axiom) int { return cmp.Compare(a.Stratum, b.Stratum) })
}
