package anytime

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"ken.example/ken/internal/rules/derive"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/support/meter"
)

// effort is what a round may do: how many instances it grounds, and in units that take about as long as one, the
// work of the model and of each search. Each grows only when it has run out.
type effort struct{ instances, model, search int }

func more(amount int) int { return min(3*amount, 1<<30) }

const (
	firstEffort = 2048
	modelWork   = 256 // in a unit of effort
	searchWork  = 512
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
	effort effort

	hasBegun            bool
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
	first := firstEffort + 2*r.instances
	r.effort = effort{instances: first, model: first, search: first}
	for {
		if isLast, err := r.next(ctx); isLast {
			return err
		}
	}
}

// next does one round.
func (r *rounds) next(ctx context.Context) (isLast bool, _ error) {
	canGrow, err := r.grow(ctx)
	if err == nil && r.isClosed() {
		return true, r.solveExactly(ctx)
	} else if !canGrow && r.restricted.finished && r.relaxed.finished {
		return true, cmp.Or[error](err, r.obstacle, errTooManyInstances)
	}
	work := int64(r.effort.search) * searchWork
	if !r.hasBegun { // whatever has happened, there is to be a derivation and a bound
		if r.hasBegun = true; r.instances <= smallPart {
			ctx = context.WithoutCancel(ctx)
		}
		_, restrictedErr := r.solveRestricted(ctx, work)
		err = cmp.Or(err, restrictedErr, r.solveRelaxed(ctx, work))
	} else if err == nil {
		if _, err = r.solveRestricted(ctx, work/3); err == nil { // the relaxed search finds derivations too
			err = r.solveRelaxed(ctx, work)
		}
	}
	if r.isSettled(r.ledger) {
		return true, nil
	} else if !r.restricted.finished || !r.relaxed.finished {
		r.effort.search = more(r.effort.search)
	}
	return err != nil, err
}

// grow expands some atoms, and reports whether a later round might expand more.
func (r *rounds) grow(ctx context.Context) (bool, error) {
	g := growth{
		part: r.part, instances: min(r.effort.instances, firstEffort+2*r.instances), mostEach: 16 * r.effort.instances, tried: map[kb.ID]bool{},
		wantedWork: int64(r.effort.model) * modelWork, otherWork: int64(firstEffort+r.instances) * modelWork,
	}
	if r.hasBegun && !r.relaxed.finished { // it is the search that holds the bounds back, and a larger part would slow it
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
	if g.outOfInstances {
		r.effort.instances = more(r.effort.instances)
	}
	if g.outOfWork {
		r.effort.model = more(r.effort.model)
	} else { // the next dear atom is to wait until the bounds show that it matters as much
		r.effort.model = min(r.effort.model, r.effort.instances)
	}
	r.obstacle = cmp.Or(g.refusal, r.obstacle)
	return g.grew || (g.outOfInstances || g.outOfWork) && !errors.Is(g.refusal, errTooManyInstances), err
}

// solveExactly is for a closed part, whose own bounds hold for K.
func (r *rounds) solveExactly(ctx context.Context) error {
	r.obstacle, r.restricted = nil, turns{}
	c, err := r.solveRestricted(ctx, 0)
	r.prove(c)
	return cmp.Or(err, r.obstacle)
}

func (r *rounds) solveRestricted(ctx context.Context, work int64) (kb.Curve, error) {
	if r.restricted.finished {
		return kb.Curve{}, nil
	}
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
	if r.relaxed.finished || r.isSettled(r.ledger) {
		return nil
	}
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
	slices.Sort(r.wanted)
	r.wanted = slices.Compact(r.wanted)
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
