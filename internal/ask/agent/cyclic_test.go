package agent

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/randomtheory"
	"ken.example/ken/result"
)

// plainGame is the whole graph of beliefs under the plain semantics, with the runs of their worlds.
type plainGame struct {
	view   *reference.View
	isGoal []bool
	steps  [][]plainStep // by state
}

type plainStep struct {
	result.Move
	isHidden bool
	links    [][2]plainPair
}

type plainPair struct{ state, world int }

// newPlainGame returns nil if there are too many pairs.
func newPlainGame(t *testing.T, m *Model, kept theory.FluentSet) *plainGame {
	s := must.Get(reference.New(m.Theory, kept))(t)
	v := must.Get(s.View(&theory.Property{Program: m.program}))(t)
	v.Locate(v.Start(must.Get(s.Close(must.Get(s.Initial(t.Context()))(t)))(t)))
	g, work := &plainGame{view: v}, 0
	for state := 0; state < len(v.Points); state++ {
		at := v.Points[state]
		g.isGoal, g.steps = append(g.isGoal, (at.Left == nil || at.Left.IsDone()) && reference.Knows(at.Belief, m.Theory.Goal)), append(g.steps, nil)
		if g.isGoal[state] {
			continue
		}
		for _, step := range v.Steps(at) {
			if work += len(at.Worlds) * len(at.Worlds) * (1 + len(at.Names)*len(at.Names)); work > 2500 {
				return nil
			}
			g.steps[state] = append(g.steps[state], g.take(t, state, step))
		}
		unseen := g.link(state, state, func(w theory.World) []theory.World { return s.RunUnseen(w, at.Names) })
		g.steps[state] = append(g.steps[state], plainStep{isHidden: true, links: unseen})
	}
	return g
}

func (g *plainGame) take(t *testing.T, state int, step reference.Step) plainStep {
	v, at := g.view, g.view.Points[state]
	taken := plainStep{Move: result.Move{Action: result.End}}
	if step.Action != reference.End {
		taken.Move = result.Move{Action: step.String(), Event: v.IsEvent(step.Action), Line: step.Line}
	}
	arrivals, _, err := v.Take(at, step)
	for _, a := range must.Get(arrivals, err)(t) {
		o := result.Outcome{To: v.Locate(a.Point).State, Renaming: map[string]string{}}
		o.Sensed, o.Values = describe.Observation(a.Sensed).Fields()
		leg := reference.Leg{Move: step.Move, Sensed: a.Sensed, Picked: a.Left.Names()}
		leg.Renaming, _ = reference.IsomorphismWith(a.Belief, a.Left.Objects(), v.Points[o.To].Belief, v.Points[o.To].Left.Objects())
		for from, to := range leg.Renaming {
			o.Renaming[from.String()] = to.String()
		}
		links := g.link(state, o.To, func(w theory.World) []theory.World { return v.RunAlong(w, at.Names, leg) })
		taken.Outcomes, taken.links = append(taken.Outcomes, o), append(taken.links, links...)
	}
	return taken
}

func (g *plainGame) link(from, to int, successors func(theory.World) []theory.World) (links [][2]plainPair) {
	for i, w := range g.view.Points[from].Worlds {
		for _, after := range successors(w) {
			j := slices.IndexFunc(g.view.Points[to].Worlds, func(w theory.World) bool {
				return reference.Equal(theory.Belief{Worlds: []theory.World{w}}, theory.Belief{Worlds: []theory.World{after}})
			})
			links = append(links, [2]plainPair{{state: from, world: i}, {state: to, world: j}})
		}
	}
	return links
}

func (s plainStep) isMove() bool { return !s.Event && !s.isHidden }

