// Package describe turns the engines' values into the strings that results hold. Engines and rechecks both use it, so
// that they spell a belief or a move alike.
//
// belief.go factors a set of worlds into the facts that they share and the alternatives, which are the other facts
// of each world. factor.go describes a belief that is not listed by the constraints on its unsure facts, which phrase.go
// puts into words. sentence.go writes a belief as init declarations, by table.go if it is listed and by frame.go if not.
// move.go spells the moves of a theory, and memory.go the moves and memories of a reasoner. thread.go says where a program is.
package describe

import (
	"cmp"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// MaxAlternatives is the most worlds of one belief that a result lists.
const MaxAlternatives = 10_000

// Belief lists what is known, and then the alternatives or, for a large belief with factors, the constraints.
func Belief(b theory.Belief) result.Belief { return BeliefAs(b, theory.Fact.String) }

// BeliefAs is Belief with another spelling of facts, such as PDDL's. It spells the known facts first.
func BeliefAs(b theory.Belief, spell func(theory.Fact) string) result.Belief {
	return new(Speller).BeliefAs(b, spell)
}

// BeliefAs is the function of that name.
func (s *Speller) BeliefAs(b theory.Belief, spell func(theory.Fact) string) (out result.Belief) {
	if s == nil {
		return BeliefAs(b, spell)
	} else if p, worlds, ok := s.product(b); ok {
		out = p.describe(spell)
		out.Worlds = worlds
	} else {
		out = factor(listed(b)).describe(spell)
	}
	if len(b.Names) > 0 {
		out.Names = Strings(b.Names)
	}
	return out
}

// spellAll never returns nil.
func spellAll(facts []theory.Fact, spell func(theory.Fact) string) []string {
	texts := make([]string, len(facts))
	for i, fact := range facts {
		texts[i] = spell(fact)
	}
	return texts
}

func (f factored) describe(spell func(theory.Fact) string) result.Belief {
	out := result.Belief{Known: spellAll(f.common, spell)}
	if len(f.rests) > 1 {
		shown := f.rests[:min(len(f.rests), MaxAlternatives)]
		for _, rest := range shown {
			out.Alternatives = append(out.Alternatives, spellAll(rest, spell))
		}
		out.Omitted = len(f.rests) - len(shown)
		if out.Omitted > 0 {
			out.Unsure = spellAll(union(f.rests), spell)
		}
	}
	return out
}

// Speller describes one belief after another, as along a trace, and reuses the texts of facts and the formulas of
// factors that the last had. A nil Speller reuses nothing.
type Speller struct {
	last, next []spelt
	parts      map[*theory.Fluent][]part // by the fluent of their first facts
}

type spelt struct {
	fact theory.Fact
	text string
}

// Belief is the function of that name.
func (s *Speller) Belief(b theory.Belief) result.Belief {
	if s == nil {
		return Belief(b)
	}
	rest := s.last
	out := s.BeliefAs(b, func(f theory.Fact) string {
		for len(rest) > 0 && rest[0].fact.Compare(f) < 0 {
			rest = rest[1:]
		}
		if len(rest) > 0 && rest[0].fact.Equal(f) {
			s.next, rest = append(s.next, spelt{fact: f, text: rest[0].text}), rest[1:]
		} else {
			s.next = append(s.next, spelt{fact: f, text: f.String()})
		}
		return s.next[len(s.next)-1].text
	})
	s.last, s.next = s.next, s.last[:0]
	return out
}

// union lists the facts of any of the worlds.
func union(worlds []theory.World) (all theory.World) {
	for _, w := range worlds {
		for _, fact := range w {
			if i, found := slices.BinarySearchFunc(all, fact, theory.Fact.Compare); !found {
				all = slices.Insert(all, i, fact)
			}
		}
	}
	return all
}

// Witness takes some indices of the Worlds of a listed belief, and returns the alternative for the one that Belief(b) lists first.
func Witness(b theory.Belief, among []int) []string {
	rests := factorInOrder(b).rests
	return Strings(rests[slices.MinFunc(among, func(i, j int) int { return compareRests(rests[i], rests[j]) })])
}

// Strings spells each item. The result is never nil.
func Strings[S ~[]T, T interface{ String() string }](items S) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.String()
	}
	return texts
}

