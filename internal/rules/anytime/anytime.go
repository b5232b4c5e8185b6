// Package anytime finds shortest derivations from a K that is given by a program (source.go), and that may be too
// large to ground, or infinite. It has a derivation as soon as the goal is known to follow, and from then on improves
// it and its bounds.
//
// A part of K (part.go) starts as one shallow proof of the goal (goal.go), and grows in rounds (rounds.go). An atom is
// expanded when the part has every instance that concludes it and can fire. The core is the goal, the instances of the
// expanded atoms, and their conjuncts. An atom of the core is open unless it is expanded or can be read. Each round
// puts the question (question.go) to package derive twice, and keeps the best (ledger.go). Restricted to the part, it
// gives derivations from K. Relaxed (relax.go), it gives lower bounds. A part with no open atom gives both.
//
// The relaxed part is the core, where an open atom h can also be assumed, from two tokens that can be read: one for
// any rule that concludes h, and one for any body outside the core. A formula of the core that has the form of a body
// for h serves as well as the second. Atoms share the token for a body unless no body could conclude two of them; where
// that is not cheap to tell, h needs just the first token, and if an instance for h may have no body, h is read.
//
// Every derivation from K projects to one of the relaxed part that is no longer and no wider. Replace each formula
// outside the core by its token, or drop it if it has none, and let a step that writes a token read it. A token is
// then held only while some formula that it stands for was. A step that writes a formula of the core is one of these:
//
//   - It writes a formula of K, such as a fact that a rule also concludes. Then it can read it.
//   - It joins two conjuncts, or concludes an expanded atom. Then its premises are in the core.
//   - It concludes an open atom. Then each premise is in the core or has a token, and it becomes an assumption.
//
// A conjunction of the goal is in the core like any other. An implication of the goal can only be read, and so must be
// in K, although it need not fire; the rest of it may lie outside the core. If it concludes an open atom, it serves as
// that atom's first token too. A relaxed derivation from a larger core projects in the same way, so bounds only rise,
// and each search starts from those that are known.
//
// The next round expands the open atoms that the relaxed optimum assumes, as counterexample-guided abstraction
// refinement does (Clarke, Grumberg, Jha, Lu and Veith, CAV 2000). So that the rounds are few, it then expands others,
// by an estimate of the cheapest derivation through each, and puts last those that could not beat the derivations in
// hand (grow.go). An atom that is too dear stays open until a later round, which may do more work.
//
// A temporal property speaks of every memory, and so needs all the instances (whole.go).
package anytime

import (
	"cmp"
	"context"

	"ken.example/ken/internal/rules/derive"
	"ken.example/ken/internal/rules/horn"
	"ken.example/ken/internal/rules/kb"
)

// Solver answers questions about one goal, and keeps what it has ground. Its Source has the defaults filled in.
type Solver struct {
	// Report is as in derive.Solver.
	Report func(states, queue int) error

	*part
	shapes *shapes
	latest *ledger // of the last question
}

// New returns a solver, which takes over the source's Omega.
func New(s Source) *Solver { return &Solver{part: newPart(s), latest: newLedger()} }

// Model returns the model of the program, with all that has been worked out.
func (s *Solver) Model() *horn.Model { return s.model }

// Base returns the part of K that is ground so far. It has the formulas of every answer given.
func (s *Solver) Base() *kb.Base { return s.base() }

// Follows reports whether the goal can be derived with enough memory.
func (s *Solver) Follows(ctx context.Context) (bool, error) {
	for _, conjunct := range s.appendConjuncts(nil, s.Goal) {
		if s.nodes[conjunct].inCore { // an earlier question has shown it
			continue
		}
		if follows, err := s.follows(ctx, conjunct); !follows {
			return false, err
		}
	}
	s.enterCore(s.Goal)
	return true, nil
}

// Derive returns a shortest derivation in the given cells or, for 0, in the fewest that work. If it is stopped, it
// returns the cause with the best that it has found and proved.
func (s *Solver) Derive(ctx context.Context, cells int) (kb.Answer, error) {
	var q question = inCells(cells)
	if cells == 0 {
		q = inFewestCells{}
	}
	l, err := s.settle(ctx, q)
	switch {
	case l == nil:
		return kb.Answer{Cells: cells}, err
	case cells > 0:
		return l.answer(cells), err
	case len(l.found) == 0:
		return kb.Answer{CellsAtLeast: l.cellsAtLeast, AtLeast: l.atLeast(unlimited)}, err
	}
	return l.answer(l.leastCells()), err
}

// Tradeoff returns a shortest derivation for each size of memory that matters. If it is stopped, it returns the cause
// with the best that it has found and proved.
func (s *Solver) Tradeoff(ctx context.Context) (kb.Curve, error) {
	l, err := s.settle(ctx, inAnyCells{})
	if l == nil {
		return kb.Curve{}, err
	}
	return l.curve(), err
}

// Best is as in derive.Solver.
func (s *Solver) Best(cells int) derive.Point {
	cells = cmp.Or(cells, s.latest.leastCells())
	if steps := s.latest.atMost(cells); steps != unlimited {
		return derive.Point{Cells: cells, Steps: steps}
	}
	return derive.Point{}
}

// settle returns no ledger unless the goal is known to follow.
func (s *Solver) settle(ctx context.Context, q question) (*ledger, error) {
	if follows, err := s.Follows(ctx); err != nil {
		return nil, err
	} else if !follows {
		return nil, derive.ErrNoDerivation
	}
	s.latest = newLedger()
	r := rounds{Solver: s, question: q, ledger: s.latest}
	return r.ledger, r.settle(ctx)
}
