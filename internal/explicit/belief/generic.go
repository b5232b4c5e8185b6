package belief

import (
	"context"
	"slices"

	"ken.example/ken/internal/graph/space"
)

// The generic abstraction. A name that the agent tries is lucky in a world if it turns out to be an unknown
// individual there. A world is generic if no name was lucky in it, and every either took its first branch. Trying a
// name rules out one of infinitely many values, so there always are generic worlds; and they never multiply.
//
// An approximate state keeps only the generic worlds of the real belief. With fewer worlds the agent has every real
// move and knows all that it really knows, so a move or a fact that fails here really fails.

// moveGeneric adds a move, and reports whether it is one.
func (a *abstractor) moveGeneric(ctx context.Context, b *belief) (bool, error) {
	v := &a.variants
	if isMove, err := v.list(ctx, a.engine, b, a.move, 0, !b.approximate); !isMove {
		return false, err
	}
	var mark space.Mark
	action := a.program.Moves.Index(a.move)
	if b.approximate && !a.program.HasStaticPre(action) {
		mark = space.MayMove
	}
	outcomes := v.outcomes()
	for _, variants := range outcomes {
		a.keepGeneric(variants, b.approximate)
		a.emit(mark)
		mark |= space.SameMove
	}
	if senses := len(a.program.Theory.Actions[action].Senses); b.approximate && (senses > 30 || len(outcomes) < 1<<senses) {
		a.successor.sorts, a.successor.members, a.successor.approximate = nil, nil, true
		a.emit(mark | space.MayOutcome) // for what only the other worlds sense
	}
	a.out.Label(a.step)
	return true, nil
}

// keepGeneric makes a.successor from the worlds of an outcome: all of them if that leaves few doubtful names,
// and else the generic ones.
func (a *abstractor) keepGeneric(variants []variant, approximate bool) {
	next := &a.successor
	next.approximate = approximate
	if !approximate {
		a.tidy(next, a.clone(membersOf(variants)), a.next.sorts)
		if len(next.doubtful()) <= a.Names {
			return
		}
	}
	generic := slices.DeleteFunc(slices.Clone(variants), func(v variant) bool { return v.nonGeneric })
	if len(generic) == 0 {
		generic = variants[:1]
	}
	a.tidy(next, membersOf(generic), a.next.sorts)
	counts := occurrences(next.members, len(next.sorts))
	if absent := slices.Index(counts, 0); absent >= 0 {
		next.sorts = next.sorts[:absent] // tidy puts them last
	}
	next.approximate = true
}
