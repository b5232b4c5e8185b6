package agent

import (
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

func TestRunAgreesWithReference(t *testing.T) {
	eachSample(t, func(t *testing.T, s *sample) {
		actions, want := s.wander(t)
		run := must.Get(s.Start(t.Context(), upTo(0)))(t)
		start := must.Get(run.Situation(t.Context()))(t)
		for _, action := range actions {
			if got := must.Get(run.Do(t.Context(), action, nil, 0))(t); got.Result != result.Done {
				t.Fatalf("%s is %s", action, got.Result)
			}
		}
		moves := must.Get(run.Moves(t.Context()))(t)
		for _, choice := range slices.Concat(moves.Moves, moves.Events) {
			move, _, _ := s.Step(choice.Action)
			outcomes, _, _ := s.semantics.Do(want, move)
			if idle := len(outcomes) == 1 && reference.Equal(outcomes[0].Belief, want); idle != choice.Idle || len(outcomes) != choice.Outcomes {
				t.Errorf("after %v: got %+v, want %d outcomes, idle %v", actions, choice, len(outcomes), idle)
			}
		}
		for _, f := range s.Theory.Fluents {
			s.askAtom(t, run, want, f)
		}
		for range actions {
			must.Get(run.Undo(t.Context()))(t)
		}
		if got := must.Get(run.Situation(t.Context()))(t); !reflect.DeepEqual(got, start) {
			t.Errorf("undoing %v gives %+v, want %+v", actions, got, start)
		}
	})
}

// randomFact returns one over constants, the belief's names and new ones.
func (s *sample) randomFact(b theory.Belief, f *theory.Fluent) theory.Fact {
	fact := theory.Fact{Fluent: f}
	for _, p := range f.Params {
		objects := slices.DeleteFunc(slices.Clone(b.Names), func(o theory.Object) bool { return o.Sort != p.Sort })
		if p.Sort.Size() > 0 {
			objects = append(objects, p.Sort.Member(0))
		}
		if !p.Sort.Finite {
			objects = append(objects, theory.Object{Sort: p.Sort, Kind: theory.Named, Index: 100 + 2*p.Sort.Index + s.random.IntN(2)})
		}
		fact.Args = append(fact.Args, objects[s.random.IntN(len(objects))])
	}
	return fact
}

func (s *sample) askAtom(t *testing.T, run *Run, b theory.Belief, f *theory.Fluent) {
	fact := s.randomFact(b, f)
	worlds, holds := reference.Split(b, fact.Args).Worlds, 0
	for _, w := range worlds {
		if s.semantics.WithDerived(w).Has(fact) {
			holds++
		}
	}
	got := must.Get(run.Ask(t.Context(), fact.String()))(t)
	if (got.Known == result.KnownTrue) != (holds == len(worlds)) || (got.Known == result.KnownFalse) != (holds == 0) {
		t.Errorf("got %+v, want %d of %d", got, holds, len(worlds))
	}
}

func TestUndoIsBounded(t *testing.T) {
	run := must.Get(load(t, "fluent P(x) action put(x) { del P(_) add P(x) } init P = {}").Start(t.Context(), upTo(0)))(t)
	for n := range MaxUndo + 5 {
		must.Get(run.Do(t.Context(), fmt.Sprintf("put(#%d)", n+1), nil, 0))(t)
	}
	for range MaxUndo {
		must.Get(run.Undo(t.Context()))(t)
	}
	if _, err := run.Undo(t.Context()); err == nil || !strings.Contains(err.Error(), "no step to undo") {
		t.Errorf("one undo too many gives %v", err)
	}
	if got := must.Get(run.Ask(t.Context(), "P = {#5}"))(t); got.Known != result.KnownTrue {
		t.Errorf("got %+v", got)
	}
}

func mustDo(t *testing.T, run *Run, actions ...string) {
	t.Helper()
	for _, action := range actions {
		if got := must.Get(run.Do(t.Context(), action, nil, 0))(t); got.Result != result.Done {
			t.Fatalf("%s: got %+v", action, got)
		}
	}
}

// runLimits force an engine, and allow the usual number of objects, since a request past that is an error.
func runLimits(engine limit.Engine, states int) limit.Limits {
	return limit.Limits{Engine: engine, MaxStates: states}.WithDefaults()
}

func anyRepresentation(random *rand.Rand, states int) limit.Limits {
	return runLimits([]limit.Engine{limit.BothEngines, limit.Factored}[random.IntN(2)], states)
}

// underway returns a run after a few random steps, and its belief by the plain semantics.
func (s *sample) underway(t *testing.T) (*Run, theory.Belief) {
	actions, want := s.wander(t)
	limits := anyRepresentation(s.random, 2000)
	if s.Theory.HasDerived() {
		limits.Engine = limit.BothEngines
	}
	run := must.Get(s.Start(t.Context(), limits))(t)
	mustDo(t, run, actions...)
	t.Log("after", actions)
	return run, want
}

func (r *Run) believed() theory.Belief {
	b := r.view.original(r.now.agent.Belief(r.now.state()))
	return theory.Belief{Names: b.Names, Worlds: slices.Collect(b.Each())}
}

func TestRunKeepsNoNameThatItHasDropped(t *testing.T) {
	const text = `fluent P(x) action put(x) { pre P = {}  add P(x) } action take(x) { pre P(x)  del P(x) }
fair forall x. take(x)  program main { loop { do put(_)  do take(_) } }  init P = {}`
	run := must.Get(must.Get(load(t, text).Under("main"))(t).Start(t.Context(), upTo(0)))(t)
	for n := range 50 {
		mustDo(t, run, fmt.Sprintf(`put("box %d")`, n))
		must.Get(run.Ask(t.Context(), fmt.Sprintf(`P("crate %d")`, n)))(t)
		if got, want := must.Get(run.Next(t.Context()))(t).Action, fmt.Sprintf(`take("box %d")`, n); got != want {
			t.Fatalf("got %s, want %s", got, want)
		} else {
			mustDo(t, run, got)
		}
	}
	if len(run.now.outside)+len(run.now.waiting) > 0 {
		t.Errorf("it keeps %v and %v", run.now.outside, run.now.waiting)
	}
	if got := must.Get(run.Undo(t.Context()))(t).Belief.Known; !slices.Equal(got, []string{`P("box 49")`}) {
		t.Errorf("undo gives %v", got)
	}
}

// expiring ends after it has been polled some times.
type expiring struct {
	context.Context
	cancel context.CancelFunc
	polls  *atomic.Int64
}

func (c expiring) Err() error {
	if c.polls.Add(-1) < 0 {
		c.cancel()
	}
	return c.Context.Err()
}

func TestRequestThatIsStoppedChangesNothing(t *testing.T) {
	t.Run("listed", func(t *testing.T) { stopRequests(t, limit.ExplicitOnly) })
	t.Run("factored", func(t *testing.T) { stopRequests(t, limit.Factored) })
}

func stopRequests(t *testing.T, engine limit.Engine) {
	const text = `fluent Secret(x), Lit  action peek(x) { senses Secret(x) }  hidden action toggle { either { add Lit } or { del Lit } }
program main { loop { do peek(_) } }  init count(Secret) = 2 & !Lit`
	run := must.Get(must.Get(load(t, text).Under("main"))(t).Start(t.Context(), runLimits(engine, 0)))(t)
	for _, request := range []func(context.Context) error{
		func(ctx context.Context) error { _, err := run.Do(ctx, `peek("a")=true`, nil, 0); return err },
		func(ctx context.Context) error { _, err := run.Tell(ctx, `Secret("b") | Secret("c")`); return err },
	} {
		before := must.Get(run.Save())(t)
		for polls := int64(0); ; polls++ {
			ctx := expiring{polls: new(atomic.Int64)}
			ctx.Context, ctx.cancel = context.WithCancel(t.Context())
			ctx.polls.Store(polls)
			err := request(ctx)
			if ctx.cancel(); err == nil && polls > 0 {
				break
			} else if after := must.Get(run.Save())(t); !slices.Equal(before, after) {
				t.Fatalf("after %d polls, %v leaves %s", polls, err, after)
			}
		}
	}
	if got := must.Get(run.Ask(t.Context(), `Secret = {"a", "b"} | Secret = {"a", "c"}`))(t); got.Known != result.KnownTrue {
		t.Errorf("got %+v", got)
	}
}
