package world

import (
	"context"
	"slices"

	"ken.example/ken/internal/theory"
)

// isPointwise reports whether what a rule does to each fact depends on no other stored fact. Plain adds and
// deletes, wildcards, toggles and most axioms are like that. The enclosing conditions have read some atoms.
func (p *Program) isPointwise(r *theory.Rule, read []theory.Atom) bool {
	for f := range theory.Subformulas(r.Cond) {
		if atom, ok := f.(theory.Atom); ok && p.stored.Has(atom.Fluent) {
			read = append(slices.Clip(read), atom)
		} else if all, ok := f.(theory.Extension); ok && p.stored.Has(all.Fluent) {
			return false
		}
	}
	for _, changed := range slices.Concat(r.Adds, r.Dels) {
		if slices.ContainsFunc(read, func(a theory.Atom) bool { return a.Fluent != changed.Fluent || !slices.Equal(a.Args, changed.Args) }) {
			return false
		}
	}
	return len(r.Choices) == 0 && !slices.ContainsFunc(r.Nested, func(inner theory.Rule) bool { return !p.isPointwise(&inner, read) })
}

// patch is what a pointwise move does to the profiles of any world, so its rule need never run again.
type patch struct {
	ground []groundEdit // of the bytes that it may change
	args   []objectEdit
	others uint64 // the roles that every other object keeps
	slots  int    // one past its last argument
}

// edit gives each bit a value for when it was clear, and one for when it was set.
type edit[T byte | uint64] struct{ ifClear, ifSet T }

func (e edit[T]) of(before T) T { return before&e.ifSet | ^before&e.ifClear }

type groundEdit struct {
	edit[byte]
	index int
}

type objectEdit struct {
	edit[uint64]
	slot Slot
}

// patch makes p the world before, after a move.
func (p *profiles) patch(before *profiles, by *patch) {
	p.copyMasked(before, by.others, by.slots)
	for _, e := range by.ground {
		p.bitmap[e.index] = e.of(before.bitmap[e.index])
	}
	for _, e := range by.args {
		if int(e.slot) < len(before.objects) {
			p.objects[e.slot] = e.of(before.objects[e.slot])
		} else {
			p.objects[e.slot] = e.ifClear
		}
	}
}

// patches remembers the patch of each move for one goroutine.
type patches struct {
	program     *Program
	known       TupleMap[*patch]
	machine     *Machine // apart from the one that holds the world being expanded
	empty, full profiles
}

// maxPatches keeps them to a few megabytes. Further moves run their rules.
const maxPatches = 1 << 14

// of returns the patch of a move, or nil if it has none.
func (c *patches) of(ctx context.Context, move Tuple) *patch {
	if !c.program.actions[c.program.Moves.Index(move)].patchable {
		return nil
	}
	found, known := c.known.Get(move)
	if !known && c.known.Len() < maxPatches {
		found = c.learn(ctx, move)
		c.known.Add(move, found)
	}
	return found
}

// learn runs a move in the world with no facts and in the world with all of them. Their objects are the
// move's arguments, and one more of each sort.
func (c *patches) learn(ctx context.Context, move Tuple) *patch {
	p := c.program
	var args []Slot
	var w World
	for _, field := range p.Moves.Open(move) {
		if slot, ok := field.Slot(move); ok && !slices.Contains(args, slot) {
			args, w.Sorts = append(args, slot), append(w.Sorts, field.Sort)
		}
	}
	if w.Sorts = append(w.Sorts, p.Facts.openSorts...); len(w.Sorts) > p.Capacity() {
		return nil
	}
	if c.machine == nil {
		c.machine, c.empty, c.full = p.NewMachine(), p.newProfiles(), p.newProfiles()
	}
	move = p.Moves.Renumber(move, 0)
	if !c.run(ctx, &w, move, &c.empty) {
		return nil
	}
	if w.Facts = p.roles.everyFact(w.Sorts); !c.run(ctx, &w, move, &c.full) {
		return nil
	}

	found := new(patch)
	for i := range c.full.bitmap {
		unchanged := edit[byte]{0, byte(1<<min(8, len(p.roles.ground)-8*i) - 1)}
		if e := (edit[byte]{c.empty.bitmap[i], c.full.bitmap[i]}); e != unchanged {
			found.ground = append(found.ground, groundEdit{e, i})
		}
	}
	for i, slot := range args {
		found.args = append(found.args, objectEdit{edit[uint64]{c.empty.objects[i], c.full.objects[i]}, slot})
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
