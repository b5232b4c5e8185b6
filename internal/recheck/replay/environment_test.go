package replay_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/show/report"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

// link may lose what is sent. Each test adds its fairness.
const link = `
fluent InFlight, Delivered
action send { pre !InFlight  add InFlight }
exogenous action lose { pre InFlight  del InFlight }
exogenous action deliver { pre InFlight  del InFlight  add Delivered }
init !InFlight & !Delivered
`

const losing = `{"kind": "lasso", "starts": [0], "nodes": [
	{"belief": {}, "moves": [{"action": "send", "outcomes": [{"to": 1}]}]},
	{"belief": {"known": ["InFlight"]}, "moves": [{"action": "lose", "event": true, "outcomes": [{"to": 0}]}]}]}`

func TestALassoMustBeFair(t *testing.T) {
	const formula = "AF holds(Delivered)"
	expectOnlyGenuine(t, losing, verdictCheck(t, link+"fair deliver", formula, false), []forgery{
		{`"event": true, `, ``, "whether lose is an event"},
		{`"send"`, `"lose"`, "lose is possible in no world"},
		{`"moves": [{"action": "lose", "event": true, "outcomes": [{"to": 0}]}]`, `"stays": 1`, "do not show"},
	})
	expect(t, verdictCheck(t, link+"strongly fair deliver", formula, false)(losing), "do not show")
	onlyEvents := strings.Replace(link, "action send", "exogenous action send", 1) + "action rest"
	expect(t, verdictCheck(t, onlyEvents, formula, false)(strings.Replace(losing, `"send"`, `"send", "event": true`, 1)), "do not show")
}

func TestAPathStaysBesideEventsOnlyIfThereIsNoMove(t *testing.T) {
	const waiting = `{"starts": [0], "nodes": [
		{"belief": {}, "moves": [{"action": "send", "outcomes": [{"to": 1}]}]}, {"belief": {"known": ["InFlight"]}, "stays": 1}]}`
	expect(t, verdictCheck(t, link, "AF holds(Delivered)", false)(waiting), "")
	expect(t, verdictCheck(t, link+"action rest", "AF holds(Delivered)", false)(waiting), "do not show")
}

func TestAStrategyMustAnswerEveryEvent(t *testing.T) {
	const strategy = `{"starts": [0], "nodes": [
		{"belief": {}, "exhausts": ["(events)"], "moves": [{"action": "send", "outcomes": [{"to": 1}]}]},
		{"belief": {"known": ["InFlight"]}, "exhausts": ["(events)"], "stays": 1}]}`
	const formula = "ensure holds(Delivered)"
	expectOnlyGenuine(t, strategy, verdictCheck(t, link+"strongly fair deliver", formula, true), []forgery{
		{`"exhausts": ["(events)"], "stays"`, `"stays"`, "do not show"},
	})
	expect(t, verdictCheck(t, link+"fair deliver", formula, true)(strategy), "do not show")
}

const tasks = `
fluent Live(t), Set(t)
action flip(t) { pre Live(t)  when Set(t) { del Set(t) } else { add Set(t) } }
action pass(t, u) { pre Set(t) & Live(u) & t != u  del Set(t)  add Set(u) }
action start(t, u) { pre Live = {} & t != u  add Live(t)  add Live(u)  add Set(t) }
fair forall t. flip(t)
init Live = {} & Set = {}`

// turns flips the first task off and on, and then passes to the second.
const turns = `{"kind": "lasso", "starts": [0], "nodes": [
	{"belief": {}, "moves": [{"action": "start(#1, #2)", "outcomes": [{"to": 1}]}]},
	{"belief": {"known": ["Live(#1)", "Live(#2)", "Set(#1)"], "names": ["#1", "#2"]}, "moves": [{"action": "flip(#1)", "outcomes": [{"to": 2}]}]},
	{"belief": {"known": ["Live(#1)", "Live(#2)"], "names": ["#1", "#2"]},
	 "moves": [{"action": "flip(#2)", "outcomes": [{"to": 1, "renaming": {"#1": "#2", "#2": "#1"}}]}]}]}`

