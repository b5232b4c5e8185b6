package replay

import (
	"context"
	"errors"

	"ken.example/ken/internal/lang/resolve"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// Theory is a slice of a theory, which is to say some of its fluents, under the plain semantics.
type Theory struct {
	module    *resolve.Module
	semantics *reference.Semantics
	initial   theory.Belief // before any hidden action
	program   *theory.Program
	resumed   *result.Belief // what is known of where in the program plans begin; nil at its start
}

// NewTheory lists the initial worlds, from an init that all the slices of the theory may share.
func NewTheory(ctx context.Context, module *resolve.Module, init *reference.Init, kept theory.FluentSet) (*Theory, error) {
	semantics, err := reference.New(module.Theory, kept)
	if err != nil {
		return nil, Invalid(err.Error())
	}
	t := &Theory{module: module, semantics: semantics}
	t.initial, err = init.Belief(ctx, kept)
	return t, err
}

// NewTheoryAt is NewTheory with only the initial worlds at which some offline evidence starts. They are enough for a
// counterexample, and all of them may be too many to list.
func NewTheoryAt(ctx context.Context, module *resolve.Module, init *reference.Init, kept theory.FluentSet, e *result.Evidence) (*Theory, error) {
	semantics, err := reference.New(module.Theory, kept)
	if err != nil {
		return nil, Invalid(err.Error())
	}
	r := &run{Theory: &Theory{module: module, semantics: semantics}, facts: map[string]theory.Fact{}}
	for _, w := range r.startsOf(e) {
		if isInitial, err := init.Has(ctx, kept, w); err != nil {
			return nil, err
		} else if isInitial {
			r.initial.Worlds = append(r.initial.Worlds, w)
		}
	}
	return r.Theory, nil
}

// From returns the theory with another first belief, which has real names.
func (t *Theory) From(b theory.Belief) *Theory {
	from := *t
	from.initial = b
	return &from
}

// RunUntilCancelled is the function of that name, for a replay on a copy of the theory that polls the context.
func (t *Theory) RunUntilCancelled(ctx context.Context, replay func(*Theory) error) error {
	halting := *t
	halting.semantics = t.semantics.Until(ctx)
	return RunUntilCancelled(ctx, func() error { return replay(&halting) })
}

// Starts returns the states at which a property is judged. Offline, an initial world may be named
// in any way, so the evidence, if there is any, decides.
func (t *Theory) Starts(p *theory.Property, e *result.Evidence) ([]State, error) {
	if !p.Offline {
		start, err := t.startOnline(p)
		if err != nil {
			return nil, err
		}
		return []State{start}, nil
	}
	r, err := t.newRun(p)
	if err != nil {
		return nil, err
	}
	var starts []State
	for _, b := range reference.Starts(t.initial, true) {
		starts = append(starts, r.start(r.namedAsIn(e, b)))
	}
	return starts, nil
}

// namedAsIn returns an offline start with the names that the evidence gives its individuals, if it has that start.
func (r *run) namedAsIn(e *result.Evidence, start theory.Belief) theory.Belief {
	for _, w := range r.startsOf(e) {
		if named := reference.Name(w); reference.Isomorphic(start, named) {
			return named
		}
	}
	return start
}

// startsOf reads the worlds at which offline evidence says that it starts.
func (r *run) startsOf(e *result.Evidence) (worlds []theory.World) {
	for _, node := range e.Starts {
		if node < 0 || node >= len(e.Nodes) {
			continue
		} else if w, ok := r.world(e.Nodes[node].Belief.Known); ok {
			worlds = append(worlds, w)
		}
	}
	return worlds
}

// Steps checks that each step of the evidence is possible, and leads to the belief that it says. It returns
// the beliefs reached, which are all that the evidence shows: it may have nodes that no step leads to.
func (t *Theory) Steps(ctx context.Context, e *result.Evidence, offline bool) (reached []theory.Belief, err error) {
	starts, err := t.Starts(&theory.Property{Offline: offline, Program: t.program}, e)
	if err != nil {
		return nil, err
	}
	w, err := walk(ctx, e, starts)
	if err != nil {
		return nil, err
	}
	for _, stop := range w.reached {
		reached = append(reached, w.belief(stop).Belief)
	}
	return reached, nil
}

// StartsAs reports whether the initial belief, before any hidden action, is the one described.
func (t *Theory) StartsAs(described result.Belief) bool {
	r, err := t.newRun(new(theory.Property))
	return err == nil && r.start(t.initial).Is(described)
}

// run is what the beliefs of one replay share.
type run struct {
	*Theory
	view  *reference.View
	facts map[string]theory.Fact // those read so far, as the nodes of a long trace repeat them
}

func (t *Theory) newRun(p *theory.Property) (*run, error) {
	view, err := t.semantics.View(p)
	if err != nil {
		return nil, Invalid(err.Error())
	}
	return &run{Theory: t, view: view, facts: map[string]theory.Fact{}}, nil
}

func (r *run) start(b theory.Belief) *belief {
	return &belief{run: r, Arrival: reference.Arrival{Point: r.view.Start(b)}}
}

// startOnline returns the agent's first belief, which is closed under hidden actions.
func (t *Theory) startOnline(p *theory.Property) (*belief, error) {
	r, err := t.newRun(p)
	if err != nil {
		return nil, err
	}
	closed, err := t.semantics.Close(t.initial)
	if err != nil {
		return nil, asLimit(err)
	}
	return r.start(closed), nil
}

// asLimit turns a limit of the plain semantics into the error of one.
func asLimit(err error) error {
	if reason, ok := errors.AsType[reference.TooLarge](err); ok {
		return limit.Reached(reason)
	}
	return err
}
