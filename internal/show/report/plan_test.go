package report

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

func TestAPlanUnderAProgramReadsBackWithItsLines(t *testing.T) {
	then := func(node int) []result.Outcome { return []result.Outcome{{To: node}} }
	either := []result.Outcome{{Sensed: []bool{true}, To: 1}, {Sensed: []bool{false}, To: 2}}
	for _, outcomes := range [][]result.Outcome{then(1), either} {
		plan := &result.Plan{Header: result.Header{Program: "main"}}
		plan.SetPolicy([]result.PolicyNode{
			{Action: "look", Line: 7, Outcomes: outcomes}, {Action: "go(1)", Line: 12, Outcomes: then(2)}, {Action: result.End, Outcomes: then(3)}, {},
		})
		var text strings.Builder
		if err := Text(&text, plan, Style{}); err != nil {
			t.Fatal(err)
		}
		saved := must.Get(replay.Read(&source.File{Name: "test.plan", Text: text.String()}))(t)
		steps := func(p *result.Plan) (steps []result.PolicyNode) {
			for _, node := range p.AsPolicy() {
				steps = append(steps, result.PolicyNode{Action: node.Action, Line: node.Line})
			}
			return steps
		}
		if saved.Program != "main" || !reflect.DeepEqual(steps(saved.Plan), steps(plan)) {
			t.Errorf("%s\nreads as %v under %q", text.String(), steps(saved.Plan), saved.Program)
		}
	}
}

func printAndRead(t *testing.T, plan *result.Plan) (string, *replay.Saved) {
	t.Helper()
	var text strings.Builder
	if err := Text(&text, plan, Style{}); err != nil {
		t.Fatal(err)
	}
	saved, err := replay.Read(&source.File{Name: "test.plan", Text: text.String()})
	if err != nil {
		t.Fatalf("%s\n%v", text.String(), err)
	}
	return text.String(), saved
}

func TestTheClaimsOfAHeadingReadBack(t *testing.T) {
	seen, unseen := result.Header{Outcomes: result.OutcomesSeen}, result.Header{Outcomes: result.OutcomesUnseen}
	fork := func(to int) []result.PolicyNode {
		return []result.PolicyNode{{Action: "(a)", Outcomes: []result.Outcome{{When: []string{"(p)"}, To: 1}, {To: to}}}, {}}
	}
	one := []string{"(a)"}
	wait := []result.PolicyNode{{Events: []result.Move{{Action: "ring", Outcomes: []result.Outcome{{To: 1}}}}}, {}}
	for want, plan := range map[string]result.Plan{
		"; a plan of 1 step and cost 42, and none is cheaper":                 {Plan: one, Steps: 1, Cost: new(42.0), Optimal: true},
		"; a plan of 1 step and cost 0, not proved cheapest; outcomes are un": {Header: unseen, Plan: one, Steps: 1, Cost: new(0.0)},
		"cost 1234567.25, not proved cheapest: any costs at least 0.5; stop":  {Plan: one, Steps: 1, Cost: new(1234567.25), CostAtLeast: new(0.5)},
		"so the plan is empty; outcomes are seen":                             {Header: seen, Plan: []string{}},
		"a policy of at most 1 step and cost 3, not proved cheapest; outc":    {Header: seen, Policy: fork(1), Steps: 1, Cost: new(3.0)},
		"a strong cyclic policy":                                              {Header: seen, Policy: fork(0), Cyclic: true, StrongCyclic: true},
		"a strong cyclic policy of at most 1 step":                            {Policy: wait, Steps: 1, StrongCyclic: true},
		"a policy with cycles":                                                {Policy: fork(0), Cyclic: true},
		"known, not even by retrying; outcomes are seen":                      {Header: seen, Result: result.None, StrongCyclic: true},
		"known without retrying":                                              {Result: result.None, NeedsRetries: true},
	} {
		if plan.Result == "" {
			plan.Result = result.Planned
		}
		text, saved := printAndRead(t, &plan)
		claims := func(p *result.Plan) result.Plan {
			return result.Plan{Header: p.Header, Result: p.Result, Cost: p.Cost, Cyclic: p.Cyclic, StrongCyclic: p.StrongCyclic, NeedsRetries: p.NeedsRetries}
		}
		if first, _, _ := strings.Cut(text, "\n"); !strings.Contains(first, want) || !reflect.DeepEqual(claims(saved.Plan), claims(&plan)) ||
			plan.Outcomes != "" && saved.Outcomes != plan.Outcomes {
			t.Errorf("want %q, and got\n%s\nwhich reads as %+v", want, text, saved.Plan)
		}
	}
}