// factored is a belief as the facts common to its worlds, and the rest of each.
type factored struct {
	common theory.World
	rests  []theory.World
}

func factor(b theory.Belief) factored {
	f := factorInOrder(b)
	slices.SortFunc(f.rests, compareRests)
	return f
}

// compareRests puts the alternatives with the fewest facts first.
func compareRests(a, b theory.World) int {
	if len(a) != len(b) {
		return cmp.Compare(len(a), len(b))
	}
	return slices.CompareFunc(a, b, theory.Fact.Compare)
}

// factorInOrder separates the facts common to all worlds from the rest of each, in the order of the belief's worlds.
func factorInOrder(b theory.Belief) factored {
	if len(b.Worlds) == 1 && !slices.ContainsFunc(b.Worlds[0], hasUnknown) {
		return factored{common: b.Worlds[0], rests: []theory.World{nil}}
	}
	return separate(align(b.Worlds))
}

// separate leaves the numbers of unknown individuals as they are.
func separate(worlds []theory.World) factored {
	if len(worlds) == 1 {
		return factored{common: worlds[0], rests: []theory.World{nil}}
	}
	common := slices.Clone(worlds[0])
	for _, w := range worlds[1:] {
		common = slices.DeleteFunc(common, func(f theory.Fact) bool { return !w.Has(f) })
	}
	return factored{common: common, rests: seq.Map(worlds, func(w theory.World) theory.World { return slices.DeleteFunc(slices.Clone(w), common.Has) })}
}

// align renumbers the unknown individuals of each world so that worlds share more facts. The role of a fact is the
// fact without those numbers, as in At(?, Hold3). Numbering by the commonest roles first tends to make "the item at
// Hold3" ?1 in every world, so that it factors out.
func align(worlds []theory.World) []theory.World {
	frequency := map[string]int{}
	for _, w := range worlds {
		seen := map[string]bool{}
		for _, f := range w {
			if role, ok := roleOf(f); ok && !seen[role] {
				seen[role] = true
				frequency[role]++
			}
		}
	}
	return seq.Map(worlds, func(w theory.World) theory.World { return renumber(w, frequency) })
}

// roleOf spells a fact without the numbers of its unknown individuals, if it has any.
func roleOf(f theory.Fact) (string, bool) {
	if !hasUnknown(f) {
		return "", false
	}
	args := slices.Clone(f.Args)
	for i := range args {
		if isAnonymous(args[i]) {
			args[i].Index = 0
		}
	}
	return theory.Fact{Fluent: f.Fluent, Args: args}.String(), true
}

func isAnonymous(o theory.Object) bool { return o.Kind == theory.Anonymous }

func hasUnknown(f theory.Fact) bool { return slices.ContainsFunc(f.Args, isAnonymous) }

// renumber numbers the unknown individuals of a world as they first occur, taking the commonest roles first.
func renumber(w theory.World, frequency map[string]int) theory.World {
	if len(frequency) == 0 {
		return w
	}
	w = slices.Clone(w)
	slices.SortStableFunc(w, func(f, g theory.Fact) int {
		a, _ := roleOf(f)
		b, _ := roleOf(g)
		return cmp.Or(cmp.Compare(frequency[b], frequency[a]), cmp.Compare(a, b))
	})
	var order []theory.Object
	for i := range w {
		w[i].Args = slices.Clone(w[i].Args)
		for j, arg := range w[i].Args {
			if isAnonymous(arg) {
				if !slices.Contains(order, arg) {
					order = append(order, arg)
				}
				w[i].Args[j].Index = 1 + slices.Index(order, arg)
			}
		}
	}
	slices.SortFunc(w, theory.Fact.Compare)
	return w
}
