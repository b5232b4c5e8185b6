package replay_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// lamps has 3 * 2^70 initial worlds. What matters is 1 to 3; the others are unknown throughout.
const lamps = `
sort Lamp = 1..73
fluent On(l: Lamp), Done
action read(l) { senses On(l) }
action off(l) { pre On(l)  del On(l) }
action finish { pre !On(1)  add Done }
init count(l: Lamp. l <= 3 & On(l)) = 1 & !Done
property p: EF possible(On(2) & On(4) & !On(1) & Done)
goal Done`

func each(format string, from, to int) string {
	var texts []string
	for i := from; i <= to; i++ {
		texts = append(texts, fmt.Sprintf(format, i))
	}
	return strings.Join(texts, ", ")
}

var others = each(`"On(%d)"`, 4, 73)

var lampsWitness = `{"kind": "trace", "starts": [0], "nodes": [
 {"belief": {"known": [], "unsure": ["On(1)", "On(2)", "On(3)", ` + others + `], "free": [` + others + `], "worlds": 3541774862152233910272,
   "constraints": [{"terms": [["On(1)"], ["On(2)"], ["On(3)"]], "least": 1, "most": 1}]},
  "moves": [{"action": "read(1)", "outcomes": [{"sensed": [false], "to": 1}]}]},
 {"belief": {"known": [], "unsure": ["On(3)", "On(2)", ` + others + `], "free": [ ` + others + `], "worlds": 2361183241434822606848,
   "constraints": [{"terms": [["On(2)"], ["!On(3)"]], "least": 0, "most": 2, "parity": true}]},
  "moves": [{"action": "finish", "outcomes": [{"to": 2}]}]},
 {"belief": {"known": ["Done"], "worlds": 2361183241434822606848, "unsure": ["On(2)", "On(3)", ` + others + `], "free": [  ` + others + `],
   "constraints": [{"unstated": ["On(2)", "On(3)"]}]},
  "atoms": [{"formula": "possible(On(2) & On(4) & !On(1) & Done)", "holds": true, "world": ["On(2)", "On(4)"]}]}]}`

func TestFactoredBeliefsAreComparedExactly(t *testing.T) {
	module, plain := load(t, lamps)
	p := module.Theory.Properties[0]
	const start, step = "does not start", "does not lead to"
	expectOnlyGenuine(t, lampsWitness, func(text string) error {
		e := decode[*result.Evidence](t, text)
		return plain.RunUntilCancelled(t.Context(), func(plain *replay.Theory) error {
			starts, err := plain.Starts(p, e)
			if err != nil {
				return err
			}
			return replay.Verdict(t.Context(), e, starts, p.Formula, true)
		})
	}, []forgery{
		{`"least": 1, "most": 1`, `"least": 1, "most": 2`, start},
		{`"least": 1, "most": 1`, `"least": 2, "most": 2`, start}, // as many worlds, and the same unsure facts
		{`"most": 1}`, `"most": 1}, {"terms": [["On(1)"], ["On(2)"]], "least": 1, "most": 2}`, start},
		{`{"terms": [["On(1)"], ["On(2)"], ["On(3)"]], "least": 1, "most": 1}`, ``, start},
		{`["On(3)"]], "least": 1`, `["On(3)"], ["Done"]], "least": 1`, start},
		{`3541774862152233910272`, `3541774862152233910273`, start},
		{`"free": ["On(4)"`, `"free": ["On(1)", "On(4)"`, start},
		{`"free": ["On(4)", `, `"free": [`, start},
		{`], "free": ["On(4)"`, `, "On(1)"], "free": ["On(1)", "On(4)"`, start},
		{`"known": []`, `"known": ["On(4)"]`, start},
		{`"known": []`, `"known": [], "alternatives": [["On(1)"]]`, start},
		{`"sensed": [false]`, `"sensed": [true]`, step},
		{`"!On(3)"`, `"On(3)"`, step},
		{`"parity": true`, `"parity": false`, step},
		{`"known": ["Done"]`, `"known": []`, step},
		{`"known": ["Done"], "worlds": 2361183241434822606848`, `"known": ["Done"], "worlds": 4722366482869645213696`, step},
		{`{"unstated"`, `{"terms": [["On(2)", "On(3)"], ["!On(2)", "!On(3)"]], "least": 1, "most": 2}, {"unstated"`, step},
		{`{"unstated": ["On(2)", "On(3)"]}]`, `{"unstated": ["On(3)"]}], "free": ["On(2)", ` + others + `]`, step},
		{`{"action": "read(1)"`, `{"action": "off(1)"`, "fails in the world {On("},
		{`"world": ["On(2)", "On(4)"]`, `"world": ["On(2)", "On(3)", "On(4)"]`, "the world that it names"},
		{`"world": ["On(2)", "On(4)"]`, `"world": ["On(2)"]`, "the world that it names"},
	})
}