// isWon removes losing states until none is left.
func (g *plainGame) isWon() bool {
	lost := map[int]bool{}
	isUnsafe := func(s plainStep) bool {
		return slices.ContainsFunc(s.Outcomes, func(o result.Outcome) bool { return lost[o.To] })
	}
	for known := -1; known < len(lost); {
		ends := map[plainPair]bool{}
		for known := -1; known < len(ends); {
			known = len(ends)
			for _, s := range slices.DeleteFunc(slices.Concat(g.steps...), isUnsafe) {
				for _, l := range s.links {
					if g.isGoal[l[1].state] || ends[l[1]] {
						ends[l[0]] = true
					}
				}
			}
		}
		known = len(lost)
		for state, steps := range g.steps {
			isLost := slices.ContainsFunc(steps, func(s plainStep) bool { return s.Event && isUnsafe(s) }) ||
				slices.ContainsFunc(steps, plainStep.isMove) && !slices.ContainsFunc(steps, func(s plainStep) bool { return s.isMove() && !isUnsafe(s) })
			for w := range g.view.Points[state].Worlds {
				isLost = isLost || !ends[plainPair{state: state, world: w}]
			}
			if isLost && !g.isGoal[state] {
				lost[state] = true
			}
		}
	}
	return !lost[0]
}

// forge picks a move in each state at random. It returns that policy, and the game with no other moves.
func (g *plainGame) forge(r *rand.Rand) ([]result.PolicyNode, *plainGame) {
	policy, left := make([]result.PolicyNode, len(g.steps)), &plainGame{view: g.view, isGoal: g.isGoal}
	for state, steps := range g.steps {
		kept := slices.DeleteFunc(slices.Clone(steps), plainStep.isMove)
		for _, s := range kept {
			if s.Event {
				policy[state].Events = append(policy[state].Events, s.Move)
			}
		}
		if moves := slices.DeleteFunc(slices.Clone(steps), func(s plainStep) bool { return !s.isMove() }); len(moves) > 0 {
			move := moves[r.IntN(len(moves))]
			policy[state].Action, policy[state].Line, policy[state].Outcomes, kept = move.Action, move.Line, move.Outcomes, append(kept, move)
		}
		left.steps = append(left.steps, kept)
	}
	return policy, left
}

// chancyTheory writes a theory in which much is left to chance, as few of package randomtheory are. It may have one secret object.
func chancyTheory(r *rand.Rand) string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	hasSecret := r.IntN(3) == 0
	literal := func() string {
		if hasSecret && r.IntN(3) == 0 {
			return pick("Secret = x", "Secret != x")
		}
		return pick("", "!") + pick("A", "B", "Rigid", "Rigid")
	}
	var effect func(depth int) string
	effect = func(depth int) string {
		switch n := r.IntN(3); {
		case depth > 0 && n == 0:
			return fmt.Sprintf("when %s { %s }", literal(), effect(depth-1))
		case depth > 0 && n == 1:
			return fmt.Sprintf("either { %s } or { %s }", effect(depth-1), pick("", effect(0)))
		case hasSecret && r.IntN(4) == 0:
			return pick("either y { Secret := y }", "Secret := x")
		}
		return pick("add A", "add B", "del A", "del B")
	}
	text, params := "rigid Rigid\nfluent A, B, Done\n", ""
	if hasSecret {
		text, params = text+"fluent Secret: Object\ninit unknown Secret\n", "(x: Object)"
	}
	for i := range 3 + r.IntN(2) {
		kind, body := pick("", "", "", "", "exogenous ", "hidden "), effect(2)
		if i == 0 || r.IntN(3) == 0 {
			body = fmt.Sprintf("when %s { either { add Done } or { %s } }", literal(), effect(1))
		}
		if kind != "" || r.IntN(4) == 0 {
			body = "pre " + literal() + " " + body
		}
		if kind != "hidden " {
			body += pick(" senses after Done", " senses after Done", " senses "+literal(), "")
		}
		text += fmt.Sprintf("%saction a%d%s { %s }\n", kind, i, params, body)
		if kind != "" && r.IntN(3) > 0 {
			text += fmt.Sprintf("%sfair a%d\n", pick("", "strongly "), i)
		}
	}
	return text + "init !Done & unknown Rigid & !B & " + pick("A", "!A", "unknown A") + "\ngoal Done\n"
}

