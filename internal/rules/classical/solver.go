// Package classical finds optimal derivations for the classical reasoner in a given memory. A derivation is a
// tree of cases, like a tableau with analytic cut, and its cost is its depth or its size. Its rules (moves.go)
// are those of section 3.4 of the paper that package kb cites.
//
// The paper's condition Recall drops any outcome that contradicts a value held before the step, whatever the step
// overwrites, and a step cannot overwrite a formula that it writes. To change a value the reasoner must overwrite
// it in an earlier step, if need be one that only writes again what is held. So holding more can cost steps.
//
// The search relaxes that, to a reasoner that can forget for free. Then holding more never hurts, and all that
// it can do is summed up by lemmas: from these few values, the goal in so many steps (lemma.go). Lemmas are
// regressed from the goal until none is new (saturate.go), which bounds memory and steps from below. The best lemma
// usually gives a true derivation of the same cost (plan.go). If not, IDA* by the true rules, with the lemmas as
// its heuristic, closes the gap (forward.go). A quick draft, in the manner of DPLL, comes before all that, so
// that a search which is stopped has something to show (draft.go).
//
// Whether the goal follows at all is a question for SAT (countermodel.go).
package classical

import (
	"context"
	"errors"
	"slices"

	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
)

// pollEvery is in units of work, each of which takes some tens of nanoseconds.
const pollEvery = 1 << 14

const errTooLarge = limit.Reached("the best derivation has too many steps to write out")

const (
	drafts      = 64
	draftEffort = 2_000_000 // for all drafts but the first
	// warmUpEffort is for smaller memories than the one asked for, where derivations are found sooner.
	warmUpEffort = 20_000_000
	// optionalEffort is for what is good to have: a first bound on depth, a smaller tree of equal depth.
	optionalEffort = 3_000_000
	// largestPlan is the most steps of a tree that is spelled out.
	largestPlan = 200_000
)

// Solver searches one base, and keeps what it has found and proved from one call to the next. It is
// not safe for concurrent use.
type Solver struct {
	// Report, if set, is called now and then. An error from it stops the search.
	Report func(states, queue int) error

	base         *kb.Base
	calculus     *calculus // once a question has had the time to build it
	meter        *meter.Meter
	plans        []*plan
	cellsAtLeast int
	atLeast      map[question]int
}

type question struct {
	cells   int
	measure kb.Measure
}

// New returns a solver for a base whose goal follows.
func New(b *kb.Base) *Solver {
	return &Solver{base: b, cellsAtLeast: 1, atLeast: map[question]int{}}
}

// Derive finds the best derivation in the given cells or, if that is 0, in the fewest that work. If
// it is stopped it returns the cause, with the best that it has.
func (s *Solver) Derive(ctx context.Context, cells int, m kb.Measure) (kb.Answer, error) {
	s.begin(ctx)
	if cells == 0 {
		cells = s.leastCells(s.unlimited())
	} else {
		s.attempt(warmUpEffort, func() {
			for fewer := s.leastCells(cells - 1); fewer < min(cells, s.unlimited()) && s.meter.Err() == nil; fewer++ {
				s.optimize(question{cells: fewer, measure: m})
				if s.cost(question{cells: fewer, measure: m}) == s.cost(question{cells: fewer - 1, measure: m}) {
					break
				}
			}
		})
	}
	q := question{cells: min(cells, s.unlimited()), measure: m}
	s.optimize(q)
	s.shrinkTree(q)
	return s.answer(question{cells: cells, measure: m}), s.meter.Err()
}

// Tradeoff finds the least depth for each memory, from the least that works to the least that is as
// good as any. If it is stopped it returns the cause, with the best that it has.
func (s *Solver) Tradeoff(ctx context.Context) (kb.Curve, error) {
	s.begin(ctx)
	all := question{cells: s.unlimited(), measure: kb.Steps}
	s.attempt(optionalEffort, func() { s.optimize(all) })
	least := s.leastCells(all.cells)
	for q := (question{cells: least, measure: kb.Steps}); q.cells <= all.cells && s.meter.Err() == nil; q.cells++ {
		s.optimize(q)
		// Unlimited memory is the costliest to search, so it waits until the curve looks flat.
		if s.cost(q) == s.cost(question{cells: q.cells - 1, measure: kb.Steps}) {
			s.optimize(all)
		}
		if s.cost(q) == s.bound(all) {
			break
		}
	}
	curve := kb.Curve{CellsAtLeast: s.cellsAtLeast, StepsAtLeast: s.bound(all)}
	for q, last := (question{cells: least, measure: kb.Steps}), infinite; last > s.cost(all); q.cells++ {
		// Of a curve that is not finished, a flat stretch is shown only where it is proved.
		if cost := s.cost(q); cost < last || cost == s.bound(q) {
			s.shrinkTree(q)
			curve.Points = append(curve.Points, s.answer(q))
			last = cost
		}
	}
	return curve, s.meter.Err()
}

// Found returns the shallowest derivation so far that fits in the given cells, with only the overwrites that it
// needs there, or nil.
func (s *Solver) Found(cells int) kb.Derivation {
	return s.answer(question{cells: cells, measure: kb.Steps}).Derivation
}

// unlimited returns a number of cells that is never a constraint: one for each formula.
func (s *Solver) unlimited() int { return len(s.base.Formulas) }

