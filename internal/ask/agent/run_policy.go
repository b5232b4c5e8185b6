package agent

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// policy is a plan that has been read. Each node has names of its own.
type policy struct {
	nodes  []node
	kept   theory.FluentSet // the slice that it was found on; nil if there are no events
	fixed  []theory.Object  // the names in its goal, which are the same at every node
	sliced *tracker         // of that slice, once an event has needed it
}

type node struct {
	move   []branch // one for each outcome; none if the agent waits, or the goal is known
	events []branch
	names  []string
	picked []result.Picked
}

// branch is a step with one of its outcomes. If it has neither values nor literals, it is for any.
type branch struct {
	step
	to       int
	renaming map[string]string // as in a result.Outcome
}

// cursor is where a run is in a policy.
type cursor struct {
	policy *policy
	at     int
	names  renaming // from the node's to the run's
}

func (c *cursor) node() *node { return &c.policy.nodes[c.at] }

// readPolicy returns the start of a plan that was found from an origin or, if that is nil, over finite sorts.
func (m *Model) readPolicy(plan *result.Plan, from *origin) (_ *cursor, err error) {
	p := new(policy)
	if from == nil {
		for _, written := range plan.AsPolicy() {
			var n node
			if n.move, err = m.readBranches(result.Move{Action: written.Action, Outcomes: written.Outcomes}, from); err != nil {
				return nil, err
			}
			p.nodes = append(p.nodes, n)
		}
		return &cursor{policy: p, names: renaming{}}, nil
	}
	p.kept, p.fixed = from.kept, from.fixed
	for _, written := range plan.Evidence.Nodes { // which are those of the policy, with their beliefs
		n := node{names: seq.Map(from.fixed, theory.Object.String)}
		n.names = append(n.names, written.Belief.Names...)
		for _, picked := range written.Belief.Picked {
			n.picked = append(n.picked, result.Picked{Variable: picked.Variable, Object: from.unfix(picked.Object)})
		}
		for _, move := range written.Moves {
			branches, err := m.readBranches(move, from)
			if err != nil {
				return nil, err
			} else if move.Event {
				n.events = append(n.events, branches...)
			} else {
				n.move = branches
			}
		}
		p.nodes = append(p.nodes, n)
	}
	return &cursor{policy: p, names: p.nodes[0].only(from.real)}, nil
}

func (m *Model) readBranches(move result.Move, from *origin) (branches []branch, _ error) {
	for _, o := range move.Outcomes {
		s, err := m.readStep(from.unfix(o.Observation().After(move.Action)), nil)
		if err != nil {
			return nil, err
		}
		if s.when, err = m.readCondition(o.When); err != nil {
			return nil, err
		}
		s.line = move.Line
		branches = append(branches, branch{step: s, to: o.To, renaming: o.Renaming})
	}
	return branches, nil
}

// only returns the part of a renaming that is about the node's names.
func (n *node) only(names renaming) renaming {
	part := renaming{}
	for _, name := range n.names {
		index, _ := indexOf(name)
		if o, isMapped := names[index]; isMapped {
			part[index] = o
		}
	}
	return part
}

func (r *Run) nextOfPolicy(ctx context.Context) (*result.Next, error) {
	out := &result.Next{Policy: true}
	if r.now.cursor == nil {
		plan, err := r.plan(ctx, *r.aim)
		if err != nil {
			return nil, err
		} else if plan.Result == result.Unsettled {
			return nil, limit.Reached(plan.Reason)
		}
		if out.Replanned, out.Warnings = true, plan.Warnings; plan.Result == result.None {
			out.Advice, out.Reason = result.Stuck, "there is no plan from here: "+plan.Reason
			return out, nil
		}
	}
	switch c := r.now.cursor; {
	case c.node().move != nil:
		s := c.node().move[0].step
		s.Args = maps.Clone(c.names).apply(s.Args, r.now.fresh)
		r.advise(out, s)
	case c.node().events != nil:
		out.Advice = result.Wait
	default:
		out.Advice = result.Finished
		out.Policy = r.aim.Goal != "" || r.model.Theory.Goal != nil // with no goal, all that is done is the program
	}
	return out, nil
}

// plannedLine returns the line from which the policy takes a step, or 0 if it is not the policy's move.
func (r *Run) plannedLine(s step) int {
	if c := r.now.cursor; c != nil && c.node().move != nil {
		if planned := c.node().move[0]; planned.Action == s.Action && maps.Clone(c.names).unify(planned.Args, s.Args) {
			return planned.line
		}
	}
	return 0
}

