package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"ken.example/ken/internal/explicit/belief"
	"ken.example/ken/internal/lang/resolve"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// MaxUndo is how many steps a Run can take back.
const MaxUndo = 1000

// Run is an online execution. It serves one goroutine, and a call that fails changes nothing.
type Run struct {
	model *Model
	agent *belief.Agent
	now   moment
	shown *result.Situation // of now, once it has been described
	past  []moment
}

// moment is a point of a run.
type moment struct {
	state *belief.State
	steps int
	last  string // the step that led here
	fresh int    // above every name used so far
}

// Start begins a run at the initial belief.
func (m *Model) Start(ctx context.Context, limits limit.Limits) (*Run, error) {
	system, err := m.system(ctx, &view{kept: m.Theory.AllFluents()}, limits)
	if err != nil {
		return nil, err
	}
	agent := system.NewAgent()
	starts, err := agent.Starts(ctx)
	if err != nil {
		return nil, err
	}
	return &Run{model: m, agent: agent, now: moment{state: starts[0], fresh: 1}}, nil
}

func badRequest(hint, format string, args ...any) error {
	return source.Pos{}.Errorf(format, args...).WithHint(hint).Alone()
}

// Situation describes the present belief.
func (r *Run) Situation(ctx context.Context) (_ result.Situation, err error) {
	if r.shown == nil {
		if r.shown, err = r.situation(ctx, r.now); err != nil {
			return result.Situation{}, err
		}
	}
	return *r.shown, nil
}

func (r *Run) situation(ctx context.Context, at moment) (*result.Situation, error) {
	s := &result.Situation{Steps: at.steps, Worlds: at.state.Worlds(), Belief: describe.Belief(r.agent.Belief(at.state))}
	if goal := r.model.Theory.Goal; goal != nil {
		answer, err := r.answer(ctx, at.state, resolve.Question{Formula: goal})
		if err != nil {
			return nil, err
		}
		s.Goal = answer.Known
	}
	return s, nil
}

// Do attempts an action. What it sensed may be in its text or given apart.
func (r *Run) Do(ctx context.Context, action string, sensed []bool) (*result.Attempt, error) {
	move, written, err := r.model.Move(action)
	switch {
	case err != nil:
		return nil, err
	case len(sensed) == 0:
		sensed = written
	case written != nil && !slices.Equal(written, sensed):
		return nil, badRequest("give it once", "what %s sensed is given twice, and differently", move)
	case len(sensed) != len(move.Action.Senses):
		return nil, badRequest("give one value for each `senses` of the action",
			"the number of values that `%s` senses is %d, not %d", move.Action.Name, len(move.Action.Senses), len(sensed))
	}
	step, next, err := r.attempt(ctx, move, sensed)
	if err != nil {
		return nil, err
	}
	if step.Before, err = r.Situation(ctx); err != nil {
		return nil, err
	}
	if step.Result == result.Done {
		shown, err := r.situation(ctx, next)
		if err != nil {
			return nil, err
		}
		if len(r.past) == MaxUndo {
			r.past[0], r.past = moment{}, r.past[1:]
		}
		r.past, r.now, r.shown = append(r.past, r.now), next, shown
	}
	step.Situation = *r.shown
	return step, nil
}

// attempt finds where a move leads, if it is Done. It leaves the step's situations to the caller.
func (r *Run) attempt(ctx context.Context, move theory.Move, sensed []bool) (*result.Attempt, moment, error) {
	step := &result.Attempt{Action: move.String(), Sensed: sensed}
	for _, sense := range move.Action.Senses {
		step.Senses = append(step.Senses, sense.Text)
	}
	outcomes, err := r.agent.Do(ctx, r.now.state, move, r.now.fresh)
	if refusal, ok := errors.AsType[*belief.Refusal](err); ok {
		step.Result, step.World = result.Refused, describe.Strings(refusal.World)
		return step, r.now, nil
	} else if clash, ok := errors.AsType[*belief.SortError](err); ok {
		return nil, r.now, badRequest("use another number", "%v", clash)
	} else if err != nil {
		return nil, r.now, limit.Cause(ctx, err)
	}
	for _, o := range outcomes {
		if slices.Equal(truths(o.Sensed), sensed) || sensed == nil && len(outcomes) == 1 {
			step.Result, step.Sensed, step.Outcomes = result.Done, truths(o.Sensed), nil
			next := moment{state: o.State, steps: r.now.steps + 1, last: describe.Step(move, truths(o.Sensed)), fresh: freshAfter(r.now.fresh, move)}
			return step, next, nil
		}
		step.Outcomes = append(step.Outcomes, truths(o.Sensed))
	}
	step.Result = result.Impossible
	if sensed == nil {
		step.Result = result.Undecided
	}
	return step, r.now, nil
}