func (s *Solver) begin(ctx context.Context) {
	s.meter = new(meter.New(ctx, meter.Options{Interval: pollEvery, PollFirst: true, Report: s.Report}))
	if !s.meter.Spend(0) || len(s.plans) > 0 {
		return
	}
	if s.calculus == nil {
		if s.calculus = newCalculus(s.meter, s.base); s.calculus == nil {
			return
		}
	}
	first := s.calculus.draft(s.meter, 0)
	if first == nil {
		if s.meter.Err() == nil {
			s.cellsAtLeast = s.unlimited() + 1
		}
		return
	}
	s.adopt(first)
	s.attempt(draftEffort, func() {
		for seed := uint64(1); seed < drafts && s.meter.Err() == nil; seed++ {
			s.adopt(s.calculus.draft(s.meter, seed))
		}
	})
}

// attempt runs an optional search within a budget. Running out, or finding too large a plan, is no error.
func (s *Solver) attempt(work int, search func()) {
	s.meter.Attempt(work, search)
	if errors.Is(s.meter.Err(), errTooLarge) {
		s.meter.Resume(s.meter.Context())
	}
}

// adopt keeps the plan that a proof gives, if there is a proof and it promises an improvement.
func (s *Solver) adopt(proof *lemma) {
	asGood := func(p *plan) bool { return p.cells <= proof.cells && p.costs.within(proof.costs) }
	if proof == nil || proof.costs[kb.Size] > largestPlan || slices.ContainsFunc(s.plans, asGood) {
		return
	}
	if p := s.calculus.realize(s.meter, nil, proof); p != nil {
		s.plans = append(s.plans, p)
	}
}

// leastCells tries ever more cells, up to most, until a derivation fits. It returns the fewest cells of any plan
// found or, without one, the lower bound.
func (s *Solver) leastCells(most int) int {
	for cells := s.cellsAtLeast; cells <= most && cells == s.cellsAtLeast; cells++ {
		s.feasible(cells)
	}
	if len(s.plans) == 0 {
		return s.cellsAtLeast
	}
	return slices.MinFunc(s.plans, func(a, b *plan) int { return a.cells - b.cells }).cells
}

// feasible looks for any derivation in the given cells. If there is none it raises cellsAtLeast.
func (s *Solver) feasible(cells int) bool {
	if cells < s.cellsAtLeast || cells > s.unlimited() || s.meter.Err() != nil {
		return false
	}
	if s.best(question{cells: cells, measure: kb.Steps}) != nil {
		return true
	}
	lemmas := (&saturation{calculus: s.calculus, meter: s.meter, cells: cells, ceiling: infinite}).start()
	if lemmas.prove() == nil && s.meter.Err() == nil {
		s.cellsAtLeast = cells + 1
	}
	s.adopt(lemmas.proof)
	return lemmas.proof != nil
}

// optimize works on a question until its bound meets the best plan.
func (s *Solver) optimize(q question) {
	if !s.feasible(q.cells) || s.bound(q) == s.cost(q) {
		return
	}
	lemmas := (&saturation{
		calculus: s.calculus, meter: s.meter, cells: q.cells, optimizing: true, measure: q.measure, ceiling: s.cost(q),
	}).start()
	forward := forwardSearch{saturation: lemmas, seen: map[string]*tableEntry{}}
	var adopted *lemma
	for budget := s.bound(q); budget < lemmas.ceiling; budget++ {
		for budget < lemmas.ceiling && lemmas.advance(budget) {
			if lemmas.proof != adopted {
				adopted = lemmas.proof
				s.adopt(adopted)
				lemmas.ceiling = s.cost(q)
			}
		}
		if budget >= lemmas.ceiling || s.meter.Err() != nil {
			return
		}
		if p := forward.best(nil, budget); p != nil {
			if p.costs[kb.Size] > largestPlan {
				s.meter.Stop(errTooLarge)
			} else {
				s.plans = append(s.plans, p)
			}
			return
		}
		if s.meter.Err() == nil {
			s.atLeast[q] = budget + 1
		}
	}
}

// shrinkTree looks for a smaller tree than the best by depth, and no deeper. It is easier to read.
func (s *Solver) shrinkTree(q question) {
	p := s.best(q)
	if q.measure != kb.Steps || p == nil || p.costs[kb.Size] == p.costs[kb.Steps] {
		return
	}
	s.attempt(optionalEffort, func() {
		s.adopt((&saturation{
			calculus: s.calculus, meter: s.meter, cells: q.cells,
			optimizing: true, measure: kb.Size, ceiling: p.costs[kb.Size], maxDepth: p.costs[kb.Steps],
		}).start().prove())
	})
}

// best returns the best plan found for a question, or nil. The other measure breaks ties.
func (s *Solver) best(q question) (best *plan) {
	order := func(p *plan) []int { return []int{p.costs[q.measure], p.costs[1-q.measure], p.cells} }
	for _, p := range s.plans {
		if p.cells <= q.cells && (best == nil || slices.Compare(order(p), order(best)) < 0) {
			best = p
		}
	}
	return best
}

func (s *Solver) cost(q question) int {
	if p := s.best(q); p != nil {
		return p.costs[q.measure]
	}
	return infinite
}

// bound returns the best lower bound proved. One for more cells holds for fewer, and one on depth
// holds for size.
func (s *Solver) bound(q question) int {
	bound := 1
	for proved, steps := range s.atLeast {
		if proved.cells >= min(q.cells, s.unlimited()) && (proved.measure == q.measure || proved.measure == kb.Steps) {
			bound = max(bound, steps)
		}
	}
	return bound
}

func (s *Solver) answer(q question) kb.Answer {
	a := kb.Answer{Cells: q.cells, CellsAtLeast: s.cellsAtLeast}
	a.Impossible = min(q.cells, s.unlimited()) < s.cellsAtLeast
	if !a.Impossible {
		a.AtLeast = s.bound(q)
	}
	if p := s.best(q); p != nil {
		a.Derivation = p.derivation(q.cells)
	}
	return a
}
