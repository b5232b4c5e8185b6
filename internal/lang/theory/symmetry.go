package theory

import (
	"slices"

	"ken.example/ken/internal/support/seq"
)

// Class is two or more Declared members of one sort, in order.
type Class struct {
	Sort    *Sort
	Members []Object
}

// member is a Declared object in a sort. A number by itself does not say which of the ranges is meant.
type member struct {
	sort   *Sort
	object Object
}

// maxClass is the size of the largest sort that is searched for symmetry.
const maxClass = 512

// Unmentioned returns, by sort, the members that no action, axiom, definition or declaration of fairness mentions, nor any
// of some formulas. Every permutation of a class then maps steps to steps, and keeps the meaning of the formulas. Init may still
// tell the members apart. A range of numbers has a class only if it is used just for equality, as a scalarset is (Ip and
// Dill, "Better Verification Through Symmetry", 1996). A program counts only once it has been lowered.
func (t *Theory) Unmentioned(formulas ...Formula) (classes []Class) {
	s := newSurvey(formulas...)
	for _, f := range t.Fluents {
		if f.Next != nil {
			s.read(f.Next)
		} else if f.IsDerived() {
			s.read(f.Definition)
		}
	}
	for _, a := range t.Actions {
		s.read(And{a.Pre, Read(a.Guard), And(seq.Map(a.Senses, Sense.Read)), reading(a.Effects)})
	}
	for _, f := range t.Fairness {
		s.read(f.Pattern.Read())
	}
	for _, sort := range t.Sorts {
		if s.isCalculated[sort] || sort.Size() > maxClass {
			continue
		}
		members := slices.DeleteFunc(seq.Map(seq.Range(0, sort.Size()), sort.Member), func(o Object) bool {
			return s.isMentioned[member{sort: sort, object: o}]
		})
		if len(members) > 1 {
			classes = append(classes, Class{Sort: sort, Members: members})
		}
	}
	return classes
}

// reading returns a formula that has all the conditions, tuples and costs of some statements in it.
func reading(effects []Effect) (all And) {
	for _, e := range effects {
		if tuple, ok := target(e); ok {
			all = append(all, tuple)
		} else if cost, ok := e.(Cost); ok {
			all = append(all, Less{Left: cost.Amount, Right: cost.Amount}) // which reads it as a number
		}
		for _, b := range blocks(e) {
			all = append(all, b.guards, reading(b.effects))
		}
	}
	return all
}

// survey finds out how some formulas use the members of each sort.
type survey struct {
	isMentioned map[member]bool
	// isCalculated is set for a range that is ordered, is calculated with, or meets a number of another.
	isCalculated map[*Sort]bool
}

func newSurvey(formulas ...Formula) survey {
	s := survey{isMentioned: map[member]bool{}, isCalculated: map[*Sort]bool{}}
	s.read(And(formulas))
	return s
}

func (s survey) read(f Formula) {
	for part := range Subformulas(f) {
		mapPlaces(part, s.note)
	}
	for t := range TermsOf(f) {
		for i, part := range Subterms(t) {
			if apply, ok := t.(*Apply); ok {
				s.note(part, apply.Function.Params[i].Sort)
			} else {
				s.note(part, Integers)
			}
		}
	}
}

// note records that a term stands where a member of a sort does.
func (s survey) note(t Term, sort *Sort) Term {
	o, isLiteral := Literal(t)
	switch own := SortOf(t); {
	case o == Nothing:
	case isLiteral && sort.Has(o):
		s.isMentioned[member{sort: sort, object: o}] = true
	case own != sort:
		s.isCalculated[own], s.isCalculated[sort] = true, true
	}
	return t
}

// mapPlaces is MapTerms, but also gives the sort of the place of each term.
func mapPlaces(f Formula, replace func(Term, *Sort) Term) Formula {
	switch f := f.(type) {
	case Atom:
		return Atom{Fluent: f.Fluent, Args: mapArgs(f.Args, f.Fluent.Params, replace)}
	case Does:
		return Does{Action: f.Action, Args: mapArgs(f.Args, f.Action.Params, replace)}
	case Equal:
		sort := SortOf(f.Left)
		if _, isLiteral := Literal(f.Left); isLiteral && f.Right != (None{}) {
			sort = SortOf(f.Right)
		}
		return Equal{Left: replace(f.Left, sort), Right: replace(f.Right, sort)}
	case Less:
		return Less{Left: replace(f.Left, Integers), Right: replace(f.Right, Integers), OrEqual: f.OrEqual}
	case Extension:
		return Extension{Fluent: f.Fluent, Tuples: seq.Map(f.Tuples, func(tuple []Term) []Term { return mapArgs(tuple, f.Fluent.Params, replace) })}
	case Bool, Not, And, Or, Iff, Exists, Forall, AtLeast:
	}
	return f
}

