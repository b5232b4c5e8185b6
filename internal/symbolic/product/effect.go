package product

import (
	"context"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/dd"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/unionfind"
)

// After returns the worlds that the effects of an action lead to, on any branch of its choices. The effects may also
// change facts that are not unsure. Those have further atoms, which factOf gives the facts of.
func (s *Set) After(ctx context.Context, a *task.Action, factOf func(task.Atom) theory.Fact) (*Set, error) {
	changes := changesOf(a)
	if len(changes) == 0 {
		return s, nil
	}
	for i := range changes {
		changes[i].fact = factOf(changes[i].atom)
	}
	slices.SortFunc(changes, func(c, d change) int { return s.order.Compare(c.fact, d.fact) })
	groups, t := s.independent(a, changes)

	var facts []theory.Fact
	for _, g := range groups {
		facts = append(facts, g.facts()...)
	}
	st := &step{from: s, action: a, fires: map[int]dd.Func{}}
	st.placeChoices(ctx, facts, changes)
	for _, g := range groups {
		st.keep(st.image(g), g.facts())
	}
	return st.update(s, slices.DeleteFunc(seq.Map(changes, func(c change) theory.Fact { return c.fact }), func(f theory.Fact) bool { return !s.known.Has(f) }), t)
}

// change lists the effects that add a fact, and those that delete it.
type change struct {
	atom       task.Atom
	fact       theory.Fact
	adds, dels []int
}

func changesOf(a *task.Action) (changes []change) {
	places := map[task.Atom]int{}
	of := func(atom task.Atom) *change {
		if _, isKnown := places[atom]; !isKnown {
			places[atom], changes = len(changes), append(changes, change{atom: atom})
		}
		return &changes[places[atom]]
	}
	for i, e := range a.Effects {
		for _, atom := range e.Adds {
			c := of(atom)
			c.adds = append(c.adds, i)
		}
		for _, atom := range e.Dels {
			c := of(atom)
			c.dels = append(c.dels, i)
		}
	}
	return changes
}

// group is some changes, with the factors that they read or write. No others depend on those, or on the same choices.
type group struct {
	changes []change
	factors []*theory.Factor
}

func (g group) facts() []theory.Fact {
	return append(factsOf(g.factors), seq.Map(g.changes, func(c change) theory.Fact { return c.fact })...)
}

func (s *Set) independent(a *task.Action, changes []change) (groups []group, t touched) {
	atoms := seq.Map(changes, func(c change) task.Atom { return c.atom })
	for i := range a.Effects {
		if e := &a.Effects[i]; len(e.Adds)+len(e.Dels) > 0 {
			atoms = atomsOf(atoms, &e.Cond)
		}
	}
	t = s.touch(atoms)
	firstFactor := len(changes)
	firstChoice := firstFactor + len(t)
	firstEffect := firstChoice + len(a.Choices)
	linked := unionfind.New[int](firstEffect + len(a.Effects))
	for i, e := range a.Effects {
		if len(e.Adds)+len(e.Dels) == 0 {
			continue
		}
		e.Cond.Each(func(l task.Literal) { linked.Union(firstEffect+i, firstFactor+t.rank(s, l.Atom())) })
		for _, b := range e.Branches {
			linked.Union(firstEffect+i, firstChoice+b.Choice)
		}
	}
	for i, c := range changes {
		if int(c.atom) < len(s.unsure) {
			linked.Union(i, firstFactor+t.rank(s, c.atom))
		}
		for _, effect := range slices.Concat(c.adds, c.dels) {
			if e := &a.Effects[effect]; e.Cond.Operands()+len(e.Branches) > 0 {
				linked.Union(i, firstEffect+effect)
			}
		}
	}
	groups = make([]group, len(changes))
	for i, c := range changes {
		g := &groups[linked.Find(i)]
		g.changes = append(g.changes, c)
	}
	for i, place := range t {
		g := &groups[linked.Find(firstFactor+i)]
		g.factors = append(g.factors, s.factors[place])
	}
	return slices.DeleteFunc(groups, func(g group) bool { return g.changes == nil }), t
}

// step is an action being applied to a set.
type step struct {
	*workbench
	from    *Set
	action  *task.Action
	before  dd.Func         // the worlds of the group at hand
	choices []dd.Var        // the first variable of each, which has one fewer than it has branches
	fires   map[int]dd.Func // by effect, once asked for
}

// placeChoices makes the workbench, with each choice just before the first fact that it may change.
func (st *step) placeChoices(ctx context.Context, facts []theory.Fact, changes []change) {
	type place struct{ change, before int }
	places, room := map[int]place{}, 0
	for i, c := range changes {
		before := 0
		for _, effect := range slices.Concat(c.adds, c.dels) {
			for _, b := range st.action.Effects[effect].Branches {
				if _, isPlaced := places[b.Choice]; !isPlaced {
					before += st.action.Choices[b.Choice] - 1
					places[b.Choice], room = place{change: i, before: before}, max(room, before)
				}
			}
		}
	}
	st.workbench, st.choices = st.from.order.newWorkbench(ctx, facts, room), make([]dd.Var, len(st.action.Choices))
	for choice, p := range places {
		st.choices[choice] = st.now(changes[p.change].fact) - dd.Var(p.before)
	}
}

// taken says that a choice takes a branch. It takes that of its first true variable, or the last if none is true.
func (st *step) taken(b task.Branch) dd.Func {
	f := dd.True
	for i := min(b.Number, st.action.Choices[b.Choice]-2); i >= 0; i-- {
		f = st.And(f, st.Is(st.choices[b.Choice]+dd.Var(i), i == b.Number))
	}
	return f
}

// anyFires returns the condition under which one of some effects happens.
func (st *step) anyFires(effects []int) dd.Func {
	return st.AtLeast(1, seq.Map(effects, func(effect int) dd.Func {
		if _, isKnown := st.fires[effect]; !isKnown {
			e := &st.action.Effects[effect]
			st.fires[effect] = st.all(append(seq.Map(e.Branches, st.taken), st.value(st.from, st.before, &e.Cond)))
		}
		return st.fires[effect]
	}))
}

// image returns what is true of a group's facts after the step.
func (st *step) image(g group) dd.Func {
	st.before = st.load(g.factors...)
	related, isChanged := st.before, map[dd.Var]bool{}
	for _, c := range slices.Backward(g.changes) {
		v := st.now(c.fact)
		old := st.Is(v, true)
		if int(c.atom) >= len(st.from.unsure) {
			old = dd.Const(st.from.known.Has(c.fact))
		}
		next := st.Or(st.anyFires(c.adds), st.If(st.anyFires(c.dels), dd.False, old))
		related, isChanged[v] = st.And(related, st.If(next, st.Is(v+1, true), st.Is(v+1, false))), true
	}
	return st.Project(related, func(v dd.Var) (dd.Var, bool) {
		if isChanged[v-1] {
			return v - 1, true
		}
		return v, (int(v)+2)%st.stride == 0 && !isChanged[v]
	})
}