func TestFreeFactsAreFreeBesideAnUnstatedConstraint(t *testing.T) {
	_, plain := load(t, `
		sort Guest
		const Ann, Bob, Cid: Guest
		fluent In(x: Guest), Lit, Warm
		init (forall x. In(x) -> x = Ann | x = Bob | x = Cid) & (In(Ann) | In(Bob) | Lit) & unknown Warm`)
	const tied, free = `"In(Ann)", "In(Bob)", "Lit"`, `"In(Cid)", "Warm"`
	const genuine = `"free": [` + free + `], "constraints": [{"unstated": [` + tied + `]}]`
	for _, plain := range []*replay.Theory{plain, plain.Bundled()} {
		expectOnlyGenuine(t, `{"known": [], "worlds": 28, "unsure": [`+tied+`, `+free+`], `+genuine+`}`, func(text string) error {
			return plain.RunUntilCancelled(t.Context(), func(plain *replay.Theory) error { return plain.StartsAs(decode[result.Belief](t, text)) })
		}, []forgery{
			{genuine, `"free": ["In(Ann)", ` + free + `], "constraints": [{"unstated": ["In(Bob)", "Lit"]}]`, "not the ones"},
			{genuine, `"free": ["Lit", ` + free + `], "constraints": [{"unstated": ["In(Ann)", "In(Bob)"]}]`, "not the ones"},
		})
	}
}

func TestAHugeCountIsALimit(t *testing.T) {
	_, plain := load(t, lamps)
	start := decode[result.Evidence](t, lampsWitness).Nodes[0].Belief
	start.Constraints[0] = result.Constraint{Terms: slices.Repeat(start.Constraints[0].Terms, 20_000), Least: 20_000, Most: 20_000}
	err := plain.RunUntilCancelled(t.Context(), func(plain *replay.Theory) error { return plain.StartsAs(start) })
	if !errors.As(err, new(limit.Reached)) {
		t.Errorf("got %v, want a limit", err)
	}
}

func TestPolicyOnManyWorldsNeedsEveryBranch(t *testing.T) {
	module, plain := load(t, lamps)
	expectOnlyGenuine(t, `[
		{"action": "read(1)", "outcomes": [{"sensed": [true], "to": 1}, {"sensed": [false], "to": 2}]},
		{"action": "off(1)", "outcomes": [{"to": 2}]},
		{"action": "finish", "outcomes": [{"to": 3}]}, {}]`, func(text string) error {
		policy := decode[[]result.PolicyNode](t, text)
		return plain.RunUntilCancelled(t.Context(), func(plain *replay.Theory) error { return plain.Policy(t.Context(), policy, module.Theory.Goal) })
	}, []forgery{
		{`{"sensed": [true], "to": 1}, `, ``, "no branch follows read(1)"},
		{`"sensed": [true], "to": 1`, `"sensed": [true], "to": 2`, "finish is not known to be executable"},
		{`"off(1)", "outcomes": [{"to": 2}]`, `"off(1)", "outcomes": [{"to": 3}]`, "the goal is not known"},
	})
}

func runPlan(t *testing.T, text string, plan ...string) error {
	t.Helper()
	module, plain := load(t, text)
	return plain.RunUntilCancelled(t.Context(), func(plain *replay.Theory) error { return plain.Plan(t.Context(), plan, module.Theory.Goal) })
}

