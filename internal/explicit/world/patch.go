package world

import (
	"context"
	"math"
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// isPointwise reports whether what a rule does to each fact depends on no other stored fact. Plain adds and
// deletes, wildcards, toggles and most axioms are like that. The atoms in read are those of the conditions around r.
func (p *Program) isPointwise(r *theory.Rule, read []theory.Atom) bool {
	if slices.ContainsFunc(slices.Collect(theory.FluentsOf(r.Cond)), (*theory.Fluent).IsDerived) {
		return false
	}
	for f := range theory.Subformulas(r.Cond) {
		if atom, ok := f.(theory.Atom); ok && p.stored.Has(atom.Fluent) {
			read = append(slices.Clip(read), atom)
		} else if all, ok := f.(theory.Extension); ok && p.stored.Has(all.Fluent) {
			return false
		}
	}
	for t := range theory.TermsOf(r.Cond) {
		if apply, ok := t.(*theory.Apply); ok && p.stored.Has(apply.Function) {
			return false
		}
	}
	for i, changed := range slices.Concat(r.Adds, r.Dels) {
		args := changed.Args
		if place, ok := theory.ClearedPlace(changed); ok && i >= len(r.Adds) {
			args = place.Args // it runs as a wildcard
		}
		if p.readsStored(theory.Reading(args...)) {
			return false
		}
		if slices.ContainsFunc(read, func(a theory.Atom) bool { return a.Fluent != changed.Fluent || !slices.Equal(a.Args, changed.Args) }) {
			return false
		}
	}
	return len(r.Choices)+len(r.Picks) == 0 && !slices.ContainsFunc(r.Nested, func(inner theory.Rule) bool { return !p.isPointwise(&inner, read) })
}

// patch is the effect of a move of a monadic program as bit masks, which apply to any world, so that its rule need
// never run again. It exists if the rule is pointwise: each bit afterwards then depends only on the same bit
// before, and two runs, with all bits clear and with all set, tell everything.
type patch struct {
	ground []edit // of the words of the bitmap that it may change
	args   []edit // of the profiles of its arguments
	others uint64 // the roles that every other object keeps
	slots  int    // one past its last argument
}

// edit gives each bit of a word a value for when it was clear, and one for when it was set.
type edit struct {
	at             int
	ifClear, ifSet uint64
}

func (e edit) after(before uint64) uint64 { return before&e.ifSet | ^before&e.ifClear }

// bytes estimates the memory of a patch and of its entry.
func (p *patch) bytes() int { return 112 + 24*(cap(p.ground)+cap(p.args)) }

// copyPatched makes p the world before, after a move.
func (p *profiles) copyPatched(before *profiles, by *patch) {
	p.copyMasked(before, by.others, by.slots)
	for _, e := range by.ground {
		p.setWord(e.at, e.after(before.word(e.at)))
	}
	for _, e := range by.args {
		if e.at < len(before.objects) {
			p.objects[e.at] = e.after(before.objects[e.at])
		} else {
			p.objects[e.at] = e.ifClear
		}
	}
}

// patches remembers the patches of moves for one goroutine.
type patches struct {
	program *Program
	known   TupleMap[*patch]
	room    int // in bytes
	misses  int // since a patch was last learnt

	machine     *Machine // apart from the one that holds the world being expanded
	empty, full profiles
}

// maxPatchBytes keeps the patches in the processor's cache. Beyond it they are slower than rules, so all are dropped.
const maxPatchBytes = 256 << 10

// of returns the patch of a move of a, or nil if its rule must run.
func (c *patches) of(ctx context.Context, a *action, move Tuple) *patch {
	p := c.program
	if !a.patchable {
		return nil
	}
	found, known := c.known.Get(move)
	if known || c.room <= 0 {
		return found
	}
	// Learning takes time for each possible fact. Waiting for as many misses keeps it from costing more than it
	// saves where few moves repeat.
	if c.misses++; c.misses < len(p.roles.ground)+len(p.roles.ofObject) {
		return nil
	}
	c.misses = 0
	if found = c.learn(ctx, move); found != nil {
		c.known.Add(move, found)
		if c.room -= found.bytes(); c.room <= 0 {
			c.known = TupleMap[*patch]{}
		}
	}
	return found
}

// learn runs a move in the world with no facts and in the world with all of them. Their objects are the
// move's arguments, and one more of each sort. It returns nil if they do not fit, or the context has ended.
func (c *patches) learn(ctx context.Context, move Tuple) *patch {
	p := c.program
	var args []Slot
	var w World
	for _, field := range p.Moves.Open(move) {
		if slot, ok := field.Slot(move); ok && !slices.Contains(args, slot) {
			args, w.Sorts = append(args, slot), append(w.Sorts, field.Sort)
		}
	}
	w.Sorts = append(w.Sorts, p.Facts.openSorts...)
	if len(w.Sorts) > p.Capacity() {
		return nil
	}
	if c.machine == nil {
		c.machine, c.empty, c.full = p.NewMachine(), p.newProfiles(), p.newProfiles()
	}
	move = p.Moves.Renumber(move, 0)
	if !c.run(ctx, &w, move, &c.empty) {
		return nil
	}
	w.Facts = p.roles.everyFact(w.Sorts)
	if !c.run(ctx, &w, move, &c.full) {
		return nil
	}

	found := new(patch)
	for at := 0; 64*at < len(p.roles.ground); at++ {
		inUse := uint64(math.MaxUint64) >> max(0, 64*(at+1)-len(p.roles.ground))
		if e := (edit{at: at, ifClear: c.empty.word(at), ifSet: c.full.word(at)}); e != (edit{at: at, ifClear: 0, ifSet: inUse}) {
			found.ground = append(found.ground, e)
		}
	}
	for i, slot := range args {
		found.args = append(found.args, edit{at: int(slot), ifClear: c.empty.objects[i], ifSet: c.full.objects[i]})
		found.slots = max(found.slots, int(slot)+1)
	}
	for _, kept := range c.full.objects[len(args):] {
		found.others |= kept // none gains a role, or infinitely many would
	}
	return found
}

// run leaves the world after a move in after, and reports whether the machine could finish.
func (c *patches) run(ctx context.Context, w *World, move Tuple, after *profiles) bool {
	c.machine.Load(ctx, w)
	c.machine.Apply(move, after.load)
	return c.machine.Err() == nil
}

// everyFact returns all the facts that objects of the given sorts can be in, and all those about constants.
func (r *roles) everyFact(sorts []*theory.Sort) []Tuple {
	facts := slices.Clone(r.ground)
	for slot, sort := range sorts {
		for _, each := range r.ofObject {
			if each.field.Sort == sort {
				facts = append(facts, each.field.WithSlot(each.fact, Slot(slot)))
			}
		}
	}
	slices.Sort(facts)
	return facts
}
