package ken_test

import (
	"context"
	"runtime"
	"strings"
	"testing"

	"ken.example/ken"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

const independentProperty = "fluent B%  action a% { add B% }  init !B%  property p%: AG EF holds(B%)  property q%: AG holds(!B%)"

func TestAStoppedCheckKeepsEveryVerdictThatItReported(t *testing.T) {
	theory := theoryOf(t, series(50, independentProperty, "\n"))
	for _, last := range []int{1, 7, 100} {
		ctx, cancel := context.WithCancel(t.Context())
		reported := map[string]result.Verdict{}
		check := must.Get(theory.Check(ctx, ken.CheckOptions{OnVerdict: func(p result.Property) {
			if _, isRepeat := reported[p.Name]; isRepeat {
				t.Errorf("%s is reported twice", p.Name)
			}
			if reported[p.Name] = p.Verdict; len(reported) == last {
				cancel()
			}
		}}))(t)
		cancel()
		if len(reported) < last {
			t.Errorf("%d verdicts were reported, want %d", len(reported), last)
		}
		for _, p := range check.Properties {
			want := map[byte]result.Verdict{'p': result.True, 'q': result.False}[p.Name[0]]
			if p.Verdict != reported[p.Name] || p.Verdict != result.Unknown && p.Verdict != want {
				t.Errorf("stopped after %d: %s is %v, and was reported as %v", last, p.Name, p.Verdict, reported[p.Name])
			}
		}
	}
}

func TestASearchForTheShortestPolicySaysThatItWasStopped(t *testing.T) {
	bottles := theoryOf(t, `
rigid Poisoned: 1..20
fluent Safe
action taste(b) { pre b > 0  senses Poisoned = b } // the order spoils the symmetry
action discard(b) { pre Poisoned = b  add Safe }
init unknown Poisoned & !Safe
goal Safe`)
	stopped := 0
	for states := 1; states < 2000; states *= 2 {
		plan := must.Get(bottles.Plan(t.Context(), ken.PlanOptions{Optimal: true, Limits: ken.Limits{MaxStates: states}}))(t)
		if plan.Result != result.Planned || plan.Optimal {
			continue
		}
		var text strings.Builder
		if err := ken.WriteText(&text, plan, ken.TextOptions{}); err != nil || !strings.Contains(text.String(), "stopped: more than") || plan.AtLeast > plan.Steps {
			t.Errorf("with %d states: %v\n%s", states, err, text.String())
		}
		stopped++
	}
	if stopped == 0 {
		t.Error("no limit fell between the first policy and the shortest")
	}
}

func TestAFinishedGraphGivesItsMemoryBack(t *testing.T) {
	theory := theoryOf(t, series(300, independentProperty, "\n"))
	liveHeap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := liveHeap()
	check := must.Get(theory.Check(t.Context(), ken.CheckOptions{}))(t)
	if kept := (liveHeap() - before) / int64(len(check.Properties)); kept > 20<<10 {
		t.Errorf("the result keeps %d bytes for each property", kept)
	}
	runtime.KeepAlive(check)
}
