package belief

import (
	"context"
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/limit"
)

// The forgetting abstraction. A slot may hold "some forgotten name", much as a summary node stands for many objects
// in shape analysis (Sagiv, Reps and Wilhelm, TOPLAS, 2002). Every real world fits one of an abstract state's
// worlds, and each of those that is sure fits some real one.
//
// Actions on constants, remembered names and new names are exact. An argument that is a forgotten name is called
// old. It may be in any forgotten slot of a world, or in none, and that is where doubt comes from.

// moveForgetting adds a move in each way in which its arguments may be new or forgotten names. It
// reports whether it is sure to be a move with new ones.
func (a *abstractor) moveForgetting(ctx context.Context, b *belief) (isSure bool, err error) {
	v := &a.variants
	for old := argumentSet(0); ; old++ {
		isMove, err := v.list(ctx, a.engine, b, a.move, old, true)
		if err != nil {
			return false, err
		}
		if isMove {
			var mark space.Mark
			if old != 0 || v.pruned {
				mark = space.MayMove
			}
			isSure = isSure || mark == 0
			a.addForgetting(b, old, mark)
		}
		if fresh := len(a.next.sorts) - len(b.sorts); !b.approximate || old == 1<<fresh-1 {
			return isSure, nil
		} else if fresh > maxOldArguments {
			return false, errManyArguments
		}
	}
}

const (
	maxOldArguments  = 8
	errManyArguments = limit.TooLarge("an action has too many arguments to abstract")
	// maxCases bounds the cases into which one move is split to keep worlds sure.
	maxCases = 16
)

// forgettingOutcome is an outcome in which the old arguments that are not known to be anywhere are forgotten again.
type forgettingOutcome struct {
	variants []variant
	belief
}

// addForgetting adds the move whose variants have just been listed, taking the arguments in old for forgotten
// names.
func (a *abstractor) addForgetting(b *belief, old argumentSet, mark space.Mark) {
	var outcomes []forgettingOutcome
	for _, variants := range a.variants.outcomes() {
		members := membersOf(variants)
		var lost []name
		for n, count := range occurrences(members, len(a.next.sorts))[len(b.sorts):] {
			if old.has(n) && count < len(members) {
				lost = append(lost, name(len(b.sorts)+n))
			}
		}
		outcomes = append(outcomes, forgettingOutcome{variants: variants, belief: belief{sorts: forget(members, a.next.sorts, lost)}})
		a.keepCommon(variants)
	}

	// If an old name may affect a sure world in several ways, no one result is sure, though one of them is real.
	// To keep that knowledge, the move is added once for each case, with that case's result marked as sure.
	open := a.variants.openForks()
	chosen := make([]int, len(open))
	for more := true; more; more = a.variants.advance(open, chosen) {
		for i, o := range outcomes {
			members := a.clone(membersOf(o.variants))
			for j, v := range o.variants {
				if at := slices.Index(open, v.fork); at >= 0 && chosen[at] == v.way {
					members[j].maybe = false
				}
			}
			outcomeMark := mark
			if i > 0 {
				outcomeMark |= space.SameMove
			}
			if !slices.ContainsFunc(members, member.isSure) {
				outcomeMark |= space.MayOutcome
			}
			a.forgetExcess(members, o.sorts, b.approximate)
			a.emit(outcomeMark)
		}
		a.out.Label(a.step)
	}
}

// keepCommon marks as sure the worlds that a sure one leads to wherever the old names are.
func (a *abstractor) keepCommon(variants []variant) {
	for _, v := range variants {
		a.normalise(v.shape, v.names)
	}
	for len(variants) > 0 {
		n := 1
		for n < len(variants) && variants[n].fork == variants[0].fork {
			n++
		}
		siblings, f := variants[:n], &a.variants.forks[variants[0].fork]
		for i, v := range siblings {
			everyWay := f.sure
			for way := range f.ways {
				everyWay = everyWay && slices.ContainsFunc(siblings, func(w variant) bool { return w.way == way && sameMember(w.member, v.member) })
			}
			siblings[i].maybe = !everyWay
		}
		variants = variants[n:]
	}
}

// forgetExcess makes a.successor from the worlds of an outcome, forgetting the names that it has no room for.
func (a *abstractor) forgetExcess(members []member, sorts []*theory.Sort, approximate bool) {
	next := &a.successor
	a.tidy(next, members, sorts)
	if doubtful := next.doubtful(); len(doubtful) > a.Names {
		a.tidy(next, next.members, forget(next.members, next.sorts, doubtful[a.Names:]))
		approximate = true
	}
	if len(next.members) == 1 {
		next.members[0].maybe = false // a belief has a world
	}
	unnamed := func(m member) bool { return slices.ContainsFunc(m.names, func(n name) bool { return !isName(n) }) }
	next.approximate = approximate && slices.ContainsFunc(next.members, unnamed)
}
