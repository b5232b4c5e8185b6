package agent

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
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

// askAtom asks about a random fact over constants, the belief's names and new ones.
func (s *sample) askAtom(t *testing.T, run *Run, b theory.Belief, f *theory.Fluent) {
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
	worlds, holds := reference.Split(b, fact.Args).Worlds, 0
	for _, w := range worlds {
		if slices.ContainsFunc(w, func(g theory.Fact) bool { return g.Compare(fact) == 0 }) {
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