func TestALassoIsFollowedObjectByObject(t *testing.T) {
	expectOnlyGenuine(t, turns, verdictCheck(t, tasks, "EG holds(count(Set) < 2)", true), []forgery{
		{`"flip(#2)", "outcomes": [{"to": 1, "renaming": {"#1": "#2", "#2": "#1"}}]`, `"flip(#1)", "outcomes": [{"to": 1}]`, "do not show"},
	})
}

func TestAQuantifierKeepsItsObject(t *testing.T) {
	const text = "fluent Met(x) action meet(x) { pre Met = {}  add Met(x) } init Met = {}"
	const witness = `{"starts": [0], "nodes": [
		{"belief": {}, "moves": [{"action": "x = #4", "chooses": {"quantifier": 0, "variable": "x", "object": "#4"}, "outcomes": [{"to": 1}]}]},
		{"belief": {"names": ["#4"], "chosen": [{"quantifier": 0, "variable": "x", "object": "#4"}]},
		 "moves": [{"action": "meet(#4)", "outcomes": [{"to": 2}]}]},
		{"belief": {"known": ["Met(#4)"], "names": ["#4"], "chosen": [{"quantifier": 0, "variable": "x", "object": "#4"}]},
		 "atoms": [{"formula": "holds(Met(x))", "holds": true}]}]}`
	choice := func(object string) string {
		return fmt.Sprintf(`"x = %s", "chooses": {"quantifier": 0, "variable": "x", "object": %[1]q}`, object)
	}
	expectOnlyGenuine(t, witness, verdictCheck(t, text, "exists x. <meet(x)> holds(Met(x))", true), []forgery{
		{`"quantifier": 0`, `"quantifier": 1`, "no quantifier"},
		{`"x = #4"`, `"meet(#4)"`, "not the choice that it makes"},
		{choice("#4"), choice("?1"), "no named object"},
		{choice("#4"), choice("#5"), "does not lead to"},
		{`"meet(#4)"`, `"meet(#5)"`, "does not lead to"},
		{`["#4"], "chosen": [{"quantifier": 0, "variable": "x", "object": "#4"}]`, `["#4"]`, "does not lead to"},
	})
	forAll := verdictCheck(t, text, "forall x. <meet(x)> holds(Met(x))", true)
	expect(t, forAll(witness), "do not show")
	expect(t, forAll(strings.Replace(witness, `{"belief": {}, `, `{"belief": {}, "exhausts": ["(quantifier 0)"], `, 1)), "")
}

const door = `
fluent Caller: Object?, Greeted, Level: -2..2
action peep { senses Caller  Level := -1 }
action greet(x) { pre Caller = x  add Greeted }
init Caller != none & !Greeted & Level = 0`

func TestASensedNameStandsForAnyNewOne(t *testing.T) {
	const trace = `{"starts": [0], "nodes": [
		{"belief": {"known": ["Caller = ?1", "Level = 0"]}, "moves": [{"action": "peep", "outcomes": [{"values": ["#7"], "to": 1}]}]},
		{"belief": {"known": ["Caller = #7", "Level = -1"], "names": ["#7"]}}]}`
	expectOnlyGenuine(t, trace, verdictCheck(t, door, "EF holds(Level < 0)", true), []forgery{
		{`"values": ["#7"]`, `"values": ["#1"]`, "does not lead to"},
		{`"values": ["#7"]`, `"values": ["none"]`, "does not lead to"},
		{`Level = -1`, `Level = 1`, "does not lead to"},
		{`Level = -1`, `Level(-1)`, "does not lead to"},
	})
	module, plain := load(t, door)
	goal := must.Get(module.Sentence("Greeted"))(t)
	for plan, fault := range map[string]string{"peep greet(#1)": "", "peep=#7 greet(#7)": "", "peep=#7 greet(#1)": "not known", "peep=#7 peep=#8": "no world"} {
		expect(t, plain.Plan(t.Context(), strings.Fields(plan), goal), fault)
	}
}

