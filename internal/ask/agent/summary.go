package agent

import (
	"context"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// These keep a summary from costing more than the properties, which may need few fluents.
const (
	maxCountedFacts   = 4_000_000
	maxDescribedFacts = 100_000
)

// summarise describes the initial belief, and finds the fluents in which its worlds differ. If it is
// stopped while it counts them, it returns a summary of those counted with the error.
func (m *Model) summarise(ctx context.Context) (*result.Initial, error) {
	summary := &result.Initial{Differ: []string{}, Hidden: m.Theory.Has(theory.Hidden)}
	worlds, unknowns, err := m.packing.List(ctx, m.Theory.AllFluents(), 2)
	if err != nil {
		return nil, err
	}
	if len(worlds) > 1 || unknowns {
		if err := m.findDifferences(ctx, summary); err != nil {
			return nil, err
		}
	}
	summary.Worlds = len(worlds)
	if len(worlds) > 1 {
		worlds, err = m.countWorlds(ctx, summary)
	}
	if err != nil && summary.Worlds < 1 {
		return nil, err
	}
	if worlds != nil {
		summary.Belief = new(describe.Belief(theory.Belief{Worlds: worlds}))
	} else if summary.MoreWorlds && err == nil {
		err = m.summariseFactors(ctx, summary)
	}
	return summary, err
}

// summariseFactors completes the summary of worlds that are too many to list.
func (m *Model) summariseFactors(ctx context.Context, summary *result.Initial) error {
	b, err := m.factoredInit(ctx, m.Theory.AllFluents())
	if err != nil {
		return err
	}
	summary.SetWorlds(b.Count())
	if summary.MoreWorlds = false; len(b.Worlds)*len(b.Worlds[0]) > maxDescribedFacts {
		return nil
	}
	described := describe.Belief(b)
	if described.IsFactored() {
		if err := m.replayInitialBelief(ctx, described); err != nil {
			return replay.OwnFault("the description of the initial belief", limit.Cause(ctx, err))
		}
	}
	summary.Belief = &described
	return nil
}

// countWorlds also returns the worlds, if they are few enough to describe.
func (m *Model) countWorlds(ctx context.Context, summary *result.Initial) (worlds []theory.World, err error) {
	count, facts, most := 0, 0, largeBelief
	err = m.packing.Each(ctx, m.Theory.AllFluents(), func(w theory.World, _ bool) bool {
		count, facts, worlds = count+1, facts+len(w), append(worlds, w)
		if facts > maxDescribedFacts {
			worlds = nil
		}
		if count > most {
			most = m.listsFurther(ctx, m.Theory.AllFluents(), most)
		}
		summary.MoreWorlds = count > most || count > 2 && facts > maxCountedFacts ||
			count == countAfter && m.isPlainlyLarge(ctx, m.Theory.AllFluents(), largeBelief)
		return !summary.MoreWorlds
	})
	summary.Worlds = count
	if err != nil || summary.MoreWorlds {
		summary.Worlds, summary.MoreWorlds, worlds = count-1, true, nil
	}
	return worlds, err
}

func (m *Model) findDifferences(ctx context.Context, summary *result.Initial) error {
	for _, f := range m.Theory.Fluents {
		only := make(theory.FluentSet, len(m.Theory.Fluents))
		only[f.Index] = true
		worlds, unknowns, err := m.packing.List(ctx, only, 2)
		if err != nil {
			return err
		}
		if len(worlds) > 1 || unknowns {
			summary.Differ = append(summary.Differ, f.Name)
		}
		summary.Unknowns = summary.Unknowns || unknowns
	}
	return nil
}
