package factored

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// moves lists the moves, events and pins of a belief, in order. Of those that differ only in which twins they take, it
// lists one.
func (e *engine) moves(b *belief, twins [][]theory.Object) (moves []theory.Move) {
	for _, a := range e.Actions {
		if a.Kind == theory.Hidden {
			continue
		}
		schema := e.schemas[a.Index]
		e.noteMisfire(b, schema)
		for _, args := range in(e, b, schema.bindings, twins) {
			moves = append(moves, theory.Move{Action: a, Args: named(args, b.names)})
		}
	}
	slices.SortFunc(moves, theory.Move.Compare)
	moves = slices.CompactFunc(moves, func(m, n theory.Move) bool { return m.Compare(n) == 0 })
	return slices.DeleteFunc(moves, func(m theory.Move) bool { return !e.isStep(b, m) })
}

// named puts new names in place of unknown individuals, since the agent can act on one only by guessing its name.
func named(args, names []theory.Object) []theory.Object {
	given := map[theory.Object]theory.Object{}
	return renamedAll(args, func(o theory.Object) theory.Object {
		if o.Kind == theory.Named {
			return o
		} else if _, isGiven := given[o]; !isGiven {
			given[o] = theory.Object{Sort: o.Sort, Kind: theory.Named, Index: len(names) + len(given) + 1}
		}
		return given[o]
	})
}

func (e *engine) isStep(b *belief, m theory.Move) bool {
	a := e.schemas[m.Action.Index]
	if a == nil || a.Kind == theory.Hidden {
		return false
	}
	b = e.introduce(b, m.Args)
	return e.answer(b, a.possible, m.Args, a.Kind == theory.Exogenous) && a.guard(b, m.Args)
}

func (e *engine) noteMisfire(b *belief, a *schema) {
	if seen := &e.misfired[a.Original().Index]; a.misfires != nil && !seen.Load() && e.answer(b, a.misfires, nil, true) {
		seen.Store(true)
	}
}
