package planner_test

import (
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/ask/planner"
	"ken.example/ken/internal/explicit/initial"
	"ken.example/ken/internal/lang/resolve"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

// notation has no literals or costs, which these tests do not need.
type notation struct {
	planner.Notation
	module *resolve.Module
}

func (notation) Spell(name string, args []theory.Object) string { return theory.Call(name, args) }

func (n notation) Move(text string) (theory.Move, []theory.Object, error) { return n.module.Step(text) }

func problem(t *testing.T, text string) *planner.Problem {
	t.Helper()
	module := must.Get(resolve.Theory(&source.File{Name: "test.ken", Text: text}))(t)
	return &planner.Problem{Theory: module.Theory, Goal: module.Theory.Goal, Notation: notation{module: module}}
}

// listed is problem with the initial worlds at hand.
func listed(t *testing.T, text string) *planner.Problem {
	t.Helper()
	p := problem(t, text)
	p.Worlds = must.Get(initial.Analyse(t.Context(), p.Theory))(t).Worlds
	return p
}

func solve(t *testing.T, p *planner.Problem) *result.Plan {
	t.Helper()
	plan := new(result.Plan)
	if err := p.Solve(t.Context(), plan, true, limit.Limits{}.WithDefaults()); err != nil {
		t.Fatal(err)
	}
	return plan
}

func TestShortestPlansWithNumbers(t *testing.T) {
	const noPlan = -1
	for name, c := range map[string]struct {
		text  string
		steps int
	}{
		"jugs": {`
			sort Jug = {Small, Large}
			rigid Size(j: Jug): 0..5
			fluent Level(j: Jug): 0..5
			def Poured(a, b) := min(Level(a), Size(b) - Level(b))
			action fill(j: Jug) { Level(j) := Size(j) }
			action empty(j: Jug) { Level(j) := 0 }
			action pour(a: Jug, b: Jug) { pre a != b  Level(a) := Level(a) - Poured(a, b)  Level(b) := Level(b) + Poured(a, b) }
			init Size = {(Small, 3), (Large, 5)} & forall j. Level(j) = 0
			goal Level(Large) = 4`, 6},
		"a wall tells a blind robot where it is": {`
			fluent X: -20..20
			action left { X := max(X - 1, -20) }
			action right { X := min(X + 1, 20) }
			init X <= -15
			goal X = -18`, 5 + 2},
		"a step that misfires in one world is no move": {`
			fluent X: 0..3
			action up { X := X + 2 }
			init X = 0 | X = 2
			goal X > 1`, noPlan},
		"whichever is taken": {`
			fluent Full(i: 1..4), Taken: 0..4
			action take { either i where Full(i) { del Full(i)  Taken := Taken + 1 } }
			init count(Full) <= 3 & Taken = 0
			goal Full = {}`, 3},
		"a sum": {`
			fluent Coins(i: 1..12): 0..2
			action fill(i: 1..12) { Coins(i) := 2 }
			init forall i. Coins(i) > 0
			goal sum(i. Coins(i)) >= 14`, 2},
	} {
		t.Run(name, func(t *testing.T) {
			plan := solve(t, problem(t, c.text))
			if c.steps == noPlan && plan.Result != result.None || c.steps != noPlan && (plan.Steps != c.steps || !plan.Optimal) {
				t.Errorf("got %+v, want %d steps", plan, c.steps)
			}
		})
	}
}

func TestAPolicyBranchesOnASensedTerm(t *testing.T) {
	p := problem(t, `
		fluent Code: -1..1?, Open
		action read { senses Code }
		action dial(n: -1..1) { pre Code = n  add Open }
		action push { pre Code = none  add Open }
		init unknown Code & !Open
		goal Open`)
	policy := solve(t, p).Policy
	var branches []string
	for _, o := range policy[0].Outcomes {
		branches = append(branches, o.Observation().After(policy[0].Action)+" "+policy[o.To].Action)
	}
	if want := []string{"read=-1 dial(-1)", "read=0 dial(0)", "read=1 dial(1)", "read=none push"}; !slices.Equal(branches, want) {
		t.Fatalf("got %q, want %q", branches, want)
	}
	for value, want := range map[string]string{"0": "no branch follows read=-1", "Nobody": "read=Nobody is not an outcome here"} {
		policy[0].Outcomes[0] = result.Outcome{Values: []string{value}, To: policy[0].Outcomes[1].To}
		if err := p.Check(t.Context(), &result.Plan{Policy: policy}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want %q", err, want)
		}
	}
}

func TestALargeDecisionTreeIsProvedOrRefuted(t *testing.T) {
	p := listed(t, `
		rigid Secret: 1..200
		fluent Won
		action below(n: 1..200) { senses Secret < n }
		action say(n: 1..200) { when Secret = n { add Won } else { del Won } }
		init unknown Secret & !Won
		goal Won`)
	plan := solve(t, p)
	if plan.Steps != 9 || !plan.Optimal {
		t.Fatalf("got %d steps, optimal %v; want 8 questions and the answer", plan.Steps, plan.Optimal)
	}
	plan.Policy[slices.IndexFunc(plan.Policy, func(n result.PolicyNode) bool { return n.Action == "say(137)" })].Action = "say(138)"
	if err := p.Check(t.Context(), plan); err == nil || !strings.Contains(err.Error(), "Secret = 137") {
		t.Errorf("got error %v, want the world in which the policy fails", err)
	}
}

// Counting cannot see that each test finds out about just one bottle.
func TestALimitLeavesTheBestPolicyAndABound(t *testing.T) {
	p := listed(t, `
		sort Bottle = 1..30
		rigid Poisoned: Bottle
		fluent Won
		action taste(b) { pre b > 0  senses Poisoned = b }
		action discard(b) { pre Poisoned = b  add Won }
		init unknown Poisoned & !Won
		goal Won`)
	plan := new(result.Plan)
	if err := p.Solve(t.Context(), plan, true, limit.Limits{MaxStates: 2000}.WithDefaults()); err != nil {
		t.Fatal(err)
	}
	if plan.Steps != 30 || plan.Optimal || plan.AtLeast < 6 || plan.AtLeast >= 30 || plan.Reason != "more than 2000 states" {
		t.Errorf("got %d steps, optimal %v, at least %d: %s", plan.Steps, plan.Optimal, plan.AtLeast, plan.Reason)
	}
}

// The most informative questions are of no use here, and make a tree with a leaf for each world.
func TestALimitOnListedWorldsLeavesTheSearchOnDiagrams(t *testing.T) {
	p := listed(t, `
		rigid Bit(b: 1..12)
		fluent Won
		action look(b) { senses Bit(b) }
		action say(x: 0..1, y: 0..1) { pre (x = 1 <=> Bit(11)) & (y = 1 <=> Bit(12))  add Won }
		init unknown Bit & !Won
		goal Won`)
	plan := new(result.Plan)
	if err := p.Solve(t.Context(), plan, false, limit.Limits{MaxStates: 2000}.WithDefaults()); err != nil {
		t.Fatal(err)
	}
	if plan.Result != result.Planned {
		t.Errorf("got %s: %s", plan.Result, plan.Reason)
	}
}

func TestWithNothingToCountTheLeastDepthIsLeftToTheGraph(t *testing.T) {
	plan := solve(t, listed(t, `
		fluent Lit
		action look { senses Lit }
		action light { pre !Lit  add Lit }
		init unknown Lit
		goal Lit`))
	if plan.Steps != 2 || plan.Optimal || plan.AtLeast != 0 {
		t.Errorf("got %d steps, optimal %v, at least %d; want a policy with no bound", plan.Steps, plan.Optimal, plan.AtLeast)
	}
}
