package inductive

import (
	"cmp"
	"errors"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
)

var errInitial = errors.New("an initial world is not in the certificate")

// maxOpen is the most facts that init may leave to be decided by a diagram.
const maxOpen = 1 << 18

// checkInitial evaluates init to a diagram if it leaves only finitely many facts open, and otherwise lists its worlds.
func (inv *Invariant) checkInitial(subject Subject) error {
	var start theory.World
	if subject.Control != nil {
		start = subject.Control.Start
	}
	sentence, fluents := partOfInit(subject.Theory, subject.Kept)
	if fixed, cells, ok := cellsOf(sentence, fluents); ok {
		return inv.checkCells(sentence, append(fixed, start...), cells)
	}
	init := subject.Init
	if init == nil {
		init = reference.NewInit(subject.Theory)
	}
	belief, err := init.Belief(inv.meter.Context(), subject.Kept)
	if reason, ok := errors.AsType[reference.TooLarge](err); ok {
		return limit.Reached(reason)
	} else if err != nil {
		return err
	}
	for _, w := range belief.Worlds {
		if !inv.hasRenaming(slices.Concat(w, start), map[theory.Object]object{}, nil, always) {
			return errInitial
		}
	}
	return nil
}

// partOfInit returns the conjuncts of init that are linked to the kept fluents, and all their fluents. Leaving out the
// others can only add worlds.
func partOfInit(t *theory.Theory, kept theory.FluentSet) (part theory.And, fluents []*theory.Fluent) {
	rest := conjuncts(theory.And(seq.Map(t.Init, func(i theory.Init) theory.Formula { return i.Formula })))
	isLinked := slices.Clone(kept)
	for before := -1; before != len(rest); {
		before, rest = len(rest), slices.DeleteFunc(rest, func(f theory.Formula) bool {
			read := slices.Collect(theory.FluentsOf(f))
			if len(read) > 0 && !slices.ContainsFunc(read, isLinked.Has) {
				return false
			}
			for _, fluent := range read {
				isLinked[fluent.Index] = true
			}
			part = append(part, f)
			return true
		})
	}
	return part, slices.DeleteFunc(slices.Clone(t.Fluents), func(f *theory.Fluent) bool { return !isLinked.Has(f) })
}

// cell is a fact or a place of a function, as the list of its values. Each has one fact or none.
type cell = [][]theory.Fact

// cellsOf returns the facts of the fluents that a sentence lists outright, and cells for all the others.
func cellsOf(sentence theory.And, fluents []*theory.Fluent) (fixed []theory.Fact, cells []cell, ok bool) {
	open := 0
	for _, f := range fluents {
		if facts, ok := listed(sentence, f); ok {
			fixed = append(fixed, facts...)
			continue
		}
		tuples := [][]theory.Object{nil}
		for _, param := range f.Params {
			if !param.Sort.Finite || param.Sort.Size() > (maxOpen-open)/len(tuples) {
				return nil, nil, false
			}
			var longer [][]theory.Object
			for _, args := range tuples {
				for place := range param.Sort.Size() {
					longer = append(longer, append(slices.Clip(args), param.Sort.Member(place)))
				}
			}
			tuples = longer
		}
		open += len(tuples)
		size := 1
		if f.IsFunction {
			size = f.Value().Sort.Size()
		}
		for facts := range slices.Chunk(tuples, size) {
			c := seq.Map(facts, func(args []theory.Object) []theory.Fact { return []theory.Fact{{Fluent: f, Args: args}} })
			if !f.IsFunction || f.IsPartial {
				c = append(c, nil)
			}
			cells = append(cells, c)
		}
	}
	return fixed, cells, true
}

// listed returns the facts of a fluent, if some conjunct gives its extension in literals.
func listed(sentence theory.And, f *theory.Fluent) ([]theory.Fact, bool) {
	for _, conjunct := range sentence {
		e, ok := asExtension(conjunct)
		if !ok || e.Fluent != f {
			continue
		}
		facts := seq.Map(e.Tuples, func(terms []theory.Term) theory.Fact {
			args := make([]theory.Object, len(terms))
			for i, t := range terms {
				args[i], _ = theory.Literal(t)
				ok = ok && f.Params[i].Sort.Has(args[i])
			}
			return theory.Fact{Fluent: f, Args: args}
		})
		if ok {
			return facts, true
		}
	}
	return nil, false
}

// asExtension also recognises `F = t` and `F = none`, for a function with no arguments.
func asExtension(f theory.Formula) (theory.Extension, bool) {
	equal, _ := f.(theory.Equal)
	apply, ok := equal.Left.(*theory.Apply)
	switch {
	case !ok || len(apply.Args) > 0:
		e, ok := f.(theory.Extension)
		return e, ok
	case equal.Right == theory.None{}:
		return theory.Extension{Fluent: apply.Function}, true
	}
	return theory.Extension{Fluent: apply.Function, Tuples: [][]theory.Term{{equal.Right}}}, true
}

// factOf needs a fact with no names.
func (s *space) factOf(f theory.Fact) *tuple { return s.tupleOf(f.Fluent, seq.Map(f.Args, s.number)) }

// inclusion walks the diagram of init, which has a level for each cell, together with the set.
type inclusion struct {
	*Invariant
	init  *space
	cells []placedCell
	fixed [][]item // by level of the set
	seen  map[[4]int32]bool
}

type placedCell struct {
	values cell
	due    int32 // no fact of this cell or a later one that may hold is in a level of the set above this
	isKept bool
}

