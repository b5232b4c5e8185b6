package evidence_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"testing"

	"ken.example/ken/internal/graph/evidence"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

// rally is a position of a game in which two players hit a ball in turn, and count the hits modulo 3. Its key
// is just the count, so a loop in the graph has an odd length and swaps the players.
type rally struct {
	hits          byte
	hitter, other string
}

var serve = rally{hitter: "Ann", other: "Bob"}

func (r rally) hit() rally { return rally{hits: (r.hits + 1) % 3, hitter: r.other, other: r.hitter} }

func (r rally) Key() ([]byte, []string)                      { return []byte{r.hits}, []string{r.hitter, r.other} }
func (r rally) Belief() result.Belief                        { return result.Belief{Known: []string{fmt.Sprint(r.hits)}} }
func (rally) Witness(context.Context, int) ([]string, error) { return nil, nil }

// Moves begins with a move that makes no progress, which evidence has to pass over.
func (r rally) Moves(_ context.Context, try func(evidence.Move) bool) error {
	if !try(evidence.Move{Action: "wait", Outcomes: []evidence.Outcome{{To: r}}}) {
		try(evidence.Move{Action: r.hitter, Outcomes: []evidence.Outcome{{To: r.hit()}}})
	}
	return nil
}

// counts is the graph of the keys of a rally. Its one atom says that the count is 2.
type counts struct{}

func (counts) Roots(context.Context) ([][]byte, error) { return [][]byte{{0}}, nil }
func (counts) Atoms() int                              { return 1 }
func (counts) NewExpander() space.Expander             { return counts{} }

func (counts) Expand(_ context.Context, key []byte, out *space.Successors) error {
	out.Add(key, 0)
	out.Add([]byte{(key[0] + 1) % 3}, 0)
	return nil
}

func (counts) Label(_ context.Context, key []byte, atoms []property.Truth) error {
	atoms[0] = property.Definite(key[0] == 2)
	return nil
}

// explain returns the evidence for some operators applied to the atom.
func explain(t *testing.T, ops ...property.Op) (e *result.Evidence) {
	t.Helper()
	f := property.Apply(&property.Formula{Op: property.Atom, Text: "two"}, ops...)
	goal := &verify.Goal{Settled: func(ctx context.Context, s *verify.Settlement) (err error) {
		e, err = evidence.Build(ctx, s, f, []evidence.Position{serve}, evidence.Readable)
		return err
	}}
	goal.Checker = temporal.Compile(f)
	search := &verify.Search{Goals: []*verify.Goal{goal}, Open: func(context.Context) (space.System, error) { return counts{}, nil }}
	if err := verify.Run(t.Context(), []*verify.Search{search}, limit.Limits{}.WithDefaults()); err != nil {
		t.Fatal(err)
	}
	return e
}

func expect(t *testing.T, e *result.Evidence, kind result.EvidenceKind, actions ...string) {
	t.Helper()
	var got []string
	for _, n := range e.Nodes {
		for _, m := range n.Moves {
			got = append(got, m.Action)
		}
	}
	if e.Kind != kind || !slices.Equal(got, actions) {
		t.Fatalf("got a %s by %v, want a %s by %v", e.Kind, got, kind, actions)
	}
}

func TestATraceKeepsTheRealNames(t *testing.T) {
	e := explain(t, property.SomePath, property.Finally)
	expect(t, e, result.Trace, "Ann", "Bob")
	if atoms := e.Nodes[2].Atoms; len(atoms) != 1 || !atoms[0].Holds {
		t.Errorf("the trace ends with %+v", atoms)
	}
}

func TestALoopClosesUnderARenaming(t *testing.T) {
	e := explain(t, property.AllPaths, property.Globally, property.SomePath, property.Finally)
	var renamings []map[string]string
	for _, n := range e.Nodes {
		for _, m := range n.Moves {
			if to := m.Outcomes[0]; to.To == 0 && m.Action != "wait" {
				renamings = append(renamings, to.Renaming)
			}
		}
	}
	if len(renamings) != 1 || !maps.Equal(renamings[0], map[string]string{"Ann": "Bob", "Bob": "Ann"}) {
		t.Errorf("the hits that lead back to the start rename %v", renamings)
	}
}

func TestALassoRefutesAnEventuality(t *testing.T) {
	expect(t, explain(t, property.AllPaths, property.Finally), result.Lasso, "wait")
}

func TestFollowTakesOnlyRealMoves(t *testing.T) {
	expect(t, must.Get(evidence.Follow(t.Context(), serve, [][]byte{{1}, {1}, {2}}))(t), result.Trace, "Ann", "wait", "Bob")
	if e, err := evidence.Follow(t.Context(), serve, [][]byte{{2}}); err == nil {
		t.Errorf("a trace skips a hit: %+v", e)
	}
}

func TestADrawingMarksWhereItIsCutOff(t *testing.T) {
	d := evidence.Around(t.Context(), []evidence.Position{serve}, nil, nil, 2)
	if len(d.States) != 2 || !d.States[0].Initial || d.States[0].Open || len(d.States[0].Edges) != 2 || !d.States[1].Open {
		t.Errorf("got %+v", d.States)
	}
}
