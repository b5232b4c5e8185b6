package agent

import (
	"encoding/json"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

// twins are runs that get the same requests. The first is listed, the second factored, and the third changes at each step.
type twins struct {
	*testing.T
	runs []*Run
}

// agree returns the reply of the first run, in which a request has cleared all that may depend on the representation.
func agree[R result.Result](t twins, what string, request func(*Run) R) R {
	t.Helper()
	t.Log(what)
	replies := seq.Map(t.runs, request)
	for i, r := range t.runs {
		if got, want := string(must.Get(json.Marshal(replies[i]))(t)), string(must.Get(json.Marshal(replies[0]))(t)); got != want {
			t.Fatalf("run %d replies\n%s\nand not\n%s", i, got, want)
		} else if !reference.Equal(r.believed(), t.runs[0].believed()) {
			t.Fatalf("run %d believes %v, and not %v", i, r.believed(), t.runs[0].believed())
		}
	}
	return replies[0]
}

func undescribed(s *result.Situation) {
	s.Belief, s.Facts, s.Unsure = result.Belief{Names: s.Belief.Names, Picked: s.Belief.Picked, Done: s.Belief.Done}, nil, nil
}

func (t twins) do(action string) *result.Attempt {
	return agree(t, action, func(r *Run) *result.Attempt {
		got := must.Get(r.Do(t.Context(), action, nil, 0))(t)
		undescribed(&got.Situation)
		got.World, got.Misfire, got.Warnings = nil, "", nil
		return got
	})
}

func (t twins) ask(formula string) {
	agree(t, "ask "+formula, func(r *Run) *result.Query { return must.Get(r.Ask(t.Context(), formula))(t) })
}

func (t twins) tell(formula string) *result.Told {
	return agree(t, "tell "+formula, func(r *Run) *result.Told {
		got := must.Get(r.Tell(t.Context(), formula))(t)
		undescribed(&got.Situation)
		return got
	})
}

// step takes a random one, if there is any.
func (t twins) step(random *rand.Rand) {
	moves := agree(t, "moves", func(r *Run) *result.Moves {
		got := must.Get(r.Moves(t.Context()))(t)
		got.Warnings = nil
		return got
	})
	if t.runs[0].model.program != nil {
		agree(t, "next", func(r *Run) *result.Next {
			got := must.Get(r.Next(t.Context()))(t)
			got.Warnings = nil
			return got
		})
	}
	changing := t.runs[2]
	changing.view.isFactored = !changing.now.isFactored
	if err := changing.convert(t.Context(), changing.now); err != nil {
		t.Fatal(err)
	}
	if choices := slices.Concat(moves.Moves, moves.Events); len(choices) > 0 {
		action := choices[random.IntN(len(choices))].Action
		if outcomes := t.do(action).Observations(); outcomes != nil {
			t.do(outcomes[random.IntN(len(outcomes))].After(action))
		}
		t.do(action) // which may be refused now
	}
}

func compareRepresentations(t *testing.T, m *Model, random *rand.Rand) {
	if m.Theory.HasDerived() {
		t.Skip("its beliefs are always listed")
	}
	all, s := twins{T: t}, &sample{Model: m, random: random}
	for _, engine := range []limit.Engine{limit.ExplicitOnly, limit.Factored, limit.ExplicitOnly} {
		all.runs = append(all.runs, must.Get(m.Start(t.Context(), runLimits(engine, 300)))(t))
	}
	isSmall := func() bool {
		b := all.runs[0].believed()
		return len(b.Worlds) <= 40 && len(b.Names) <= 4
	}
	for i := 0; i < 3 && isSmall(); i++ {
		if all.step(random); !isSmall() {
			return
		}
		fact := s.randomFact(all.runs[0].believed(), m.Theory.Fluents[random.IntN(len(m.Theory.Fluents))])
		for j, o := range fact.Args {
			if o.Kind == theory.Named && !slices.Contains(all.runs[0].now.names(), o) {
				fact.Args[j].Index += all.runs[0].now.fresh
			}
		}
		if all.ask(fact.String()); len(fact.Args) > 0 {
			last := fact.Args[len(fact.Args)-1].String()
			at := strings.LastIndex(fact.String(), last)
			all.ask(fact.String()[:at] + "which" + fact.String()[at+len(last):])
		}
		if all.tell(negated(fact.String())).Result == result.Done && random.IntN(2) == 0 {
			agree(all, "undo", func(r *Run) *result.Situation {
				got := must.Get(r.Undo(t.Context()))(t).Situation
				undescribed(&got)
				return &got
			})
		}
		if i == 1 { // each takes up what another has saved
			saved := seq.Map(all.runs, func(r *Run) []byte { return must.Get(r.Save())(t) })
			for i, r := range all.runs {
				all.runs[i] = must.Get(m.Resume(t.Context(), "run.json", saved[(i+1)%len(saved)], r.limits))(t)
			}
		}
	}
}

func TestRunsReplyAlikeInEachRepresentation(t *testing.T) {
	t.Run("free", func(t *testing.T) {
		eachSample(t, func(t *testing.T, s *sample) { compareRepresentations(t, s.Model, s.random) })
	})
	t.Run("program", func(t *testing.T) { eachRunnable(t, compareRepresentations) })
}

const manyLamps = `sort Lamp = 1..40  fluent On(l: Lamp), Storm, Held: Object?
action off(l) { pre l < 4  del On(l) }
action shake { forall l: Lamp { either { add On(l) } or { } } }
action grab(x) { pre Held = none & !On(1)  Held := x }
exogenous action storm { add Storm }
hidden action flicker(l) { pre Storm & l > 2  add On(l) }
init On = {} & !Storm & Held = none`

func TestOutcomesComeInOneOrder(t *testing.T) {
	const text = "fluent P, Q, N: 0..1  action look { senses P  senses Q }  action peer { senses P  senses N }  init unknown P & unknown Q & unknown N"
	all := twins{T: t}
	for _, engine := range []limit.Engine{limit.ExplicitOnly, limit.Factored} {
		all.runs = append(all.runs, must.Get(load(t, text).Start(t.Context(), runLimits(engine, 0)))(t))
	}
	for _, action := range []string{"look", "peer"} {
		if got := all.do(action).Observations(); len(got) != 4 {
			t.Errorf("%s has the outcomes %v", action, got)
		}
	}
}

func TestRunGoesOnWhenItsBeliefGrowsLarge(t *testing.T) {
	m := load(t, manyLamps)
	for action, free := range map[string]uint{"shake": 40, "storm": 38} {
		run := must.Get(m.Start(t.Context(), upTo(1000)))(t)
		mustDo(t, run, action)
		if got := must.Get(resumed(t, m, run).Situation(t.Context()))(t).ExactWorlds(); got.Cmp(new(big.Int).Lsh(big.NewInt(1), free)) != 0 {
			t.Errorf("%s leads to %v worlds", action, got)
		}
		if got := must.Get(run.Ask(t.Context(), "On(l)"))(t); len(got.Answers) != 0 || len(got.Possible) != int(free) {
			t.Errorf("after %s, got %+v", action, got)
		}
		if got := must.Get(run.Undo(t.Context()))(t); got.Worlds != 1 {
			t.Errorf("undoing %s gives %+v", action, got)
		}
	}
}

func TestRunPlansFromALargeBelief(t *testing.T) {
	run := must.Get(load(t, manyLamps).Start(t.Context(), upTo(5000)))(t)
	mustDo(t, run, "shake")
	if got := must.Get(run.Plan(t.Context(), PlanOptions{Goal: `Held = "key"`}))(t); got.Result != result.Planned {
		t.Fatalf("got %+v", got)
	}
	for _, want := range []string{"off(1)", `grab("key")`} {
		if got := must.Get(run.Next(t.Context()))(t); got.Action != want || got.Replanned {
			t.Fatalf("got %+v, want %s", got, want)
		}
		mustDo(t, run, want, "storm")
	}
}

func TestRunListsWhatFactorsCannotHold(t *testing.T) {
	run := must.Get(load(t, "sort Lamp = 1..14  fluent On(l: Lamp), P(x)  init unknown On & count(P) = 8").Start(t.Context(), upTo(0)))(t)
	if got := run.now.state().Worlds(); got.Int64() != 1<<14 {
		t.Errorf("got %v worlds", got)
	}
}

func TestProgressKeepsUnknownFactsApart(t *testing.T) {
	for rest, individuals := range map[string]int64{
		"":                                1,
		"fluent P(x)  init P = {}":        1,
		"fluent P(x)  init count(P) <= 1": 2,
		"fluent P(x)  init count(P) <= 1 & (On(1) | !On(1) | P = {})": 2,
		"fluent N: 0..1000000  init N = 7":                            1,
	} {
		text := "sort Lamp = 1..100  fluent On(l: Lamp), Done  action finish { add Done }  init unknown On & !Done\n" + rest
		got := must.Get(load(t, text).Progress(t.Context(), []string{"finish"}, true, upTo(0)))(t)
		again := must.Get(load(t, got.Theory).Progress(t.Context(), nil, false, upTo(0)))(t)
		if want := new(big.Int).Lsh(big.NewInt(individuals), 100); got.ExactWorlds().Cmp(want) != 0 || again.ExactWorlds().Cmp(want) != 0 {
			t.Errorf("%s: got %+v, and then %+v", rest, got, again)
		}
	}
}

func TestResumeRefusesWhatIsNoFactor(t *testing.T) {
	m := load(t, "sort Room = {Hall, Lab, Shed}  fluent At: Room, Lit  init unknown At & unknown Lit")
	limits := runLimits(limit.Factored, 0)
	text := must.Get(must.Get(m.Start(t.Context(), limits))(t).Save())(t)
	for name, spoil := range map[string]func(lit, at *savedFactor){
		"no such fact":   func(lit, _ *savedFactor) { lit.Facts[0] = 9 },
		"a shared fact":  func(lit, at *savedFactor) { lit.Facts[0] = at.Facts[0] },
		"a fact twice":   func(lit, _ *savedFactor) { lit.Facts = append(lit.Facts, lit.Facts[0]) },
		"a cycle":        func(_, at *savedFactor) { at.Decisions[0][1] = 2 },
		"no such branch": func(_, at *savedFactor) { at.Decisions[0][2] = -1 },
		"no such test":   func(_, at *savedFactor) { at.Decisions[0][0] = 3 },
		"out of order":   func(_, at *savedFactor) { at.Decisions[len(at.Decisions)-1][0] = 2 },
		"many values":    func(_, at *savedFactor) { at.Decisions = [][3]int32{{0, 0, 1}} },
		"no value":       func(_, at *savedFactor) { at.Facts, at.Decisions = at.Facts[:1], nil },
		"no facts":       func(_, at *savedFactor) { at.Facts, at.Decisions = nil, nil },
	} {
		saved := must.Get(readRun(m.file, text))(t)
		spoil(&saved.States[0].Factors[0], &saved.States[0].Factors[1])
		saved.Checksum = must.Get(saved.sum())(t)
		if _, err := m.Resume(t.Context(), "run.json", must.Get(json.Marshal(saved))(t), limits); !strings.Contains(fmt.Sprint(err), "is damaged") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
