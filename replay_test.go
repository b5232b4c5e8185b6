package ken_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"ken.example/ken"
	"ken.example/ken/internal/show/report"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/randomtheory"
	"ken.example/ken/result"
)

func replayText(t *testing.T, subject replayer, text []byte) *result.Replay {
	t.Helper()
	saved := must.Get(ken.ParseSaved("saved", text))(t)
	return must.Get(subject.Replay(t.Context(), saved, ken.ReplayOptions{Limits: ken.Limits{MaxObjects: 6}}))(t)
}

// expectRefuted checks that a result is valid, and invalid after any one of the forgeries.
func expectRefuted[R any](t *testing.T, subject replayer, genuine *R, forgeries map[string]func(*R)) {
	t.Helper()
	text := must.Get(json.Marshal(genuine))(t)
	if got := replayText(t, subject, text); got.Answer() != result.True {
		t.Errorf("%s gives %+v", text, got.Items)
	}
	for name, forge := range forgeries {
		var forged R
		if err := json.Unmarshal(text, &forged); err != nil {
			t.Fatal(err)
		}
		forge(&forged)
		if got := replayText(t, subject, must.Get(json.Marshal(&forged))(t)); got.Answer() != result.False {
			t.Errorf("%T with forged %s gives %+v", genuine, name, got.Items)
		}
	}
}

func theoryOf(t *testing.T, text string) *ken.Theory {
	t.Helper()
	return must.Get(ken.Parse(t.Context(), "test.ken", []byte(text)))(t)
}

const twoDoors = `
fluent Left, Open, Warm
action look { senses Left }
action left { pre Left add Open }
action right { pre !Left add Open }
action heat { add Warm }
init unknown Left
init !Open & !Warm
goal Open
property sure: holds(Left)`

func TestForgedClaimsOnATheoryAreInvalid(t *testing.T) {
	doors := theoryOf(t, twoDoors)
	expectRefuted(t, doors, must.Get(doors.Check(t.Context(), ken.CheckOptions{}))(t), map[string]func(*result.Check){
		"worlds":         func(c *result.Check) { c.Initial.Worlds++ },
		"fewer worlds":   func(c *result.Check) { c.Initial.Worlds-- },
		"more worlds":    func(c *result.Check) { c.Initial.MoreWorlds = true },
		"differences":    func(c *result.Check) { c.Initial.Differ = []string{"Open"} },
		"unknowns":       func(c *result.Check) { c.Initial.Unknowns = true },
		"initial belief": func(c *result.Check) { c.Initial.Belief.Known = []string{"Warm"} },
		"omitted world":  func(c *result.Check) { c.Initial.Belief = &result.Belief{Known: []string{"Left"}, Omitted: 1} },
		"deciding world": func(c *result.Check) { c.Properties[0].Evidence.Nodes[0].Atoms[0].World = []string{"Left"} },
		"foreign world":  func(c *result.Check) { c.Properties[0].Evidence.Nodes[0].Atoms[0].World = []string{"Open"} },
		"atom":           func(c *result.Check) { c.Properties[0].Evidence.Nodes[0].Atoms[0].Formula = "holds(Open)" },
	})
	expectRefuted(t, doors, must.Get(doors.Plan(t.Context(), ken.PlanOptions{}))(t), map[string]func(*result.Plan){
		"steps":       func(p *result.Plan) { p.Steps = 0 },
		"lower bound": func(p *result.Plan) { p.Optimal, p.AtLeast = false, 3 },
		"belief":      func(p *result.Plan) { p.Evidence.Nodes[1].Belief.Known = []string{"Open"} },
		"path":        func(p *result.Plan) { p.Evidence.Nodes[1].Moves = nil },
		"result":      func(p *result.Plan) { p.Result = result.None },
		"optimality": func(p *result.Plan) {
			p.Policy = append(p.Policy, p.Policy[0])
			p.Policy[0] = result.PolicyNode{Action: "heat", Outcomes: []result.Outcome{{To: len(p.Policy) - 1}}}
			p.Steps, p.Evidence = 3, nil
		},
	})
	expectRefuted(t, doors, must.Get(doors.Graph(t.Context(), ken.GraphOptions{}))(t), map[string]func(*result.Graph){
		"worlds":      func(g *result.Graph) { g.Worlds++ },
		"states":      func(g *result.Graph) { g.States-- },
		"transitions": func(g *result.Graph) { g.Transitions++ },
		"lower bound": func(g *result.Graph) { g.Complete, g.States = false, g.States+1 },
	})
	expectRefuted(t, doors, must.Get(doors.Bounds(t.Context(), ken.Limits{}))(t), map[string]func(*result.Bounds){
		"bound":        func(b *result.Bounds) { b.Bounds["Open"] = 0 },
		"most":         func(b *result.Bounds) { b.Fluents[1].Most = 2 },
		"lower bound":  func(b *result.Bounds) { b.Complete, b.Fluents[1] = false, result.Bound{Fluent: "Open", Most: 2} },
		"completeness": func(b *result.Bounds) { b.Bounds, b.Fluents = map[string]int{}, b.Fluents[:1] },
		"fluent":       func(b *result.Bounds) { b.Bounds["Shut"] = 1 },
	})
	party := theoryOf(t, "fluent In(x)\naction invite(x) { add In(x) }\ninit In = {}")
	expectRefuted(t, party, must.Get(party.Bounds(t.Context(), ken.Limits{MaxObjects: 3}))(t), map[string]func(*result.Bounds){
		"tightness": func(b *result.Bounds) { b.Fluents[0].Tight = true },
		"trace":     func(b *result.Bounds) { b.Fluents[0].Growth.Nodes[1].Belief.Known = nil },
	})
}