func cyclicPlan(t *testing.T, m *Model, limits limit.Limits) *result.Plan {
	t.Helper()
	out := &result.Plan{Header: m.header("plan")}
	if err := m.planCyclic(t.Context(), out, must.Get(m.goal(""))(t), limits, math.MaxInt64); err != nil {
		t.Fatalf("%v\n%s", err, m.file.Text)
	}
	return out
}

// cyclicTally counts the kinds of case that a comparison has met.
type cyclicTally struct{ ordinary, retrying, none, accepted, rejected int }

func (c *cyclicTally) compare(t *testing.T, m *Model, r *rand.Rand) {
	kept, forgeries := m.sliceUnder(m.program, m.Theory.Goal), 3
	if r.IntN(3) == 0 { // a policy of the whole theory may remember names that the slice takes for new ones
		kept, forgeries = m.Theory.AllFluents(), 0
	}
	game := newPlainGame(t, m, kept)
	if game == nil {
		return
	}
	limits, goal := upTo(0), m.Theory.Goal
	if r.IntN(4) == 0 {
		limits.Workers, limits.Memory = 1<<30, 1<<32 // no room for a cache
	}
	got, isWon := cyclicPlan(t, m, limits), game.isWon()
	if want := map[bool]result.Found{true: result.Planned, false: result.None}[isWon]; got.Result != want {
		t.Fatalf("got %v (%s), want %v\n%s", got.Result, got.Reason, want, m.file.Text)
	} else if isWon && replay.Follows(got.Evidence, got.AsPolicy()) != nil && got.Policy != nil {
		t.Fatalf("the evidence is of another policy\n%s", m.file.Text)
	}
	ordinary := &result.Plan{Header: got.Header, Result: result.Unsettled}
	if err := m.planOnGraph(t.Context(), ordinary, goal, false, upTo(0), smallWork); err != nil {
		t.Fatalf("%v\n%s", err, m.file.Text)
	}
	switch {
	case ordinary.Result == result.Planned:
		if c.ordinary++; !isWon || ordinary.Policy != nil && m.checkCyclic(t.Context(), ordinary.Policy, goal) != nil {
			t.Fatalf("an ordinary policy is no cyclic one\n%s", m.file.Text)
		}
	case isWon:
		if c.retrying++; !m.mayNeedRetries(goal) {
			t.Fatalf("retries help where nothing is left to chance\n%s", m.file.Text)
		}
	default:
		c.none++
	}
	for range forgeries {
		policy, left := game.forge(r)
		err := m.checkCyclic(t.Context(), policy, goal)
		if _, isInvalid := errors.AsType[replay.Invalid](err); isInvalid && !left.isWon() {
			c.rejected++
		} else if c.accepted++; err != nil || !isWon || !left.isWon() && m.program == nil { // a replay may choose other remainders
			t.Fatalf("got %v for %+v\n%s", err, policy, m.file.Text)
		}
	}
}

func TestCyclicPoliciesAgreeWithReference(t *testing.T) {
	var tally cyclicTally
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		r := rand.New(rand.NewPCG(uint64(seed), 7))
		for range 3 {
			tally.compare(t, load(t, chancyTheory(r)), r)
		}
		options := randomtheory.Options{Either: true, Senses: true, Unknowns: seed&1 != 0, FiniteSorts: seed&2 != 0, Numbers: seed&4 != 0}
		options.Environment, options.Programs = seed&8 != 0, seed&16 != 0
		m := load(t, randomtheory.Generate(r, options).Text)
		if options.Programs {
			m = must.Get(m.Under("main"))(t)
		}
		tally.compare(t, m, r)
	}
	if t.Logf("%+v", tally); *seeds >= 64 && min(tally.ordinary, tally.retrying, tally.none, tally.accepted, tally.rejected) < *seeds/8 {
		t.Error("the theories are too much alike")
	}
}

