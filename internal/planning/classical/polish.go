package classical

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/planning/forward"
	"ken.example/ken/internal/support/heap"
)

// The work that each way to improve a plan may take.
const (
	eliminationBudget = 1 << 28
	leastSearchBudget = 1 << 25
	mostSearchBudget  = 1 << 29
)

// polish returns the cheapest plan that it finds before it is stopped or its budget ends. That is the work so far, and a
// few estimates for each step. It lets any rival searches finish, and then restarts weighted A* with ever lower weights
// (Richter, Thayer and Ruml, ICAPS 2010).
func (p *problem) polish(plan task.Plan, rivals []search) task.Plan {
	budget := min(mostSearchBudget, leastSearchBudget+int(p.meter.Spent())+16*len(plan)*p.graph.Needs.Size())
	p.meter.Attempt(eliminationBudget, func() { plan = p.eliminate(plan) })
	p.meter.Attempt(budget, func() {
		if len(rivals) > 0 {
			other := p.race(rivals...)
			if other == nil {
				return
			} else if other = p.eliminate(other); p.space.Cost(other) < p.space.Cost(plan) {
				plan = other
			}
		}
		r := forward.NewRelaxation(p.task, p.graph, p.meter)
		for action := range p.task.Actions {
			r.SetWeight(action, p.weight(forward.LeastCost(p.task, action)))
		}
		for _, greed := range []int{5, 3, 2, 1} {
			cheaper := p.weightedSearch(r, greed, p.space.Cost(plan))
			if cheaper == nil {
				return
			}
			plan = p.eliminate(cheaper)
		}
	})
	return plan
}

// weight is what a step counts for in a relaxed plan. A free step must count too, or nothing would guide a search among those.
func (p *problem) weight(cost int) int {
	if p.task.HasCosts {
		return cost + 1
	}
	return cost
}

// eliminate tries the plan without each action, and without the later ones that then become impossible: action
// elimination (Nakhost and Müller, ICAPS 2010).
func (p *problem) eliminate(plan task.Plan) task.Plan {
	before, state, next := slices.Clone(p.start), p.space.NewState(), p.space.NewState()
	toGo := p.space.Cost(plan)
	var rest task.Plan
	for step := 0; step < len(plan) && p.meter.Spend(16*(len(plan)-step)); {
		copy(state, before)
		rest = rest[:0]
		cost := 0
		for _, action := range plan[step+1:] {
			if state.Satisfies(&p.task.Actions[action].Pre) {
				cost += p.space.Apply(next, state, action)
				state, next, rest = next, state, append(rest, action)
			}
		}
		if cost <= toGo && p.space.IsGoal(state) {
			plan, toGo = slices.Concat(plan[:step], rest), cost
			continue
		}
		toGo -= p.space.Apply(next, before, plan[step])
		before, next = next, before
		step++
	}
	return plan
}

// weightedSearch is lazy weighted A*. It returns a plan that costs less than the bound, or nil. A successor is queued
// under the estimate of its parent, less the step's weight if the relaxed plan has that step.
func (p *problem) weightedSearch(r *forward.Relaxation, greed, bound int) task.Plan {
	type path struct{ cost, weight int }
	var (
		states  tree
		paths   []path // by state
		queue   heap.Binary[int, [2]int, edge]
		actions []int32
	)
	inPlan, next := make([]bool, len(p.task.Actions)), p.space.NewState()
	visit := func(state forward.State, by edge, so path) task.Plan {
		if so.cost >= bound {
			return nil
		}
		id, isNew := states.add(state, by, p.meter)
		if !isNew {
			return nil
		} else if paths = append(paths, so); p.space.IsGoal(state) {
			return states.planTo(id)
		}
		toGo := r.Estimate(state)
		if toGo == forward.DeadEnd {
			return nil
		}
		for _, action := range r.Plan() {
			inPlan[action] = true
		}
		actions = p.space.Applicable(actions, state)
		for _, action := range actions {
			step, left := p.weight(forward.LeastCost(p.task, int(action))), toGo
			if inPlan[action] {
				left -= step
			}
			queue.Push([2]int{so.weight + step + greed*left, left}, edge{from: id, action: action})
		}
		for _, action := range r.Plan() {
			inPlan[action] = false
		}
		p.meter.Add(48 * len(actions))
		return nil
	}
	p.meter.States = 0
	plan := visit(p.start, edge{}, path{})
	for plan == nil && len(queue) > 0 && p.meter.Spend(128) {
		_, by := queue.Pop()
		if cost, isViable := p.apply(next, states.State(by.from), by.action); isViable {
			plan = visit(next, by, path{cost: paths[by.from].cost + cost, weight: paths[by.from].weight + p.weight(cost)})
		}
	}
	return plan
}
