package replay

import (
	"context"
	"errors"
	"fmt"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/result"
)

// CyclicPolicy is Policy for one that may retry for ever. In place of every fair path, some run must come to an end,
// from every world of every belief that the policy reaches. Package reference says what a run may count on.
func (t *Theory) CyclicPolicy(ctx context.Context, policy []result.PolicyNode, goal theory.Formula) error {
	_, isCyclic, err := longestBranch(policy)
	hasEvents := t.module.Theory.Has(theory.Exogenous)
	switch {
	case err != nil:
		return err
	case !isCyclic && !hasEvents: // then every run ends
		return t.Policy(ctx, policy, goal)
	case !t.semantics.IsBundling():
		return t.execute(ctx, policy, goal, withRetries)
	case hasEvents && t.Policy(ctx, policy, goal) == nil: // every world has a fair path, which is a run
		return nil
	}
	return errOffline
}

// passage is one way of taking a step from a visit.
type passage struct {
	from     int
	outcomes way
	legs     []reference.Leg // by outcome
}

// spot is a visit, and one world of its belief.
type spot struct{ visit, world int }

// runs is the graph of the runs of an execution, with its edges turned round.
type runs struct {
	*execution
	worlds []reference.Table // by visit
	before map[spot][]runStep
}

// runStep is a step of a run, by a passage or, if that is nil, by a hidden action.
type runStep struct {
	from spot
	by   *passage
}

var errLostWorld = errors.New("the self-check has met a world that is not in its belief")

// someRunEnds checks that one does from each world of each visit. Under a program, a visit where that is not so gets a
// fault. The agent must then keep away from it, which may close the way from other visits in turn.
func (x *execution) someRunEnds(ctx context.Context) error {
	r := &runs{execution: x, worlds: make([]reference.Table, len(x.visits)), before: map[spot][]runStep{}}
	if err := r.connect(ctx); err != nil {
		return err
	}
	for again := true; again && x.list[0].fault == nil; x.spreadFaults() {
		ending := r.ending(ctx)
		if again = false; ctx.Err() != nil {
			return context.Cause(ctx)
		}
		for i := range x.visits {
			if fault := r.faultOf(i, ending); fault != nil {
				if again = true; x.note(i, fault) != nil {
					return fault
				}
			}
		}
	}
	return x.list[0].fault
}

// alone is a belief with no Names, so that a Table numbers its world up to unknown individuals only.
func alone(w theory.World) theory.Belief { return theory.Belief{Worlds: []theory.World{w}} }

// connect takes every step in every world.
func (r *runs) connect(ctx context.Context) error {
	for i, v := range r.visits {
		for n := 0; n < len(v.Worlds) && !isEnd(r.policy[v.node]) && ctx.Err() == nil; n++ {
			r.worlds[i].Intern(alone(v.Worlds[n]))
		}
	}
	for i, v := range r.visits {
		if err := r.addSteps(ctx, i, i, nil, func(w theory.World) []theory.World { return r.semantics.RunUnseen(w, v.Names) }); err != nil {
			return err
		}
	}
	for i := range r.passages {
		p := &r.passages[i]
		for o, to := range p.outcomes {
			along := func(w theory.World) []theory.World { return r.semantics.RunAlong(w, r.visits[p.from].Names, p.legs[o]) }
			if err := r.addSteps(ctx, p.from, to, p, along); err != nil {
				return err
			}
		}
	}
	return nil
}

// addSteps links each world of one visit to its successors in another. At an end of the policy, world 0 stands for all.
func (r *runs) addSteps(ctx context.Context, from, to int, by *passage, successors func(theory.World) []theory.World) error {
	for n, b := range r.worlds[from].Beliefs {
		worlds := successors(b.Worlds[0])
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		for _, w := range worlds {
			target, found := spot{visit: to}, true
			if !isEnd(r.policy[r.visits[to].node]) {
				target.world, found = r.worlds[to].FindWith(alone(w), nil)
			}
			if !found {
				return errLostWorld
			}
			r.before[target] = append(r.before[target], runStep{from: spot{visit: from, world: n}, by: by})
		}
	}
	return nil
}

// ending finds the spots from which a run ends, by passages that cannot lead to a fault.
func (r *runs) ending(ctx context.Context) map[spot]bool {
	works := map[*passage]bool{nil: true}
	for i, p := range r.passages {
		works[&r.passages[i]] = r.works(p.outcomes)
	}
	var queue []spot
	for i, v := range r.visits {
		if isEnd(r.policy[v.node]) {
			queue = append(queue, spot{visit: i})
		}
	}
	ending := map[spot]bool{}
	for ; len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
		for _, step := range r.before[queue[0]] {
			if works[step.by] && !ending[step.from] {
				ending[step.from], queue = true, append(queue, step.from)
			}
		}
	}
	return ending
}

// faultOf names a world of a visit from which no run ends, unless the visit has a fault already.
func (r *runs) faultOf(visit int, ending map[spot]bool) error {
	for n, b := range r.worlds[visit].Beliefs {
		if r.list[visit].fault == nil && !ending[spot{visit: visit, world: n}] {
			return invalidf("at %s, no run ends from %s", r.describeNode(r.visits[visit].node), describeWorld(b.Worlds[0]))
		}
	}
	return nil
}

func (x *execution) describeNode(node int) string {
	if action := x.policy[node].Action; action != "" {
		return fmt.Sprintf("node %d, which does %s", node, action)
	}
	return fmt.Sprintf("node %d, which waits", node)
}
