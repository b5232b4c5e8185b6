package ground

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/seq"
)

// prune returns the task without what never happens or never matters, with its atoms renumbered.
func (g *grounder) prune(spell Spelling) (*task.Task, error) {
	t := &g.task
	reachable := g.reachable()
	fold := func(l task.Literal) task.Formula {
		if !reachable[l] || !reachable[l.Not()] {
			return task.Const(reachable[l])
		}
		return l.Formula()
	}
	g.rewrite(fold, func(a task.Atom) (task.Atom, bool) { return a, reachable[a.Is(true)] && reachable[a.Is(false)] })

	relevant := g.relevant()
	numbers := make([]task.Atom, len(g.rows))
	for a, r := range g.rows {
		if !relevant[a] {
			continue
		}
		numbers[a] = task.Atom(len(t.Atoms))
		t.Atoms = append(t.Atoms, spell.Fact(g.factOf(r)))
		switch r.start {
		case property.Yes:
			t.True = append(t.True, numbers[a])
		case property.Unknown:
			t.Open = append(t.Open, numbers[a])
		case property.No:
		}
	}
	renumber := func(l task.Literal) task.Formula { return numbers[l.Atom()].Is(l.Value()).Formula() }
	g.rewrite(renumber, func(a task.Atom) (task.Atom, bool) { return numbers[a], relevant[a] })
	for i, move := range g.moves {
		t.Actions[i].Name = spell(move.Action.Name, move.Args)
	}
	return t, g.meter.Err()
}

// reachable marks the literals that are reachable in the relaxation where a literal, once true in some world, stays
// true. No world ever has the others.
func (g *grounder) reachable() []bool {
	reached := make([]bool, 2*len(g.rows))
	for a, r := range g.rows {
		reached[task.Atom(a).Is(true)] = r.start != property.No
		reached[task.Atom(a).Is(false)] = r.start != property.Yes
	}
	isReached := func(l task.Literal) bool { return reached[l] }
	pending := seq.Map(g.task.Actions, func(a task.Action) []int { return seq.Range(0, len(a.Effects)) })
	for grew := true; grew; {
		grew = false
		for i := 0; i < len(pending) && g.running(); i++ {
			if len(pending[i]) == 0 || !g.task.Actions[i].Pre.Given(isReached) {
				continue
			}
			pending[i] = slices.DeleteFunc(pending[i], func(j int) bool {
				e := &g.task.Actions[i].Effects[j]
				if g.meter.Add(1); !e.Cond.Given(isReached) {
					return false
				}
				for _, a := range e.Adds {
					grew, reached[a.Is(true)] = grew || !reached[a.Is(true)], true
				}
				for _, a := range e.Dels {
					grew, reached[a.Is(false)] = grew || !reached[a.Is(false)], true
				}
				return true
			})
		}
	}
	return reached
}

// relevant marks the atoms that the goal, the initial constraints and the sensing actions read, and those that any
// change to a marked atom depends on.
func (g *grounder) relevant() []bool {
	t := &g.task
	type cause struct{ action, effect int }
	causes := make([][]cause, len(g.rows))
	relevant, useful := make([]bool, len(g.rows)), make([]bool, len(t.Actions))
	var queue []task.Atom
	need := func(l task.Literal) {
		if !relevant[l.Atom()] {
			relevant[l.Atom()] = true
			queue = append(queue, l.Atom())
		}
	}
	t.Goal.Each(need)
	for i := range t.Constraints {
		t.Constraints[i].Each(need)
	}
	for i := range t.Actions {
		a := &t.Actions[i]
		for j := range a.Senses {
			a.Senses[j].Formula.Each(need)
			a.Pre.Each(need)
		}
		for j, e := range a.Effects {
			for _, atom := range e.Changed() {
				causes[atom] = append(causes[atom], cause{action: i, effect: j})
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, c := range causes[queue[0]] {
			a := &t.Actions[c.action]
			a.Effects[c.effect].Cond.Each(need)
			if !useful[c.action] {
				useful[c.action] = true
				a.Pre.Each(need)
			}
		}
	}
	return relevant
}

// rewrite replaces each literal that the task reads and each atom that it changes. It drops the effects and actions
// that can then never happen, or do nothing.
func (g *grounder) rewrite(read func(task.Literal) task.Formula, changed func(task.Atom) (task.Atom, bool)) {
	t := &g.task
	t.Goal = t.Goal.Map(read)
	for i := range t.Constraints {
		t.Constraints[i] = t.Constraints[i].Map(read)
	}
	actions, moves := t.Actions[:0], g.moves[:0]
	for i, a := range t.Actions {
		for j := range a.Senses {
			a.Senses[j].Formula = a.Senses[j].Formula.Map(read)
		}
		if a.Effects = g.rewriteEffects(a.Effects, read, changed); len(a.Effects)+len(a.Senses) > 0 {
			if a.Pre = a.Pre.Map(read); !a.Pre.IsFalse() {
				actions, moves = append(actions, a), append(moves, g.moves[i])
			}
		}
	}
	t.Actions, g.moves = actions, moves
}

// rewriteEffects is rewrite for one list, which it reuses.
func (g *grounder) rewriteEffects(all []task.Effect, read func(task.Literal) task.Formula, changed func(task.Atom) (task.Atom, bool)) []task.Effect {
	atoms := func(list []task.Atom) (kept []task.Atom) {
		for _, a := range list {
			if a, keep := changed(a); keep {
				kept = append(kept, a)
			}
		}
		return kept
	}
	effects := all[:0]
	for _, e := range all {
		if e.Adds, e.Dels = atoms(e.Adds), atoms(e.Dels); len(e.Adds)+len(e.Dels) > 0 && g.running() {
			if e.Cond = e.Cond.Map(read); !e.Cond.IsFalse() {
				effects = append(effects, e)
			}
		}
	}
	return effects
}
