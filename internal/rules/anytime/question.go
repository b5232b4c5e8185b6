package anytime

import (
	"context"
	"errors"

	"ken.example/ken/internal/rules/derive"
	"ken.example/ken/internal/rules/kb"
)

// question is what the rounds are to settle.
type question interface {
	// ask puts it to the solver of a part. The points have no Derivation where they have only a bound.
	ask(ctx context.Context, solver *derive.Solver, l *ledger) (kb.Curve, error)
	isSettled(l *ledger) bool
	// mostCells is the largest memory that still matters.
	mostCells(l *ledger) int
}

// inCells asks for a shortest derivation in so many cells.
type inCells int

func (q inCells) ask(ctx context.Context, solver *derive.Solver, _ *ledger) (kb.Curve, error) {
	a, err := solver.Derive(ctx, int(q))
	return kb.Curve{Points: []kb.Answer{a}, CellsAtLeast: a.CellsAtLeast}, err
}

func (q inCells) isSettled(l *ledger) bool {
	return int(q) < l.cellsAtLeast || l.atMost(int(q)) <= l.atLeast(int(q))
}

func (q inCells) mostCells(*ledger) int { return int(q) }

// inFewestCells asks for a shortest derivation in the least memory.
type inFewestCells struct{}

func (inFewestCells) ask(ctx context.Context, solver *derive.Solver, l *ledger) (kb.Curve, error) {
	c, err := inCells(0).ask(ctx, solver, l)
	switch least, cells := l.leastCells(), c.Points[0].Cells; {
	case c.Points[0].Derivation == nil && least == unlimited:
		// The narrowest is too long to write out. A search that may not start gives the others that it has.
		stopped, stop := context.WithCancel(ctx)
		stop()
		wider, _ := solver.Tradeoff(stopped)
		c.Points = append(c.Points, wider.Points...)
	case cells < least && least != unlimited:
		// In case this one is only relaxed, the derivation in hand needs a bound too.
		wider, widerErr := inCells(least).ask(ctx, solver, l)
		c.Points, err = append(c.Points, wider.Points...), gravest(err, widerErr)
	}
	return c, err
}

func (inFewestCells) isSettled(l *ledger) bool {
	return l.leastCells() <= l.cellsAtLeast && inCells(l.leastCells()).isSettled(l)
}

func (inFewestCells) mostCells(l *ledger) int { return l.leastCells() }

// inAnyCells asks for the trade-off.
type inAnyCells struct{}

func (inAnyCells) ask(ctx context.Context, solver *derive.Solver, _ *ledger) (kb.Curve, error) {
	return solver.Tradeoff(ctx)
}

func (inAnyCells) isSettled(l *ledger) bool {
	c := l.curve()
	for i, a := range c.Points {
		if a.Cells != c.CellsAtLeast+i || len(a.Derivation) > a.AtLeast {
			return false
		}
	}
	return l.atMost(unlimited) <= c.StepsAtLeast
}

func (inAnyCells) mostCells(*ledger) int { return unlimited }

// gravest returns an error that ends the rounds, if there is one.
func gravest(first, second error) error {
	if first == nil || errors.Is(first, derive.ErrTooLong) && second != nil || isFinal(second) {
		return second
	}
	return first
}
