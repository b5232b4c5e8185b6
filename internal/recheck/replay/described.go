package replay

import (
	"math/big"
	"slices"
	"strings"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

func (b *belief) Is(described result.Belief) bool {
	if !b.hasChosen(described.Chosen) || !isLeft(b.Left, described) || !areSame(described.Names, describe.Strings(b.Names)) {
		return false
	} else if described.IsFactored() {
		return b.isFactoredAs(described)
	}
	return len(described.Free)+len(described.Constraints) == 0 && b.isListedAs(described)
}

// isPartial reports whether a description leaves something out, and so may fit several beliefs.
func isPartial(described result.Belief) bool {
	return described.Omitted > 0 || slices.ContainsFunc(described.Constraints, func(c result.Constraint) bool { return len(c.Unstated) > 0 })
}

func (b *belief) isListedAs(described result.Belief) bool {
	alternatives := described.Alternatives
	if len(alternatives) == 0 {
		alternatives = [][]string{nil}
	}
	var shown []theory.World
	for _, rest := range alternatives {
		w, ok := b.world(append(slices.Clip(described.Known), rest...))
		if !ok {
			return false
		}
		shown = append(shown, w)
	}
	if described.Unsure != nil && !b.hasExactly(slices.Concat(described.Known, described.Unsure)) {
		return false
	} else if described.Omitted > 0 {
		return b.count(b.Worlds).Cmp(described.ExactWorlds()) == 0 && b.includes(shown) && b.knows(described.Known)
	}
	return b.areEqual(b.Worlds, b.united(shown))
}

func (b *belief) isFactoredAs(described result.Belief) bool {
	known, areFacts := b.world(described.Known)
	unsure, ok := b.world(described.Unsure)
	if !areFacts || !ok || len(unsure) < len(described.Unsure) || len(described.Alternatives) > 0 || described.Omitted != 0 {
		return false
	}
	constraints, ok := b.constraints(described)
	if !ok || !b.knows(described.Known) || !b.hasExactly(slices.Concat(described.Known, described.Unsure)) ||
		slices.ContainsFunc(unsure, b.isSureOf) || b.count(b.Worlds).Cmp(described.Worlds) != 0 {
		return false
	}
	own, shown := reference.Gather(b.bundler(), b.Worlds), reference.Gather(b.bundler(), b.bundler().Satisfying(known, unsure, constraints))
	if isPartial(described) {
		free, _ := b.world(described.Free) // they are among the unsure ones
		return b.areEqual(shown, reference.Gather(b.bundler(), slices.Concat(shown, own))) && b.leavesFree(own, free)
	}
	return b.areEqual(shown, own)
}

// leavesFree reports whether the belief, given as bundles, stays the same if any one of some facts is flipped. It passes
// over those about unknown individuals, who have other numbers in the bundles.
func (b *belief) leavesFree(bundles []theory.World, facts []theory.Fact) bool {
	var finite []theory.Fact
	for _, fact := range facts {
		flip := func(w theory.World) theory.World {
			at, holds := slices.BinarySearchFunc(w, fact, theory.Fact.Compare)
			if holds {
				return slices.Concat(w[:at], w[at+1:])
			}
			return slices.Concat(w[:at], theory.World{fact}, w[at:])
		}
		if !reference.IsListed(fact.Fluent) {
			finite = append(finite, fact)
		} else if !hasUnknown(fact) && !b.areEqual(bundles, seq.Map(bundles, flip)) {
			return false
		}
	}
	return !slices.ContainsFunc(bundles, func(w theory.World) bool { return !b.bundler().LeavesFree(w, finite) })
}

// constraints reads those of a factored belief, if they are about just the facts that are unsure and not free.
func (r *run) constraints(described result.Belief) (all []certify.Constraint, ok bool) {
	var tied []string
	for _, c := range described.Constraints {
		if tied = append(tied, c.Unstated...); len(c.Unstated) > 0 && len(c.Terms) == 0 {
			continue
		}
		read := certify.Constraint{Terms: make([][]certify.Literal, len(c.Terms)), Least: c.Least, Most: c.Most, Parity: c.Parity}
		for i, term := range c.Terms {
			for _, literal := range term {
				text, isDenied := strings.CutPrefix(literal, "!")
				fact, ok := r.world([]string{text})
				if !ok {
					return nil, false
				}
				tied, read.Terms[i] = append(tied, text), append(read.Terms[i], certify.Literal{Fact: fact[0], Holds: !isDenied})
			}
		}
		all = append(all, read)
	}
	return all, areSame(slices.Concat(distinct(tied), described.Free), described.Unsure)
}

// united writes a set of worlds or bundles in the form of the replay's beliefs.
func (r *run) united(worlds []theory.World) []theory.World {
	if r.semantics.IsBundling() {
		return reference.Gather(r.bundler(), worlds)
	}
	return worlds
}

// areEqual compares two sets of worlds, or of bundles, under the names of the belief.
func (b *belief) areEqual(some, others []theory.World) bool {
	return reference.Equal(theory.Belief{Names: b.Names, Worlds: some}, theory.Belief{Names: b.Names, Worlds: others})
}

func (b *belief) includes(worlds []theory.World) bool {
	return b.areEqual(b.Worlds, b.united(slices.Concat(b.Worlds, worlds)))
}

// count needs worlds or bundles that have no world in common.
func (t *Theory) count(worlds []theory.World) *big.Int {
	if t.semantics.IsBundling() {
		return t.bundler().Count(worlds)
	}
	return big.NewInt(int64(len(worlds)))
}
