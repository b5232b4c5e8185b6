// Package shortest finds shortest conformant plans or, if the task has costs, those whose dearest run is cheapest.
//
// A* (search.go) solves the task for a sample of its initial worlds, with beliefs as lists of worlds (space.go). That
// takes no more steps than to solve it for all, so a plan that it finds is shortest if it is valid. If not, SAT gives
// a world to add to the sample (shortest.go), as in CPCES (Grastien and Scala, AIJ 2020).
//
// The heuristic (heuristic.go) rests on operator-counting constraints (Pommerening, Röger, Helmert and Bonet,
// "LP-based heuristics for cost-optimal planning", ICAPS 2014). They come from the state equation, and from pattern
// databases over beliefs (projection.go). The linear program is not solved for each belief: its dual is solved once
// for the sample, which gives a cost partitioning that is admissible everywhere (weigh.go).
package shortest

import (
	"context"
	"errors"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/finite/unroll"
	"ken.example/ken/internal/logic/sat"
	"ken.example/ken/internal/planning/price"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
)

// ErrTooManyOutcomes says that the search met an action whose unseen choices are too many to list.
var ErrTooManyOutcomes = errors.New("an action has more than 65,536 outcomes in one world")

// maxOmissions is about how many steps of the known plan seed tries to leave out.
const maxOmissions = 256

// Improve returns a cheapest plan, given a valid one, with atLeast equal to its cost. Without HasCosts that is its length.
// If it is stopped it returns the cause too, with the best plan so far and a cost that no plan is below. It ignores Senses.
func Improve(ctx context.Context, t *task.Task, known task.Plan, report func(states, queue int) error) (plan task.Plan, atLeast int, err error) {
	p, err := newProver(newMeter(ctx, report), t, known)
	if err == nil {
		err = p.run()
	}
	return p.best, p.atLeast, err
}

func newMeter(ctx context.Context, report func(states, queue int) error) *meter.Meter {
	return new(meter.New(ctx, meter.Options{Interval: 1 << 14, PollFirst: true, Report: report}))
}

// prover closes the gap between the best plan and the lower bound.
type prover struct {
	meter   *meter.Meter
	task    *task.Task
	space   *space
	sample  belief
	prices  []int // by action, the least that it adds to the cost of a plan
	varies  bool  // whether some action costs more in some worlds
	best    task.Plan
	cost    int // of the best plan
	atLeast int
}

func newProver(m *meter.Meter, t *task.Task, known task.Plan) (p *prover, err error) {
	p = &prover{meter: m, task: t, space: newSpace(m, t.Actions, &t.Goal), prices: make([]int, len(t.Actions)), best: known}
	for action := range t.Actions {
		if err = context.Cause(m.Context()); err != nil {
			return p, err
		} else if p.prices[action], err = price.Least(m.Context(), t, action); err != nil {
			return p, err
		}
		p.varies = p.varies || price.Varies(t, action)
	}
	p.cost, _, err = price.Worst(m.Context(), t, known)
	return p, err
}

func (p *prover) run() error {
	if err := p.seed(); err != nil || p.cost == 0 {
		return err
	}
	h, err := newHeuristic(p.task, p.space, p.prices)
	for err == nil && p.atLeast < p.cost {
		if err = h.fit(p.sample); err == nil {
			err = p.search(h)
		}
	}
	return err
}

// seed tries the empty plan, and then the best one with single steps left out. A failure adds a counterexample world
// to the sample; a success may improve the plan.
func (p *prover) seed() error {
	if err := p.try(task.Plan{}); err != nil {
		return err
	}
	if len(p.best) > 0 {
		p.atLeast = slices.Min(p.prices)
	}
	for i := len(p.best) - 1; i >= 0; i -= len(p.best)/maxOmissions + 1 {
		if err := p.try(slices.Concat(p.best[:i], p.best[i+1:])); err != nil {
			return err
		}
	}
	return nil
}

// try considers a plan if it is valid. Otherwise it adds a world in which the plan fails, unless the sample has one.
func (p *prover) try(plan task.Plan) error {
	if works, err := p.space.solves(p.sample, plan); !works || err != nil {
		return err
	}
	c := sat.New()
	start := unroll.Start(c, p.task)
	state, obligations := slices.Clone(start), []sat.Lit{}
	for _, a := range plan {
		action := &p.task.Actions[a]
		if !p.meter.Spend(1 + len(action.Effects)) {
			return p.meter.Err()
		}
		obligations = append(obligations, state.Value(c, &action.Pre))
		state.Apply(c, action)
	}
	fails, err := c.Solve(p.meter.Context(), c.And(append(obligations, state.Value(c, &p.task.Goal))...).Not())
	if err != nil {
		return err
	} else if !fails {
		return p.consider(plan)
	}
	p.addWorld(seq.Map(start, c.Value))
	return nil
}

// consider makes a valid plan the best if it is better. If its cost depends on the world, the dearest joins the sample.
func (p *prover) consider(plan task.Plan) error {
	cost, dearest, err := price.Worst(p.meter.Context(), p.task, plan)
	if err != nil {
		return err
	} else if cost < p.cost || cost == p.cost && len(plan) < len(p.best) {
		p.best, p.cost = plan, cost
	}
	if dearest != nil {
		p.addWorld(dearest)
	}
	return nil
}

func (p *prover) addWorld(values []bool) {
	w := newAtoms(len(values))
	for a, value := range values {
		w.set(task.Atom(a), value)
	}
	p.sample = sortedSet(append(p.sample, p.space.intern(w)))
}
