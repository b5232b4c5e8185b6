package layout

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/meter"
)

// usage is what steps show of the arguments of a fluent, where they add one fact in exchange for another.
type usage struct {
	// moved counts, by argument, the exchanges within the fluent that change only that one, as l in At(x, l).
	moved []int
	// kept counts those with another fluent that share it, as b in At(b, r) and Held(b, h).
	kept []int
	// value is a function's last argument, or else the one most often moved, or noValue.
	value int
}

const noValue = -1

// usages has an entry for each fluent that is in the facts of an atom.
func usages(m *meter.Meter, s *task.System) map[*theory.Fluent]*usage {
	uses := map[*theory.Fluent]*usage{}
	x := exchanges{m: m, uses: uses, facts: make([]*theory.Fact, len(s.Facts)), deletedBy: make([]*task.Step, len(s.Facts))}
	for atom, facts := range s.Facts {
		for _, f := range facts {
			if uses[f.Fluent] == nil {
				uses[f.Fluent] = &usage{moved: make([]int, len(f.Args)), kept: make([]int, len(f.Args)), value: noValue}
			}
		}
		if len(facts) == 1 && !facts[0].Fluent.IsFunction && !counts(s, facts) {
			x.facts[atom] = &facts[0]
		}
	}
	for i := 0; i < len(s.Steps) && m.Spend(1); i++ {
		x.count(&s.Steps[i])
	}
	for f, use := range uses {
		if f.IsFunction {
			use.value = len(f.Params) - 1
		} else if len(use.moved) > 0 && slices.Max(use.moved) > 0 {
			use.value = slices.Index(use.moved, slices.Max(use.moved))
		}
	}
	return uses
}

// counts reports whether the facts of an atom are those of a counter of profiles.
func counts(s *task.System, facts []theory.Fact) bool {
	return s.Naming == task.ByRoles && slices.ContainsFunc(facts, func(f theory.Fact) bool { return slices.ContainsFunc(f.Args, isUnnamed) })
}

func isUnnamed(o theory.Object) bool { return o.Kind != theory.Declared }

type exchanges struct {
	m         *meter.Meter
	uses      map[*theory.Fluent]*usage
	facts     []*theory.Fact // by atom, if it is one fact of a relation
	deletedBy []*task.Step   // by atom: the latest step that may delete it
	deleted   []*theory.Fact // by the step at hand
}

// count pairs each add of a step with a delete: one that its condition requires, if there is any.
func (x *exchanges) count(step *task.Step) {
	x.deleted = x.deleted[:0]
	for i := range step.Effects {
		for _, atom := range step.Effects[i].Dels {
			if x.facts[atom] != nil && x.deletedBy[atom] != step {
				x.deletedBy[atom], x.deleted = step, append(x.deleted, x.facts[atom])
			}
		}
	}
	for i := 0; i < len(step.Effects) && len(x.deleted) > 0; i++ {
		var required []*theory.Fact
		for _, l := range step.Effects[i].Cond.Literals {
			if l.Value() && x.deletedBy[l.Atom()] == step {
				required = append(required, x.facts[l.Atom()])
			}
		}
		if required == nil {
			required = x.deleted
		}
		for _, atom := range step.Effects[i].Adds {
			if x.facts[atom] != nil && x.m.Spend(1+len(required)/2) {
				x.pair(x.facts[atom], required)
			}
		}
	}
}

func (x *exchanges) pair(added *theory.Fact, deleted []*theory.Fact) {
	for _, f := range deleted {
		if i, ok := soleDifference(added, f); ok {
			x.uses[f.Fluent].moved[i]++
			return
		}
	}
	for _, f := range deleted {
		for i, o := range added.Args {
			if j := slices.Index(f.Args, o); j >= 0 && f.Fluent != added.Fluent {
				x.uses[added.Fluent].kept[i]++
				x.uses[f.Fluent].kept[j]++
			}
		}
	}
}

// soleDifference returns the position in which two facts of one fluent differ, if there is just one.
func soleDifference(a, b *theory.Fact) (position int, ok bool) {
	if a.Fluent != b.Fluent {
		return 0, false
	}
	differences := 0
	for i := range a.Args {
		if a.Args[i] != b.Args[i] {
			position = i
			differences++
		}
	}
	return position, differences == 1
}