// spellPolicy writes each node as its steps, with where their outcomes lead.
func spellPolicy(policy []result.PolicyNode) string {
	var lines []string
	for _, node := range policy {
		var branches []string
		for _, step := range append([]result.Move{{Action: node.Action, Outcomes: node.Outcomes}}, node.Events...) {
			for _, o := range step.Outcomes {
				branches = append(branches, fmt.Sprint(o.Observation().After(step.Action), " ", o.To))
			}
		}
		lines = append(lines, strings.Join(branches, ", "))
	}
	return strings.Join(lines, "; ")
}

const (
	brokenArm = `rigid Broken  fluent Holding  init !Holding & unknown Broken  goal Holding
		action grasp { when !Broken { either { add Holding } or { } }  senses after Holding }`
	lossyLink = `fluent InFlight, Delivered  init !InFlight & !Delivered  goal Delivered
		action send { pre !InFlight  add InFlight }
		exogenous action lose { pre InFlight  del InFlight }
		exogenous action deliver { pre InFlight  del InFlight  add Delivered }`
	oven = `sort Dish = {Pie, Tart}  fluent Ready(d: Dish)  init Ready = {}  goal Ready(Pie)
		hidden action bake(d) { add Ready(d) }
		action look { senses Ready(Pie) }`
)

func TestCyclicPoliciesReadAsAPersonWouldWriteThem(t *testing.T) {
	for name, c := range map[string]struct{ text, program, want string }{
		"a retry in vain": {text: brokenArm},
		"a repair first": {
			text: strings.Replace(brokenArm, "rigid", "fluent", 1) + " action repair { del Broken }",
			want: "repair 1; grasp=false 1, grasp=true 2; ",
		},
		"worlds that need different moves": {
			text: brokenArm + " action hook { when Broken { either { add Holding } or { } }  senses after Holding }",
			want: "grasp=false 1, grasp=true 2; hook=false 0, hook=true 2; ",
		},
		"one loop for many beliefs": {
			text: "fluent At: 0..9  action walk { when At < 9 { either { At := At + 1 } or { } }  senses after At = 9 }  init At = 0  goal At = 9",
			want: "walk=false 0, walk=true 1; ",
		},
		"an event that need never come": {text: lossyLink + " fair lose"},
		"a weakly fair event":           {text: lossyLink + " fair deliver", want: "send 1; lose 0, deliver 2; "},
		"a program": {
			text: lossyLink + " fair deliver  program retry { while !Delivered { do send } }", program: "retry",
			want: "send 1; lose 0, deliver 2; the program ends 3; ",
		},
		"a program that gives up":  {text: lossyLink + " fair deliver  program twice { do send  do send }", program: "twice"},
		"a fair hidden action":     {text: oven + " fair bake(Pie)", want: "look=false 0, look=true 1; "},
		"fairness to another dish": {text: oven + " fair bake(Tart)"},
		"an event that is not sure": {
			text: `fluent Sent, Acked  init !Sent & !Acked  goal Acked  fair ack
				action send { either { add Sent } or { } }  exogenous action ack { pre Sent  add Acked }`,
			want: "send 1; send 1, ack 2; ",
		},
		"a guess among infinitely many": {
			text: `fluent Secret: Object, Open  init unknown Secret & !Open  goal Open
				action try(x) { when Secret = x { add Open }  either y { Secret := y }  senses after Open }`,
		},
		"a name that is learnt anew": {
			text: `fluent Secret: Object, Open  init unknown Secret & !Open  goal Open
				action peek { senses Secret }
				action try(x) { pre Secret = x  either { add Open } or { either y { Secret := y } }  senses after Open }`,
			want: "peek=#1 1; try(#1)=false 0, try(#1)=true 2; ",
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := load(t, c.text)
			if c.program != "" {
				m = must.Get(m.Under(c.program))(t)
			}
			got := cyclicPlan(t, m, upTo(0))
			if spellPolicy(got.Policy) != c.want || (got.Result == result.None) != (c.want == "") || !got.StrongCyclic {
				t.Errorf("got %v, %q (%s), want %q", got.Result, spellPolicy(got.Policy), got.Reason, c.want)
			}
		})
	}
}