func TestOfflineAnEitherBringsInAnyFreshName(t *testing.T) {
	const trace = `{"starts": [0], "nodes": [
		{"belief": {"known": ["Held(#1)"], "names": ["#1"]}, "moves": [{"action": "swap", "outcomes": [{"to": 1}]}]},
		{"belief": {"known": ["Held(#9)"], "names": ["#9"]}}]}`
	_, plain := load(t, "fluent Held(x) action swap { forall x { del Held(x) } either y where !Held(y) { add Held(y) } } init count(Held) = 1")
	expectOnlyGenuine(t, trace, func(text string) error {
		_, err := plain.Steps(t.Context(), decode[*result.Evidence](t, text), true)
		return err
	}, []forgery{{`["Held(#9)"], "names": ["#9"]`, `["Held(#1)"], "names": ["#1"]`, "does not lead to"}})
}

func TestAPlanAllowsNoEventUnlessItListsSome(t *testing.T) {
	module, plain := load(t, link+"action shout { add Delivered }")
	goal := must.Get(module.Sentence("Delivered"))(t)
	for plan, fault := range map[string]string{
		"shout":                  "",
		"send shout":             "step 2: the event lose can come before shout",
		"send lose send deliver": "",
		"send lose deliver":      "step 3: deliver is possible in no world",
	} {
		expect(t, plain.Plan(t.Context(), strings.Fields(plan), goal), fault)
	}
}

const retrying = `a policy with cycles, which no fair path stays in for ever
1:    send
      go to 2
2:    wait
      on lose: go to 1
      on deliver: done
`

func readPlan(t *testing.T, text string) *result.Plan {
	t.Helper()
	return must.Get(replay.Read(&source.File{Name: "test.plan", Text: text}))(t).Plan
}

func policyCheck(t *testing.T, text, goal string) func(string) error {
	t.Helper()
	module, plain := load(t, text)
	return func(policy string) error {
		return plain.Policy(t.Context(), readPlan(t, policy).Policy, must.Get(module.Sentence(goal))(t))
	}
}

func TestAPolicyMayLoopWhereNoFairPathDoes(t *testing.T) {
	expectOnlyGenuine(t, retrying, policyCheck(t, link+"strongly fair deliver", "Delivered"), []forgery{
		{"      on lose: go to 1\n", "", "step 2: no branch follows the event lose"},
		{"on lose: go to 1", "on lose: done", "the goal is not known"},
		{"on lose", "on send", "send is no event"},
		{"wait", "deliver\n done", "deliver is an event"},
	})
	expect(t, policyCheck(t, link+"fair deliver", "Delivered")(retrying), "for ever")
	expect(t, policyCheck(t, link+"strongly fair deliver action rest", "Delivered")(retrying), "it waits, but the agent has a move")
}

func TestABranchForAnImpossibleEventIsNeverTaken(t *testing.T) {
	check := policyCheck(t, link+"strongly fair deliver", "Delivered")
	expect(t, check(strings.Replace(retrying, "go to 2\n", "go to 2\n on lose: done\n", 1)), "")
}

func TestOnlyEventsOfTheTheoryExcuseACycle(t *testing.T) {
	check := policyCheck(t, "fluent Won  action idle  init !Won", "Won")
	expect(t, check("a policy with cycles\n 1: idle\n go to 1\n 2: wait\n on luck: done"), "has a cycle")
}

func TestAPolicyWithACycleHasNoLength(t *testing.T) {
	for claims, isValid := range map[string]bool{`"cyclic": true, "steps": 0`: true, `"steps": 0`: false, `"cyclic": true, "optimal": true`: false} {
		text := `{` + claims + `, "policy": [{"events": [{"action": "lose", "outcomes": [{"to": 0}]}]}]}`
		out := replay.NewReport("test.ken", must.Get(replay.Read(&source.File{Name: "test.json", Text: text}))(t))
		if out.Length(0); (len(out.Items) == 0) != isValid {
			t.Errorf("with %s, got %v", claims, out.Items)
		}
	}
}

