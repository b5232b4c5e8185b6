package anytime

import (
	"maps"
	"math"
	"slices"

	"ken.example/ken/internal/rules/derive"
	"ken.example/ken/internal/rules/kb"
)

const unlimited = math.MaxInt // cells or steps

// ledger holds the best that any round has found in K, and proved of it.
type ledger struct {
	found        map[int]kb.Derivation // by the cells that it is spelled for
	stepsAtLeast map[int]int           // with so many cells, and so with fewer
	cellsAtLeast int
}

func newLedger() *ledger {
	return &ledger{found: map[int]kb.Derivation{}, stepsAtLeast: map[int]int{unlimited: 1}, cellsAtLeast: 1}
}

func (l *ledger) keep(a kb.Answer) {
	if old, has := l.found[a.Cells]; a.Derivation != nil && (!has || len(a.Derivation) < len(old)) {
		l.found[a.Cells] = a.Derivation
	}
}

// prove takes in the bounds of a curve, which must hold for all of K.
func (l *ledger) prove(c kb.Curve) {
	l.cellsAtLeast = max(l.cellsAtLeast, c.CellsAtLeast)
	l.stepsAtLeast[unlimited] = max(l.stepsAtLeast[unlimited], c.StepsAtLeast)
	for _, a := range c.Points {
		l.stepsAtLeast[a.Cells] = max(l.stepsAtLeast[a.Cells], a.AtLeast)
	}
}

func (l *ledger) atLeast(cells int) (bound int) {
	for more, steps := range l.stepsAtLeast {
		if more >= cells {
			bound = max(bound, steps)
		}
	}
	return bound
}

// atMost returns the steps of the shortest derivation found that fits, or unlimited.
func (l *ledger) atMost(cells int) int {
	bound := unlimited
	for fewer, d := range l.found {
		if fewer <= cells {
			bound = min(bound, len(d))
		}
	}
	return bound
}

// leastCells returns the least memory that is known to work, or unlimited.
func (l *ledger) leastCells() int {
	least := unlimited
	for cells := range l.found {
		least = min(least, cells)
	}
	return least
}

func (l *ledger) answer(cells int) kb.Answer {
	a := kb.Answer{Cells: cells, CellsAtLeast: l.cellsAtLeast, Impossible: cells < l.cellsAtLeast}
	if !a.Impossible {
		a.Derivation, a.AtLeast = l.found[cells], l.atLeast(cells)
	}
	return a
}

// curve runs from the narrowest derivation to the first of the shortest.
func (l *ledger) curve() kb.Curve {
	c := kb.Curve{CellsAtLeast: l.cellsAtLeast, StepsAtLeast: l.atLeast(unlimited)}
	for _, cells := range slices.Sorted(maps.Keys(l.found)) {
		steps := len(l.found[cells])
		if steps == l.atMost(cells) {
			c.Points = append(c.Points, l.answer(cells))
		}
		if steps == l.atMost(unlimited) {
			break
		}
	}
	return c
}

// known tells a solver the bounds and, if only better ones are wanted, the derivations.
func (l *ledger) known(onlyBetter bool) derive.Known {
	k := derive.Known{CellsAtLeast: l.cellsAtLeast}
	for _, cells := range slices.Sorted(maps.Keys(l.stepsAtLeast)) {
		k.AtLeast = append(k.AtLeast, derive.Point{Cells: cells, Steps: l.stepsAtLeast[cells]})
	}
	if onlyBetter {
		for _, cells := range slices.Sorted(maps.Keys(l.found)) {
			k.Attained = append(k.Attained, derive.Point{Cells: cells, Steps: len(l.found[cells])})
		}
	}
	return k
}
