package agent

import (
	"context"
	"slices"

	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/symbolic"
)

// transfer has the symbolic engine prove online properties on the offline graph, by their worldwise translations. Large
// beliefs tend to be far too many to explore, while their worlds make one small diagram.
type transfer struct {
	symbolicGroup // whose checks are the translations, once it has begun
	online        *group
	asked         []*check
	originals     map[*check]*check
}

// newTransfer returns a search that waits until the beliefs of an online group turn out to be large.
func (g *group) newTransfer(checks []*check, limits limit.Limits) *verify.Search {
	t := &transfer{online: g, asked: checks}
	t.model, t.search = g.Model, &g.search
	t.Run, t.Moot = t.run, func() bool {
		return !g.hasLargeBeliefs || !slices.ContainsFunc(checks, (*check).wantsProof) ||
			g.search.Stats().States > limits.MaxStates || t.isHopeless(limits)
	}
	return &verify.Search{Team: g.search.Team, Rival: &t.Rival}
}

func (c *check) wantsProof() bool {
	return c.goal.Checker != nil && c.goal.Verdict == property.Unknown && c.proof == nil
}

// hasOnlyMoves reports whether the theory has no event, no hidden action and no fairness.
func (m *Model) hasOnlyMoves() bool {
	return !m.Theory.Has(theory.Exogenous) && !m.Theory.Has(theory.Hidden) && len(m.Theory.Fairness) == 0
}

// translate makes the offline group. It has no program, which can only add runs.
func (t *transfer) translate() {
	g := t.online
	t.group = &group{Model: g.Model, view: view{kept: g.kept, offline: true, actions: g.actions}}
	t.view, t.originals = &t.group.view, map[*check]*check{}
	t.view.queries = seq.Map(g.queries, func(q theory.Query) theory.Query {
		if q.Done {
			return done
		}
		return q
	})
	// Steps of the environment and fairness leave only this of the argument: each world of a belief is reachable offline.
	isPlain := g.hasOnlyMoves()
	if isPlain {
		t.view.patterns = g.patterns
	}
	for _, c := range t.asked {
		if !c.wantsProof() || g.pinned != nil || c.formula.Has(property.Next) || // each X doubles the translation
			slices.ContainsFunc(c.property.Atoms, func(q theory.Query) bool { return q.Done }) {
			continue
		}
		f := worldwise{queries: g.queries, binders: map[*property.Formula]*property.Formula{}}.translate(c.formula, true)
		translation := &check{question: &question{group: t.group, property: c.property, formula: f}, chores: c.chores}
		if f != never && (translation.invariants() != nil || isPlain && !c.needsExactGraph && symbolic.Decides(f)) {
			translation.symbolic.by = &t.symbolicGroup
			t.checks, t.originals[translation] = append(t.checks, translation), c
		}
	}
}

func (t *transfer) run(turns *verify.Turns) (err error) {
	defer func() { t.space = nil }()
	err = turns.Hand(func(ctx context.Context) error {
		if t.group == nil {
			t.translate()
		}
		return t.prepare(ctx)
	})
	if err != nil || len(t.checks) == 0 {
		return err
	}
	if t.space, _, err = t.explore(turns); err != nil {
		return err
	}
	turns.SetOdds(verify.Even) // they were set against a search of the offline graph
	for _, c := range t.checks {
		verdict, err := t.space.Check(c.formula, nil)
		if err == nil && verdict.Holds {
			err = turns.Hand(func(context.Context) error {
				t.conclude(c)
				return nil
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// conclude takes up a translation that is true.
func (t *transfer) conclude(c *check) {
	if original := t.originals[c]; original.wantsProof() {
		if c.symbolic.verdict, c.symbolic.isShown = property.Yes, true; c.invariants() != nil {
			t.certifyLater(c.chores)
		}
		original.prove(proof{verdict: property.Yes, name: "offline", how: provedOffline, translation: c})
	}
}
