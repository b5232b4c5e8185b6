package agent

import (
	"context"
	"maps"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// replayBounds judges the saved bounds by a new search. A lower bound that its own growth trace reaches
// needs none, which matters because the search would not end.
func (m *Model) replayBounds(ctx context.Context, out *replay.Report, saved *result.Bounds, limits limit.Limits) {
	claims := slices.Clone(saved.Fluents)
	for _, fluent := range slices.Sorted(maps.Keys(saved.Bounds)) {
		claims = append(claims, result.Bound{Fluent: fluent, Most: saved.Bounds[fluent], Tight: true})
	}
	claims = slices.DeleteFunc(claims, func(b result.Bound) bool {
		if b.Growth == nil {
			return false
		}
		out.SkipAllButSteps(b.Growth)
		var reached []theory.Belief
		err := out.EvidenceDespiteLines(b.Growth, func(e *result.Evidence) (err error) {
			reached, err = m.beliefsReached(ctx, e, true)
			return err
		})
		isPossible := out.Add("growth of "+b.Fluent, "its steps are possible", err)
		fluent := m.Fluent(b.Fluent)
		return isPossible && !b.Tight && !saved.Complete && fluent != nil && b.Most <= mostTuples(reached, fluent)
	})
	if len(claims) == 0 && !saved.Complete {
		return
	}
	out.Add("bounds", "searched again, and found the same", replay.Search(ctx, saved.Complete, func(ctx context.Context) error {
		again, err := m.Bounds(ctx, limits)
		if err != nil {
			return err
		}
		var faults []error
		for _, claim := range claims {
			faults = append(faults, judgeBound(claim, again))
		}
		if saved.Complete {
			faults = append(faults, m.coversEveryFluent(claims))
		}
		return replay.Worst(faults...)
	}))
}

// mostTuples returns the most that a fluent has in any world of the beliefs.
func mostTuples(beliefs []theory.Belief, fluent *theory.Fluent) (most int) {
	for _, b := range beliefs {
		for _, w := range b.Worlds {
			tuples := 0
			for _, fact := range w {
				if fact.Fluent == fluent {
					tuples++
				}
			}
			most = max(most, tuples)
		}
	}
	return most
}

func judgeBound(claim result.Bound, again *result.Bounds) error {
	i := slices.IndexFunc(again.Fluents, func(b result.Bound) bool { return b.Fluent == claim.Fluent })
	if i < 0 {
		return replay.Invalid(claim.Fluent + " is not a fluent of the theory")
	}
	now := again.Fluents[i]
	found := replay.Range{Of: "the bound of " + claim.Fluent, Least: int64(now.Most), Most: replay.Unbounded, Stopped: now.Reason}
	if now.Tight {
		found.Most = found.Least
	}
	if claim.Tight {
		return found.Is(claim.Most)
	}
	return found.AtLeast(claim.Most)
}

func (m *Model) coversEveryFluent(claims []result.Bound) error {
	isOpen := func(f *theory.Fluent) bool {
		return !slices.ContainsFunc(claims, func(b result.Bound) bool { return b.Tight && b.Fluent == f.Name })
	}
	if i := slices.IndexFunc(m.Theory.Fluents, isOpen); i >= 0 {
		return replay.Invalid("it says that it is complete, and has no tight bound for " + m.Theory.Fluents[i].Name)
	}
	return nil
}