func TestRetriesThatNeedNewNamesSaySo(t *testing.T) {
	got := cyclicPlan(t, load(t, `rigid Taken: Object  fluent Won  init unknown Taken & !Won  goal Won
		action claim(x) { when Taken != x { either { add Won } or { } }  senses after Won }`), upTo(0))
	if spellPolicy(got.Policy) != "claim(#1)=false 0, claim(#1)=true 1; " || !strings.Contains(fmt.Sprint(got.Warnings), "claim(#1), it needs names") {
		t.Errorf("got %q, with %v", spellPolicy(got.Policy), got.Warnings)
	}
}

func TestCyclicSearchHeadsForTheGoal(t *testing.T) {
	got := cyclicPlan(t, load(t, `sort Lamp = 1..20  fluent On(l: Lamp), Fused  init On = {} & !Fused  goal forall l. On(l)
		action kick(l) { pre !Fused  either { add On(l) } or { add Fused }  senses after Fused }
		action press(l) { pre !Fused  either { add On(l) } or { } }
		action look(l) { senses On(l) }`), upTo(50_000))
	if got.Result != result.Planned {
		t.Error(got.Reason)
	}
}

func TestRecheckOfRetriesNamesTheNodeAndTheWorld(t *testing.T) {
	retry := func(failure, success result.Outcome) []result.PolicyNode {
		success.To = 1
		return []result.PolicyNode{{Action: "grasp", Outcomes: []result.Outcome{success, failure}}, {}}
	}
	sound := load(t, strings.Replace(brokenArm, "unknown ", "!", 1))
	for _, c := range []struct {
		m      *Model
		policy []result.PolicyNode
		want   string
	}{
		{m: load(t, brokenArm), policy: retry(result.Outcome{}, result.Outcome{Sensed: []bool{true}}), want: "at node 0, which does grasp, no run ends from the world {Broken}"},
		{m: sound, policy: retry(result.Outcome{}, result.Outcome{When: []string{"Holding", "!Broken"}}), want: "<nil>"},
		{m: sound, policy: retry(result.Outcome{}, result.Outcome{When: []string{"Broken"}}), want: "at node 0, which does grasp, no run ends from the world {}"},
		{m: load(t, brokenArm), policy: retry(result.Outcome{}, result.Outcome{When: []string{"!Broken"}}), want: "step 1: a branch after grasp tests !Broken, which is not known either way"},
	} {
		if got := fmt.Sprint(c.m.checkCyclic(t.Context(), c.policy, c.m.Theory.Goal)); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestCyclicSearchSaysUnknownAtALimit(t *testing.T) {
	const counter = `fluent N: 0..100000  action up { pre N < 100000  either { N := N + 1 } or { }  senses after N }  init N = 0  goal N = 100000`
	const lamps = `sort Lamp = 1..40  fluent On(l: Lamp)  init unknown On  goal forall l. On(l)
		action press(l) { either { add On(l) } or { }  senses after On(l) }`
	for _, c := range []struct {
		text    string
		limits  limit.Limits
		maxWork int64
		want    string
	}{
		{text: counter, limits: upTo(50), maxWork: math.MaxInt64, want: "more than 50 states"},
		{text: counter, limits: upTo(0), maxWork: 1000, want: string(limit.ErrSlow)},
		{text: lamps, limits: upTo(0), maxWork: smallWork, want: "worlds"},
	} {
		m, out := load(t, c.text), new(result.Plan)
		if err := m.planCyclic(t.Context(), out, m.Theory.Goal, c.limits, c.maxWork); err != nil || out.Result != result.Unsettled || !strings.Contains(out.Reason, c.want) {
			t.Errorf("got %v (%s) and %v, want %s", out.Result, out.Reason, err, c.want)
		}
	}
}
