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
	"ken.example/ken/internal/recheck/reference"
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

	system   *belief.System
	misfires misfires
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
	return &Run{model: m, system: system, agent: agent, now: moment{state: starts[0], fresh: 1}}, nil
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

// warnings returns those of the misfires that have been met since it was last called.
func (r *Run) warnings() []result.Warning {
	r.misfires.note(r.system)
	return r.misfires.warnings()
}

// readStep reads a move or an event, with what it sensed if that is written.
func (m *Model) readStep(text string) (theory.Move, []theory.Object, error) {
	move, sensed, err := m.Step(text)
	if err == nil && move.Action.Kind == theory.Hidden {
		err = badRequest("every belief allows for it already; declare it `exogenous` if the agent sees it", "`%s` is hidden, so it is no step of the agent's", move.Action.Name)
	}
	return move, sensed, err
}

// readSensed reads values that are given apart from their action, and which must agree with any written in it.
func (m *Model) readSensed(move theory.Move, written []theory.Object, given result.Observation) ([]theory.Object, error) {
	if len(given) == 0 {
		return written, nil
	} else if len(given) != len(move.Action.Senses) {
		return nil, badRequest("give one value for each `senses` of the action",
			"the number of values that `%s` senses is %d, not %d", move.Action.Name, len(move.Action.Senses), len(given))
	}
	_, sensed, err := m.Step(given.After(move.String()))
	if err == nil && written != nil && !slices.Equal(written, sensed) {
		return nil, badRequest("give it once", "what %s sensed is given twice, and differently", move)
	}
	return sensed, err
}

// Do attempts an action. What it sensed may be in its text or given apart.
func (r *Run) Do(ctx context.Context, action string, given result.Observation) (*result.Attempt, error) {
	move, sensed, err := r.model.readStep(action)
	if err != nil {
		return nil, err
	}
	if sensed, err = r.model.readSensed(move, sensed, given); err != nil {
		return nil, err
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
	step.Situation, step.Warnings = *r.shown, r.warnings()
	return step, nil
}

// attempt finds where a move leads, if it is Done. It leaves the step's situations to the caller.
func (r *Run) attempt(ctx context.Context, move theory.Move, sensed []theory.Object) (*result.Attempt, moment, error) {
	step := &result.Attempt{Action: move.String(), Event: move.Action.Kind != theory.Plain}
	step.Sensed, step.Values = describe.Observation(sensed).Fields()
	for _, sense := range move.Action.Senses {
		step.Senses = append(step.Senses, sense.Text)
	}
	outcome, others, err := r.outcome(ctx, move, sensed)
	if refusal, ok := errors.AsType[*belief.Refusal](err); ok {
		step.Result = result.Refused
		return step, r.now, r.explain(step, refusal)
	} else if clash, ok := errors.AsType[*belief.SortError](err); ok {
		return nil, r.now, badRequest("use another number", "%v", clash)
	} else if err != nil {
		return nil, r.now, limit.Cause(ctx, err)
	}
	if outcome.State != nil {
		step.Result = result.Done
		step.Sensed, step.Values = describe.Observation(outcome.Sensed).Fields()
		fresh := freshAfter(r.now.fresh, move.Args, outcome.Sensed)
		return step, moment{state: outcome.State, steps: r.now.steps + 1, last: describe.Step(move, outcome.Sensed), fresh: fresh}, nil
	}
	for _, o := range others {
		if truths, values := describe.Observation(o.Sensed).Fields(); values == nil {
			step.Outcomes = append(step.Outcomes, truths)
		} else {
			step.ValueOutcomes = append(step.ValueOutcomes, values)
		}
	}
	step.Result = result.Impossible
	if sensed == nil {
		step.Result = result.Undecided
	}
	return step, r.now, nil
}

// outcome returns the one that has the sensed values or, if none are given, the only one. Failing that, it lists all.
func (r *Run) outcome(ctx context.Context, move theory.Move, sensed []theory.Object) (belief.Outcome, []belief.Outcome, error) {
	if sensed != nil {
		if state, err := r.agent.Observe(ctx, r.now.state, move, sensed); state != nil || err != nil {
			return belief.Outcome{Sensed: sensed, State: state}, nil, err
		}
	}
	fresh := freshAfter(r.now.fresh, move.Args)
	all, err := r.agent.Do(ctx, r.now.state, move, fresh)
	if sensed == nil && len(all) == 1 && freshAfter(fresh, all[0].Sensed) == fresh { // a new name stands for many
		return all[0], nil, err
	}
	return belief.Outcome{}, all, err
}

// explain adds to a refused move the world that stands in its way, and how it misfires there if it does.
func (r *Run) explain(step *result.Attempt, refusal *belief.Refusal) error {
	if step.Event {
		return nil
	}
	step.World = describe.Strings(refusal.World)
	plain, err := reference.New(r.model.Theory, r.model.Theory.AllFluents())
	if err != nil {
		return err
	}
	if misfire := plain.MisfireOf(refusal.World, refusal.Move); misfire != nil {
		step.Misfire = misfire.String()
	}
	return nil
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

// Moves lists every move and event, up to the choice of new names.
func (r *Run) Moves(ctx context.Context) (*result.Moves, error) {
	moves, err := r.agent.Moves(ctx, r.now.state, r.now.fresh, true)
	if err != nil {
		return nil, limit.Cause(ctx, err)
	}
	out, fresh := &result.Moves{Moves: []result.Choice{}}, map[theory.Object]bool{}
	for _, move := range moves {
		outcomes, err := r.agent.Do(ctx, r.now.state, move, freshAfter(r.now.fresh, move.Args))
		if err = cmp.Or(err, context.Cause(ctx)); err != nil {
			return nil, limit.Cause(ctx, err)
		}
		idle := len(outcomes) == 1 && r.agent.Same(r.now.state, outcomes[0].State)
		choice := result.Choice{Action: move.String(), Schema: move.Action.Name, Outcomes: len(outcomes), Idle: idle}
		if move.Action.Kind == theory.Plain {
			out.Moves = append(out.Moves, choice)
		} else {
			out.Events = append(out.Events, choice)
		}
		for _, arg := range move.Args {
			if arg.Kind == theory.Named && arg.Index >= r.now.fresh {
				fresh[arg] = true
			}
		}
	}
	out.Warnings = r.warnings()
	out.New = slices.Compact(describe.Strings(slices.SortedFunc(maps.Keys(fresh), theory.Object.Compare)))
	return out, nil
}

// Vocabulary lists the words that requests can use.
func (r *Run) Vocabulary() (actions, objects, fluents []string) {
	t := r.model.Theory
	for _, a := range t.Actions {
		if a.Kind != theory.Hidden {
			actions = append(actions, a.Name)
		}
	}
	for _, sort := range t.Sorts {
		for _, c := range sort.Constants {
			objects = append(objects, c.Name)
		}
	}
	return actions, append(objects, describe.Strings(r.now.state.Names())...), r.model.fluentNames(t.AllFluents())
}