// randomPolicy has literals that are easily taken for sensed values, for actions or for the words around them.
func randomPolicy(random *rand.Rand, size int) []result.PolicyNode {
	literals := []string{"(p)", "(not (q a b))", "(r and done)", "Holding", "!Holding", "At(A, B)", "!At(A,B)", "Pos(A) = 3", "Pos != none", "otherwise"}
	policy := make([]result.PolicyNode, size+1)
	for i := range size {
		policy[i].Action = fmt.Sprintf("(act n%d)", i)
		for j := range 1 + random.IntN(3) {
			o := result.Outcome{To: i + 1}
			if j > 0 {
				o.To = random.IntN(size + 1)
			}
			for range random.IntN(4) {
				o.When = append(o.When, literals[random.IntN(len(literals))])
			}
			policy[i].Outcomes = append(policy[i].Outcomes, o)
		}
		if outcomes := policy[i].Outcomes; len(outcomes) > 1 && outcomes[0].When == nil {
			outcomes[0].When = literals[:1]
		}
	}
	return policy
}

func TestPoliciesWithLiteralsReadBack(t *testing.T) {
	for seed := range uint64(200) {
		size := 1 + int(seed%20)
		if seed == 0 {
			size = 10_000
		}
		plan := &result.Plan{StrongCyclic: true}
		plan.SetPolicy(randomPolicy(rand.New(rand.NewPCG(seed, 0)), size))
		text, saved := printAndRead(t, plan)
		outline := func(policy []result.PolicyNode) (lines []string) { // each node has an action of its own
			for _, node := range policy {
				for j, o := range node.Outcomes {
					if len(node.Outcomes) == 1 {
						o.When = nil
					}
					lines = append(lines, fmt.Sprintf("%s %d %q %v %s", node.Action, j, o.When, o.Observation(), policy[o.To].Action))
				}
			}
			slices.Sort(lines)
			return lines
		}
		if !slices.Equal(outline(saved.Plan.AsPolicy()), outline(plan.AsPolicy())) {
			t.Fatalf("seed %d: this reads back as another policy:\n%.2000s", seed, text)
		}
	}
}

func TestPlanDOT(t *testing.T) {
	plan := &result.Plan{StrongCyclic: true}
	plan.SetPolicy([]result.PolicyNode{
		{Action: `(say "a\b")`, Outcomes: []result.Outcome{{When: []string{"(p)", "(not (q))"}, To: 1}, {To: 0}}},
		{Action: "look", Outcomes: []result.Outcome{{Sensed: []bool{true}, To: 2}, {Sensed: []bool{false}, To: 3}}},
		{Events: []result.Move{{Action: "ring", Outcomes: []result.Outcome{{To: 3}}}}},
		{},
	})
	var text strings.Builder
	if err := PlanDOT(&text, plan); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		`n0 [label="(say \"a\\b\")\l", penwidth`, `n0 -> n1 [label="(p)\l(not (q))\l"]`, `n0 -> n0 [label="otherwise\l"]`,
		`n1 -> n3 [label="false\l"]`, `n2 [label="wait\l"]`, `n2 -> n3 [label="ring\l", style=dashed]`, `n3 [label="done\l"`,
	} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("there is no %s in\n%s", want, text.String())
		}
	}
}
