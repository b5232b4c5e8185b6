package replay_test

import (
	"strings"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

// under loads a theory, under its last program.
func under(t *testing.T, text string) (*theory.Theory, *replay.Theory) {
	t.Helper()
	module, plain := load(t, text)
	return module.Theory, plain.Under(module.Theory.Programs[len(module.Theory.Programs)-1])
}

// printed returns a check of the text of a plan or a policy, for the goal of a theory if it has one.
func printed(t *testing.T, text string) func(string) error {
	t.Helper()
	th, plain := under(t, text)
	goal := th.Goal
	if goal == nil {
		goal = theory.Bool(true)
	}
	return func(text string) error {
		plan := must.Get(replay.Read(&source.File{Name: "test.plan", Text: text}))(t).Plan
		if plan.Policy != nil {
			return plain.Policy(t.Context(), plan.Policy, goal)
		}
		return plain.Plan(t.Context(), plan.Plan, goal, plan.Lines...)
	}
}

// fork begins with a in three ways, two of them on one line.
const fork = `fluent Won
program main {
  choose { do a  do b } or { do a  do win  do b }
  or { do a  do c }
}
action a
action b
action c
action win { add Won }
init !Won
goal Won
property can_win of main: EF (done & holds(Won))`

func TestAPlanMustFollowItsProgramToTheEnd(t *testing.T) {
	expectOnlyGenuine(t, "a ; line 3\nwin\nb ; line 3\n", printed(t, fork), []forgery{
		{"a ; line 3", "a", ""},
		{"a ; line 3", "a ; line 5", "step 1: the program does not allow a at that line, but at line 3 or 4"},
		{"a ; line 3", "a ; line 4", "step 2: the program does not allow win here: it allows c at line 4"},
		{"b ; line 3", "c", "step 3: the program does not allow c here: it allows b at line 3"},
		{"b ; line 3", "", "it stops too soon, as the program cannot end here"},
		{"b ; line 3", "b\nb", "step 4: the program does not allow b here: it allows its ending"},
		{"win", "", "the goal is not known"},
	})
	_, plain := under(t, fork)
	expect(t, plain.Plan(t.Context(), []string{"a", "b"}, theory.Bool(true), 3), "it has 2 steps, and 1 line")
}

const callingPolicy = `a policy of at most 2 steps
1:    look        ; line 8
      if true, go to 2; if false, go to 3
2:    call_heads  ; line 8
      the program ends
      done
3:    call_tails
      done
; planned with --program main`

func TestWhatIsLeftIsChosenBeforeTheOutcome(t *testing.T) {
	late := printed(t, coin+"\nprogram main { do look  choose { do call_heads } or { do call_tails } }")
	expectOnlyGenuine(t, callingPolicy, late, []forgery{
		{"call_heads  ; line 8", "call_heads  ; line 7", "step 2: the program does not allow call_heads at that line"},
		{"call_heads  ; line 8\n", "", "step 2: the program cannot end here"},
		{"go to 3", "done", "it stops too soon"},
		{"the program ends", "the program ends\n look", "the program does not allow look here: it has ended"},
	})
	early := printed(t, coin+"\nprogram main { choose { do look  do call_heads } or { do look  do call_tails } }")
	expect(t, early(callingPolicy), "step 2: the program does not allow")

	saved := must.Get(replay.Read(&source.File{Name: "test.plan", Text: callingPolicy}))(t)
	if depth := must.Get(replay.Depth(saved.Plan.Policy))(t); depth != 2 || saved.Program != "main" || len(saved.Actions) != 3 {
		t.Errorf("depth %d, program %q, actions %v", depth, saved.Program, saved.Actions)
	}
}

const lossy = link + "strongly fair deliver\ngoal Delivered\n"

func TestAPolicyWithEventsMustEndItsProgramOnEveryFairPath(t *testing.T) {
	const policy = "a policy with cycles\n1: send\n go to 2\n2: wait\n on lose: go to 1\n on deliver: go to 3\n3: the program ends\n done\n"
	const retry = "program main { choose { do send  do send  test Delivered } or { while !Delivered { do send } } }"
	expectOnlyGenuine(t, policy, printed(t, lossy+retry), []forgery{
		{"on lose: go to 1", "on lose: go to 3", "the program cannot end here"},
		{"on deliver: go to 3", "on deliver: go to 1", "the program does not allow send here"},
	})
	expect(t, printed(t, strings.Replace(lossy, "strongly", "", 1)+retry)(policy), "never reach the goal")
	expect(t, printed(t, lossy+"program main { repeat { do send } }")(policy), "it waits, but the agent has a move")
}

func TestEventsGoOnAroundTheEnding(t *testing.T) {
	check := printed(t, strings.Replace(lossy, "exogenous action lose", "//", 1)+"program main { do send }")
	expect(t, check("send"), "the event deliver can come before the program ends")
	expect(t, check("send\ndeliver"), "")
	expect(t, check("a policy of at most 2 steps\n1: send\n go to 2\n2: the program ends\n go to 3\n on deliver: done\n3: wait\n on deliver: done"), "")
}

const guests = `fluent Met(x: Object), Host: Object?
action wave
action peep { senses Host }
action meet(x: Object) { add Met(x) }
init Met = {} & exists x. Host = x
`

func TestANewPickMayBeAnyNameThatIsSpeltLater(t *testing.T) {
	check := printed(t, guests+"program main { pick x, y where x != y { do wave  do meet(x)  do meet(y)  do meet(x) } }")
	for _, layout := range []string{"", "a policy of at most 4 steps\n1: "} {
		text := layout + "wave\nmeet(#7)\nmeet(#2)\nmeet(#7)\n"
		if layout != "" {
			text += "done"
		}
		expectOnlyGenuine(t, text, check, []forgery{
			{"meet(#2)", "meet(#7)", "step 3: the program does not allow meet(#7)"},
			{"meet(#7)", "meet(#1)", "step 4: the program does not allow meet(#7)"},
		})
	}
}

func TestWhatIsSensedIsNotANameThatWasSpeltBefore(t *testing.T) {
	check := printed(t, guests+"action hail(x: Object)\nprogram main { do hail(_)  do peep  do meet(Host) }")
	expectOnlyGenuine(t, "hail(#1)\npeep\nmeet(#2)", check, []forgery{
		{"meet(#2)", "meet(#1)", "step 3: the program does not allow meet(#1)"},
		{"peep\nmeet(#2)", "peep=#1\nmeet(#1)", ""},
	})
}

func TestAGuessUnderWhichAPickedOutcomeNeverComesShowsNothing(t *testing.T) {
	check := printed(t, guests+"program main { do peep  do peep  do meet(Host) }")
	expectOnlyGenuine(t, "peep\npeep=#3\nmeet(#3)", check, []forgery{
		{"meet(#3)", "wave", "step 3: the program does not allow wave"},
		{"peep\n", "peep=#1\n", "step 2: peep=#3 senses that in no world"},
	})
}

func TestAResumedPlanMayStartAtAnyPointWithItsVariables(t *testing.T) {
	_, plain := under(t, guests+"program main { do peep  pick x { do wave  do meet(x) } }")
	check := func(picked []result.Picked, done bool, actions ...string) error {
		return plain.Resume(picked, done).Plan(t.Context(), actions, theory.Bool(true))
	}
	x := []result.Picked{{Variable: "x", Object: "#4"}}
	expect(t, check(nil, false, "wave", "meet(#1)"), "")
	expect(t, check(nil, false, "meet(#1)"), "does not allow")
	expect(t, check(x, false, "meet(#4)"), "")
	expect(t, check(x, false, "meet(#1)"), "does not allow")
	expect(t, check([]result.Picked{{Variable: "y", Object: "#4"}}, false), "no point of the program")
	expect(t, check(nil, true), "")
	expect(t, check(nil, true, "wave"), "it has ended")
}

// witnessed returns a check of evidence that the last property of a theory is true.
func witnessed(t *testing.T, text string) func(string) error {
	t.Helper()
	th, plain := under(t, text)
	p := th.Properties[len(th.Properties)-1]
	return func(text string) error {
		e := decode[*result.Evidence](t, strings.ReplaceAll(text, "END", result.End))
		return replay.Verdict(t.Context(), e, must.Get(plain.Starts(p, e))(t), p.Formula, true)
	}
}

func TestEvidenceMayFitSeveralRemainders(t *testing.T) {
	expectOnlyGenuine(t, `{"starts": [0], "nodes": [
		{"belief": {}, "moves": [{"action": "a", "line": 3, "outcomes": [{"to": 1}]}]},
		{"belief": {}, "moves": [{"action": "win", "outcomes": [{"to": 2}]}]},
		{"belief": {"known": ["Won"]}, "moves": [{"action": "b", "outcomes": [{"to": 3}]}]},
		{"belief": {"known": ["Won"]}, "moves": [{"action": "END", "outcomes": [{"to": 4}]}]},
		{"belief": {"known": ["Won"], "done": true}, "atoms": [{"formula": "done", "holds": true}]}]}`, witnessed(t, fork), []forgery{
		{`"line": 3`, `"line": 4`, "does not allow win"},
		{`"line": 3`, `"line": 9`, "at that line"},
		{`"action": "b"`, `"action": "c"`, "does not allow c"},
		{`"action": "b"`, `"action": "END"`, "cannot end here"},
		{`, "done": true`, ``, "does not lead to the belief shown"},
		{`"holds": true`, `"holds": false`, "done is not false"},
		{`{"action": "END", "outcomes": [{"to": 4}]}`, ``, "do not show that the property is true"},
		{`{"action": "win",`, `{"action": "b", "outcomes": []}, {"action": "win",`, "does not allow"}, // no one remainder has both
	})
}

func TestEvidenceNamesWhatAProgramPicks(t *testing.T) {
	check := witnessed(t, `fluent Met(x: Object)
		action wave
		action meet(x) { add Met(x) }
		init Met = {}
		program main { pick x { do wave  do meet(x) } }
		property meets of main: EF holds(Met(_))`)
	expectOnlyGenuine(t, `{"starts": [0], "nodes": [
		{"belief": {}, "moves": [{"action": "wave", "outcomes": [{"to": 1, "renaming": {"#8": "#5"}}]}]},
		{"belief": {"names": ["#5"], "picked": [{"variable": "x", "object": "#5"}]}, "moves": [{"action": "meet(#5)", "outcomes": [{"to": 2}]}]},
		{"belief": {"names": ["#5"], "known": ["Met(#5)"]}}]}`, check, []forgery{
		{`, "renaming": {"#8": "#5"}`, ``, ""},
		{`"meet(#5)"`, `"meet(#6)"`, "does not allow meet(#6)"},
		{`"variable": "x"`, `"variable": "y"`, "does not lead to the belief shown"},
		{`"names": ["#5"], "picked"`, `"picked"`, "does not lead to the belief shown"},
	})
}
