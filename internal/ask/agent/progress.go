package agent

import (
	"context"
	"errors"
	"strings"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// Progress writes the belief after some actions as init declarations and, if whole is set, as a theory.
func (m *Model) Progress(ctx context.Context, actions []string, whole bool, limits limit.Limits) (*result.Progression, error) {
	out := &result.Progression{Header: m.header("progress"), Actions: []string{}}
	var err error
	if out.Reason, err = limit.Stop(ctx, m.progress(ctx, out, actions, whole, limits)); err != nil {
		return nil, err
	}
	return out, nil
}

func (m *Model) progress(ctx context.Context, out *result.Progression, actions []string, whole bool, limits limit.Limits) error {
	steps, err := m.readActions(actions)
	if err != nil {
		return err
	}
	run, err := m.Start(ctx, limits)
	if err != nil {
		return err
	}
	defer func() { out.Warnings = run.warnings() }()
	for i, s := range steps {
		step, next, err := run.attempt(ctx, s, nil)
		switch {
		case err != nil:
			return err
		case step.Result == result.Undecided:
			return undecided(i+1, step)
		case step.Result != result.Done:
			if step.Situation, err = run.Situation(ctx); err == nil {
				out.Failure = step
			}
			return err
		}
		run.now = next
		out.Actions = append(out.Actions, next.last)
	}

	written, err := describe.Sentences(ctx, m.Module, run.view.original(run.now.agent.Belief(run.now.state())), syntax.Words(m.text()))
	if err != nil {
		return err
	}
	out.SetWorlds(run.now.state().Worlds())
	out.Init, out.Constants = written.Text, written.Constants
	if whole {
		file := m.text()
		for _, s := range m.settings {
			file = syntax.ReplaceParam(file, s.Name, s.Value)
		}
		out.Theory = syntax.ReplaceInits(file, strings.TrimSuffix(written.Text, "\n"))
	}
	return nil
}

// readActions reports the faults of all the actions at once.
func (m *Model) readActions(actions []string) (steps []step, _ error) {
	var faults source.Errors
	for _, text := range actions {
		s, err := m.readStep(text, nil)
		more, _ := errors.AsType[source.Errors](err)
		steps, faults = append(steps, s), append(faults, more...)
	}
	if len(faults) > 0 {
		return nil, faults
	}
	return steps, nil
}

func undecided(place int, a *result.Attempt) error {
	choices := seq.Map(a.Choices(), func(choice string) string { return "`" + choice + "`" })
	return badRequest("say what was sensed: "+strings.Join(choices, " or "), "action %d, %s, has %d outcomes", place, a.Action, len(choices))
}