// mapArgs leaves the wildcards of a pattern as they are.
func mapArgs(args []Term, params []*Variable, replace func(Term, *Sort) Term) []Term {
	mapped := slices.Clone(args)
	for i, arg := range args {
		if arg != nil {
			mapped[i] = replace(arg, params[i].Sort)
		}
	}
	return mapped
}

// Changes reports whether an action may change a fluent or, if it is derived, one that it is derived from.
func (t *Theory) Changes(f *Fluent) bool {
	sources := t.WithSources(f)
	return slices.ContainsFunc(t.Fluents, func(g *Fluent) bool { return sources.Has(g) && g.Next != nil }) ||
		slices.ContainsFunc(t.Actions, func(a *Action) bool { return changesAny(a.Effects, sources) })
}

// Refine splits classes by colour refinement, until the members of each play the same parts in some facts. A permutation
// that keeps the facts and moves only members then keeps each class. Colours are hashes, so a split may be missed.
func Refine(classes []Class, facts []Fact) []Class {
	places, colours := map[member]int{}, []uint64(nil)
	for i, c := range classes {
		for _, o := range c.Members {
			places[member{sort: c.Sort, object: o}], colours = len(colours), append(colours, mix(0, uint64(i)))
		}
	}
	type link struct {
		frame   uint64 // the fact, with holes for the members
		members []int
	}
	var links []link
	for _, f := range facts {
		l := link{frame: uint64(f.Fluent.Index)}
		for i, o := range f.Args {
			if place, ok := places[member{sort: f.Fluent.Params[i].Sort, object: o}]; ok {
				l.frame, l.members = mix(l.frame, 0), append(l.members, place)
			} else {
				l.frame = mix(l.frame, uint64(2*o.Index+1))
			}
		}
		if l.members != nil {
			links = append(links, l)
		}
	}
	for before, count := 0, len(classes); before < count; {
		next := slices.Clone(colours)
		for _, l := range links {
			for _, place := range l.members {
				l.frame = mix(l.frame, colours[place])
			}
			for i, place := range l.members {
				next[place] += mix(l.frame, uint64(i))
			}
		}
		colours, before, count = next, count, len(slices.Compact(slices.Sorted(slices.Values(next))))
	}
	var cells []Class
	for _, c := range classes {
		cellOf := map[uint64]int{}
		for _, o := range c.Members {
			colour := colours[places[member{sort: c.Sort, object: o}]]
			if _, isKnown := cellOf[colour]; !isKnown {
				cellOf[colour], cells = len(cells), append(cells, Class{Sort: c.Sort})
			}
			cells[cellOf[colour]].Members = append(cells[cellOf[colour]].Members, o)
		}
	}
	return slices.DeleteFunc(cells, func(c Class) bool { return len(c.Members) < 2 })
}

// mix hashes two numbers, with the finaliser of SplitMix64.
func mix(a, b uint64) uint64 {
	h := a*0x9e3779b97f4a7c15 + b + 1
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return h ^ h>>31
}

// Swap exchanges two Declared members of a sort.
type Swap struct {
	Sort *Sort
	A, B Object
}

func (s Swap) image(o Object, sort *Sort) Object {
	switch {
	case sort == s.Sort && o == s.A:
		return s.B
	case sort == s.Sort && o == s.B:
		return s.A
	}
	return o
}

// Key is equal for formulas that are written alike after their swaps. It reports false if the formula calculates with
// the sort, since exchanging its literals then does not exchange its meaning.
func (s Swap) Key(f Formula) (string, bool) {
	swapped := (&translation{object: s.image}).formula(f)
	return new(keyer).ofFormula(Normal(swapped)), !newSurvey(f).isCalculated[s.Sort]
}

// Belief swaps the members in a belief.
func (s Swap) Belief(b Belief) Belief { return (&translation{object: s.image}).belief(b) }
