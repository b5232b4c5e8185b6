package agent

import (
	"context"
	"errors"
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

// symbolically checks the only property of a theory with the symbolic engine.
func symbolically(t *testing.T, m *Model) result.Property {
	t.Helper()
	limits := upTo(0)
	limits.Engine = limit.SymbolicOnly
	return must.Get(m.Check(t.Context(), m.Theory.Properties, limits))(t).Properties[0]
}

func TestOfflineCounterexampleNeedsOnlyItsOwnStart(t *testing.T) {
	s := &sample{Model: load(t, `sort Bit = 1..40
fluent Set(b: Bit), Done
action end { pre Set(1) & Set(40) add Done }
init unknown Set & !Done & !Set(2)
offline property never: AG holds(!Done)`)}
	p := symbolically(t, s.Model)
	if p.Evidence == nil || !slices.Equal(actionsOf(p.Evidence), []string{"end"}) {
		t.Fatalf("got %+v", p)
	}
	if got := s.replayed(t, &result.Check{Properties: []result.Property{p}}); got != result.True {
		t.Errorf("its replay gives %v", got)
	}
	for i := range p.Evidence.Nodes {
		p.Evidence.Nodes[i].Belief.Known = append(p.Evidence.Nodes[i].Belief.Known, "Set(2)")
	}
	if got := s.replayed(t, &result.Check{Properties: []result.Property{p}}); got != result.False {
		t.Errorf("from a world that is not initial, its replay gives %v", got)
	}
}

func TestWitnessOfEnsureWhereNoEventIsPossible(t *testing.T) {
	p := symbolically(t, load(t, `fluent Done, Armed
action end { add Done }
exogenous action undo { pre Armed del Done }
init !Done & !Armed
property can: ensure holds(Done)`))
	if p.Evidence == nil || !slices.Equal(actionsOf(p.Evidence), []string{"end"}) {
		t.Errorf("got %+v", p)
	}
}