func TestAPolicyMayHaveToRememberAnObject(t *testing.T) {
	const text = `fluent Live(t), Covered(t), Won
		action start(t, u) { pre Live = {} & t != u  add Live(t)  add Live(u) }
		action cover(t) { pre Live(t) & Covered = {}  add Covered(t) }
		action uncover(t) { pre Covered(t)  del Covered(t) }
		exogenous action hit(t) { pre Live(t) & !Covered(t)  add Won }
		exogenous action miss(t) { pre Live(t) }
		fair forall t. hit(t)
		init Live = {} & Covered = {} & !Won`
	expectOnlyGenuine(t, `a policy with cycles
		1: start(#1, #2)
		   go to 2
		2: cover(#2)
		   go to 3
		   on hit(#1): done
		   on miss(#1): go to 2
		3: uncover(#2)
		   go to 2 // the same one is covered next
		   on hit(#1): done
		   on miss(#1): go to 3`, policyCheck(t, text, "Won"), []forgery{
		{"go to 2 //", "go to 2, with #1 in place of #2 and #2 in place of #1 //", "for ever"},
		{"on miss(#1): go to 2", "on miss(#1): go to 2, with #1 in place of #2 and #2 in place of #1", "for ever"},
	})
}

func TestALongPolicyWithCyclesIsReplayed(t *testing.T) {
	const last = 2000
	text := fmt.Sprintf(`param Last = %d  fluent N: 0..Last  init N = 0  fair up
		exogenous action up { pre N < Last - 1  N := N + 1 }
		exogenous action slip { pre N = Last - 1  N := 0 }
		exogenous action finish { pre N = Last - 1  N := Last }
	`, last)
	var policy strings.Builder
	policy.WriteString("a policy with cycles\n")
	for n := range last - 1 {
		fmt.Fprintf(&policy, "%d: wait\n on up: go to %d\n", n, n+1)
	}
	fmt.Fprintf(&policy, "%d: wait\n on finish: done\n on slip: go to 0\n", last-1)
	expect(t, policyCheck(t, text+"strongly fair finish", "N = Last")(policy.String()), "")
	expect(t, policyCheck(t, text+"fair finish", "N = Last")(policy.String()), "for ever")
}

func TestAPrintedPolicyReadsBack(t *testing.T) {
	for _, text := range []string{retrying, `a policy of at most 3 steps, not proved shortest
1:    wait
      peep
      if peep=#1, go to 2; if peep=none, done
2:    wait
      done
      on ring(#2)=-1,true: go to 3, with #2 in place of #1
      on ring(#2)=0,false: done
3:    greet(#1)
      done
`, `a policy of at most 3 steps, not proved shortest
1:    weigh(A, B)
      if weigh(A, B)=0, done; if weigh(A, B)=1, go to 2
      on slip: go to 2
2:    take(A)
      done
`} {
		plan := readPlan(t, text)
		plan.Steps = 3
		var got strings.Builder
		if err := report.Text(&got, plan, report.Style{}); err != nil || got.String() != text {
			t.Errorf("got\n%s\nwant\n%s", got.String(), text)
		}
	}
}

func TestAPrintedPlanKeepsItsParams(t *testing.T) {
	plan := &result.Plan{Result: result.Planned, Plan: []string{"send"}, Steps: 1, Warnings: []result.Warning{{Message: "it misfires"}}}
	plan.Params = map[string]int{"Low": -1, "N": 3, "Top": 4}
	var text strings.Builder
	if err := report.Text(&text, plan, report.Style{}); err != nil {
		t.Fatal(err)
	}
	saved := must.Get(replay.Read(&source.File{Name: "test.plan", Text: text.String() + "; with luck, N = 9\n"}))(t)
	if !maps.Equal(saved.Params, plan.Params) || !slices.Equal(saved.Plan.Plan, plan.Plan) || !strings.Contains(text.String(), "it misfires") {
		t.Errorf("read %v with %v from\n%s", saved.Plan.Plan, saved.Params, text.String())
	}
}

func explained(t *testing.T, text string, p *theory.Property, evidence string) *result.Evidence {
	t.Helper()
	module, plain := load(t, text)
	if p == nil {
		p = module.Theory.WellDefined()
	}
	e := decode[*result.Evidence](t, evidence)
	if err := plain.Explain(t.Context(), p, e); err != nil {
		t.Fatal(err)
	}
	return e
}

