package ground

import (
	"cmp"
	"slices"

	"ken.example/ken/internal/finite/task"
)

// change is an add or a del of a role of one object.
type change struct {
	object, role int
	isAdd        bool
	when         *task.Effect
}

// transfer is an object's passing from one profile to another, under the condition and the branches of an effect.
type transfer struct {
	from, to *profile
	when     task.Effect
}

// transfers takes the changes to copies and ghosts out of a step, and returns, in a slice that it reuses, what they come to.
func (r *roles) transfers(step *task.Action) []transfer {
	changes := r.changes[:0]
	for i := range step.Effects {
		e := &step.Effects[i]
		take := func(atoms []task.Atom, isAdd bool) []task.Atom {
			for _, a := range atoms {
				if of := r.rows[a]; of.name != 0 && !e.Cond.IsFalse() {
					changes = append(changes, change{object: of.name, role: r.roleOfRow(of), isAdd: isAdd, when: e})
				}
			}
			return without(atoms, func(a task.Atom) bool { return r.rows[a].name != 0 })
		}
		e.Adds, e.Dels = take(e.Adds, true), take(e.Dels, false)
	}
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Compare(a.object, b.object) })
	r.changes, r.found = changes, r.found[:0]
	f := follower{roles: r, brancher: newBrancher(step)}
	for own := range runs(changes, func(a, b change) bool { return a.object == b.object }) {
		object, exists := own[0].object, task.Const(true)
		if f.from = r.copyOf(object).profile; f.from != nil {
			exists = r.simplify(r.exists(object))
		}
		r.suppose(exists, func() { f.follow(own, make([]change, 0, len(own)), task.Effect{Cond: exists}) })
	}
	return f.found
}

// follower finds the next profile of an object, by cases on which of its changes happen.
type follower struct {
	*roles
	brancher
	from *profile
}

func (f *follower) follow(changes, made []change, when task.Effect) {
	var had []int
	if f.from != nil {
		had = f.from.roles
	}
	for i, c := range changes {
		if !f.meter.Spend(1 + len(made)) {
			return
		}
		isMade := slices.ContainsFunc(made, func(m change) bool { return m.role == c.role && (m.isAdd || !c.isAdd) })
		if isMade || !c.isAdd && !slices.Contains(had, c.role) || f.excludes(c.when) {
			continue
		}
		switch cond := f.simplify(c.when.Cond); {
		case cond.IsFalse():
		case f.branch(c.when, when, func(when task.Effect) { f.follow(changes[i:], slices.Clip(made), when) }):
			return
		case cond.IsTrue():
			made = append(made, c)
		default:
			f.bothWays(cond, func(holds bool, supposed task.Formula) {
				made := slices.Clip(made)
				if holds {
					made = append(made, c)
				}
				f.follow(changes[i+1:], made, task.Effect{Cond: f.both(when.Cond, supposed), Branches: when.Branches})
			})
			return
		}
	}
	next := slices.DeleteFunc(append(f.numbers[:0], had...), func(role int) bool {
		return slices.ContainsFunc(made, func(c change) bool { return c.role == role })
	})
	for _, c := range made {
		if c.isAdd {
			next = append(next, c.role)
		}
	}
	slices.Sort(next)
	f.numbers = next
	if to := f.profileOf(next); to != f.from && f.running() {
		f.found = append(f.found, transfer{from: f.from, to: to, when: when})
		f.size++
	}
}
