package space

import (
	"context"
	"encoding/binary"
	"errors"
	"reflect"
	"testing"
)

// labelled is a grid whose steps say where they begin. Only some have a trail.
type labelled struct {
	grid
	period int // of the patterns
}

func (l labelled) NewExpander() Expander { return l }

func (l labelled) step(key []byte, edge int) (Label, Trail) {
	x, y := binary.BigEndian.Uint16(key), binary.BigEndian.Uint16(key[2:])
	label := Label{Kind: Kind(edge / 2), Patterns: []int{int(x) % l.period, l.period + int(y)%l.period}[:1+edge%2]}
	if label.Kind == Event && x%2 == 0 {
		label.Unsure = label.Patterns[:1]
	}
	if (int(x)+edge)%3 == 0 || x+y < l.side/2 {
		return label, Trail{}
	}
	return label, Trail{Instances: []Instance{{Pattern: edge, Objects: []uint16{x % 5}, Unsure: y%2 == 0}}, Renaming: []uint16{Gone, y % 7}}
}

func (l labelled) Expand(ctx context.Context, key []byte, out *Successors) error {
	var plain Successors
	err := l.grid.Expand(ctx, key, &plain)
	for edge := range plain.Len() {
		label, trail := l.step(key, edge)
		out.Add(plain.Key(edge), 0)
		out.Follow(trail)
		out.Label(label)
	}
	return err
}

func TestEdgesKeepTheirLabelsAndTrails(t *testing.T) {
	system := labelled{grid: grid{side: 300}, period: 9}
	e, g := explore(t, system, Options{Workers: 3})
	for s := State(1); int(s) < g.States-1; s++ {
		_, marks := g.Edges(s)
		if len(marks) < 2 {
			t.Fatalf("state %d has lost a step that differs only in its label", s)
		}
		for edge, mark := range marks {
			if label, trail := system.step(e.Store().Key(s), edge); !reflect.DeepEqual(g.Label(mark), label) || !reflect.DeepEqual(g.Trail(s, edge), trail) {
				t.Fatalf("edge %d of state %d has %v and %v, want %v and %v", edge, s, g.Label(mark), g.Trail(s, edge), label, trail)
			}
		}
	}
	if used := g.UsedPatterns(20).Count(); used != 2*system.period {
		t.Errorf("%d patterns are used", used)
	}
}

// lateStart has many roots, of which only every eighth has a step.
type lateStart struct{ grid }

func (l lateStart) NewExpander() Expander { return l }

func (lateStart) Roots(context.Context) (keys [][]byte, _ error) {
	for x := range uint16(1000) {
		keys = append(keys, point(x, 0))
	}
	return keys, nil
}

func (lateStart) Expand(_ context.Context, key []byte, out *Successors) error {
	if x := binary.BigEndian.Uint16(key); x%8 == 7 {
		out.Add(key, 0)
		out.Follow(Trail{Renaming: []uint16{x}})
	}
	return nil
}

func TestDeadEndsMayComeBeforeTheFirstTrail(t *testing.T) {
	_, g := explore(t, lateStart{}, Options{Workers: 1})
	for x := 7; x < len(g.Roots); x += 8 {
		if got := g.Trail(g.Roots[x], 0).Renaming; len(got) != 1 || int(got[0]) != x {
			t.Errorf("root %d has the renaming %v", x, got)
		}
	}
}

func TestAStateWithALabelTooManyIsLeftUnexplored(t *testing.T) {
	e, g := explore(t, labelled{grid: grid{side: 100}, period: 100}, Options{})
	if g.Exact || !errors.Is(e.Stats().SkipReason, ErrManyLabels) {
		t.Errorf("exact is %v, for the reason %v", g.Exact, e.Stats().SkipReason)
	}
}
