package classical

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/planning/forward"
	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/meter"
)

// problem is what the searches on one task share.
type problem struct {
	task    *task.Task // without the actions that are known to be in no plan
	origins []int      // by action, its index in the task as given
	pairs   *pairs     // nil if they were too much work
	space   *forward.Space
	graph   *forward.Graph
	start   forward.State
	meter   *meter.Meter
}

func newProblem(t *task.Task, m *meter.Meter, pairing int) (p *problem, err error) {
	p = &problem{task: t, meter: m}
	if p.pairs, p.origins = findPairs(t, m, pairing); len(p.origins) < len(t.Actions) {
		p.task = new(*t)
		p.task.Actions = make([]task.Action, len(p.origins))
		for i, origin := range p.origins {
			p.task.Actions[i] = t.Actions[origin]
		}
	}
	if p.space, err = forward.NewSpace(p.task, m); err != nil {
		return nil, err
	}
	p.start = p.space.Start()
	p.graph, err = forward.NewGraph(p.task, m)
	return p, err
}

// original returns a plan in terms of the task as given.
func (p *problem) original(plan task.Plan) task.Plan {
	steps := make(task.Plan, len(plan))
	for i, action := range plan {
		steps[i] = p.origins[action]
	}
	return steps
}

// kept is the inverse of original. It fails only for a plan that is not valid.
func (p *problem) kept(plan task.Plan) (steps task.Plan, isKept bool) {
	steps = make(task.Plan, len(plan))
	for i, origin := range plan {
		if steps[i], isKept = slices.BinarySearch(p.origins, origin); !isKept {
			return nil, false
		}
	}
	return steps, true
}

// apply is Space.Apply, and also reports whether a plan can pass through the next state, for all that the pairs say.
func (p *problem) apply(next, state forward.State, action int32) (cost int, isViable bool) {
	cost = p.space.Apply(next, state, int(action))
	p.meter.Add(2 * len(next))
	return cost, p.pairs == nil || p.pairs.admit(next, state)
}

// newNovelties ignores an atom's becoming false, unless some condition needs that.
func (p *problem) newNovelties() *forward.Novelties {
	negated := bitset.New(len(p.task.Atoms))
	for _, l := range p.graph.Literals {
		if !l.Value() {
			negated.Add(int(l.Atom()))
		}
	}
	return forward.NewNovelties(negated, p.meter)
}

// edge is an action in a numbered state.
type edge struct{ from, action int32 }

// tree holds the states of one search, each with an edge to it. The start is the root.
type tree struct {
	forward.Registry
	edges []edge
	plan  task.Plan // nil until the search has found one
}

const root = 0

// add numbers a state. If it is new, it is reached by the edge.
func (t *tree) add(state forward.State, by edge, m *meter.Meter) (id int32, isNew bool) {
	m.Add(64 + 2*len(state))
	if id, isNew = t.Intern(state); isNew {
		t.edges = append(t.edges, by)
		m.States++
	}
	return id, isNew
}

func (t *tree) result() task.Plan { return t.plan }

func (t *tree) planTo(id int32) task.Plan {
	plan := task.Plan{}
	for ; id != root; id = t.edges[id].from {
		plan = append(plan, int(t.edges[id].action))
	}
	slices.Reverse(plan)
	return plan
}