func TestBeliefsThatGrowFromOneWorld(t *testing.T) {
	const common = `
		sort Lamp = 1..60
		fluent On(l: Lamp), Calm, Guest(x)
		action clear { del On(_)  add Calm }
		action invite(x) { add Guest(x) }
		init On = {} & !Calm & exists x. Guest = {x}
		goal On = {} & count(Guest) <= 2
		`
	var oneByOne []string
	for i := range 60 {
		oneByOne = append(oneByOne, fmt.Sprintf("shake(%d)", i+1))
	}
	for action, plan := range map[string][]string{
		`action shake { forall l { either { add On(l) } or { } } }`: {"invite(#1)", "shake"},
		`action shake(l) { either { add On(l) } or { } }`:           append(oneByOne, "invite(#1)"),
		`hidden action shake(l) { pre !Calm  add On(l) }`:           {"invite(#1)"},
	} {
		expect(t, runPlan(t, common+action, plan...), "the goal is not known")
		expect(t, runPlan(t, common+action, append(plan, "clear")...), "")
		expect(t, runPlan(t, common+action, append(plan, "invite(#2)", "clear")...), "the goal is not known")
	}
}

// In the order of their declaration, each of these takes a diagram of some 2^40 nodes.
func TestRelatedFactsAreNeighbours(t *testing.T) {
	const common = `
		sort I = 0..39
		sort Colour = {Red, Green, Blue}
		fluent A(i: I), B(i: I), F(i: I): Colour, G(i: I): Colour
		action copy { forall i { when A(i) { add B(39 - i) } } }
		action paint { forall i { G(i) := F(i) } }
		`
	for text, plan := range map[string][]string{
		`init count(A) = 20 & unknown F & unknown G & forall i. A(i) <-> !B(i * 7 % 40)  goal count(B) = 20`:                    nil,
		`init unknown A & unknown B & forall i. F(i) = G(39 - i)  goal F(0) = G(39)`:                                            nil,
		`init A = {} & B = {} & unknown G & count(i. F(i) = Red) + count(i. F(i) = Blue) = 9  goal count(i. F(i) = Green) = 31`: nil,
		`init unknown A & B = {} & unknown F & unknown G  goal count(A) = 0 -> count(B) = 0`:                                    {"copy"},
		`init A = {} & B = {} & unknown F & (forall i. G(i) = Red)  goal forall i. F(i) = G(i)`:                                 {"paint"},
	} {
		expect(t, runPlan(t, common+text, plan...), "")
	}
}

func TestPlanFromFactors(t *testing.T) {
	module, plain := load(t, lamps)
	on := func(l int) theory.Fact {
		return theory.Fact{Fluent: module.Fluent("On"), Args: []theory.Object{theory.Integer(l)}}
	}
	differ := &theory.Factor{Facts: []theory.Fact{on(1), on(2)}, Decisions: []theory.Decision{
		{Fact: 1, IfFalse: theory.Reject, IfTrue: theory.Accept}, {Fact: 1, IfFalse: theory.Accept, IfTrue: theory.Reject},
		{Fact: 0, IfFalse: theory.FirstDecision, IfTrue: theory.FirstDecision + 1},
	}}
	plain = plain.From(theory.Belief{Worlds: []theory.World{{on(3)}}, Factors: []*theory.Factor{differ, {Facts: []theory.Fact{on(4)}}}})
	expectOnlyGenuine(t, "off(3) read(2)=false off(1) finish", func(text string) error {
		return plain.RunUntilCancelled(t.Context(), func(plain *replay.Theory) error {
			return plain.Plan(t.Context(), strings.Fields(text), module.Theory.Goal)
		})
	}, []forgery{{"read(2)=false", "read(2)=true", "step 3"}, {"off(3)", "off(4)", "step 1"}, {"off(3)", "read(5)=true", "in no world"}})
}

func TestWhatBundlesCannotTakeIsListed(t *testing.T) {
	module, plain := load(t, `
		sort Lamp = 1..9
		sort Door = {Front, Back}
		sort Guest
		fluent On(l: Lamp), At(d: Door, x: Guest)
		action knock { forall d { either x { add At(d, x) } } }
		init unknown On & At = {}
		goal count(At) = 2`)
	knock := func(plain *replay.Theory) error {
		return plain.Plan(t.Context(), []string{"knock"}, module.Theory.Goal)
	}
	expect(t, plain.RunUntilCancelled(t.Context(), knock), "")
	if err := plain.Bundled().RunUntilCancelled(t.Context(), knock); !errors.As(err, new(limit.Reached)) {
		t.Errorf("got %v, want a limit", err)
	}
}