func (inv *Invariant) checkCells(sentence theory.And, fixed []theory.Fact, cells []cell) error {
	in := inclusion{Invariant: inv, cells: inv.arrange(cells), fixed: make([][]item, len(inv.states)), seen: map[[4]int32]bool{}}
	levels := append([]cell{{fixed}}, seq.Map(in.cells, func(c placedCell) cell { return c.values })...)
	var err error
	if in.init, err = newSpace(inv.meter, inv.theory, levels, false); err != nil {
		return err
	}
	for _, f := range fixed {
		if fact := inv.factOf(f); inv.kept.Has(f.Fluent) {
			in.fixed[fact.level] = append(in.fixed[fact.level], fact.id)
		}
	}
	if !in.walk(0, in.init.holds(sentence), 0, inv.set, nil) {
		return errInitial
	}
	return nil
}

// arrange puts cells in the order of the set's levels. One that is not kept goes just after the first level that has a
// fact about its first argument, which is where init is likely to link it.
func (inv *Invariant) arrange(cells []cell) []placedCell {
	bottom, near := int32(len(inv.states)), map[theory.Object]int32{}
	placed := seq.Map(cells, func(c cell) placedCell {
		p, first := placedCell{values: c, due: bottom, isKept: inv.kept.Has(c[0][0].Fluent)}, c[0][0]
		for _, f := range slices.Concat(c...) {
			if fact := inv.factOf(f); p.isKept && fact.holds != never {
				p.due = min(p.due, fact.level)
			}
		}
		if len(first.Args) > 0 && p.due > 0 && p.due < bottom {
			near[first.Args[0]] = min(cmp.Or(near[first.Args[0]], bottom), p.due+1)
		}
		return p
	})
	for i, p := range placed {
		if args := p.values[0][0].Args; !p.isKept && len(args) > 0 {
			placed[i].due = cmp.Or(near[args[0]], bottom)
		}
	}
	rank := func(p placedCell) int32 {
		if p.isKept {
			return 2*p.due + 1
		}
		return 2 * p.due
	}
	slices.SortStableFunc(placed, func(a, b placedCell) int { return int(rank(a) - rank(b)) })
	return placed
}

// walk reports whether all the ways to go on from cell i within a condition of init lead into a node of the set, which
// is reached by the values above a level. The pending facts are those of earlier cells, from that level down.
func (in *inclusion) walk(i int, init ref, level int32, set ref, pending []item) bool {
	if init == never || !in.meter.Spend(1+len(pending)) {
		return true
	}
	for ; int(level) < len(in.states) && (i == len(in.cells) || level < in.cells[i].due); level++ {
		local, later := slices.Clone(in.fixed[level]), []item(nil)
		for _, fact := range pending {
			if in.levelOf(fact) == level {
				local = append(local, fact)
			} else {
				later = append(later, fact)
			}
		}
		set, pending = in.fan(set, level).at(in.valueOf(level, in.bags.of(local))), later
	}
	if set == never || i == len(in.cells) {
		return set != never
	} else if key := [4]int32{int32(i), int32(init), level, int32(set)}; len(pending) == 0 {
		if in.seen[key] {
			return true
		}
		in.seen[key] = true
	}
	values := in.init.fan(init, int32(i+1))
	return !slices.ContainsFunc(values.edges, func(e edge) bool {
		more := pending
		if facts := in.cells[i].values[e.from]; in.cells[i].isKept && facts != nil {
			fact := in.factOf(facts[0])
			if more = append(more, fact.id); fact.holds == never {
				return true
			}
		}
		return !in.walk(i+1, values.child(e), level, set, more)
	})
}

// hasRenaming reports whether the set has a renaming of a world that extends a given one. The facts that are renamed
// already hold under a condition, which prunes the search.
func (inv *Invariant) hasRenaming(rest []theory.Fact, renaming map[theory.Object]object, facts []*tuple, holds ref) bool {
	if !inv.meter.Spend(1) || !inv.meets(holds) {
		return false
	} else if len(rest) == 0 {
		return inv.hasWorld(facts)
	}
	args := make([]object, len(rest[0].Args))
	for i, o := range rest[0].Args {
		number, isRenamed := renaming[o]
		if o.Kind == theory.Declared {
			number = o.Index
		} else if !isRenamed {
			defer delete(renaming, o)
			return slices.ContainsFunc(inv.unused(o.Sort, renaming), func(number object) bool {
				renaming[o] = number
				return inv.hasRenaming(rest, renaming, facts, holds)
			})
		}
		args[i] = number
	}
	fact := inv.tupleOf(rest[0].Fluent, args)
	if !inv.isCounted(fact) {
		holds = inv.and(holds, fact.holds)
	}
	return inv.hasRenaming(rest[1:], renaming, append(facts, fact), holds)
}

// unused lists the objects to try for the next individual of a renaming. By roles, any one will do.
func (inv *Invariant) unused(sort *theory.Sort, renaming map[theory.Object]object) []object {
	if inv.byRoles {
		return []object{sort.Size() + len(renaming)}
	}
	names := seq.Range(sort.Size(), sort.Size()+len(inv.names[sort.Index]))
	for o, number := range renaming {
		names = slices.DeleteFunc(names, func(name object) bool { return o.Sort == sort && name == number })
	}
	return names
}

func (inv *Invariant) hasWorld(facts []*tuple) bool {
	items, _ := inv.itemsOf(facts)
	locals, set := make([][]item, len(inv.states)), inv.set
	for _, i := range items {
		locals[inv.levelOf(i)] = append(locals[inv.levelOf(i)], i)
	}
	for level := range int32(len(locals)) {
		set = inv.fan(set, level).at(inv.valueOf(level, inv.bags.of(locals[level])))
	}
	return set != never
}
