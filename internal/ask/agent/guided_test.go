package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/symbolic"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

// byHand makes witnesses for a formula from lists of steps.
type byHand struct {
	*question
	problem *ground.Problem
	limits  limit.Limits
}

func newByHand(t *testing.T, text, formula string) *byHand {
	t.Helper()
	m := load(t, text)
	p := must.Get(m.Property("p", formula))(t)
	q := m.newGroup(m.Theory.AllFluents(), p.Offline, upTo(0)).ask(p)
	worlds := func(ctx context.Context, yield func(theory.World) bool) error {
		return m.init.Worlds(ctx, q.kept, yield)
	}
	problem := &ground.Problem{Theory: m.Theory, Kept: q.kept, Actions: m.Theory.Actions, Patterns: q.patterns, Worlds: worlds}
	return &byHand{question: q, problem: problem, limits: upTo(0)}
}

func (h *byHand) move(t *testing.T, text string) theory.Move {
	t.Helper()
	move, _, err := h.Step(text)
	if err != nil {
		t.Fatal(err)
	}
	return move
}

// path returns the witness that takes some steps from the first initial world.
func (h *byHand) path(t *testing.T, steps ...string) *symbolic.Witness {
	t.Helper()
	plain := must.Get(reference.New(h.Theory, h.kept))(t)
	b := reference.Starts(must.Get(plain.Initial(t.Context()))(t), true)[0]
	w := &symbolic.Witness{Visits: []symbolic.Visit{{World: b.Worlds[0]}}}
	for i, step := range steps {
		move := h.move(t, step)
		outcomes, refusal, err := plain.Do(b, move)
		if refusal != nil || err != nil {
			t.Fatal(step, refusal, err)
		}
		b, w.Visits[i].Moves = outcomes[0].Belief, []theory.Move{move}
		w.Visits = append(w.Visits, symbolic.Visit{World: b.Worlds[0]})
	}
	return w
}

// claimLast claims that the operand of an AG holds in all the visits but the last.
func (h *byHand) claimLast(w *symbolic.Witness) *symbolic.Witness {
	w.Claimed = []*property.Formula{h.formula.Left.Left}
	for i := range w.Visits {
		w.Visits[i].Claims = []bool{i < len(w.Visits)-1}
	}
	return w
}

// replayed returns the evidence of a witness, once it has passed its replay.
func (h *byHand) replayed(t *testing.T, w *symbolic.Witness, holds bool) *result.Evidence {
	t.Helper()
	e := must.Get(h.explainWitness(t.Context(), h.problem, w, h.formula, holds, h.limits))(t)
	if len(e.Nodes) > 0 {
		if err := replayVerdict(t.Context(), must.Get(h.plainSemantics(t.Context()))(t), h.property, e, holds); err != nil {
			t.Fatal(err)
		}
	}
	return e
}

func actionsOf(e *result.Evidence) (actions []string) {
	for _, n := range e.Nodes {
		for _, m := range n.Moves {
			actions = append(actions, m.Action)
		}
	}
	return actions
}

const pile = `sort Item
fluent Top(x: Item), On(x: Item, y: Item), Sealed
action start(x) { pre !Top(_) add Top(x) }
action stack(x, y) { pre Top(y) & !Top(x) & !On(_, x) del Top(y) add Top(x) add On(x, y) }
action seal { pre Top(_) & !Sealed add Sealed }
init Top = {} & On = {} & !Sealed
`

func TestWitnessIsFollowedUnderOtherNamesAndPastMaxObjects(t *testing.T) {
	h := newByHand(t, pile, "AG holds(count(x. On(x, _)) < 3)")
	h.limits.MaxObjects = 2
	w := h.path(t, "start(#7)", "stack(#5, #7)", "stack(#9, #5)", "stack(#1, #9)")
	got, want := actionsOf(h.replayed(t, w, false)), []string{"start(#1)", "stack(#2, #1)", "stack(#3, #2)", "stack(#4, #3)"}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestClaimOfAWitnessIsKeptUnlessFewStatesShowIt(t *testing.T) {
	h := newByHand(t, pile, "AG EF holds(!Sealed)")
	e := h.replayed(t, h.claimLast(h.path(t, "start(#1)", "seal")), false)
	if claims := e.Nodes[2].Claims; len(claims) != 1 || claims[0].Formula != "EF holds(!Sealed)" || claims[0].Holds {
		t.Errorf("got claims %v", claims)
	}

	h = newByHand(t, strings.Replace(pile, "pre Top(y)", "pre !Sealed & Top(y)", 1), "AG EF holds(!Sealed)")
	e = h.replayed(t, h.claimLast(h.path(t, "start(#1)", "seal")), false)
	if end := e.Nodes[2]; end.Claims != nil || end.Exhausts == nil {
		t.Errorf("the dead end is %+v", end)
	}
}

func TestWeakWitnessIsAFault(t *testing.T) {
	h := newByHand(t, pile, "AG holds(!Sealed)")
	impossible := h.path(t, "start(#1)", "seal")
	impossible.Visits[0].Moves = impossible.Visits[1].Moves
	for _, w := range []*symbolic.Witness{h.path(t, "start(#1)"), impossible} {
		if _, err := h.explainWitness(t.Context(), h.problem, w, h.formula, false, h.limits); !errors.Is(err, errWeakWitness) {
			t.Errorf("got %v", err)
		}
	}
}

func TestLoopOfAWitnessIsFairOnlyIfWhole(t *testing.T) {
	h := newByHand(t, `fluent Up, Over
action raise { pre !Up add Up }
action lower { pre Up del Up }
action end { pre Up add Over }
fair end
init !Up & !Over`, "EG holds(!Over)")
	w := h.path(t, "raise", "lower")
	if _, err := h.explainWitness(t.Context(), h.problem, w, h.formula, true, h.limits); !errors.Is(err, errWeakWitness) {
		t.Errorf("got %v", err)
	}
	w.Visits[0].Whole, w.Visits[1].Whole = true, true
	if e := h.replayed(t, w, true); e.Kind != result.Lasso {
		t.Errorf("got %+v", e)
	}
}

func TestWithoutAWitnessOnlyATinyGraphIsShown(t *testing.T) {
	for formula, want := range map[string]result.EvidenceKind{"AX holds(Top(_))": result.Trace, "AG holds(Sealed -> Top(_))": result.WholeGraph} {
		h := newByHand(t, pile, formula)
		h.limits.Drawn = 3
		if e := h.replayed(t, nil, true); e.Kind != want || e.Drawing == nil {
			t.Errorf("%s has %+v", formula, e)
		}
	}
}

func TestOfflineWitnessNeedsOnlyItsOwnStart(t *testing.T) {
	var members []string
	for i := range 40 {
		members = append(members, fmt.Sprint("B", i))
	}
	h := newByHand(t, "sort Bit = {"+strings.Join(members, ", ")+"}\nfluent Set(b: Bit)\naction set(b) { add Set(b) }\ninit count(b. Set(b)) <= 39", "AG holds(!Set(B0))")
	h.offline = true
	w := &symbolic.Witness{Visits: []symbolic.Visit{{Moves: []theory.Move{h.move(t, "set(B0)")}}}}
	e := must.Get(h.explainWitness(t.Context(), h.problem, w, h.formula, false, h.limits))(t)
	if got := actionsOf(e); !slices.Equal(got, []string{"set(B0)"}) {
		t.Errorf("got %v", got)
	}
}
