package agent

import (
	"context"
	"slices"

	"ken.example/ken/internal/online"
	"ken.example/ken/result"
)

// Tell adds a first-order sentence to what the agent knows, unless it is known to be false.
func (r *Run) Tell(ctx context.Context, sentence string) (*result.Told, error) {
	return serve(ctx, r, func(ctx context.Context) (*result.Told, error) { return r.tell(ctx, sentence) })
}

func (r *Run) tell(ctx context.Context, sentence string) (_ *result.Told, err error) {
	words := r.now.outside.draft()
	defer func() { err = failure(ctx, words, err) }()
	q, err := r.readSentence(sentence, words)
	if err != nil {
		return nil, err
	}
	out := &result.Told{Result: result.Done, Formula: sentence}
	if out.Before, err = r.Situation(ctx); err != nil {
		return nil, err
	}
	var states []online.State
	for _, s := range r.now.states {
		told, err := r.now.agent.Tell(ctx, s, q.Formula, q.Vars, q.Names)
		if err != nil {
			return nil, err
		} else if told != nil {
			states = append(states, told)
		}
	}
	if states == nil {
		out.Result, out.Situation = result.Refused, out.Before
		out.Clash, err = r.inquireAbout(q).clash(ctx, q.Formula, negated(sentence), words)
		return out, err
	}
	c := r.now.cursor
	if !slices.EqualFunc(states, r.now.states, r.same(ctx)) {
		c = nil
	}
	next := r.now.after(states, c, words, q.Names...)
	next.last = "tell " + sentence
	if err := r.advance(ctx, next); err != nil {
		return nil, err
	}
	out.Situation = *r.shown
	return out, nil
}
