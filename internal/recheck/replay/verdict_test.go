package replay_test

import (
	"testing"

	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

// verdictCheck judges evidence, given as JSON, for a verdict on a theory.
func verdictCheck(t *testing.T, text, formula string, holds bool) func(string) error {
	t.Helper()
	module, plain := load(t, text)
	p := must.Get(module.Property("p", formula))(t)
	return func(evidence string) error {
		e := decode[*result.Evidence](t, evidence)
		return replay.Verdict(t.Context(), e, must.Get(plain.Starts(p, e))(t), p.Formula, holds)
	}
}

const winningTrace = `{"starts": [0], "nodes": [
	{"belief": {"alternatives": [[], ["Heads"]]},
	 "atoms": [{"formula": "holds(Heads)", "holds": false, "world": []}],
	 "moves": [{"action": "look", "outcomes": [{"sensed": [true], "to": 1}]}]},
	{"belief": {"known": ["Heads"]}, "moves": [{"action": "call_heads", "outcomes": [{"to": 2}]}]},
	{"belief": {"known": ["Heads", "Won"]}, "atoms": [{"formula": "holds(Won)", "holds": true}]}]}`

func TestATraceShowsThatAStateIsReachable(t *testing.T) {
	const formula = "!holds(Heads) & EF holds(Won)"
	expectOnlyGenuine(t, winningTrace, verdictCheck(t, coin, formula, true), []forgery{
		{`"starts": [0]`, `"starts": []`, "no start"},
		{`"starts": [0]`, `"starts": [1]`, "does not start from the initial belief"},
		{`[[], ["Heads"]]`, `[["Heads"]]`, "does not start from the initial belief"},
		{`"sensed": [true]`, `"sensed": [false]`, "look does not lead to"},
		{`"to": 2`, `"to": 3`, "call_heads does not lead to"},
		{`["Heads", "Won"]`, `["Won"]`, "call_heads does not lead to"},
		{`"call_heads"`, `"call_tails"`, "not known to be executable"},
		{`"call_heads"`, `"cheat"`, "not an action"},
		{`"look"`, `"look=true"`, "picks an outcome"},
		{`"holds": true`, `"holds": false`, "holds(Won) is not false"},
		{`"holds(Won)"`, `"holds(Lost)"`, "no atom of the property"},
		{`"world": []`, `"world": ["Heads"]`, "the world that it names"},
		{`{"action": "call_heads", "outcomes": [{"to": 2}]}`, ``, "do not show that the property is true"},
	})
	expect(t, verdictCheck(t, coin, formula, false)(winningTrace), "do not show that the property is false")
}

func TestALassoMustClose(t *testing.T) {
	const lasso = `{"starts": [0], "nodes": [
		{"belief": {"alternatives": [[], ["Heads"]]}, "moves": [{"action": "look", "outcomes": [{"sensed": [false], "to": 1}]}]},
		{"belief": {}, "moves": [{"action": "look", "outcomes": [{"sensed": [false], "to": 1}]}]}]}`
	expectOnlyGenuine(t, lasso, verdictCheck(t, coin, "AF holds(Won)", false), []forgery{
		{`"to": 1}]}]}]}`, `"to": 0}]}]}]}`, "look does not lead to"},
		{`{}, "moves": [{"action": "look", "outcomes": [{"sensed": [false], "to": 1}]}]`, `{}, "stays": 1`, "do not show"},
		{`{}, "moves"`, `{}, "stays": 0, "moves"`, "changes at a dead end"},
	})
}

func TestOmittedWorldsCannotMakeTwoBeliefsOne(t *testing.T) {
	const lasso = `{"starts": [0], "nodes": [
		{"belief": {"alternatives": [[]], "omitted": 1}, "moves": [{"action": "go", "outcomes": [{"to": 0}]}]}]}`
	const text = "fluent P, Q  init !Q & (P | !P)  action go "
	expect(t, verdictCheck(t, text, "EG holds(!Q)", true)(lasso), "")
	expect(t, verdictCheck(t, text+"{ when P { add Q } }", "EG holds(!Q)", true)(lasso), "does not lead to")
}

func TestAClaimAboutEveryMoveIsCheckedOnTheRealMoves(t *testing.T) {
	const start = `{"starts": [0], "nodes": [{"belief": {"alternatives": [[], ["Heads"]]}, "exhausts": ["-"]}]}`
	expectOnlyGenuine(t, start, verdictCheck(t, coin, "AX !holds(Won)", true), []forgery{{`["-"]`, `[]`, "do not show"}})
	expect(t, verdictCheck(t, coin+" action cheat { add Won }", "AX !holds(Won)", true)(start), "do not show")
}

func TestStepsReachOnlyTheNodesThatTheyLeadTo(t *testing.T) {
	const trace = `{"starts": [0], "nodes": [
		{"belief": {}, "moves": [{"action": "meet(#7)", "outcomes": [{"to": 1, "renaming": {"#7": "#1"}}]}]},
		{"belief": {"known": ["Met(#1)"], "names": ["#1"]}},
		{"belief": {"known": ["Met(#1)", "Met(#2)"], "names": ["#1", "#2"]}}]}`
	_, plain := load(t, "fluent Met(x) action meet(x) { add Met(x) } init Met = {}")
	expectOnlyGenuine(t, trace, func(text string) error {
		reached, err := plain.Steps(t.Context(), decode[*result.Evidence](t, text), true)
		if err == nil && len(reached) != 2 {
			t.Errorf("reached %v", reached)
		}
		return err
	}, []forgery{
		{`"#7": "#1"`, `"#7": "#2"`, "does not lead to"},
		{`"#7": "#1"`, `"#7": "?1"`, "does not lead to"},
		{`"to": 1`, `"to": 2`, "does not lead to"},
	})
}
