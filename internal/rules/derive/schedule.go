package derive

import "slices"

const (
	workPerTurn = 1 << 14 // the work that a search does before the next has its turn
	// turnsBeforeWeighted is the turns that A* takes before its weighted form joins in.
	turnsBeforeWeighted = 64
	// Ordering a plan has the first turnsOfOrdering to itself, and then one in turnsPerOrdering.
	turnsOfOrdering  = 32
	turnsPerOrdering = 8
	// sizesAtOnce is how many sizes of memory a trade-off works on at once.
	sizesAtOnce = 3
)

func (p *problem) pebble(cells int) {
	if cells < p.found.shortest().cells && p.meter.Err() == nil {
		if r := p.pebbler.within(cells); r != nil {
			p.found = p.found.with(r)
		}
	}
}

// narrowing closes in on the least memory. One search tries to raise the lower bound, one to lower the upper
// bound, and one bisects the gap.
type narrowing struct {
	*problem
	fromBelow, middle, fromAbove *search
}

func (p *problem) newNarrowing() *narrowing {
	if need := p.pebbler.need[p.goal()]; need < p.found[0].cells {
		p.pebble(need)
	}
	return &narrowing{problem: p}
}

// advance takes a turn, and reports whether there was anything to do.
func (n *narrowing) advance() bool {
	if !n.undecided(n.cellsAtLeast) || n.meter.Err() != nil {
		return false
	}
	n.fromBelow = n.probe(n.fromBelow, n.cellsAtLeast, greedyBySize, 4*workPerTurn)
	n.fromAbove = n.probe(n.fromAbove, n.found[0].cells-1, greedyByHeight, workPerTurn)
	if gap := n.found[0].cells - n.cellsAtLeast; gap > 2 {
		n.middle = n.probe(n.middle, n.cellsAtLeast+gap/2, greedyByHeight, workPerTurn)
	}
	return true
}

// undecided reports whether it is still unknown if so many cells suffice.
func (p *problem) undecided(cells int) bool {
	return p.cellsAtLeast <= cells && cells < p.found[0].cells
}

// probe continues the search s or, if its question has been answered, starts one for the given cells.
func (p *problem) probe(s *search, cells int, how strategy, work int) *search {
	if s == nil || !p.undecided(s.cells) {
		if !p.undecided(cells) {
			return nil
		}
		s = p.newSearch(cells, how)
	}
	s.advance(work)
	return s
}

// shortening finds a shortest recipe in so many cells, or proves that there is none.
type shortening struct {
	*problem
	cells, turns, turnsOrdering         int
	optimal, weighted, byHeight, bySize *search
	ordering                            *shortening // of the plan
}

func (p *problem) newShortening(cells int) *shortening {
	if p.hasGap(cells) {
		p.pebble(cells)
	}
	return &shortening{problem: p, cells: cells}
}

// hasGap reports whether the bounds on the steps in so many cells have yet to meet.
func (p *problem) hasGap(cells int) bool {
	return p.meter.Err() == nil && cells >= p.cellsAtLeast && p.atLeast(cells) < p.found.steps(cells)
}

// advance takes a turn, and reports whether there was anything to do.
func (s *shortening) advance() bool {
	if !s.hasGap(s.cells) {
		return false
	}
	s.byHeight = s.probe(s.byHeight, s.cells, greedyByHeight, workPerTurn)
	s.bySize = s.probe(s.bySize, s.cells, greedyBySize, workPerTurn)
	if s.sweep != nil {
		// A sweep that has lost a front can prove nothing, so A* no longer waits for it.
		if s.advanceSweep(); s.sweep == nil || s.sweep.exact {
			return true
		}
	}
	if s.turnsOrdering < turnsOfOrdering && s.order() {
		s.turnsOrdering++
		return true
	}
	s.turns++
	if s.turns%turnsPerOrdering == 0 {
		s.order()
	}
	if s.optimal == nil {
		s.optimal, s.weighted = s.newSearch(s.cells, aStar), s.newSearch(s.cells, weightedAStar)
	}
	s.optimal.advance(3 * workPerTurn)
	if s.cells >= s.cellsAtLeast {
		s.stepsAtLeast[s.cells] = min(s.optimal.bound, s.found.steps(s.cells))
	}
	if s.turns > turnsBeforeWeighted && s.hasGap(s.cells) {
		s.weighted.advance(workPerTurn)
	}
	return true
}

// advanceSweep gives the sweep a turn and, once it has ended, takes in its result.
func (p *problem) advanceSweep() {
	if !p.sweep.advance(3*workPerTurn, p.found.shortest().steps) {
		return
	}
	if moves := p.sweep.plan(); moves != nil {
		r := p.recipe(moves)
		p.found, p.plan = p.found.with(r), newProblem(p.only(moves), p.meter)
		if p.sweep.exact {
			p.stepsAtLeast[unlimited] = r.steps
			p.hPlus.setsAtOnce = maxMembers // the graph is narrow, so the table is worth waiting for
		}
	}
	p.sweep = nil
}

// order takes a turn at fitting the plan into the cells, and reports whether there was anything to do.
func (s *shortening) order() bool {
	if s.plan == nil {
		return false
	}
	if s.ordering == nil {
		s.ordering = s.plan.newShortening(s.cells)
	}
	busy := s.ordering.advance()
	for _, r := range s.plan.found {
		s.found = s.found.with(r)
	}
	return busy
}

func finish(advance func() bool) {
	for busy := true; busy; {
		busy = advance()
	}
}

// leastCells returns the least memory that works or, if it is stopped, that is known to.
func (p *problem) leastCells() int {
	finish(p.newNarrowing().advance)
	return p.found[0].cells
}

func (p *problem) shorten(cells int) {
	widest := slices.MaxFunc(p.moves, func(a, b move) int { return a.cells - b.cells })
	if cells >= p.nodes+widest.cells {
		cells = unlimited
	}
	finish(p.newShortening(cells).advance)
}

// completeFrontier makes the frontier exact. Its questions take turns, so that a hard one does not starve the rest.
func (p *problem) completeFrontier() {
	narrowing, unbounded := p.newNarrowing(), p.newShortening(unlimited)
	var running []*shortening
	finish(func() bool {
		busy := narrowing.advance()
		busy = unbounded.advance() || busy
		running = p.narrowestOpen(running)
		for _, s := range running {
			s.advance()
		}
		return busy || len(running) > 0
	})
}

// narrowestOpen returns a search for each of the smallest memory sizes whose optimum is unknown, reusing those under
// way. Sizes that hold the shortest recipe need none: they are settled along with unlimited memory.
func (p *problem) narrowestOpen(begun []*shortening) (open []*shortening) {
	for cells := p.found[0].cells; cells < p.found.shortest().cells && len(open) < sizesAtOnce; cells++ {
		if !p.hasGap(cells) {
			continue
		}
		if i := slices.IndexFunc(begun, func(s *shortening) bool { return s.cells == cells }); i >= 0 {
			open = append(open, begun[i])
		} else {
			open = append(open, p.newShortening(cells))
		}
	}
	return open
}
