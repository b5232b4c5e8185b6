package evidence

import (
	"bytes"
	"context"
	"slices"

	"ken.example/ken/result"
)

// Follow returns a trace from start through the states with the given keys.
func Follow(ctx context.Context, start Position, keys [][]byte) (*result.Evidence, error) {
	trace := &result.Evidence{Kind: result.Trace, Starts: []int{0}, Nodes: []result.Node{{Belief: start.Belief()}}}
	at := start
	for i, key := range keys {
		node := &trace.Nodes[i]
		err := at.Moves(ctx, func(move Move) bool {
			o := slices.IndexFunc(move.Outcomes, func(o Outcome) bool { own, _ := o.To.Key(); return bytes.Equal(own, key) })
			if o >= 0 {
				at = move.Outcomes[o].To
				node.Moves = []result.Move{move.shown()}
				node.Moves[0].Outcomes = []result.Outcome{move.Outcomes[o].shown(result.Outcome{To: i + 1})}
			}
			return o >= 0
		})
		if err != nil {
			return nil, err
		} else if node.Moves == nil {
			return nil, errNoRealMove
		}
		trace.Nodes = append(trace.Nodes, result.Node{Belief: at.Belief()})
	}
	return trace, nil
}
