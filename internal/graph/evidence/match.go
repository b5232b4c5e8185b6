package evidence

import (
	"context"
	"errors"
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

var errNoRealMove = errors.New("a step of the proof matches no move of the agent")

// readsLabels reports whether a proof can rest on more of a step than its kind, its targets and the pattern that a
// modality names. If not, one real move may stand for several of the graph's, which keeps evidence short.
func readsLabels(formula *property.Formula, env temporal.Environment) bool {
	for f := range formula.Subformulas() {
		if f.Op == property.Does || f.Op == property.Enabled {
			return true
		}
	}
	return len(env.Fairness) > 0
}

// arrival is an outcome as far as the graph can tell.
type arrival struct {
	state space.State
	trail space.Trail
}

// move finds a real move that does what a move of the proof does.
func (b *builder) move(ctx context.Context, from space.State, at Position, pattern int, wanted temporal.Move) (out result.Move, err error) {
	err = at.Moves(ctx, func(move Move) (ok bool) {
		out, ok = b.match(from, move, pattern, wanted)
		return ok
	})
	if err == nil && out.Outcomes == nil {
		err = errNoRealMove
	}
	return out, err
}

// match takes a real move, if it does what a move of the proof does.
func (b *builder) match(from space.State, move Move, pattern int, wanted temporal.Move) (out result.Move, ok bool) {
	if !b.isAlike(move.Label, b.Graph.Label(wanted.Mark), pattern) {
		return out, false
	}
	targets, _ := b.Graph.Edges(from)
	needed := seq.Map(wanted.Outcomes, func(o temporal.Outcome) arrival {
		return arrival{state: targets[o.Edge], trail: b.Graph.Trail(from, o.Edge)}
	})
	pairs, ok := b.pairUp(move.Outcomes, needed, wanted.Every)
	if !ok {
		return out, false
	}
	out = move.shown()
	for _, p := range pairs {
		out.Outcomes = append(out.Outcomes, p.outcome.shown(b.reach(wanted.Outcomes[p.needed].Node, p.outcome.To)))
	}
	return out, true
}

// isAlike reports whether a real move's label will do for that of an edge, which the proof takes as a step of a pattern.
func (b *builder) isAlike(own, edge space.Label, pattern int) bool {
	if b.isExact {
		return own.Kind == edge.Kind && slices.Equal(own.Patterns, edge.Patterns) && slices.Equal(own.Unsure, edge.Unsure)
	}
	return own.Kind == edge.Kind && (pattern == property.AnyMove || pattern == property.AnyEvent || slices.Contains(own.Patterns, pattern))
}

// pair is a real outcome, and the place of the arrival that it makes.
type pair struct {
	outcome Outcome
	needed  int
}

// pairUp finds the outcomes of a real move that make the needed arrivals. If every is set there must be no others;
// if not, just one arrival is needed.
func (b *builder) pairUp(outcomes []Outcome, needed []arrival, every bool) (pairs []pair, ok bool) {
	byState := map[space.State][]int{}
	for i, a := range needed {
		byState[a.state] = append(byState[a.state], i)
	}
	isMade := make([]bool, len(needed))
	for _, o := range outcomes {
		key, _ := o.To.Key()
		made := -1
		for _, i := range byState[b.Store.Find(key)] {
			if !b.isExact || isSameTrail(o.Trail, needed[i].trail) {
				made, isMade[i] = i, true
			}
		}
		if made >= 0 {
			pairs = append(pairs, pair{outcome: o, needed: made})
		}
		if (made >= 0) != every {
			return pairs, !every
		}
	}
	return pairs, !slices.Contains(isMade, false)
}

func isSameTrail(a, b space.Trail) bool {
	return slices.Equal(a.Renaming, b.Renaming) && slices.EqualFunc(a.Instances, b.Instances, func(a, b space.Instance) bool {
		return a.Pattern == b.Pattern && a.Unsure == b.Unsure && slices.Equal(a.Objects, b.Objects)
	})
}
