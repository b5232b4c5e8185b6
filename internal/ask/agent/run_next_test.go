package agent

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/randomtheory"
	"ken.example/ken/result"
)

// drive takes the steps that a run advises, with random outcomes and events, until it is done. It reports whether it was.
func drive(t *testing.T, run *Run, random *rand.Rand, took func(action string)) bool {
	for range 30 {
		next := must.Get(run.Next(t.Context()))(t)
		if next.Advice == result.Stuck || next.Replanned {
			t.Fatalf("the policy has not been followed: %+v", next)
		} else if next.Advice == result.Finished {
			return true
		}
		action := next.Action
		if events := must.Get(run.Moves(t.Context()))(t).Events; len(events) > 0 && (action == "" || random.IntN(2) == 0) {
			action = events[random.IntN(len(events))].Action
		}
		if outcomes := must.Get(run.Do(t.Context(), action, nil, 0))(t).Observations(); outcomes != nil {
			action = outcomes[random.IntN(len(outcomes))].After(action)
			mustDo(t, run, action)
		}
		t.Log(action)
		took(action)
	}
	return false
}

func TestPoliciesOfRunsReachTheGoal(t *testing.T) {
	eachSample(t, func(t *testing.T, s *sample) {
		run, b := s.underway(t)
		graph := must.Get(s.semantics.Explore(t.Context(), []theory.Belief{b}, false, 20))(t)
		if !graph.Complete {
			return
		}
		for _, text := range []string{s.GoalText(), negated(s.GoalText())} {
			run, b, goal := resumed(t, s.Model, run), b, must.Get(s.Sentence(text))(t)
			plan, want := must.Get(run.Plan(t.Context(), PlanOptions{Goal: text}))(t), must.Get(graph.HasPlan(t.Context(), goal))(t)
			if want != property.Unknown && (plan.Result == result.Planned) != (want == property.Yes) {
				t.Fatalf("%s: got %+v, want %v", text, plan, want)
			} else if plan.Result != result.Planned {
				continue
			}
			isDone := drive(t, run, s.random, func(action string) {
				move, sensed, _ := s.Step(action)
				outcomes, _, _ := s.semantics.Do(reference.Split(b, sensed), move)
				b = outcomes[slices.IndexFunc(outcomes, func(o reference.Outcome) bool { return sensed == nil || slices.Equal(o.Sensed, sensed) })].Belief
			})
			if isDone && !reference.Knows(b, goal) || !isDone && !plan.Cyclic && plan.Steps < 30 {
				t.Errorf("%s is not known at the end of %+v", text, plan)
			}
		}
	})
}

func eachRunnable(t *testing.T, test func(*testing.T, *Model, *rand.Rand)) {
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 2))
			options := randomtheory.Options{Programs: true, Unknowns: seed&1 != 0, Senses: seed&2 != 0, Numbers: seed&4 != 0, Environment: seed&8 != 0}
			text := randomtheory.Generate(random, options).Text
			t.Log(text)
			test(t, must.Get(load(t, text).Under("main"))(t), random)
		})
	}
}

// Whichever remainder the plain semantics takes, a run that is given only the actions must still have it.
func TestRunKeepsEveryRemainder(t *testing.T) {
	eachRunnable(t, func(t *testing.T, m *Model, random *rand.Rand) {
		plain := must.Get(reference.New(m.Theory, m.Theory.AllFluents()))(t)
		b, left := must.Get(plain.Close(must.Get(plain.Initial(t.Context()))(t)))(t), reference.Begin(m.program)
		run := must.Get(m.Start(t.Context(), upTo(0)))(t)
		for range 6 {
			steps := slices.DeleteFunc(plain.Allowed(b, left), func(s reference.Step) bool { // the run would pick another new name
				return slices.ContainsFunc(s.Left.Names(), func(o theory.Object) bool { return !slices.Contains(slices.Concat(b.Names, s.Args), o) })
			})
			if len(steps) == 0 || len(b.Worlds) > 20 {
				return
			}
			step := steps[random.IntN(len(steps))]
			if left = step.Left; left.IsDone() {
				mustDo(t, run, "end")
				return
			}
			outcomes, _, _ := plain.Do(b, step.Move, left.Names()...)
			outcome := outcomes[random.IntN(len(outcomes))]
			mustDo(t, run, describe.Step(step.Move, outcome.Sensed))
			before := must.Get(run.Moves(t.Context()))(t)
			b, run = outcome.Belief, resumed(t, m, run)
			if after := must.Get(run.Moves(t.Context()))(t); len(after.Moves) != len(before.Moves) || !reflect.DeepEqual(after.Program, before.Program) {
				t.Fatalf("resuming changes the moves from %+v to %+v", before, after)
			}
		}
	})
}

