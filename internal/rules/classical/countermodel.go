package classical

import (
	"context"

	"ken.example/ken/internal/logic/sat"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/support/meter"
)

// Countermodel looks for values of the atoms that make K true and the goal false. There are none
// exactly if the goal follows.
func Countermodel(ctx context.Context, b *kb.Base) (values map[kb.ID]bool, found bool, err error) {
	circuit := sat.New()
	gates := make([]sat.Lit, len(b.Formulas))
	var atoms []kb.ID
	work := meter.New(ctx, meter.Options{Interval: pollEvery})
	for id, f := range b.Formulas {
		if !work.Spend(8) {
			return nil, false, work.Err()
		}
		switch f.Op {
		case kb.True, kb.False:
			gates[id] = sat.True.Is(f.Op == kb.True)
		case kb.Atom:
			gates[id] = circuit.Input()
			atoms = append(atoms, kb.ID(id))
		case kb.Not:
			gates[id] = gates[f.Left].Not()
		case kb.And:
			gates[id] = circuit.And(gates[f.Left], gates[f.Right])
		case kb.Or:
			gates[id] = circuit.Or(gates[f.Left], gates[f.Right])
		case kb.Implies:
			gates[id] = circuit.Or(gates[f.Left].Not(), gates[f.Right])
		case kb.Iff:
			gates[id] = circuit.Iff(gates[f.Left], gates[f.Right])
		}
	}
	for _, id := range b.Known {
		if !work.Spend(64) {
			return nil, false, work.Err()
		}
		circuit.Require(gates[id])
	}
	circuit.Require(gates[b.Goal].Not())
	if found, err = circuit.Solve(ctx); !found {
		return nil, false, err
	}
	values = make(map[kb.ID]bool, len(atoms))
	for _, atom := range atoms {
		values[atom] = circuit.Value(gates[atom])
	}
	return values, true, nil
}
