package ken

import (
	"context"

	"ken.example/ken/internal/ask/agent"
	"ken.example/ken/internal/lang/resolve"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// Theory is an action theory with no fault in it. It is safe for concurrent use.
type Theory struct {
	model *agent.Model
	file  *source.File
}

// Setting gives the param with a Name another Value than the file does.
type Setting = resolve.Setting

// Load reads a .ken file.
func Load(ctx context.Context, path string, settings ...Setting) (*Theory, error) {
	file, err := readKind(path, TheoryKind)
	if err != nil {
		return nil, err
	}
	return loadTheory(ctx, file, settings)
}

// Parse reads the text of a .ken file. The name is for messages and results.
func Parse(ctx context.Context, name string, text []byte, settings ...Setting) (*Theory, error) {
	file, err := source.Decode(name, text)
	if err != nil {
		return nil, err
	}
	return loadTheory(ctx, file, settings)
}

func loadTheory(ctx context.Context, file *source.File, settings []Setting) (*Theory, error) {
	if err := refuseEmpty(file, TheoryKind); err != nil {
		return nil, err
	}
	m, err := agent.Load(ctx, file, settings...)
	if err != nil {
		return nil, blameKind(err, file, TheoryKind)
	}
	return &Theory{model: m, file: file}, nil
}

// Under returns the theory in which the agent follows one of its programs, in every question. A property that is of
// a program keeps its own.
func (t *Theory) Under(program string) (*Theory, error) {
	m, err := t.model.Under(program)
	if err != nil {
		return nil, err
	}
	return &Theory{model: m, file: t.file}, nil
}

// Properties returns the names of the file's properties, and then well_defined if a step might misfire.
func (t *Theory) Properties() (names []string) {
	for _, p := range t.model.Properties() {
		names = append(names, p.Name)
	}
	return names
}

// CheckOptions say what to check. With no Properties and no Formulas, it is all the file's properties.
type CheckOptions struct {
	Limits
	// Properties are names of the file's properties.
	Properties []string
	// Formulas are further properties, each named by its text. One that starts with the word
	// "offline" is judged offline.
	Formulas []string
	// Illustrate adds to each piece of evidence a drawing of the graph around it, for WriteHTML.
	Illustrate bool
	// OnVerdict, if set, is called once with each true or false verdict as soon as it is reached, from the
	// goroutine that asked. The evidence is built and rechecked afterwards, so only the final result has it.
	OnVerdict func(result.Property)
}

func (o *CheckOptions) start(ctx context.Context) (context.Context, limit.Limits, context.CancelFunc) {
	ctx, limits, stop := o.Limits.start(ctx)
	if o.OnVerdict != nil {
		limits.Decided = o.OnVerdict
	}
	return ctx, illustrated(limits, o.Illustrate), stop
}

// Check gives a verdict on each property.
func (t *Theory) Check(ctx context.Context, options CheckOptions) (*result.Check, error) {
	properties, err := t.model.Select(options.Properties, options.Formulas)
	if err != nil {
		return nil, err
	}
	ctx, limits, stop := options.start(ctx)
	defer stop()
	return t.model.Check(ctx, properties, limits)
}

// GraphOptions say which graph to build.
type GraphOptions struct {
	Limits
	// Offline asks for the graph of worlds in place of that of beliefs.
	Offline bool
	// Draw is how many states to describe in the result's Drawing, nearest the start first.
	Draw int
}

// Graph counts the beliefs that the agent can reach, up to renaming, and the transitions among them.
func (t *Theory) Graph(ctx context.Context, options GraphOptions) (*result.Graph, error) {
	ctx, limits, stop := options.start(ctx)
	defer stop()
	return t.model.Graph(ctx, options.Offline, options.Draw, limits)
}

// PlanOptions say what to plan for.
type PlanOptions struct {
	Limits
	// Goal is a first-order sentence. By default it is the file's goal.
	Goal string
	// Optimal asks for a shortest plan or, if actions have costs, a cheapest. At a limit, the result has the best one found.
	Optimal bool
	// Cyclic allows a policy that retries: from every world of every belief that it reaches, some run ends with the goal known.
	Cyclic bool
	// Illustrate adds the beliefs on the way if they are few enough to list, for WriteHTML.
	Illustrate bool
}

// Plan finds actions after which the agent knows the goal, whatever the world is: a sequence, or a
// policy that branches on what is sensed and on events.
func (t *Theory) Plan(ctx context.Context, options PlanOptions) (*result.Plan, error) {
	ctx, limits, stop := options.start(ctx)
	defer stop()
	return t.model.Plan(ctx, agent.PlanOptions{Goal: options.Goal, Optimal: options.Optimal, Cyclic: options.Cyclic}, illustrated(limits, options.Illustrate))
}

// Bounds finds the most tuples that each fluent can have, or a trace along which it keeps growing.
func (t *Theory) Bounds(ctx context.Context, limits Limits) (*result.Bounds, error) {
	ctx, filled, stop := limits.start(ctx)
	defer stop()
	return t.model.Bounds(ctx, filled)
}
