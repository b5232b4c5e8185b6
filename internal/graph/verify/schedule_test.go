package verify_test

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"strings"
	"testing"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/limit"
)

// star leads from its root to so many dead ends, and calls its hook before it expands one of them.
type star struct {
	rays int
	hook func(context.Context) error
}

func (s star) Roots(context.Context) ([][]byte, error) { return [][]byte{{}}, nil }
func (s star) Atoms() int                              { return 1 }
func (s star) NewExpander() space.Expander             { return s }

func (s star) Label(_ context.Context, _ []byte, atoms []property.Truth) error {
	atoms[0] = property.Yes
	return nil
}

func (s star) Expand(ctx context.Context, key []byte, out *space.Successors) error {
	if len(key) > 0 && s.hook != nil {
		return s.hook(ctx)
	}
	for i := 0; i < s.rays && len(key) == 0; i++ {
		out.Add(binary.AppendUvarint(nil, uint64(i)), 0)
	}
	return nil
}

// invariant returns a search whose one goal takes the whole graph to settle.
func invariant(t *testing.T, team int, system star) (*verify.Search, *verify.Goal) {
	t.Helper()
	checker := temporal.Compile(property.Apply(&property.Formula{Op: property.Atom, Text: "p"}, property.AllPaths, property.Globally))
	goal := &verify.Goal{Checker: checker}
	return &verify.Search{Team: team, Goals: []*verify.Goal{goal}, Open: func(context.Context) (space.System, error) { return system, nil }}, goal
}

func run(t *testing.T, limits limit.Limits, searches ...*verify.Search) {
	t.Helper()
	if err := verify.Run(t.Context(), searches, limits.WithDefaults()); err != nil {
		t.Fatal(err)
	}
}

func TestAnEndlessStateStarvesNoOtherTeam(t *testing.T) {
	quick, settled := invariant(t, 1, star{rays: 3})
	slow, resumed := invariant(t, 0, star{rays: 3, hook: func(ctx context.Context) error {
		if settled.Verdict == property.Unknown {
			<-ctx.Done()
		}
		return ctx.Err()
	}})
	run(t, limit.Limits{}, slow, quick)
	if settled.Verdict != property.Yes || resumed.Verdict != property.Yes {
		t.Errorf("the verdicts are %v and %v", settled.Verdict, resumed.Verdict)
	}
}

func TestOneSearchRunsOutOfMemoryAlone(t *testing.T) {
	greedy, lost := invariant(t, 0, star{rays: 3, hook: func(ctx context.Context) error { return limit.Afford(ctx, 1<<40) }})
	modest, settled := invariant(t, 1, star{rays: 3})
	run(t, limit.Limits{Memory: 1 << 30}, greedy, modest)
	if !errors.Is(lost.Limit, limit.OutOfMemory(1<<30)) || settled.Verdict != property.Yes {
		t.Errorf("one ended with %v, and the other is %v", lost.Limit, settled.Verdict)
	}
}

func TestAStateWithTooManySuccessorsIsLeftUnexplored(t *testing.T) {
	search, goal := invariant(t, 0, star{rays: 1 << 20})
	run(t, limit.Limits{Memory: 256 << 20}, search)
	if !errors.Is(goal.Limit, space.ErrManyMoves) || goal.Stats.States != 1 {
		t.Errorf("it ended with %v, after %d states", goal.Limit, goal.Stats.States)
	}
}

func TestAPanicInAWorkerIsAnError(t *testing.T) {
	explorer, err := space.NewExplorer(t.Context(), star{5000, func(context.Context) error { panic("broken") }}, space.Options{Workers: 2})
	for err == nil && explorer.Stats().Queue > 0 {
		err = explorer.Step(t.Context(), math.MaxInt, math.MaxInt64)
	}
	if err == nil || !strings.Contains(err.Error(), "broken") {
		t.Errorf("got %v", err)
	}
}
