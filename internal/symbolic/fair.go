package symbolic

import (
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/logic/mdd"
)

// duty is a condition on the loop of a fair path. A step discharges it. So does a state where it does not bind, if it
// is weak; a strong one needs a step unless it binds in no state of the loop.
type duty struct {
	binds  mdd.Set
	steps  selector
	strong bool
}

// progress is the duty to take more than events. A state in which the agent has no move discharges it by a stay, so a
// loop that meets it has at least one step.
func (s *Space) progress() duty { return duty{binds: s.enabled(agentSteps), steps: agentSteps} }

func (s *Space) dutyOf(r Requirement) duty {
	return duty{binds: s.enabled(matching(r.Pattern)), steps: matching(r.Pattern), strong: r.Strong}
}

// loops says which steps a loop may take, and what it must do.
type loops struct {
	steps  selector
	duties []duty
}

// loops returns those of the paths that an opAlways speaks of.
func (c *checker) loops(always *formula) loops {
	var duties []duty
	allowed := func(d duty) duty {
		d.steps.avoids = always.steps.avoids
		return d
	}
	for _, r := range c.fairness {
		duties = append(duties, allowed(c.dutyOf(r)))
	}
	for _, steps := range always.again {
		d := duty{binds: c.reachable, steps: steps}
		if steps.pattern == property.AnyMove {
			d.binds = c.enabled(agentSteps)
		}
		duties = append(duties, d)
	}
	for _, goal := range always.operands[1:] {
		duties = append(duties, duty{binds: c.outside(c.truth(goal))}) // no step discharges it
	}
	return loops{steps: always.steps, duties: append(duties, allowed(c.progress()))}
}

// discharging returns the states of a set that discharge a duty, by themselves or by a step within the set.
func (s *Space) discharging(d duty, set mdd.Set) mdd.Set {
	byStep := s.before(d.steps, set, set)
	if d.strong {
		return byStep
	}
	return s.Or(byStep, s.Minus(set, d.binds))
}

// fairCore returns a subset that has every fair loop of a set, and whose bottom components are all fair. It drops the
// states that cannot go on to discharge some duty, until none is left (Emerson and Lei, "Efficient model checking in
// fragments of the propositional mu-calculus", LICS 1986; for strong fairness, Kesten, Pnueli and Raviv, "Algorithmic
// verification of linear temporal logic specifications", ICALP 1998).
func (s *Space) fairCore(set mdd.Set, l loops) mdd.Set {
	return s.fixpoint(set, func(core mdd.Set) mdd.Set {
		region := s.Begin()
		for _, d := range l.duties {
			able := s.leadingTo(l.steps, s.discharging(d, core), core)
			if d.strong {
				able = s.Or(able, s.Minus(core, d.binds))
			}
			core = able
			region.Keep(core)
		}
		return core
	})
}
