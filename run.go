package ken

import (
	"context"
	"io"

	"ken.example/ken/internal/ask/agent"
	"ken.example/ken/result"
)

// ProgressOptions say how far to progress, and what to write.
type ProgressOptions struct {
	Limits
	// Actions are ground actions such as "arrive(#1)", or "ask(Ada)=true" to pick an outcome.
	Actions []string
	// Theory asks for the whole text of a theory that starts at the belief reached.
	Theory bool
}

// Progress writes the belief after some actions as init declarations. An action that cannot be done
// is the result's Failure; one with several outcomes, of which none is picked, is an input error.
func (t *Theory) Progress(ctx context.Context, options ProgressOptions) (*result.Progression, error) {
	ctx, limits, stop := options.start(ctx)
	defer stop()
	return t.model.Progress(ctx, options.Actions, options.Theory, limits)
}

// MaxUndo is how many steps a [Run] can take back.
const MaxUndo = agent.MaxUndo

// Run is an online execution: it keeps the agent's belief up to date as the agent acts and senses, and says what
// to do next. Its requests may name objects as the outside world does, by strings such as "PX-17" in double quotes.
// The cost of a step depends on the belief, and not on how many steps came before.
//
// A Run serves one goroutine. A call that returns an error leaves it as it was, so a context with a deadline
// limits one call, and the run goes on after it.
type Run struct {
	run    *agent.Run
	limits Limits
}

// Start begins a run at the initial belief. The limits apply to each later call too.
func (t *Theory) Start(ctx context.Context, limits Limits) (*Run, error) {
	ctx, filled, stop := limits.start(ctx)
	defer stop()
	run, err := t.model.Start(ctx, filled)
	if err != nil {
		return nil, err
	}
	return &Run{run: run, limits: limits}, nil
}

// Resume takes up a run that [Run.Save] wrote, with the params and the program that it had. The name is for messages.
// It is an input error if the text is damaged, or if more of the theory has changed than its layout and comments.
func (t *Theory) Resume(ctx context.Context, name string, saved []byte, limits Limits) (*Run, error) {
	ctx, filled, stop := limits.start(ctx)
	defer stop()
	run, err := t.model.Resume(ctx, name, saved, filled)
	if err != nil {
		return nil, err
	}
	return &Run{run: run, limits: limits}, nil
}

// serve answers a request within the limits, unless its context has ended already.
func serve[T result.Result](ctx context.Context, r *Run, request func(context.Context) (T, error)) (none T, _ error) {
	if ctx.Err() != nil {
		return none, context.Cause(ctx)
	}
	ctx, _, stop := r.limits.start(ctx)
	defer stop()
	return request(ctx)
}

// Moves lists the actions that are known to be executable and the events that are possible, up to the choice of new names.
// Under a program, the moves are those that it allows.
func (r *Run) Moves(ctx context.Context) (*result.Moves, error) { return serve(ctx, r, r.run.Moves) }

// Do attempts a move, or reports an event, with the value of each formula that it sensed. The values may be left
// out if only one outcome is possible. The attempt's Result says whether the action was done.
// The move [result.End] ends a program.
func (r *Run) Do(ctx context.Context, action string, sensed ...bool) (*result.Attempt, error) {
	return r.Observe(ctx, action, result.Observed(sensed, nil)...)
}

// Observe is Do with sensed values of any kind, spelt as in `3`, `#1`, `"PX-17"`, `none` or `true`.
func (r *Run) Observe(ctx context.Context, action string, sensed ...string) (*result.Attempt, error) {
	return r.ObserveAt(ctx, 0, action, sensed...)
}

// ObserveAt is Observe for a move that comes from a given line of the program, or from any if that is 0.
func (r *Run) ObserveAt(ctx context.Context, line int, action string, sensed ...string) (*result.Attempt, error) {
	return serve(ctx, r, func(ctx context.Context) (*result.Attempt, error) { return r.run.Do(ctx, action, sensed, line) })
}

// Identify spells an action as an attempt would, without what it sensed, and says whether it is an event.
func (r *Run) Identify(action string) (spelling string, isEvent bool, err error) {
	return r.run.Identify(action)
}

// Tell adds a first-order sentence to what the agent knows. If it is known to be false, the result says what it
// clashes with, and nothing changes.
func (r *Run) Tell(ctx context.Context, sentence string) (*result.Told, error) {
	return serve(ctx, r, func(ctx context.Context) (*result.Told, error) { return r.run.Tell(ctx, sentence) })
}

// Ask says what is known of a first-order formula, which may use names such as #1. If it has free variables, the
// result lists the known and the possible answers.
func (r *Run) Ask(ctx context.Context, formula string) (*result.Query, error) {
	return serve(ctx, r, func(ctx context.Context) (*result.Query, error) { return r.run.Ask(ctx, formula) })
}

// Goal says what is known of the theory's goal.
func (r *Run) Goal(ctx context.Context) (*result.Query, error) { return serve(ctx, r, r.run.Goal) }

// RunPlanOptions say what a run is to plan for.
type RunPlanOptions struct {
	// Goal is a first-order sentence, which may use names. By default it is the file's goal.
	Goal string
	// Optimal and Cyclic are as in [PlanOptions].
	Optimal, Cyclic bool
}

// Plan is [Theory.Plan] from the present belief. If it finds a plan or a policy, [Run.Next] follows that from then on.
// If it proves that there is none, the last policy is dropped; at a limit, nothing changes.
func (r *Run) Plan(ctx context.Context, options RunPlanOptions) (*result.Plan, error) {
	return serve(ctx, r, func(ctx context.Context) (*result.Plan, error) { return r.run.Plan(ctx, agent.PlanOptions(options)) })
}

// Next gives the step that the last policy wants now or, if there is none, the program. It does not take the step.
// It plans again if something has happened that the policy does not provide for.
func (r *Run) Next(ctx context.Context) (*result.Next, error) { return serve(ctx, r, r.run.Next) }

// Belief describes the present belief.
func (r *Run) Belief(ctx context.Context) (*result.Situation, error) {
	situation, err := r.run.Situation(ctx)
	if err != nil {
		return nil, err
	}
	return &situation, nil
}

// Undo takes back the last step, or what was last told. Only the last [MaxUndo] of those are kept.
func (r *Run) Undo(ctx context.Context) (*result.Undo, error) { return serve(ctx, r, r.run.Undo) }

// Save writes the run as JSON for [Theory.Resume], in one call of Write.
func (r *Run) Save(w io.Writer) error {
	text, err := r.run.Save()
	if err == nil {
		_, err = w.Write(text)
	}
	return err
}

// Vocabulary lists words for completion. The objects are the constants and the belief's names.
func (r *Run) Vocabulary() (actions, objects, fluents []string) { return r.run.Vocabulary() }
