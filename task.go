package ken

import (
	"context"

	"ken.example/ken/internal/ask/agent"
	"ken.example/ken/internal/ask/modelcheck"
	"ken.example/ken/internal/lang/pddl"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// Task is a planning task from PDDL: classical, nondeterministic, conformant or contingent. It is safe for concurrent use.
//
// Its results spell actions as PDDL does. Formulas and facts are in Ken's language, with the names that [Task.Convert] gives.
type Task struct {
	theory  Theory
	pddl    *pddl.Task
	sources []*source.File
	options taskOptions
}

// TaskOption says how to read a task.
type TaskOption func(*taskOptions)

type taskOptions struct{ outcomes result.Outcomes }

// WithOutcomes says whether the agent sees which effect of a oneof happens. By default, or if the value is empty, it does in
// a task that declares :non-deterministic, has a known initial state and observes nothing.
func WithOutcomes(outcomes result.Outcomes) TaskOption {
	return func(o *taskOptions) { o.outcomes = outcomes }
}

// LoadTask reads a PDDL domain and problem.
func LoadTask(ctx context.Context, domainPath, problemPath string, options ...TaskOption) (*Task, error) {
	domain, err := readKind(domainPath, PDDLKind)
	if err != nil {
		return nil, err
	}
	problem, err := readKind(problemPath, PDDLKind)
	if err != nil {
		return nil, err
	}
	return loadTask(ctx, domain, problem, options...)
}

// ParseTask reads the texts of a PDDL domain and problem. The names are for messages and results.
func ParseTask(ctx context.Context, domainName string, domainText []byte, problemName string, problemText []byte, options ...TaskOption) (*Task, error) {
	domain, err := source.Decode(domainName, domainText)
	if err != nil {
		return nil, err
	}
	problem, err := source.Decode(problemName, problemText)
	if err != nil {
		return nil, err
	}
	return loadTask(ctx, domain, problem, options...)
}

func loadTask(ctx context.Context, domain, problem *source.File, options ...TaskOption) (t *Task, err error) {
	t = &Task{sources: []*source.File{domain, problem}}
	for _, apply := range options {
		apply(&t.options)
	}
	if asked := t.options.outcomes; asked != "" && asked != result.OutcomesSeen && asked != result.OutcomesUnseen {
		return nil, modelcheck.Usage("", "outcomes are seen or unseen, and not %q", asked).Alone()
	}
	if t.theory.model, t.pddl, err = agent.LoadTask(ctx, domain, problem, t.options.outcomes); err != nil {
		return nil, blameKind(blameKind(err, domain, PDDLKind), problem, PDDLKind)
	}
	return t, nil
}

// Outcomes says how the task was read. It is empty if no effect has a oneof.
func (t *Task) Outcomes() result.Outcomes { return t.pddl.Outcomes }

// asSaved returns the task in the reading that something was saved under, unless it was given one of its own.
func (t *Task) asSaved(ctx context.Context, saved result.Outcomes) (*Task, error) {
	if t.options.outcomes != "" || saved == "" || t.Outcomes() == "" || saved == t.Outcomes() {
		return t, nil
	}
	return loadTask(ctx, t.sources[0], t.sources[1], WithOutcomes(saved))
}

// Convert returns the task as the text of a .ken theory.
func (t *Task) Convert() string { return t.pddl.Text() }

func refuseGoal(goal string) error {
	if goal == "" {
		return nil
	}
	return modelcheck.Usage("", "a PDDL task's goal cannot be replaced").WithHint("edit its :goal, or use `ken convert` first").Alone()
}

// Plan finds a plan, or a policy if the agent observes or sees outcomes. Where it sees them, the policy may retry.
func (t *Task) Plan(ctx context.Context, options PlanOptions) (*result.Plan, error) {
	if err := refuseGoal(options.Goal); err != nil {
		return nil, err
	}
	plan, err := t.theory.Plan(ctx, options)
	if err != nil {
		return nil, err
	}
	if plan.Result != result.Planned && t.options.outcomes == "" && t.theory.model.MayMeanSeen() {
		plan.Warnings = append(plan.Warnings, result.Warning{Message: unseenByDefault})
	}
	if plan.Result == result.None {
		for _, mismatch := range t.pddl.Mismatches {
			plan.Warnings = append(plan.Warnings, result.Warning{Message: mismatch.Error()})
		}
	}
	return plan, nil
}

const unseenByDefault = "the task does not declare :non-deterministic, so the agent is taken not to see which effect of a oneof happens; " +
	"if it does, read the outcomes as seen"

// Properties returns solvable, which is true exactly if [Task.Plan] finds a plan or a policy.
func (t *Task) Properties() []string { return t.theory.Properties() }

// Check gives a verdict on each formula, in which solved stands for the goal, or by default on solvable.
func (t *Task) Check(ctx context.Context, options CheckOptions) (*result.Check, error) {
	return t.theory.Check(ctx, options)
}

// Graph is [Theory.Graph] for a task.
func (t *Task) Graph(ctx context.Context, options GraphOptions) (*result.Graph, error) {
	return t.theory.Graph(ctx, options)
}

// Bounds is [Theory.Bounds] for a task.
func (t *Task) Bounds(ctx context.Context, limits Limits) (*result.Bounds, error) {
	return t.theory.Bounds(ctx, limits)
}

// Progress is [Theory.Progress] for a task. It takes actions as [Task.Start] describes, and writes Ken's language.
func (t *Task) Progress(ctx context.Context, options ProgressOptions) (*result.Progression, error) {
	return t.theory.Progress(ctx, options)
}

// Start begins a run, which takes an action as "(pick-up a)" or as "pick_up(a)". In place of the values that it sensed,
// literals such as "(not (held a))" may say which outcome came about.
func (t *Task) Start(ctx context.Context, limits Limits) (*Run, error) {
	return t.theory.Start(ctx, limits)
}

// Resume is [Theory.Resume] for a task. The run keeps the reading that it had.
func (t *Task) Resume(ctx context.Context, name string, saved []byte, limits Limits) (*Run, error) {
	t, err := t.asSaved(ctx, agent.OutcomesOfRun(saved))
	if err != nil {
		return nil, err
	}
	return t.theory.Resume(ctx, name, saved, limits)
}

// Replay rechecks a result. It proves a plan or a policy for every initial world, or names a world and a step where it fails.
// Unless the task was read [WithOutcomes], it takes the reading that was saved.
func (t *Task) Replay(ctx context.Context, saved *Saved, options ReplayOptions) (*result.Replay, error) {
	if err := refuseGoal(options.Goal); err != nil {
		return nil, err
	}
	t, err := t.asSaved(ctx, saved.saved.Outcomes)
	if err != nil {
		return nil, err
	}
	return t.theory.Replay(ctx, saved, options)
}
