// Package shorten finds a short formula for a factor of a belief: a conjunction of constraints, each of which bounds how
// many of some terms are true.
//
// It first looks for tallies, which count single facts, in groups that a person would count: the values of a function, or
// the facts of a fluent or of one of its rows (tally.go). Parities suggest further groups (parity.go). What the tallies
// leave unsaid becomes an irredundant CNF or DNF, for which the cases that they exclude do not matter (cover.go). Failing
// that, it gathers the clauses over few facts (implicate.go). Every step is checked on decision diagrams (diagram.go), so only the length of a formula rests on guesses.
package shorten

import (
	"context"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/meter"
)

// Literal gives a value to one of the Facts of a factor.
type Literal struct {
	Fact  int
	Value bool
}

// Term is a conjunction.
type Term []Literal

// Constraint says that from Least to Most of its terms are true. If some term has several literals, it is a disjunction.
type Constraint struct {
	Terms       []Term
	Least, Most int
	// Parity says that the number is odd if Least is 1, and even if that is 0. Most then adds nothing.
	Parity bool
	// IsChoice says that the terms are all the values that a function may have at one place.
	IsChoice bool
}

// IsDisjunction reports whether the constraint asks only for some term to be true.
func (c Constraint) IsDisjunction() bool { return c.Least == 1 && c.Most == len(c.Terms) && !c.Parity }

// Formula is true of every case of a factor and, if it is exact, of nothing else.
type Formula struct {
	Constraints []Constraint
	IsExact     bool
}

// Budget bounds a search, beyond an allowance for each fact and decision of the factor.
type Budget struct {
	Steps    int // of each attempt
	Literals int // of a normal form
}

// longPerFact is the number of literals for each fact past which a formula may have a shorter one of local clauses.
const longPerFact = 16

// search is for the formula of one factor.
type search struct {
	*store
	factor *theory.Factor
	whole  theory.Branch
	steps  int
	rivals [][]int       // by fact, those that give a value to the same place of a function
	found  []bound       // each says more than those before it
	said   theory.Branch // their conjunction
}

// bound is a constraint with its diagram.
type bound struct {
	Constraint
	diagram theory.Branch
	before  theory.Branch // the conjunction of those that were found earlier
}

// Factor returns the shortest formula that it finds. That depends only on the factor and the budget, unless the context ends.
func Factor(ctx context.Context, f *theory.Factor, budget Budget) Formula {
	if len(f.Decisions) == 0 {
		return Formula{IsExact: true}
	}
	s := &search{store: newStore(f, meter.New(ctx, meter.Options{Interval: 1 << 8})), factor: f, said: theory.Accept}
	s.whole, s.steps, s.rivals = s.load(f), budget.Steps+min(32*len(f.Decisions), 1<<18), make([][]int, len(f.Facts))

	// The later a kind of tally comes, the likelier it is to be true by accident. So each stage is tried as the last.
	var stages []int
	var loose []Constraint
	for _, find := range []func(){s.addChoices, func() { loose = s.addTight() }, s.addParities, func() { s.addAll(loose) }} {
		if s.said != s.whole {
			s.Attempt(s.steps, find)
		}
		stages = append(stages, len(s.found))
	}
	if s.said == s.whole && length(s.found) <= 3*len(f.Facts) {
		return Formula{Constraints: s.pruned(s.found, nil), IsExact: true}
	}

	best := Formula{Constraints: constraints(s.found[:stages[2]])}
	room := budget.Literals + 4*len(f.Facts) + length(s.found)
	choices, forms := length(s.found[:stages[0]]), []form{{isCNF: true}, {}}
	if choices > 0 {
		forms = append([]form{{isCNF: true, byValue: true}, {byValue: true}}, forms...)
	}
	for _, n := range slices.Compact(stages) {
		tallies, care := s.found[:n], s.said
		if n < len(s.found) {
			care = s.found[n].before
		}
		for _, form := range forms {
			var rest []Constraint
			fits := care == s.whole && length(tallies) <= room
			if care != s.whole && !s.Attempt(s.steps, func() { rest, fits = s.normal(form, care, room-length(tallies)) }) || !fits {
				continue
			}
			best = Formula{Constraints: s.pruned(tallies, rest), IsExact: true}
			room = choices + (literals(best.Constraints...)-choices)*3/4 - 1 // what comes first is plainer, so it is worth some length
		}
	}
	if best.IsExact && literals(best.Constraints...) <= longPerFact*len(f.Facts) {
		return best
	}
	s.Attempt(s.steps, s.addPairs)
	s.Attempt(4*s.steps, s.addWindows)
	if s.said == s.whole && length(s.found) <= room {
		return Formula{Constraints: s.pruned(s.found, nil), IsExact: true}
	}
	return best
}

// add keeps a constraint that is true of the factor, if it says something new.
func (s *search) add(c Constraint) {
	if s.said == s.whole {
		return
	}
	diagram := s.constraint(c)
	if said := s.and(s.said, diagram); s.Err() == nil && said != s.said {
		s.found, s.said = append(s.found, bound{Constraint: c, diagram: diagram, before: s.said}), said
	}
}

func (s *search) addAll(all []Constraint) {
	for _, c := range all {
		s.add(c)
	}
}

// pruned joins some of the first tallies and the rest of an exact formula, without the tallies that the others imply.
func (s *search) pruned(tallies []bound, rest []Constraint) []Constraint {
	kept := constraints(tallies)
	s.Attempt(s.steps, func() {
		later := theory.Accept
		for i := 0; i < len(rest) && len(tallies) > 0; i++ {
			later = s.and(later, s.constraint(rest[i]))
		}
		for i, b := range slices.Backward(tallies) {
			if b.IsChoice { // as are all before it
				return
			} else if s.and(b.before, later) == s.whole && s.Err() == nil {
				kept = slices.Delete(kept, i, i+1)
			} else {
				later = s.and(later, b.diagram)
			}
		}
	})
	return append(kept, rest...)
}

func constraints(bounds []bound) (all []Constraint) {
	for _, b := range bounds {
		all = append(all, b.Constraint)
	}
	return all
}

func length(bounds []bound) int { return literals(constraints(bounds)...) }

func literals(all ...Constraint) (n int) {
	for _, c := range all {
		for _, t := range c.Terms {
			n += len(t)
		}
	}
	return n
}