// follow returns where the policy is after a step that has led to some states, and those of them that it means.
// The cursor is nil if the policy does not provide for the step.
func (r *Run) follow(ctx context.Context, s step, states []online.State) ([]online.State, *cursor, error) {
	c := r.now.cursor
	if c == nil {
		return states, nil, nil
	}
	for _, b := range slices.Concat(c.node().move, c.node().events) {
		names := maps.Clone(c.names)
		if b.Action != s.Action || b.line != s.line || !names.unify(b.Args, s.Args) || b.sensed != nil && !names.unify(b.sensed, s.sensed) {
			continue
		}
		if known, err := knowledgeOf(ctx, r.now.agent, states[0], b.when.formulas...); err != nil {
			return nil, nil, err
		} else if known == result.KnownTrue {
			meant, next := r.enter(b, names, states)
			return meant, next, nil
		}
	}
	if !s.isEvent() || len(r.now.states) > 1 {
		return states, nil, nil
	}
	b, names, err := r.likeEvent(ctx, s, states[0])
	if err != nil || names == nil {
		return states, nil, err
	}
	meant, next := r.enter(b, names, states)
	return meant, next, nil
}

// likeEvent finds an event of the policy that has the same outcome as one that it does not list, on its slice and up to
// renaming. It returns the names of that outcome, or nil if there is none.
func (r *Run) likeEvent(ctx context.Context, s step, after online.State) (found branch, _ renaming, _ error) {
	c := r.now.cursor
	if c.node().events == nil {
		return found, nil, nil
	}
	if c.policy.sliced == nil || c.policy.sliced.representation != r.now.representation {
		sliced, err := r.model.newTracker(ctx, &view{representation: r.now.representation, kept: c.policy.kept, program: r.model.program}, r.limits)
		if err != nil {
			return found, nil, err
		}
		c.policy.sliced = sliced
	}
	agent := c.policy.sliced.agent
	from, err := agent.State(ctx, r.now.agent.Belief(r.now.state()))
	if err != nil {
		return found, nil, err
	}
	if after, err = agent.State(ctx, r.now.agent.Belief(after)); err != nil {
		return found, nil, err
	}
	want, actual := agent.Key(after)
	for _, isSameAction := range []bool{true, false} { // fairness may tell the actions apart
		for _, b := range c.node().events {
			if (b.Action == s.Action) != isSameAction {
				continue
			}
			names := maps.Clone(c.names)
			move := theory.Move{Action: b.Action, Args: names.apply(b.Args, r.now.fresh)}
			outcome, err := agent.Observe(ctx, from, move, names.apply(b.sensed, r.now.fresh))
			if _, isRefused := errors.AsType[*online.Refusal](err); err != nil && !isRefused {
				return found, nil, err
			} else if outcome == nil {
				continue
			}
			if key, listed := agent.Key(outcome); bytes.Equal(key, want) {
				if composed, ok := c.policy.compose(names, listed, actual); ok {
					return b, composed, nil
				}
			}
		}
	}
	return found, nil, nil
}

// compose returns the part of a renaming that reaches some names, with others in their places. It reports false if that
// moves a name of the goal.
func (p *policy) compose(names renaming, from, to []theory.Object) (renaming, bool) {
	composed := renaming{}
	for index, o := range names {
		if i := slices.Index(from, o); i >= 0 {
			composed[index] = to[i]
		}
	}
	for _, name := range p.fixed {
		o := names[name.Index]
		if slices.Index(from, o) != slices.Index(to, o) {
			return nil, false
		}
		composed[name.Index] = o
	}
	return composed, true
}

// enter follows a branch, given the names of its outcome. Of the states, it keeps those whose variables are as the policy
// picked them.
func (r *Run) enter(b branch, names renaming, states []online.State) ([]online.State, *cursor) {
	p := r.now.cursor.policy
	to, renamed := &p.nodes[b.to], maps.Clone(names)
	for from := range b.renaming {
		index, _ := indexOf(from)
		delete(renamed, index)
	}
	for from, name := range b.renaming {
		before, _ := indexOf(from)
		index, _ := indexOf(name)
		if delete(renamed, index); names[before].Kind == theory.Named {
			renamed[index] = names[before]
		}
	}
	var meant []online.State
	var next *cursor
	for _, s := range states {
		own := to.only(renamed)
		if r.view.control != nil && !own.picks(to.picked, r.picks(s)) || len(own) < len(to.names) {
			continue
		}
		if next == nil {
			next = &cursor{policy: p, at: b.to, names: own}
		}
		if maps.Equal(own, next.names) {
			meant = append(meant, s)
		}
	}
	if next == nil {
		return states, nil
	}
	return meant, next
}

// picks extends the renaming so that it takes the variables of a node to those of a state, and reports whether it could.
func (r renaming) picks(planned []result.Picked, live []theory.Fact) bool {
	for _, p := range planned {
		index, isName := indexOf(p.Object)
		i := slices.IndexFunc(live, func(f theory.Fact) bool {
			return f.Fluent.Name == p.Variable && (isName && r.bind(index, f.Args[0]) || !isName && f.Args[0].String() == p.Object)
		})
		if i < 0 {
			return false
		}
		live = slices.Delete(live, i, i+1)
	}
	return len(live) == 0
}
