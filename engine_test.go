package ken_test

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"ken.example/ken"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

// answers is what brute-force programs found for a theory.
type answers struct {
	Worlds          int
	Online, Offline struct {
		Complete    bool
		States      int
		Transitions int64
	}
	Properties map[string]result.Verdict
}

func readAnswers(t *testing.T, path string) (cases map[string]answers) {
	if err := json.Unmarshal(must.Get(os.ReadFile(path))(t), &cases); err != nil {
		t.Fatal(err)
	}
	return cases
}

// eachCase runs a test on the examples and stored random theories.
func eachCase(t *testing.T, test func(*testing.T, *ken.Theory, answers)) {
	for folder, index := range map[string]string{"examples": "testdata/examples.json", "testdata/random": "testdata/random/expected.json"} {
		for name, want := range readAnswers(t, index) {
			t.Run(name, func(t *testing.T) {
				if testing.Short() && slices.Contains([]string{"factory.ken", "factory-unsorted.ken", "r19.ken"}, name) {
					t.Skip("it is slow under the race detector")
				}
				t.Parallel()
				test(t, must.Get(ken.Load(t.Context(), filepath.Join(folder, name)))(t), want)
			})
		}
	}
}

func example(t testing.TB, name string) *ken.Theory {
	e := must.Get(ken.FindExample(name))(t)
	return must.Get(ken.Parse(t.Context(), e.Name, []byte(e.Text)))(t)
}

// settings has each engine alone, and then the default.
var settings = []ken.Limits{{Engine: ken.ExplicitOnly, Workers: 2}, {Engine: ken.SymbolicOnly}, {Engine: ken.Factored}, {Workers: 1}}

// isSlow reports whether a test should skip a graph of so many states: factors cost much more than a short list.
func isSlow(limits ken.Limits, states int) bool {
	return limits.Engine == ken.Factored && states > 2000
}

// declines reports whether the symbolic engine, left alone, has said that a question is not for it.
func declines(limits ken.Limits, reason string) bool {
	return limits.Engine == ken.SymbolicOnly && strings.HasPrefix(reason, "the symbolic engine ")
}

// atLeast returns a count of the cases that the symbolic engine settles, which must reach a floor by the end of the test.
func atLeast(t *testing.T, floor int64) *atomic.Int64 {
	settled := new(atomic.Int64)
	t.Cleanup(func() {
		if t.Logf("the symbolic engine settles %d cases", settled.Load()); settled.Load() < floor {
			t.Errorf("want at least %d", floor)
		}
	})
	return settled
}

func TestKnownGraphSizes(t *testing.T) {
	settled := atLeast(t, 80)
	eachCase(t, func(t *testing.T, theory *ken.Theory, want answers) {
		for _, offline := range []bool{false, true} {
			size := want.Online
			if offline {
				size = want.Offline
			}
			for i := 0; size.Complete && i < len(settings); i++ {
				if isSlow(settings[i], size.States) {
					continue
				}
				got := must.Get(theory.Graph(t.Context(), ken.GraphOptions{Offline: offline, Limits: settings[i]}))(t)
				if declines(settings[i], got.Reason) {
					continue
				} else if settings[i].Engine == ken.SymbolicOnly {
					settled.Add(1)
				}
				if !got.Complete || got.States != size.States || got.Transitions != size.Transitions || got.Worlds != want.Worlds {
					t.Errorf("%+v: got %+v, want %+v from %d worlds", settings[i], got, size, want.Worlds)
				}
			}
		}
	})
}

func TestKnownVerdicts(t *testing.T) {
	settled := atLeast(t, 250)
	eachCase(t, func(t *testing.T, theory *ken.Theory, want answers) {
		for _, limits := range settings {
			if !want.Online.Complete {
				limits.MaxStates = 2000
			}
			if limits.Engine == ken.SymbolicOnly && !want.Offline.Complete { // no number of states would stop it
				continue
			} else if limits.Engine == ken.Factored && (!want.Online.Complete || isSlow(limits, want.Online.States)) { // it has no abstractions
				continue
			}
			for _, got := range must.Get(theory.Check(t.Context(), ken.CheckOptions{Limits: limits}))(t).Properties {
				if declines(limits, got.Reason) {
					continue
				} else if limits.Engine == ken.SymbolicOnly {
					settled.Add(1)
				}
				open := want.Properties[got.Name] == result.Unknown || got.Verdict == result.Unknown && want.Worlds == 0 // too large for a test
				if got.Verdict != want.Properties[got.Name] && !open {
					t.Errorf("%+v: %s is %v (%s)", limits, got.Name, got.Verdict, got.Reason)
				}
			}
		}
	})
}

func BenchmarkCheckArrivals(b *testing.B) {
	theory := example(b, "factory-arrivals")
	for b.Loop() {
		must.Get(theory.Check(b.Context(), ken.CheckOptions{}))(b)
	}
}

func TestInfiniteGraphsAreSettled(t *testing.T) {
	settled := map[string]int{}
	for name, want := range readAnswers(t, "testdata/random/expected.json") {
		if want.Online.Complete {
			continue
		}
		theory := must.Get(ken.Load(t.Context(), "testdata/random/"+name))(t)
		for _, p := range must.Get(theory.Check(t.Context(), ken.CheckOptions{Limits: ken.Limits{MaxStates: 20_000}}))(t).Properties {
			if settled[cmp.Or(p.Abstraction, "exact")]++; p.Verdict == result.Unknown {
				t.Errorf("%s: %s is unknown: %s", name, p.Name, p.Reason)
			}
		}
	}
	t.Log(settled)
}
