package symbolic

import (
	"cmp"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/logic/mdd"
	"ken.example/ken/internal/support/unionfind"
)

// write is what one effect does to one atom.
type write struct {
	level    int
	isAdd    bool
	atom     task.Atom
	when     mdd.Set
	branches []task.Branch
}

// relation returns the pairs of states that the outcomes of a step link.
func (e *encoder) relation(step *task.Step) mdd.Relation {
	guard := e.condition(&step.Pre)
	if guard == mdd.Empty {
		return mdd.Empty
	}
	relation := mdd.Relation(guard)
	for _, writes := range independent(e.writes(step), len(step.Choices)) {
		relation = e.Both(relation, e.outcomes(writes, step.Choices, guard))
	}
	return relation
}

// writes lists those of a step by level, from the bottom up, with deletes before adds.
func (e *encoder) writes(step *task.Step) []write {
	var deletes, adds []write
	for i := range step.Effects {
		effect := &step.Effects[i]
		when := e.condition(&effect.Cond)
		for _, atom := range effect.Dels {
			deletes = append(deletes, write{level: e.layout.LevelOf[atom], atom: atom, when: when, branches: effect.Branches})
		}
		for _, atom := range effect.Adds {
			adds = append(adds, write{level: e.layout.LevelOf[atom], isAdd: true, atom: atom, when: when, branches: effect.Branches})
		}
	}
	writes := slices.Concat(deletes, adds)
	slices.SortStableFunc(writes, func(a, b write) int { return cmp.Compare(b.level, a.level) })
	return writes
}

// independent splits writes into parts that share no level and no choice, so that the branches of one need not be
// tried with those of another.
func independent(writes []write, choices int) [][]write {
	if choices == 0 {
		return [][]write{writes}
	}
	sets := unionfind.New[int](choices + len(writes))
	for i, w := range writes {
		for _, branch := range w.branches {
			sets.Union(choices+i, branch.Choice)
		}
		if i > 0 && writes[i-1].level == w.level {
			sets.Union(choices+i, choices+i-1)
		}
	}
	var parts [][]write
	places := map[int]int{}
	for i, w := range writes {
		root := sets.Find(choices + i)
		if _, isKnown := places[root]; !isKnown {
			places[root], parts = len(parts), append(parts, nil)
		}
		parts[places[root]] = append(parts[places[root]], w)
	}
	return parts
}

// outcomes returns the union, over each way to take the branches that some writes depend on, of what they do.
func (e *encoder) outcomes(writes []write, choices []int, guard mdd.Set) mdd.Relation {
	i := slices.IndexFunc(writes, func(w write) bool { return len(w.branches) > 0 })
	if !e.meter.Spend(len(writes)) {
		return mdd.Empty
	} else if i < 0 {
		return e.simultaneous(writes, guard)
	}
	choice := writes[i].branches[0].Choice
	isOfChoice := func(b task.Branch) bool { return b.Choice == choice }
	var ways []mdd.Relation
	for number := range choices[choice] {
		var taken []write
		for _, w := range writes {
			if j := slices.IndexFunc(w.branches, isOfChoice); j < 0 {
				taken = append(taken, w)
			} else if w.branches[j].Number == number {
				w.branches = slices.Concat(w.branches[:j], w.branches[j+1:])
				taken = append(taken, w)
			}
		}
		ways = append(ways, e.outcomes(taken, choices, guard))
	}
	return e.Either(ways...)
}

// simultaneous returns the relation that makes some writes, where a guard holds.
func (e *encoder) simultaneous(writes []write, guard mdd.Set) mdd.Relation {
	relation := mdd.Relation(guard)
	for len(writes) > 0 {
		end := 1
		for end < len(writes) && writes[end].level == writes[0].level {
			end++
		}
		relation, writes = e.Both(relation, e.update(writes[:end], guard)), writes[end:]
	}
	return relation
}

// result is a local state that some writes lead to, with the condition on the other levels under which they do.
type result struct {
	atoms []task.Atom
	when  mdd.Set
}

