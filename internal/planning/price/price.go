// Package price says what a conformant plan costs: the most that one of its runs does, over all initial worlds and unseen
// choices. Where that depends on the run, the costs are added up in a circuit, and SAT maximises the sum (bill.go).
package price

import (
	"context"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/finite/unroll"
	"ken.example/ken/internal/logic/sat"
)

// Varies reports whether what an action costs depends on the world.
func Varies(t *task.Task, action int) bool {
	return t.HasCosts && slices.ContainsFunc(t.Actions[action].Effects, func(e task.Effect) bool { return e.Cost > 0 && !e.Cond.IsTrue() })
}

// Least returns what the choices can make an action cost in every world. Unless it Varies, that is also the most. In a
// task without costs it is 1.
func Least(ctx context.Context, t *task.Task, action int) (int, error) {
	if !t.HasCosts {
		return 1, nil
	}
	a, b := &t.Actions[action], bill{circuit: sat.New()}
	var branches [][]sat.Lit
	for _, n := range a.Choices {
		branches = append(branches, b.circuit.OneOf(n))
	}
	for i := range a.Effects {
		if e := &a.Effects[i]; e.Cond.IsTrue() {
			b.charge(e, sat.True, branches)
		}
	}
	return b.most(ctx)
}

// Worst returns what a plan costs, whatever its preconditions. If a step Varies, it also gives the atoms' values in an
// initial world where the plan can cost that much.
func Worst(ctx context.Context, t *task.Task, plan task.Plan) (cost int, world []bool, err error) {
	if slices.ContainsFunc(plan, func(action int) bool { return Varies(t, action) }) {
		return dearestRun(ctx, t, plan)
	}
	for _, action := range plan {
		least, err := Least(ctx, t, action)
		if err != nil {
			return 0, nil, err
		}
		cost += least
	}
	return cost, nil, nil
}

// dearestRun takes all the steps together, since a cheap branch of one may make a later one dear.
func dearestRun(ctx context.Context, t *task.Task, plan task.Plan) (cost int, world []bool, err error) {
	c := sat.New()
	b, start := bill{circuit: c}, unroll.Start(c, t)
	state := slices.Clone(start)
	for _, action := range plan {
		if ctx.Err() != nil {
			return 0, nil, context.Cause(ctx)
		}
		a, before := &t.Actions[action], slices.Clone(state)
		branches := state.Apply(c, a)
		for i := range a.Effects {
			if e := &a.Effects[i]; e.Cost > 0 {
				b.charge(e, before.Value(c, &e.Cond), branches)
			}
		}
	}
	if cost, err = b.most(ctx); err != nil {
		return 0, nil, err
	}
	if exists, err := c.Solve(ctx); !exists || err != nil {
		return 0, nil, err
	}
	for _, l := range start {
		world = append(world, c.Value(l))
	}
	return cost, world, nil
}
