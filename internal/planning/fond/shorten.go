package fond

import "slices"

const maxShorteningWork = 1 << 26

// shortened drops each step that the plan can do without, along with those that it alone made possible (Nakhost and
// Müller, ICAPS 2010). Every step saved is a node, and all the plans that its other outcomes would need.
func (p *planner) shortened(plan weakPlan) weakPlan {
	p.meter.Attempt(maxShorteningWork, func() {
		for i := 0; i < len(plan.steps) && p.meter.Spend(1); {
			if rest, works := p.rerun(plan.steps[i:]); works {
				plan = weakPlan{steps: slices.Concat(plan.steps[:i], rest.steps), end: rest.end}
			} else {
				i++
			}
		}
	})
	return plan
}

// rerun leaves out the first step, and takes those of the others that are allowed, until a node serves the state.
func (p *planner) rerun(steps []step) (plan weakPlan, works bool) {
	state := steps[0].state
	for _, s := range steps[1:] {
		if p.meter.Add(8); state.Satisfies(&p.task.Actions[s.action].Pre) && !p.isForbidden(state, s.action) {
			s.state = state
			plan.steps, state = append(plan.steps, s), p.after(s)
			if plan.end = p.match(state, anyRank); plan.end != nil {
				return plan, true
			}
		}
	}
	return weakPlan{}, false
}
