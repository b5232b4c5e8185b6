// Package ltl prepares a path formula, whose letters are state formulas, for the question whether some
// path satisfies it.
//
// A small formula becomes a Büchi automaton (automaton.go), by way of a tableau (tableau.go) on hash-consed
// terms in negation normal form (term.go). If some paths are unfair, the automaton leaves its accepting cycles to
// searches (handover.go).
//
// A larger formula is rewritten to bring its fairness to the top
// (normal.go) and split into disjuncts, called cases (split.go). A case that is still large becomes a Search
// (search.go), which leaves fairness and responses to package fair, and unfolds the tableau of the rest on
// the fly, in a product with the graph (product.go) whose letters letters.go reads. A Search that needs no tableau
// runs on the graph itself (direct.go). A Search also gives lassos (witness.go).
package ltl

import (
	"slices"

	"ken.example/ken/internal/lang/property"
)

// Paths are those on which a formula holds, or those on which it does not.
type Paths struct {
	Formula *property.Formula
	Holds   bool
	Fair    bool // they must also be fair to an environment
}

// HaveFiniteWitnesses reports that each of the paths has a prefix after which any path will do. It goes by the
// syntax alone.
func (p Paths) HaveFiniteWitnesses() bool {
	ts, whole := p.parse()
	return ts.isFinite(whole)
}

// isFinite reports whether a term has no release.
func (ts *terms) isFinite(t term) bool {
	return len(ts.subterms(t, func(t term) bool { return ts.shapes[t].op == property.Release })) == 0
}

// Case is one way to satisfy a formula. Just one of its fields is set.
type Case struct {
	Automaton []State
	Search    *Search
}

// Small is the size of the largest case that gets an automaton.
type Small struct {
	Conditions  int // subformulas GF p and FG p
	Transitions int
}

const (
	maxCases   = 256 // once there are this many, none is split further
	maxChoices = 3   // the most disjunctions in a conjunction that are multiplied out

	// The work allowed for one automaton, in comparisons of covers. It halves after each attempt that fails.
	mostWork, leastWork = 500_000, 20_000
)

// Translate returns one automaton for some paths. It may be large; past the limits, it is nil.
func Translate(p Paths) []State {
	const maxTransitions, maxWork = 20_000, 20_000_000
	ts, whole := p.parse()
	return ts.automaton(whole, maxTransitions, maxWork)
}

// parse returns the term for the paths, in a new table.
func (p Paths) parse() (*terms, term) {
	ts := newTerms()
	ts.fairly = p.Fair
	t, _ := ts.read(p.Formula)
	if !p.Holds {
		t = t.not()
	}
	return ts, t
}

// Split returns the cases of some paths.
func Split(p Paths, small Small) []Case {
	ts, whole := p.parse()
	var cases []Case
	work := mostWork
	for todo := []term{whole}; len(todo) > 0; todo = todo[1:] {
		normal := ts.normal(todo[0])
		// An automaton would refute this case without a step, by reasoning that a replay cannot confirm.
		// That a search finds no path appears in the evidence as a claim, which needs no confirming.
		if contradictory(ts.conjuncts(normal)) {
			cases = append(cases, Case{Search: ts.search(never)})
			continue
		}
		// An automaton would take a step to choose among searches, which would lengthen every lasso.
		if p.Fair && ts.isChoice(normal) && !ts.isFinite(normal) && len(cases)+len(todo) < maxCases {
			todo = append(todo, ts.disjuncts(normal)...)
			continue
		}
		if automaton := ts.smallAutomaton(todo[0], small, work); automaton != nil {
			cases = append(cases, Case{Automaton: automaton})
			continue
		}
		work = max(leastWork, work/2)
		if parts, ok := ts.alternatives(normal); ok && len(cases)+len(todo) < maxCases {
			todo = append(todo, parts...)
		} else {
			cases = append(cases, Case{Search: ts.search(normal)})
		}
	}
	return cases
}

// smallAutomaton returns nil if the automaton is not small.
func (ts *terms) smallAutomaton(t term, small Small, work int) []State {
	if len(ts.subterms(ts.normal(t), ts.isCondition)) > small.Conditions {
		return nil
	}
	return ts.automaton(t, small.Transitions, work)
}

// alternatives returns simpler terms of which t is the disjunction, if it finds any.
func (ts *terms) alternatives(t term) (parts []term, ok bool) {
	if ts.shapes[t].op == property.Or {
		return ts.disjuncts(t), true
	}
	conjuncts := ts.conjuncts(t)
	choices := slices.DeleteFunc(slices.Clone(conjuncts), func(c term) bool {
		_, isResponse := ts.response(c)
		return !ts.isChoice(c) || isResponse
	})
	if len(choices) == 0 || len(choices) > maxChoices {
		return nil, false
	}
	return ts.distribute(conjuncts, choices[0]), true
}
