// Package fond finds strong cyclic policies for fully observable nondeterministic tasks. It follows PRP (Muise,
// McIlraith and Beck, ICAPS 2012; with Belle, for conditional effects, ICAPS 2014) and PR2 (AAAI 2024).
//
// A weak plan reaches the goal if each action has the outcome that suits it (outcome.go). Several searches look
// for one (weak.go, search.go), led by relaxed plans (guide.go, lookahead.go) and novelty. The steps that it
// cannot do without (shorten.go) become nodes of a controller (controller.go), and every other outcome is an open edge,
// which needs a node in its turn. A node serves all the states of a partial state (partial.go, index.go), found by
// regression (regress.go, justify.go), so a small controller can cover exponentially many states.
//
// A state from which no policy exists is a dead end. It is generalised to a partial state, by a cut of the delete
// relaxation (cut.go) or by a trap (trap.go), and an action is forbidden wherever it may lead there (deadend.go,
// mutex.go). The relaxation knows what is forbidden, so each dead end helps to find the next.
//
// A controller with no open edge is written out as a policy (policy.go), and its equivalent nodes merged (merge.go).
package fond

import (
	"context"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/meter"
)

// Solve finds a strong cyclic policy for a task with no Open atoms, whose Choices the agent sees. If there is no
// error and none is found, none exists. It ignores Senses and costs. An error from report stops it.
func Solve(ctx context.Context, t *task.Task, report func(states, queue int) error) (policy task.Policy, found bool, err error) {
	return usual.solve(ctx, t, report)
}

// tuning says when the means for hard tasks set in. Any values give the same verdict.
type tuning struct {
	largeTask int // in actions, or in their preconditions
	patience  int // work
	maxListed int // outcomes of one action at a time
}

var usual = tuning{largeTask: 1 << 12, patience: 1 << 24, maxListed: 32}

func (u tuning) solve(ctx context.Context, t *task.Task, report func(states, queue int) error) (policy task.Policy, found bool, err error) {
	m := new(meter.New(ctx, meter.Options{Interval: 1 << 20, PollFirst: true, Report: report}))
	p, err := newPlanner(t, u, m)
	if err != nil {
		return nil, false, err
	}
	if found = p.closeAll(); found {
		policy = merged(p.policy(), m)
	}
	if m.Err() != nil {
		return nil, false, m.Err()
	}
	return policy, found, nil
}

type planner struct {
	*dynamics
	tuning
	guide *guide
	controller
	deadEnds
	localStates int // how many a local search may see; fewer as they fail
}

func newPlanner(t *task.Task, u tuning, m *meter.Meter) (*planner, error) {
	d, err := newDynamics(t, m)
	if err != nil {
		return nil, err
	}
	g, err := newGuide(t, d.space.Start(), u.largeTask, m)
	if err != nil {
		return nil, err
	}
	return &planner{dynamics: d, tuning: u, guide: g, controller: newController(d), deadEnds: newDeadEnds(d), localStates: mostLocalStates}, nil
}

// closeAll closes the open edges that the start leads to, and reports whether that could be done.
//
// It ends, because only so many actions can be forbidden and states made particular. Between those events no node is
// removed, partial states only grow, and a state is the witness of a second node only at a lower rank.
func (p *planner) closeAll() bool {
	if plan, found := p.surePlan(p.entry.state); found {
		p.connect(p.entry, p.adopt(plan))
	}
	for e := p.nextOpen(); e != nil && p.meter.Spend(64); e = p.nextOpen() {
		if dead := p.close(e); dead != nil && e == p.entry {
			return false
		} else if dead != nil {
			p.forbid(step{state: e.from.witness, action: e.from.action, outcome: e.outcome}, dead)
		}
	}
	return p.meter.Err() == nil
}

// close finds a node for an open edge, or else returns the dead end that its state is in.
func (p *planner) close(e *edge) *partial {
	if dead := p.knownDeadEnd(e.state); dead != nil {
		return dead
	}
	var plan weakPlan
	var found bool
	if e.isLead() {
		if plan, found = p.retrace(e); !found {
			p.particular.Intern(e.state)
			p.remove(e.from)
			return nil
		}
	} else if plan.end = p.match(e.state, anyRank); plan.end == nil {
		if plan, found = p.weakPlan(e); !found {
			return p.knownDeadEnd(e.state)
		}
	}
	if first := p.adopt(plan); e.from == nil || !e.from.isRemoved {
		p.connect(e, first)
	}
	return nil
}

// retrace returns a weak plan for a lead edge whose target has come to need more than the edge's state has. The steps
// that the node was made for still reach the goal, so it fails only if one of them is forbidden.
func (p *planner) retrace(e *edge) (plan weakPlan, found bool) {
	state := e.state
	for n := e.from.next; ; n = n.next {
		if plan.end = p.match(state, n.rank); plan.end != nil {
			return plan, true
		} else if p.isForbidden(state, n.action) {
			return weakPlan{}, false
		}
		s := step{state: state, action: n.action, outcome: n.edges[0].outcome}
		plan.steps, state = append(plan.steps, s), p.after(s)
	}
}
