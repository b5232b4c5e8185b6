package replay

import (
	"context"
	"errors"
	"math/big"
	"slices"
	"sync/atomic"

	"ken.example/ken/internal/lang/resolve"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// Theory is a slice of a theory, which is to say some of its fluents, under the plain semantics.
type Theory struct {
	module    *resolve.Module
	kept      theory.FluentSet
	semantics *reference.Semantics
	program   *theory.Program
	resumed   *result.Belief // what is known of where in the program plans begin; nil at its start

	form    form
	init    *reference.Init               // nil if the first belief is given
	listing *atomic.Pointer[listing]      // that belief, once it is given or listed
	initial func() (theory.Belief, error) // the same in the present form, before any hidden action
	aid     *aid
}

// NewTheory lists the initial worlds if they are few, from an init that all the slices of the theory may share. Otherwise
// the theory is of use only in RunUntilCancelled.
func NewTheory(ctx context.Context, module *resolve.Module, init *reference.Init, kept theory.FluentSet) (*Theory, error) {
	t, err := newTheory(ctx, module, kept)
	if err != nil {
		return nil, err
	}
	semantics := t.semantics
	if t.gainsByBundling() {
		semantics = semantics.Listing(fewWorlds)
	}
	b, err := semantics.InitialOf(ctx, init)
	t = t.From(b)
	if t.init = init; errors.Is(err, reference.ErrCrowded) {
		t.form, t.initial = bundledIfPossible, func() (theory.Belief, error) { return theory.Belief{}, reference.ErrCrowded }
		t.listing.Store(nil)
		return t, nil
	}
	return t, err
}

func newTheory(ctx context.Context, module *resolve.Module, kept theory.FluentSet) (*Theory, error) {
	semantics, err := reference.New(module.Theory, kept)
	if err != nil {
		return nil, Invalid(err.Error())
	}
	t := &Theory{module: module, kept: kept, semantics: semantics}
	t.aid = t.newAid(ctx)
	return t, nil
}

// NewTheoryAt is NewTheory with only the initial worlds at which some offline evidence starts. They are enough for a
// counterexample, and all of them may be too many to list.
func NewTheoryAt(ctx context.Context, module *resolve.Module, init *reference.Init, kept theory.FluentSet, e *result.Evidence) (*Theory, error) {
	t, err := newTheory(ctx, module, kept)
	if err != nil {
		return nil, err
	}
	var starts theory.Belief
	for _, w := range (&run{Theory: t, facts: map[string]theory.Fact{}}).startsOf(e) {
		if isInitial, err := init.Has(ctx, kept, w); err != nil {
			return nil, err
		} else if isInitial {
			starts.Worlds = append(starts.Worlds, w)
		}
	}
	return t.From(starts).in(listed), nil
}

// From returns the theory with another first belief, which has real names. It may have Factors, and fluents that are
// not kept.
func (t *Theory) From(b theory.Belief) *Theory {
	from := t.in(listedIfFew)
	switch {
	case b.Factors != nil:
		from.form = bundled
	case !t.gainsByBundling():
		from.form = listed
	case len(b.Worlds) > fewWorlds:
		from.form = bundledIfPossible
	}
	b.Worlds = seq.Map(b.Worlds, func(w theory.World) theory.World {
		return slices.DeleteFunc(slices.Clone(w), func(f theory.Fact) bool { return !t.kept.Has(f.Fluent) })
	})
	from.init, from.listing = nil, new(atomic.Pointer[listing])
	from.listing.Store(&listing{Belief: b})
	from.initial = func() (theory.Belief, error) { return b, checkListed(b) }
	return from
}

func checkListed(b theory.Belief) error {
	if b.Factors != nil {
		return reference.ErrCrowded
	}
	return nil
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
	initial, err := t.initial()
	if err != nil {
		return nil, asLimit(err)
	}
	var starts []State
	for _, b := range reference.Starts(initial, true) {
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
// the beliefs reached, of bundles perhaps if it is online, which are all that the evidence shows: it may have nodes that no step leads to.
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

// ErrOtherStart is the fault of a wrong description of the initial worlds.
const ErrOtherStart = Invalid("they are not the ones that it lists")

// StartsAs checks that the initial belief, before any hidden action, is the one described.
func (t *Theory) StartsAs(described result.Belief) error {
	r, err := t.newRun(new(theory.Property))
	if err != nil {
		return err
	}
	initial, err := t.initial()
	if err == nil && !r.start(initial).Is(described) {
		return ErrOtherStart
	}
	return asLimit(err)
}

// CountInitial returns how many initial worlds there are, up to the numbers of unknown individuals.
func (t *Theory) CountInitial() (*big.Int, error) {
	initial, err := t.initial()
	if err != nil {
		return nil, asLimit(err)
	}
	return t.count(initial.Worlds), nil
}

// run is what the beliefs of one replay share.
type run struct {
	*Theory
	view  *reference.View
	facts map[string]theory.Fact // those read so far, as the nodes of a long trace repeat them
}

func (t *Theory) newRun(p *theory.Property) (*run, error) {
	if t.semantics.IsBundling() && (p.Offline || slices.ContainsFunc(p.Atoms, func(q theory.Query) bool { return q.WellDefined })) {
		return nil, errOffline
	}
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
	initial, err := t.initial()
	if err != nil {
		return nil, asLimit(err)
	}
	closed, err := t.semantics.Close(initial)
	if err != nil {
		return nil, asLimit(err)
	}
	return r.start(closed), nil
}

// asLimit turns a limit of the plain semantics into the error of one.
func asLimit(err error) error {
	if reason, ok := errors.AsType[reference.TooLarge](err); ok {
		return limit.Reached(reason)
	} else if errors.Is(err, certify.ErrInfinite) || errors.Is(err, certify.ErrTooLarge) {
		return limit.Reached("in the self-check, " + err.Error())
	}
	return err
}
