package minimax

import (
	"fmt"
	"slices"
	"strings"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/seq"
)

// Policy returns the best that has been found, with the names and the readings of its actions. As in a reduced decision
// diagram, branches that do the same are one, and a question is left out if its answer makes no difference.
func (s *Search) Policy(spell ground.Spelling) (policy task.Policy, actions []task.Action) {
	nodes, numbers, done := task.Policy{{}}, map[string]int{}, map[*belief]int{}
	var reduce func(b *belief) int
	reduce = func(b *belief) int {
		if number, isDone := done[b]; isDone || b.best == nil {
			return number
		}
		observations := s.moves[b.best.move].observations
		outcomes := slices.SortedFunc(slices.Values(b.best.outcomes), func(o, p outcome) int {
			return strings.Compare(observations[p.observation], observations[o.observation])
		})
		node := task.Node{Action: b.best.move, Next: seq.Map(outcomes, func(o outcome) task.Edge {
			return task.Edge{Sensed: seq.Map([]byte(observations[o.observation]), func(bit byte) bool { return bit == 1 }), To: reduce(o.to)}
		})}
		if to := node.Next[0].To; !slices.ContainsFunc(node.Next, func(e task.Edge) bool { return e.To != to }) {
			if node.Next = []task.Edge{{To: to}}; b.best.isStill {
				done[b] = to
				return to
			}
		}
		text := fmt.Sprint(node)
		if numbers[text] == 0 {
			numbers[text], nodes = len(nodes), append(nodes, node)
		}
		done[b] = numbers[text]
		return done[b]
	}
	root := reduce(s.root)
	policy = nodes.From(root)
	for i, node := range policy {
		if node.Next != nil {
			policy[i].Action = len(actions)
			actions = append(actions, task.Action{Name: s.catalogue.Name(node.Action, spell), Readings: s.moves[node.Action].readings})
		}
	}
	return policy, actions
}
