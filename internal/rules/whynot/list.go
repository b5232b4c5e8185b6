package whynot

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// mostListed limits the facts that a listing spells out.
const mostListed = 1000

// Listing answers a goal with `_`. It has Matches, or else Missing if it is proved that nothing matches, or else neither.
type Listing struct {
	Goal    string
	Matches *result.Matches
	Missing *result.Missing

	found []ruleset.Atom
	spell func(ruleset.Atom) string
}

// Lacks returns those of some facts that were not found.
func (l Listing) Lacks(facts []string) []string {
	lacking := map[string]bool{}
	for _, fact := range facts {
		lacking[fact] = true
	}
	for i := 0; i < len(l.found) && len(lacking) > 0; i++ {
		delete(lacking, l.spell(l.found[i]))
	}
	return slices.Sorted(maps.Keys(lacking))
}

// List returns the facts that follow and match a pattern, or calls explain if there are none. With the error of a
// limit come those found until then.
func (p Program) List(ctx context.Context, pattern ruleset.Atom, explain func() *result.Missing) (Listing, error) {
	found, err := p.Model.Matching(ctx, pattern, math.MaxInt)
	out := Listing{Goal: p.Spell(pattern), found: found, spell: p.Spell}
	if len(found) == 0 {
		if err == nil {
			out.Missing = explain()
		}
		return out, err
	}
	byArguments := func(a, b ruleset.Atom) int {
		return slices.CompareFunc(a.Args, b.Args, func(s, t ruleset.Term) int {
			c, d := p.Constants.Value(s), p.Constants.Value(t)
			return cmp.Or(cmp.Compare(c.Number, d.Number), cmp.Compare(c.Symbol, d.Symbol))
		})
	}
	// There may be millions, and no time left to sort them all.
	var first []ruleset.Atom
	for some := range slices.Chunk(found, mostListed) {
		for _, a := range some {
			if len(first) < mostListed || byArguments(a, first[mostListed-1]) < 0 {
				first = append(first, a)
			}
		}
		slices.SortFunc(first, byArguments)
		first = first[:min(len(first), mostListed)]
	}
	out.Matches = &result.Matches{Facts: seq.Map(first, p.Spell), Count: len(found), Complete: err == nil}
	return out, err
}
