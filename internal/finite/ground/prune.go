package ground

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/property"
)

// prune returns the task without what never happens or never matters, with its atoms renumbered.
func (g *grounder) prune(spell Spelling) (*task.Task, error) {
	t := new(g.task) // so that it does not keep the grounder alive
	reachable := g.reachable()
	isConstant := func(l task.Literal) bool { return !reachable[l] || !reachable[l.Not()] }
	fold := func(f *task.Formula) {
		if has(f, isConstant) {
			*f = f.Map(func(l task.Literal) task.Formula {
				if isConstant(l) {
					return task.Const(reachable[l])
				}
				return l.Formula()
			})
		}
	}
	g.rewrite(t, fold, func(a task.Atom) (task.Atom, bool) { return a, !isConstant(a.Is(true)) })

	relevant := g.relevant(t)
	numbers := g.number(t, relevant, spell)
	var renumber func(f *task.Formula)
	renumber = func(f *task.Formula) { // formulas share their lists, so it copies them
		f.Literals, f.Parts = g.literals.clone(f.Literals), slices.Clone(f.Parts)
		for i, l := range f.Literals {
			f.Literals[i] = numbers[l.Atom()].Is(l.Value())
		}
		for i := range f.Parts {
			renumber(&f.Parts[i])
		}
	}
	g.rewrite(t, renumber, func(a task.Atom) (task.Atom, bool) { return numbers[a], relevant[a] })
	if g.meter.Err() != nil {
		return nil, g.meter.Err()
	}
	return t, nil
}

// has reports whether some literal of a formula is of a kind.
func has(f *task.Formula, isOfKind func(task.Literal) bool) bool {
	for i := range f.Parts {
		if has(&f.Parts[i], isOfKind) {
			return true
		}
	}
	return slices.ContainsFunc(f.Literals, isOfKind)
}

// number gives a task the relevant atoms, the derived ones last, and returns their new numbers.
func (g *grounder) number(t *task.Task, relevant []bool, spell Spelling) []task.Atom {
	numbers := make([]task.Atom, len(g.rows))
	for _, isDerived := range []bool{false, true} {
		for a, r := range g.rows {
			if !relevant[a] || r.table.fluent.IsDerived() != isDerived || !g.running() {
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
	}
	return numbers
}

// relevant marks the atoms that the goal, the initial constraints and the sensing actions read, and those that the
// axiom of a marked atom, or any change to it, depends on. An action that makes such a change depends on what it costs.
func (g *grounder) relevant(t *task.Task) []bool {
	type cause struct{ action, effect, earlier int32 }
	causes, latest := make([]cause, 1), make([]int32, len(g.rows)) // a chain for each atom, which ends at 0
	relevant, useful, bodies := make([]bool, len(g.rows)), make([]bool, len(t.Actions)), map[task.Atom]*task.Formula{}
	var queue []task.Atom
	need := func(l task.Literal) {
		if !relevant[l.Atom()] {
			relevant[l.Atom()] = true
			queue = append(queue, l.Atom())
		}
	}
	use := func(action int32) {
		a := &t.Actions[action]
		useful[action] = true
		a.Pre.Each(need)
		for i := range a.Effects {
			if a.Effects[i].Cost > 0 {
				a.Effects[i].Cond.Each(need)
			}
		}
	}
	t.Goal.Each(need)
	for i := range t.Constraints {
		t.Constraints[i].Each(need)
	}
	for i := range t.Axioms {
		bodies[t.Axioms[i].Head] = &t.Axioms[i].Body
	}
	for i := 0; i < len(t.Actions) && g.running(); i++ {
		a := &t.Actions[i]
		for j := range a.Senses {
			a.Senses[j].Formula.Each(need)
		}
		if len(a.Senses) > 0 {
			use(int32(i))
		}
		for j := range a.Effects {
			for _, atoms := range [][]task.Atom{a.Effects[j].Adds, a.Effects[j].Dels} {
				for _, atom := range atoms {
					causes = push(causes, cause{action: int32(i), effect: int32(j), earlier: latest[atom]})
					latest[atom] = int32(len(causes) - 1)
				}
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if body := bodies[queue[0]]; body != nil {
			body.Each(need)
		}
		for c := latest[queue[0]]; c != 0 && g.running(); c = causes[c].earlier {
			if t.Actions[causes[c].action].Effects[causes[c].effect].Cond.Each(need); !useful[causes[c].action] {
				use(causes[c].action)
			}
		}
	}
	return relevant
}

// rewrite edits each formula that a task reads, and replaces each atom that it changes or derives. It drops the effects and
// actions that can then never happen, or do nothing but cost.
func (g *grounder) rewrite(t *task.Task, read func(*task.Formula), changed func(task.Atom) (task.Atom, bool)) {
	read(&t.Goal)
	for i := range t.Constraints {
		read(&t.Constraints[i])
	}
	t.Axioms = filter(t.Axioms, func(axiom *task.Axiom) (keep bool) {
		if axiom.Head, keep = changed(axiom.Head); keep && g.running() {
			read(&axiom.Body)
		}
		return keep
	})
	t.Actions = filter(t.Actions, func(a *task.Action) bool {
		for j := range a.Senses {
			read(&a.Senses[j].Formula)
		}
		a.Effects = g.rewriteEffects(a.Effects, read, changed)
		if len(a.Senses) == 0 && !slices.ContainsFunc(a.Effects, func(e task.Effect) bool { return len(e.Adds)+len(e.Dels) > 0 }) {
			return false
		}
		read(&a.Pre)
		return !a.Pre.IsFalse()
	})
}

// rewriteEffects is rewrite for one list, which it reuses.
func (g *grounder) rewriteEffects(effects []task.Effect, read func(*task.Formula), changed func(task.Atom) (task.Atom, bool)) []task.Effect {
	atoms := func(list []task.Atom) []task.Atom { // which the options of a pick share
		kept := g.buffer[:0]
		for _, a := range list {
			if a, keep := changed(a); keep {
				kept = append(kept, a)
			}
		}
		if g.buffer = kept; slices.Equal(kept, list) {
			return list
		}
		return g.atoms.clone(kept)
	}
	return filter(effects, func(e *task.Effect) bool {
		if e.Adds, e.Dels = atoms(e.Adds), atoms(e.Dels); len(e.Adds)+len(e.Dels)+e.Cost == 0 || !g.running() {
			return false
		}
		read(&e.Cond)
		return !e.Cond.IsFalse()
	})
}

// filter is the converse of slices.DeleteFunc, for a test that also edits.
func filter[T any](list []T, keep func(*T) bool) []T {
	kept := 0
	for i := range list {
		if keep(&list[i]) {
			if kept < i {
				list[kept] = list[i]
			}
			kept++
		}
	}
	clear(list[kept:])
	return list[:kept]
}
