package temporal

import (
	"context"
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/support/bitset"
)

// iterate decides a block by nested iteration of its fixpoints, from the highest of some levels down. It is for
// an ensure with a fixpoint variable under it, whose own game cannot be played inside that of the block.
func (sv *solver) iterate(ctx context.Context, b *block, levels []level) error {
	if len(levels) == 0 {
		return sv.evaluateBodies(ctx, b)
	}
	for _, e := range levels[0].equations {
		if levels[0].winner == prover {
			sv.settle(e, sv.model.all)
		} else {
			sv.settle(e, bitset.New(sv.model.graph.States))
		}
	}
	for changed := true; changed; {
		if err := sv.iterate(ctx, b, levels[1:]); err != nil {
			return err
		}
		changed = false
		for _, e := range levels[0].equations {
			won, err := sv.evaluate(ctx, e)
			if err != nil {
				return err
			}
			changed = changed || !slices.Equal(won, sv.columns[e.id].won[prover])
			sv.settle(e, won)
		}
	}
	return nil
}

// evaluateBodies evaluates the equations of a block that are no fixpoints, each after those that it reads.
func (sv *solver) evaluateBodies(ctx context.Context, b *block) error {
	done := make([]bool, len(b.equations))
	var visit func(equations []*equation) error
	visit = func(equations []*equation) error {
		for _, e := range equations {
			if e.block != b || e.priority > 0 || done[e.place] {
				continue
			}
			done[e.place] = true
			if err := visit(e.operands); err != nil {
				return err
			}
			won, err := sv.evaluate(ctx, e)
			if err != nil {
				return err
			}
			sv.settle(e, won)
		}
		return nil
	}
	return visit(b.equations)
}

// evaluate returns where the prover wins an equation, if its operands are won just where they are now.
func (sv *solver) evaluate(ctx context.Context, e *equation) (bitset.Set, error) {
	if e.op.plays() {
		return sv.solveEnsure(ctx, e)
	}
	won := slices.Clone(sv.model.all)
	if e.op.connective() {
		for i := range won {
			won[i] &= sv.combine(prover, e, i)
		}
		return won, ctx.Err()
	}
	goal := sv.columns[e.operands[0].id].won[prover]
	work := stateMeter(ctx)
	for s := 0; s < sv.model.graph.States && work.Spend(1); s++ {
		t := sv.model.turn(e, space.State(s))
		if wins, _ := t.reaches(prover, goal, 0); !wins {
			won.Remove(s)
		}
	}
	return won, work.Err()
}
