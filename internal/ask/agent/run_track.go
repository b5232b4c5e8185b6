package agent

import (
	"cmp"
	"context"
	"slices"

	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// tracker keeps the beliefs of a run in one representation.
type tracker struct {
	representation
	system online.System
	agent  online.Agent
}

func (m *Model) newTracker(ctx context.Context, v *view, limits limit.Limits) (*tracker, error) {
	system, err := m.system(ctx, v, limits)
	if err != nil {
		return nil, err
	}
	return &tracker{representation: v.representation, system: system, agent: system.NewAgent()}, nil
}

// adapt serves a request, which must change nothing if it fails. While a belief is too large for the way it is held,
// the present moment is put in another representation, and the request is served again.
func (r *Run) adapt(ctx context.Context, request func() error) error {
	before := r.now
	var err error
	switch {
	case r.limits.Engine == limit.Factored:
		r.view.representation = representation{isFactored: true}
	case before.tracker == nil || before.isFactored:
		r.view.representation = representation{isFactored: before.tracker != nil, maxListed: largeBelief}
	default:
		r.view.representation = representation{maxListed: cmp.Or(before.maxListed, world.MaxWorlds)}
	}
	if before.tracker == nil {
		err = r.convert(ctx, before)
	}
	for {
		if err == nil {
			err = request()
		}
		if err == nil {
			return nil
		} else if !r.model.changeRepresentation(ctx, &r.view, err) {
			r.now = before
			return limit.Cause(ctx, err)
		}
		err = r.convert(ctx, before)
	}
}

// serve is adapt for a request that has a reply.
func serve[T result.Result](ctx context.Context, r *Run, request func(context.Context) (T, error)) (reply T, _ error) {
	err := r.adapt(ctx, func() (err error) {
		reply, err = request(ctx)
		return err
	})
	return reply, err
}

// convert makes a moment the present one, in the representation of the run's view.
func (r *Run) convert(ctx context.Context, at moment) error {
	to, err := r.tracker(ctx)
	if err != nil {
		return err
	}
	states := make([]online.State, len(at.states))
	for i, s := range at.states {
		if states[i], err = to.agent.State(ctx, at.agent.Belief(s)); err != nil {
			return err
		}
	}
	if at.advised != nil {
		at.advised = &option{Move: at.advised.Move, from: states[slices.Index(at.states, at.advised.from)]}
	}
	at.tracker, at.states, at.options = to, states, nil
	r.now = at
	return nil
}

// tracker returns the one for the representation of the run's view.
func (r *Run) tracker(ctx context.Context) (*tracker, error) {
	if i := slices.IndexFunc(r.trackers, func(t *tracker) bool { return t.representation == r.view.representation }); i >= 0 {
		return r.trackers[i], nil
	}
	t, err := r.model.newTracker(ctx, &r.view, r.limits)
	if err == nil {
		r.trackers = append(r.trackers, t)
	}
	return t, err
}
