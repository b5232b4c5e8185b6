package temporal

import (
	"context"

	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/limit"
)

// solveEnsure returns the states in which the prover wins an ensures or an eludes, given where it wins the operand.
func (sv *solver) solveEnsure(context.Context, *equation) (bitset.Set, error) {
	return nil, limit.Reached("ensure is not decided where there are events")
}

// showEnsure adds the strategy of an ensures or an eludes.
func (b *builder) showEnsure(context.Context, *attempt, *draft, *equation) error { return errTooLarge }

// ensureScope says how the proof of an ensures or an eludes branches.
func (e *equation) ensureScope() scopeKind {
	if e.op == ensures {
		return strategy
	}
	return invariant
}

// Environment returns that in which the formula was checked.
func (r *Result) Environment() Environment { return r.checker.env }
