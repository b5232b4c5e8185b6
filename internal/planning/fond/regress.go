package fond

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/bitset"
)

// regress fixes enough of a step's state, in before, that the step leads from all such states into a partial state. That
// must cover the step's own result. The same goes for every outcome that agrees with the step's on the pinned choices,
// which it adds to.
func (d *dynamics) regress(s step, after, before *partial, pinned bitset.Set) {
	effects := d.effects(s.action)
	d.meter.Add(64 + 16*len(effects) + 2*len(after.fixed))
	d.justifier.begin(s.state, before)
	if after == before { // a loop, which must not chase its own tail
		after = after.clone()
	}
	inherited := after.clone()
	gives := func(atoms []task.Atom, value bool) (isNeeded bool) {
		for _, a := range atoms {
			if inherited.has(a.Is(value)) {
				inherited.fixed.Remove(int(a))
				isNeeded = true
			}
		}
		return isNeeded
	}
	for i := range effects {
		if e := &effects[i]; s.fires(e) {
			if adds, deletes := gives(e.Adds, true), gives(e.Dels, false); adds || deletes {
				d.justifier.justify(&e.Cond)
				for _, b := range e.Branches {
					pinned.Add(b.Choice)
				}
			}
		}
	}
	before.fixed.AddAll(inherited.fixed)
	for i := range effects {
		// An add wins over a delete, so a delete threatens only what is inherited.
		e := &effects[i]
		if slices.ContainsFunc(e.Adds, func(a task.Atom) bool { return after.has(a.Is(false)) }) ||
			slices.ContainsFunc(e.Dels, func(a task.Atom) bool { return inherited.has(a.Is(true)) }) {
			d.block(s, e, pinned)
		}
	}
}

// block gives a reason why an effect does not fire. A new pin splits an edge, so that comes last.
func (d *dynamics) block(s step, e *task.Effect, pinned bitset.Set) {
	isMissed := func(b task.Branch) bool { return s.outcome[b.Choice] != b.Number }
	switch {
	case slices.ContainsFunc(e.Branches, func(b task.Branch) bool { return isMissed(b) && pinned.Has(b.Choice) }):
	case !s.state.Satisfies(&e.Cond):
		d.justifier.justify(&e.Cond)
	default:
		pinned.Add(e.Branches[slices.IndexFunc(e.Branches, isMissed)].Choice)
	}
}
