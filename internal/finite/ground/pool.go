package ground

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
)

const (
	maxPool         = 64
	errPoolTooLarge = limit.Reached("a world needs a pool of more than 64 names of one sort")
)

// pool gives each infinite sort finitely many names, which have atoms as constants do. A name is free, for an
// instance, if it is in no fact and is no argument. An instance, or an option of a pick, that may put ghosts into
// facts is left out, and it is a shortage if there are then fewer free names than those ghosts.
//
// If no shortage is reachable, "is a renaming of" is a bisimulation between the states and the worlds of the theory:
//
//   - A state and its world satisfy the same formulas, however small the pool. A variable ranges over the constants,
//     the names, the ghosts in use and a new ghost, and any other object is fresh and so like the last. That is where
//     a bare pool goes wrong: with all its names in facts it would refute `exists x. !P(x)`.
//   - Each step of a state is a move of its world, with its ghosts read as fresh objects, and each outcome is real.
//   - Each move of the world is an instance with ghosts for its fresh objects. If that is left out, there are free
//     names for the ghosts that it would keep. Swapping those is an automorphism of the world, and gives an instance
//     with the same outcomes up to renaming, the same patterns and fewer ghosts; so by induction some step has them.
//     Likewise an outcome of picks has a renaming in which all that they draw are free names.
type pool struct {
	*builder
	inFact map[int][]task.Formula // by name, the facts that have it
}

func (p *pool) statesOf(worlds []theory.World) [][]*row {
	return seq.Map(worlds, func(w theory.World) []*row {
		values, used := map[theory.Object]int{}, map[*theory.Sort]int{}
		value := func(o theory.Object) int {
			if _, isKnown := values[o]; !isKnown {
				if used[o.Sort]++; used[o.Sort] > maxPool {
					p.meter.Stop(errPoolTooLarge)
				}
				p.extend(o.Sort, used[o.Sort])
				values[o] = p.namesOf[o.Sort.Index][used[o.Sort]-1]
			}
			return values[o]
		}
		return seq.Map(w, func(f theory.Fact) *row { return p.listFact(f, value) })
	})
}

// extend gives a sort at least so many names.
func (p *pool) extend(s *theory.Sort, size int) {
	for len(p.namesOf[s.Index]) < size {
		p.addName(s, name{})
	}
	p.room[stock{sort: s}] = max(p.room[stock{sort: s}], size)
}

func (p *pool) open() {
	p.isPool, p.inFact = true, map[int][]task.Formula{}
	for _, t := range p.tables {
		if vars := infinite(t.fluent.Params); p.problem.Kept.Has(t.fluent) && len(vars) > 0 {
			for _, v := range vars {
				p.extend(v.Sort, p.roomFor(stock{sort: v.Sort}))
			}
			p.forEachTuple(t, p.index)
		}
	}
}

func (p *pool) index(r *row) {
	for i, param := range r.table.fluent.Params {
		if !param.Sort.Finite && r.args[i] >= firstName {
			p.inFact[r.args[i]] = append(p.inFact[r.args[i]], p.fact(r))
		}
	}
}

func (p *pool) ground(actions []instances) {
	for _, a := range actions {
		a.each(always, a.addStep)
	}
}

func (p *pool) confine(step *task.Action) (unless []task.Formula) {
	var ghosts []int
	hasGhost := func(a task.Atom) bool { return isGhost(p.rows[a].name) }
	for i := range step.Effects {
		e := &step.Effects[i]
		if added := p.ghostsIn(e.Adds); len(added) > 0 && !e.Cond.IsFalse() {
			ghosts, unless = append(ghosts, added...), append(unless, e.Cond)
		}
		e.Adds, e.Dels = without(e.Adds, hasGhost), without(e.Dels, hasGhost)
	}
	if len(ghosts)+len(p.skipped) == 0 {
		return nil
	}
	for _, s := range p.problem.Theory.Sorts {
		var kept []task.Formula
		for _, used := range p.inUse {
			if used.sort == s && used.isNew && slices.Contains(ghosts, used.value) {
				kept = append(kept, task.AtLeast(1, unless...))
			}
		}
		if p.need(step, s, kept); slices.Contains(p.skipped, s) {
			p.need(step, s, drawn(p.draws, s))
		}
	}
	return unless
}

// without is slices.DeleteFunc for a list that may be shared.
func without(atoms []task.Atom, drop func(task.Atom) bool) (kept []task.Atom) {
	for _, a := range atoms {
		if !drop(a) {
			kept = append(kept, a)
		}
	}
	return kept
}

// need records the shortage that more of some conditions hold than there are free names.
func (p *pool) need(step *task.Action, s *theory.Sort, wanted []task.Formula) {
	if len(wanted) == 0 {
		return
	}
	var taken []task.Formula
	for _, name := range p.namesOf[s.Index] {
		if !p.isInUse(name) {
			taken = append(taken, task.AtLeast(1, p.inFact[name]...))
		}
	}
	p.addShortage(stock{sort: s}, step, p.simplify(task.AtLeast(len(taken)+1, slices.Concat(taken, wanted)...)))
}

func (*pool) spell(*task.System) {}
