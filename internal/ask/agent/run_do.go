package agent

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// step is a move or an event as a request or a policy gives it: of the theory's own action, or else of ending.
type step struct {
	theory.Move
	sensed []theory.Object // nil if that is not said
	when   condition       // may pick the outcome in place of sensed
	line   int             // of the program; 0 for any
}

// ending stands for the moves that end a program.
var ending = &theory.Action{Name: result.End, Ends: true}

func (s step) isEvent() bool { return s.Action.Kind != theory.Plain }

// readStep reads a move or an event, with what it sensed if that is written. It adds its outside names to words,
// and refuses them if that is nil.
func (m *Model) readStep(text string, words lexicon) (step, error) {
	if m.isTask() {
		return m.readTaskStep(text)
	}
	word := strings.TrimSpace(text)
	isAction := func(a *theory.Action) bool { return a.Name == word }
	if m.program != nil && (word == result.End || word == "(end)" || word == "end" && !slices.ContainsFunc(m.Theory.Actions, isAction)) {
		return step{Move: theory.Move{Action: ending}}, nil
	}
	module := m.Module
	if words != nil {
		module = m.WithNames(words.index)
	}
	move, sensed, err := module.Step(text)
	if err == nil && move.Action.Kind == theory.Hidden {
		err = badRequest("every belief allows for it already; declare it `exogenous` if the agent sees it", "`%s` is hidden, so it is no step of the agent's", move.Action.Name)
	}
	return step{Move: move, sensed: sensed}, cmp.Or(err, words.check())
}

// withSensed adds to a step the values or the literals that are given apart from its action. Values must agree with any
// written in it.
func (m *Model) withSensed(s step, given result.Observation, words lexicon) (step, error) {
	if len(given) == 0 {
		return s, nil
	} else if len(given) != len(s.Action.Senses) && (!m.isTask() || !areLiterals(given[0])) {
		return s, badRequest("give one value for each `senses` of the action",
			"the number of values that `%s` senses is %d, not %d", m.spellName(s.Action.Name), len(s.Action.Senses), len(given))
	}
	action := words.spell(m.spellMove(s.Move))
	whole, err := m.readStep(given.After(action), words)
	if err == nil && (s.sensed != nil || s.when.texts != nil) && (!slices.Equal(s.sensed, whole.sensed) || !slices.Equal(s.when.texts, whole.when.texts)) {
		return s, badRequest("give it once", "what %s sensed is given twice, and differently", action)
	}
	return whole, err
}

// Identify spells an action as an attempt would, and says whether it is an event.
func (r *Run) Identify(action string) (spelling string, isEvent bool, _ error) {
	words := r.now.outside.draft()
	s, err := r.model.readStep(action, words)
	if err != nil {
		return "", false, err
	}
	return words.spell(r.model.spellMove(s.Move)), s.isEvent(), nil
}

// Do attempts an action. What it sensed may be in its text or given apart. Unless line is 0, the move must come from
// that line of the program.
func (r *Run) Do(ctx context.Context, action string, given result.Observation, line int) (*result.Attempt, error) {
	words := r.now.outside.draft()
	s, err := r.model.readStep(action, words)
	if err != nil {
		return nil, err
	}
	if s, err = r.model.withSensed(s, given, words); err != nil {
		return nil, err
	}
	if s.line = line; line != 0 && !r.isControlled(s) {
		return nil, badRequest("leave the line out", "only a move under a program has a line")
	}
	attempt, next, err := r.attempt(ctx, s, words)
	if err != nil {
		return nil, err
	}
	if attempt.Before, err = r.Situation(ctx); err != nil {
		return nil, err
	}
	if attempt.Result == result.Done {
		if err := r.advance(ctx, next); err != nil {
			return nil, err
		}
	}
	attempt.Situation, attempt.Warnings = *r.shown, r.warnings()
	return attempt, nil
}

// attempt finds where a step leads, if it is Done. It leaves the attempt's situations to the caller.
func (r *Run) attempt(ctx context.Context, s step, words lexicon) (out *result.Attempt, next moment, _ error) {
	err := r.adapt(ctx, func() (err error) {
		out, next, err = r.try(ctx, s, words)
		return err
	})
	return out, next, failure(ctx, words, err)
}

// try is attempt in the present representation.
func (r *Run) try(ctx context.Context, s step, words lexicon) (out *result.Attempt, next moment, err error) {
	out = &result.Attempt{Result: result.Refused, Action: words.spell(r.model.spellMove(s.Move)), Event: s.isEvent(), Senses: senses(s.Action), When: s.when.texts}
	out.Sensed, out.Values = words.observation(s.sensed).Fields()
	s.line = cmp.Or(s.line, r.plannedLine(s))
	ways, err := r.ways(ctx, s)
	if err != nil {
		return nil, next, err
	} else if len(ways) == 0 {
		out.Program, err = r.standing(ctx)
		out.Reason = r.pickedOtherwise(s, words)
		return out, next, err
	}
	first, others, err := r.outcome(ctx, ways[0], s.sensed, s.when)
	if refusal, ok := errors.AsType[*online.Refusal](err); ok {
		return out, next, r.explain(ctx, out, s, refusal, words)
	} else if err != nil {
		return nil, next, err
	} else if first.State == nil {
		return out, next, r.listOutcomes(ctx, out, s, others, words)
	}
	s.sensed = first.Sensed
	states, err := r.remainders(ctx, first.State, ways[1:], s.sensed)
	if err != nil {
		return nil, next, err
	}
	out.Result, out.Line = result.Done, commonLine(ways)
	out.Sensed, out.Values = words.observation(s.sensed).Fields()
	states, cursor, err := r.follow(ctx, s, states)
	if err != nil {
		return nil, next, err
	}
	next = r.now.after(states, cursor, words, slices.Concat(s.Args, s.sensed)...)
	next.last = out.Step()
	for _, served := range r.requirements(s.Move) {
		delete(next.waiting, served)
	}
	if !s.Action.Ends {
		next.steps++
	}
	return out, next, nil
}

