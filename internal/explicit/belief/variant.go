package belief

import (
	"cmp"
	"context"
	"slices"

	"ken.example/ken/internal/explicit/world"
)

// argumentSet has a bit for each argument of a move that is none of the belief's names, in order.
type argumentSet uint

func (s argumentSet) has(i int) bool { return s>>i&1 != 0 }

// variants is progression for the abstractions, which need to know how each world came about. It splits a world
// twice: into forks, by which unknown individuals the new arguments are, and each fork into ways, by which
// forgotten slots the old arguments are in. Every fork of a real world is real, but perhaps only one of its ways.
type variants struct {
	*engine
	ctx   context.Context
	move  world.Tuple
	first name // the first argument that is none of the belief's names
	old   argumentSet
	split bool

	all    []variant
	forks  []fork
	pruned bool // the precondition fails in a world that may not be real
	err    error
}

// fork counts the ways in which the move is executable. If the fork is sure, at least one of them is real.
type fork struct {
	sure bool
	ways int
}

// variant is a world after the move, with the fork and the way that it came from.
type variant struct {
	member
	fork, way  int
	nonGeneric bool // an argument was lucky (see generic.go), or an either took a later branch
}

// list progresses b, taking the arguments in old for forgotten names, and reports whether that can be a
// move. Unless split is set, it lists only the variants that are generic.
func (v *variants) list(ctx context.Context, e *engine, b *belief, move world.Tuple, old argumentSet, split bool) (bool, error) {
	e.begin(b, move)
	*v = variants{engine: e, ctx: ctx, move: move, first: name(len(b.sorts)), old: old, split: split, all: v.all[:0], forks: v.forks[:0]}
	for _, m := range b.members {
		possible := true
		v.place(m, v.first, unknown, false, func(nonGeneric bool) {
			v.forks = append(v.forks, fork{sure: m.isSure()})
			v.place(m, v.first, forgotten, nonGeneric, func(nonGeneric bool) { v.run(m, nonGeneric) })
			possible = possible && (m.maybe || v.forks[len(v.forks)-1].ways > 0)
		})
		if !possible || v.err != nil {
			return false, v.err
		}
	}
	return len(v.all) > 0, nil
}

// place visits each way to put the arguments from n on in the slots that hold filler: the new ones in
// place of unknown individuals, and the old ones in place of forgotten names.
func (v *variants) place(m member, n, filler name, nonGeneric bool, visit func(nonGeneric bool)) {
	if int(n) == len(v.next.sorts) || !v.split {
		visit(nonGeneric)
		return
	}
	v.place(m, n+1, filler, nonGeneric, visit)
	for slot := 0; slot < len(m.names) && v.old.has(int(n-v.first)) == (filler == forgotten); slot++ {
		if m.names[slot] == filler && m.shape.Sorts[slot] == v.next.sorts[n] && !m.hasEarlierTwin(slot) {
			m.names[slot] = n
			v.place(m, n+1, filler, true, visit)
			m.names[slot] = filler
		}
	}
}

// run applies the move to m, and records the result as another way of the latest fork.
func (v *variants) run(m member, nonGeneric bool) {
	v.next.members = v.next.members[:0]
	executable, err := v.apply(v.ctx, m, v.move)
	if !executable {
		v.pruned, v.err = true, cmp.Or(v.err, err)
		return
	}
	f := &v.forks[len(v.forks)-1]
	for branch, next := range v.next.members {
		if branch == 0 || v.split {
			v.all = append(v.all, variant{member: next, fork: len(v.forks) - 1, way: f.ways, nonGeneric: nonGeneric || branch > 0})
		}
	}
	f.ways++
	if len(v.all) > v.program.MaxWorlds {
		v.err = v.program.ErrManyWorlds()
	}
}

// outcomes groups the variants by what was sensed, and keeps them in order of their forks.
func (v *variants) outcomes() (groups [][]variant) {
	slices.SortStableFunc(v.all, func(a, b variant) int { return cmp.Compare(a.sensed, b.sensed) })
	from := 0
	for i := range v.all {
		if i+1 == len(v.all) || v.all[i+1].sensed != v.all[i].sensed {
			groups, from = append(groups, v.all[from:i+1]), i+1
		}
	}
	return groups
}

// openForks picks the forks to case-split on: those that surely occur and have an uncertain variant, up to maxCases
// combinations of their ways.
func (v *variants) openForks() (open []int) {
	cases := 1
	for _, each := range v.all {
		if f := v.forks[each.fork]; each.maybe && f.sure && cases*f.ways <= maxCases && !slices.Contains(open, each.fork) {
			open, cases = append(open, each.fork), cases*f.ways
		}
	}
	return open
}

// advance steps chosen, which has a way for each open fork, to the next combination. It reports false after the last.
func (v *variants) advance(open, chosen []int) bool {
	for i, f := range open {
		chosen[i] = (chosen[i] + 1) % v.forks[f].ways
		if chosen[i] > 0 {
			return true
		}
	}
	return false
}

// membersOf returns the worlds, which share their names with the variants.
func membersOf(variants []variant) []member {
	members := make([]member, len(variants))
	for i, v := range variants {
		members[i] = v.member
	}
	return members
}
