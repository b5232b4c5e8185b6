package replay

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify"
	"ken.example/ken/internal/recheck/certify/bdd"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/limit"
)

// form says how a replay holds beliefs: as lists of worlds, or of bundles (see reference.Bundler).
type form uint8

// At a limit, a replay in one of the first two starts again in the next.
const (
	listedIfFew form = iota
	bundledIfPossible
	listed
	bundled
)

// fewWorlds is about where listing becomes slower than diagrams.
const fewWorlds = 256

// errOffline is a limit, so that the replay starts again.
const errOffline = limit.Reached("the self-check cannot take single worlds out of a belief that is not listed")

// Bundled returns the theory that lists no belief, however small. It is for comparing the two ways.
func (t *Theory) Bundled() *Theory { return t.in(bundled) }

func (t *Theory) in(f form) *Theory {
	in := *t
	in.form = f
	return &in
}

// RunUntilCancelled is the function of that name, for a replay on a copy of the theory that polls the context. The replay
// is run again if its beliefs turn out to need another form.
func (t *Theory) RunUntilCancelled(ctx context.Context, replay func(*Theory) error) error {
	return RunUntilCancelled(ctx, func() error {
		branchesWidely := t.semantics.Branching() > fewWorlds
		if t.form == listedIfFew && !branchesWidely {
			if err := t.attempt(ctx, listedIfFew, replay); !errors.Is(err, limit.Reached(reference.ErrCrowded)) {
				return err
			}
		}
		if t.form != listed {
			err := t.attempt(ctx, bundled, replay)
			isLimit := errors.Is(err, errOffline) || errors.Is(err, certify.ErrInfinite) || errors.Is(err, certify.ErrTooLarge) ||
				!branchesWidely && (errors.Is(err, bdd.ErrTooLarge) || errors.Is(err, limit.Reached(reference.ErrCrowded)))
			if !isLimit || t.form == bundled {
				return asLimit(err)
			}
		}
		return asLimit(t.attempt(ctx, listed, replay))
	})
}

func (t *Theory) attempt(ctx context.Context, f form, replay func(*Theory) error) error {
	own := t.in(f)
	own.semantics, own.aid = t.semantics.Until(ctx), t.newAid(ctx)
	switch f {
	case listedIfFew:
		own.semantics = own.semantics.Listing(fewWorlds)
	case bundled:
		own.semantics = own.semantics.Listing(certify.MaxBundles).Bundling(own.bundler())
	case listed, bundledIfPossible:
	}
	own.initial = sync.OnceValues(func() (theory.Belief, error) { return own.first(ctx) })
	err := replay(own)
	if own.aid.bundler != nil { // after a limit of its own, nothing that was found means anything
		err = cmp.Or(own.aid.bundler.Err(), err)
	}
	if errors.Is(err, reference.ErrCrowded) {
		return asLimit(err)
	}
	return err
}

// first returns the initial belief in the form of an attempt.
func (t *Theory) first(ctx context.Context) (theory.Belief, error) {
	known := t.listing.Load()
	switch {
	case t.form == bundled && t.init == nil:
		var bundles []theory.World
		for _, w := range known.Worlds {
			bundles = append(bundles, t.bundler().Product(w, known.Factors)...)
		}
		return theory.Belief{Names: known.Names, Worlds: reference.Gather(t.bundler(), bundles)}, t.bundler().Err()
	case t.form == bundled:
		return t.semantics.InitialOf(ctx, t.init)
	case known == nil:
		b, err := t.semantics.InitialOf(ctx, t.init)
		if known = (&listing{Belief: b, err: err}); ctx.Err() == nil {
			t.listing.Store(known)
		}
	}
	return known.Belief, known.err
}

// listing is the initial belief, or why it cannot be listed.
type listing struct {
	theory.Belief
	err error
}

// gainsByBundling reports whether a slice has a fluent on which the worlds of a bundle may differ.
func (t *Theory) gainsByBundling() bool {
	return slices.ContainsFunc(t.module.Theory.Fluents, func(f *theory.Fluent) bool { return t.kept.Has(f) && !reference.IsListed(f) })
}

// aid has the Bundler of one attempt. One that lists worlds needs it only to read a factored belief.
type aid struct {
	bundler *certify.Bundler
	create  func() *certify.Bundler
}

func (t *Theory) newAid(ctx context.Context) *aid {
	return &aid{create: func() *certify.Bundler { return certify.NewBundler(ctx, t.module.Theory, t.kept) }}
}

func (t *Theory) bundler() *certify.Bundler {
	if t.aid.bundler == nil {
		t.aid.bundler = t.aid.create()
	}
	return t.aid.bundler
}
