package agent

import (
	"encoding/json"
	"slices"
	"sync/atomic"
	"testing"

	"ken.example/ken/internal/ask/modelcheck"
	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

// replayed saves a result as JSON and replays that.
func (s *sample) replayed(t *testing.T, r result.Result) result.Verdict {
	t.Helper()
	saved := must.Get(replay.Read(&source.File{Text: string(must.Get(json.Marshal(r))(t))}))(t)
	return must.Get(s.Replay(t.Context(), saved, "", forced(s.engine, s.replayStates)))(t).Answer()
}

// impossibleStep finds a ground action that is not a move of the initial belief.
func (s *sample) impossibleStep() (string, bool) {
	for _, a := range s.Theory.Actions {
		move := theory.Move{Action: a}
		for i, p := range a.Params {
			if move.Args = append(move.Args, theory.Object{Sort: p.Sort, Kind: theory.Named, Index: 90 + i}); p.Sort.Finite {
				move.Args[i] = p.Sort.Member(0)
			}
		}
		if a.Kind == theory.Hidden {
			continue
		} else if _, refusal, _ := s.semantics.Do(s.initial, move); refusal != nil {
			return move.String(), true
		}
	}
	return "", false
}

func TestEvidenceReplaysUnlessChanged(t *testing.T) {
	eachEngine(t, 200, func(t *testing.T, engine limit.Engine, settled *atomic.Int64) {
		eachSample(t, func(t *testing.T, s *sample) {
			s.engine = engine
			for _, p := range must.Get(s.Check(t.Context(), s.Theory.Properties, forced(engine, 60)))(t).Properties {
				if p.Verdict == result.Unknown {
					continue
				}
				if settled.Add(1); p.Evidence == nil {
					t.Fatalf("%s has no evidence: %s", p.Name, p.Reason)
				}
				expect := func(what string, want result.Verdict) {
					if got := s.replayed(t, &result.Check{Properties: []result.Property{p}}); got != want {
						t.Errorf("%s, %s: replay gives %v", p.Name, what, got)
					}
				}
				expect("unchanged", result.True)
				p.Verdict = result.True + result.False - p.Verdict
				expect("with the opposite verdict", result.False)
				p.Verdict = result.True + result.False - p.Verdict
				if action, ok := s.impossibleStep(); ok && !p.Offline && len(p.Evidence.Nodes) > 0 && len(p.Evidence.Nodes[0].Moves) > 0 {
					p.Evidence.Nodes[0].Moves[0].Action = action
					expect("with an impossible step", result.False)
				}
			}
		})
	})
}

// leastDepth returns the steps of the shallowest policy in a complete graph, or -1.
func leastDepth(g *reference.Graph, goal theory.Formula) int {
	won := make([]bool, len(g.States))
	for depth := range len(g.States) + 1 {
		before := slices.Clone(won)
		forces := func(m reference.Move) bool {
			return !slices.ContainsFunc(m.Outcomes, func(o int) bool { return !before[o] })
		}
		for s := range won {
			won[s] = reference.Knows(g.Beliefs[s], goal) || slices.ContainsFunc(g.States[s].Moves, forces)
		}
		if won[g.Starts[0]] {
			return depth
		}
	}
	return -1
}

func TestPlansAreShortestAndBoundsTight(t *testing.T) {
	eachSample(t, func(t *testing.T, s *sample) {
		if graph := s.explore(t, false); graph.Complete && s.Theory.Has(theory.Exogenous) {
			plan, want := must.Get(s.Plan(t.Context(), PlanOptions{Optimal: true}, upTo(0)))(t), must.Get(graph.HasPlan(t.Context(), s.Theory.Goal))(t)
			if plan.Answer() != modelcheck.Verdict(want) || plan.Result == result.Planned && s.replayed(t, plan) != result.True {
				t.Errorf("got %+v, want %v and that it replays", plan, want)
			}
		} else if graph.Complete {
			plan, want := must.Get(s.Plan(t.Context(), PlanOptions{Optimal: true}, upTo(0)))(t), leastDepth(graph, s.Theory.Goal)
			if want < 0 && plan.Result != result.None || want >= 0 && plan.Result != result.Planned ||
				want >= 0 && !s.Theory.HasCosts() && (plan.Steps != want || !plan.Optimal) {
				t.Errorf("got %+v, want %d steps", plan, want)
			}
			if want >= 0 && s.replayed(t, plan) != result.True {
				t.Errorf("%+v does not replay", plan)
			}
			if len(plan.Plan) > 0 && !s.Theory.HasCosts() { // the cheapest plan may have steps that are free, and needless
				if plan.Plan = plan.Plan[1:]; s.replayed(t, plan) != result.False {
					t.Errorf("%v replays without its first step", plan.Plan)
				}
			}
		}
		if graph := s.explore(t, true); graph.Complete {
			bounds := must.Get(s.Bounds(t.Context(), upTo(0)))(t)
			for i, want := range graph.Bounds() {
				if got := bounds.Fluents[i]; !got.Tight || got.Most != want {
					t.Errorf("got %+v, want %d", got, want)
				}
			}
		}
	})
}

func TestEvidenceDoesNotLeanOnTwoSpellingsOfAPattern(t *testing.T) {
	m := load(t, `
		fluent Held(x)
		exogenous action tick { }
		action take(x) { pre Held = {}  add Held(x) }
		action drop(x) { pre Held(x)  del Held(x) }
		init Held = {}
		property now: A (does take -> does take(_))
		property often: A (GF does take -> GF does take(_))
		property always: A (G enabled take -> G enabled take(_))`)
	for _, p := range must.Get(m.Check(t.Context(), m.Theory.Properties, upTo(0)))(t).Properties { // which replays the evidence
		if p.Verdict != result.True {
			t.Errorf("%s is %v", p.Name, p.Verdict)
		}
	}
}

func TestLassoClosesUpToARenaming(t *testing.T) {
	m := load(t, `fluent Has(x)
		action take(x) { pre !Has(x) del Has(_) add Has(x) }
		init Has = {}
		property p: EGF holds(Has(_))`)
	e := must.Get(m.Check(t.Context(), m.Theory.Properties, upTo(0)))(t).Properties[0].Evidence
	if last := e.Nodes[len(e.Nodes)-1].Moves[0].Outcomes[0]; e.Kind != result.Lasso || last.Renaming["#2"] != "#1" ||
		!slices.Equal(describe.Trace(e), []string{"take(#1)", "take(#2)"}) {
		t.Errorf("got %+v", e)
	}
}

// Small theories would go to the graph of beliefs, so this calls the planner directly.
func TestPlannerAgreesWithReference(t *testing.T) {
	eachSampleOf(t, true, func(t *testing.T, s *sample) {
		graph := s.explore(t, false)
		if !graph.Complete || !ground.IsFinite(s.Theory, s.Theory.Goal) {
			return
		}
		want, plan := leastDepth(graph, s.Theory.Goal), new(result.Plan)
		if err := s.problem(s.Theory.Goal).Solve(t.Context(), plan, true, upTo(0)); err != nil {
			t.Fatal(err)
		} else if plan.Result == "" && s.Theory.HasDerived() {
			t.Skip("the planner has left a deep recursion to the graph")
		}
		if want < 0 && plan.Result != result.None || want >= 0 && (plan.Result != result.Planned || plan.Steps < want) ||
			plan.Optimal && plan.Steps != want && !s.Theory.HasCosts() || want >= 0 && !s.senses() && !plan.Optimal {
			t.Errorf("got %+v, want %d steps", plan, want)
		}
	})
}
