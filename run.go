package ken

import (
	"context"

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

// Run is an online execution: it keeps the agent's belief up to date as the agent acts and senses.
// The cost of a step depends on the belief, and not on how many steps came before.
//
// A Run serves one goroutine. A call that returns an error leaves it as it was.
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

// Moves lists the actions that are known to be executable and the events that are possible, up to the choice of new names.
func (r *Run) Moves(ctx context.Context) (*result.Moves, error) {
	ctx, _, stop := r.limits.start(ctx)
	defer stop()
	return r.run.Moves(ctx)
}

// Do attempts a move, or reports an event, with the value of each formula that it sensed. The values may be left
// out if only one outcome is possible. The attempt's Result says whether the action was done.
func (r *Run) Do(ctx context.Context, action string, sensed ...bool) (*result.Attempt, error) {
	return r.Observe(ctx, action, result.Observed(sensed, nil)...)
}

// Observe is Do with sensed values of any kind, spelt as in "3", "#1", "none" or "true".
func (r *Run) Observe(ctx context.Context, action string, sensed ...string) (*result.Attempt, error) {
	ctx, _, stop := r.limits.start(ctx)
	defer stop()
	return r.run.Do(ctx, action, sensed)
}

// Ask says what is known of a first-order formula, which may use names such as #1.
func (r *Run) Ask(ctx context.Context, formula string) (*result.Query, error) {
	ctx, _, stop := r.limits.start(ctx)
	defer stop()
	return r.run.Ask(ctx, formula)
}

// Goal says what is known of the theory's goal.
func (r *Run) Goal(ctx context.Context) (*result.Query, error) { return r.run.Goal(ctx) }

// Belief describes the present belief.
func (r *Run) Belief(ctx context.Context) (*result.Situation, error) {
	situation, err := r.run.Situation(ctx)
	if err != nil {
		return nil, err
	}
	return &situation, nil
}

// Undo takes the last step back. Only the last [MaxUndo] steps are kept.
func (r *Run) Undo(ctx context.Context) (*result.Undo, error) { return r.run.Undo(ctx) }

// Vocabulary lists words for completion. The objects are the constants and the belief's names.
func (r *Run) Vocabulary() (actions, objects, fluents []string) { return r.run.Vocabulary() }