func TestPoliciesOfRunsEndTheProgram(t *testing.T) {
	eachRunnable(t, func(t *testing.T, m *Model, random *rand.Rand) {
		run := must.Get(m.Start(t.Context(), anyRepresentation(random, 300)))(t)
		if next := must.Get(run.Next(t.Context()))(t); next.Advice == result.Act {
			if outcomes := must.Get(run.Do(t.Context(), next.Action, nil, 0))(t).Observations(); outcomes != nil {
				mustDo(t, run, outcomes[0].After(next.Action))
			}
		}
		plan := must.Get(run.Plan(t.Context(), PlanOptions{Goal: "true"}))(t)
		if plan.Result == result.Planned && drive(t, run, random, func(string) {}) && !must.Get(run.Situation(t.Context()))(t).Belief.Done {
			t.Errorf("%+v has not ended the program", plan)
		}
	})
}

// Each time round, a new job comes before the old one in the order of the moves, and the first thread has a step.
func TestNextStarvesNoRequirement(t *testing.T) {
	const text = `fluent Job(x)
action hum  action beep
action finish(x) { pre Job(x)  del Job(x) }
exogenous action post(x) { pre count(Job) < 3  add Job(x) }
fair hum, beep
fair forall x. finish(x)
program main { parallel { loop { do hum } } and { loop { do finish(_) } } and { loop { do beep } } }
init Job = {}`
	m := must.Get(load(t, text).Under("main"))(t)
	run, taken := must.Get(m.Start(t.Context(), upTo(0)))(t), map[string]int{}
	mustDo(t, run, `post("old")`)
	for n := range 40 {
		must.Get(run.Do(t.Context(), fmt.Sprintf("post(#%d)", 100-n), nil, 0))(t)
		action := must.Get(run.Next(t.Context()))(t).Action
		mustDo(t, run, action)
		run = resumed(t, m, run)
		taken[action]++
	}
	if taken["hum"] < 5 || taken["beep"] < 5 || taken[`finish("old")`] != 1 {
		t.Errorf("took %v", taken)
	}
}

// The policy lists one knock for all that are alike, and must still tell the job in its goal from the others.
func TestPolicyKeepsTheNamesOfItsGoal(t *testing.T) {
	const text = `fluent Job(x), Ready(x)
action prepare(x) { pre Job(x)  add Ready(x) }
action finish(x) { pre Ready(x)  del Job(x)  del Ready(x) }
exogenous action post(x) { pre count(Job) < 4  add Job(x) }
exogenous action knock(x)
init Job = {} & Ready = {}`
	m := load(t, text)
	run := must.Get(m.Start(t.Context(), upTo(0)))(t)
	mustDo(t, run, `post("a")`, `post("b")`, `post("c")`)
	must.Get(run.Plan(t.Context(), PlanOptions{Goal: `!Job("b")`}))(t)
	expect := func(want string, isReplanned bool) {
		t.Helper()
		if got := must.Get(run.Next(t.Context()))(t); got.Action != want || got.Replanned != isReplanned {
			t.Fatalf("got %+v, want %s", got, want)
		}
	}
	mustDo(t, run, `knock("a")`, `knock("c")`, `knock("b")`, `post("c")`, `post("d")`, `knock("e")`)
	expect(`prepare("b")`, false)
	mustDo(t, run, `prepare("b")`)
	expect(`finish("b")`, false)
	must.Get(run.Undo(t.Context()))(t)
	expect(`prepare("b")`, false)
	run = resumed(t, m, run)
	expect(`prepare("b")`, true)
}

// There are too many worlds for the graph, so the plan is one of the planners for finite sorts.
func TestPlanFromManyWorlds(t *testing.T) {
	const text = "sort Lamp = 1..10 fluent On(l: Lamp) action off(l) { del On(l) } init unknown On  goal On = {}"
	run := must.Get(load(t, text).Start(t.Context(), upTo(0)))(t)
	must.Get(run.Tell(t.Context(), "!On(4)"))(t)
	plan := must.Get(run.Plan(t.Context(), PlanOptions{Optimal: true}))(t)
	if plan.Steps != 9 || !drive(t, run, nil, func(string) {}) || must.Get(run.Goal(t.Context()))(t).Known != result.KnownTrue {
		t.Errorf("got %+v", plan)
	}
}
