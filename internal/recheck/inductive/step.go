package inductive

import (
	"fmt"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
)

// step is an instance of an action that is possible somewhere in the set.
type step struct {
	action   *theory.Action
	args     []object
	relation ref
}

// addSteps adds the instances of an action.
func (inv *Invariant) addSteps(a *theory.Action) {
	effects, _ := reference.Sliced(a, inv.kept)
	decided := make([]theory.And, len(a.Params)+1) // the part of the precondition that so many arguments decide
	for _, f := range conjuncts(a.Pre) {
		n := 0
		for _, v := range theory.FreeVariables(f) {
			n = max(n, slices.Index(a.Params, v)+1)
		}
		decided[n] = append(decided[n], f)
	}
	var complete func(args []object, pre ref)
	complete = func(args []object, pre ref) {
		n := len(args)
		if pre = inv.and(pre, inv.connect(decided[n], never)); inv.refusal != nil || !inv.meets(pre) {
			return
		} else if n == len(a.Params) {
			inv.addStep(step{action: a, args: slices.Clone(args)}, pre, effects)
			return
		}
		inv.each(a.Params[n:n+1], a.Pre, true, func() {
			o, _ := inv.plain(a.Params[n])
			complete(append(args, o), inv.and(pre, inv.isNeeded(individual{sort: a.Params[n].Sort, object: o})))
		})
	}
	complete(make([]object, 0, len(a.Params)), always)
}

// isNeeded is the condition under which no other argument stands for this one. By roles, a spare stands for a name
// that is absent, and the first unused name of a profile for the rest.
func (inv *Invariant) isNeeded(arg individual) ref {
	n := inv.nameOf(arg)
	if n == nil || !inv.byRoles {
		return always
	} else if n.elder != nil && !slices.ContainsFunc(inv.bindings, func(b binding) bool {
		return b.variable.Sort == arg.sort && b.object == n.elder.object
	}) {
		return never
	}
	return n.present
}

func (inv *Invariant) addStep(s step, pre ref, effects []theory.Effect) {
	b := inv.execute(effects)
	if !s.action.Ends {
		inv.applyAxioms(&b, s.action.Original(), s.args)
	}
	factors, misfire := inv.factors(b), b.stray
	for _, o := range slices.Concat(factors...) {
		misfire = inv.or(misfire, inv.and(o.when, inv.clash(o.writes)))
	}
	if inv.misfire == nil && inv.meets(inv.and(pre, misfire)) {
		inv.misfire = fmt.Errorf("%s misfires in a world of the certificate", inv.spell(s))
	}
	possible := inv.without(pre, misfire)
	parts := []ref{possible}
	for _, factor := range factors {
		var outcomes []ref
		for _, o := range factor {
			open := inv.and(possible, o.when)
			if !inv.byRoles {
				open = inv.withinPool(s, open, o.writes)
			}
			outcomes = append(outcomes, inv.and(open, inv.relation(open, o.writes)))
		}
		parts = append(parts, inv.union(outcomes))
	}
	// Level 0 can change only to outside. That part is checked now, since it would lift the whole step to the top.
	top := inv.fan(inv.joint(parts), 0)
	for _, e := range top.edges {
		if s.relation = top.child(e); e.to == outside && inv.meets(s.relation) {
			inv.refusal = inv.leadsOut(s)
		} else if e.to != outside && inv.nodes[s.relation].changes {
			inv.steps[inv.level(s.relation)] = append(inv.steps[inv.level(s.relation)], s)
		}
	}
}

func (inv *Invariant) leadsOut(s step) error {
	return fmt.Errorf("%s leads out of the certificate", inv.spell(s))
}

// withinPool returns the part of a condition in which writes put no spare into a fact. It refuses the certificate
// unless, in the rest, as many names are free.
func (inv *Invariant) withinPool(s step, open ref, writes []write) ref {
	var spares []individual
	var isWritten []ref
	for _, w := range writes {
		for _, who := range w.fact.individuals {
			if inv.nameOf(who) != nil || !inv.isMade(w) {
				continue
			} else if !slices.Contains(spares, who) {
				spares, isWritten = append(spares, who), append(isWritten, never)
			}
			i := slices.Index(spares, who)
			isWritten[i] = inv.or(isWritten[i], w.when)
		}
	}
	for _, sort := range inv.theory.Sorts {
		var addends [][]option
		for i, who := range spares {
			if who.sort == sort {
				addends = append(addends, inv.either(isWritten[i], 1))
			}
		}
		if addends == nil {
			continue
		}
		for _, need := range inv.total(addends, func(a, b object) object { return a + b }) {
			if when := inv.and(open, need.when); need.value > 0 && !inv.hasFree(sort, need.value, when) {
				inv.refusal = fmt.Errorf("the certificate has too few names for %s", inv.spell(s))
			}
		}
	}
	return inv.without(open, inv.union(isWritten))
}

// hasFree reports whether at least n names of a sort are in no fact, in each world of the set that meets a condition.
func (inv *Invariant) hasFree(sort *theory.Sort, n int, when ref) bool {
	free := []option{{value: 0, when: inv.and(inv.set, when)}} // so far, in the worlds that do not have enough yet
	for _, name := range inv.names[sort.Index] {
		free = inv.combine(free, inv.either(inv.not(name.present), 1), func(a, b object) object { return a + b })
		free = slices.DeleteFunc(free, func(o option) bool { return o.value >= n })
	}
	return !slices.ContainsFunc(free, func(o option) bool { return o.when != never })
}

// isMade reports whether a write is to the worlds, rather than one that can only misfire or that assigns none.
func (inv *Invariant) isMade(w write) bool { return inv.kept.Has(w.fact.fluent) && !w.fact.isStray }

