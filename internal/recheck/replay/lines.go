package replay

import (
	"slices"

	"ken.example/ken/result"
)

// EvidenceDespiteLines checks saved evidence and, if it is invalid, checks it again without the lines of its moves.
// Those only say which `do` was meant, and any edit above the program moves them.
func (r *Report) EvidenceDespiteLines(e *result.Evidence, check func(*result.Evidence) error) error {
	bare, hadLines := *e, false
	bare.Nodes = slices.Clone(e.Nodes)
	for i, node := range bare.Nodes {
		bare.Nodes[i].Moves = slices.Clone(node.Moves)
		for j, move := range node.Moves {
			bare.Nodes[i].Moves[j].Line, hadLines = 0, hadLines || move.Line != 0
		}
	}
	if err := check(e); !hadLines || !isInvalid(err) {
		return err
	}
	return r.skipLines(check(&bare))
}

// PlanDespiteLines is EvidenceDespiteLines for the steps of a plan or a policy.
func (r *Report) PlanDespiteLines(plan *result.Plan, check func(*result.Plan) error) error {
	bare, hadLines := *plan, plan.Lines != nil
	bare.Lines, bare.Policy = nil, slices.Clone(plan.Policy)
	for i, node := range plan.Policy {
		bare.Policy[i].Line, hadLines = 0, hadLines || node.Line != 0
	}
	if err := check(plan); !hadLines || !isInvalid(err) {
		return err
	}
	return r.skipLines(check(&bare))
}

func (r *Report) skipLines(fault error) error {
	r.Skip("the lines of moves (the program has them elsewhere)", fault == nil)
	return fault
}
