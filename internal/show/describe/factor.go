package describe

import (
	"context"
	"math/big"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/show/shorten"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// A belief with factors is listed if it has few worlds, or not many and no short formula.
const (
	fewWorlds  = 8
	manyWorlds = 1000
)

// glance keeps a formula readable, and the search for it to milliseconds.
var glance = shorten.Budget{Steps: 20_000, Literals: 400}

// product is a belief as its known facts and its factors.
type product struct {
	known theory.World
	parts []part
}

// part is a factor with its formula.
type part struct {
	*theory.Factor
	shorten.Formula
}

// productOf makes one more factor of the Worlds of a belief, if they are several. It has no formulas yet.
func productOf(b theory.Belief) product {
	f := separate(b.Worlds)
	p := product{known: f.common, parts: seq.Map(b.Factors, func(f *theory.Factor) part { return part{Factor: f} })}
	if facts := union(f.rests); len(facts) > 0 {
		p.parts = append(p.parts, part{Factor: factorOf(facts, f.rests)})
	}
	return p
}

// factorOf returns the factor whose cases are some worlds. It uses up the list.
func factorOf(facts []theory.Fact, worlds []theory.World) *theory.Factor {
	f, unique := &theory.Factor{Facts: facts}, map[theory.Decision]theory.Branch{}
	var build func(fact int, worlds []theory.World) theory.Branch
	build = func(fact int, worlds []theory.World) theory.Branch {
		if len(worlds) == 0 {
			return theory.Reject
		} else if fact == len(facts) {
			return theory.Accept
		}
		with := 0
		for i, w := range worlds {
			if len(w) > 0 && w[0].Equal(facts[fact]) {
				worlds[i], worlds[with] = worlds[with], w[1:]
				with++
			}
		}
		d := theory.Decision{Fact: fact, IfFalse: build(fact+1, worlds[with:]), IfTrue: build(fact+1, worlds[:with])}
		if d.IfFalse == d.IfTrue {
			return d.IfTrue
		} else if _, ok := unique[d]; !ok {
			f.Decisions = append(f.Decisions, d)
			unique[d] = f.Root()
		}
		return unique[d]
	}
	build(0, worlds)
	return f
}

// unsure lists the facts of the factors, in order.
func (p product) unsure() (facts theory.World) {
	for _, part := range p.parts {
		facts = append(facts, part.Facts...)
	}
	slices.SortFunc(facts, theory.Fact.Compare)
	return facts
}

// has reports whether a world is one of the product, with the same numbers for its unknown individuals.
func (p product) has(w theory.World) bool {
	matched := len(p.known)
	for _, part := range p.parts {
		at := part.Root()
		for i, fact := range part.Facts {
			holds := w.Has(fact)
			if holds {
				matched++
			}
			if d := part.At(at); d.Fact == i && holds {
				at = d.IfTrue
			} else if d.Fact == i {
				at = d.IfFalse
			}
		}
		if at == theory.Reject {
			return false
		}
	}
	return matched == len(w) && !slices.ContainsFunc(p.known, func(f theory.Fact) bool { return !w.Has(f) })
}

// merged joins worlds that share no fact.
func merged(v, w theory.World) theory.World {
	return slices.SortedFunc(slices.Values(slices.Concat(v, w)), theory.Fact.Compare)
}

func isAtMost(n *big.Int, most int64) bool { return n.IsInt64() && n.Int64() <= most }

// listed returns the same belief with no factors.
func listed(b theory.Belief) theory.Belief {
	if len(b.Factors) == 0 {
		return b
	}
	return theory.Belief{Names: b.Names, Worlds: slices.Collect(b.Each())}
}

// product returns a belief with its formulas and its count of worlds, unless it is better listed.
func (s *Speller) product(b theory.Belief) (_ product, worlds *big.Int, ok bool) {
	if len(b.Factors) == 0 {
		return product{}, nil, false
	} else if worlds = b.Count(); isAtMost(worlds, fewWorlds) {
		return product{}, nil, false
	}
	p, isExact := productOf(b), true
	earlier := s.parts
	s.parts = map[*theory.Fluent][]part{}
	for i := range p.parts {
		own := &p.parts[i]
		if own.IsExact = true; len(own.Decisions) == 0 {
			continue
		}
		key := own.Facts[0].Fluent
		if at := slices.IndexFunc(earlier[key], own.isAlike); at >= 0 {
			own.Formula = earlier[key][at].Formula
		} else {
			own.Formula = shorten.Factor(context.Background(), own.Factor, glance)
		}
		s.parts[key], isExact = append(s.parts[key], *own), isExact && own.IsExact
	}
	return p, worlds, isExact || !isAtMost(worlds, manyWorlds)
}

func (p *part) isAlike(q part) bool {
	return slices.EqualFunc(p.Facts, q.Facts, theory.Fact.Equal) && slices.Equal(p.Decisions, q.Decisions)
}

// describe fills in the fields of a factored belief, but for the count.
func (p product) describe(spell func(theory.Fact) string) result.Belief {
	w := wording{known: p.known, unsure: p.unsure()}
	out := result.Belief{Known: spellAll(p.known, spell)}
	w.texts = spellAll(w.unsure, spell)
	isBound := make([]bool, len(w.unsure))
	for _, part := range p.parts {
		if len(part.Decisions) == 0 {
			continue
		}
		places := seq.Map(part.Facts, w.place)
		for _, c := range part.Constraints {
			c.Terms = seq.Map(c.Terms, func(t shorten.Term) shorten.Term {
				return seq.Map(t, func(l shorten.Literal) shorten.Literal {
					l.Fact = places[l.Fact]
					isBound[l.Fact] = true
					return l
				})
			})
			out.Constraints = append(out.Constraints, w.constraint(c))
		}
		if !part.IsExact {
			for _, place := range places {
				isBound[place] = true
			}
			out.Constraints = append(out.Constraints, w.unstated(places))
		}
	}
	free := slices.DeleteFunc(seq.Range(0, len(w.unsure)), func(place int) bool { return isBound[place] })
	out.Unsure, out.Free, out.FreeText = w.texts, w.spelt(free), w.set(free)
	return out
}

// Alternative takes one of the worlds of a belief, however its unknown individuals are numbered, and returns its facts
// other than those that Belief(b) gives as known, as that numbers them.
func Alternative(b theory.Belief, w theory.World) []string {
	p, _, isFactored := new(Speller).product(b)
	if !isFactored {
		b = listed(b)
		at := 0
		search(w, union(b.Worlds), func(w theory.World) bool {
			at = slices.IndexFunc(b.Worlds, func(v theory.World) bool { return slices.EqualFunc(v, w, theory.Fact.Equal) })
			return at >= 0
		})
		if at >= 0 {
			return Witness(b, []int{at})
		}
	} else if own, ok := search(w, merged(p.known, p.unsure()), p.has); ok {
		w = own
	}
	return Strings(slices.DeleteFunc(slices.Clone(w), p.known.Has))
}

// search renumbers the unknown individuals of a world until it is accepted, which takes all its facts to be possible.
func search(w, possible theory.World, accepts func(theory.World) bool) (theory.World, bool) {
	if accepts(w) {
		return w, true
	}
	from, targets := unknownsOf(w), unknownsOf(possible)
	var extend func(to []theory.Object) (theory.World, bool)
	extend = func(to []theory.Object) (image theory.World, ok bool) {
		for _, f := range w {
			if slices.ContainsFunc(f.Args, func(o theory.Object) bool { return slices.Contains(from[len(to):], o) }) {
				continue
			}
			f.Args = seq.Map(f.Args, func(o theory.Object) theory.Object {
				if isAnonymous(o) {
					return to[slices.Index(from, o)]
				}
				return o
			})
			if image = append(image, f); !possible.Has(f) {
				return nil, false
			}
		}
		if len(to) == len(from) {
			slices.SortFunc(image, theory.Fact.Compare)
			return image, accepts(image)
		}
		for _, o := range targets {
			if o.Sort == from[len(to)].Sort && !slices.Contains(to, o) {
				if image, ok = extend(append(to, o)); ok {
					return image, true
				}
			}
		}
		return nil, false
	}
	return extend(nil)
}
