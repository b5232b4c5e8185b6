package agent

import (
	"context"

	"ken.example/ken/internal/explicit/belief"
	"ken.example/ken/internal/graph/almostsure"
	"ken.example/ken/internal/graph/evidence"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// maxShownNodes is the largest policy whose beliefs are kept as evidence.
const maxShownNodes = 200

// cyclicWriter puts a policy on canonical beliefs into real actions and names. The first way to a node gives it its names.
type cyclicWriter struct {
	*cyclicSearch
	nodes  []almostsure.Node
	names  []*realNames // by node
	policy []result.PolicyNode
	guess  string // the first move with a new name that might be an unknown individual
}

// realNames has the n of #n for each name of a belief. The names that a step brings in are numbered on from fresh.
type realNames struct {
	ids   []int
	fresh int
}

func (r *realNames) id(name int) int {
	if name < len(r.ids) {
		return r.ids[name]
	}
	return r.fresh + name - len(r.ids)
}

func (r *realNames) restate(objects []theory.Object) []theory.Object {
	return seq.Map(objects, func(o theory.Object) theory.Object {
		if o.Kind == theory.Named {
			o.Index = r.id(o.Index)
		}
		return o
	})
}

func (s *cyclicSearch) write(ctx context.Context, nodes []almostsure.Node) (*cyclicWriter, error) {
	w := &cyclicWriter{cyclicSearch: s, nodes: nodes, names: make([]*realNames, len(nodes)), policy: make([]result.PolicyNode, len(nodes))}
	w.names[0] = &realNames{fresh: 1}
	for n, node := range nodes {
		wanted := map[int][]int{}
		for _, step := range node.Steps {
			wanted[step.Place] = step.To
		}
		if len(wanted) == 0 {
			continue
		}
		place := 0
		err := s.tracer.Steps(ctx, []byte(s.keys[node.Belief]), func(step *belief.Step) error {
			if to, isWanted := wanted[place]; isWanted {
				w.addStep(n, step, to)
			}
			place++
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return w, nil
}

// addStep gives a node a step, whose outcomes lead to some nodes.
func (w *cyclicWriter) addStep(node int, step *belief.Step, to []int) {
	from, move := w.names[node], step.Move()
	move.Args = from.restate(move.Args)
	spelt := result.Move{Action: spell(move), Event: step.IsEvent}
	if _, isKen := w.notation.(kenNotation); !isKen {
		spelt.Action = w.notation.Spell(move.Action.Name, move.Args)
	}
	if w.guess == "" && step.IsGuess() {
		w.guess = spelt.Action
	}
	for i, o := range step.Outcomes {
		sensed := from.restate(step.Sensed(i))
		branch := w.arrive(to[i], &realNames{ids: seq.Map(o.Origins, from.id), fresh: freshAfter(from.fresh, move.Args, sensed)})
		branch.Sensed, branch.Values = describe.Observation(sensed).Fields()
		spelt.Outcomes = append(spelt.Outcomes, branch)
	}
	if at := &w.policy[node]; step.IsEvent {
		at.Events = append(at.Events, spelt)
	} else {
		at.Action, at.Line, at.Outcomes = spelt.Action, move.Action.Line, spelt.Outcomes
	}
}

// arrive returns the branch that comes to a node under some names.
func (w *cyclicWriter) arrive(node int, names *realNames) result.Outcome {
	if w.names[node] == nil {
		w.names[node] = names
	}
	branch := result.Outcome{To: node}
	name := func(id int) string { return theory.Object{Kind: theory.Named, Index: id}.String() }
	for i, id := range w.names[node].ids {
		if names.ids[i] == id {
			continue
		} else if branch.Renaming == nil {
			branch.Renaming = map[string]string{}
		}
		branch.Renaming[name(names.ids[i])] = name(id)
	}
	return branch
}

// evidence is the policy as it was written, with the belief at each node.
func (w *cyclicWriter) evidence() *result.Evidence {
	e := &result.Evidence{Fluents: w.fluentNames(w.kept), Starts: []int{0}}
	for n, node := range w.policy {
		shown := result.Node{Belief: w.describe(w.tracer.Belief([]byte(w.keys[w.nodes[n].Belief]), w.names[n].ids))}
		if node.Action != "" {
			shown.Moves = []result.Move{{Action: node.Action, Line: node.Line, Outcomes: node.Outcomes}}
		}
		shown.Moves = append(shown.Moves, node.Events...)
		e.Nodes = append(e.Nodes, shown)
	}
	e.Kind = evidence.Kind(e)
	return e
}
