package evidence_test

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"testing"

	"ken.example/ken/internal/graph/evidence"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// table is a system that lists the steps of each state. It starts in state 0, and its one atom holds in state 1.
type table map[byte][]row

// row is a step with one outcome.
type row struct {
	action string
	space.Label
	to     byte
	sensed result.Observation
	trail  space.Trail
}

func (table) Roots(context.Context) ([][]byte, error) { return [][]byte{{0}}, nil }
func (table) Atoms() int                              { return 1 }
func (tb table) NewExpander() space.Expander          { return tb }

func (tb table) Expand(_ context.Context, key []byte, out *space.Successors) error {
	for _, r := range tb[key[0]] {
		out.Add([]byte{r.to}, 0)
		out.Follow(r.trail)
		out.Label(r.Label)
	}
	return nil
}

func (table) Label(_ context.Context, key []byte, atoms []property.Truth) error {
	atoms[0] = property.Definite(key[0] == 1)
	return nil
}

// seat is a position in a table, with the names of its objects.
type seat struct {
	table table
	state byte
	names []string
}

func (s seat) Key() ([]byte, []string) { return []byte{s.state}, s.names }
func (s seat) Belief() result.Belief {
	return result.Belief{Known: []string{strconv.Itoa(int(s.state))}}
}
func (seat) Witness(context.Context, int) ([]string, error) { return nil, nil }

// Moves goes through the rows backwards, so that the first step with the right target is not always the right step.
func (s seat) Moves(_ context.Context, try func(evidence.Move) bool) error {
	for _, r := range slices.Backward(s.table[s.state]) {
		to := seat{table: s.table, state: r.to, names: slices.Clone(s.names)}
		for object, number := range r.trail.Renaming {
			to.names[number] = s.names[object]
		}
		move := evidence.Move{Action: r.action, Label: r.Label, Outcomes: []evidence.Outcome{{Sensed: r.sensed, Trail: r.trail, To: to}}}
		if r.Kind == space.Choice {
			move.Chooses = &result.Binding{Quantifier: 3, Variable: "x", Object: r.action}
		}
		if try(move) {
			break
		}
	}
	return nil
}

var atGoal = &property.Formula{Op: property.Atom, Text: "goal"}

func (tb table) explain(t *testing.T, f *property.Formula, fairness ...temporal.Requirement) (e *result.Evidence, verdict property.Truth) {
	t.Helper()
	goal := &verify.Goal{Checker: temporal.CompileIn(f, temporal.Environment{Events: true, Fairness: fairness})}
	goal.Settled = func(ctx context.Context, s *verify.Settlement) (err error) {
		drawn := *s
		drawn.Drawn = 10
		e, err = evidence.Build(ctx, &drawn, f, []evidence.Position{seat{table: tb, names: []string{"Ann", "Bob"}}}, evidence.Readable)
		return err
	}
	search := &verify.Search{Goals: []*verify.Goal{goal}, Open: func(context.Context) (space.System, error) { return tb, nil }}
	if err := verify.Run(t.Context(), []*verify.Search{search}, limit.Limits{}.WithDefaults()); err != nil {
		t.Fatal(err)
	}
	return e, goal.Verdict
}

func anEvent(patterns ...int) space.Label { return space.Label{Kind: space.Event, Patterns: patterns} }