func senses(a *theory.Action) (texts []string) {
	for _, sense := range a.Senses {
		texts = append(texts, sense.Text)
	}
	return texts
}

// outcome returns the one that has the sensed values or, if none are given, the only one that fits a condition. Failing
// that, it lists all.
func (r *Run) outcome(ctx context.Context, way option, sensed []theory.Object, when condition) (online.Outcome, []online.Outcome, error) {
	if sensed != nil {
		if state, err := r.now.agent.Observe(ctx, way.from, way.Move, sensed); state != nil || err != nil {
			return online.Outcome{Sensed: sensed, State: state}, nil, err
		}
	}
	fresh := freshAfter(r.now.fresh, way.Args)
	all, err := r.now.agent.Do(ctx, way.from, way.Move, fresh)
	if err != nil {
		return online.Outcome{}, nil, err
	}
	fit, err := r.fitting(ctx, all, when)
	if sensed == nil && len(fit) == 1 && freshAfter(fresh, fit[0].Sensed) == fresh { // a new name stands for many
		return fit[0], nil, err
	}
	return online.Outcome{}, all, err
}

// listOutcomes completes an attempt that has picked none of them.
func (r *Run) listOutcomes(ctx context.Context, out *result.Attempt, s step, outcomes []online.Outcome, words lexicon) error {
	for _, o := range outcomes {
		if truths, values := words.observation(o.Sensed).Fields(); values == nil {
			out.Outcomes = append(out.Outcomes, truths)
		} else {
			out.ValueOutcomes = append(out.ValueOutcomes, values)
		}
	}
	out.Result, out.WhenOutcomes = result.Undecided, r.model.tellApart(r.now.agent, outcomes)
	fit, err := r.fitting(ctx, outcomes, s.when)
	if s.sensed != nil {
		out.Result = result.Impossible
		out.Clash, err = r.sensingClash(ctx, s, outcomes, words)
	} else if len(fit) == 0 {
		out.Result = result.Impossible
	}
	return err
}

// explain adds to a refused event what it clashes with. To a move it adds the world that stands in its way, and how it
// misfires there if it does.
func (r *Run) explain(ctx context.Context, out *result.Attempt, s step, refusal *online.Refusal, words lexicon) (err error) {
	if s.isEvent() {
		out.Clash, err = r.eventClash(ctx, s, words)
		return err
	}
	out.World = describe.Strings(refusal.World)
	for i, fact := range out.World {
		out.World[i] = words.spell(fact)
	}
	plain, err := reference.New(r.model.Theory, r.model.Theory.AllFluents())
	if err != nil {
		return err
	}
	if misfire := plain.MisfireOf(refusal.World, refusal.Move); misfire != nil {
		out.Misfire = words.spell(misfire.String())
	}
	return nil
}

// Moves lists every move and event, up to the choice of new names.
func (r *Run) Moves(ctx context.Context) (*result.Moves, error) { return serve(ctx, r, r.moves) }

func (r *Run) moves(ctx context.Context) (*result.Moves, error) {
	options, err := r.options(ctx)
	if err != nil {
		return nil, limit.Cause(ctx, err)
	}
	out, listed := &result.Moves{Moves: []result.Choice{}}, map[result.Allowed]bool{}
	var args []theory.Object
	for _, o := range options {
		s := o.step()
		allowed := result.Allowed{Action: r.now.outside.spell(r.model.spellMove(s.Move)), Line: s.line}
		if listed[allowed] {
			continue
		}
		listed[allowed], args = true, append(args, s.Args...)
		outcomes, err := r.now.agent.Do(ctx, o.from, o.Move, freshAfter(r.now.fresh, o.Args))
		if err = cmp.Or(err, context.Cause(ctx)); err != nil {
			return nil, limit.Cause(ctx, err)
		}
		idle := len(outcomes) == 1 && r.same(ctx)(o.from, outcomes[0].State)
		choice := result.Choice{Action: allowed.Action, Schema: r.model.spellName(s.Action.Name), Line: s.line, Outcomes: len(outcomes), Idle: idle}
		if s.isEvent() {
			out.Events = append(out.Events, choice)
		} else {
			out.Moves = append(out.Moves, choice)
		}
	}
	if r.view.control != nil && len(out.Moves) == 0 {
		if out.Program, err = r.standing(ctx); err != nil {
			return nil, limit.Cause(ctx, err)
		}
	}
	out.New, out.Warnings = r.newNames(args), r.warnings()
	return out, nil
}

// newNames spells those of some objects that the run has not used.
func (r *Run) newNames(objects []theory.Object) []string {
	fresh := slices.DeleteFunc(slices.Clone(objects), func(o theory.Object) bool { return o.Kind != theory.Named || o.Index < r.now.fresh })
	slices.SortFunc(fresh, theory.Object.Compare)
	return slices.Compact(seq.Map(fresh, theory.Object.String))
}
