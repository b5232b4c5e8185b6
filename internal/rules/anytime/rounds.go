package anytime

import (
	"cmp"
	"context"
	"errors"

	"ken.example/ken/internal/rules/derive"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/support/meter"
)

// The effort of a round is about the instances that it may ground. The model and each search get work in proportion,
// so that they all take about as long.
const (
	firstEffort  = 2048
	effortGrowth = 3
	mostEffort   = 1 << 40
	modelWork    = 256
	searchWork   = 512
	// leastWork lets an atom that is cheap be expanded after dear ones have used up the model's share.
	leastWork = 64
	// smallPart is how many instances are ground and searched for a first derivation even after a limit.
	smallPart = 20_000
)

// rounds settle one question.
type rounds struct {
	*Solver
	question
	*ledger
	effort int

	restricted, relaxed turns
	wanted              []kb.ID // the open atoms that the best relaxed derivations assume
	obstacle            error   // a limit that did not end the rounds, but may keep the bounds apart
}

// turns is the search of one version of the part.
type turns struct {
	solver   *derive.Solver
	finished bool
}

// settle returns nil if the bounds have met, and otherwise the limit that has kept them apart.
func (r *rounds) settle(ctx context.Context) error {
	if err := r.support(ctx, r.Goal); err != nil {
		return err
	}
	r.effort = r.firstEffort + 2*r.instances
	for isFirst := true; ; isFirst = false {
		canGrow, err := r.grow(ctx, isFirst)
		if err == nil && r.isClosed() {
			return r.solveExactly(ctx)
		}
		if isFirst && r.instances <= smallPart {
			err = cmp.Or(err, r.solve(context.WithoutCancel(ctx), true))
		} else if isFirst || err == nil {
			err = cmp.Or(err, r.solve(ctx, isFirst))
		}
		switch {
		case r.isSettled(r.ledger):
			return nil
		case err != nil:
			return err
		case !canGrow && r.restricted.finished && r.relaxed.finished:
			return cmp.Or[error](r.obstacle, errTooManyInstances)
		}
		r.effort = min(r.effort*effortGrowth, mostEffort)
	}
}

// grow expands some atoms, and reports whether a later round might expand more.
func (r *rounds) grow(ctx context.Context, isFirst bool) (bool, error) {
	work := int64(r.effort) * modelWork
	g := growth{part: r.part, instances: r.effort, work: work, workEach: work / 4, tried: map[kb.ID]bool{}}
	if !isFirst && !r.relaxed.finished { // it is the search that holds the bounds back, and a larger part would slow it
		g.instances /= 8
	}
	g.spare = g.instances / 4
	mostCells := r.mostCells(r.ledger)
	err := g.run(ctx, r.wanted, func(c cost) bool {
		return c.cells <= mostCells && c.steps < r.atMost(max(c.cells, r.cellsAtLeast))
	})
	if g.grew {
		r.restricted, r.relaxed = turns{}, turns{}
	}
	r.obstacle = cmp.Or(g.refusal, r.obstacle)
	return g.grew || g.deferred && !errors.Is(g.refusal, errTooManyInstances), err
}

// solve gives each version of the part a turn. In the first round, the relaxed one has it even after a limit.
func (r *rounds) solve(ctx context.Context, isFirst bool) error {
	work := int64(r.effort) * searchWork
	var err error
	if !r.restricted.finished {
		_, err = r.solveRestricted(ctx, work)
	}
	if r.relaxed.finished || r.isSettled(r.ledger) || err != nil && !isFirst {
		return err
	}
	return cmp.Or(err, r.solveRelaxed(ctx, work))
}

// solveExactly is for a closed part, whose own bounds hold for K.
func (r *rounds) solveExactly(ctx context.Context) error {
	r.obstacle = nil
	c, err := r.solveRestricted(ctx, 0)
	r.prove(c)
	return cmp.Or(err, r.obstacle)
}

func (r *rounds) solveRestricted(ctx context.Context, work int64) (kb.Curve, error) {
	if r.restricted.solver == nil {
		inferences, err := r.base().Inferences(context.WithoutCancel(ctx))
		if err != nil {
			return kb.Curve{}, err
		}
		r.restricted.solver = derive.New(len(r.nodes), inferences, r.Goal)
	}
	// A curve needs a derivation for each size of memory, even where it is no shorter than a narrower one.
	c, err := r.take(ctx, &r.restricted, r.known(r.question != inAnyCells{}), work)
	for _, a := range c.Points {
		r.keep(a)
	}
	return c, err
}

func (r *rounds) solveRelaxed(ctx context.Context, work int64) error {
	if r.relaxed.solver == nil {
		if r.shapes == nil {
			r.shapes = newShapes(&r.Source)
		}
		relaxed := r.relax(r.shapes)
		r.relaxed.solver = derive.New(relaxed.formulas, relaxed.inferences, r.Goal)
	}
	c, err := r.take(ctx, &r.relaxed, r.known(true), work)
	r.prove(c)
	r.wanted = nil
	for _, a := range c.Points {
		open, isReal := r.assumedIn(a.Derivation)
		if r.wanted = append(r.wanted, open...); isReal {
			r.keep(a)
		}
	}
	return err
}

// take asks the question with so much work or, for 0, with no limit. It returns only an error that is final.
func (r *rounds) take(ctx context.Context, t *turns, known derive.Known, work int64) (kb.Curve, error) {
	t.solver.Report, t.solver.Known, t.solver.Work = r.Report, known, work
	c, err := r.ask(ctx, t.solver, r.ledger)
	t.finished = !errors.Is(err, meter.ErrSpent)
	if errors.Is(err, derive.ErrTooLong) {
		r.obstacle = err
	}
	if isFinal(err) {
		return c, err
	}
	return c, nil
}

// isFinal reports whether an error of a search is one that no later round can get past.
func isFinal(err error) bool {
	return err != nil && !errors.Is(err, meter.ErrSpent) && !errors.Is(err, derive.ErrTooLong)
}
