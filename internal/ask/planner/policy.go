package planner

import (
	"cmp"
	"context"
	"errors"
	"math"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/planning/contingent"
	"ken.example/ken/internal/planning/minimax"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// briefWork is what a better policy is worth if none was asked for, in the units of minimax.
const briefWork = 1 << 22

// list prepares the search on listed worlds. It returns nil if that does not suit the problem.
func (s *solving) list() (*minimax.Search, error) {
	if s.Worlds == nil {
		return nil, nil
	}
	m := new(meter.New(s.searchCtx, meter.Options{Interval: 1 << 14, Report: s.report}))
	catalogue, err := ground.NewCatalogue(m, s.Theory, s.Goal, s.Worlds, minimax.MaxWorlds)
	if err != nil || len(catalogue.Worlds) == 0 {
		return nil, cmp.Or(unlessUnsuited(m.Err()), context.Cause(s.searchCtx)) // the other search may do without what has failed
	}
	search, err := minimax.New(catalogue, m)
	return search, unlessUnsuited(err)
}

func unlessUnsuited(err error) error {
	if errors.Is(err, limit.ErrTooLarge) {
		return nil
	}
	return err
}

// askGreedily spends some work on a policy that asks the most informative questions first. That is a tree, while the
// branches of one from package contingent meet again. So it replaces such a one only if it is not much larger.
func (s *solving) askGreedily(search *minimax.Search, work int64) (err error) {
	if search.Greedy(work) && s.out.Result != result.Planned {
		s.out.Result, s.out.Reason = result.None, noPlan
	}
	mostNodes := math.MaxInt
	if s.out.Result == result.Planned {
		mostNodes = 2 * len(s.out.AsPolicy())
	}
	if search.HasPolicy() {
		search.Improve(math.MaxInt, briefWork)
	}
	return s.harvest(search, mostNodes)
}

// deepen goes on to a policy of the least depth.
func (s *solving) deepen(search *minimax.Search) error {
	search.Improve(s.out.Steps, math.MaxInt64)
	return s.harvest(search, math.MaxInt)
}

// harvest takes a search's bound, and its policy if that is the best so far. It also returns what has stopped the search.
func (s *solving) harvest(search *minimax.Search, mostNodes int) (err error) {
	if search.HasPolicy() {
		policy, actions := search.Policy(s.Spell)
		var found result.Plan
		nodes := s.spell(policy, &task.Task{Actions: actions})
		if found.SetPolicy(nodes); s.out.Result != result.Planned || found.Steps < s.out.Steps && len(nodes) <= mostNodes {
			err = s.accept(nodes)
		}
	}
	if s.canImprove() {
		s.out.Optimal = s.out.Steps <= search.AtLeast()
	}
	return errors.Join(err, unlessUnsuited(search.Err()))
}

// policy searches on decision diagrams.
func (s *solving) policy(t *task.Task) error {
	policy, found, err := contingent.Solve(s.searchCtx, t, s.report)
	if err != nil {
		return err
	} else if !found {
		s.out.Result, s.out.Reason = result.None, noPlan
		return nil
	}
	return s.accept(s.spell(policy, t))
}

// spell needs only the Actions of a task, unless an edge has When.
func (p *Problem) spell(policy task.Policy, t *task.Task) []result.PolicyNode {
	literal := func(l task.Literal) string {
		if l.Value() {
			return t.Atoms[l.Atom()]
		}
		return p.Deny(t.Atoms[l.Atom()])
	}
	nodes := make([]result.PolicyNode, len(policy))
	for i, node := range policy {
		for _, edge := range node.Next {
			action, outcome := &t.Actions[node.Action], result.Outcome{To: edge.To}
			if len(edge.Sensed) > 0 {
				outcome.Sensed, outcome.Values = result.Observation(action.Observation(edge.Sensed)).Fields()
			} else if len(edge.When) > 0 {
				outcome.When = seq.Map(edge.When, literal)
			}
			nodes[i].Action, nodes[i].Outcomes = action.Name, append(nodes[i].Outcomes, outcome)
		}
	}
	return nodes
}