func TestForgedClaimsOnABaseAreInvalid(t *testing.T) {
	base := func(text string) *ken.Base { return must.Get(ken.ParseBase("test.kb", []byte(text)))(t) }
	derive := func(b *ken.Base, cells int) *result.Derivation {
		return must.Get(b.Derive(t.Context(), ken.DeriveOptions{Cells: cells}))(t)
	}
	const chain = "A\nA -> B\nB -> C\ngoal C\n"
	for _, reasoner := range []string{"", "reasoner classical\n"} {
		b := base(reasoner + chain)
		expectRefuted(t, b, derive(b, 4), map[string]func(*result.Derivation){
			"steps":        func(d *result.Derivation) { d.Steps = 0 },
			"size":         func(d *result.Derivation) { d.Size++ },
			"overwrites":   func(d *result.Derivation) { d.Overwrites++ },
			"lower bound":  func(d *result.Derivation) { d.Optimal, d.AtLeast = false, d.Steps+1 },
			"least memory": func(d *result.Derivation) { d.CellsAtLeast = 4 },
			"optimality": func(d *result.Derivation) {
				d.Derivation = append(d.Derivation[:1:1], d.Derivation...)
				d.Steps, d.Size = d.Steps+1, d.Size+1
			},
		})
		expectRefuted(t, b, derive(b, 1), map[string]func(*result.Derivation){
			"cells":        func(d *result.Derivation) { d.Cells = 3 },
			"least memory": func(d *result.Derivation) { d.CellsAtLeast = 4 },
			"entailment":   func(d *result.Derivation) { d.Missing = &result.Missing{} },
			"reason":       func(d *result.Derivation) { d.Reason = "the goal does not follow, with any amount of memory" },
		})
		expectRefuted(t, b, must.Get(b.Tradeoff(t.Context(), ken.TradeoffOptions{}))(t), map[string]func(*result.Tradeoff){
			"point":        func(c *result.Tradeoff) { c.Complete, c.Curve[0].Steps = false, c.Curve[0].Steps-1 },
			"optimality":   func(c *result.Tradeoff) { c.Complete, c.Curve[0].Steps = false, c.Curve[0].Steps+1 },
			"completeness": func(c *result.Tradeoff) { c.Curve = c.Curve[1:] },
			"least memory": func(c *result.Tradeoff) { c.CellsAtLeast = 4 },
			"least steps":  func(c *result.Tradeoff) { c.StepsAtLeast = 9 },
		})
		graph := must.Get(must.Get(b.WithCells(2))(t).Graph(t.Context(), ken.GraphOptions{}))(t)
		expectRefuted(t, b, graph, map[string]func(*result.Graph){"states": func(g *result.Graph) { g.States++ }})
	}
	rules, classical := base("D\nA -> C\ngoal C"), base("reasoner classical\nD\nA -> C\ngoal C")
	expectRefuted(t, rules, derive(rules, 0), map[string]func(*result.Derivation){
		"missing facts": func(d *result.Derivation) { d.Missing.Facts = []string{"D"} },
		"reasoner":      func(d *result.Derivation) { d.Classical = true },
	})
	expectRefuted(t, classical, derive(classical, 0), map[string]func(*result.Derivation){
		"model":         func(d *result.Derivation) { d.Missing.Countermodel = []string{"D", "A", "!C"} },
		"counter":       func(d *result.Derivation) { d.Missing.Countermodel = []string{"D", "A", "C"} },
		"partial model": func(d *result.Derivation) { d.Missing.Countermodel = []string{"!A", "!C"} },
	})
}

