package agent

import (
	"context"
	"errors"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// newPlain returns a slice of the theory under the plain semantics.
func (m *Model) newPlain(ctx context.Context, kept theory.FluentSet) (*replay.Theory, error) {
	plain, err := replay.NewTheory(ctx, m.Module, m.init.plain, kept)
	return m.asPlain(ctx, plain, err)
}

// counterexamplePlain is newPlain for an offline counterexample, which needs no initial world but its own.
func (m *Model) counterexamplePlain(ctx context.Context, e *result.Evidence) (*replay.Theory, error) {
	plain, err := replay.NewTheoryAt(ctx, m.Module, m.init.plain, m.keptBy(e), e)
	return m.asPlain(ctx, plain, err)
}

func (m *Model) asPlain(ctx context.Context, plain *replay.Theory, err error) (*replay.Theory, error) {
	if reason, ok := errors.AsType[reference.TooLarge](err); ok {
		return nil, limit.Reached(reason)
	} else if err != nil {
		return nil, limit.Cause(ctx, err)
	}
	return plain.Under(m.program), nil
}

func replayVerdict(ctx context.Context, plain *replay.Theory, p *theory.Property, e *result.Evidence, holds bool) error {
	return plain.RunUntilCancelled(ctx, func(plain *replay.Theory) error {
		starts, err := plain.Starts(p, e)
		if err != nil {
			return err
		}
		return replay.Verdict(ctx, e, starts, p.Formula, holds)
	})
}

// Replay rechecks what was saved. A plan is for the goal with the given text, if that is not empty.
func (m *Model) Replay(ctx context.Context, saved *replay.Saved, goalText string, limits limit.Limits) (*result.Replay, error) {
	saved, err := m.forRecheck(saved)
	if err != nil {
		return nil, err
	}
	out := replay.NewReport(m.file.Name, saved)
	if m.program == nil && saved.Program != "" {
		if m, err = m.Under(saved.Program); err != nil {
			return nil, err
		}
	}
	out.Header = m.header("replay")
	switch {
	case saved.Check != nil && saved.Check.Cells == 0:
		m.replayCheck(ctx, out, saved, limits)
		if fault := m.checkSeenLiterals(saved.Check); fault != nil {
			out.Add("literals", "", fault)
		}
	case saved.Plan != nil:
		if err := m.replayPlan(ctx, out, saved, goalText, limits); err != nil {
			return nil, err
		}
	case saved.Bounds != nil:
		m.replayBounds(ctx, out, saved.Bounds, limits)
	case saved.Graph != nil && saved.Graph.Cells == 0:
		out.Graph(ctx, limits, func(ctx context.Context, limits limit.Limits) (*result.Graph, error) {
			return m.Graph(ctx, saved.Graph.Offline, 0, limits)
		})
	}
	return out.Result()
}

// plainFor returns the slice that evidence is about.
func (m *Model) plainFor(ctx context.Context, e *result.Evidence) (*replay.Theory, error) {
	return m.newPlain(ctx, m.keptBy(e))
}

func (m *Model) keptBy(e *result.Evidence) theory.FluentSet {
	kept := make(theory.FluentSet, len(m.Theory.Fluents))
	for i, f := range m.Theory.Fluents {
		kept[i] = e.Fluents == nil || slices.Contains(e.Fluents, f.Name)
	}
	return kept
}

// replaySteps checks the steps of evidence that supports no verdict.
func (m *Model) replaySteps(ctx context.Context, e *result.Evidence, offline bool) error {
	_, err := m.beliefsReached(ctx, e, offline)
	return err
}

// beliefsReached is replaySteps, and also returns the beliefs that the steps lead to.
func (m *Model) beliefsReached(ctx context.Context, e *result.Evidence, offline bool) ([]theory.Belief, error) {
	plain, err := m.plainFor(ctx, e)
	if err != nil {
		return nil, err
	}
	var reached []theory.Belief
	err = plain.RunUntilCancelled(ctx, func(plain *replay.Theory) (err error) {
		reached, err = plain.Steps(ctx, e, offline)
		return err
	})
	if err != nil { // the replay may still be running
		return nil, err
	}
	return reached, nil
}
