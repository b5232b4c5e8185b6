package whynot

import (
	"context"
	"slices"

	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// mostGroundMisses limits those kept for one formula, which each instance of a forall may conclude.
const mostGroundMisses = 16

// Ground explains why the goal of a ground knowledge base does not follow by its inferences, but would with some
// formulas assumed.
func Ground(ctx context.Context, b *kb.Base, inferences []kb.Inference, assumed []kb.ID) *result.Missing {
	out := &result.Missing{Facts: seq.Map(assumed, b.Text)}
	if b.Causes != nil {
		out.Causes = b.Causes(ctx)
	}
	if len(out.Causes) == 0 {
		out.Causes = groundCauses(b, inferences)
	}
	if assumed[0] == b.Goal && out.Causes[0].Rules > 0 {
		out.Facts = nil
	}
	return out
}

func groundCauses(b *kb.Base, inferences []kb.Inference) []result.Cause {
	g := groundBase{
		Base: b, held: b.Closure(inferences), concluding: map[kb.ID][]*kb.Inference{},
		places: map[kb.ID]source.Pos{}, failures: map[kb.ID]*failure{},
	}
	for i := range inferences {
		if id := inferences[i].Conclusion; !g.held[id] {
			g.concluding[id] = append(g.concluding[id], &inferences[i])
		}
	}
	for i, pos := range b.Places {
		g.places[b.Known[i]] = pos
	}
	_, failing := g.split([]kb.ID{b.Goal})
	return causes(seq.Map(failing, g.failure))
}

type groundBase struct {
	*kb.Base
	held       []bool
	concluding map[kb.ID][]*kb.Inference
	places     map[kb.ID]source.Pos
	failures   map[kb.ID]*failure
}

// split takes apart the conjunctions among some formulas that do not follow, and sorts the parts by whether they do.
func (g *groundBase) split(formulas []kb.ID) (held, failing []kb.ID) {
	seen := map[kb.ID]bool{}
	var visit func(id kb.ID)
	visit = func(id kb.ID) {
		switch f := g.Formulas[id]; {
		case seen[id]:
		case g.held[id]:
			held = append(held, id)
		case f.Op == kb.And:
			visit(f.Left)
			visit(f.Right)
		default:
			failing = append(failing, id)
		}
		seen[id] = true
	}
	for _, id := range formulas {
		visit(id)
	}
	return held, failing
}

func (g *groundBase) failure(id kb.ID) *failure {
	if g.failures[id] == nil {
		g.failures[id] = &failure{formula: g.Text(id), rules: len(g.concluding[id]), expand: func() []miss { return g.misses(id) }}
	}
	return g.failures[id]
}

func (g *groundBase) misses(id kb.ID) []miss {
	type attempt struct {
		miss
		held, failing []kb.ID
	}
	attempts := seq.Map(g.concluding[id], func(i *kb.Inference) (a attempt) {
		premises := i.Premises
		if pos, isStated := g.places[premises[len(premises)-1]]; isStated && i.Rule == kb.RuleMP {
			a.rule, premises = pos, premises[:1]
		} else {
			a.By = i.Rule
		}
		a.held, a.failing = g.split(premises)
		a.met, a.unmet = len(a.held), len(a.failing)
		return a
	})
	slices.SortStableFunc(attempts, func(a, b attempt) int { return nearer(a.miss, b.miss) })
	return seq.Map(attempts[:min(len(attempts), mostGroundMisses)], func(a attempt) miss {
		other := slices.IndexFunc(a.failing, func(premise kb.ID) bool { return premise != id })
		a.Given, a.premise = seq.Map(a.held, g.Text), g.failure(a.failing[max(other, 0)])
		return a.miss
	})
}
