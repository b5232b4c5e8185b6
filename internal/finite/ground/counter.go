package ground

import (
	"slices"

	"ken.example/ken/internal/finite/task"
)

// confine turns a step's changes to copies and ghosts into effects on counters. The step is left out where one of its
// outcomes would pass the room of a profile.
func (r *roles) confine(step *task.Action) (unless []task.Formula) {
	transfers := r.transfers(step)
	step.Effects = slices.DeleteFunc(step.Effects, func(e task.Effect) bool { return len(e.Adds)+len(e.Dels) == 0 })
	var touched []*profile
	for _, t := range transfers {
		for _, p := range [...]*profile{t.from, t.to} {
			if p == nil {
				continue
			} else if len(p.transfers) == 0 {
				touched = append(touched, p)
			}
			p.transfers = append(p.transfers, t)
		}
	}
	for _, p := range touched {
		u := update{roles: r, brancher: newBrancher(step), step: step, profile: p}
		u.forEachCount(p, task.Effect{}, u.bySource)
		if p.transfers = p.transfers[:0]; len(u.overflows) > 0 {
			overflow := task.AtLeast(1, u.overflows...)
			r.addShortage(p.stock, step, overflow)
			unless = append(unless, overflow)
		}
	}
	return unless
}

// update adds the effects of a step on one counter. It goes by cases on the count, so that most of them read nothing
// else.
type update struct {
	*roles
	brancher
	step      *task.Action
	profile   *profile
	overflows []task.Formula
}

// forEachCount supposes each count that a profile may have.
func (r *roles) forEachCount(p *profile, when task.Effect, then func(task.Effect)) {
	bounds := p.count.bounds
	if bounds.Low == bounds.High {
		then(when)
		return
	}
	for count := bounds.Low; count <= bounds.High; count++ {
		is := new(r.isTrue(p.atLeast[0])).Not()
		if count > 0 {
			is = r.isTrue(p.exactly[count-1])
		}
		r.suppose(is, func() { then(task.Effect{Cond: task.All(when.Cond, is), Branches: when.Branches}) })
	}
}

// bySource goes by cases on the count of another profile, if it is the only one from which several objects may come.
// Otherwise each number of them would be a cardinality constraint on its copies.
func (u *update) bySource(when task.Effect) {
	var sources []*profile
	for _, t := range u.profile.transfers {
		if t.from != nil && t.from.count.bounds.High-t.from.count.bounds.Low > 1 && !slices.Contains(sources, t.from) {
			sources = append(sources, t.from)
		}
	}
	if len(sources) == 1 && len(u.profile.transfers) > 2 {
		u.forEachCount(sources[0], when, u.byBranches)
	} else {
		u.byBranches(when)
	}
}

// byBranches goes by cases on the choices that matter, and then on the next count.
func (u *update) byBranches(when task.Effect) {
	p := u.profile
	count := p.count.bounds.Low
	next := tally{base: count}
	for i := range p.transfers {
		t := &p.transfers[i]
		if !u.running() || u.excludes(&t.when) {
			continue
		}
		cond := u.simplify(t.when.Cond)
		if cond.IsFalse() {
			continue
		} else if u.branch(&t.when, when, u.byBranches) {
			return
		} else if t.from == p {
			next.base, cond = next.base-1, cond.Not()
		}
		if cond.IsTrue() {
			next.base++
		} else if !cond.IsFalse() {
			next.units = append(next.units, cond)
		}
	}
	u.size++
	if overflow := u.both(when.Cond, next.atLeast(len(p.exactly)+1)); !overflow.IsFalse() {
		u.overflows = append(u.overflows, overflow)
	}
	for n := max(next.base, 0); n <= min(next.base+len(next.units), len(p.exactly)); n++ {
		if n != count {
			u.emit(u.step, task.Effect{Cond: u.both(when.Cond, next.exactly(n)), Branches: when.Branches, Adds: u.atomsOf(n), Dels: u.atomsOf(count)})
		}
	}
}

// atomsOf returns those of the counter that are true at a count.
func (u *update) atomsOf(count int) []task.Atom {
	if count == 0 {
		return nil
	}
	return []task.Atom{u.atom(u.profile.exactly[count-1])}
}

// brancher goes by cases on the choices of a step.
type brancher struct {
	choices []int
	taken   []int // by choice: one more than the number of its branch, or 0 if that is open
}

func newBrancher(step *task.Action) brancher {
	return brancher{choices: step.Choices, taken: make([]int, len(step.Choices))}
}

// excludes reports whether an effect is on a branch that is not taken.
func (b *brancher) excludes(e *task.Effect) bool {
	return slices.ContainsFunc(e.Branches, func(on task.Branch) bool { return b.taken[on.Choice] != 0 && b.taken[on.Choice] != on.Number+1 })
}

// branch takes each branch of a choice that an effect leaves open, and reports whether there is one.
func (b *brancher) branch(e *task.Effect, when task.Effect, then func(task.Effect)) bool {
	i := slices.IndexFunc(e.Branches, func(on task.Branch) bool { return b.taken[on.Choice] == 0 })
	if i < 0 {
		return false
	}
	choice := e.Branches[i].Choice
	for number := range b.choices[choice] {
		b.taken[choice] = number + 1
		then(task.Effect{Cond: when.Cond, Branches: append(slices.Clip(when.Branches), task.Branch{Choice: choice, Number: number})})
	}
	b.taken[choice] = 0
	return true
}
