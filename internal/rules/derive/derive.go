// Package derive finds shortest derivations for the rule reasoner, whose memory holds n formulas.
//
// This is the black pebble game with sliding, or register allocation with recomputation (Sethi, "Complete
// register allocation problems", 1975), on an AND/OR graph: a formula may have several ways, which are the
// inferences that conclude it (rules.go). The cone of a formula is all that it can be derived from.
//
// The search is a regression (search.go). A state is the set of formulas still needed: first the goal, at last
// nothing. Undoing a step swaps its conclusion for its premises, and the set may never exceed n. What a step
// overwrites is decided afterwards, since any formula that is not needed will do (recipe.go).
//
// Each reduction below turns any derivation into one that it allows and that is no longer and no wider.
//
// Folding (fold.go). A module, as in a fault tree, is a formula whose cone serves nothing else.
// Holding part of the cone for later is no better than holding the formula. Work on the cone holds a cell
// from start to end, so it can be gathered at the moment when it holds the most. Thus a module is
// described by its fewest steps for each number of free cells, and becomes a leaf (graph.go). Trees fold by
// arithmetic, other modules by a search with a small budget; a module that exceeds it stays as it is.
//
// Forced moves (forced.go). A needed formula is on top if it is in the cone of no other needed formula. It will
// be undone once for all its present uses; if that cannot enlarge the set, doing so now leaves every later
// set no larger. So when all its ways fit and none enlarges the set, no other formula is tried.
//
// Dominance. Whatever derives a set derives its subsets, so a state is dropped if a subset was reached
// at no greater cost. When the question is only whether n cells suffice, cost is ignored, and a move to a
// subset is forced.
//
// The steps needed with unlimited memory are what a planner would call h+, the cost of the delete relaxation. If every
// formula has one way, that is the cost of the cone. If the rules are acyclic, one sweep finds it for the goal, with a
// plan: a way for each formula used (sweep.go). Fitting a plan into memory is a search without choice of ways, and
// if that takes no extra step, the answer is optimal.
//
// Otherwise A* searches, with h+ as its heuristic. If the rules are acyclic, a table holds it (hplus.go). If not, or
// if that takes too long, LM-cut bounds it (landmarks.go, relax.go).
//
// The first derivations come from greedy pebbling (pebble.go). Satisficing searches improve them in turns with the
// searches that prove bounds (schedule.go), so there is an answer at any time (problem.go). What the caller
// knows counts as found or proved (known.go).
package derive

import (
	"cmp"
	"context"
	"errors"

	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/support/meter"
)

// ErrNoDerivation says that the goal does not follow, whatever the memory.
var ErrNoDerivation = errors.New("the goal does not follow")

// Solver answers questions about one goal, and remembers what it has found and proved.
type Solver struct {
	// Report, if set, is called now and then with the states made so far and those that wait in the
	// current search. An error stops the search.
	Report func(states, queue int) error
	// Work, if positive, stops each question with meter.ErrSpent after about so much. A unit is some nanoseconds.
	// A first derivation is found whatever the limit, in near-linear time.
	Work int64
	// Known is read at the start of each question.
	Known Known

	rules   *rules
	meter   meter.Meter
	problem *problem
}

// New returns a solver for formulas numbered below the given count.
func New(formulas int, inferences []kb.Inference, goal kb.ID) *Solver {
	return &Solver{rules: newRules(formulas, inferences, goal)}
}

// Derive returns a shortest derivation in the given cells or, for 0, in the fewest that work. If it is
// stopped, it returns the cause with the best that it has found and proved.
func (s *Solver) Derive(ctx context.Context, cells int) (kb.Answer, error) {
	p, err := s.begin(ctx)
	if err != nil {
		return kb.Answer{Cells: cells, Impossible: true}, err
	}
	if cells == 0 {
		cells = p.leastCells()
	}
	p.shorten(cells)
	answer, err := p.answer(cells, s.rules.formulas)
	if s.meter.Err() != nil {
		err = s.meter.Err()
	}
	return answer, err
}

// Tradeoff returns a shortest derivation for each size of memory that matters. If it is stopped, it
// returns the cause with the best that it has found and proved.
func (s *Solver) Tradeoff(ctx context.Context) (kb.Curve, error) {
	p, err := s.begin(ctx)
	if err != nil {
		return kb.Curve{}, err
	}
	p.completeFrontier()
	curve := kb.Curve{CellsAtLeast: p.cellsAtLeast, StepsAtLeast: p.atLeast(unlimited)}
	shortest := unlimited
	for _, cells := range p.sizes() {
		point, tooLong := p.answer(cells, s.rules.formulas)
		if tooLong != nil {
			err = tooLong
		} else if point.Derivation == nil { // the caller has it
			curve.Points = append(curve.Points, point)
		} else if len(point.Derivation) <= shortest { // an unproved recipe can shrink when it is spelled out
			curve.Points = append(curve.Points, point)
			shortest = len(point.Derivation)
		}
	}
	if s.meter.Err() != nil {
		err = s.meter.Err()
	}
	return curve, err
}

func (s *Solver) begin(ctx context.Context) (*problem, error) {
	if len(s.rules.ways(s.rules.goal)) == 0 {
		return nil, ErrNoDerivation
	}
	s.meter = meter.New(ctx, meter.Options{Interval: pollEvery, Report: s.Report, Limit: s.Work})
	p := s.problem
	if p == nil {
		p = newProblem(fold(s.rules, &s.meter), &s.meter)
	}
	if s.meter.Err() == nil { // or folding is incomplete, and the next question should try again
		s.problem = p
	}
	p.learn(s.Known, s.rules.formulas)
	return p, nil
}

// Best returns the shortest derivation so far in the given cells or, for 0, in the fewest so far. It is zero if there
// is none. Report may call it.
func (s *Solver) Best(cells int) Point {
	if s.problem == nil {
		return Point{}
	}
	best := s.problem.found.within(cmp.Or(cells, s.problem.found[0].cells))
	if best == nil {
		return Point{}
	}
	return Point{Cells: best.cells, Steps: best.steps}
}

// Spent returns the work that the last question took.
func (s *Solver) Spent() int64 { return s.meter.Spent() }

func (p *problem) answer(cells, formulas int) (kb.Answer, error) {
	answer := kb.Answer{Cells: cells, CellsAtLeast: p.cellsAtLeast, Impossible: cells < p.cellsAtLeast}
	if answer.Impossible {
		return answer, nil
	}
	answer.AtLeast = p.atLeast(cells)
	var err error
	if best := p.found.within(cells); best != nil && !best.isCallers() {
		answer.Derivation, err = best.derivation(formulas, cells)
	}
	return answer, err
}

// pollEvery is in units of work, each of which is some nanoseconds.
const pollEvery = 1 << 15