// update returns the relation that makes some writes to one level, from the values that a guard allows.
func (e *encoder) update(writes []write, guard mdd.Set) mdd.Relation {
	level := writes[0].level
	var conditions []mdd.Set
	changes := map[mdd.Set][]mdd.Change{}
	var last, next residue
	var results []result
	for from, atoms := range e.layout.Levels[level].States {
		if !e.meter.Spend(1+len(writes)/2) || e.Given(guard, level, from) == mdd.Empty {
			continue
		}
		// An assignment such as `X := Y` leaves the same to do from every value.
		if e.reduce(&next, writes, atoms, from); results == nil || !slices.Equal(next.atoms, last.atoms) || !slices.Equal(next.whens, last.whens) {
			results = e.results(writes, next)
			last, next = next, last
		}
		for _, r := range results {
			to, isListed := e.values[level][string(e.keyOf(r.atoms))]
			if !isListed {
				e.unlisted = e.Or(e.unlisted, e.And(e.And(e.Among(level, from), r.when), guard))
				continue
			} else if changes[r.when] == nil {
				conditions = append(conditions, r.when)
			}
			changes[r.when] = append(changes[r.when], mdd.Change{From: from, To: to})
		}
	}
	cases := make([]mdd.Relation, len(conditions))
	for i, when := range conditions {
		cases[i] = e.Both(mdd.Relation(when), e.Changes(level, changes[when]))
	}
	return e.Either(cases...)
}

// residue is what some writes to a level come to, at one of its values.
type residue struct {
	atoms []task.Atom // of the value, less those that are surely deleted
	whens []mdd.Set   // by write
}

func (e *encoder) reduce(r *residue, writes []write, atoms []task.Atom, value int) {
	r.atoms, r.whens = append(r.atoms[:0], atoms...), r.whens[:0]
	for _, w := range writes {
		when := e.Given(w.when, w.level, value)
		if r.whens = append(r.whens, when); when == mdd.All && !w.isAdd {
			r.atoms = slices.DeleteFunc(r.atoms, func(a task.Atom) bool { return a == w.atom })
		}
	}
}

func (e *encoder) results(writes []write, r residue) []result {
	results := []result{{atoms: r.atoms, when: mdd.All}}
	for i, w := range writes {
		if r.whens[i] != mdd.Empty && e.meter.Spend(len(results)/4) {
			results = e.apply(w, r.whens[i], results)
		}
	}
	return results
}

// apply makes a write in each result, where a condition holds. The results stay distinct, and their conditions disjoint.
func (e *encoder) apply(w write, when mdd.Set, results []result) []result {
	for i := range len(results) {
		r := &results[i]
		place, has := slices.BinarySearch(r.atoms, w.atom)
		if has == w.isAdd || slices.Equal(r.atoms, clash) {
			continue
		}
		written := result{when: e.And(r.when, when)}
		if written.when == mdd.Empty {
			continue
		} else if w.isAdd {
			written.atoms = slices.Concat(r.atoms[:place], []task.Atom{w.atom}, r.atoms[place:])
			if when != mdd.All && !e.coexist(written.atoms) {
				written.atoms = clash
			}
		} else {
			written.atoms = slices.Concat(r.atoms[:place], r.atoms[place+1:])
		}
		r.when = e.Minus(r.when, when)
		e.meter.Add(len(results) / 8)
		if j := slices.IndexFunc(results, func(r result) bool { return slices.Equal(r.atoms, written.atoms) }); j >= 0 {
			results[j].when = e.Or(results[j].when, written.when)
		} else if r.when == mdd.Empty {
			*r = written
		} else {
			results = append(results, written)
		}
	}
	return slices.DeleteFunc(results, func(r result) bool { return r.when == mdd.Empty })
}

// clash stands for all the results whose atoms do not coexist. Only adds follow, so none can end as a local state. Kept
// apart, they would double with each write of `forall p where Token(p) { Last := p }`.
var clash = []task.Atom{-1}

// coexist reports whether some local state has all of some atoms of one level.
func (e *encoder) coexist(atoms []task.Atom) bool {
	values := mdd.Set(mdd.All)
	for _, atom := range atoms {
		values = e.And(values, e.literals[atom.Is(true)])
	}
	return values != mdd.Empty
}
