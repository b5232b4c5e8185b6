package certify

import (
	"ken.example/ken/internal/recheck/certify/cdcl"
	"ken.example/ken/internal/support/seq"
)

// largeTree is the number of branches from which a decision tree is proved world by world.
const largeTree = 128

// isSafeInEachWorld tries to rule out all the risks of a policy by listing the initial worlds. That is worth it for a
// large decision tree, which has about a branch for each world: the solver would learn nothing from one for the next.
func (m *machine) isSafeInEachWorld(nodes []Node, order []int) (bool, error) {
	branches, paths, most := 0, make([]int, len(nodes)), len(order)
	for _, i := range order {
		most += len(nodes[i].Next)
	}
	paths[0] = 1
	for _, i := range order {
		if nodes[i].Move.Action == nil {
			branches += paths[i]
			continue
		}
		for _, edge := range nodes[i].Next {
			paths[edge.To] = min(paths[edge.To]+paths[i], most+1)
		}
	}
	if err := m.meter.Err(); err != nil {
		return false, err
	} else if branches < largeTree || branches > most {
		return false, nil
	}
	some := m.circuit.Or(seq.Map(m.risks, func(r risk) cdcl.Lit { return r.when })...)
	return m.circuit.Refute(m.meter.Context(), some, 16*branches)
}