func TestNotesSayHowALassoIsFair(t *testing.T) {
	const unsure = "fluent Tired action idle exogenous action nap { pre Tired } fair nap init unknown Tired"
	const idling = `{"kind": "lasso", "starts": [0], "nodes": [
		{"belief": {"alternatives": [[], ["Tired"]]}, "moves": [{"action": "idle", "outcomes": [{"to": 0}]}]}]}`
	const jobs = `fluent Offered(j)  init Offered = {}  strongly fair forall j. take(j)
		action offer(j) { pre Offered = {}  add Offered(j) }
		action withdraw(j) { pre Offered(j)  del Offered(j) }
		action take(j) { pre Offered(j)  del Offered(j) }`
	const offering = `{"kind": "lasso", "starts": [0], "nodes": [
		{"belief": {}, "moves": [{"action": "offer(#1)", "outcomes": [{"to": 1}]}]},
		{"belief": {"known": ["Offered(#1)"], "names": ["#1"]}, "moves": [{"action": "withdraw(#1)", "outcomes": [{"to": 0}]}]}]}`
	for _, c := range []struct{ text, lasso, want string }{
		{link + "action leave(p: 0..4) { pre Delivered } fair send, deliver fair forall p. leave(p)", losing,
			"fair: send is taken in the loop; deliver is not enabled after step 2; leave(0), leave(1), leave(2) and 2 more are never enabled in the loop"},
		{link + "action ring { pre Delivered } action knock(x) { pre Met(x) } fluent Met(x) init Met = {} fair ring fair forall x. knock(x)", losing,
			"fair: ring and knock(x) are never enabled in the loop"},
		{link + "strongly fair deliver", losing, ""},
		{jobs, offering, "fair: take(#1) is owed no longer after step 2, where its object leaves, and each turn takes a new one"},
		{tasks, turns, "fair: flip(#1) and flip(#2) are taken in the loop"},
		{unsure, idling, "fair: nap is never enabled in the loop\nnap is possible here but not known to be enabled, so fairness does not force it"},
	} {
		if got := strings.Join(explained(t, c.text, new(theory.Property), c.lasso).Notes, "\n"); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestANoteNamesTheMisfire(t *testing.T) {
	e := explained(t, "fluent Battery: 0..3 action charge { Battery := Battery + 2 } init Battery = 0", nil, `{"starts": [0], "nodes": [
		{"belief": {"known": ["Battery = 0"]}, "moves": [{"action": "charge", "outcomes": [{"to": 1}]}]}, {"belief": {"known": ["Battery = 2"]}}]}`)
	if len(e.Notes) != 1 || !strings.Contains(e.Notes[0], "charge would write 4 into Battery") {
		t.Errorf("the notes are %q", e.Notes)
	}
}

func TestTheHiddenActionsBehindAWorldFitWhatWasSensed(t *testing.T) {
	e := explained(t, `fluent At: 0..2, Wet
		hidden action drift { pre At < 2  At := At + 1 }
		hidden action rain { add Wet }
		action dry { senses Wet  del Wet }
		init At = 0 & !Wet`, new(theory.Property), `{"starts": [0], "nodes": [
		{"belief": {"alternatives": [["At = 0"], ["At = 1"], ["At = 2"], ["At = 0", "Wet"], ["At = 1", "Wet"], ["At = 2", "Wet"]]},
		 "moves": [{"action": "dry", "outcomes": [{"sensed": [true], "to": 1}]}]},
		{"belief": {"alternatives": [["At = 0"], ["At = 1"], ["At = 2"], ["At = 0", "Wet"], ["At = 1", "Wet"], ["At = 2", "Wet"]]},
		 "atoms": [{"formula": "holds(!Wet)", "holds": false, "world": ["At = 0", "Wet"]}]}]}`)
	if got, want := e.Nodes[1].Atoms[0].Unseen, []result.Unseen{{Node: 0, Action: "rain"}, {Node: 1, Action: "rain"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWhatIsSaidToBeEnabledMustBe(t *testing.T) {
	const start = `{"starts": [0], "nodes": [{"belief": {}, "atoms": [
		{"formula": "enabled send", "holds": true}, {"formula": "enabled lose", "holds": false}]}]}`
	expectOnlyGenuine(t, start, verdictCheck(t, link, "enabled send & !enabled lose", true), []forgery{
		{`"holds": true`, `"holds": false`, "enabled send is not false"},
		{`"holds": false`, `"holds": true`, "enabled lose is not true"},
		{`enabled lose`, `enabled deliver`, "no atom of the property"},
		{`"holds": true`, `"holds": true, "world": []`, "the world that it names"},
	})
}
