package agent

import (
	"sync/atomic"
	"testing"

	"ken.example/ken/internal/ask/modelcheck"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

// eachProgram runs a test under each program whose graph the plain semantics can finish.
func eachProgram(t *testing.T, offline bool, test func(t *testing.T, s *sample, under *Model, want *reference.Graph)) {
	eachSample(t, func(t *testing.T, s *sample) {
		if len(s.Theory.Programs) == 0 || !s.explore(t, offline).Complete {
			return
		}
		for _, p := range s.Theory.Programs {
			if offline && p.IsEpistemic {
				continue
			}
			if want := must.Get(s.semantics.ExploreUnder(t.Context(), p, reference.Starts(s.initial, offline), offline, 300))(t); want.Complete {
				test(t, s, must.Get(s.Under(p.Name))(t), want)
			}
		}
	})
}

func TestGraphsUnderProgramsAgreeWithReference(t *testing.T) {
	eachEngine(t, 12, func(t *testing.T, engine limit.Engine, settled *atomic.Int64) {
		for _, offline := range modes(engine) {
			eachProgram(t, offline, func(t *testing.T, _ *sample, under *Model, want *reference.Graph) {
				got := must.Get(under.Graph(t.Context(), offline, 0, forced(engine, 0)))(t)
				if mayDecline(engine, got.Reason) {
					return
				}
				if settled.Add(1); got.States != len(want.States) || got.Transitions != int64(want.Transitions()) {
					t.Errorf("got %+v, want %d states and %d transitions", got, len(want.States), want.Transitions())
				}
			})
		}
	})
}

func TestPlansUnderProgramsAgreeWithReference(t *testing.T) {
	eachProgram(t, false, func(t *testing.T, s *sample, under *Model, graph *reference.Graph) {
		s.replayStates = 0 // the graph is finite
		for text, goal := range map[string]theory.Formula{"": s.Theory.Goal, "true": theory.Bool(true)} {
			plan, want := must.Get(under.Plan(t.Context(), PlanOptions{Goal: text, Optimal: true}, upTo(0)))(t), must.Get(graph.HasPlan(t.Context(), goal))(t)
			if plan.Answer() != modelcheck.Verdict(want) || plan.Result == result.Planned && s.replayed(t, plan) != result.True {
				t.Errorf("got %+v, want %v and that it replays", plan, want)
			}
			if s.Theory.Has(theory.Exogenous) {
				continue
			}
			if steps, found := graph.PlanDepth(goal); found && (plan.Steps != steps || !plan.Optimal) {
				t.Errorf("got %+v, want %d steps", plan, steps)
			}
		}
	})
}