func TestAPolicyHasItsEventsAndMayWait(t *testing.T) {
	link := table{
		0: {{action: "send", to: 2}, {action: "pick", Label: space.Label{Kind: space.Choice, Patterns: []int{1}}, to: 3}},
		2: {{action: "lose", Label: anEvent(), to: 0}, {action: "deliver", Label: anEvent(0), to: 1, sensed: result.Observation{"7"}}},
	}
	ensure := property.Apply(atGoal, property.Ensure)
	e, _ := link.explain(t, ensure, temporal.Requirement{Strong: true, OfEvent: true})
	expect(t, e, result.Branching, "send", "lose", "deliver")
	sending, waiting := e.Nodes[0], e.Nodes[1]
	if sending.Moves[0].Event || !slices.Equal(sending.Exhausts, []string{result.AnyEvent}) {
		t.Errorf("sending is %+v", sending)
	}
	if !waiting.Moves[0].Event || !slices.Equal(waiting.Exhausts, []string{result.AnyStep}) || waiting.Stays == nil || *waiting.Stays != 1 ||
		!slices.Equal(waiting.Moves[1].Outcomes[0].Values, []string{"7"}) {
		t.Errorf("waiting is %+v", waiting)
	}
	if drawn := e.Drawing.States; len(drawn) != 3 || drawn[0].Edges[0].Event || !drawn[1].Edges[0].Event {
		t.Errorf("the drawing is %+v", drawn)
	}

	for _, tooWeak := range []temporal.Requirement{{OfEvent: true}, {Strong: true}} {
		if e, verdict := link.explain(t, ensure, tooWeak); verdict != property.No || e.Kind != result.WholeGraph {
			t.Errorf("under %+v the verdict is %v, by %+v", tooWeak, verdict, e)
		}
	}
}

// Only Ann's turn is starved, whichever seat she is in, so the policy has to follow her from one to the other.
func TestAPolicyFollowsAThreadByTheVeryTrails(t *testing.T) {
	serves := func(object uint16) space.Trail {
		return space.Trail{Instances: []space.Instance{{Objects: []uint16{object}}}, Renaming: []uint16{0, 1}}
	}
	seats := table{0: {
		{action: "serve first", Label: anEvent(), to: 1, trail: serves(0)},
		{action: "serve second", Label: anEvent(), to: 1, trail: serves(1)},
		{action: "swap", Label: anEvent(), to: 0, trail: space.Trail{Renaming: []uint16{1, 0}}},
		{action: "rest", Label: anEvent(), to: 0, trail: space.Trail{Renaming: []uint16{0, 1}}},
	}}
	e, _ := seats.explain(t, property.Apply(atGoal, property.Ensure), temporal.Requirement{OfEvent: true, PerObject: true})
	turn := []string{"serve first", "serve second", "swap", "rest"}
	expect(t, e, result.Branching, slices.Concat(turn, turn)...)
	swapped := e.Nodes[0].Moves[2].Outcomes[0].To
	if back := e.Nodes[swapped].Moves[2].Outcomes[0]; swapped == 0 || back.To != 0 || len(back.Renaming) > 0 {
		t.Errorf("a swap leads to node %d, and another to %+v", swapped, back)
	}
	if served := e.Nodes[swapped].Moves[0].Outcomes[0]; !maps.Equal(served.Renaming, map[string]string{"Ann": "Bob", "Bob": "Ann"}) {
		t.Errorf("after a swap, the goal is reached by %+v", served)
	}
}

func TestAStepHasTheLabelThatDoesAsksFor(t *testing.T) {
	twins := table{0: {{action: "walk", to: 1}, {action: "run", Label: space.Label{Patterns: []int{0}}, to: 1}, {action: "trot", Label: space.Label{Patterns: []int{0}}, to: 1}}}
	runs := &property.Formula{Op: property.Does, Text: "run"}
	e, _ := twins.explain(t, property.Apply(runs, property.SomePath, property.Not))
	expect(t, e, result.Trace, "walk")
}

func TestAQuantifierExhaustsItsChoices(t *testing.T) {
	pin := space.Label{Kind: space.Choice, Patterns: []int{0}}
	choices := table{0: {{action: "Ann", Label: pin, to: 1}, {action: "go", to: 1}}}
	e, _ := choices.explain(t, &property.Formula{Op: property.ForAll, Text: "x: Player", Left: atGoal})
	expect(t, e, result.Trace, "Ann")
	if n := e.Nodes[0]; n.Moves[0].Chooses == nil || !slices.Equal(n.Exhausts, []string{result.AnyChoice(3)}) {
		t.Errorf("got %+v", n)
	}
	if edges := e.Drawing.States[0].Edges; len(edges) != 2 || edges[0].Choice || !edges[1].Choice {
		t.Errorf("the drawing has %+v", edges)
	}
}