// edit inserts or removes an item under a condition.
type edit struct {
	when   ref
	item   item
	insert bool
}

// relation makes some writes. It is right only within the condition open.
func (inv *Invariant) relation(open ref, writes []write) ref {
	if open == never {
		return never
	}
	var edits []edit
	var changed []individual
	var roles [][]edit
	for _, w := range writes {
		e := edit{when: inv.given(open, w.when), item: w.fact.id, insert: w.isAdd}
		if e.when == never || !inv.isMade(w) {
			continue
		} else if !inv.isCounted(w.fact) {
			edits = append(edits, e)
			continue
		}
		i := slices.Index(changed, w.fact.individuals[0])
		if i < 0 {
			i, changed, roles = len(changed), append(changed, w.fact.individuals[0]), append(roles, nil)
		}
		e.item = inv.roleOf(w.fact)
		roles[i] = append(roles[i], e)
	}
	for i, who := range changed {
		edits = inv.recount(edits, open, who, roles[i])
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return int(inv.levelOf(a.item) - inv.levelOf(b.item)) })
	var updates []ref
	for len(edits) > 0 {
		level, n := inv.levelOf(edits[0].item), 1
		for n < len(edits) && inv.levelOf(edits[n].item) == level {
			n++
		}
		updates, edits = append(updates, inv.update(level, edits[:n])), edits[n:]
	}
	return inv.joint(updates)
}

// given simplifies a condition, keeping its meaning within another.
func (inv *Invariant) given(open, c ref) ref {
	switch inv.and(open, c) {
	case never:
		return never
	case open:
		return always
	}
	return c
}

// recount appends the edits that move an individual from its profile to the one that edits of its roles give it.
func (inv *Invariant) recount(edits []edit, open ref, who individual, roles []edit) []edit {
	present, profile := never, empty
	if n := inv.nameOf(who); n != nil {
		present, profile = inv.given(open, n.present), n.profile
	}
	for _, before := range inv.either(present, int(profile)) {
		if before.when == never {
			continue
		}
		for _, after := range inv.edited(before, roles) {
			if after.value != before.value && bag(before.value) != empty {
				edits = append(edits, edit{when: after.when, item: bag(before.value).asItem()})
			}
			if after.value != before.value && bag(after.value) != empty {
				edits = append(edits, edit{when: after.when, item: bag(after.value).asItem(), insert: true})
			}
		}
	}
	return edits
}

// edited lists the bags that edits may make of one. Removals go first, since an add wins over a del. Edits whose
// conditions exclude each other are made together, or the n values of a := would take n² tests.
func (inv *Invariant) edited(start option, edits []edit) []option {
	bags := []option{start}
	for _, insert := range [...]bool{false, true} {
		var batch []edit
		some := never // the union of its conditions
		for _, e := range edits {
			switch {
			case e.insert != insert || !inv.meter.Spend(len(bags)):
			case e.when == always:
				for i, b := range bags {
					bags[i].value = int(inv.bags.edit(bag(b.value), e.item, insert))
				}
			case inv.and(some, e.when) == never:
				batch, some = append(batch, e), inv.or(some, e.when)
			default:
				bags, batch, some = inv.editedOnce(bags, batch), []edit{e}, e.when
			}
		}
		bags = inv.editedOnce(bags, batch)
	}
	return bags
}

// editedOnce is edited for edits of which at most one applies in each world.
func (inv *Invariant) editedOnce(bags []option, edits []edit) []option {
	if len(edits) == 0 {
		return bags
	}
	for i, b := range bags {
		var changes []ref
		for _, e := range edits {
			if after := int(inv.bags.edit(bag(b.value), e.item, e.insert)); after != b.value {
				bags, changes = append(bags, option{value: after, when: inv.and(b.when, e.when)}), append(changes, e.when)
			}
		}
		bags[i].when = inv.without(b.when, inv.union(changes))
	}
	return inv.merge(bags)
}

// update is the relation that makes the edits of one level.
func (inv *Invariant) update(level int32, edits []edit) ref {
	// A condition that starts at this level concerns only the values that it has edges from.
	var general []edit
	special := make([][]edit, len(inv.states[level]))
	for _, e := range edits {
		if inv.level(e.when) != level {
			general = append(general, e)
			continue
		}
		for _, branch := range inv.nodes[e.when].edges {
			special[branch.from] = append(special[branch.from], edit{when: branch.child, item: e.item, insert: e.insert})
		}
	}
	moves := map[ref][]edge{} // by their condition
	var conditions []ref
	for v, state := range inv.states[level] {
		for _, after := range inv.edited(option{value: int(state), when: always}, append(slices.Clip(general), special[v]...)) {
			if moves[after.when] == nil {
				conditions = append(conditions, after.when)
			}
			moves[after.when] = append(moves[after.when], edge{from: int32(v), to: inv.valueOf(level, bag(after.value)), child: always})
		}
	}
	for i, when := range conditions {
		height := len(inv.stack)
		inv.stack = append(inv.stack, moves[when]...)
		conditions[i] = inv.and(when, inv.pop(level, height))
	}
	return inv.union(conditions)
}

// spell writes a step, with numbers of its own for the names and spares.
func (inv *Invariant) spell(s step) string {
	args := make([]theory.Object, len(s.args))
	for i, o := range s.args {
		if sort := s.action.Params[i].Sort; sort.Finite || o < sort.Size() {
			args[i] = sort.Member(o - sort.Range.Low)
		} else {
			args[i] = theory.Object{Sort: sort, Kind: theory.Named, Index: o - sort.Size() + 1}
		}
	}
	return theory.Call(s.action.Name, args)
}