type planner interface {
	replayer
	Plan(context.Context, ken.PlanOptions) (*result.Plan, error)
}

// expectPrintedPlanReplays tries both forms of a policy, and returns all that was printed.
func expectPrintedPlanReplays(t *testing.T, subject planner, goal string) (printed string) {
	t.Helper()
	plan := must.Get(subject.Plan(t.Context(), ken.PlanOptions{Goal: goal, Limits: ken.Limits{MaxStates: 200, MaxObjects: 6}}))(t)
	if plan.Result == result.Unsettled {
		return ""
	}
	bare := *plan
	bare.Evidence = nil
	for _, plan := range []*result.Plan{plan, &bare} {
		var text bytes.Buffer
		if err := report.Text(&text, plan, report.Style{}); err != nil {
			t.Fatal(err)
		}
		got := replayText(t, subject, text.Bytes())
		if got.Answer() != result.True || got.Goal != goal || (got.Items[0].Name == "policy") != (plan.Policy != nil) {
			t.Errorf("%s gives %+v", &text, got)
		}
		if printed += text.String(); plan.Policy == nil {
			break
		}
	}
	return printed
}

func TestPrintedPlansReplay(t *testing.T) {
	for _, name := range []string{"dark", "fuses", "shelf", "cables"} {
		expectPrintedPlanReplays(t, must.Get(ken.LoadTask(t.Context(), "examples/"+name+"-domain.pddl", "examples/"+name+"-problem.pddl"))(t), "")
	}
	for _, example := range ken.Examples() {
		if strings.HasSuffix(example.Name, ".ken") && strings.Contains(example.Text, "\ngoal ") {
			expectPrintedPlanReplays(t, theoryOf(t, example.Text), "")
		}
	}
	expectPrintedPlanReplays(t, must.Get(ken.Load(t.Context(), "examples/bomb.ken"))(t), "Armed = {} // all\n& count(Wet) = 1")
	expectPrintedPlanReplays(t, theoryOf(t, twoDoors), "Warm")

	// Both branches come to hold one object, under different names.
	printed := expectPrintedPlanReplays(t, theoryOf(t, `
fluent Heads, A(x), B(x), Held(x), Done
action pick(x, y) { pre x != y & A = {} & Held = {} add A(x) add B(y) senses Heads }
action first(x) { pre A(x) & Heads add Held(x) del A(_) del B(_) del Heads }
action second(x) { pre B(x) & !Heads add Held(x) del A(_) del B(_) }
action finish(x) { pre Held(x) add Done }
init unknown Heads
init A = {} & B = {} & Held = {} & !Done
goal Done`), "")
	if strings.Count(printed, " in place of ") != 2 {
		t.Errorf("each form should have a renaming:\n%s", printed)
	}
}

func TestPrintedPlansOfRandomTheoriesReplay(t *testing.T) {
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			options := randomtheory.Options{Senses: true, Either: seed&1 != 0, FiniteSorts: seed&2 != 0}
			expectPrintedPlanReplays(t, theoryOf(t, randomtheory.Generate(rand.New(rand.NewPCG(seed, 1)), options).Text), "")
		})
	}
}
