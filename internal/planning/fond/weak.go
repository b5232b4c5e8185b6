package fond

import (
	"slices"

	"ken.example/ken/internal/planning/forward"
)

// weakPlan leads to a node, if each step has its outcome.
type weakPlan struct {
	steps []step
	end   *node
}

const (
	nearbyWork       = 32 // for each precondition of the task
	leastLocalStates = 32
	mostLocalStates  = 256
)

// surePlan spends a little work on a plan whose actions make no choice, as no policy is easier to read.
func (p *planner) surePlan(start forward.State) (plan weakPlan, found bool) {
	p.guide.weigh(p.risks, forward.Excluded)
	defer p.guide.weigh(p.risks, 1)
	plan, found = p.newSearch(start, surely, nil).within(8 * p.patience)
	return p.shortened(plan), found
}

// weakPlan leads from the state of an edge to any node. Unless the meter stops, it fails only once the state is known
// to be a dead end.
func (p *planner) weakPlan(e *edge) (plan weakPlan, found bool) {
	if e.from != nil {
		// The nearest node is best if it resumes the plan. Any other may draw in outcomes that need never arise.
		plan, found = p.nearbyPlan(e.state)
		if isNear := found; !isNear || plan.end != e.from && plan.end != e.from.next {
			if plan, found = p.localPlan(e.state, e.from.next); isNear && !found {
				plan, found = p.nearbyPlan(e.state)
			}
		}
	}
	// A search can learn that the way by which it came is forbidden, and then the next one avoids it.
	for !found && p.knownDeadEnd(e.state) == nil && p.meter.Err() == nil {
		plan, found = p.globalPlan(e.state)
	}
	return p.shortened(plan), found
}

// nearbyPlan looks for the nearest node, for the price of a few estimates.
func (p *planner) nearbyPlan(start forward.State) (plan weakPlan, found bool) {
	return p.newSearch(start, blindly, nil).within(nearbyWork * p.guide.graph.Needs.Size())
}

// localPlan heads for the node that the lead outcome would have reached. That is often near, and keeps the policy small.
func (p *planner) localPlan(start forward.State, expected *node) (plan weakPlan, found bool) {
	s := p.newSearch(start, locally, slices.Collect(expected.literals()))
	if plan, found = s.while(func() bool { return s.states.Len() < p.localStates }); found {
		p.localStates = min(2*p.localStates, mostLocalStates)
	} else if s.states.Len() >= p.localStates {
		p.localStates = max(p.localStates/2, leastLocalStates)
	}
	return plan, found
}

// globalPlan heads for the goal. Now and then it looks for a trap, which can be far smaller than what it would search.
func (p *planner) globalPlan(start forward.State) (plan weakPlan, found bool) {
	began, allowance, mayBeTrapped := p.meter.Spent(), 1+p.patience/16, true
	s := p.newSearch(start, globally, nil)
	for s.advance() {
		if mayBeTrapped && p.meter.Spent()-began > 4*int64(allowance) {
			var isTrapped bool
			mayBeTrapped = !p.meter.Attempt(allowance, func() { isTrapped = p.learnTrap(start) })
			if allowance *= 2; isTrapped {
				return weakPlan{}, false
			}
		}
	}
	if s.end == nil && p.knownDeadEnd(start) == nil {
		p.learnTrap(start)
	}
	return s.plan()
}