// Undo takes the last step back.
func (r *Run) Undo(ctx context.Context) (*result.Undo, error) {
	if len(r.past) == 0 {
		hint := ""
		if r.now.steps > 0 {
			hint = fmt.Sprintf("only the last %d steps are kept", MaxUndo)
		}
		return nil, badRequest(hint, "there is no step to undo")
	}
	last := len(r.past) - 1
	before, err := r.Situation(ctx)
	if err != nil {
		return nil, err
	}
	shown, err := r.situation(ctx, r.past[last])
	if err != nil {
		return nil, err
	}
	undo := &result.Undo{Undone: r.now.last, Situation: *shown, Before: before}
	r.now, r.shown = r.past[last], shown
	r.past = slices.Delete(r.past, last, last+1)
	return undo, nil
}

// Ask says what is known of a first-order formula, which may use names such as #1.
func (r *Run) Ask(ctx context.Context, formula string) (*result.Query, error) {
	question, err := r.model.Question(formula, r.now.state.Names())
	if err != nil {
		return nil, err
	}
	answer, err := r.answer(ctx, r.now.state, question)
	if err != nil {
		return nil, err
	}
	answer.Formula = formula
	return answer, nil
}

// Goal says what is known of the theory's goal.
func (r *Run) Goal(ctx context.Context) (*result.Query, error) {
	if r.model.Theory.Goal == nil {
		return nil, badRequest("declare one with `goal`, or ask a formula", "the theory has no goal")
	}
	answer, err := r.answer(ctx, r.now.state, resolve.Question{Formula: r.model.Theory.Goal})
	if err != nil {
		return nil, err
	}
	answer.Formula = "goal"
	return answer, nil
}

func (r *Run) answer(ctx context.Context, s *belief.State, q resolve.Question) (*result.Query, error) {
	holds, worlds, err := r.agent.Tally(ctx, s, q.Formula, q.Vars, q.Names)
	answer := &result.Query{Known: result.NotKnown, Holds: holds, Worlds: worlds}
	switch holds {
	case worlds:
		answer.Known = result.KnownTrue
	case 0:
		answer.Known = result.KnownFalse
	}
	return answer, limit.Cause(ctx, err)
}

// Moves lists every move, up to the choice of new names.
func (r *Run) Moves(ctx context.Context) (*result.Moves, error) {
	moves, err := r.agent.Moves(ctx, r.now.state, r.now.fresh, true)
	if err != nil {
		return nil, limit.Cause(ctx, err)
	}
	out, fresh := &result.Moves{Moves: []result.Choice{}}, map[theory.Object]bool{}
	for _, move := range moves {
		outcomes, err := r.agent.Do(ctx, r.now.state, move, r.now.fresh)
		if err = cmp.Or(err, context.Cause(ctx)); err != nil {
			return nil, limit.Cause(ctx, err)
		}
		idle := len(outcomes) == 1 && r.agent.Same(r.now.state, outcomes[0].State)
		out.Moves = append(out.Moves, result.Choice{Action: move.String(), Schema: move.Action.Name, Outcomes: len(outcomes), Idle: idle})
		for _, arg := range move.Args {
			if arg.Kind == theory.Named && arg.Index >= r.now.fresh {
				fresh[arg] = true
			}
		}
	}
	out.New = slices.Compact(describe.Strings(slices.SortedFunc(maps.Keys(fresh), theory.Object.Compare)))
	return out, nil
}

// Vocabulary lists the words that requests can use.
func (r *Run) Vocabulary() (actions, objects, fluents []string) {
	t := r.model.Theory
	for _, a := range t.Actions {
		actions = append(actions, a.Name)
	}
	for _, sort := range t.Sorts {
		for _, c := range sort.Constants {
			objects = append(objects, c.Name)
		}
	}
	return actions, append(objects, describe.Strings(r.now.state.Names())...), r.model.fluentNames(t.AllFluents())
}
